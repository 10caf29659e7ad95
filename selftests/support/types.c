/* SPDX-License-Identifier: BSD-2-Clause */
/* Frees BTF when a test ends. */
#include "support/types.h"

#include "harness/test.h"

static void free_btf(void *btf)
{
	btf__free(btf);
}

struct btf *kept(struct btf *btf)
{
	ck_assert_ptr_nonnull(btf);
	at_test_end(free_btf, btf);
	return btf;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Frees BTF when a test ends, and finds its types. */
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

uint32_t id_in(const struct btf *btf, const char *name)
{
	int id = btf__find_by_name(btf, name);

	ck_assert_msg(id > 0, "there is no type '%s'", name);
	return id;
}

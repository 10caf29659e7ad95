/* SPDX-License-Identifier: BSD-2-Clause */
/* A symbolizer that a test owns. */
#pragma once

#include <bpf/graft.h>

#include "harness/test.h"

static inline void free_symbolizer(void *symbolizer)
{
	graft_symbolizer__free(symbolizer);
}

/* It is freed when the test ends. */
static inline struct graft_symbolizer *new_symbolizer(void)
{
	struct graft_symbolizer *symbolizer = graft_symbolizer__new();

	ck_assert_ptr_nonnull(symbolizer);
	at_test_end(free_symbolizer, symbolizer);
	return symbolizer;
}

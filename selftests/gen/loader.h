/* SPDX-License-Identifier: BSD-2-Clause */
/* Generating a loader for a fixture. */
#pragma once

#include <bpf/libbpf.h>
#include <bpf/skel_internal.h>

#include "harness/test.h"
#include "support/objects.h"

struct loader {
	struct bpf_object *object;
	struct gen_loader_opts made;
};

/* The object is ready to be loaded, and is closed when the test ends. */
static inline struct loader *open_loader(const char *name, bool is_signed)
{
	struct loader *loader = keep_until_end(calloc(1, sizeof(*loader)));

	loader->made.sz = sizeof(loader->made);
	loader->made.gen_hash = is_signed;
	loader->object = opened_fixture(name, NULL);
	ck_assert_int_eq(bpf_object__gen_loader(loader->object, &loader->made), 0);
	return loader;
}

static inline struct loader *make_loader(const char *name, bool is_signed)
{
	struct loader *loader = open_loader(name, is_signed);

	ck_assert_int_eq(bpf_object__load(loader->object), 0);
	return loader;
}

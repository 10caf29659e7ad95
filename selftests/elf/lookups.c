/* SPDX-License-Identifier: BSD-2-Clause */
/* The lookups that the tests of this directory share. */
#include "elf/lookups.h"

#include "base/scope.h"
#include "elf/functions.h"

int find_offset(const char *path, const char *name, uint64_t *offset, struct diag *diag)
{
	scoped(binary_close) struct binary binary = {};

	return binary_open(&binary, path, diag)
		       ?: binary_find_functions(&binary, &name, 1, -1, offset, diag);
}

int resolve_spec(const char *spec, const struct graft_probe_opts *options)
{
	struct bpf_object *object = graft_object__open_specs(&spec, 1, options);
	int err = graft_object__resolve(object);

	bpf_object__close(object);
	return err;
}

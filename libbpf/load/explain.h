/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Explains why the kernel refused a map, of which the kernel itself gives only an errno. The
 * function overwrites the diagnostic and returns `err`, and its caller adds the map's name.
 */
#pragma once

#include <bpf/bpf.h>
#include <bpf/btf.h>

#include "base/diag.h"
#include "parse/map_definition.h"

/*
 * Only the type and the sizes are read from `definition`. `opts` is a full-size struct, or NULL.
 * `btf` is the BTF that the type IDs in `opts` refer to, or NULL.
 */
int explain_refused_map(struct diag *diag, int err, const char *name,
			const struct map_definition *definition,
			const struct bpf_map_create_opts *opts, const struct btf *btf) cold_path;

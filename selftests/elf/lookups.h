/* SPDX-License-Identifier: BSD-2-Clause */
/* Looks things up in a file in the two ways that the library does: by symbol, and by DWARF. */
#pragma once

#include <bpf/graft.h>

#include "base/diag.h"

/* Finds the file offset of a function, as attaching a uprobe does. Returns 0 or an error. */
int find_offset(const char *path, const char *name, uint64_t *offset, struct diag *diag);

/* Resolves a probe specification without loading it. Returns 0 or an error. */
int resolve_spec(const char *spec, const struct graft_probe_opts *options);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * When the kernel says only EINVAL or EPERM, these find out why. Each starts the diagnostic afresh
 * with `err` and returns it; the caller adds the subject. Options are full-size, or NULL.
 */
#pragma once

#include <bpf/bpf.h>
#include <bpf/btf.h>

#include "base/diag.h"
#include "parse/map_definition.h"

/* Only the type and sizes come from `definition`. `btf` has the options' types, or is NULL. */
int explain_refused_map(struct diag *diag, int err, const char *name,
			const struct map_definition *definition,
			const struct bpf_map_create_opts *opts, const struct btf *btf) cold_path;

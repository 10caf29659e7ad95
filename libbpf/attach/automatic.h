/* SPDX-License-Identifier: BSD-2-Clause */
/* Attaching with nothing to go by but the object, as skeletons do. */
#pragma once

#include "attach/link.h"

/* Attaches where the section says. `*result` is left alone if it names no target. */
int program_attach(const struct bpf_program *prog, struct bpf_link **result, struct diag *diag);

/* bpf_map__attach_struct_ops() without the report. */
int map_attach(const struct bpf_map *map, struct bpf_link **result, struct diag *diag);

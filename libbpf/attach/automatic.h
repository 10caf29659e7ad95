/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches programs and struct_ops maps with no arguments from the caller. Skeletons use these
 * functions, which leave logging a failure to their caller.
 */
#pragma once

#include "attach/link.h"

/*
 * Attaches the program to the target in its section name. If the section names no target, returns 0
 * and leaves `*result` alone.
 */
int program_attach(const struct bpf_program *prog, struct bpf_link **result, struct diag *diag);

/* Does the work of bpf_map__attach_struct_ops(), without logging a failure. */
int map_attach(const struct bpf_map *map, struct bpf_link **result, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attach targets: the function, hook or struct, identified by a BTF ID, that a program has to name
 * when it is loaded.
 */
#pragma once

#include "load/load.h"

/* Makes `type` the program's target. For a module, it duplicates the descriptor of the BTF. */
int program_aim_at(struct bpf_program *program, const struct kernel_type *type, struct diag *diag);

/* Finds the BTF that "[MODULE:]GLOB" selects functions from: the module's, or else vmlinux's. */
int pattern_scope(struct kernel_types *types, const char *pattern, struct kernel_type *scope,
		  struct diag *diag);

/* Returns the ID of a function in the BTF of the loaded program `fd`, or a failure. */
int target_in_program(const struct bpf_object *object, int fd, const char *name, struct diag *diag);

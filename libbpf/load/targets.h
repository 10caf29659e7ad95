/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel type that a program is loaded for. */
#pragma once

#include "load/load.h"

/* Replaces the program's target. It keeps a descriptor of its own for a module's BTF. */
int program_aim_at(struct bpf_program *program, const struct kernel_type *type, struct diag *diag);

/* The BTF in which "[MODULE:]GLOB" selects functions: that module's, or else vmlinux's. */
int pattern_scope(struct kernel_types *types, const char *pattern, struct kernel_type *scope,
		  struct diag *diag);

/* The ID of a function in the BTF of the loaded program `fd`, read with the object's token. */
int target_in_program(const struct bpf_object *object, int fd, const char *name, struct diag *diag);

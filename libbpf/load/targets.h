/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel type that a program is loaded for. */
#pragma once

#include "load/load.h"

/* Replaces the program's target. It keeps a descriptor of its own for a module's BTF. */
int program_aim_at(struct bpf_program *program, const struct kernel_type *type, struct diag *diag);

/* The ID of a function in the BTF of the loaded program `fd`. */
int target_in_program(int fd, const char *name, struct diag *diag);

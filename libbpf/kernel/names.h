/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The names of the kernel's enum values, and the Linux version that added each one. They are used
 * in messages.
 */
#pragma once

#include <stdint.h>

struct kernel_name {
	const char *name; /* in lower case, without the prefix; NULL for an unknown value */
	uint32_t since; /* a LINUX() value of kernel/version.h; 0 for an unknown value */
};

struct kernel_name map_type_name(uint32_t type);
struct kernel_name program_type_name(uint32_t type);
struct kernel_name attach_type_name(uint32_t type);
struct kernel_name link_type_name(uint32_t type);

/* A helper's name keeps its "bpf_". */
struct kernel_name helper_name(uint32_t id);

/* One bit of map_flags or prog_flags, named as in C: "BPF_F_MMAPABLE". */
struct kernel_name map_flag_name(uint32_t flag);
struct kernel_name program_flag_name(uint32_t flag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs and maps that are made without an object, and a process with fewer privileges. */
#pragma once

#include <bpf/bpf.h>

#include "insn/insn.h"

/* These return descriptors, and fail the test if the kernel refuses. */
int bare_program(enum bpf_prog_type type, const struct bpf_insn *insns, size_t count);
int bare_program_returning(enum bpf_prog_type type, int value);
int bare_map(enum bpf_map_type type, __u32 key_size, __u32 value_size, __u32 max_entries);

/* Runs a networking program this often on an empty packet, and returns what it returned. */
__u32 bare_run(int program_fd, int repeat);

__u32 bare_program_id(int program_fd);

enum {
	KEEP_NOTHING = 0,
	KEEP_BPF = 1 << 0,
	KEEP_PERFMON = 1 << 1,
	KEEP_NET_ADMIN = 1 << 2,
};

/* Drops every other capability for the rest of the test. */
void keep_capabilities(unsigned int kept);

/* Makes the library take the kernel for this release. Call it before anything asks. */
void pretend_kernel_release(const char *release);

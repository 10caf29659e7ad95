/* SPDX-License-Identifier: BSD-2-Clause */
/* A recording whose kernel has the BTF of progs/played_vmlinux.bpf.c, and two modules. */
#pragma once

#include "harness/test.h"
#include "support/objects.h"
#include "support/recording.h"
#include "support/types.h"

/*
 * Modules "left" and "right" each have the functions NAME_call and shared_call, which take nothing
 * and return an int, the int variable NAME_count, and `struct NAME_state { int unused, level; }`.
 */
enum played_module { PLAYED_LEFT, PLAYED_RIGHT, PLAYED_MODULES };

struct played_kernel {
	struct bpf_object *object;
	struct recording *recording;
	struct btf *vmlinux;
	struct btf *modules[PLAYED_MODULES]; /* until loading ends */
	int module_fds[PLAYED_MODULES]; /* likewise */
};

struct played_kernel play_kernel_for(const char *fixture_name,
				     const struct bpf_object_open_opts *options);

/* The first instruction of a loaded program that has this opcode. */
const struct bpf_insn *loaded_insn(const struct played_kernel *kernel, const char *program,
				   uint8_t code);

/* SPDX-License-Identifier: BSD-2-Clause */
/* One round of open, load and close. Each returns 0 or the negative errno of the failed step. */
#pragma once

#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "harness/test.h"

/*
 * A round against a simulated ("played") kernel, which is the recording backend of
 * support/recording.h.
 */
struct played_round {
	const char *path;
	struct btf *vmlinux;
	const char *kallsyms_path;
	const void *module; /* raw BTF that extends vmlinux, or NULL */
	uint32_t module_size;
	uint32_t digest; /* of the maps and the code that the kernel was given */
};

/*
 * Prepares a round for a fixture. Different rounds may run in different threads at the same time.
 */
struct played_round played_round_of(const char *name);

/* Opens the object, loads it into the recording backend, and sets the digest. */
int play_round(struct played_round *round);

/* Loads progs/everything.bpf.c into the kernel, checks what it computes, and removes its pins. */
int real_round(const char *pin_root);

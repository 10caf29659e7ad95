/* SPDX-License-Identifier: BSD-2-Clause */
/* XDP and TC programs, on the interface that --iface names. */
#pragma once

#include "run/run.h"

static inline bool is_for_interface(const struct bpf_program *program)
{
	return bpf_program__type(program) == BPF_PROG_TYPE_XDP ||
	       bpf_program__type(program) == BPF_PROG_TYPE_SCHED_CLS;
}

/* Checks before loading that the interface exists, and that the object has a program for it. */
int check_interface(const struct run *run);

/* Returns 1 if the XDP or TC program was attached, 0 if it was left unattached, or -1. */
int attach_to_interface(struct run *run, const struct bpf_program *program);
void detach_from_interface(struct run *run);

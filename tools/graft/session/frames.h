/* SPDX-License-Identifier: BSD-2-Clause */
/* Names the frames of call chains, for the code that prints or folds them. */
#pragma once

#include <bpf/graft.h>

#include "support/common.h"

/* The run's one symbolizer, which also unwinds its user stacks. */
struct graft_symbolizer *frames_symbolizer(void);

/*
 * Makes the kernel report each new mapping of code, so that frames can be named even after their
 * process has exited. Without the privileges for that, only frames of running processes are named.
 */
void frames_start(bool with_lines);

/* Reads those reports. Call it often, so that none is lost. */
void frames_update(void);
void frames_stop(void);

/* A call chain of the kernel or of a process, with the innermost frame first. */
struct call_chain {
	const __u64 *kernel; /* NULL for a user chain */
	const struct bpf_stack_build_id *user;
	size_t count;
	pid_t pid;
	bool is_cut;
};

static inline struct call_chain kernel_chain_of(const struct graft_sample *sample)
{
	return (struct call_chain){ sample->kernel_stack, .count = sample->kernel_stack_cnt,
				    .is_cut = sample->kernel_stack_cut };
}

static inline struct call_chain user_chain_of(const struct graft_sample *sample)
{
	return (struct call_chain){ NULL, sample->user_stack, sample->user_stack_cnt,
				    (pid_t)sample->pid, sample->user_stack_cut };
}

/*
 * A frame as it is shown, in terms of the source. An unknown field is NULL or 0. The strings are
 * valid until frames_stop().
 */
struct shown_frame {
	const char *function, *binary;
	uint64_t offset; /* as in struct graft_frame; an inlined frame has none */
	const char *file; /* only with --lines */
	uint32_t line;
	bool is_inlined;
};

typedef VECTOR(struct shown_frame) frame_list;

/* Appends the chain's frames, innermost first, including those of inlined functions. */
void frames_of(const struct call_chain *chain, frame_list *frames);

/*
 * Names an address. It belongs to the kernel if its top bit is set, and otherwise to the process.
 */
struct graft_frame frame_at_address(__u64 address, pid_t pid);

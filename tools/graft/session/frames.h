/* SPDX-License-Identifier: BSD-2-Clause */
/* Names for the frames of call chains. */
#pragma once

#include <bpf/graft.h>

#include "support/common.h"

/* The run's one symbolizer, which also unwinds its user stacks. */
struct graft_symbolizer *frames_symbolizer(void);

/*
 * Has the kernel report each new mapping of code, so that a file is known even if its process has
 * gone by the time that a frame in it is named. Without the privileges for that, only running
 * processes can be looked at.
 */
void frames_start(bool with_lines);

/* Takes in those reports, which must be done often. */
void frames_update(void);
void frames_stop(void);

/* Of the kernel or of a process, with the innermost frame first. */
struct call_chain {
	const __u64 *kernel; /* NULL in a process */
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
 * A frame as the source has it. What is not known is NULL or 0. Strings last until frames_stop().
 */
struct shown_frame {
	const char *function, *binary;
	uint64_t offset; /* as struct graft_frame has it; none if it is inlined */
	const char *file; /* only on request */
	uint32_t line;
	bool is_inlined;
};

typedef VECTOR(struct shown_frame) frame_list;

/* Appends the chain's frames, from the innermost, with those of inlined functions among them. */
void frames_of(const struct call_chain *chain, frame_list *frames);

/* Names an address of the kernel, which has its top bit set, or of a process. */
struct graft_frame frame_at_address(__u64 address, pid_t pid);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Names for the frames of call chains. */
#pragma once

#include <bpf/graft.h>

#include "support/common.h"

/*
 * Has the kernel report each new mapping of code, so that a file is known even if its process has
 * gone by the time that a frame in it is named. Without the privileges for that, only running
 * processes can be looked at.
 */
void frames_watch_mappings(void);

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

/* The strings last until frames_stop(). */
struct graft_frame frame_at(const struct call_chain *chain, size_t index);

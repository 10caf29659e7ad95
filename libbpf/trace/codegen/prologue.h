/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The code that is generated for a probe. It runs before a handler and, if there is anything left
 * to do, after it:
 *
 *	scope, site, exit test, frame, query, count, values | the handler | sample, release the
 *frame
 *
 * A recipe says all that the generator needs, including what the kernel has: it asks nothing.
 */
#pragma once

#include "parse/description.h"
#include "trace/codegen/plan.h"
#include "trace/codegen/query.h"
#include "trace/codegen/unwinding.h"

/* Frames for each CPU, where a handler can be preempted by another thread that runs it too. */
enum { CONTESTED_FRAMES = 16 };

/* The map of followed processes has a bit for each ID, and then one for each in our namespace. */
enum { PID_LIMIT = 1 << 22, FOLLOWED_MAP_SIZE = 2 * PID_LIMIT / 8 };

/* One of the maps that generated code uses. Zeroed, there is none. */
struct hidden_map {
	bool exists;
	uint32_t index; /* in its object */
};

/* The PID namespace of the process that loads an object. Zeroed, it is the initial one. */
struct pid_namespace {
	uint64_t device, inode;
	/* The IDs that a task of a namespace below this one has here, or 0. NULL without BTF. */
	const struct expression *nested_ids;
};

/* The processes that a program runs in. IDs are those of `namespace`. */
struct process_filter {
	struct pid_namespace namespace;
	pid_t excluded, only; /* or 0 */
	struct hidden_map followed;
	struct hidden_map
		held; /* one more than the ID of a process that is left out until it execs */
};

/* The map of saved arguments. A call's frame address is its own for as long as it runs. */
struct entry_key {
	uint64_t thread, frame;
};

struct entry_arguments {
	uint64_t registers[MAX_ARGUMENT_REGISTERS];
};

/* The map of marked calls. A call that an exception ended leaves its mark, hence the last two. */
struct call_mark {
	uint64_t thread, stack_pointer;
	uint64_t return_address, function;
};

struct prologue_recipe {
	const struct graft_site *site; /* any of those that it serves */
	enum handler_arguments arguments;
	struct process_filter filter;
	uint32_t program; /* its index in the object */

	enum site_identity identity;
	uint32_t fixed_site, fixed_batch;
	uint64_t address_mask;

	uint32_t frames_per_cpu, own_frame;
	bool is_preemptible; /* so it has no frame of its own, but competes for them */
	bool can_sleep; /* so it can wait for a page of the process */
	bool kernel_chain, user_chain;
	int spare_register; /* one that the handler leaves alone, or 0 */

	struct hidden_map frames, counts, addresses, samples, entries, marks, facts;
	int idle_result; /* of a program without a handler */

	/* A query has a state map. */
	const struct query_shape *shape;
	struct hidden_map state, totals, seats, calls, spans, chains[2];
	uint32_t scratch; /* its offset in a frame */
	uint32_t call_size, span_size; /* of a row */
	bool has_generations, has_exchange;

	/* Unless these are there, the kernel takes user chains, by frame pointers. */
	const uint32_t *task_offsets;
	struct hidden_map rules, snapshots;

	struct hidden_map writers; /* for each CPU, one more than the thread that writes a sample */
	struct hidden_map tallies; /* lost samples, then for each program the hits that it missed */
};

static inline uint32_t tally_offset_of_program(uint32_t program)
{
	return sizeof(uint64_t) * (1 + program);
}

/* The size of the frame that a site needs, or 0 if it needs none. */
uint32_t prologue_frame_size(const struct prologue_recipe *recipe);

/* Whether a program's prologues take over when the handler exits. It is the same for them all. */
static inline bool prologue_has_epilogue(const struct prologue_recipe *recipe)
{
	return recipe->arguments != ARGUMENTS_NO_HANDLER &&
	       (recipe->samples.exists || (recipe->is_preemptible && recipe->frames.exists));
}

/* Each of these stores its code in `arena`. */
int prologue_make(const struct prologue_recipe *recipe, struct arena *arena,
		  const struct function **code, struct diag *diag);

/* For the tracepoint sched_process_fork: passes being followed on to the task with that ID. */
int fork_hook_make(const struct process_filter *filter, const struct expression *child,
		   struct arena *arena, const struct function **code, struct diag *diag);

/* For a tracepoint inside execve(): lets the process that is held go. */
int exec_hook_make(const struct process_filter *filter, struct arena *arena,
		   const struct function **code, struct diag *diag);

/* A program that returns an expression over the kernel's memory, or 0 if that cannot be read. */
int evaluator_make(const struct expression *expression, struct arena *arena,
		   const struct function **code, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A prologue is the code that is generated for a probe. It runs before the handler and, if there is
 * anything left to do, after it. These are its steps, each of which may be absent:
 *
 *	before:  filter by process, find the site, test the exit, get a frame,
 *	         run the query, count the hit, fetch the values
 *	after:   write the sample, release the frame
 *
 * A recipe holds everything that the generator needs, including which features the kernel has. The
 * generator never asks the kernel itself.
 */
#pragma once

#include "parse/description.h"
#include "trace/codegen/plan.h"
#include "trace/codegen/query.h"
#include "trace/codegen/unwinding.h"

/* The frames for each CPU if the program is preemptible, so that several threads can be in it. */
enum { CONTESTED_FRAMES = 16 };

/*
 * The bitmap of followed processes has a bit for each global PID, and then one for each PID in the
 * loader's namespace. PID_LIMIT is the kernel's PID_MAX_LIMIT.
 */
enum { PID_LIMIT = 1 << 22, FOLLOWED_MAP_SIZE = 2 * PID_LIMIT / 8 };

/* A map that the library adds to an object for generated code. Zeroed, it means no map. */
struct hidden_map {
	bool exists;
	uint32_t index; /* in the object's maps */
};

/* The PID namespace of the process that loads an object. Zeroed, it is the initial one. */
struct pid_namespace {
	uint64_t device, inode;
	/*
	 * Computes tgid << 32 | pid in this namespace for a task in a namespace nested inside it,
	 * or 0 for a task outside. NULL if the kernel has no BTF.
	 */
	const struct expression *nested_ids;
};

/* The processes that a program runs in. IDs are those of `namespace`. */
struct process_filter {
	struct pid_namespace namespace;
	/* A process to leave out, and the only one to accept; each may be 0. */
	pid_t excluded, only;
	struct hidden_map followed;
	/* Holds 1 + the PID of a process that is left out until it execs, or 0. */
	struct hidden_map held;
};

/*
 * The key of the map of saved arguments. While a call runs, no other in its thread has its frame.
 */
struct entry_key {
	uint64_t thread, frame;
};

struct entry_arguments {
	uint64_t registers[MAX_ARGUMENT_REGISTERS];
};

/*
 * The key of the map of marked calls. A call that an exception ends leaves its mark behind, so the
 * key includes the return address and the function, to keep other calls from matching it.
 */
struct call_mark {
	uint64_t thread, stack_pointer;
	uint64_t return_address, function;
};

struct prologue_recipe {
	const struct graft_site *site; /* any one of the sites that the program serves */
	enum handler_arguments arguments;
	struct process_filter filter;
	uint32_t program; /* the program's index in the object */

	enum site_identity identity;
	uint32_t fixed_site, fixed_batch;
	uint64_t address_mask;

	uint32_t frames_per_cpu, own_frame;
	bool is_preemptible; /* so it has no frame of its own, and must claim one */
	bool can_sleep; /* so it can fault in a page of the process */
	bool kernel_chain, user_chain;
	int spare_register; /* a callee-saved register that the handler never uses, or 0 */

	struct hidden_map frames, counts, addresses, samples, entries, marks, facts;
	int idle_result; /* what a program without a handler returns */

	/* These are for queries. A recipe is that of a query if `state` exists. */
	const struct query_shape *shape;
	struct hidden_map state, totals, seats, calls, spans, chains[2];
	uint32_t scratch; /* the offset of struct scratch in a frame */
	uint32_t call_size, span_size; /* the size of a call's row and of a span's */
	bool has_generations, has_exchange;

	/* These are for unwinding user stacks. Without them, the kernel follows frame pointers. */
	const uint32_t *task_offsets;
	struct hidden_map rules, snapshots;

	struct hidden_map writers; /* a struct ring_writer for each CPU */
	uint64_t wake_pause_ns; /* see `wake_pause_ms` in graft.h */
	/* The number of lost samples, followed by the number of missed hits of each program. */
	struct hidden_map tallies;
};

struct ring_writer {
	uint64_t thread; /* 1 + the IDs of the thread that is writing to a ring buffer, or 0 */
	uint64_t quiet_until; /* the time before which a sample does not wake the reader */
};

static inline uint32_t tally_offset_of_program(uint32_t program)
{
	return sizeof(uint64_t) * (1 + program);
}

/* The size of the frame that a site needs, or 0 if it needs none. */
uint32_t prologue_frame_size(const struct prologue_recipe *recipe);

/*
 * Whether generated code runs after the handler. This is the same for all of a program's variants.
 */
static inline bool prologue_has_epilogue(const struct prologue_recipe *recipe)
{
	return recipe->arguments != ARGUMENTS_NO_HANDLER &&
	       (recipe->samples.exists || (recipe->is_preemptible && recipe->frames.exists));
}

/* Each of these stores its code in `arena`. */
int prologue_make(const struct prologue_recipe *recipe, struct arena *arena,
		  const struct function **code, struct diag *diag);

/*
 * Makes the program for sched_process_fork, which follows the child of a followed process. `child`
 * computes the child's global PID.
 */
int fork_hook_make(const struct process_filter *filter, const struct expression *child,
		   struct arena *arena, const struct function **code, struct diag *diag);

/* Makes the program for a tracepoint inside execve(), which stops leaving out the held process. */
int exec_hook_make(const struct process_filter *filter, struct arena *arena,
		   const struct function **code, struct diag *diag);

/* A program that returns an expression over the kernel's memory, or 0 if that cannot be read. */
int evaluator_make(const struct expression *expression, struct arena *arena,
		   const struct function **code, struct diag *diag);

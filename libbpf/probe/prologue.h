/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The code that runs before a handler and, if there is anything left to do, after it:
 *
 *	scope, site, count, frame, values	jump to the handler
 *	sample, release the frame		exit
 *	jump to the line above			<- the handler's exits, turned into jumps
 *	the handler
 *
 * It is all one function with the handler, and holds nothing on the stack while that runs.
 */
#pragma once

#include "parse/description.h"
#include "probe/frame.h"

/* Frames for each CPU, where a handler can be preempted by another thread that runs it too. */
enum { CONTESTED_FRAMES = 16 };

/* The map of followed processes has a bit for each ID, and then one for each in our namespace. */
enum { PID_LIMIT = 1 << 22, FOLLOWED_MAP_SIZE = 2 * PID_LIMIT / 8 };

/* The processes that a program runs in. IDs are those of `namespace`. */
struct process_filter {
	struct {
		uint64_t device, inode; /* 0 for the initial one */
	} namespace;
	pid_t excluded, only; /* or 0 */
	uint32_t followed_map; /* or NO_INDEX */
};

/* The map of saved arguments. A call's frame address is its own for as long as it runs. */
struct entry_key {
	uint64_t thread, frame;
};

struct entry_arguments {
	uint64_t registers[MAX_ARGUMENT_REGISTERS];
};

enum site_identity { SITE_IS_FIXED, SITE_BY_COOKIE, SITE_BY_ADDRESS };

enum handler_arguments { ARGUMENTS_NONE, ARGUMENTS_IN_REGISTERS, ARGUMENTS_IN_ARRAY };

/* Maps are given by their indices, and NO_INDEX stands for none. */
struct prologue_recipe {
	const struct graft_site *site; /* any of those that it serves */
	enum handler_arguments arguments;
	bool in_process; /* of a uprobe: it reads user memory, and can be preempted */
	struct process_filter filter;

	enum site_identity identity;
	uint32_t fixed_site;
	uint64_t address_mask;

	uint32_t frames_map, counts_map, addresses_map, samples_map, entries_map;
	uint32_t tallies_map; /* lost samples, then for each program the hits that found no frame */
	uint32_t program;
	bool kernel_chain, user_chain;
	int spare_register; /* one that the handler leaves alone, or 0 */
};

static inline uint32_t tally_offset_of_program(uint32_t program)
{
	return sizeof(uint64_t) * (1 + program);
}

/* The size of the frame that a site needs, or 0 if it needs none. */
uint32_t prologue_frame_size(const struct prologue_recipe *recipe, bool writes_samples);

/* Whether a program's prologues take over when the handler exits. It is the same for them all. */
static inline bool prologue_has_epilogue(const struct prologue_recipe *recipe)
{
	return recipe->samples_map != NO_INDEX ||
	       (recipe->in_process && recipe->frames_map != NO_INDEX);
}

/* The result lies in `arena`. NULL if memory ran out. */
struct function *prologue_make(const struct prologue_recipe *recipe, struct arena *arena);

/* Turns the exits of a handler's own code into jumps to the instruction before its first. */
void handler_redirect_exits(struct bpf_insn *insns, uint32_t count);

/* A callee-saved register that the handler's own code never names, or 0. */
int handler_spare_register(const struct bpf_insn *insns, uint32_t count);

/*
 * A program for the raw tracepoint sched_process_fork that passes being followed on to a child.
 * `tgid_offset` is that field's in struct task_struct.
 */
struct function *fork_hook_make(const struct process_filter *filter, uint32_t tgid_offset,
				struct arena *arena);

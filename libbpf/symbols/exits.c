/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks a function's code, and the code that it jumps to, for the instructions that end a call. */
#include "symbols/exits.h"

#include "base/text.h"
#include "elf/functions.h"
#include "symbols/stubs.h"

#define SKIP_ARCHITECTURE "returns can be probed harmlessly only on x86 and arm64"
#define SKIP_SIZE "neither its symbol nor the unwind table says where its code ends"
#define SKIP_UNDECODED "its code holds data or unknown instructions, so its returns cannot be found"
#define SKIP_EXIT "the kernel cannot step over an instruction that its calls start or end with"
#define SKIP_ENDLESS "it never returns"

/* At most this many parts are walked. Further tail calls are not followed. */
enum { PART_LIMIT = 64 };

/* A stretch of code that a call can run through. */
struct part {
	struct code_range range;
	bool is_foreign;
};

struct walk {
	struct image *image;
	uint64_t entry;
	struct exits *exits;
	struct diag *diag;
	struct part parts[PART_LIMIT];
	size_t part_count;
	bool can_mark; /* false for Go, which moves stacks and moves goroutines between threads */
};

bool image_code_range(const struct image *image, uint64_t address, struct code_range *range)
{
	const struct code_symbol *symbol = image_symbol_at(image, address);

	if (!symbol || !symbol->size)
		return binary_unwind_range(&image->binary, address, range);
	*range = (struct code_range){ symbol->address, symbol->size };
	return true;
}

static int add_exit(struct walk *walk, struct exit exit)
{
	vector_for_each(known, &walk->exits->list)
		if (known->address == exit.address)
			return 0;
	walk->exits->needs_mark |= exit.is_foreign;
	if (code_obstacle(&walk->image->binary, exit.address))
		walk->exits->obstacle = SKIP_EXIT;
	return vector_push(&walk->exits->list, exit) ? diag_no_memory(walk->diag) : 0;
}

/* A .cold part holds the rarely run branches of a function, so its exits are not foreign. */
static bool is_cold_part(const struct image *image, uint64_t address)
{
	const struct code_symbol *symbol = image_symbol_at(image, address);
	size_t length;

	return symbol && symbol_role(symbol->name, &length) == ROLE_NO_ENTRY;
}

/*
 * Adds the code at a jump's target to the walk. Returns 1 if it is part of the walk, 0 if it cannot
 * be followed, or an error.
 */
static int follow(struct walk *walk, const struct part *from, uint64_t target)
{
	struct part part = { .is_foreign = from->is_foreign || !is_cold_part(walk->image, target) };
	auto_vector instruction_list code = {};
	int is_code;

	/*
	 * A tail call back to our function ends this call and starts a new one, which has its own
	 * exit.
	 */
	if (target == walk->entry && from->is_foreign)
		return 0;
	for (size_t i = 0; i < walk->part_count; i++)
		if (code_range_holds(walk->parts[i].range, target))
			return 1;
	if (walk->part_count == PART_LIMIT || (part.is_foreign && !walk->can_mark) ||
	    binary_is_stub(&walk->image->binary, target) ||
	    !image_code_range(walk->image, target, &part.range))
		return 0;
	is_code = code_decode(&walk->image->binary, part.range, &code, walk->diag);
	if (is_code > 0)
		walk->parts[walk->part_count++] = part;
	return is_code;
}

static int is_memset_at(const struct binary_function *function, void *address)
{
	return function->address == *(uint64_t *)address &&
	       function->name_length == strlen("memset") &&
	       text_starts_with(function->name, "memset");
}

/*
 * glibc's calloc() ends in a jump to memset(), which is an indirect function of the same file.
 * Returns 1, 0 or an error.
 */
static int is_memset_stub(const struct walk *walk, uint64_t address)
{
	struct binary *binary = &walk->image->binary;
	const char *callee = stub_callee(binary, address);
	uint64_t chooser = callee ? 0 : stub_chooser(binary, address);

	if (!chooser)
		return callee && text_equal(callee, "memset");
	return binary_for_each_function(binary, SYMBOLS_DYNAMIC, is_memset_at, &chooser,
					walk->diag);
}

static int visit_jump(struct walk *walk, const struct part *part, const struct instruction *jump)
{
	struct exit exit = { jump->address, part->range, part->is_foreign, .is_tail_call = true };
	int followed = follow(walk, part, jump->target), is_memset;

	if (followed)
		return MIN(followed, 0);
	is_memset = is_memset_stub(walk, jump->target);
	if (is_memset < 0)
		return is_memset;
	exit.calls_memset = is_memset;
	/* A conditional branch may not be taken, so put the probe at its target. */
	if (jump->flow == FLOW_BRANCH) {
		exit.address = jump->target;
		exit.is_foreign = true;
	}
	return exit.address == walk->entry && exit.is_foreign ? 0 : add_exit(walk, exit);
}

/*
 * Most computed jumps are a switch or an interpreter's dispatch, where a probe would be costly. A
 * jump with the stack frame still set up cannot be a tail call, so it gets none.
 */
static int visit_computed(struct walk *walk, const struct part *part,
			  const struct instruction *jump)
{
	int stays = image_has_frame_at(walk->image, jump->address, walk->diag);

	if (stays)
		return MIN(stays, 0);
	return add_exit(walk, (struct exit){ jump->address, part->range, part->is_foreign,
					     .is_tail_call = true, .is_computed = true,
					     .pointer = jump->pointer });
}

static int visit(struct walk *walk, const struct part *part, const struct instruction *instruction)
{
	switch (instruction->flow) {
	case FLOW_RETURN:
	case FLOW_IMPORTED:
		return add_exit(
			walk, (struct exit){ instruction->address, part->range, part->is_foreign,
					     .is_tail_call = instruction->flow == FLOW_IMPORTED });
	case FLOW_JUMP:
	case FLOW_BRANCH:
		return visit_jump(walk, part, instruction);
	case FLOW_COMPUTED:
		return visit_computed(walk, part, instruction);
	default:
		return 0;
	}
}

static int walk_parts(struct walk *walk)
{
	auto_vector instruction_list code = {};

	for (const struct part *part = walk->parts; part < walk->parts + walk->part_count; part++) {
		int is_code = code_decode(&walk->image->binary, part->range, &code, walk->diag);

		if (!is_code)
			walk->exits->obstacle = SKIP_UNDECODED;
		if (is_code <= 0)
			return is_code;
		vector_for_each(instruction, &code)
			if (visit(walk, part, instruction))
				return walk->diag->code;
	}
	return 0;
}

int exits_find(struct image *image, uint64_t entry, struct exits *exits, struct diag *diag)
{
	struct walk walk = {
		image, entry, exits, diag, .part_count = 1, .can_mark = !image->is_go
	};

	if (!code_can_be_decoded(&image->binary))
		exits->obstacle = SKIP_ARCHITECTURE;
	else if (!image_code_range(image, entry, &walk.parts[0].range))
		exits->obstacle = SKIP_SIZE;
	else if (walk_parts(&walk))
		return diag->code;
	if (!exits->obstacle && !exits->list.count)
		exits->obstacle = SKIP_ENDLESS;
	if (!exits->obstacle && exits->needs_mark && code_obstacle(&image->binary, entry))
		exits->obstacle = SKIP_EXIT;
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks a function's code, and the code that it jumps to, for the instructions that end a call. */
#include "symbols/exits.h"

#include "base/text.h"
#include "elf/functions.h"
#include "elf/landing_pads.h"
#include "elf/unwind_entries.h"
#include "symbols/cold_parts.h"
#include "symbols/flow_graph.h"
#include "symbols/stubs.h"

#define SKIP_ARCHITECTURE "returns can be probed harmlessly only on x86 and arm64"
#define SKIP_SIZE "neither its symbol nor the unwind table says where its code ends"
#define SKIP_UNDECODED "its code holds data or unknown instructions, so its returns cannot be found"
#define SKIP_EXIT "the kernel cannot step over an instruction that its calls start or end with"
#define SKIP_UNCERTAIN "it has a jump that may end its call, and whose target no probe can find"
#define SKIP_SCATTERED "the compiler has split it into too many parts"
#define SKIP_ENDLESS "it never returns"

/* At most this many parts are walked. Further tail calls are not followed. */
enum { PART_LIMIT = 64 };

/* A stretch of code that a call can run through. */
struct part {
	struct code_range range;
	struct code_range beside; /* its cold part, or else the part that jumps to it */
	bool is_foreign;
};

struct walk {
	struct image *image;
	uint64_t entry;
	struct exits *exits;
	struct diag *diag;
	struct part parts[PART_LIMIT];
	uint64_t cold_start; /* of our function's first cold part, or 0 */
	size_t scattered; /* if it has several, how many parts after the first are those */
	size_t part_count;
	struct flow_graph *graph; /* of the latest part that needed one */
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

static bool is_of_our_function(const struct walk *walk, const struct part *part)
{
	return !part->is_foreign || part->range.start == walk->cold_start ||
	       part <= walk->parts + walk->scattered;
}

/*
 * Adds the code at a jump's target to the walk. Returns 1 if it is part of the walk, 0 if it cannot
 * be followed, or an error.
 */
static int follow(struct walk *walk, const struct part *from, uint64_t target, bool is_foreign)
{
	struct part part = { .beside = from->range, .is_foreign = from->is_foreign || is_foreign };
	auto_vector instruction_list code = {};
	int is_code;

	/*
	 * A tail call back to our function ends this call and starts a new one, which has its own
	 * exit. A jump back from its cold part is a loop.
	 */
	if (target == walk->entry && !is_of_our_function(walk, from))
		return 0;
	for (size_t i = 0; i < walk->part_count; i++)
		if (code_range_holds(walk->parts[i].range, target))
			return 1;
	if (walk->part_count == PART_LIMIT && is_cold_part(walk->image, target))
		walk->exits->obstacle = SKIP_SCATTERED;
	/* Marks cannot work in Go, which moves stacks and moves goroutines between threads. */
	if (walk->part_count == PART_LIMIT || (part.is_foreign && walk->image->is_go) ||
	    binary_is_stub(&walk->image->binary, target) ||
	    !image_code_range(walk->image, target, &part.range))
		return 0;
	is_code = code_decode(&walk->image->binary, part.range, &code, walk->diag);
	if (is_code > 0)
		walk->parts[walk->part_count++] = part;
	return is_code;
}

/* A switch alone may lead there. As a foreign part, a wrong guess gives no hits. */
static int follow_to_cold_part(struct walk *walk, struct part *part)
{
	struct code_range cold;
	int found = cold_part_find(walk->image, part->range, &cold, walk->diag);

	/* No function starts with its frame set up. */
	if (found == COLD_UNLIKELY)
		found = image_has_frame_at(walk->image, cold.start, walk->diag);
	if (found > 0)
		found = follow(walk, part, cold.start, true);
	if (found > 0)
		part->beside = cold;
	return MIN(found, 0);
}

/* Clang can put a function's handlers in a cold part that only exceptions lead to. */
static int follow_exceptions(struct walk *walk, const struct part *part)
{
	struct landing_pads table = landing_pads_of(&walk->image->binary, part->range.start);
	struct landing_pad pad;
	int followed = 0;

	while (followed >= 0 && landing_pads_next(&table, &pad))
		followed = follow(walk, part, pad.address, false);
	return MIN(followed, 0);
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
	struct exit exit = { jump->address, part->is_foreign, .is_tail_call = true };
	int followed = follow(walk, part, jump->target, !is_cold_part(walk->image, jump->target));
	int is_memset;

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
 * No probe can find the target of a jump through a thread-local pointer, or sit on a marked one.
 * The first is usually a tail call and the second a switch, which the paths must bear out.
 */
static int check_usual_kind(struct walk *walk, const struct part *part,
			    const struct instruction *jump)
{
	struct flow_graph *graph = walk->graph;
	uint32_t node;
	bool may_stay;

	if (flow_node_at(graph, jump->address) == NO_NODE &&
	    flow_graph_build(graph, walk->image, part->range, &(struct dwarf_site){}, walk->diag))
		return walk->diag->code;
	node = flow_node_at(graph, jump->address);
	may_stay = node >= graph->nodes.count || graph->has_hidden_cases ||
		   graph->nodes.items[node].case_count;
	if (may_stay != (jump->flow == FLOW_SWITCH))
		walk->exits->obstacle = SKIP_UNCERTAIN;
	return 0;
}

/* A jump to our function's entry starts a new call, and so ends this one. */
static struct near_range where_it_stays(const struct walk *walk, const struct instruction *jump,
					struct code_range range)
{
	bool has_entry = range.start == walk->entry;

	return (struct near_range){ (int32_t)(range.start + has_entry - jump->address),
				    range.size - has_entry };
}

/*
 * Most indirect jumps are a switch or an interpreter's dispatch, where a probe would be costly. A
 * jump with the stack frame still set up cannot be a tail call, so it gets none.
 */
static int visit_indirect(struct walk *walk, const struct part *part,
			  const struct instruction *jump)
{
	const struct binary *binary = &walk->image->binary;
	struct exit exit = {
		jump->address,
		part->is_foreign,
		.is_tail_call = true,
		.within = { where_it_stays(walk, jump, part->range),
			    where_it_stays(walk, jump, part->beside) },
		.pointer = jump->pointer,
	};
	int stays;

	if (jump->flow == FLOW_IMPORTED && !jump->pointer.is_thread_local &&
	    binary_is_got_slot(binary, jump->address + jump->pointer.displacement))
		return add_exit(walk, exit);
	stays = image_has_frame_at(walk->image, jump->address, walk->diag);
	if (stays)
		return MIN(stays, 0);
	exit.is_computed = jump->flow != FLOW_SWITCH && !jump->pointer.is_thread_local;
	if (walk->scattered && is_of_our_function(walk, part))
		walk->exits->obstacle = SKIP_UNCERTAIN;
	if (!exit.is_computed && check_usual_kind(walk, part, jump))
		return walk->diag->code;
	return jump->flow == FLOW_SWITCH ? 0 : add_exit(walk, exit);
}

/* Direct jumps come first, as they show for certain that a cold part is our function's. */
static int walk_part(struct walk *walk, struct part *part, const instruction_list *code)
{
	bool has_indirect = false;
	int err = follow_exceptions(walk, part);

	if (err)
		return err;
	vector_for_each(step, code) {
		if (step->flow == FLOW_RETURN)
			err = add_exit(walk, (struct exit){ step->address,
							    .is_foreign = part->is_foreign });
		else if (flow_is_direct_jump(step->flow))
			err = visit_jump(walk, part, step);
		if (err)
			return err;
		has_indirect |= flow_is_indirect(step->flow);
	}
	if (has_indirect)
		err = follow_to_cold_part(walk, part);
	vector_for_each(step, code)
		if (!err && flow_is_indirect(step->flow))
			err = visit_indirect(walk, part, step);
	return err;
}

/* If there are several, they join the walk at once. They are foreign, as the guess may be wrong. */
static int find_cold_parts(struct walk *walk)
{
	struct code_range part, next;
	int evidence = cold_part_find(walk->image, walk->parts->range, &part, walk->diag);

	walk->cold_start = evidence >= COLD_LIKELY ? part.start : 0;
	for (int left = COLD_PART_LIMIT; left && evidence == COLD_NAMED; left--, part = next) {
		evidence = cold_part_find(walk->image, part, &next, walk->diag);
		if ((evidence == COLD_NAMED || (evidence >= 0 && walk->scattered)) &&
		    follow(walk, walk->parts, part.start, true) < 0)
			return walk->diag->code;
		walk->scattered = walk->part_count - 1;
	}
	return MIN(evidence, 0);
}

static int walk_parts(struct walk *walk)
{
	auto_vector instruction_list code = {};

	if (find_cold_parts(walk))
		return walk->diag->code;
	for (struct part *part = walk->parts; part < walk->parts + walk->part_count; part++) {
		int is_code = code_decode(&walk->image->binary, part->range, &code, walk->diag);

		if (!is_code)
			walk->exits->obstacle = SKIP_UNDECODED;
		if (is_code <= 0)
			return is_code;
		if (walk_part(walk, part, &code))
			return walk->diag->code;
	}
	return 0;
}

int exits_find(struct image *image, uint64_t entry, struct exits *exits, struct diag *diag)
{
	scoped(flow_graph_free) struct flow_graph graph = {};
	struct walk walk = { image, entry, exits, diag, .part_count = 1, .graph = &graph };

	if (binary_index_unwind_entries(&image->binary, diag))
		return diag->code;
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

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An optimised user function or an inlined copy may start with a loop, so that its first
 * instruction runs once for each round, and none runs just once for each call. A probe at such an
 * entry gets hidden probes at the jumps that lead back to it. Each sets a mark, and the entry
 * ignores a hit that finds one. If the jump is conditional, another hidden probe behind it clears
 * the mark when it was not taken.
 */
#include "symbols/cold_parts.h"
#include "symbols/jump_tables.h"
#include "trace/resolve/draft.h"

#define SKIP_LOOP "it starts with a loop, and the kernel cannot step over the jump that closes it"
#define SKIP_OPAQUE "it may start with a loop, and its code cannot be decoded"
#define SKIP_NO_DECODER "it may start with a loop, which only decoding can tell; install Capstone"

static bool is_entry(const struct graft_site *site)
{
	return site->is_in_process && !site->skip_reason &&
	       (site->kind == GRAFT_SITE_FUNCTION || site->kind == GRAFT_SITE_CLONE);
}

static bool jumps_to(const struct instruction *step, uint64_t address)
{
	return flow_is_direct_jump(step->flow) && step->target == address;
}

/* Fills `search->code`, or else leaves it empty and skips the entry. */
static int decode_part(struct search *search, size_t index, struct code_range part)
{
	struct graft_site *entry = &search->resolution->sites.items[index];
	DIAG(cause);
	int is_code = code_decode(&search->image->binary, part, &search->code, &cause);

	if (is_code > 0)
		return 0;
	search->code.count = 0;
	entry->skip_reason = is_code ? SKIP_NO_DECODER : SKIP_OPAQUE;
	return is_shortage(is_code) ? diag_system(search->diag, is_code, "cannot decode a function")
				    : 0;
}

static int add_hidden_site(struct search *search, size_t index, uint64_t address,
			   enum loop_step step)
{
	struct graft_site *hidden = vector_extend(&search->resolution->sites, 1), *entry;
	uint64_t distance;

	if (!hidden)
		return diag_no_memory(search->diag);
	entry = &search->resolution->sites.items[index];
	entry->loop_step = LOOP_TESTS_MARK;
	entry->facts.loop = entry->facts.loop ?: ++search->resolver->loop_count;
	if (entry->is_in_process && code_obstacle(&search->image->binary, address))
		entry->skip_reason = SKIP_LOOP;
	distance = address - entry->image_address;
	*hidden = *entry;
	hidden->role = SITE_MARKS_CALL;
	hidden->loop_step = step;
	hidden->address += entry->address ? distance : 0;
	/* A cold part may lie in another segment of the file. */
	if (entry->is_in_process)
		binary_file_offset(&search->image->binary, address, &hidden->address);
	hidden->offset += distance;
	hidden->value_count = hidden->fetch_count = 0;
	hidden->frame = hidden->goroutine = NULL;
	return 0;
}

/* The first instruction behind a branch that takes a probe. Earlier ones leave the stack alone. */
static const struct instruction *behind(const struct search *search,
					const struct instruction *branch)
{
	const struct instruction *end = search->code.items + search->code.count, *next = branch + 1;

	while (search->image->kind == IMAGE_USER && next < end && next->flow == FLOW_ONWARD &&
	       code_obstacle(&search->image->binary, next->address))
		next++;
	return next < end ? next : NULL;
}

/* `search->code` holds the jump. */
static int guard_jump(struct search *search, size_t index, const struct instruction *jump)
{
	const struct instruction *next = jump->flow == FLOW_BRANCH ? behind(search, jump) : NULL;

	if (add_hidden_site(search, index, jump->address, LOOP_SETS_MARK))
		return search->diag->code;
	return next && !jumps_to(next, jump->target)
		       ? add_hidden_site(search, index, next->address, LOOP_CLEARS_MARK)
		       : 0;
}

static int guard_part(struct search *search, size_t index, struct code_range part)
{
	uint64_t entry = search->resolution->sites.items[index].image_address;

	if (decode_part(search, index, part))
		return search->diag->code;
	vector_for_each(step, &search->code)
		if (jumps_to(step, entry) && guard_jump(search, index, step))
			return search->diag->code;
	return 0;
}

/* The target of a jump in `search->code`, or the first of its table that is not in `own`, or 0. */
static uint64_t way_out(const struct search *search, const struct instruction *step,
			struct code_range own)
{
	const struct binary *binary = &search->image->binary;
	struct jump_table table;

	if (flow_is_direct_jump(step->flow))
		return step->target;
	if (!flow_is_computed(step->flow) || !jump_table_find(binary, &search->code, step, &table))
		return 0;
	for (uint32_t i = 0; i < MIN(table.count ?: CASE_LIMIT, CASE_LIMIT); i++) {
		uint64_t target = jump_table_target(binary, &table, i);

		if (!code_range_holds(own, target))
			return target;
	}
	return 0;
}

/* Code that the function never jumps to is another function, which ends in a tail call of it. */
static int guard_unnamed_part(struct search *search, size_t index, struct code_range hot,
			      struct code_range cold)
{
	if (decode_part(search, index, hot))
		return search->diag->code;
	vector_for_each(step, &search->code)
		if (code_range_holds(cold, way_out(search, step, hot)))
			return guard_part(search, index, cold);
	return 0;
}

static int guard_entry(struct search *search, size_t index)
{
	const struct binary *binary = &search->image->binary;
	uint64_t entry = search->resolution->sites.items[index].image_address;
	struct code_range hot, part;
	int evidence = COLD_NAMED;

	if (!image_code_range(search->image, entry, &hot))
		return 0;
	part = hot;
	for (int left = COLD_PART_LIMIT; left && evidence == COLD_NAMED; left--) {
		if (code_may_jump_to(binary, part, entry) && guard_part(search, index, part))
			return search->diag->code;
		evidence = cold_part_find(search->image, part, &part, search->diag);
	}
	if (evidence == COLD_LIKELY && code_may_jump_to(binary, part, entry))
		return guard_unnamed_part(search, index, hot, part);
	return MIN(evidence, 0);
}

int sites_guard_copies(struct search *search)
{
	vector_for_each(draft, &search->drafts) {
		size_t index = draft - search->drafts.items;
		struct graft_site *site = &search->resolution->sites.items[index];
		const struct instruction *jump;

		if (!draft->jump_back || site->skip_reason)
			continue;
		if (draft_open_code(search, draft) < 0 || draft_decode_host(search, draft))
			return search->diag->code;
		jump = instruction_at(&search->code, draft->address + draft->jump_back);
		if (!jump)
			site->skip_reason = SKIP_OPAQUE;
		else if (guard_jump(search, index, jump))
			return search->diag->code;
	}
	return 0;
}

int sites_guard_loops(struct search *search, size_t first)
{
	const struct site_list *sites = &search->resolution->sites;

	for (size_t i = first, count = sites->count; i < count; i++)
		if (is_entry(&sites->items[i]) && guard_entry(search, i))
			return search->diag->code;
	return 0;
}

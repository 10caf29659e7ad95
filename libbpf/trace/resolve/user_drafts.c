/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Fits drafts to a user program's machine code. The kernel writes a uprobe's breakpoint at whatever
 * offset it is given. So we must make sure that each is at the start of an instruction, is hit once
 * for each call, and does not break the program.
 */
#include "symbols/machine_others.h"
#include "trace/resolve/draft.h"

#define SKIP_INSIDE "no instruction starts there"
#define SKIP_THUMB "the kernel cannot probe Thumb code; build it with -marm"

/* The check for enough stack at the start of a Go function has at most this many instructions. */
enum { STACK_TEST_LENGTH = 8 };

/* Whether the code at `address` makes a call, and then jumps back to the function's start. */
static bool restarts(const instruction_list *code, uint64_t address)
{
	const struct instruction *at = instruction_at(code, address),
				 *end = code->items + code->count;
	bool calls = false;

	for (; at && at < end && (at->flow == FLOW_ONWARD || at->flow == FLOW_CALL); at++)
		calls |= at->flow == FLOW_CALL;
	return calls && at < end && at->flow == FLOW_JUMP && at->target == code->items->address;
}

/*
 * Moves a Go entry past its stack check. A Go function starts again after growing its stack or
 * being preempted, so a probe on its first instruction would count such a call twice.
 */
static void pass_stack_test(struct draft *draft, const instruction_list *code)
{
	for (size_t i = 0; i < MIN(code->count, STACK_TEST_LENGTH); i++)
		if (code->items[i].flow == FLOW_BRANCH && restarts(code, code->items[i].target))
			draft->address = code->items[i].address + code->items[i].size;
}

static int fit_draft(struct search *search, struct draft *draft)
{
	const struct binary *binary = &draft->image->binary;
	bool is_go_entry = draft->kind == GRAFT_SITE_FUNCTION && draft_is_go(draft);
	auto_vector instruction_list code = {};
	struct code_range range;
	int is_code = 0;

	if (draft_pass_prologue(search, draft))
		return search->diag->code;
	if ((is_go_entry || draft->kind == GRAFT_SITE_OFFSET) && code_can_be_decoded(binary)) {
		if (image_code_range(draft->image, draft->symbol->address, &range))
			is_code = code_decode(binary, range, &code, search->diag);
		if (is_code < 0)
			return is_code;
		if (is_go_entry)
			pass_stack_test(draft, &code);
		else if (!is_code || !instruction_at(&code, draft->address))
			draft->skip_reason = SKIP_INSIDE;
	}
	if (draft_is_go(draft) && draft->kind != GRAFT_SITE_OFFSET)
		draft->address = code_skip_go_scratch(binary, draft->address);
	if (draft->address == draft->symbol->address && draft->kind != GRAFT_SITE_OFFSET)
		draft->address = code_local_entry(binary, draft->address);
	if (code_is_thumb(binary, draft->symbol->address))
		draft->skip_reason = SKIP_THUMB;
	draft->skip_reason = draft->skip_reason ?: code_obstacle(binary, draft->address);
	return 0;
}

/*
 * Appends a draft for each exit of a function to `reported`. If its calls must be marked, also
 * appends a draft for its entry to `hidden`.
 */
static int add_exits(struct search *search, struct draft draft, draft_list *reported,
		     draft_list *hidden)
{
	struct exits exits = {};
	int err = exits_find(draft.image, draft.address, &exits, search->diag);

	draft.skip_reason = exits.obstacle;
	draft.entry = draft.address;
	draft.uses_marks = exits.needs_mark;
	if (!err && exits.obstacle) {
		err = vector_push(reported, draft);
	} else if (!err && exits.needs_mark) {
		struct draft marker = draft;

		marker.marks_calls = true;
		err = vector_push(hidden, marker);
	}
	for (size_t i = 0; !err && !exits.obstacle && i < exits.list.count; i++) {
		draft.exit = exits.list.items[i];
		draft.address = draft.exit.address;
		err = vector_push(reported, draft);
	}
	vector_free(&exits.list);
	return err == -ENOMEM ? diag_no_memory(search->diag) : err;
}

int drafts_fit_to_code(struct search *search)
{
	auto_vector draft_list reported = {}, hidden = {};

	vector_for_each(draft, &search->drafts) {
		if (!draft->skip_reason && draft->kind == GRAFT_SITE_RETURN) {
			if (add_exits(search, *draft, &reported, &hidden))
				return search->diag->code;
		} else if (!draft->skip_reason && fit_draft(search, draft)) {
			return search->diag->code;
		} else if (vector_push(&reported, *draft)) {
			return diag_no_memory(search->diag);
		}
	}
	if (hidden.count && vector_append(&reported, hidden.items, hidden.count))
		return diag_no_memory(search->diag);
	vector_free(&search->drafts);
	search->drafts = reported;
	reported = (draft_list){};
	return 0;
}

/* The target of an indirect jump, as an expression over the probe's registers. */
static const struct expression *pointer_value(const struct code_pointer *pointer,
					      unsigned int word_size, struct arena *arena)
{
	const struct expression *sum = expression_constant(arena, pointer->displacement);

	if (pointer->index)
		sum = expression_binary(
			arena, EXPRESSION_ADD, sum,
			expression_with(arena, EXPRESSION_MULTIPLY,
					expression_field(arena, pointer->index->offset, 8),
					pointer->scale));
	if (pointer->base)
		sum = expression_binary(arena, EXPRESSION_ADD, sum,
					expression_field(arena, pointer->base->offset, 8));
	sum = expression_bits(arena, sum, 0, 8 * word_size, false);
	return pointer->in_memory ? expression_load(arena, sum, word_size) : sum;
}

int draft_describe_exit(const struct draft *draft, struct arena *arena, struct graft_site *site)
{
	struct exit_test *test = &site->exit;
	const struct binary *binary = &draft->image->binary;
	unsigned int word_size = binary->elf.header.e_machine == EM_386 ? 4 : 8;
	const struct exit *exit = &draft->exit;

	site->facts =
		(struct site_facts){ draft->entry, .within = { exit->within[0], exit->within[1] } };
	if (exit->is_computed)
		test->jump_target = pointer_value(&exit->pointer, word_size, arena);
	if (draft->uses_marks) {
		test->mark = exit->is_foreign ? MARK_NEEDED : MARK_CLEARED;
		test->return_address = expression_return_address(arena, draft->image->architecture);
	}
	return test->jump_target == &expression_out_of_memory ||
			       test->return_address == &expression_out_of_memory
		       ? -ENOMEM
		       : 0;
}

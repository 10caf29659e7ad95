/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Examiners for the stack variables that only the kernel may look into: dynptrs, iterators and
 * saved IRQ states.
 */
#include "base/text.h"
#include "insn/insn.h"
#include "verifier/inquiry.h"

/* Whether the step is a call that gets the address `place` as an argument. */
static bool is_given(const struct flow *flow, uint32_t step, const struct value *place)
{
	for (int i = BPF_REG_1; i <= BPF_REG_5 && *flow_callee(flow, step); i++)
		if (is_same_place(flow_register(flow, step, i), place))
			return true;
	return false;
}

static bool is_store_into(const struct flow *flow, uint32_t step, const struct value *place,
			  int64_t size)
{
	const struct bpf_insn *insn = flow_insn(flow, step);
	const struct value *address;

	if (!insn_is_store(insn) || insn->dst_reg >= REGISTER_COUNT)
		return false;
	address = flow_register(flow, step, insn->dst_reg);
	return address->base == place->base &&
	       (uint64_t)address->offset + insn->off - place->offset < (uint64_t)size;
}

bool mark_overwriting(struct inquiry *inquiry, enum note note, const struct value *place,
		      int64_t size)
{
	long store = -1;

	for (long step = (long)inquiry->step - 1; step >= 0; step--) {
		if (is_store_into(&inquiry->flow, step, place, size))
			store = step;
		if (!is_given(&inquiry->flow, step, place))
			continue;
		if (store >= 0)
			mark_step(inquiry, note, store);
		return store >= 0;
	}
	return false;
}

long iterator_overwriting(const struct inquiry *inquiry, uint32_t after, const struct value *place)
{
	const struct flow *flow = &inquiry->flow;

	for (uint32_t step = after + 1; step < inquiry->step; step++)
		if (is_store_into(flow, step, place, sizeof(uint64_t)) ||
		    (is_given(flow, step, place) &&
		     glob_matches("bpf_*_irq*save", flow_callee(flow, step))))
			return step;
	return -1;
}

bool examine_saved_state(struct inquiry *inquiry)
{
	return !mark_overwriting(inquiry, NOTE_OVERWRITTEN, inquiry->operand, sizeof(uint64_t)) ||
	       conclude(inquiry, CAUSE_IRQ_OVERWRITTEN);
}

/*
 * Some kernels number the dynptr argument from 0 and some from 1, so it is found from the callee
 * instead.
 */
static int dynptr_register(const struct inquiry *inquiry)
{
	if (reason_has(inquiry, " as R"))
		return inquiry->reg;
	if (text_equal(inquiry->callee, "bpf_dynptr_read"))
		return BPF_REG_3;
	return glob_matches("bpf_*dynptr*", inquiry->callee) ? BPF_REG_1 : -1;
}

/*
 * Whether the operand is a variable whose address has not been passed to any call on the whole
 * path.
 */
static bool is_untouched(const struct inquiry *inquiry)
{
	const struct flow *flow = &inquiry->flow;

	if (inquiry->operand->base->kind != VALUE_FRAME || flow->steps.items[0].insn ||
	    inquiry->operand->base != flow_register(flow, 0, BPF_REG_10))
		return false;
	for (uint32_t step = 0; step < inquiry->step; step++)
		for (int i = BPF_REG_1; i <= BPF_REG_5 && *flow_callee(flow, step); i++)
			if (flow_register(flow, step, i)->base == inquiry->operand->base)
				return false;
	return true;
}

bool examine_iterator(struct inquiry *inquiry)
{
	long end = last_call_of(&inquiry->flow, -1, NAMES("bpf_iter_*_destroy", "bpf_iter_*_new"));

	/* An iterator is the first argument that lies on the stack. */
	for (int i = BPF_REG_1; i <= BPF_REG_5 && inquiry->reg < 0; i++)
		if (inquiry_register(inquiry, i)->base->kind == VALUE_FRAME)
			inquiry_focus(inquiry, i);
	if (end >= 0 && text_ends_with(flow_callee(&inquiry->flow, end), "_destroy") &&
	    is_same_place(flow_register(&inquiry->flow, end, BPF_REG_1), inquiry->operand)) {
		mark_call(inquiry, NOTE_GIVEN_UP, end, "voider");
		return conclude(inquiry, CAUSE_ITERATOR_DESTROYED);
	}
	return !is_untouched(inquiry) || conclude(inquiry, CAUSE_ITERATOR_NEVER_SET);
}

bool examine_dynptr_place(struct inquiry *inquiry)
{
	if (inquiry->reg < 0 && text_equal(inquiry->callee, "bpf_dynptr_read"))
		inquiry_focus(inquiry, dynptr_register(inquiry));
	if (inquiry->operand->kind == VALUE_CONSTANT && !inquiry->operand->offset)
		conclude(inquiry, CAUSE_NULL_GIVEN);
	return true;
}

/* The end of a function counts as overwriting its frame. */
bool examine_overwriting(struct inquiry *inquiry)
{
	if (insn_is_exit(inquiry->insn))
		return conclude(inquiry, CAUSE_DYNPTR_ABANDONED);
	if (*inquiry->callee &&
	    !matches_any(NAMES("bpf_dynptr_from_*", "bpf_dynptr_clone", "*_dynptr"),
			 inquiry->callee))
		return conclude(inquiry, CAUSE_DYNPTR_AS_BUFFER);
	return true;
}

/*
 * Returns the dynptr that this one was cloned from, through any number of clones, or else this one.
 */
static const struct value *original_of(const struct inquiry *inquiry, const struct value *dynptr)
{
	const struct flow *flow = &inquiry->flow;

	for (long step = (long)inquiry->step - 1; step >= 0; step--)
		if (text_equal(flow_callee(flow, step), "bpf_dynptr_clone") &&
		    is_same_place(flow_register(flow, step, BPF_REG_2), dynptr))
			dynptr = flow_register(flow, step, BPF_REG_1);
	return dynptr;
}

bool examine_dynptr(struct inquiry *inquiry)
{
	const struct flow *flow = &inquiry->flow;
	long release = last_call_of(
		flow, -1, NAMES("bpf_ringbuf_submit_dynptr", "bpf_ringbuf_discard_dynptr"));

	if (inquiry->finding->cause == CAUSE_DYNPTR_BORROWED) {
		for (int i = BPF_REG_1; i <= BPF_REG_5; i++)
			if (value_was(inquiry_register(inquiry, i), "dynptr_ptr"))
				return true;
		return conclude(inquiry, CAUSE_DYNPTR_PLACE);
	}
	inquiry_focus(inquiry, dynptr_register(inquiry));
	if (text_starts_with(inquiry->callee, "bpf_ringbuf_"))
		finding_set_function(inquiry->finding, "maker", "bpf_ringbuf_reserve_dynptr");
	else if (text_starts_with(inquiry->callee, "bpf_dynptr_file_"))
		finding_set_function(inquiry->finding, "maker", "bpf_dynptr_from_file");
	if (is_untouched(inquiry))
		return conclude(inquiry, CAUSE_DYNPTR_NEVER_SET);
	if (mark_overwriting(inquiry, NOTE_OVERWRITTEN, inquiry->operand, DYNPTR_SIZE))
		return conclude(inquiry, CAUSE_STATE_OVERWRITTEN);
	if (release < 0 ||
	    !is_same_place(original_of(inquiry, flow_register(flow, release, BPF_REG_1)),
			   original_of(inquiry, inquiry->operand)))
		return true;
	mark_call(inquiry, NOTE_GIVEN_UP, release, "voider");
	return conclude(inquiry, CAUSE_DYNPTR_RELEASED);
}

bool examine_dynptr_kind(struct inquiry *inquiry)
{
	const char *kind = finding_fact(inquiry->finding, "kind");

	if (text_equal(kind, "ringbuf"))
		finding_set_function(inquiry->finding, "maker", "bpf_ringbuf_reserve_dynptr");
	else if (text_equal(kind, "file"))
		finding_set_function(inquiry->finding, "maker", "bpf_dynptr_from_file");
	return true;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks back through a flow's values, to answer the questions of values.h. */
#include "verifier/values.h"

#include "base/text.h"
#include "insn/insn.h"

/* The verifier accepts no address with an offset or factor of NUMBER_LIMIT or more. */
enum { NUMBER_LIMIT = 1 << 29, LIKENESS_DEPTH = 8 };

static bool is_small(int64_t number)
{
	return number > -NUMBER_LIMIT && number < NUMBER_LIMIT;
}

const struct value *value_origin(const struct value *value)
{
	while (value->kind == VALUE_COMPUTED) {
		if (value->base != value)
			value = value->base;
		else
			value = value->from->kind == VALUE_CONSTANT && value->with ? value->with
										   : value->from;
	}
	return value;
}

/*
 * Whether the value is the result of this operation with a constant. The constant is stored in
 * `number`.
 */
static bool is_operation(const struct flow *flow, const struct value *value, int operation,
			 int64_t *number)
{
	const struct bpf_insn *insn = flow_insn(flow, value->step);

	if (value->kind != VALUE_COMPUTED || !value->with || value->with->kind != VALUE_CONSTANT ||
	    BPF_OP(insn->code) != operation)
		return false;
	*number = BPF_CLASS(insn->code) == BPF_ALU ? (int32_t)value->with->offset
						   : value->with->offset;
	return true;
}

/*
 * Returns the value before a pair of shifts that widens it, or NULL. The pair may scale it too, as
 * "<< 32, >> 29" does by a `gain` of 3 bits.
 */
static const struct value *before_shifts(const struct flow *flow, const struct value *value,
					 int64_t *gain)
{
	int64_t left, right;

	if (!(is_operation(flow, value, BPF_RSH, &right) ||
	      is_operation(flow, value, BPF_ARSH, &right)) ||
	    !value->from || !is_operation(flow, value->from, BPF_LSH, &left) || left < 16 ||
	    left > 56 || right > left || right < left - 15)
		return NULL;
	*gain = left - right;
	return value->from->from;
}

const struct value *value_unwrapped(const struct flow *flow, const struct value *value)
{
	while (value->kind == VALUE_COMPUTED) {
		int64_t gain = 0, mask;
		const struct value *shifted = before_shifts(flow, value, &gain);

		if (shifted && !gain)
			value = shifted;
		else if (!value->with || (is_operation(flow, value, BPF_AND, &mask) &&
					  (mask == UINT16_MAX || mask == UINT32_MAX)))
			value = value->from;
		else
			break;
	}
	return value;
}

static bool are_alike(const struct flow *flow, const struct value *a, const struct value *b,
		      int depth)
{
	const struct bpf_insn *first, *second;

	if (a == b || !a || !b)
		return a == b;
	a = value_unwrapped(flow, a);
	b = value_unwrapped(flow, b);
	if (a == b || a->kind != b->kind || depth > LIKENESS_DEPTH)
		return a == b;
	first = flow_insn(flow, a->step);
	second = flow_insn(flow, b->step);
	switch (a->kind) {
	case VALUE_CONSTANT:
		return a->offset == b->offset;
	case VALUE_SYMBOL:
		return first->imm == second->imm && first->src_reg == second->src_reg &&
		       listing_insn(flow->listing, flow->steps.items[a->step].insn + 1)->imm ==
			       listing_insn(flow->listing, flow->steps.items[b->step].insn + 1)
				       ->imm;
	case VALUE_LOADED:
		return first->code == second->code && a->filled_at == b->filled_at &&
		       (uint64_t)a->from->offset + first->off ==
			       (uint64_t)b->from->offset + second->off &&
		       are_alike(flow, a->from->base, b->from->base, depth + 1);
	case VALUE_COMPUTED:
		return BPF_OP(first->code) == BPF_OP(second->code) &&
		       are_alike(flow, a->from, b->from, depth + 1) &&
		       are_alike(flow, a->with, b->with, depth + 1);
	default:
		return false;
	}
}

bool values_alike(const struct flow *flow, const struct value *a, const struct value *b)
{
	return are_alike(flow, a, b, 0);
}

const char *value_callee(const struct flow *flow, const struct value *value)
{
	return value->kind == VALUE_RESULT ? flow_callee(flow, value->step) : "";
}

const struct listed_symbol *value_symbol(const struct flow *flow, const struct value *value)
{
	if (value->kind != VALUE_SYMBOL)
		return NULL;
	return listing_symbol(flow->listing, flow->steps.items[value->step].insn);
}

bool value_was(const struct value *value, const char *type)
{
	return glob_matches(type, register_state_parse(value->first_state).type);
}

struct address address_in(const struct flow *flow, const struct value *pointer, int64_t offset)
{
	struct address address = { .origin = pointer, .offset = offset };

	while (address.origin->kind == VALUE_COMPUTED && is_small(address.offset)) {
		const struct value *value = address.origin;

		if (value->base != value && is_small(value->offset)) {
			address.offset += value->offset;
			address.origin = value->base;
		} else if (flow_insn(flow, value->step)->code == (BPF_ALU64 | BPF_ADD | BPF_X)) {
			address.index = address.index ?: value->with;
			address.index_count++;
			address.origin = value->from;
		} else {
			break;
		}
	}
	return address;
}

struct linear linear_of(const struct flow *flow, const struct value *number)
{
	struct linear form = { .scale = 1 };

	for (;;) {
		const struct value *shifted;
		int64_t operand;

		form.core = value_unwrapped(flow, number);
		if (!is_small(form.scale) || !is_small(form.addend))
			return form;
		shifted = before_shifts(flow, form.core, &operand);
		if (shifted || (is_operation(flow, form.core, BPF_LSH, &operand) && operand >= 0 &&
				operand < 16))
			form.scale <<= operand;
		else if (is_operation(flow, form.core, BPF_MUL, &operand) && operand > 0 &&
			 is_small(operand))
			form.scale *= operand;
		else if (is_operation(flow, form.core, BPF_ADD, &operand) && is_small(operand))
			form.addend += operand * form.scale;
		else
			return form;
		number = shifted ?: form.core->from;
	}
}

/*
 * Stores the range that a condition leaves for its subject, with INT64_MIN and INT64_MAX for no
 * bound. Compilers test both ends of a range at once, by shifting it up against the largest
 * unsigned number.
 */
static void range_after(const struct flow *flow, const struct condition *condition, int64_t *least,
			int64_t *most)
{
	int64_t number = condition->other->offset;
	int relation = condition->relation;

	if (BPF_CLASS(flow_insn(flow, condition->step)->code) == BPF_JMP32 ||
	    (number > INT32_MAX && number <= UINT32_MAX))
		number = (int32_t)number;
	*least = INT64_MIN;
	*most = INT64_MAX;
	if (!is_small(number))
		return;
	if (relation == BPF_JEQ) {
		*least = *most = number;
	} else if ((relation == BPF_JLT || relation == BPF_JLE) && number >= 0) {
		*least = 0;
		*most = number - (relation == BPF_JLT);
	} else if ((relation == BPF_JGT || relation == BPF_JGE) && number < 0) {
		*least = number + (relation == BPF_JGT);
		*most = -1;
	} else if (relation == BPF_JSLT || relation == BPF_JSLE) {
		*most = number - (relation == BPF_JSLT);
	} else if (relation == BPF_JSGT || relation == BPF_JSGE) {
		*least = number + (relation == BPF_JSGT);
	}
}

struct bounds bounds_of(const struct flow *flow, const struct value *core)
{
	struct bounds bounds = { .most = INT64_MAX };

	vector_for_each(condition, &flow->conditions) {
		struct linear tested;
		int64_t least, most;

		if (condition->other->kind != VALUE_CONSTANT)
			continue;
		tested = linear_of(flow, condition->subject);
		if (tested.scale != 1 || !values_alike(flow, tested.core, core))
			continue;
		range_after(flow, condition, &least, &most);
		if (least != INT64_MIN && least - tested.addend >= bounds.least) {
			bounds.lower = condition;
			bounds.least = least - tested.addend;
		}
		if (most != INT64_MAX && most - tested.addend <= bounds.most) {
			bounds.upper = condition;
			bounds.most = most - tested.addend;
		}
	}
	return bounds;
}

const struct condition *null_test_of(const struct flow *flow, const struct value *value,
				     int relation)
{
	const struct condition *found = NULL;

	vector_for_each(condition, &flow->conditions)
		if (condition->subject == value && condition->relation == relation &&
		    condition->other->kind == VALUE_CONSTANT && !condition->other->offset)
			found = condition;
	return found;
}

bool matches_any(const char *const *globs, const char *name)
{
	for (; *globs; globs++)
		if (glob_matches(*globs, name))
			return true;
	return false;
}

long first_call_of(const struct flow *flow, long after, const char *const *names)
{
	for (long step = after + 1; step < (long)flow->steps.count - 1; step++)
		if (*flow_callee(flow, step) && matches_any(names, flow_callee(flow, step)))
			return step;
	return -1;
}

long last_call_of(const struct flow *flow, long after, const char *const *names)
{
	for (long step = (long)flow->steps.count - 2; step > after; step--) {
		const char *callee = flow_callee(flow, step);

		if (*callee && matches_any(names, callee))
			return step;
	}
	return -1;
}

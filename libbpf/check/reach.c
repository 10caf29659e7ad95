/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The analysis behind reach.h. It propagates constants through registers, the stack and calls, and
 * sweeps over the program until nothing changes. Unlike the verifier, it keeps one state for each
 * jump target, and merges the paths that meet there.
 */
#include "check/reach.h"

#include <string.h>

#include "base/arena.h"
#include "base/cursor.h"
#include "insn/insn.h"
#include "verifier/arithmetic.h"

/* The flags of an instruction. */
enum {
	IS_REACHED = 1 << 0,
	GOES_ON = 1 << 1, /* to the next instruction */
	GOES_TO_TARGET = 1 << 2,
	/* the verifier takes only one of those ways, but we cannot tell which */
	IS_UNSETTLED = 1 << 3,
	IS_TARGET = 1 << 4,
	/* from here the verifier gets to the instruction that must_reach() asks about */
	LEADS_THERE = 1 << 5,
};

enum { STACK_SLOTS = 64, SLOT_SIZE = 8 };

/*
 * What a register or stack slot holds: a value that the verifier does not know either, a number, a
 * pointer into the frame, a pointer to constant globals, or a value that only the verifier will
 * know. The code relies on the last two being last.
 */
enum known_kind { KNOWN_VARIES, KNOWN_NUMBER, KNOWN_FRAME, KNOWN_CONSTANTS, KNOWN_UNSETTLED };

struct known {
	uint8_t kind; /* enum known_kind */
	bool is_configured; /* a number that depends on the kernel or on a constant global */
	uint8_t at, size; /* in a stack slot: the bytes that the value occupies */
	uint32_t insn; /* for KNOWN_CONSTANTS: the instruction that loaded the address */
	uint64_t number; /* the number, or the offset from that address or from the frame pointer */
};

struct state {
	bool is_live;
	struct known registers[16], slots[STACK_SLOTS];
};

/* What a function returns. It does not exist until an exit has been reached. */
struct result {
	bool exists;
	struct known value;
};

struct analysis {
	struct reach *reach;
	const struct hint *hints;
	struct state **states; /* by instruction, for the targets that have been reached */
	struct result *results; /* by function */
	struct state now;
	struct arena arena;
	bool has_changed, failed;
};

static const struct known varies = { .kind = KNOWN_VARIES },
			  unsettled = { .kind = KNOWN_UNSETTLED };

static struct known number(uint64_t value, bool is_configured)
{
	return (struct known){ KNOWN_NUMBER, is_configured, .number = value };
}

/*
 * Whether the value depends on the kernel or on a constant global, and so may make a branch dead.
 */
static bool is_telling(const struct known *value)
{
	return value->is_configured || value->kind == KNOWN_CONSTANTS ||
	       value->kind == KNOWN_UNSETTLED;
}

/*
 * Merges the value of another path, and returns whether `into` changed. The verifier keeps paths
 * apart, so it still knows two constants that are merged here. The result is then unsettled if
 * either matters.
 */
static bool join(struct known *into, const struct known *other)
{
	struct known joined = *into;

	if (into->kind == other->kind && into->number == other->number &&
	    into->insn == other->insn && into->at == other->at && into->size == other->size)
		joined.is_configured |= other->is_configured;
	else if (into->kind == KNOWN_UNSETTLED || other->kind == KNOWN_UNSETTLED)
		joined = unsettled;
	else if (into->kind == KNOWN_VARIES || other->kind == KNOWN_VARIES)
		joined = varies;
	else
		joined = is_telling(into) || is_telling(other) ? unsettled : varies;
	if (joined.kind == into->kind && joined.is_configured == into->is_configured)
		return false;
	*into = joined;
	return true;
}

static void flow_to(struct analysis *analysis, int64_t target, const struct state *state)
{
	struct state *known;

	if (target < 0 || target >= analysis->reach->listing->count)
		return;
	known = analysis->states[target];
	if (!known) {
		analysis->states[target] = arena_copy(&analysis->arena, state, sizeof(*state));
		analysis->failed |= !analysis->states[target];
		analysis->has_changed = true;
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(state->registers); i++)
		analysis->has_changed |= join(&known->registers[i], &state->registers[i]);
	for (size_t i = 0; i < STACK_SLOTS; i++)
		analysis->has_changed |= join(&known->slots[i], &state->slots[i]);
}

static struct known second_operand(const struct analysis *analysis, uint32_t at)
{
	const struct bpf_insn *insn = &analysis->reach->listing->insns[at];

	if (analysis->hints[at].kind == HINT_UNSETTLED)
		return unsettled;
	if (BPF_SRC(insn->code) == BPF_X && BPF_OP(insn->code) != BPF_END)
		return analysis->now.registers[insn->src_reg];
	return number(insn->imm, analysis->hints[at].kind == HINT_CONFIGURED);
}

static struct known compute(const struct bpf_insn *insn, struct known left, struct known right)
{
	int operation = BPF_OP(insn->code);
	bool is_configured;
	uint64_t value;

	if (insn->code == (BPF_ALU64 | BPF_MOV | BPF_X) && !insn->off)
		return right;
	if (operation == BPF_MOV)
		left = number(0, false);
	is_configured = left.is_configured || right.is_configured;
	if (left.kind == KNOWN_NUMBER && right.kind == KNOWN_NUMBER)
		return arithmetic_result(insn, left.number, right.number, &value)
			       ? number(value, is_configured)
		       : is_configured ? unsettled
				       : varies;
	if ((operation == BPF_AND || operation == BPF_MUL) &&
	    ((left.kind == KNOWN_NUMBER && !left.number) ||
	     (right.kind == KNOWN_NUMBER && !right.number)))
		return number(0, is_configured);
	if ((left.kind == KNOWN_FRAME || left.kind == KNOWN_CONSTANTS) &&
	    right.kind == KNOWN_NUMBER && operation == BPF_ADD) {
		left.number += right.number;
		return left;
	}
	/*
	 * After an AND or OR with a constant, the verifier knows some bits or the range of the
	 * result.
	 */
	if (is_configured && (operation == BPF_AND || operation == BPF_OR))
		return unsettled;
	return left.kind >= KNOWN_CONSTANTS || right.kind >= KNOWN_CONSTANTS ? unsettled : varies;
}

static struct known *slot_at(struct state *state, const struct known *address, int offset)
{
	uint64_t index = (address->number + offset + STACK_SLOTS * SLOT_SIZE) / SLOT_SIZE;

	return address->kind == KNOWN_FRAME && index < STACK_SLOTS ? &state->slots[index] : NULL;
}

static struct known read_constant(const struct hint *data, uint64_t offset,
				  const struct bpf_insn *insn)
{
	unsigned int size = insn_access_size(insn);
	uint64_t value = 0;

	if (!range_within(offset, size, data->size))
		return varies;
	if (data->bytes)
		memcpy((char *)&value + (HOST_IS_BIG_ENDIAN ? sizeof(value) - size : 0),
		       data->bytes + offset, size);
	if (BPF_MODE(insn->code) == BPF_MEMSX)
		value = extend_sign(value, 8 * size);
	return number(value, true);
}

static struct known load(struct analysis *analysis, const struct bpf_insn *insn)
{
	const struct known *address = &analysis->now.registers[insn->src_reg];
	const struct known *slot = slot_at(&analysis->now, address, insn->off);
	struct known value;

	if (address->kind == KNOWN_CONSTANTS)
		return read_constant(&analysis->hints[address->insn], address->number + insn->off,
				     insn);
	if (!slot)
		return address->kind == KNOWN_UNSETTLED ? unsettled : varies;
	if (slot->at != (address->number + insn->off) % SLOT_SIZE ||
	    slot->size != insn_access_size(insn) || BPF_MODE(insn->code) != BPF_MEM)
		return is_telling(slot) ? unsettled : varies;
	value = *slot;
	value.at = value.size = 0;
	return value;
}

static void store(struct analysis *analysis, const struct bpf_insn *insn)
{
	struct known *registers = analysis->now.registers;
	struct known *slot = slot_at(&analysis->now, &registers[insn->dst_reg], insn->off);
	struct known value = BPF_CLASS(insn->code) == BPF_ST ? number(insn->imm, false)
							     : registers[insn->src_reg];

	if (BPF_MODE(insn->code) == BPF_ATOMIC) {
		value = varies;
		if (insn->imm & BPF_FETCH)
			registers[insn->imm == BPF_CMPXCHG ? BPF_REG_0 : insn->src_reg] = varies;
	}
	if (!slot)
		return;
	value.at = (registers[insn->dst_reg].number + insn->off) % SLOT_SIZE;
	value.size = insn_access_size(insn);
	if (value.kind == KNOWN_NUMBER)
		value.number &= UINT64_MAX >> (64 - 8 * value.size);
	/*
	 * A slot tracks only one value. If this store hits the other half of a value that matters,
	 * the slot becomes unsettled.
	 */
	*slot = is_telling(slot) && value.size < SLOT_SIZE && slot->at != value.at ? unsettled
										   : value;
}

/* Returns what another function may read through a pointer into this function's frame. */
static struct known view_of_frame(const struct state *state)
{
	for (size_t i = 0; i < STACK_SLOTS; i++)
		if (is_telling(&state->slots[i]))
			return unsettled;
	return varies;
}

static void enter(struct analysis *analysis, int64_t target, const struct known arguments[5])
{
	struct state entry = { .is_live = true, .registers[BPF_REG_10] = { .kind = KNOWN_FRAME } };

	for (int i = 0; arguments && i < 5; i++)
		entry.registers[BPF_REG_1 + i] = arguments[i].kind == KNOWN_FRAME
							 ? view_of_frame(&analysis->now)
							 : arguments[i];
	flow_to(analysis, target, &entry);
}

static bool is_global(const struct listing *listing, const struct listed_function *function)
{
	const struct btf_type *type =
		listing->btf ? btf_skip(listing->btf, function->type_id, NULL) : &btf_void;

	return btf_is_func(type) && btf_vlen(type) == BTF_FUNC_GLOBAL;
}

/* Returns the GOES_ flags of the call. */
static int call(struct analysis *analysis, uint32_t at)
{
	const struct listing *listing = analysis->reach->listing;
	const struct bpf_insn *insn = &listing->insns[at];
	const struct listed_function *callee =
		insn_is_subprogram_call(insn) ? listing_function(listing, insn_target(insn, at))
					      : NULL;
	struct known *registers = analysis->now.registers;
	struct result result = { true, varies };

	if (callee && !is_global(listing, callee)) {
		enter(analysis, insn_target(insn, at), &registers[BPF_REG_1]);
		result = analysis->results[callee - listing->functions.items];
	} else if (callee) {
		enter(analysis, insn_target(insn, at), NULL);
	}
	for (int i = BPF_REG_1; i <= BPF_REG_5; i++) {
		struct known *slot = slot_at(&analysis->now, &registers[i], 0);

		/*
		 * The callee may write to the variable, whose size is unknown, so forget every slot
		 * from its address up.
		 */
		for (; slot && slot < analysis->now.slots + STACK_SLOTS; slot++)
			*slot = is_telling(slot) ? *slot : varies;
		registers[i] = varies;
	}
	registers[BPF_REG_0] = result.value;
	return (result.exists ? GOES_ON : 0) | (callee ? GOES_TO_TARGET : 0);
}

static void leave(struct analysis *analysis, uint32_t at)
{
	const struct listing *listing = analysis->reach->listing;
	const struct listed_function *function = listing_function(listing, at);
	struct result *result =
		&analysis->results[function ? function - listing->functions.items : 0];
	const struct known *value = &analysis->now.registers[BPF_REG_0];
	/* Which of two constants a function returns may depend on an unsettled branch in it. */
	bool is_doubtful = result->exists && analysis->reach->has_unsettled_branch &&
			   value->kind == KNOWN_NUMBER && result->value.kind == KNOWN_NUMBER &&
			   value->number != result->value.number;

	if (result->exists) {
		analysis->has_changed |= join(&result->value, is_doubtful ? &unsettled : value);
		return;
	}
	*result = (struct result){ true, *value };
	analysis->has_changed = true;
}

/*
 * The two paths from an unsettled branch may each set a flag, which the verifier then knows.
 * Marking all numbers makes such a flag unsettled where the paths join.
 */
static void taint_numbers(struct state *state)
{
	for (size_t i = 0; i < ARRAY_SIZE(state->registers); i++)
		state->registers[i].is_configured |= state->registers[i].kind == KNOWN_NUMBER;
}

static int branch(struct analysis *analysis, uint32_t at)
{
	const struct bpf_insn *insn = &analysis->reach->listing->insns[at];
	struct known left = analysis->now.registers[insn->dst_reg],
		     right = second_operand(analysis, at);
	int relation = BPF_OP(insn->code);

	if (relation == BPF_JCOND)
		return GOES_ON | GOES_TO_TARGET;
	if (left.kind == KNOWN_NUMBER && right.kind == KNOWN_NUMBER)
		return branch_is_taken(insn, left.number, right.number) ? GOES_TO_TARGET : GOES_ON;
	/* No unsigned number is below 0. */
	if (right.kind == KNOWN_NUMBER && !right.number &&
	    (relation == BPF_JGE || relation == BPF_JLT))
		return relation == BPF_JGE ? GOES_TO_TARGET : GOES_ON;
	if (left.kind == KNOWN_NUMBER && !left.number &&
	    (relation == BPF_JLE || relation == BPF_JGT))
		return relation == BPF_JLE ? GOES_TO_TARGET : GOES_ON;
	if (left.kind < KNOWN_CONSTANTS && right.kind < KNOWN_CONSTANTS)
		return GOES_ON | GOES_TO_TARGET;
	analysis->reach->has_unsettled_branch = true;
	taint_numbers(&analysis->now);
	return GOES_ON | GOES_TO_TARGET | IS_UNSETTLED;
}

static int load_wide(struct analysis *analysis, uint32_t at)
{
	static const struct known frames[5] = { { .kind = KNOWN_VARIES },
						{ .kind = KNOWN_FRAME },
						{ .kind = KNOWN_FRAME },
						{ .kind = KNOWN_FRAME },
						{ .kind = KNOWN_FRAME } };
	const struct listing *listing = analysis->reach->listing;
	const struct bpf_insn *insn = &listing->insns[at];
	struct known *result = &analysis->now.registers[insn->dst_reg];
	uint64_t high = (uint32_t)listing_insn(listing, at + 1)->imm;
	int hint = analysis->hints[at].kind;

	if (hint == HINT_CONSTANTS)
		*result = (struct known){ KNOWN_CONSTANTS, .insn = at, .number = high };
	else if (hint == HINT_PRESENT || hint == HINT_UNSETTLED)
		*result = hint == HINT_PRESENT ? number(1, true) : unsettled;
	else
		*result = insn->src_reg ? varies
					: number(high << 32 | (uint32_t)insn->imm,
						 hint == HINT_CONFIGURED);
	if (insn->src_reg != BPF_PSEUDO_FUNC)
		return GOES_ON;
	enter(analysis, insn_target(insn, at), frames);
	return GOES_ON | GOES_TO_TARGET;
}

/*
 * The targets of an indirect jump are in a map, so assume that it may go to any block of its
 * function that follows a jump or an exit.
 */
static int jump_anywhere(struct analysis *analysis, uint32_t at)
{
	const struct listing *listing = analysis->reach->listing;
	const struct listed_function *function = listing_function(listing, at);

	analysis->reach->has_unsettled_branch = true;
	for (uint32_t target = function ? function->start + 1 : 1;
	     function && target < function->end; target++) {
		if (insn_is_goto(&listing->insns[target - 1]) ||
		    insn_is_exit(&listing->insns[target - 1]) || target == at + 1) {
			analysis->reach->flags[target] |= IS_TARGET;
			flow_to(analysis, target, &analysis->now);
		}
	}
	return 0;
}

/* Applies one instruction to the current state, and returns its GOES_ flags. */
static int step(struct analysis *analysis, uint32_t at)
{
	const struct bpf_insn *insn = &analysis->reach->listing->insns[at];
	struct known *registers = analysis->now.registers;
	int ways = GOES_ON;

	if (analysis->hints[at].kind == HINT_POISONED) {
		if (analysis->hints[at].size < BPF_REG_10)
			registers[analysis->hints[at].size] = varies;
	} else if (insn_is_call(insn) ||
		   (BPF_CLASS(insn->code) == BPF_LD && insn->code && !insn_is_wide_load(insn))) {
		ways = call(analysis, at);
	} else if (insn_is_exit(insn)) {
		leave(analysis, at);
		ways = 0;
	} else if (insn->code == (BPF_JMP | BPF_JA | BPF_X)) {
		ways = jump_anywhere(analysis, at);
	} else if (insn_is_goto(insn) || insn_is_branch(insn)) {
		ways = insn_is_goto(insn) ? GOES_TO_TARGET : branch(analysis, at);
		if (ways & GOES_TO_TARGET)
			flow_to(analysis, insn_target(insn, at), &analysis->now);
	} else if (insn_is_wide_load(insn)) {
		ways = load_wide(analysis, at);
	} else if (insn_is_arithmetic(insn)) {
		registers[insn->dst_reg] =
			compute(insn, registers[insn->dst_reg], second_operand(analysis, at));
	} else if (insn_is_store(insn)) {
		store(analysis, insn);
	} else if (BPF_CLASS(insn->code) == BPF_LDX) {
		registers[insn->dst_reg] = load(analysis, insn);
	}
	return ways;
}

static void sweep(struct analysis *analysis)
{
	uint8_t *flags = analysis->reach->flags;

	analysis->now.is_live = false;
	for (uint32_t at = 0; at < analysis->reach->listing->count && !analysis->failed; at++) {
		if (flags[at] & IS_TARGET && analysis->now.is_live)
			flow_to(analysis, at, &analysis->now);
		if (analysis->states[at])
			analysis->now = *analysis->states[at];
		if (analysis->now.is_live) {
			int ways = step(analysis, at);

			flags[at] |= IS_REACHED | ways;
			analysis->now.is_live = ways & GOES_ON;
		}
	}
}

static void mark_targets(struct reach *reach)
{
	for (uint32_t at = 0; at < reach->listing->count; at++) {
		const struct bpf_insn *insn = &reach->listing->insns[at];
		uint64_t target = insn_target(insn, at);

		if ((insn_is_goto(insn) || insn_is_branch(insn) || insn_is_subprogram_call(insn)) &&
		    target < reach->listing->count)
			reach->flags[target] |= IS_TARGET;
	}
}

int reach_find(struct reach *reach, const struct listing *listing, const struct hint *hints)
{
	struct analysis analysis = { .reach = reach, .hints = hints };

	*reach = (struct reach){ .listing = listing, calloc(listing->count + 1, 1) };
	analysis.states = arena_new(&analysis.arena, struct state *, listing->count);
	analysis.results = arena_new(&analysis.arena, struct result, listing->functions.count + 1);
	analysis.failed = !reach->flags || !analysis.states || !analysis.results;
	if (!analysis.failed) {
		mark_targets(reach);
		enter(&analysis, 0, NULL);
	}
	while (analysis.has_changed && !analysis.failed) {
		analysis.has_changed = false;
		sweep(&analysis);
	}
	arena_free(&analysis.arena);
	return analysis.failed ? -ENOMEM : 0;
}

void reach_release(struct reach *reach)
{
	free_at(&reach->flags);
}

bool may_reach(const struct reach *reach, uint32_t insn)
{
	return reach->flags[insn] & IS_REACHED;
}

/*
 * Whether the instruction leads to one that is marked LEADS_THERE. An unsettled branch does only if
 * both of its ways do.
 */
static bool leads_on(const struct reach *reach, uint32_t at)
{
	const uint8_t *flags = reach->flags;
	uint64_t target = insn_target(&reach->listing->insns[at], at);
	bool by_next = flags[at] & GOES_ON && flags[at + 1] & LEADS_THERE;
	bool by_target = flags[at] & GOES_TO_TARGET && target < reach->listing->count &&
			 flags[target] & LEADS_THERE;

	return flags[at] & IS_UNSETTLED ? by_next && by_target : by_next || by_target;
}

bool must_reach(struct reach *reach, uint32_t insn)
{
	uint8_t *flags = reach->flags;

	if (!may_reach(reach, insn) || !reach->has_unsettled_branch)
		return may_reach(reach, insn);
	for (uint32_t at = 0; at < reach->listing->count; at++)
		flags[at] &= ~LEADS_THERE;
	flags[insn] |= LEADS_THERE;
	for (bool has_changed = true; has_changed;) {
		has_changed = false;
		for (uint32_t at = reach->listing->count; at--;) {
			if (!(flags[at] & LEADS_THERE) && leads_on(reach, at)) {
				flags[at] |= LEADS_THERE;
				has_changed = true;
			}
		}
	}
	return flags[0] & LEADS_THERE;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The flow of data along the failing path. Replaying the path gives every value an identity that it
 * keeps through copies, spills and calls, and links it to what it was made from. An examiner can
 * then walk back from a register to the value's origin, and to the comparisons that were made of
 * it. This needs only the order of the instructions, which every kernel's log gives in the same
 * way.
 */
#pragma once

#include "base/arena.h"
#include "verifier/listing.h"
#include "verifier/log.h"

enum value_kind {
	VALUE_UNKNOWN, /* from before the part of the path that the log has */
	VALUE_UNSET, /* a register that nothing has written, or that a call has clobbered */
	VALUE_CONTEXT,
	VALUE_ARGUMENT, /* of a callback or a global function */
	VALUE_FRAME,
	VALUE_CONSTANT,
	VALUE_WIDENED, /* a constant on this path, of which the verifier keeps only a range */
	VALUE_SYMBOL, /* the address of a map, a global, a ksym or a function */
	VALUE_LOADED,
	VALUE_RESULT, /* of a helper, a kfunc or a global function */
	VALUE_COMPUTED,
};

struct value {
	enum value_kind kind;
	uint32_t step; /* the step that made it; for a frame, the first step in its function */
	bool is_pointer;

	/*
	 * For VALUE_COMPUTED these are the operands, with the pointer first in a sum. For
	 * VALUE_LOADED, `from` is the address.
	 */
	struct value *from, *with;
	/* The value equals `base` plus `offset`. For a constant, `offset` is the number. */
	struct value *base;
	int64_t offset;
	/*
	 * For a value that is loaded from the stack, the step of the call that wrote there, or 0.
	 */
	uint32_t filled_at;

	const char *first_state, *last_state; /* what the log says of it, or NULL */
};

/* An instruction on the path, with the registers as they were before it. */
struct moment {
	uint32_t insn;
	struct value *registers[REGISTER_COUNT];
};

/* What a branch showed on this path: `subject` RELATION `other`. Each is listed both ways round. */
struct condition {
	uint32_t step;
	int relation; /* BPF_JEQ, BPF_JSLT and so on */
	const struct value *subject, *other;
};

struct flow {
	const struct listing *listing;
	VECTOR(struct moment) steps; /* the last is the one that failed */
	VECTOR(struct condition) conditions;
	struct arena arena;
};

/* Returns 0 or -ENOMEM; release the flow in either case. */
int flow_replay(struct flow *flow, const struct listing *listing, const struct verifier_log *log);
void flow_release(struct flow *flow);

static inline const struct bpf_insn *flow_insn(const struct flow *flow, uint32_t step)
{
	return listing_insn(flow->listing, flow->steps.items[step].insn);
}

static inline const char *flow_callee(const struct flow *flow, uint32_t step)
{
	return listing_callee(flow->listing, flow->steps.items[step].insn);
}

static inline const struct value *flow_register(const struct flow *flow, uint32_t step, int number)
{
	return flow->steps.items[step].registers[number];
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Builds a flow (flow.h) by replaying the failing path on symbolic values. */
#include "verifier/flow.h"

#include "base/text.h"
#include "insn/insn.h"
#include "verifier/arithmetic.h"

/* If a path is longer than STEP_LIMIT, only its end is replayed. */
enum { STEP_LIMIT = 200000, FRAME_LIMIT = 17, STACK_SIZE = 512, CELL_SIZE = 4 };

/* What was last written to four bytes of the stack. */
struct cell {
	struct value *value; /* of a store that starts here, or NULL */
	int16_t offset;
	uint8_t size;
	uint32_t filled_at;
};

struct frame {
	struct value *registers[16]; /* as many as an instruction can name */
	struct cell cells[STACK_SIZE / CELL_SIZE];
	uint32_t call_step;
};

struct replay {
	struct flow *flow;
	struct frame frames[FRAME_LIMIT], *frame;
	uint32_t step;
	VECTOR(struct value *) values;
	struct value spare; /* used in place of any value that could not be allocated */
	bool failed;
};

static struct value *new_value(struct replay *replay, enum value_kind kind)
{
	struct value *value = arena_new(&replay->flow->arena, struct value, 1);

	if (!value || vector_push(&replay->values, value)) {
		replay->failed = true;
		value = &replay->spare;
	}
	*value = (struct value){ .kind = kind, .step = replay->step, .base = value };
	return value;
}

static struct value *new_constant(struct replay *replay, int64_t number)
{
	struct value *value = new_value(replay, VALUE_CONSTANT);

	value->offset = number;
	return value;
}

static void set_registers(struct replay *replay, int first, int last, enum value_kind kind)
{
	for (int i = first; i <= last; i++)
		replay->frame->registers[i] = new_value(replay, kind);
}

static void open_frame(struct replay *replay, struct frame *frame, enum value_kind others)
{
	replay->frame = memset(frame, 0, sizeof(*frame));
	frame->call_step = replay->step;
	set_registers(replay, 0, ARRAY_SIZE(frame->registers) - 1, others);
	set_registers(replay, BPF_REG_10, BPF_REG_10, VALUE_FRAME);
}

/* The verifier starts at the program's entry, and again at that of each global function. */
static void begin(struct replay *replay, uint32_t insn)
{
	const struct listed_function *function = listing_function(replay->flow->listing, insn);
	bool is_entry = insn == 0 || (function && function->start == insn);

	open_frame(replay, replay->frames, is_entry ? VALUE_UNSET : VALUE_UNKNOWN);
	if (insn == 0)
		set_registers(replay, BPF_REG_1, BPF_REG_1, VALUE_CONTEXT);
	else if (is_entry)
		set_registers(replay, BPF_REG_1, BPF_REG_5, VALUE_ARGUMENT);
}

/* Returns NULL unless the address is a fixed place in a live frame. */
static struct cell *cell_at(struct replay *replay, const struct value *address, int64_t offset)
{
	if (address->base->kind != VALUE_FRAME)
		return NULL;
	offset = (int64_t)((uint64_t)offset + address->offset);
	for (struct frame *frame = replay->frames; frame <= replay->frame; frame++)
		if (frame->registers[BPF_REG_10] == address->base && offset < 0 &&
		    offset >= -STACK_SIZE)
			return &frame->cells[(STACK_SIZE + offset) / CELL_SIZE];
	return NULL;
}

static void overwrite(struct replay *replay, const struct value *address, int offset, int size,
		      uint32_t filled_at)
{
	struct cell *cell = cell_at(replay, address, offset - CELL_SIZE);

	if (cell && cell->size > CELL_SIZE)
		cell->value = NULL;
	for (int i = 0; i < size && (cell = cell_at(replay, address, offset + i)); i++)
		*cell = (struct cell){ .filled_at = filled_at };
}

static void replay_store(struct replay *replay, const struct bpf_insn *insn)
{
	struct value **registers = replay->frame->registers, *address = registers[insn->dst_reg];
	struct cell *cell = cell_at(replay, address, insn->off);
	bool is_atomic = BPF_MODE(insn->code) == BPF_ATOMIC;

	overwrite(replay, address, insn->off, (int)insn_access_size(insn), 0);
	if (cell && !is_atomic)
		*cell = (struct cell){
			.value = BPF_CLASS(insn->code) == BPF_ST ? new_constant(replay, insn->imm)
								 : registers[insn->src_reg],
			.offset = (int16_t)(address->offset + insn->off),
			.size = insn_access_size(insn),
		};
	if (is_atomic && insn->imm & BPF_FETCH) {
		struct value *old = new_value(replay, VALUE_LOADED);

		old->from = address;
		registers[insn->imm == BPF_CMPXCHG ? BPF_REG_0 : insn->src_reg] = old;
	}
}

static struct value *replay_load(struct replay *replay, const struct bpf_insn *insn)
{
	struct value *address = replay->frame->registers[insn->src_reg], *value;
	const struct cell *cell = cell_at(replay, address, insn->off);
	bool is_fill = cell && cell->value && cell->offset == address->offset + insn->off &&
		       cell->size >= insn_access_size(insn);

	if (is_fill && insn_access_size(insn) == sizeof(uint64_t))
		return cell->value;
	value = new_value(replay, is_fill ? VALUE_COMPUTED : VALUE_LOADED);
	value->from = is_fill ? cell->value : address;
	value->filled_at = cell ? cell->filled_at : 0;
	return value;
}

static struct value *second_operand(struct replay *replay, const struct bpf_insn *insn)
{
	return BPF_SRC(insn->code) == BPF_X && BPF_OP(insn->code) != BPF_END
		       ? replay->frame->registers[insn->src_reg]
		       : new_constant(replay, insn->imm);
}

static bool commutes(int operation)
{
	return operation == BPF_ADD || operation == BPF_MUL || operation == BPF_AND ||
	       operation == BPF_OR || operation == BPF_XOR;
}

static struct value *replay_arithmetic(struct replay *replay, const struct bpf_insn *insn)
{
	struct value *right = second_operand(replay, insn), *value;
	int operation = BPF_OP(insn->code);
	struct value *left = operation == BPF_MOV ? right : replay->frame->registers[insn->dst_reg];
	bool is_wide = BPF_CLASS(insn->code) == BPF_ALU64;
	uint64_t number;

	if (operation == BPF_MOV && is_wide && !insn->off)
		return right;
	if (left->kind == VALUE_CONSTANT && right->kind == VALUE_CONSTANT &&
	    arithmetic_result(insn, left->offset, right->offset, &number))
		return new_constant(replay, (int64_t)number);
	value = new_value(replay, VALUE_COMPUTED);
	value->from = left->kind == VALUE_CONSTANT && commutes(operation) ? right : left;
	value->with = operation == BPF_MOV ? NULL : value->from == left ? right : left;
	if (is_wide && (operation == BPF_ADD || operation == BPF_SUB) &&
	    value->with->kind == VALUE_CONSTANT &&
	    arithmetic_result(insn, value->from->offset, value->with->offset, &number)) {
		value->base = value->from->base;
		value->offset = (int64_t)number;
	}
	return value;
}

static struct value *replay_wide_load(struct replay *replay, uint32_t at)
{
	const struct bpf_insn *insn = listing_insn(replay->flow->listing, at);
	uint64_t high = (uint32_t)listing_insn(replay->flow->listing, at + 1)->imm;

	if (insn->src_reg || listing_symbol(replay->flow->listing, at))
		return new_value(replay, VALUE_SYMBOL);
	return new_constant(replay, (int64_t)(high << 32 | (uint32_t)insn->imm));
}

/*
 * Assumes that a call writes through every stack pointer that it gets. A constant in the next
 * argument is taken for the size.
 */
static void note_writes(struct replay *replay)
{
	struct value **registers = replay->frame->registers;
	const char *callee = flow_callee(replay->flow, replay->step);

	if (text_starts_with(callee, "bpf_map_") || text_ends_with(callee, "_output"))
		return;
	for (int i = BPF_REG_1; i <= BPF_REG_5; i++) {
		const struct value *size = registers[i + 1];
		bool is_sized = i < BPF_REG_5 && size->kind == VALUE_CONSTANT && size->offset > 0;

		overwrite(replay, registers[i], 0, is_sized ? MIN(size->offset, STACK_SIZE) : 8,
			  replay->step);
	}
}

static void finish_call(struct replay *replay, struct value *result)
{
	set_registers(replay, BPF_REG_1, BPF_REG_5, VALUE_UNSET);
	replay->frame->registers[BPF_REG_0] = result;
}

/* Unless `next` follows the call, the path goes into a static function or a helper's callback. */
static void replay_call(struct replay *replay, uint32_t at, uint32_t next)
{
	struct frame *caller = replay->frame;

	if (next == at + 1) {
		note_writes(replay);
		finish_call(replay, new_value(replay, VALUE_RESULT));
	} else if (caller == &replay->frames[FRAME_LIMIT - 1]) {
		begin(replay, next);
	} else {
		open_frame(replay, caller + 1, VALUE_UNSET);
		replay->frame->registers[BPF_REG_10]->step++;
		if (insn_is_subprogram_call(listing_insn(replay->flow->listing, at)))
			memcpy(&replay->frame->registers[BPF_REG_1], &caller->registers[BPF_REG_1],
			       5 * sizeof(*caller->registers));
		else
			set_registers(replay, BPF_REG_1, BPF_REG_5, VALUE_ARGUMENT);
	}
}

/* A callback returns to the call instruction itself, which may run it again. */
static bool replay_return(struct replay *replay, uint32_t next)
{
	struct value *result = replay->frame->registers[BPF_REG_0];
	uint32_t call_step = replay->frame->call_step;
	uint32_t call = replay->flow->steps.items[call_step].insn;

	if (replay->frame == replay->frames || (next != call && next != call + 1))
		return false;
	replay->frame--;
	if (!insn_is_subprogram_call(flow_insn(replay->flow, call_step))) {
		result = new_value(replay, VALUE_RESULT);
		result->step = call_step;
	}
	if (next != call)
		finish_call(replay, result);
	return true;
}

/* Each row has a relation, its negation, and the relation with its sides swapped. */
static const uint8_t relations[][3] = {
	{ BPF_JEQ, BPF_JNE, BPF_JEQ },	  { BPF_JNE, BPF_JEQ, BPF_JNE },
	{ BPF_JGT, BPF_JLE, BPF_JLT },	  { BPF_JGE, BPF_JLT, BPF_JLE },
	{ BPF_JLT, BPF_JGE, BPF_JGT },	  { BPF_JLE, BPF_JGT, BPF_JGE },
	{ BPF_JSGT, BPF_JSLE, BPF_JSLT }, { BPF_JSGE, BPF_JSLT, BPF_JSLE },
	{ BPF_JSLT, BPF_JSGE, BPF_JSGT }, { BPF_JSLE, BPF_JSGT, BPF_JSGE },
};

static const uint8_t *relation_row(int relation)
{
	for (size_t i = 0; i < ARRAY_SIZE(relations); i++)
		if (relations[i][0] == relation)
			return relations[i];
	return NULL;
}

static void replay_branch(struct replay *replay, const struct bpf_insn *insn, bool is_taken)
{
	const struct value *left = replay->frame->registers[insn->dst_reg];
	const struct value *right = second_operand(replay, insn);
	const uint8_t *row = relation_row(BPF_OP(insn->code));
	struct flow *flow = replay->flow;

	if (row && !is_taken)
		row = relation_row(row[1]);
	if (row && (vector_push(&flow->conditions,
				(struct condition){ replay->step, row[0], left, right }) ||
		    vector_push(&flow->conditions,
				(struct condition){ replay->step, row[2], right, left })))
		replay->failed = true;
}

/* Returns false if `next` cannot follow the instruction: the log has a gap there. */
static bool replay_step(struct replay *replay, uint32_t at, uint32_t next)
{
	const struct bpf_insn *insn = listing_insn(replay->flow->listing, at);
	struct value **result = &replay->frame->registers[insn->dst_reg];

	if (insn_is_exit(insn))
		return replay_return(replay, next);
	/* A tail call that succeeds returns to the caller of its function. */
	if (insn_is_helper_call(insn) && insn->imm == BPF_FUNC_tail_call && next != at + 1)
		return replay_return(replay, next);
	if (insn_is_call(insn)) {
		replay_call(replay, at, next);
		return true;
	}
	if (insn_is_branch(insn)) {
		replay_branch(replay, insn, next != at + 1);
		return next == at + 1 || next == insn_target(insn, at);
	}
	if (insn_is_arithmetic(insn))
		*result = replay_arithmetic(replay, insn);
	else if (insn_is_store(insn))
		replay_store(replay, insn);
	else if (insn_is_wide_load(insn))
		*result = replay_wide_load(replay, at);
	else if (BPF_CLASS(insn->code) == BPF_LDX)
		*result = replay_load(replay, insn);
	else if (BPF_CLASS(insn->code) == BPF_LD)
		finish_call(replay, new_value(replay, VALUE_RESULT));
	else
		return true;
	return next == at + 1 + insn_is_wide_load(insn);
}

/*
 * To make a loop converge, the verifier may forget a constant such as the loop's counter. Follow it
 * where the log shows that.
 */
static void follow_widening(struct replay *replay, const char *const states[REGISTER_COUNT])
{
	struct value **registers = replay->frame->registers;

	for (int i = 0; i < REGISTER_COUNT; i++)
		if (states[i] && registers[i]->kind == VALUE_CONSTANT &&
		    !register_state_parse(states[i]).is_constant)
			*registers[i] = (struct value){ VALUE_WIDENED, registers[i]->step,
							.base = registers[i] };
	for (int i = 0; i < REGISTER_COUNT; i++) {
		if (registers[i]->with && registers[i]->with->kind == VALUE_WIDENED &&
		    registers[i]->step == replay->step) {
			registers[i]->base = registers[i];
			registers[i]->offset = 0;
		}
	}
}

static void note_states(struct replay *replay, const struct verifier_log *log, size_t step)
{
	const char *states[REGISTER_COUNT];

	log_states_after(log, step, replay->frame - replay->frames, states);
	follow_widening(replay, states);
	for (int i = 0; i < REGISTER_COUNT; i++) {
		struct value *value = replay->frame->registers[i];

		value->first_state = value->first_state ?: states[i];
		value->last_state = states[i] ?: value->last_state;
	}
}

/*
 * If the log has no state for the value, as is usual in Linux 5.10, guess from how the value was
 * made.
 */
static bool seems_pointer(const struct flow *flow, const struct value *value)
{
	const struct bpf_insn *insn = flow_insn(flow, value->step);

	if (value->first_state)
		return !text_equal(register_state_parse(value->first_state).type, "scalar");
	if (value->kind == VALUE_COMPUTED)
		return value->from->is_pointer && value->with && !value->with->is_pointer &&
		       BPF_CLASS(insn->code) == BPF_ALU64 &&
		       (BPF_OP(insn->code) == BPF_ADD || BPF_OP(insn->code) == BPF_SUB);
	/* The first three fields of xdp_md, and the `data` of __sk_buff, point into the packet. */
	if (value->kind == VALUE_LOADED)
		return value->from->kind == VALUE_CONTEXT &&
		       ((flow->listing->type == BPF_PROG_TYPE_XDP && insn->off < 12) ||
			(flow->listing->type == BPF_PROG_TYPE_SCHED_CLS && insn->off / 4 == 19));
	return value->kind == VALUE_CONTEXT || value->kind == VALUE_FRAME ||
	       value->kind == VALUE_SYMBOL;
}

static void find_pointers(struct replay *replay)
{
	vector_for_each(item, &replay->values) {
		struct value *value = *item, *left = value->from;

		if (value->kind == VALUE_COMPUTED && value->with && value->with->is_pointer &&
		    !left->is_pointer &&
		    commutes(BPF_OP(flow_insn(replay->flow, value->step)->code))) {
			value->from = value->with;
			value->with = left;
		}
		value->is_pointer = seems_pointer(replay->flow, value);
	}
}

static void replay_path(struct replay *replay, const struct verifier_log *log, size_t first)
{
	const struct log_step *steps = log->steps.items;
	struct flow *flow = replay->flow;

	begin(replay, steps[first].insn);
	for (size_t i = first; !replay->failed; i++, replay->step++) {
		struct moment *moment = &flow->steps.items[flow->steps.count++];

		moment->insn = steps[i].insn;
		memcpy(moment->registers, replay->frame->registers, sizeof(moment->registers));
		if (i + 1 == log->steps.count)
			break;
		if (replay_step(replay, steps[i].insn, steps[i + 1].insn))
			note_states(replay, log, i);
		else
			begin(replay, steps[i + 1].insn);
	}
}

int flow_replay(struct flow *flow, const struct listing *listing, const struct verifier_log *log)
{
	size_t count = MIN(log->steps.count, (size_t)STEP_LIMIT);
	auto_free struct replay *replay = NULL;

	*flow = (struct flow){ .listing = listing };
	if (!count)
		return 0;
	replay = calloc(1, sizeof(*replay));
	if (!replay || vector_reserve(&flow->steps, count))
		return -ENOMEM;
	replay->flow = flow;
	replay_path(replay, log, log->steps.count - count);
	if (!replay->failed)
		find_pointers(replay);
	vector_free(&replay->values);
	return replay->failed ? -ENOMEM : 0;
}

void flow_release(struct flow *flow)
{
	vector_free(&flow->steps);
	vector_free(&flow->conditions);
	arena_free(&flow->arena);
}

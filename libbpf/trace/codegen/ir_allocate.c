/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The register allocator. In one linear scan over the steps, it gives each virtual register a
 * machine register or a stack slot for its whole lifetime.
 *
 * r1 and r2 are reserved for ir_lower.c, which loads operands into them. A value that is passed to
 * a helper never lives in r3 to r5, so arguments can be moved into place in any order.
 */
#include "trace/codegen/ir.h"

enum {
	SLOT_SIZE = sizeof(uint64_t),
	STACK_SLOTS = 512 / SLOT_SIZE,
	REGISTER_COUNT = BPF_REG_9 + 1
};

/* For each machine register and stack slot, the first step at which it is free again. */
struct allocator {
	struct ir *ir;
	uint32_t register_free_at[REGISTER_COUNT];
	uint32_t slot_free_at[STACK_SLOTS];
};

static struct ir_storage *storage_of(const struct ir *ir, struct ir_value value)
{
	return value.kind == IR_REGISTER || value.kind == IR_BUFFER
		       ? &ir->storage.items[value.index]
		       : NULL;
}

static void note_mention(struct ir_storage *storage, uint32_t step, bool as_argument)
{
	if (!storage)
		return;
	storage->first = storage->is_used ? storage->first : step;
	storage->last = step;
	storage->is_used = true;
	storage->is_argument |= as_argument;
}

/* A value that is set before a loop and used inside it must live until the loop's backward jump. */
static void extend_over_loop(struct ir *ir, uint32_t start, uint32_t end)
{
	vector_for_each(storage, &ir->storage)
		if (storage->is_used && storage->first < start && storage->last >= start)
			storage->last = end;
}

static int find_lifetimes(struct ir *ir)
{
	auto_free uint32_t *placed_at = calloc(ir->label_is_wanted.count + 1, sizeof(*placed_at));

	for (uint32_t i = 0; placed_at && i < ir->steps.count; i++) {
		const struct ir_step *step = &ir->steps.items[i];
		bool jumps = step->operation == IR_JUMP || step->operation == IR_BRANCH ||
			     step->operation == IR_AT_MOST;

		for (size_t j = 0; j < step->operand_count; j++)
			note_mention(storage_of(ir, step->operands[j]), i,
				     step->operation >= IR_CALL);
		note_mention(storage_of(ir, step->result), i, false);
		if (step->operation == IR_LABEL)
			placed_at[step->label.index] = i + 1;
		else if (jumps && placed_at[step->label.index])
			extend_over_loop(ir, placed_at[step->label.index] - 1, i);
	}
	return placed_at ? 0 : -ENOMEM;
}

static bool outlives_call(const struct ir *ir, const struct ir_storage *storage)
{
	for (uint32_t i = storage->first + 1; i < storage->last; i++)
		if (ir->steps.items[i].operation >= IR_CALL)
			return true;
	return false;
}

static bool take_register(struct allocator *allocator, struct ir_storage *storage)
{
	static const int preferred[] = { BPF_REG_0, BPF_REG_3, BPF_REG_4, BPF_REG_5,
					 BPF_REG_6, BPF_REG_7, BPF_REG_8, BPF_REG_9 };
	const struct ir *ir = allocator->ir;
	bool must_be_saved = outlives_call(ir, storage);
	/*
	 * The handler's result must not overwrite the spare register before ir_kept() has read it.
	 */
	bool avoids_spare = ir->steps.items[storage->first].operation == IR_HANDLER;

	for (size_t i = 0; i < ARRAY_SIZE(preferred); i++) {
		int candidate = preferred[i];

		if (allocator->register_free_at[candidate] > storage->first ||
		    (candidate < BPF_REG_6 &&
		     (must_be_saved || (candidate != BPF_REG_0 && storage->is_argument))) ||
		    (avoids_spare && ir->spare_register && candidate == ir->spare_register))
			continue;
		/*
		 * A step's result may reuse the register of an operand that it uses for the last
		 * time.
		 */
		allocator->register_free_at[candidate] = storage->last;
		storage->machine_register = candidate;
		return true;
	}
	return false;
}

static bool take_slots(struct allocator *allocator, struct ir_storage *storage)
{
	uint32_t wanted = MAX(storage->size / SLOT_SIZE, 1U), run = 0;

	for (uint32_t slot = 0; slot < STACK_SLOTS; slot++) {
		run = allocator->slot_free_at[slot] <= storage->first ? run + 1 : 0;
		if (run < wanted)
			continue;
		storage->machine_register = -1;
		storage->stack_offset = (int16_t)(-SLOT_SIZE * ((int)slot + 1));
		for (uint32_t i = 0; i < wanted; i++)
			allocator->slot_free_at[slot - i] = storage->last + 1;
		return true;
	}
	return false;
}

/* Places a value's storage, unless it has a place already. Returns false if the stack is full. */
static bool settle(struct allocator *allocator, struct ir_value value)
{
	struct ir_storage *storage = storage_of(allocator->ir, value);

	if (!storage || storage->machine_register != BPF_REG_10)
		return true;
	return (!storage->size && take_register(allocator, storage)) ||
	       take_slots(allocator, storage);
}

int ir_allocate(struct ir *ir)
{
	struct allocator allocator = { .ir = ir };

	if (find_lifetimes(ir))
		return -ENOMEM;
	/* r10, which nothing is ever given, stands for "not placed yet". */
	vector_for_each(storage, &ir->storage)
		storage->machine_register = BPF_REG_10;
	vector_for_each(step, &ir->steps) {
		for (size_t i = 0; i < step->operand_count; i++)
			if (!settle(&allocator, step->operands[i]))
				return -E2BIG;
		if (!settle(&allocator, step->result))
			return -E2BIG;
	}
	return 0;
}

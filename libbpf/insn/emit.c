/* SPDX-License-Identifier: BSD-2-Clause */
/* Appends instructions to an emitter, and fills in the jumps once all labels have been placed. */
#include "insn/emit.h"

#define NOT_PLACED UINT32_MAX

void emit(struct emitter *emitter, struct bpf_insn insn)
{
	if (!emitter->error)
		emitter->error = vector_push(&emitter->insns, insn);
}

void emit_all(struct emitter *emitter, const struct bpf_insn *insns, size_t count)
{
	if (!emitter->error && count)
		emitter->error = vector_append(&emitter->insns, insns, count);
}

void emit_wide_load(struct emitter *emitter, int dst, int kind, int32_t low, int32_t high)
{
	emit(emitter, insn_wide_load(dst, kind, low));
	emit(emitter, insn_wide_rest(high));
}

void emit_constant(struct emitter *emitter, int dst, uint64_t value)
{
	if ((int64_t)value == (int32_t)value)
		emit(emitter, insn_mov_imm(dst, (int32_t)value));
	else
		emit_wide_load(emitter, dst, 0, (int32_t)value, (int32_t)(value >> 32));
}

void emit_address(struct emitter *emitter, int dst, int base, int32_t offset)
{
	if (dst != base)
		emit(emitter, insn_mov(dst, base));
	if (offset)
		emit(emitter, insn_alu_imm(BPF_ADD, dst, offset));
}

struct label emit_new_label(struct emitter *emitter)
{
	struct label label = { .index = emitter->places.count };

	if (!emitter->error)
		emitter->error = vector_push(&emitter->places, NOT_PLACED);
	return label;
}

void emit_label(struct emitter *emitter, struct label label)
{
	if (!emitter->error)
		emitter->places.items[label.index] = emitter->insns.count;
}

static void emit_toward(struct emitter *emitter, struct bpf_insn insn, struct label target)
{
	struct pending_jump jump = { .at = emitter->insns.count, .target = target };

	if (!emitter->error)
		emitter->error = vector_push(&emitter->jumps, jump);
	emit(emitter, insn);
}

void emit_jump(struct emitter *emitter, struct label target)
{
	emit_toward(emitter, insn_jump(0), target);
}

void emit_branch(struct emitter *emitter, int condition, int left, int right, struct label target)
{
	emit_toward(emitter, insn_branch(condition, left, right, 0), target);
}

void emit_branch_imm(struct emitter *emitter, int condition, int left, int32_t imm,
		     struct label target)
{
	emit_toward(emitter, insn_branch_imm(condition, left, imm, 0), target);
}

int emit_finish(struct emitter *emitter)
{
	if (emitter->error)
		return emitter->error;
	vector_for_each(jump, &emitter->jumps) {
		uint32_t place = emitter->places.items[jump->target.index];
		int64_t distance = (int64_t)place - jump->at - 1;

		if (place == NOT_PLACED)
			return -EINVAL;
		if (distance != (int16_t)distance)
			return -ERANGE;
		emitter->insns.items[jump->at].off = (int16_t)distance;
	}
	return 0;
}

void emitter_free(struct emitter *emitter)
{
	vector_free(&emitter->insns);
	vector_free(&emitter->places);
	vector_free(&emitter->jumps);
	emitter->error = 0;
}

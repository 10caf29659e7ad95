/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A growing buffer of instructions, with labels to jump to. A zeroed emitter is empty.
 * The first failure is kept and makes later calls do nothing, so only emit_finish() is checked.
 */
#pragma once

#include "base/vector.h"
#include "insn/insn.h"

struct label {
	uint32_t index;
};

/* A jump whose offset emit_finish() has to fill in. `at` is the index of its instruction. */
struct pending_jump {
	uint32_t at;
	struct label target;
};

struct emitter {
	VECTOR(struct bpf_insn) insns;
	VECTOR(uint32_t) places; /* the instruction index of each label */
	VECTOR(struct pending_jump) jumps;
	int error;
};

void emit(struct emitter *emitter, struct bpf_insn insn);
void emit_all(struct emitter *emitter, const struct bpf_insn *insns, size_t count);

/* dst = value, in one instruction if it fits and otherwise in a wide load. */
void emit_constant(struct emitter *emitter, int dst, uint64_t value);

/* Both halves of a wide load; see insn_wide_load(). */
void emit_wide_load(struct emitter *emitter, int dst, int kind, int32_t low, int32_t high);

/* dst = base + offset */
void emit_address(struct emitter *emitter, int dst, int base, int32_t offset);

/* A label may be jumped to before or after it is placed. */
struct label emit_new_label(struct emitter *emitter);
void emit_label(struct emitter *emitter, struct label label);

void emit_jump(struct emitter *emitter, struct label target);
void emit_branch(struct emitter *emitter, int condition, int left, int right, struct label target);
void emit_branch_imm(struct emitter *emitter, int condition, int left, int32_t imm,
		     struct label target);

/*
 * Fills the jumps in, after which `insns` is the code. Returns 0, -ENOMEM, -ERANGE if a jump is too
 * long for its 16 bits, or -EINVAL if its label was never placed.
 */
int emit_finish(struct emitter *emitter);
void emitter_free(struct emitter *emitter);

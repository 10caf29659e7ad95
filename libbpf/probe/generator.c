/* SPDX-License-Identifier: BSD-2-Clause */
/* Emits references to maps, and hands the finished code over as a function. */
#include "probe/generator.h"

static void put_reference(struct generator *generator, int dst, struct reference reference)
{
	reference.insn = generator->code.insns.count;
	if (!generator->code.error)
		generator->code.error = vector_push(&generator->references, reference);
	emit_wide_load(&generator->code, dst, 0, 0, 0);
}

void put_map(struct generator *generator, int dst, uint32_t map)
{
	put_reference(generator, dst, (struct reference){ .kind = REFERENCE_MAP, .target = map });
}

void put_map_value(struct generator *generator, int dst, uint32_t map, uint32_t offset)
{
	put_reference(
		generator, dst,
		(struct reference){ .kind = REFERENCE_DATA, .target = map, .offset = offset });
}

void put_lookup(struct generator *generator, uint32_t map, int16_t key, struct label missing)
{
	put_map(generator, BPF_REG_1, map);
	emit_address(&generator->code, BPF_REG_2, STACK, key);
	put(generator, insn_call_helper(BPF_FUNC_map_lookup_elem));
	emit_branch_imm(&generator->code, BPF_JEQ, BPF_REG_0, 0, missing);
}

void put_increment(struct generator *generator, int address)
{
	put(generator, insn_mov_imm(BPF_REG_1, 1));
	put(generator, insn_atomic(BPF_ADD, BPF_DW, address, 0, BPF_REG_1));
}

struct function *generator_finish(struct generator *generator, struct arena *arena)
{
	struct emitter *code = &generator->code;
	struct function *function = emit_finish(code) ? NULL : arena_new(arena, struct function, 1);

	if (function) {
		function->name = "prologue";
		function->insn_count = code->insns.count;
		function->insns =
			arena_copy(arena, code->insns.items, code->insns.count * INSN_SIZE);
		function->references.count = generator->references.count;
		function->references.items =
			arena_copy(arena, generator->references.items,
				   generator->references.count * sizeof(struct reference));
	}
	emitter_free(code);
	vector_free(&generator->references);
	return function && function->insns && function->references.items ? function : NULL;
}

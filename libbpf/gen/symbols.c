/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The steps of a loader that resolve ksyms and kfuncs.
 *
 * Each is looked up once, before the first program that needs it. An instruction is stored in the
 * form that it has for a missing weak symbol, and is overwritten if the lookup finds one.
 */
#include <string.h>

#include "btf/find.h"
#include "gen/generator.h"

#define INSN_FIELD(insn, field) ((insn) + (place)offsetof(struct bpf_insn, field))

/* Where in fd_array a symbol's module goes. It is never 0, which in a kfunc call means vmlinux. */
static size_t module_index(uint32_t symbol)
{
	return LOADER_MAX_MAPS + symbol;
}

static void find_address(struct script *script, const char *name, place answer)
{
	size_t length = strlen(name);

	emit_place(&script->steps, BPF_REG_1, data_add_string(script, name, length));
	emit(&script->steps, insn_mov_imm(BPF_REG_2, (int32_t)length + 1));
	emit(&script->steps, insn_mov_imm(BPF_REG_3, 0));
	emit_place(&script->steps, BPF_REG_4, answer);
	emit(&script->steps, insn_call_helper(BPF_FUNC_kallsyms_lookup_name));
}

/*
 * Adds the lookup of an extern, and returns the place of its result. That is an address, or the r0
 * of step_find_type(), or 0 if the extern is missing.
 */
static place look_up(struct generator *generator, uint32_t index)
{
	const struct extern_description *symbol =
		&generator->object->description.externs.items[index];
	struct script *script = &generator->script;
	struct label missing = emit_new_label(&script->steps);
	place answer = data_add(script, NULL, sizeof(uint64_t));

	if (symbol->kind == EXTERN_ADDRESS)
		find_address(script, symbol->name, answer);
	else if (symbol->kind == EXTERN_VARIABLE)
		step_find_type(script, symbol->name, strlen(symbol->name), BTF_KIND_VAR);
	else
		step_find_type(script, symbol->name, btf_essential_length(symbol->name),
			       BTF_KIND_FUNC);
	if (symbol->weak)
		emit_branch_imm(&script->steps, BPF_JEQ, BPF_REG_0, -ENOENT, missing);
	step_check(script);
	if (symbol->kind != EXTERN_ADDRESS) {
		step_store(script, BPF_DW, answer, BPF_REG_0);
		step_keep_module(script, fd_array_slot(generator, module_index(index)));
	}
	emit_label(&script->steps, missing);
	return answer;
}

/* The instruction byte that holds both registers, in the byte order of the loader's machine. */
static uint8_t register_byte(const struct script *script, unsigned int dst, unsigned int src)
{
	return script->big_endian ? dst << 4 | src : src << 4 | dst;
}

static void store_constant(struct script *script, int width, place to, int32_t number)
{
	emit(&script->steps, insn_mov_imm(BPF_REG_1, number));
	step_store(script, width, to, BPF_REG_1);
}

/* In these two functions, r0 holds the high half of the lookup's result. */
static void complete_call(struct script *script, place insn, uint32_t symbol, struct label done)
{
	data_set_number(script, insn + 1, 1, register_byte(script, 0, BPF_PSEUDO_KFUNC_CALL));
	emit_branch_imm(&script->steps, BPF_JEQ, BPF_REG_0, 0, done);
	store_constant(script, BPF_H, INSN_FIELD(insn, off), (int32_t)module_index(symbol));
}

static void complete_load(struct script *script, place insn, unsigned int dst, bool typed)
{
	data_set_number(script, insn + 1, 1, register_byte(script, dst, 0));
	data_set_number(script, INSN_FIELD(insn + INSN_SIZE, imm), sizeof(int32_t), 0);
	step_store(script, BPF_W, INSN_FIELD(insn + INSN_SIZE, imm), BPF_REG_0);
	if (typed)
		store_constant(script, BPF_B, insn + 1,
			       register_byte(script, dst, BPF_PSEUDO_BTF_ID));
}

static void complete_reference(struct generator *generator, const struct reference *reference,
			       place insn, unsigned int dst)
{
	enum extern_kind kind =
		generator->object->description.externs.items[reference->target].kind;
	struct script *script = &generator->script;
	struct label done = emit_new_label(&script->steps);

	data_set_number(script, INSN_FIELD(insn, off), sizeof(int16_t), 0);
	data_set_number(script, INSN_FIELD(insn, imm), sizeof(int32_t), 0);

	emit_load_place(&script->steps, BPF_DW, BPF_REG_0, generator->symbols[reference->target]);
	emit_branch_imm(&script->steps, BPF_JEQ, BPF_REG_0, 0, done);
	step_store(script, BPF_W, INSN_FIELD(insn, imm), BPF_REG_0);
	emit(&script->steps, insn_alu_imm(BPF_RSH, BPF_REG_0, 32));
	if (reference->kind == REFERENCE_EXTERN_CALL)
		complete_call(script, insn, reference->target, done);
	else
		complete_load(script, insn, dst, kind != EXTERN_ADDRESS);
	emit_label(&script->steps, done);
}

void generate_symbols(struct generator *generator, const struct linked_code *code, place insns)
{
	vector_for_each(reference, &code->references) {
		if (reference->kind != REFERENCE_EXTERN && reference->kind != REFERENCE_EXTERN_CALL)
			continue;
		if (!generator->symbols[reference->target])
			generator->symbols[reference->target] =
				look_up(generator, reference->target);
		complete_reference(generator, reference, insns + reference->insn * INSN_SIZE,
				   code->insns.items[reference->insn].dst_reg);
	}
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The main function of a loader, which the steps follow as its one subprogram:
 *
 *	error = steps(context);
 *	close the temporary descriptors;
 *	if (error)
 *		close the maps and programs;
 *	else
 *		store them in the context;
 *	return error;
 */
#include "gen/generator.h"

enum { ERROR = BPF_REG_7 };

/* A descriptor that was never opened is -1, which is harmless to close. */
static void close_descriptor(struct emitter *loader, place descriptor)
{
	emit_load_place(loader, BPF_W, BPF_REG_1, descriptor);
	emit(loader, insn_call_helper(BPF_FUNC_sys_close));
}

static void conclude(struct emitter *loader, const struct generator *generator)
{
	struct label failed = emit_new_label(loader);

	emit(loader, insn_mov(ERROR, BPF_REG_0));
	vector_for_each(descriptor, &generator->script.temporaries)
		close_descriptor(loader, *descriptor);
	emit_branch_imm(loader, BPF_JSLT, ERROR, 0, failed);

	vector_for_each(result, &generator->results) {
		emit_load_place(loader, BPF_W, BPF_REG_1, result->descriptor);
		emit(loader, insn_store(BPF_W, CONTEXT, result->context_offset, BPF_REG_1));
	}
	emit(loader, insn_mov_imm(BPF_REG_0, 0));
	emit(loader, insn_exit());

	emit_label(loader, failed);
	vector_for_each(result, &generator->results)
		close_descriptor(loader, result->descriptor);
	emit(loader, insn_mov(BPF_REG_0, ERROR));
	emit(loader, insn_exit());
}

int assemble_loader(struct generator *generator)
{
	struct script *script = &generator->script;
	struct emitter *loader = &generator->loader;
	size_t call, steps;
	int err;

	emit(&script->steps, insn_mov_imm(BPF_REG_0, 0));
	emit(&script->steps, insn_exit());
	err = script_error(script) ?: emit_finish(&script->steps);
	if (err)
		return err;

	emit(loader, insn_mov(CONTEXT, BPF_REG_1));
	call = loader->insns.count;
	emit(loader, insn_call_subprogram(0));
	conclude(loader, generator);

	steps = loader->insns.count;
	emit(loader, insn_mov(CONTEXT, BPF_REG_1));
	emit_all(loader, script->steps.insns.items, script->steps.insns.count);
	err = emit_finish(loader);
	if (err)
		return err;
	loader->insns.items[call].imm = (int32_t)(steps - call - 1);
	if (script_is_foreign(script))
		insn_swap_all(loader->insns.items, loader->insns.count);
	return 0;
}

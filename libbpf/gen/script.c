/* SPDX-License-Identifier: BSD-2-Clause */
/* The building blocks of a loader: adding to its data, and emitting its basic steps. */
#include "gen/script.h"

#include <bpf/skel_internal.h>
#include <string.h>

#include "base/bytes.h"

int script_error(const struct script *script)
{
	return script->error ?: script->steps.error;
}

void script_free(struct script *script)
{
	emitter_free(&script->steps);
	vector_free(&script->data);
	vector_free(&script->temporaries);
}

static void data_set_bytes(struct script *script, place at, const void *bytes, size_t size)
{
	if (!script->error && size)
		memcpy(script->data.items + at, bytes, size);
}

place data_add(struct script *script, const void *bytes, size_t size)
{
	place at = script->data.count;

	if (!script->error && size >= DATA_LIMIT - at)
		script->error = -E2BIG;
	if (!script->error && size && !vector_extend(&script->data, round_up(size, 8)))
		script->error = -ENOMEM;
	if (bytes)
		data_set_bytes(script, at, bytes, size);
	return at;
}

void data_set_number(struct script *script, place at, size_t size, uint64_t number)
{
	uint8_t bytes[sizeof(number)];

	store_number(bytes, size, number, script->big_endian);
	data_set_bytes(script, at, bytes, size);
}

void data_set_name(struct script *script, place at, const char *name)
{
	data_set_bytes(script, at, name, strnlen(name, BPF_OBJ_NAME_LEN - 1));
}

place data_add_string(struct script *script, const char *text, size_t length)
{
	place at = data_add(script, NULL, length + 1);

	data_set_bytes(script, at, text, length);
	return at;
}

place data_add_words(struct script *script, const void *words, size_t size)
{
	place at = data_add(script, words, size);
	uint32_t word;

	for (size_t i = 0; i + sizeof(word) <= size; i += sizeof(word)) {
		memcpy(&word, (const char *)words + i, sizeof(word));
		data_set_number(script, at + i, sizeof(word), word);
	}
	return at;
}

place data_add_insns(struct script *script, const struct bpf_insn *insns, size_t count)
{
	place at = data_add(script, insns, count * INSN_SIZE);

	if (!script->error && script_is_foreign(script))
		insn_swap_all((void *)(script->data.items + at), count);
	return at;
}

place data_add_descriptors(struct script *script, size_t count)
{
	place at = data_add(script, NULL, count * sizeof(int));

	for (size_t i = 0; i < count; i++)
		data_set_number(script, at + i * sizeof(int), sizeof(int), -1);
	return at;
}

place data_make_temporary(struct script *script, place descriptor)
{
	if (!script->error)
		script->error = vector_push(&script->temporaries, descriptor);
	return descriptor;
}

void emit_place(struct emitter *emitter, int reg, place at)
{
	emit_wide_load(emitter, reg, BPF_PSEUDO_MAP_IDX_VALUE, 0, (int32_t)at);
}

void emit_load_place(struct emitter *emitter, int width, int reg, place from)
{
	emit_place(emitter, reg, from);
	emit(emitter, insn_load(width, reg, reg, 0));
}

void step_store(struct script *script, int width, place to, int reg)
{
	emit_place(&script->steps, BPF_REG_5, to);
	emit(&script->steps, insn_store(width, BPF_REG_5, 0, reg));
}

void step_copy_word(struct script *script, place to, place from)
{
	emit_load_place(&script->steps, BPF_W, BPF_REG_1, from);
	step_store(script, BPF_W, to, BPF_REG_1);
}

void step_store_address(struct script *script, place to, place of)
{
	emit_place(&script->steps, BPF_REG_1, of);
	step_store(script, BPF_DW, to, BPF_REG_1);
}

static void copy_from_context(struct script *script, int width, place to, int16_t offset)
{
	emit(&script->steps, insn_load(width, BPF_REG_1, CONTEXT, offset));
	step_store(script, width, to, BPF_REG_1);
}

void step_pass_log(struct script *script, place level, place size, place buffer)
{
	copy_from_context(script, BPF_W, level, offsetof(struct bpf_loader_ctx, log_level));
	copy_from_context(script, BPF_W, size, offsetof(struct bpf_loader_ctx, log_size));
	copy_from_context(script, BPF_DW, buffer, offsetof(struct bpf_loader_ctx, log_buf));
}

/* In a verbose loader, prints r0 to the trace pipe without changing it. */
static void step_trace(struct script *script, const char *action, const char *subject,
		       size_t length)
{
	static const char format[] = "loader: %s '%s': %d\n";
	struct emitter *steps = &script->steps;

	if (!script->verbose)
		return;
	emit(steps, insn_mov(BPF_REG_9, BPF_REG_0));
	emit_place(steps, BPF_REG_1, data_add(script, format, sizeof(format)));
	emit(steps, insn_mov_imm(BPF_REG_2, sizeof(format)));
	emit_place(steps, BPF_REG_3, data_add_string(script, action, strlen(action)));
	emit_place(steps, BPF_REG_4, data_add_string(script, subject, length));
	emit(steps, insn_mov(BPF_REG_5, BPF_REG_9));
	emit(steps, insn_call_helper(BPF_FUNC_trace_printk));
	emit(steps, insn_mov(BPF_REG_0, BPF_REG_9));
}

void step_try_bpf(struct script *script, enum bpf_cmd command, place attributes, size_t size)
{
	static const char *const actions[] = {
		[BPF_MAP_CREATE] = "create map", [BPF_MAP_UPDATE_ELEM] = "fill map",
		[BPF_MAP_FREEZE] = "freeze map", [BPF_BTF_LOAD] = "load BTF of",
		[BPF_PROG_LOAD] = "load prog",
	};

	emit(&script->steps, insn_mov_imm(BPF_REG_1, command));
	emit_place(&script->steps, BPF_REG_2, attributes);
	emit(&script->steps, insn_mov_imm(BPF_REG_3, (int32_t)size));
	emit(&script->steps, insn_call_helper(BPF_FUNC_sys_bpf));
	step_trace(script, actions[command], script->subject, strlen(script->subject));
}

/*
 * The steps form a subprogram, so a failed one just returns. A jump to common cleanup code could be
 * too long for 16 bits in a large loader.
 */
void step_check(struct script *script)
{
	emit(&script->steps, insn_branch_imm(BPF_JSGE, BPF_REG_0, 0, 1));
	emit(&script->steps, insn_exit());
}

void step_bpf(struct script *script, enum bpf_cmd command, place attributes, size_t size)
{
	step_try_bpf(script, command, attributes, size);
	step_check(script);
}

void step_find_type(struct script *script, const char *name, size_t length, unsigned int kind)
{
	emit_place(&script->steps, BPF_REG_1, data_add_string(script, name, length));
	emit(&script->steps, insn_mov_imm(BPF_REG_2, (int32_t)length + 1));
	emit(&script->steps, insn_mov_imm(BPF_REG_3, (int32_t)kind));
	emit(&script->steps, insn_mov_imm(BPF_REG_4, 0));
	emit(&script->steps, insn_call_helper(BPF_FUNC_btf_find_by_name_kind));
	step_trace(script, "find", name, length);
}

void step_keep_module(struct script *script, place descriptor)
{
	struct label in_vmlinux = emit_new_label(&script->steps);

	emit(&script->steps, insn_mov(BPF_REG_1, BPF_REG_0));
	emit(&script->steps, insn_alu_imm(BPF_RSH, BPF_REG_1, 32));
	emit_branch_imm(&script->steps, BPF_JEQ, BPF_REG_1, 0, in_vmlinux);
	step_store(script, BPF_W, data_make_temporary(script, descriptor), BPF_REG_1);
	emit_label(&script->steps, in_vmlinux);
}

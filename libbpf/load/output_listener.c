/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the listener that output.h describes: a program on the raw tracepoint bpf_trace_printk
 * that picks out the object's own texts. Several copies of it run for each text. All of them store
 * the text in the same slot, and the first to see the mark empties that slot.
 */
#include <bpf/bpf.h>

#include "insn/emit.h"
#include "load/output.h"

enum { TEXT = BPF_REG_6, PLACE = BPF_REG_7, HELD = BPF_REG_8, ALL_HELD = BPF_REG_9 };
enum { SIZE = ALL_HELD }; /* reuses the register once a mark has been seen */
enum { KEY_SLOT = -8, START_SLOT = KEY_SLOT - MARK_SIZE };

/*
 * Sets TEXT, PLACE and ALL_HELD. The context is an array on the kernel's stack, so its address
 * identifies the place of the call.
 */
static void begin(struct emitter *code, const struct output_watch *watch, struct label out)
{
	emit(code, insn_load(BPF_DW, TEXT, BPF_REG_1, 0));
	emit(code, insn_make(BPF_ALU | BPF_MOV | BPF_X, PLACE, BPF_REG_1, 0, 0));
	emit(code, insn_store_imm(BPF_W, BPF_REG_10, KEY_SLOT, 0));
	emit_wide_load(code, BPF_REG_1, BPF_PSEUDO_MAP_FD, watch->held->fd, 0);
	emit_address(code, BPF_REG_2, BPF_REG_10, KEY_SLOT);
	emit(code, insn_call_helper(BPF_FUNC_map_lookup_elem));
	emit_branch_imm(code, BPF_JEQ, BPF_REG_0, 0, out);
	emit(code, insn_mov(ALL_HELD, BPF_REG_0));
}

/* HELD = the slot that holds a text from this place, or else a free one or the oldest. */
static void choose_slot(struct emitter *code)
{
	struct label matches = emit_new_label(code), chosen = emit_new_label(code);

	emit_address(code, HELD, ALL_HELD, offsetof(struct held_texts, slots));
	emit(code, insn_mov(BPF_REG_3, HELD));
	for (int i = 0; i < HELD_TEXTS; i++) {
		struct label next = emit_new_label(code);

		emit(code,
		     insn_load(BPF_W, BPF_REG_1, BPF_REG_3, offsetof(struct held_text, place)));
		emit_branch(code, BPF_JEQ, BPF_REG_1, PLACE, matches);
		emit(code,
		     insn_load(BPF_DW, BPF_REG_1, BPF_REG_3, offsetof(struct held_text, turn)));
		emit(code, insn_load(BPF_DW, BPF_REG_2, HELD, offsetof(struct held_text, turn)));
		emit_branch(code, BPF_JGE, BPF_REG_1, BPF_REG_2, next);
		emit(code, insn_mov(HELD, BPF_REG_3));
		emit_label(code, next);
		emit(code, insn_alu_imm(BPF_ADD, BPF_REG_3, sizeof(struct held_text)));
	}
	emit_jump(code, chosen);
	emit_label(code, matches);
	emit(code, insn_mov(HELD, BPF_REG_3));
	emit_label(code, chosen);
}

static void compare_with_mark(struct emitter *code, const char *mark, struct label differs)
{
	emit_address(code, BPF_REG_1, BPF_REG_10, START_SLOT);
	emit(code, insn_mov_imm(BPF_REG_2, MARK_SIZE));
	emit(code, insn_mov(BPF_REG_3, TEXT));
	emit(code, insn_call_helper(BPF_FUNC_probe_read_kernel));
	for (int at = 0; at < MARK_SIZE; at += sizeof(uint64_t)) {
		uint64_t word;

		memcpy(&word, mark + at, sizeof(word));
		emit_constant(code, BPF_REG_2, word);
		emit(code, insn_load(BPF_DW, BPF_REG_1, BPF_REG_10, (int16_t)(START_SLOT + at)));
		emit_branch(code, BPF_JNE, BPF_REG_1, BPF_REG_2, differs);
	}
}

static void note_length(struct emitter *code, const struct output_watch *watch)
{
	emit(code, insn_call_helper(BPF_FUNC_get_smp_processor_id));
	emit(code, insn_alu_imm(BPF_AND, BPF_REG_0, LEDGER_CPUS - 1));
	emit(code, insn_alu_imm(BPF_MUL, BPF_REG_0, sizeof(uint16_t)));
	emit_wide_load(code, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, watch->ledger->fd,
		       offsetof(struct ledger, lengths));
	emit(code, insn_alu(BPF_ADD, BPF_REG_1, BPF_REG_0));
	emit_address(code, BPF_REG_2, SIZE, -1);
	emit(code, insn_store(BPF_H, BPF_REG_1, 0, BPF_REG_2));
}

/* After a mark: sends the held text to the ring buffer, and takes it off the count of lost ones. */
static void pass_on(struct emitter *code, const struct output_watch *watch, struct label out)
{
	emit(code, insn_load(BPF_W, BPF_REG_1, HELD, offsetof(struct held_text, place)));
	emit_branch(code, BPF_JNE, BPF_REG_1, PLACE, out);
	emit(code, insn_store_imm(BPF_W, HELD, offsetof(struct held_text, place), 0));
	emit(code, insn_load(BPF_W, SIZE, HELD, offsetof(struct held_text, size)));
	emit_branch_imm(code, BPF_JGT, SIZE, PRINTED_SIZE, out);
	note_length(code, watch);

	emit_wide_load(code, BPF_REG_1, BPF_PSEUDO_MAP_FD, watch->printed->fd, 0);
	emit_address(code, BPF_REG_2, HELD, offsetof(struct held_text, text));
	emit(code, insn_mov(BPF_REG_3, SIZE));
	emit(code, insn_mov_imm(BPF_REG_4, 0));
	emit(code, insn_call_helper(BPF_FUNC_ringbuf_output));
	emit(code, insn_store_imm(BPF_DW, HELD, offsetof(struct held_text, turn), 0));
	emit_branch_imm(code, BPF_JNE, BPF_REG_0, 0, out);

	emit_wide_load(code, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, watch->ledger->fd,
		       offsetof(struct ledger, lost));
	emit(code, insn_mov_imm(BPF_REG_2, -1));
	emit(code, insn_atomic(BPF_ADD, BPF_DW, BPF_REG_1, 0, BPF_REG_2));
	emit_jump(code, out);
}

/* Stores the text in its slot. `turn` is written first, so that an interrupt picks another slot. */
static void hold_back(struct emitter *code)
{
	emit(code, insn_load(BPF_DW, BPF_REG_1, ALL_HELD, offsetof(struct held_texts, last_turn)));
	emit(code, insn_alu_imm(BPF_ADD, BPF_REG_1, 1));
	emit(code, insn_store(BPF_DW, ALL_HELD, offsetof(struct held_texts, last_turn), BPF_REG_1));
	emit(code, insn_store(BPF_DW, HELD, offsetof(struct held_text, turn), BPF_REG_1));
	emit(code, insn_store(BPF_W, HELD, offsetof(struct held_text, place), PLACE));
	emit_address(code, BPF_REG_1, HELD, offsetof(struct held_text, text));
	emit(code, insn_mov_imm(BPF_REG_2, PRINTED_SIZE));
	emit(code, insn_mov(BPF_REG_3, TEXT));
	emit(code, insn_call_helper(BPF_FUNC_probe_read_kernel_str));
	emit(code, insn_store(BPF_W, HELD, offsetof(struct held_text, size), BPF_REG_0));
}

int load_printk_listener(struct load *load, const struct ledger *ledger)
{
	LIBBPF_OPTS(bpf_prog_load_opts, options, .token_fd = object_token(load->object));
	const struct output_watch *watch = output_watch_of(load->object);
	scoped(emitter_free) struct emitter code = {};
	struct label is_text = emit_new_label(&code), out = emit_new_label(&code);

	begin(&code, watch, out);
	choose_slot(&code);
	compare_with_mark(&code, ledger->mark, is_text);
	pass_on(&code, watch, out);
	emit_label(&code, is_text);
	hold_back(&code);
	emit_label(&code, out);
	emit(&code, insn_mov_imm(BPF_REG_0, 0));
	emit(&code, insn_exit());
	options.prog_flags = options.token_fd ? BPF_F_TOKEN_FD : 0;
	return emit_finish(&code)
		       ?: bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, "graft_printk", OWN_LICENSE,
					code.insns.items, code.insns.count, &options);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the detours that output.h describes. They are appended to the function that makes the
 * call. They use no stack, and only registers that the call clobbers anyway, so they do not keep a
 * valid program from loading.
 */
#include "insn/calls.h"
#include "kernel/privileges.h"
#include "load/output.h"

enum emission { EMITS_NOTHING, EMITS_PERF_RECORD, EMITS_RECORD, RESERVES_RECORD, EMITS_TEXT };

/* The most instructions that a detour can have. */
enum { DETOUR_LIMIT = 32 };

struct detour {
	struct linked_code *code;
	uint32_t call; /* the index of the call that it replaces */
	uint32_t ledger; /* the index of the ledger's map */
	int error;
};

static enum emission emission_of(const struct bpf_insn *insn)
{
	switch (insn_is_helper_call(insn) ? insn->imm : BPF_FUNC_unspec) {
	case BPF_FUNC_perf_event_output:
	case BPF_FUNC_skb_output:
	case BPF_FUNC_xdp_output:
		return EMITS_PERF_RECORD;
	case BPF_FUNC_ringbuf_output:
	case BPF_FUNC_ringbuf_reserve_dynptr:
		return EMITS_RECORD;
	case BPF_FUNC_ringbuf_reserve:
		return RESERVES_RECORD;
	case BPF_FUNC_trace_printk:
	case BPF_FUNC_trace_vprintk:
		return EMITS_TEXT;
	default:
		return EMITS_NOTHING;
	}
}

static void put(struct detour *detour, struct bpf_insn insn)
{
	detour->error = detour->error ?: vector_push(&detour->code->insns, insn);
}

/* The offset that the next instruction needs in order to jump to just after the original call. */
static int16_t way_back(const struct detour *detour)
{
	return (int16_t)((int64_t)detour->call - (int64_t)detour->code->insns.count);
}

/* r1 = the address of a part of the ledger. */
static void put_ledger_address(struct detour *detour, uint32_t offset)
{
	struct reference reference = { detour->code->insns.count, REFERENCE_DATA, detour->ledger,
				       offset };

	detour->error = detour->error ?: vector_push(&detour->code->references, reference);
	put(detour, insn_wide_load(BPF_REG_1, 0, 0));
	put(detour, insn_wide_rest(0));
}

static void put_loss(struct detour *detour)
{
	put_ledger_address(detour, offsetof(struct ledger, lost));
	put(detour, insn_mov_imm(BPF_REG_2, 1));
	put(detour, insn_atomic(BPF_ADD, BPF_DW, BPF_REG_1, 0, BPF_REG_2));
}

/* Prints the mark with the same helper as the text, so that the kernel's stack is equally deep. */
static void put_mark(struct detour *detour, struct bpf_insn call)
{
	put_ledger_address(detour, offsetof(struct ledger, mark));
	put(detour, insn_mov_imm(BPF_REG_2, MARK_SIZE));
	put(detour, insn_mov_imm(BPF_REG_3, 0));
	put(detour, insn_mov_imm(BPF_REG_4, 0));
	put(detour, call);
}

/* r0 = the length of the text, since printing the mark has overwritten the call's result. */
static void put_text_length(struct detour *detour)
{
	put(detour, insn_call_helper(BPF_FUNC_get_smp_processor_id));
	put(detour, insn_alu_imm(BPF_AND, BPF_REG_0, LEDGER_CPUS - 1));
	put(detour, insn_alu_imm(BPF_MUL, BPF_REG_0, sizeof(uint16_t)));
	put_ledger_address(detour, offsetof(struct ledger, lengths));
	put(detour, insn_alu(BPF_ADD, BPF_REG_1, BPF_REG_0));
	put(detour, insn_load(BPF_H, BPF_REG_0, BPF_REG_1, 0));
}

static void put_detour(struct detour *detour, enum emission emission)
{
	struct bpf_insn *place = &detour->code->insns.items[detour->call], call = *place;

	*place = insn_jump((int16_t)(-way_back(detour) - 1));
	put(detour, call);
	if (emission == EMITS_TEXT) {
		put_loss(detour);
		put(detour, insn_branch_imm(BPF_JSLT, BPF_REG_0, 0, way_back(detour)));
		put_mark(detour, call);
		put_text_length(detour);
	} else {
		/*
		 * A reserved record is tested with "> 0", from which the verifier learns nothing.
		 * After "!= 0", an old verifier would still follow both branches of the program's
		 * own NULL test, and report that the record leaks.
		 */
		put(detour, insn_branch_imm(emission == RESERVES_RECORD ? BPF_JGT : BPF_JEQ,
					    BPF_REG_0, 0, way_back(detour)));
		put_loss(detour);
	}
	put(detour, insn_jump(way_back(detour)));
}

/* Gives the detour the source line of the call, for the verifier to quote if it rejects that. */
static int repeat_line_record(struct linked_code *code, size_t size, uint32_t call)
{
	size_t count = size ? code->records[LINE_RECORDS].count / size : 0;
	size_t after = PARTITION_POINT(
		i, count, *(uint32_t *)(code->records[LINE_RECORDS].items + i * size) <= call);
	char *records;

	if (!after)
		return 0;
	if (vector_reserve(&code->records[LINE_RECORDS], size))
		return -ENOMEM;
	records = code->records[LINE_RECORDS].items;
	memcpy(records + count * size, records + (after - 1) * size, size);
	*(uint32_t *)(records + count * size) = code->insns.count;
	code->records[LINE_RECORDS].count += size;
	return 0;
}

/* A jump's offset has only 16 bits, and comparing a pointer takes CAP_PERFMON. */
static bool can_divert(const struct linked_code *code, uint32_t call, enum emission emission)
{
	return code->insns.count + DETOUR_LIMIT - call <= INT16_MAX &&
	       (emission != RESERVES_RECORD || !privileges_lacking(NEEDS_PERFMON));
}

/* Notes the map and the size that the call is given, for graft_map__unpadded_size(). */
static int note_perf_writer(struct load *load, const struct linked_code *code, uint32_t at)
{
	const struct placement *placed = linked_placement_at(code, at);
	const struct function *function = &load->description->functions.items[placed->function];
	struct call_site call = { code->insns.items + placed->start,
				  code->insns.count - placed->start, at - placed->start };
	const struct bpf_insn *map = call_argument_origin(call, BPF_REG_2);
	struct perf_writer writer = { NO_INDEX, NO_INDEX };
	uint64_t flags, size;

	vector_for_each(reference, &function->references)
		if (map && reference->kind == REFERENCE_MAP &&
		    reference->insn == (size_t)(map - call.insns))
			writer.map = reference->target;
	/* The upper half of the flags is a number of the packet's bytes to append. */
	if (call_argument_is_constant(call, BPF_REG_3, &flags) && flags <= UINT32_MAX &&
	    call_argument_is_constant(call, BPF_REG_5, &size) && size <= INT32_MAX)
		writer.size = size;
	return vector_push(&output_watch_of(load->object)->perf_writers, writer);
}

int add_output_detours(struct load *load, struct linked_code *code, uint32_t start)
{
	struct output_watch *watch = output_watch_of(load->object);
	size_t line_size = load->description->record_sizes[LINE_RECORDS];
	uint32_t end = code->insns.count;

	if (watch && load->backend->deferred)
		return diag_fail(load->diag, -EOPNOTSUPP,
				 "a light skeleton cannot have its output watched");
	for (uint32_t call = start; watch && call < end; call++) {
		enum emission emission = emission_of(&code->insns.items[call]);
		struct detour detour = { .code = code, .call = call };

		if (emission == EMITS_NOTHING)
			continue;
		if (emission == EMITS_PERF_RECORD && note_perf_writer(load, code, call))
			return diag_no_memory(load->diag);
		if (!can_divert(code, call, emission)) {
			watch->misses_calls = true;
			continue;
		}
		if (output_need_maps(load->object, emission == EMITS_TEXT) ||
		    repeat_line_record(code, line_size, call))
			return diag_no_memory(load->diag);
		detour.ledger = watch->ledger->index;
		put_detour(&detour, emission);
		if (detour.error)
			return diag_no_memory(load->diag);
	}
	return 0;
}

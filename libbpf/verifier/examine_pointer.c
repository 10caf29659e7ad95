/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Examiners for a pointer that may not be used, because it may be NULL, was never a pointer, or has
 * stopped being one.
 */
#include "base/text.h"
#include "insn/insn.h"
#include "verifier/inquiry.h"

/*
 * Finds a NULL test that the program made on the wrong value: another lookup in the same map, or
 * another read of the same field.
 */
static const struct condition *test_of_other(const struct inquiry *inquiry,
					     const struct value *origin)
{
	const struct flow *flow = &inquiry->flow;
	const struct listed_symbol *map = map_of_pointer(inquiry, origin);

	vector_for_each(condition, &flow->conditions) {
		const struct value *other = condition->subject;
		const struct listed_symbol *its_map;

		if (other == origin || other->kind != origin->kind ||
		    condition->relation != BPF_JNE || condition->other->kind != VALUE_CONSTANT ||
		    condition->other->offset)
			continue;
		its_map = map_of_pointer(inquiry, other);
		if (map ? its_map && text_equal(its_map->name, map->name) &&
				    !*name_of_value(inquiry, other).text
			: values_alike(flow, other, origin))
			return condition;
	}
	return NULL;
}

static void mark_nullable(struct inquiry *inquiry, const struct value *origin)
{
	const struct listed_symbol *map = map_of_pointer(inquiry, origin);
	const char *callee = value_callee(&inquiry->flow, origin);

	finding_set_name(inquiry->finding, "map", map ? map->name : NULL);
	if (map &&
	    (map->map_type == BPF_MAP_TYPE_ARRAY || map->map_type == BPF_MAP_TYPE_PERCPU_ARRAY))
		mark_call(inquiry, NOTE_ARRAY_LOOKUP, origin->step, "source");
	else if (*callee)
		mark_call(inquiry,
			  text_starts_with(callee, "bpf_map_") ? NOTE_LOOKUP : NOTE_MAY_RETURN_NULL,
			  origin->step, "source");
	else
		mark_origin(inquiry, origin);
}

/* A pointer that is known to be NULL is the number 0 to the verifier. */
static bool examine_known_null(struct inquiry *inquiry)
{
	const struct value *origin = value_origin(inquiry->operand);
	const struct condition *test = null_test_of(&inquiry->flow, origin, BPF_JEQ);

	if (origin->kind == VALUE_CONSTANT && !origin->offset)
		return conclude(inquiry, CAUSE_NULL_GIVEN);
	if (!test || !(value_was(origin, "*_or_null*") || map_of_pointer(inquiry, origin) ||
		       text_equal(value_callee(&inquiry->flow, origin), "bpf_ringbuf_reserve")))
		return false;
	mark_step(inquiry, NOTE_FOUND_NULL, test->step);
	mark_nullable(inquiry, origin);
	return conclude(inquiry, CAUSE_IS_NULL);
}

/* Whether the call would refuse the pointer even after a test against NULL. */
static bool examine_unfit(struct inquiry *inquiry, const struct value *origin)
{
	if (!*inquiry->callee || insn_is_subprogram_call(inquiry->insn) ||
	    origin->kind != VALUE_LOADED)
		return false;
	if (released_register(inquiry->callee) == inquiry->reg &&
	    value_origin(origin->from)->kind != VALUE_FRAME &&
	    value_origin(origin->from)->kind != VALUE_CONTEXT) {
		mark_origin(inquiry, origin);
		return conclude(inquiry, CAUSE_ONLY_READ);
	}
	return value_was(origin, "untrusted_*") && examine_trust(inquiry);
}

bool examine_null(struct inquiry *inquiry)
{
	const struct value *origin;
	const struct condition *test;

	/*
	 * The reason names the destination of an addition, although the pointer may be the other
	 * operand.
	 */
	if (insn_is_arithmetic(inquiry->insn) && BPF_SRC(inquiry->insn->code) == BPF_X &&
	    inquiry_register(inquiry, inquiry->insn->src_reg)->is_pointer)
		inquiry_focus(inquiry, inquiry->insn->src_reg);
	origin = value_origin(inquiry->operand);
	name_origin(inquiry);
	if (examine_known_null(inquiry) || examine_unfit(inquiry, origin))
		return true;
	if (origin->kind == VALUE_ARGUMENT && inquiry->flow.steps.items[0].insn && !origin->step)
		return conclude(inquiry, CAUSE_NULL_ARGUMENT);
	test = test_of_other(inquiry, origin);
	mark_nullable(inquiry, origin);
	if (!test)
		return true;
	name_mark(mark_step(inquiry, NOTE_TESTED_OTHER, test->step),
		  name_of_value(inquiry, test->subject));
	return conclude(inquiry, CAUSE_OTHER_WAS_TESTED);
}

int released_register(const char *callee)
{
	static const char *const first[] = {
		"*_release*",	  "bpf_ringbuf_submit", "bpf_ringbuf_discard",
		"bpf_*obj_drop*", "bpf_put_*",		NULL,
	};
	static const char *const second[] = {
		"bpf_kptr_xchg", "bpf_list_push_*", "bpf_rbtree_add*", "bpf_rbtree_remove", NULL,
	};

	if (matches_any(first, callee))
		return BPF_REG_1;
	return matches_any(second, callee) ? BPF_REG_2 : 0;
}

static long releasing_call(const struct inquiry *inquiry, const struct value *origin)
{
	const struct flow *flow = &inquiry->flow;

	for (long step = (long)inquiry->step - 1; step > (long)origin->step; step--) {
		int reg = released_register(flow_callee(flow, step));

		if (reg && !insn_is_subprogram_call(flow_insn(flow, step)) &&
		    value_origin(flow_register(flow, step, reg)) == origin)
			return step;
	}
	return -1;
}

/*
 * Returns the unlock that invalidated a list or tree node, or -1. Such a node is only borrowed, for
 * as long as the collection's lock is held.
 */
static long ending_unlock(const struct inquiry *inquiry, const struct value *origin, long release)
{
	const char *lender =
		flow_callee(&inquiry->flow, release < 0 ? (long)origin->step : release);

	if (!text_starts_with(lender, "bpf_list_") && !text_starts_with(lender, "bpf_rbtree_"))
		return -1;
	if (release < 0 && (strstr(lender, "_pop_") || text_ends_with(lender, "_remove")))
		return -1;
	return first_call_of(&inquiry->flow, MAX(release, (long)origin->step),
			     NAMES("bpf_*spin_unlock*"));
}

/* Applies if a release, an insertion or an unlock on the path has invalidated the operand. */
bool examine_invalidation(struct inquiry *inquiry)
{
	const struct value *origin = value_origin(inquiry->operand);
	long release, unlock;

	if (origin->kind != VALUE_RESULT && origin->kind != VALUE_LOADED)
		return false;
	release = releasing_call(inquiry, origin);
	unlock = ending_unlock(inquiry, origin, release);
	if (release < 0 && unlock < 0)
		return false;
	name_origin(inquiry);
	mark_call(inquiry, NOTE_GIVEN_UP, MAX(release, unlock), "voider");
	mark_origin(inquiry, origin);
	if (unlock >= 0)
		return conclude(inquiry, CAUSE_VOIDED_BY_UNLOCK);
	if (!matches_any(NAMES("bpf_list_push_*", "bpf_rbtree_add*"),
			 flow_callee(&inquiry->flow, release)))
		return conclude(inquiry, CAUSE_RELEASED);
	/* A node that was inserted stays readable for as long as the lock is held. */
	inquiry->finding->marks[0].note = NOTE_HANDED_OVER;
	return conclude(inquiry, CAUSE_INSERTED);
}

bool examine_released(struct inquiry *inquiry)
{
	if (inquiry->reg < 0 && released_register(inquiry->callee))
		inquiry_focus(inquiry, released_register(inquiry->callee));
	if (inquiry->finding->cause == CAUSE_NODE_NOT_LIVE && examine_lost_protection(inquiry))
		return true;
	if (!examine_invalidation(inquiry) && !examine_known_null(inquiry))
		mark_origin(inquiry, inquiry->operand);
	return true;
}

/* The callback that compares rbtree nodes only borrows them, so it may not insert one. */
bool examine_insertion(struct inquiry *inquiry)
{
	const struct value *origin = value_origin(inquiry->operand);

	if (origin->kind == VALUE_ARGUMENT && origin->step &&
	    text_starts_with(flow_callee(&inquiry->flow, origin->step), "bpf_rbtree_add"))
		return conclude(inquiry, CAUSE_NODE_BORROWED);
	return examine_released(inquiry);
}

/* Returns the operation that turned a pointer into a number, or NULL. */
static const struct value *loss_of_type(const struct inquiry *inquiry, const struct value *value)
{
	for (; value->kind == VALUE_COMPUTED; value = value->from) {
		const struct bpf_insn *insn = flow_insn(&inquiry->flow, value->step);
		bool is_sum = BPF_CLASS(insn->code) == BPF_ALU64 && value->with &&
			      !value->with->is_pointer &&
			      (BPF_OP(insn->code) == BPF_ADD || BPF_OP(insn->code) == BPF_SUB);

		if (value->from->is_pointer && !is_sum)
			return value;
	}
	return NULL;
}

/*
 * Handles a value that the verifier once knew as a pointer, although no call has released this very
 * value.
 */
static bool examine_former_pointer(struct inquiry *inquiry, const struct value *origin)
{
	bool is_slice = text_starts_with(value_callee(&inquiry->flow, origin), "bpf_dynptr_");
	long call, unlock = -1;

	if (!origin->first_state || !origin->is_pointer)
		return false;
	if (is_slice &&
	    mark_overwriting(inquiry, NOTE_DYNPTR_OVERWRITTEN,
			     flow_register(&inquiry->flow, origin->step, BPF_REG_1), DYNPTR_SIZE)) {
		mark_origin(inquiry, origin);
		return conclude(inquiry, CAUSE_SLICE_OVERWRITTEN);
	}
	call = is_slice ? last_call_of(&inquiry->flow, origin->step,
				       NAMES("bpf_ringbuf_submit_dynptr",
					     "bpf_ringbuf_discard_dynptr", "bpf_dynptr_write",
					     "bpf_skb_pull_data", "bpf_xdp_adjust_*"))
			: last_call_of(&inquiry->flow, origin->step, NAMES("bpf_*_release"));
	if (call < 0 && value_was(origin, "*ptr_*"))
		unlock = first_call_of(&inquiry->flow, origin->step, NAMES("bpf_*spin_unlock*"));
	if (MAX(call, unlock) >= 0)
		mark_call(inquiry, NOTE_GIVEN_UP, MAX(call, unlock), "voider");
	mark_origin(inquiry, origin);
	if (unlock >= 0)
		return conclude(inquiry, CAUSE_VOIDED_BY_UNLOCK);
	return conclude(inquiry, is_slice ? CAUSE_VOIDED_SLICE : CAUSE_RELEASED);
}

static bool has_typed_arguments(enum bpf_prog_type type)
{
	return type == BPF_PROG_TYPE_TRACING || type == BPF_PROG_TYPE_LSM ||
	       type == BPF_PROG_TYPE_STRUCT_OPS;
}

static enum cause cause_of_loaded_number(const struct inquiry *inquiry, const struct value *origin)
{
	enum bpf_prog_type type = inquiry->listing->type;
	const struct value *holder = value_origin(origin->from);

	if (origin->filled_at &&
	    text_starts_with(flow_callee(&inquiry->flow, origin->filled_at), "bpf_probe_read"))
		return CAUSE_NUMBER_FROM_COPY;
	if (holder->kind != VALUE_CONTEXT)
		return value_was(holder, "*ptr_*") ? CAUSE_NUMBER_FROM_KERNEL
						   : CAUSE_NUMBER_FROM_MEMORY;
	if (has_typed_arguments(type))
		return CAUSE_NUMBER_FROM_KERNEL;
	if (type == BPF_PROG_TYPE_KPROBE || type == BPF_PROG_TYPE_TRACEPOINT ||
	    type == BPF_PROG_TYPE_RAW_TRACEPOINT || type == BPF_PROG_TYPE_PERF_EVENT ||
	    type == BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE || type == BPF_PROG_TYPE_SYSCALL)
		return CAUSE_NUMBER_FROM_PROBE;
	finding_set(inquiry->finding, "context", "%s", context_struct(type) ?: "");
	return CAUSE_NUMBER_FROM_FIELD;
}

static bool examine_plain_number(struct inquiry *inquiry, const struct value *origin)
{
	mark_origin(inquiry, origin);
	switch (origin->kind) {
	case VALUE_LOADED:
		return conclude(inquiry, cause_of_loaded_number(inquiry, origin));
	case VALUE_RESULT:
		return conclude(inquiry, text_equal(value_callee(&inquiry->flow, origin),
						    "bpf_get_current_task")
						 ? CAUSE_NUMBER_FROM_TASK
						 : CAUSE_NUMBER_FROM_CALL);
	case VALUE_ARGUMENT:
		return conclude(inquiry, origin->step ? CAUSE_NUMBER_FROM_CALLBACK
						      : CAUSE_NUMBER_FROM_ARGUMENT);
	case VALUE_CONSTANT:
		finding_set(inquiry->finding, "number", "%#llx",
			    (unsigned long long)origin->offset);
		return conclude(inquiry, CAUSE_NUMBER_FIXED);
	case VALUE_SYMBOL:
		return conclude(inquiry, CAUSE_NUMBER_FROM_SYMBOL);
	default:
		return false;
	}
}

/*
 * Clang may add to an aligned stack address with an OR, which the verifier does not allow on a
 * pointer.
 */
static bool is_compilers_or(const struct inquiry *inquiry, uint32_t step,
			    const struct value *pointer)
{
	struct graft_line line =
		listing_line(inquiry->listing, inquiry->flow.steps.items[step].insn);

	return BPF_OP(flow_insn(&inquiry->flow, step)->code) == BPF_OR && *line.text &&
	       !strchr(line.text, '|') && value_origin(pointer)->kind == VALUE_FRAME;
}

/* Applies if the operand was a pointer earlier on the path, and says why it is a number now. */
bool examine_lost_pointer(struct inquiry *inquiry)
{
	const struct value *loss = loss_of_type(inquiry, inquiry->operand);

	if (loss) {
		mark_step(inquiry, NOTE_LOSES_TYPE, loss->step);
		return conclude(inquiry, is_compilers_or(inquiry, loss->step, loss)
						 ? CAUSE_POINTER_OR
						 : CAUSE_NUMBER_FROM_ARITHMETIC);
	}
	return examine_known_null(inquiry) || examine_voided_packet(inquiry) ||
	       examine_invalidation(inquiry) ||
	       examine_former_pointer(inquiry, value_origin(inquiry->operand));
}

/* The fix for these causes is to read through a helper, which does not help a store. */
static bool is_cured_by_copying(enum cause cause)
{
	return cause == CAUSE_NUMBER_FROM_PROBE || cause == CAUSE_NUMBER_FROM_COPY ||
	       cause == CAUSE_NUMBER_FROM_TASK || cause == CAUSE_NUMBER_FROM_CALL ||
	       cause == CAUSE_NUMBER_FROM_KERNEL || cause == CAUSE_NUMBER_FROM_SYMBOL ||
	       cause == CAUSE_NUMBER_FIXED;
}

bool examine_number(struct inquiry *inquiry)
{
	const char *type = finding_fact(inquiry->finding, "got");

	if (text_equal(type, "pkt_end"))
		finding_set(inquiry->finding, "end", "data_end");
	if (!is_number(type))
		return true;
	if (examine_lost_pointer(inquiry))
		return true;
	if (!examine_plain_number(inquiry, value_origin(inquiry->operand)))
		return false;
	if (insn_is_store(inquiry->insn) && is_cured_by_copying(inquiry->finding->cause))
		return conclude(inquiry, CAUSE_NUMBER_WRITTEN);
	return true;
}

bool examine_arithmetic(struct inquiry *inquiry)
{
	static const char *const operators[16] = {
		[BPF_MUL >> 4] = "*",  [BPF_DIV >> 4] = "/",  [BPF_MOD >> 4] = "%",
		[BPF_OR >> 4] = "|",   [BPF_AND >> 4] = "&",  [BPF_XOR >> 4] = "^",
		[BPF_LSH >> 4] = "<<", [BPF_RSH >> 4] = ">>", [BPF_ARSH >> 4] = ">>",
	};
	const struct bpf_insn *insn = inquiry->insn;
	bool by_constant = BPF_SRC(insn->code) == BPF_K;

	if (!by_constant && !inquiry->operand->is_pointer)
		inquiry_focus(inquiry, insn->src_reg);
	finding_set_name(inquiry->finding, "operator", operators[BPF_OP(insn->code) >> 4]);
	mark_origin(inquiry, inquiry->operand);
	/* Without 32-bit instructions, a cast to 32 bits begins with this shift. */
	if (insn->code == (BPF_ALU64 | BPF_LSH | BPF_K) && insn->imm == 32)
		return conclude(inquiry, CAUSE_POINTER_NARROWED);
	if (text_equal(finding_fact(inquiry->finding, "got"), "pkt_end"))
		return conclude(inquiry, CAUSE_POINTER_END_MOVED);
	if (has_path(inquiry) && is_compilers_or(inquiry, inquiry->step, inquiry->operand))
		return conclude(inquiry, CAUSE_POINTER_OR);
	return true;
}

/*
 * For a helper that would write to a constant, returns the first argument that points into a map,
 * or -1.
 */
static int written_argument(const struct inquiry *inquiry)
{
	for (int i = BPF_REG_1; i <= BPF_REG_5; i++) {
		const struct value *origin = value_origin(inquiry_register(inquiry, i));
		const struct listed_symbol *symbol = value_symbol(&inquiry->flow, origin);

		if ((symbol && symbol->kind == SYMBOL_DATA) || map_of_pointer(inquiry, origin))
			return i;
	}
	return -1;
}

static bool may_write_slice(const struct inquiry *inquiry)
{
	enum bpf_prog_type type = inquiry->listing->type;

	return type == BPF_PROG_TYPE_SCHED_CLS || type == BPF_PROG_TYPE_SCHED_ACT ||
	       type == BPF_PROG_TYPE_LWT_XMIT || type == BPF_PROG_TYPE_SK_SKB ||
	       last_call_of(&inquiry->flow, -1, NAMES("bpf_dynptr_from_skb*")) < 0;
}

bool examine_read_only(struct inquiry *inquiry)
{
	const struct listed_symbol *map = map_of_call(inquiry, inquiry->step);
	const struct value *origin;
	struct address address;

	if (!has_path(inquiry))
		return true;
	if (inquiry->reg < 0 && !text_starts_with(inquiry->callee, "bpf_map_"))
		inquiry_focus(inquiry, written_argument(inquiry));
	address = address_in(&inquiry->flow, inquiry->operand, failing_access(inquiry).offset);
	origin = address.origin;
	if (inquiry->reg >= 0)
		map = value_symbol(&inquiry->flow, origin) ?: map_of_pointer(inquiry, origin);
	finding_set_name(inquiry->finding, "map", map ? map->name : NULL);
	if (map && text_starts_with(map->name, ".rodata.str"))
		return conclude(inquiry, CAUSE_READ_ONLY_LITERAL);
	if (map && map->kind == SYMBOL_DATA) {
		finding_set_name(inquiry->finding, "array",
				 listing_extent(inquiry->listing, map->value_type_id,
						map->offset + address.offset, 0, "")
					 .name);
		return conclude(inquiry, CAUSE_READ_ONLY_GLOBAL);
	}
	mark_origin(inquiry, origin);
	if (text_equal(value_callee(&inquiry->flow, origin), "bpf_dynptr_slice")) {
		if (may_write_slice(inquiry))
			finding_set_function(inquiry->finding, "instead", "bpf_dynptr_slice_rdwr");
		return conclude(inquiry, CAUSE_READ_ONLY_SLICE);
	}
	return !value_was(origin, "*ptr_*") || conclude(inquiry, CAUSE_READ_ONLY_KERNEL);
}

bool examine_kernel_write(struct inquiry *inquiry)
{
	if (inquiry->listing->type == BPF_PROG_TYPE_STRUCT_OPS)
		finding_set(inquiry->finding, "writers", "struct_ops programs");
	return true;
}

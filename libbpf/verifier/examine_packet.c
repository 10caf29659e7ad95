/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Examiners for a packet access that is not proved to be in bounds. A comparison with data_end
 * proves a number of bytes for every pointer that differs from the compared one by a constant. The
 * proof lasts until a helper may have moved the packet.
 */
#include "base/text.h"
#include "insn/insn.h"
#include "verifier/inquiry.h"

/*
 * The path's comparisons that are relevant to one access. Each is the latest or widest of its kind,
 * or NULL.
 */
struct checks {
	const struct condition *passed, *failed; /* of the pointer itself */
	const struct condition *with_old_end;
	const struct condition *of_twin; /* of an equal pointer that was computed separately */
	const struct condition *of_other;
	const struct condition *of_length;
	long voided; /* the last step that may have moved the packet, or -1 */
};

static enum packet_role role_at(int offset, int data, int end, int meta)
{
	if (offset == data)
		return PACKET_DATA;
	return offset == end ? PACKET_END : offset == meta ? PACKET_META : PACKET_NONE;
}

enum packet_role packet_role_of(const struct inquiry *inquiry, const struct value *origin)
{
	int offset;

	if (value_was(origin, "pkt*"))
		return value_was(origin, "pkt_end")    ? PACKET_END
		       : value_was(origin, "pkt_meta") ? PACKET_META
						       : PACKET_DATA;
	if (origin->kind != VALUE_LOADED || origin->from->kind != VALUE_CONTEXT)
		return PACKET_NONE;
	offset = flow_insn(&inquiry->flow, origin->step)->off;
	if (inquiry->listing->type == BPF_PROG_TYPE_XDP)
		return role_at(offset, 0, 4, 8);
	if (inquiry->listing->type == BPF_PROG_TYPE_SK_MSG)
		return role_at(offset, 0, 8, -1);
	if (text_equal(context_struct(inquiry->listing->type) ?: "", "__sk_buff"))
		return role_at(offset, SKB_DATA, SKB_DATA_END, SKB_DATA_META);
	return PACKET_NONE;
}

/* Returns the last step after `after` whose call may move the packet, or -1. */
static long voiding_call(const struct inquiry *inquiry, uint32_t after)
{
	return last_call_of(&inquiry->flow, after,
			    NAMES("bpf_xdp_adjust_*", "bpf_xdp_pull_data", "bpf_skb_store_bytes",
				  "bpf_skb_pull_data", "bpf_skb_adjust_room", "bpf_skb_change_head",
				  "bpf_skb_change_tail", "bpf_skb_change_proto", "bpf_skb_vlan_*",
				  "bpf_l?_csum_replace", "bpf_clone_redirect", "bpf_msg_p*_data",
				  "bpf_lwt_*", "bpf_store_hdr_opt", "bpf_tail_call",
				  "bpf_dynptr_write"));
}

/*
 * Does the same for a call of a global function. The path does not enter one, and it may call such
 * a helper.
 */
static long last_global_call(const struct inquiry *inquiry, uint32_t after)
{
	const struct moment *steps = inquiry->flow.steps.items;

	for (long step = (long)inquiry->step - 1; step > (long)after; step--)
		if (insn_is_subprogram_call(flow_insn(&inquiry->flow, step)) &&
		    steps[step + 1].insn == steps[step].insn + 1)
			return step;
	return -1;
}

/* Returns the outermost call after step `after` that `call` is nested in, or else `call` itself. */
static long outer_call(const struct inquiry *inquiry, long call, uint32_t after)
{
	for (;;) {
		long entry = flow_register(&inquiry->flow, call, BPF_REG_10)->step;

		if (entry <= (long)after || entry > call ||
		    !insn_is_subprogram_call(flow_insn(&inquiry->flow, entry - 1)))
			return call;
		call = entry - 1;
	}
}

bool examine_voided_packet(struct inquiry *inquiry)
{
	const struct value *origin = value_origin(inquiry->operand);
	long call;

	if (packet_role_of(inquiry, origin) == PACKET_NONE)
		return false;
	call = voiding_call(inquiry, origin->step);
	if (call < 0)
		call = last_global_call(inquiry, origin->step);
	if (call < 0)
		return false;
	/*
	 * The pointer has to be reloaded in its own function, so show the call that is made from
	 * there.
	 */
	call = outer_call(inquiry, call,
			  MAX(origin->step, inquiry_register(inquiry, BPF_REG_10)->step));
	mark_call(inquiry, NOTE_VOIDS_PACKET, call, "voider");
	return conclude(inquiry, CAUSE_PACKET_VOIDED);
}

/*
 * "p < end" also proves the byte at p, but the verifier ignores that for a pointer without an
 * offset.
 */
static int64_t bytes_covered(const struct condition *check)
{
	int64_t offset = (int32_t)check->subject->offset;

	return offset + (check->relation == BPF_JLT && offset > 0);
}

static bool is_length(const struct inquiry *inquiry, const struct value *value)
{
	const struct value *origin = value_origin(value);

	if (packet_role_of(inquiry, origin) == PACKET_END)
		return value != origin;
	return origin->kind == VALUE_LOADED && origin->from->kind == VALUE_CONTEXT &&
	       flow_insn(&inquiry->flow, origin->step)->off == SKB_LENGTH &&
	       text_equal(context_struct(inquiry->listing->type) ?: "", "__sk_buff");
}

static void keep_wider(const struct condition **kept, const struct condition *check)
{
	if (!*kept || bytes_covered(check) >= bytes_covered(*kept))
		*kept = check;
}

static void sort_check(const struct inquiry *inquiry, const struct condition *check,
		       const struct access *access, struct checks *checks)
{
	const struct value *base = access->pointer->base;
	bool has_passed = check->relation == BPF_JLE || check->relation == BPF_JLT;
	bool has_failed = check->relation == BPF_JGT || check->relation == BPF_JGE;

	if (check->subject->base != base) {
		if (has_passed && values_alike(&inquiry->flow, check->subject->base, base))
			keep_wider(&checks->of_twin, check);
		else if (has_passed)
			checks->of_other = check;
		return;
	}
	if (checks->voided > (long)check->other->step)
		checks->with_old_end = check;
	else if (has_passed)
		keep_wider(&checks->passed, check);
	else if (has_failed &&
		 bytes_covered(check) >= (int32_t)access->pointer->offset + access->offset)
		checks->failed = check;
}

static struct checks find_checks(const struct inquiry *inquiry, const struct access *access)
{
	struct checks checks = { .voided = voiding_call(inquiry, 0) };

	vector_for_each(condition, &inquiry->flow.conditions) {
		if (packet_role_of(inquiry, condition->other) == PACKET_END &&
		    packet_role_of(inquiry, value_origin(condition->subject)) == PACKET_DATA)
			sort_check(inquiry, condition, access, &checks);
		else if (is_length(inquiry, condition->subject))
			checks.of_length = condition;
	}
	return checks;
}

/* Sets the fact "end" to the expression that has to be compared with data_end. */
static void set_end(struct inquiry *inquiry)
{
	struct written_access written = written_access(inquiry);

	if (*written.index.text)
		finding_set(inquiry->finding, "end", "'&%s[%s] + 1'", written.array.text,
			    written.index.text);
	else if (*written.pointer.text)
		finding_set(inquiry->finding, "end", "'%s + 1'", written.pointer.text);
}

/* Names the pointer that a check compares with data_end, if possible as its line writes it. */
static struct name name_of_checked(const struct inquiry *inquiry, const struct condition *check,
				   uint32_t insn)
{
	struct graft_line line = listing_line(inquiry->listing, insn);
	struct name name =
		source_compared_with_end(&line, name_of_value(inquiry, check->other).text);

	return *name.text ? name : name_of_value(inquiry, check->subject);
}

static bool blame_check(struct inquiry *inquiry, enum cause cause, enum note note,
			const struct condition *check)
{
	struct mark *mark = mark_check(inquiry, note, check);

	mark->amount = bytes_covered(check);
	name_mark(mark, name_of_checked(inquiry, check, mark->insn));
	return conclude(inquiry, cause);
}

static bool blame_twin(struct inquiry *inquiry, const struct value *base,
		       const struct condition *check)
{
	const struct value *origin = value_origin(base);
	long voided = voiding_call(inquiry, check->step);

	if (voided >= 0) {
		mark_call(inquiry, NOTE_VOIDS_PACKET, voided, "voider");
		return blame_check(inquiry, CAUSE_PACKET_CHECK_VOIDED, NOTE_CHECK_IS_HERE, check);
	}
	if (origin == value_origin(check->subject))
		return blame_check(inquiry, CAUSE_PACKET_RECOMPUTED, NOTE_CHECK_IS_HERE, check);
	blame_check(inquiry, CAUSE_PACKET_READ_AGAIN, NOTE_CHECK_OF_OTHER_READ, check);
	mark_step(inquiry, NOTE_READ_AGAIN, origin->step);
	return true;
}

/* Whether the pointer is the checked one with variable amounts added. */
static bool derives_from(const struct value *pointer, const struct value *checked)
{
	while (pointer->kind == VALUE_COMPUTED && pointer->base != checked->base)
		pointer = pointer->from;
	return pointer->base == checked->base;
}

static bool blame_other(struct inquiry *inquiry, const struct value *base,
			const struct condition *check)
{
	if (value_origin(base) != value_origin(check->subject))
		return blame_twin(inquiry, base, check);
	if (!derives_from(base, check->subject))
		return blame_check(inquiry, CAUSE_PACKET_OTHER_CHECKED, NOTE_CHECK_OF_OTHER_OFFSET,
				   check);
	mark_step(inquiry, NOTE_ADDED_HERE, base->step);
	return blame_check(inquiry, CAUSE_PACKET_MOVED, NOTE_CHECK_OF_UNMOVED, check);
}

/* The verifier ignores a correct check only if the pointer's offset may not fit in 16 bits. */
static bool blame_offset(struct inquiry *inquiry, const struct value *base,
			 const struct condition *check)
{
	const struct value *index = address_in(&inquiry->flow, base, 0).index;
	uint64_t most = register_state_parse(check->subject->last_state).most;

	if (!index || most + bytes_covered(check) - 1 < UINT16_MAX - 1)
		return false;
	finding_set_name(inquiry->finding, "index",
			 name_of_value(inquiry, linear_of(&inquiry->flow, index).core).text);
	mark_step(inquiry, NOTE_ADDED_HERE, base->step);
	return blame_check(inquiry, CAUSE_PACKET_OFFSET_WIDE, NOTE_CHECK_IS_HERE, check);
}

static bool weigh_checks(struct inquiry *inquiry, const struct access *access, int64_t needed)
{
	struct checks checks = find_checks(inquiry, access);
	const struct value *base = access->pointer->base;

	if (checks.passed && bytes_covered(checks.passed) >= needed)
		return blame_offset(inquiry, base, checks.passed);
	if (checks.with_old_end) {
		mark_call(inquiry, NOTE_VOIDS_PACKET, checks.voided, "voider");
		return blame_check(inquiry, CAUSE_PACKET_END_VOIDED, NOTE_CHECK_IS_HERE,
				   checks.with_old_end);
	}
	if (checks.failed)
		return blame_check(inquiry, CAUSE_PACKET_CHECK_FAILED, NOTE_CHECK_FAILED,
				   checks.failed);
	if (checks.of_twin && bytes_covered(checks.of_twin) >= needed)
		return blame_twin(inquiry, base, checks.of_twin);
	if (checks.passed)
		return blame_check(inquiry, CAUSE_PACKET_CHECK_SHORT, NOTE_CHECK_COVERS,
				   checks.passed);
	if (checks.of_twin && voiding_call(inquiry, checks.of_twin->step) >= 0)
		return blame_twin(inquiry, base, checks.of_twin);
	if (checks.of_twin)
		return blame_check(inquiry, CAUSE_PACKET_CHECK_SHORT, NOTE_CHECK_COVERS,
				   checks.of_twin);
	if (checks.of_other)
		return blame_other(inquiry, base, checks.of_other);
	if (checks.of_length)
		return blame_check(inquiry, CAUSE_PACKET_BY_LENGTH, NOTE_CHECK_OF_LENGTH,
				   checks.of_length);
	return true;
}

bool examine_packet(struct inquiry *inquiry)
{
	struct access access = failing_access(inquiry);
	int64_t first = (int32_t)access.pointer->offset + access.offset;
	enum packet_role role = packet_role_of(inquiry, value_origin(access.pointer));

	if (role == PACKET_NONE)
		return false;
	/*
	 * The reason's offset differs from ours if the verifier has merged many passes of a loop
	 * into one.
	 */
	if (access.pointer->base->kind != VALUE_COMPUTED)
		first = reason_number(inquiry, " off=", first);
	set_bytes(inquiry, first, access.size);
	set_end(inquiry);
	finding_set_number(inquiry->finding, "first", first);
	finding_set_number(inquiry->finding, "size", access.size);
	if (first < 0 && access.pointer->base->kind != VALUE_COMPUTED)
		return conclude(inquiry, CAUSE_PACKET_BEFORE_START);
	if (role == PACKET_META)
		return conclude(inquiry, CAUSE_PACKET_METADATA);
	if (access.length)
		return conclude(inquiry, CAUSE_PACKET_LENGTH_VARIES);
	return weigh_checks(inquiry, &access, first + access.size);
}

bool examine_packet_write(struct inquiry *inquiry)
{
	if (text_equal(inquiry->callee, "bpf_dynptr_slice_rdwr"))
		finding_set_function(inquiry->finding, "instead", "bpf_dynptr_slice");
	return true;
}

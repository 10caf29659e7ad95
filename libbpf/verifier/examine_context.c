/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Examiners for mistakes at a program's two ends: how it takes its context and arguments, and what
 * it returns.
 */
#include <stdio.h>

#include "base/text.h"
#include "btf/find.h"
#include "insn/insn.h"
#include "verifier/inquiry.h"

const char *context_struct(enum bpf_prog_type type)
{
	switch (type) {
	case BPF_PROG_TYPE_SOCKET_FILTER:
	case BPF_PROG_TYPE_SCHED_CLS:
	case BPF_PROG_TYPE_SCHED_ACT:
	case BPF_PROG_TYPE_CGROUP_SKB:
	case BPF_PROG_TYPE_SK_SKB:
	case BPF_PROG_TYPE_LWT_IN:
	case BPF_PROG_TYPE_LWT_OUT:
	case BPF_PROG_TYPE_LWT_XMIT:
	case BPF_PROG_TYPE_LWT_SEG6LOCAL:
	case BPF_PROG_TYPE_FLOW_DISSECTOR:
		return "__sk_buff";
	case BPF_PROG_TYPE_XDP:
		return "xdp_md";
	case BPF_PROG_TYPE_KPROBE:
		return "pt_regs";
	case BPF_PROG_TYPE_PERF_EVENT:
		return "bpf_perf_event_data";
	case BPF_PROG_TYPE_RAW_TRACEPOINT:
		return "bpf_raw_tracepoint_args";
	case BPF_PROG_TYPE_CGROUP_SOCK:
		return "bpf_sock";
	case BPF_PROG_TYPE_CGROUP_SOCK_ADDR:
		return "bpf_sock_addr";
	case BPF_PROG_TYPE_CGROUP_SOCKOPT:
		return "bpf_sockopt";
	case BPF_PROG_TYPE_SOCK_OPS:
		return "bpf_sock_ops";
	case BPF_PROG_TYPE_SK_MSG:
		return "sk_msg_md";
	case BPF_PROG_TYPE_SK_REUSEPORT:
		return "sk_reuseport_md";
	case BPF_PROG_TYPE_SK_LOOKUP:
		return "bpf_sk_lookup";
	default:
		return NULL;
	}
}

/* Returns the macro that gives this kind of program its target's arguments, or "". */
static const char *unpacking_macro(const struct listing *listing)
{
	switch (listing->type) {
	case BPF_PROG_TYPE_KPROBE:
		if (text_starts_with(listing->section, "usdt"))
			return "BPF_USDT()";
		if (text_starts_with(listing->section, "ksyscall"))
			return "BPF_KSYSCALL()";
		return glob_matches("?ret*", listing->section) ? "BPF_KRETPROBE()" : "BPF_KPROBE()";
	case BPF_PROG_TYPE_TRACING:
		return text_starts_with(listing->section, "iter") ? "" : "BPF_PROG()";
	case BPF_PROG_TYPE_LSM:
	case BPF_PROG_TYPE_STRUCT_OPS:
	case BPF_PROG_TYPE_RAW_TRACEPOINT:
		return "BPF_PROG()";
	default:
		return "";
	}
}

/*
 * Returns the name of the struct that the program's first parameter points to, without its CO-RE
 * flavour.
 */
static struct name declared_context(const struct listing *listing)
{
	const struct btf_type *type = listing_prototype(listing, 0);
	struct name name = {};

	if (!type || !btf_vlen(type))
		return name;
	type = btf_skip(listing->btf, btf_params(type)->type, NULL);
	type = btf_is_ptr(type) ? btf_skip(listing->btf, type->type, NULL) : &btf_void;
	if (btf_is_struct(type))
		name = name_from(btf_name(listing->btf, type->name_off));
	name.text[btf_essential_length(name.text)] = '\0';
	return name;
}

static bool blame_context_type(struct inquiry *inquiry)
{
	const char *expected = context_struct(inquiry->listing->type);
	const char *macro = unpacking_macro(inquiry->listing);
	struct name declared = declared_context(inquiry->listing);

	/* On arm64 and s390 the registers are a struct user_pt_regs. */
	if (!*declared.text || (expected ? text_ends_with(declared.text, expected) : !*macro))
		return false;
	finding_set(inquiry->finding, "declared", "%s", declared.text);
	finding_set(inquiry->finding, "context", "%s", expected ?: "");
	finding_set(inquiry->finding, "macro", "%s", macro);
	return conclude(inquiry, CAUSE_CONTEXT_TYPE);
}

bool examine_parameter(struct inquiry *inquiry)
{
	finding_set_number(inquiry->finding, "offset", inquiry->insn->off);
	blame_context_type(inquiry);
	return true;
}

bool examine_context(struct inquiry *inquiry)
{
	enum bpf_prog_type type = inquiry->listing->type;
	int64_t offset = reason_number(inquiry, "access off=", 0);
	int64_t size = reason_number(inquiry, " size=", 0);
	bool is_skb = text_equal(context_struct(type) ?: "", "__sk_buff");

	finding_set_number(inquiry->finding, "offset", offset);
	finding_set_number(inquiry->finding, "size", size);
	if (blame_context_type(inquiry))
		return true;
	if (insn_is_store(inquiry->insn))
		return conclude(inquiry, CAUSE_CONTEXT_WRITE);
	if (type == BPF_PROG_TYPE_TRACEPOINT && offset >= 0 && offset < 8)
		return conclude(inquiry, CAUSE_CONTEXT_HEADER);
	if (type == BPF_PROG_TYPE_SOCKET_FILTER && (offset == SKB_DATA || offset == SKB_DATA_END))
		return conclude(inquiry, CAUSE_CONTEXT_NO_PACKET);
	if (size <= 0 || offset % size || (size != 4 && type == BPF_PROG_TYPE_XDP) ||
	    (size != 4 && is_skb && (offset == SKB_DATA || offset == SKB_DATA_END)))
		return conclude(inquiry, CAUSE_CONTEXT_WIDTH);
	return true;
}

bool examine_whole(struct inquiry *inquiry)
{
	if (matches_any(NAMES("bpf_*obj_drop*", "bpf_refcount_*"), inquiry->callee))
		finding_set_function(inquiry->finding, "finder", "container_of");
	return !insn_is_exit(inquiry->insn) || conclude(inquiry, CAUSE_RETURNS_WRONG_POINTER);
}

bool examine_moved_pointer(struct inquiry *inquiry)
{
	if (*inquiry->callee &&
	    text_starts_with(finding_fact(inquiry->finding, "got"), "untrusted_"))
		return examine_trust(inquiry);
	/*
	 * In a store to a kptr, the complaint is about the pointer that is stored, not the address.
	 */
	if (BPF_CLASS(inquiry->insn->code) == BPF_STX &&
	    strstr(finding_fact(inquiry->finding, "got"), "ptr_") &&
	    !value_was(value_origin(inquiry->operand), "*ptr_*"))
		inquiry_focus(inquiry, inquiry->insn->src_reg);
	if (inquiry->operand->kind == VALUE_COMPUTED)
		mark_step(inquiry, NOTE_OFFSET_ADDED, inquiry->operand->step);
	if (text_equal(finding_fact(inquiry->finding, "got"), "ctx"))
		return examine_context_as_memory(inquiry) || conclude(inquiry, CAUSE_CONTEXT_MOVED);
	if (strstr(finding_fact(inquiry->finding, "got"), "_or_null"))
		return conclude(inquiry, CAUSE_MAY_BE_NULL) && examine_null(inquiry);
	if (BPF_CLASS(inquiry->insn->code) == BPF_LDX)
		return conclude(inquiry, CAUSE_STRUCT_INDEXED);
	return examine_whole(inquiry);
}

bool examine_trap(struct inquiry *inquiry)
{
	struct graft_line line = listing_line(inquiry->listing, inquiry->finding->insn);

	return !text_ends_with(source_call(&line).text, "_trap") ||
	       conclude(inquiry, CAUSE_WRITTEN_TRAP);
}

bool examine_unset_register(struct inquiry *inquiry)
{
	const struct btf_type *prototype =
		listing_prototype(inquiry->listing, inquiry->finding->insn);
	int reg = inquiry->reg;

	/* bpf_tail_call() is declared with a result, but the verifier leaves R0 unset after it. */
	if (prototype && prototype->type &&
	    text_equal(value_callee(&inquiry->flow, inquiry->operand), "bpf_tail_call")) {
		mark_origin(inquiry, inquiry->operand);
		return conclude(inquiry, CAUSE_UNSET_RESULT);
	}
	if (insn_is_exit(inquiry->insn))
		return conclude(inquiry, prototype && !prototype->type ? CAUSE_RETURNS_VOID
								       : CAUSE_RETURNS_NOTHING);
	prototype = listing_prototype(inquiry->listing, 0);
	if (!has_path(inquiry) || !prototype || reg < BPF_REG_2 || reg > (int)btf_vlen(prototype) ||
	    inquiry->operand != flow_register(&inquiry->flow, 0, reg))
		return true;
	finding_set_function(inquiry->finding, "function", inquiry->listing->functions.items->name);
	finding_set_number(inquiry->finding, "count", btf_vlen(prototype));
	finding_set_number(inquiry->finding, "register", reg);
	finding_set(inquiry->finding, "macro", "%s", unpacking_macro(inquiry->listing));
	return conclude(inquiry, CAUSE_EXTRA_PARAMETER);
}

/* Parses "[0, 1]" or, before Linux 6.8, the known and unknown bits, as in "(0x0; 0x1)". */
static bool read_range(const char *text, long long *least, long long *most)
{
	char *rest;

	if (*text != '[' && *text != '(')
		return false;
	*least = strtoll(text + 1, &rest, 0);
	if (!*rest)
		return false;
	*most = strtoll(rest + 1, NULL, 0) | (*text == '(' ? *least : 0);
	return true;
}

static bool returns_pointer(const struct inquiry *inquiry)
{
	const struct btf_type *prototype =
		listing_prototype(inquiry->listing, inquiry->finding->insn);

	return inquiry->listing->type == BPF_PROG_TYPE_STRUCT_OPS && prototype &&
	       btf_is_ptr(btf_skip(inquiry->listing->btf, prototype->type, NULL));
}

bool examine_return(struct inquiry *inquiry)
{
	const char *range = strstr(inquiry->log->reason, "should have been in ");
	const struct value *value;
	long long least, most;

	inquiry_focus(inquiry, *inquiry->callee ? BPF_REG_1 : BPF_REG_0);
	value = inquiry->operand;
	mark_origin(inquiry, value);
	/* Some struct_ops hooks must return a kernel pointer. */
	if (!range && inquiry->listing->type == BPF_PROG_TYPE_STRUCT_OPS &&
	    strstr(finding_fact(inquiry->finding, "got"), "ptr_"))
		return conclude(inquiry, CAUSE_RETURNS_WRONG_POINTER);
	if (!range)
		return true;
	if (!read_range(range + strlen("should have been in "), &least, &most))
		return false;
	finding_set(inquiry->finding, "range", least == most ? "%lld" : "%lld to %lld", least,
		    most);
	/*
	 * A 32-bit move zero-extends a negative int, and older kernels then see a large number.
	 * Show the int.
	 */
	if (value->kind == VALUE_CONSTANT)
		finding_set_number(inquiry->finding, "number",
				   value->offset > 0 && value->offset <= UINT32_MAX
					   ? (int32_t)value->offset
					   : value->offset);
	/* Where a pointer is due, the verifier's range has only 0, but a pointer is allowed too. */
	if (insn_is_exit(inquiry->insn) && returns_pointer(inquiry) &&
	    value->kind == VALUE_CONSTANT)
		return conclude(inquiry, CAUSE_RETURNS_WRONG_POINTER);
	return true;
}

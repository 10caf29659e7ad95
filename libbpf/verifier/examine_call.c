/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Examiners for a refused call: either the program may not make it, or an argument is wrong. Those
 * for kernels that lack a feature are here too.
 */
#include <stdio.h>

#include "base/text.h"
#include "insn/insn.h"
#include "kernel/names.h"
#include "kernel/version.h"
#include "verifier/features.h"
#include "verifier/inquiry.h"

bool is_number(const char *type)
{
	return text_equal(type, "scalar") || text_equal(type, "inv");
}

static bool is_kernel_pointer(const char *type)
{
	return strstr(type, "ptr_") && !text_starts_with(type, "map_ptr") &&
	       !text_starts_with(type, "dynptr");
}

static enum cause cause_of_distrust(const struct inquiry *inquiry, const struct value *origin)
{
	if (origin->kind == VALUE_LOADED && origin->from->kind == VALUE_CONTEXT)
		return CAUSE_UNTRUSTED_ARGUMENT;
	return reason_has(inquiry, "rcu") ? CAUSE_UNPROTECTED : CAUSE_UNTRUSTED;
}

/* A kfunc or helper has refused a pointer as not trusted, or as not a kernel object at all. */
bool examine_trust(struct inquiry *inquiry)
{
	const struct value *origin = value_origin(inquiry->operand);
	struct register_state state = register_state_parse(inquiry->operand->last_state);

	if (*finding_fact(inquiry->finding, "got"))
		text_copy(state.type, sizeof(state.type), finding_fact(inquiry->finding, "got"));
	if (examine_invalidation(inquiry) || examine_lost_protection(inquiry))
		return true;
	if (glob_matches("bpf_*obj_drop*", inquiry->callee)) {
		conclude(inquiry, CAUSE_NODE_NOT_OWNED);
	} else if (text_starts_with(inquiry->callee, "bpf_refcount_")) {
		conclude(inquiry, CAUSE_NODE_NOT_LIVE);
	} else if (released_register(inquiry->callee) == inquiry->reg) {
		conclude(inquiry, CAUSE_NOT_OWNED);
	} else {
		finding_set(inquiry->finding, "got", "%s", state.type);
		if (text_equal(value_callee(&inquiry->flow, inquiry->operand),
			       "bpf_get_current_task"))
			finding_set_function(inquiry->finding, "instead",
					     "bpf_get_current_task_btf");
		conclude(inquiry, *state.type && !is_kernel_pointer(state.type)
					  ? CAUSE_UNTYPED
					  : cause_of_distrust(inquiry, origin));
	}
	mark_origin(inquiry, origin);
	return true;
}

static enum cause cause_of_mismatch(const char *got, const char *wanted, bool wants_memory)
{
	if (text_equal(wanted, "map_ptr"))
		return CAUSE_NOT_A_MAP;
	if (text_equal(wanted, "ctx"))
		return CAUSE_NOT_THE_CONTEXT;
	/* Linux 5.10 has no separate type for a ring buffer reservation, and calls it "mem". */
	if (text_equal(wanted, "ringbuf_mem") || text_equal(wanted, "alloc_mem") ||
	    text_equal(wanted, "mem"))
		return CAUSE_NOT_RESERVED;
	if (text_starts_with(wanted, "percpu_"))
		return CAUSE_NOT_PER_CPU;
	if (wants_memory && is_number(got))
		return CAUSE_NUMBER_FOR_MEMORY;
	return wants_memory ? CAUSE_FOREIGN_MEMORY : CAUSE_ARGUMENT_TYPE;
}

/* Whether the type is the "_or_null" form of one that the call expects. */
static bool would_do_unless_null(const struct inquiry *inquiry, const char *type)
{
	const char *suffix = strstr(type, "or_null"),
		   *expected = strstr(inquiry->log->reason, "expected=");

	if (!suffix || suffix == type || text_starts_with(type, "untrusted_"))
		return false;
	for (const char *at = expected; (at = strpbrk(at, "= ")); at++)
		if (strncmp(at + 1, type, suffix - type - 1) == 0)
			return true;
	return false;
}

/* Copying the data first is a fix only for a helper that does not write to its argument. */
static bool only_reads(const char *callee)
{
	static const char *const readers[] = {
		"bpf_map_lookup_*",
		"bpf_map_update_elem",
		"bpf_map_delete_elem",
		"bpf_map_push_elem",
		"bpf_*_output",
		"bpf_*_store_bytes",
		"bpf_strncmp",
		"bpf_csum_diff",
		"bpf_trace_*printk",
		"bpf_seq_*",
		"bpf_dynptr_write",
		"bpf_probe_write_user",
		NULL,
	};

	return matches_any(readers, callee);
}

/* The size of a dynptr slice must be a constant, so no bounds check would help. */
bool examine_slice_size(struct inquiry *inquiry)
{
	if (!text_starts_with(inquiry->callee, "bpf_dynptr_slice") || inquiry->reg != BPF_REG_4)
		return false;
	return inquiry->operand->kind != VALUE_CONSTANT;
}

/*
 * Whether the call wants a per-CPU pointer that the operand never was. If so, it does not matter
 * that the operand is no longer valid.
 */
static bool was_never_per_cpu(const struct inquiry *inquiry, const char *wanted)
{
	return text_starts_with(wanted, "percpu_") &&
	       !value_was(value_origin(inquiry->operand), "*percpu_*");
}

static void advise_on_memory(struct inquiry *inquiry)
{
	struct finding *finding = inquiry->finding;

	if (only_reads(inquiry->callee) &&
	    !text_starts_with(finding_fact(finding, "got"), "map_ptr"))
		finding_set_function(finding, "reader", inquiry->callee);
	/*
	 * For an uninitialised pointer the compiler does not set R1, which then still holds the
	 * context.
	 */
	if (inquiry->operand->kind == VALUE_CONTEXT && inquiry->reg == BPF_REG_1 &&
	    !strpbrk(finding_fact(finding, "value"), "&->") &&
	    !strstr(finding_fact(finding, "value"), "ctx"))
		finding_set(finding, "unset", "%s", finding_fact(finding, "value"));
}

/*
 * The context was passed where a helper wants memory. Newer kernels complain about its offset
 * first. A helper takes a real context only as its first argument.
 */
bool examine_context_as_memory(struct inquiry *inquiry)
{
	if (!insn_is_helper_call(inquiry->insn) || inquiry->reg < 0 ||
	    (inquiry->reg == BPF_REG_1 &&
	     !matches_any(NAMES("bpf_probe_read*", "bpf_copy_from_*", "bpf_str*", "bpf_csum_diff",
				"bpf_get_current_comm"),
			  inquiry->callee)))
		return false;
	advise_on_memory(inquiry);
	return conclude(inquiry, CAUSE_FOREIGN_MEMORY);
}

/* Handles "type=X expected=Y", the verifier's general complaint about an argument. */
bool examine_argument(struct inquiry *inquiry)
{
	const char *got = finding_fact(inquiry->finding, "got");
	const char *wanted = finding_fact(inquiry->finding, "wanted");
	/*
	 * The verifier says just "fp" for any memory, and for whatever a kfunc's argument should
	 * have been.
	 */
	bool wants_memory =
		reason_has(inquiry, "expected=fp, pkt") ||
		reason_has(inquiry, "expected=fp, map_") ||
		reason_has(inquiry, "memory, len pair") ||
		(text_equal(got, "ctx") && text_ends_with(inquiry->log->reason, "expected=fp") &&
		 insn_is_helper_call(inquiry->insn));
	enum cause cause = cause_of_mismatch(got, wanted, wants_memory);

	if (would_do_unless_null(inquiry, got))
		return conclude(inquiry, CAUSE_MAY_BE_NULL) && examine_null(inquiry);
	if (is_number(got) && !was_never_per_cpu(inquiry, wanted) && examine_lost_pointer(inquiry))
		return true;
	if (is_kernel_pointer(wanted) && cause != CAUSE_NOT_PER_CPU)
		return examine_trust(inquiry);
	mark_origin(inquiry, inquiry->operand);
	if (reason_has(inquiry, "expected=fp, dynptr_ptr"))
		return conclude(inquiry, CAUSE_DYNPTR_PLACE);
	if (text_equal(wanted, "fp") && !insn_is_helper_call(inquiry->insn))
		finding_set(inquiry->finding, "wanted", "%s", "");
	advise_on_memory(inquiry);
	/*
	 * A pointer that was invalidated is a number only to the verifier, so do not call it one.
	 */
	if (cause == CAUSE_NOT_PER_CPU && is_number(got) &&
	    value_origin(inquiry->operand)->is_pointer)
		finding_set(inquiry->finding, "got", "%s", "");
	if (wants_memory && text_equal(got, "ptr_") && reason_has(inquiry, "trusted_ptr_"))
		finding_set(inquiry->finding, "got", "untrusted_ptr_");
	return conclude(inquiry, cause);
}

/* The reason does not name the node to remove, which is the argument after the root. */
bool examine_removal(struct inquiry *inquiry)
{
	inquiry_focus(inquiry, BPF_REG_2);
	if (text_starts_with(register_state_parse(inquiry->operand->last_state).type, "untrusted_"))
		return examine_trust(inquiry);
	return examine_released(inquiry);
}

/*
 * Declines the rule for types that plain words would blur, since those do not say that a pointer
 * may be NULL or how far it is trusted.
 */
bool examine_global_argument(struct inquiry *inquiry)
{
	const char *got = finding_fact(inquiry->finding, "got");

	if (would_do_unless_null(inquiry, got))
		return conclude(inquiry, CAUSE_MAY_BE_NULL) && examine_null(inquiry);
	if (reason_has(inquiry, "expected=fp"))
		finding_set(inquiry->finding, "memory", "a variable or a map's value");
	else if (reason_has(inquiry, "expected=ptr_, trusted_ptr_"))
		finding_set(inquiry->finding, "tag", "__arg_trusted");
	return text_starts_with(got, "untrusted_") ||
	       (!strstr(got, "or_null") && !is_kernel_pointer(got));
}

bool examine_map_type(struct inquiry *inquiry)
{
	static const char *const suitable[][2] = {
		{ "bpf_ringbuf_*", "BPF_MAP_TYPE_RINGBUF" },
		{ "bpf_user_ringbuf_*", "BPF_MAP_TYPE_USER_RINGBUF" },
		{ "bpf_perf_event_*", "BPF_MAP_TYPE_PERF_EVENT_ARRAY" },
		{ "bpf_tail_call", "BPF_MAP_TYPE_PROG_ARRAY" },
		{ "bpf_get_stackid", "BPF_MAP_TYPE_STACK_TRACE" },
		{ "bpf_redirect_map", "BPF_MAP_TYPE_DEVMAP, DEVMAP_HASH, CPUMAP or XSKMAP" },
		{ "bpf_map_p*_elem", "BPF_MAP_TYPE_QUEUE or STACK" },
		{ "bpf_s*_hash*", "BPF_MAP_TYPE_SOCKHASH" },
		{ "bpf_msg_redirect_hash", "BPF_MAP_TYPE_SOCKHASH" },
		{ "bpf_*_redirect_map", "BPF_MAP_TYPE_SOCKMAP" },
	};
	const struct listed_symbol *map = map_of_call(inquiry, inquiry->step);

	finding_set_name(inquiry->finding, "map", map ? map->name : NULL);
	finding_set(
		inquiry->finding, "kind", "%s",
		map_type_name(reason_number(inquiry, "map_type ", map ? map->map_type : UINT32_MAX))
				.name
			?: "");
	for (size_t i = 0; i < ARRAY_SIZE(suitable); i++)
		if (glob_matches(suitable[i][0], inquiry->callee))
			finding_set(inquiry->finding, "suitable", "%s", suitable[i][1]);
	return true;
}

/* Older kernels report a tail call through the wrong type of map as a fault of their own. */
bool examine_tail_call_map(struct inquiry *inquiry)
{
	return text_equal(inquiry->callee, "bpf_tail_call") && examine_map_type(inquiry);
}

bool examine_hook(struct inquiry *inquiry)
{
	if (text_equal(inquiry->callee, "bpf_d_path"))
		finding_set(
			inquiry->finding, "hooks",
			"programs on a few of the kernel's functions, such as security_file_open(), and in newer kernels from iterators and the LSM hooks that may sleep");
	else if (reason_has(inquiry, "bpf_lsm, bpf_iter and sleepable"))
		finding_set(inquiry->finding, "hooks",
			    "LSM programs, iterators and sleepable programs such as fentry.s");
	return true;
}

bool examine_sockmap(struct inquiry *inquiry)
{
	if (inquiry->listing->type == BPF_PROG_TYPE_SOCK_OPS &&
	    text_equal(inquiry->callee, "bpf_map_update_elem"))
		finding_set(inquiry->finding, "adder",
			    "bpf_sock_map_update() or bpf_sock_hash_update()");
	return true;
}

static bool may_call(const struct inquiry *inquiry, enum bpf_prog_type type, uint32_t helper)
{
	return inquiry->host->may_call && inquiry->host->may_call(type, helper);
}

static void find_substitute(struct inquiry *inquiry, int32_t helper)
{
	static const uint16_t substitutes[][2] = {
		{ BPF_FUNC_skb_load_bytes, BPF_FUNC_xdp_load_bytes },
		{ BPF_FUNC_skb_store_bytes, BPF_FUNC_xdp_store_bytes },
		{ BPF_FUNC_xdp_load_bytes, BPF_FUNC_skb_load_bytes },
		{ BPF_FUNC_xdp_store_bytes, BPF_FUNC_skb_store_bytes },
		{ BPF_FUNC_xdp_adjust_tail, BPF_FUNC_skb_change_tail },
		{ BPF_FUNC_skb_change_tail, BPF_FUNC_xdp_adjust_tail },
		{ BPF_FUNC_probe_read, BPF_FUNC_probe_read_kernel },
		{ BPF_FUNC_probe_read_str, BPF_FUNC_probe_read_kernel_str },
		{ BPF_FUNC_ktime_get_coarse_ns, BPF_FUNC_ktime_get_ns },
		{ BPF_FUNC_redirect_map, BPF_FUNC_redirect },
	};

	for (size_t i = 0; i < ARRAY_SIZE(substitutes); i++)
		if (substitutes[i][0] == helper &&
		    may_call(inquiry, inquiry->listing->type, substitutes[i][1]))
			finding_set_function(inquiry->finding, "instead",
					     helper_name(substitutes[i][1]).name);
}

static void list_callers(struct inquiry *inquiry, int32_t helper)
{
	enum { SHOWN = 4 };
	char list[FACT_SIZE] = "";
	struct text_writer writer = { list, sizeof(list) };
	int found = 0;

	for (uint32_t type = 1; program_type_name(type).name && found < SHOWN; type++)
		if (type != inquiry->listing->type && may_call(inquiry, type, helper))
			text_put(&writer, "%s%s", found++ ? ", " : "",
				 program_type_name(type).name);
	finding_set(inquiry->finding, "callers", "%s", list);
}

static bool may_sleep(int32_t helper)
{
	return helper == BPF_FUNC_copy_from_user || helper == BPF_FUNC_copy_from_user_task ||
	       helper == BPF_FUNC_ima_inode_hash || helper == BPF_FUNC_ima_file_hash;
}

bool examine_helper(struct inquiry *inquiry)
{
	int32_t helper = inquiry->insn->imm;

	if (!insn_is_helper_call(inquiry->insn) || !*inquiry->callee)
		return false;
	if (inquiry->host->is_locked_down && text_starts_with(inquiry->callee, "bpf_probe_read") &&
	    !strstr(inquiry->callee, "_user"))
		return conclude(inquiry, CAUSE_HELPER_LOCKED_DOWN);
	if (may_sleep(helper) && !inquiry->listing->sleepable)
		return conclude(inquiry, CAUSE_SLEEPS) && examine_sleep(inquiry);
	if (examine_privileges(inquiry))
		return conclude(inquiry, CAUSE_HELPER_DISTRUSTED);
	if (helper == BPF_FUNC_override_return)
		return conclude(inquiry, CAUSE_HELPER_OVERRIDE);
	/* Probing for these helpers would make the kernel print a warning or turn tracing on. */
	if (helper == BPF_FUNC_probe_write_user)
		return conclude(inquiry, CAUSE_HELPER_WRITES_USER);
	if (helper == BPF_FUNC_trace_printk || helper == BPF_FUNC_trace_vprintk)
		return true;
	find_substitute(inquiry, helper);
	/* The program types that may call this helper cannot be probed, as they need a target. */
	if (helper == BPF_FUNC_d_path)
		finding_set(inquiry->finding, "callers", "fentry or lsm");
	else
		list_callers(inquiry, helper);
	return true;
}

bool examine_license(struct inquiry *inquiry)
{
	finding_set(inquiry->finding, "license", "%s", inquiry->listing->license);
	return !*inquiry->listing->license || conclude(inquiry, CAUSE_WRONG_LICENSE);
}

bool examine_privileges(struct inquiry *inquiry)
{
	if (!inquiry->host->obstacle)
		return false;
	finding_set(inquiry->finding, "obstacle", "%s", inquiry->host->obstacle);
	finding_set(inquiry->finding, "remedy", "%s", inquiry->host->remedy);
	return true;
}

static struct name this_kernel(const struct inquiry *inquiry)
{
	uint32_t version = inquiry->host->version;
	struct name name;

	snprintf(name.text, sizeof(name.text), "this kernel (%u.%u)", version >> 16,
		 version >> 8 & 0xff);
	return name;
}

bool examine_section_age(struct inquiry *inquiry)
{
	struct name name;
	struct feature feature = feature_of_section(inquiry->listing, &name);

	inquiry->finding->insn = 0;
	set_lack(inquiry->finding, this_kernel(inquiry).text, feature.name, feature.since);
	return feature.since > inquiry->host->version;
}

/*
 * An old kernel cannot name a feature that it lacks, and often complains before it has logged any
 * instruction. So search the program for one that is too new.
 */
bool examine_age(struct inquiry *inquiry)
{
	for (uint32_t at = 0; at < inquiry->listing->count; at++) {
		struct feature feature = feature_at(inquiry->listing, at);

		if (feature.name && feature.since > inquiry->host->version &&
		    (has_path(inquiry) ? at == inquiry->finding->insn
				       : !feature.helper || feature.counts_when_dead)) {
			blame_feature(inquiry->finding, inquiry->listing, at,
				      this_kernel(inquiry).text);
			return true;
		}
	}
	return false;
}

bool examine_target(struct inquiry *inquiry)
{
	const char *target = strchr(inquiry->listing->section, '/');

	finding_set_name(inquiry->finding, "section", target ? target + 1 : NULL);
	if (reason_has(inquiry, "The function "))
		finding_set(inquiry->finding, "instead", "a kprobe");
	if (inquiry->listing->sleepable && reason_has(inquiry, "unsupported member"))
		finding_set(inquiry->finding, "suffix", ".s");
	return true;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells which Linux version introduced an instruction, a kfunc or a kind of section. kernel/names.h
 * has the versions of helpers and program types.
 */
#include "verifier/features.h"

#include <stdio.h>

#include "base/text.h"
#include "insn/insn.h"
#include "kernel/names.h"
#include "kernel/version.h"

enum { CALLBACK_REACH = 64 };

static bool takes_callback(int32_t helper)
{
	return helper == BPF_FUNC_loop || helper == BPF_FUNC_for_each_map_elem ||
	       helper == BPF_FUNC_timer_set_callback || helper == BPF_FUNC_find_vma ||
	       helper == BPF_FUNC_user_ringbuf_drain;
}

/*
 * Returns the call that takes the callback whose address `insn` loads, or `insn` itself if none is
 * near.
 */
static uint32_t user_of_callback(const struct listing *listing, uint32_t insn)
{
	for (uint32_t at = insn; at < insn + CALLBACK_REACH; at++)
		if (insn_is_helper_call(listing_insn(listing, at)) &&
		    takes_callback(listing_insn(listing, at)->imm))
			return at;
	return insn;
}

/*
 * Returns the version of the first kfunc of the name's family. An unlisted kfunc needs at least
 * Linux 5.13, as all do.
 */
static uint32_t kfunc_since(const char *name)
{
	static const struct {
		const char *pattern;
		uint32_t since;
	} families[] = {
		{ "bpf_obj_*", LINUX(6, 2) },	       { "bpf_list_*", LINUX(6, 2) },
		{ "bpf_rcu_read_*", LINUX(6, 2) },     { "bpf_task_*", LINUX(6, 2) },
		{ "bpf_cgroup_*", LINUX(6, 2) },       { "bpf_rdonly_cast", LINUX(6, 2) },
		{ "bpf_cast_to_kern_*", LINUX(6, 2) }, { "bpf_rbtree_*", LINUX(6, 3) },
		{ "bpf_cpumask_*", LINUX(6, 3) },      { "bpf_xdp_metadata_*", LINUX(6, 3) },
		{ "bpf_dynptr_*", LINUX(6, 4) },       { "bpf_iter_num_*", LINUX(6, 4) },
		{ "bpf_refcount_*", LINUX(6, 4) },     { "bpf_iter_task_*", LINUX(6, 7) },
		{ "bpf_iter_css_*", LINUX(6, 7) },     { "bpf_throw", LINUX(6, 7) },
		{ "bpf_percpu_obj_*", LINUX(6, 7) },   { "bpf_arena_*", LINUX(6, 9) },
		{ "bpf_wq_*", LINUX(6, 10) },	       { "bpf_preempt_*", LINUX(6, 10) },
		{ "scx_bpf_*", LINUX(6, 12) },	       { "bpf_local_irq_*", LINUX(6, 14) },
		{ "bpf_res_spin_*", LINUX(6, 15) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		if (glob_matches(families[i].pattern, name))
			return families[i].since;
	return LINUX(5, 13);
}

static struct feature feature_of_helper(const struct listing *listing, uint32_t at)
{
	int32_t helper = listing_insn(listing, at)->imm;
	const char *line = listing_line(listing, at).text;
	struct feature feature = { helper_name(helper).name, helper_name(helper).since,
				   .helper = helper };

	if (helper == BPF_FUNC_trace_vprintk && *line && !strstr(line, feature.name)) {
		feature.instead =
			"give bpf_printk() at most three values, as it calls that helper for more";
		feature.is_implicit = true;
	}
	return feature;
}

static struct feature feature_of_call(const struct listing *listing, uint32_t at)
{
	const struct bpf_insn *insn = listing_insn(listing, at);
	const char *callee = listing_callee(listing, at);

	if (insn->src_reg == BPF_PSEUDO_KFUNC_CALL)
		return (struct feature){ .name = callee, kfunc_since(callee) };
	if (insn->src_reg == BPF_PSEUDO_CALL)
		return (struct feature){ .name = "calls of BPF functions",
					 LINUX(4, 16),
					 "make them __always_inline",
					 true };
	return feature_of_helper(listing, at);
}

/* Besides the source's variables, the data sections hold format strings and other literals. */
static struct feature feature_of_data(const struct listing *listing, uint32_t at)
{
	const struct listed_symbol *symbol = listing_symbol(listing, at);
	struct feature feature = { .name = "global variables", LINUX(5, 2), "use a map", true };
	const char *variable;

	if (!symbol || !text_starts_with(symbol->name, ".rodata") || !listing->btf)
		return feature;
	variable = listing_extent(listing, symbol->value_type_id, symbol->offset, 0, "").name;
	if (!variable) {
		feature.name = "a literal that the compiler stores as global data";
		feature.instead = "build the value in a local variable";
		feature.is_implicit = true;
	} else if (strstr(variable, "__bpf_format") || strstr(variable, "____fmt")) {
		/* The second name is in objects that were built with libbpf's headers. */
		feature.name = "the global data that holds bpf_printk()'s format";
		feature.instead = "compile with -DBPF_NO_GLOBAL_DATA";
		feature.is_implicit = true;
	}
	return feature;
}

static struct feature feature_of_wide_load(const struct listing *listing, uint32_t at)
{
	const struct listed_symbol *symbol = listing_symbol(listing, at);
	const struct bpf_insn *user;

	if (symbol && symbol->is_weak)
		return (struct feature){};
	switch (listing_insn(listing, at)->src_reg) {
	case BPF_PSEUDO_MAP_VALUE:
		return feature_of_data(listing, at);
	case BPF_PSEUDO_BTF_ID:
		return (struct feature){ .name = "typed ksyms", LINUX(5, 10), NULL, true };
	case BPF_PSEUDO_FUNC:
		user = listing_insn(listing, user_of_callback(listing, at));
		return (struct feature){ .name = "callbacks",
					 LINUX(5, 13),
					 NULL,
					 true,
					 insn_is_call(user) ? user->imm : 0 };
	default:
		return (struct feature){};
	}
}

static struct feature feature_of_atomic(const struct bpf_insn *insn)
{
	enum { ORDERED = 0x100 };

	if (insn->imm & ORDERED)
		return (struct feature){ .name = "load-acquire and store-release", LINUX(6, 15) };
	if (insn->imm == BPF_ADD)
		return (struct feature){};
	if (insn->imm == (BPF_ADD | BPF_FETCH))
		return (struct feature){
			.name = "atomic additions that fetch the old value",
			LINUX(5, 12),
			"ignore the result and compile with -mcpu=v2, as clang 20 and later fetch it by default",
			true,
			.is_implicit = true
		};
	return (struct feature){
		.name = "atomic operations other than a plain addition",
		LINUX(5, 12),
		"only add, with __atomic_fetch_add(&n, 1, __ATOMIC_RELAXED), and ignore the result",
		true
	};
}

static struct feature feature_of_version_4(bool has_own_opcode)
{
	return (struct feature){ .name = "the instructions of -mcpu=v4",
				 LINUX(6, 6),
				 "compile with -mcpu=v3",
				 has_own_opcode,
				 .is_implicit = true };
}

struct feature feature_at(const struct listing *listing, uint32_t at)
{
	const struct bpf_insn *insn = listing_insn(listing, at);
	int class = BPF_CLASS(insn->code);

	if (insn_is_call(insn))
		return feature_of_call(listing, at);
	if (insn_is_wide_load(insn))
		return feature_of_wide_load(listing, at);
	if (class == BPF_STX && BPF_MODE(insn->code) == BPF_ATOMIC)
		return feature_of_atomic(insn);
	if (insn->code == (BPF_JMP | BPF_JCOND))
		return (struct feature){ .name = "may_goto, behind can_loop and cond_break",
					 LINUX(6, 9),
					 "give the loop a constant bound",
					 true };
	if (insn->code == (BPF_JMP | BPF_JA | BPF_X))
		return (struct feature){ .name = "indirect jumps, behind jump tables",
					 LINUX(6, 19),
					 "compile with -fno-jump-tables",
					 true,
					 .is_implicit = true };
	if (insn->code == (BPF_ALU64 | BPF_MOV | BPF_X) && insn->off == 1)
		return (struct feature){ .name = "arena pointers", LINUX(6, 9) };
	if ((class == BPF_LDX && BPF_MODE(insn->code) == BPF_MEMSX) ||
	    insn->code == (BPF_JMP32 | BPF_JA) || insn->code == (BPF_ALU64 | BPF_END))
		return feature_of_version_4(true);
	if (insn_is_arithmetic(insn) && insn->off)
		return feature_of_version_4(false);
	if (class == BPF_JMP32)
		return (struct feature){
			.name = "the 32-bit jumps of -mcpu=v3",
			LINUX(5, 1),
			"compile with -mcpu=v2, as clang 20 and later default to v3",
			true,
			.is_implicit = true
		};
	return (struct feature){};
}

uint32_t sleepable_since(const struct listing *listing)
{
	if (listing->type == BPF_PROG_TYPE_TRACEPOINT ||
	    listing->type == BPF_PROG_TYPE_RAW_TRACEPOINT ||
	    (listing->type == BPF_PROG_TYPE_TRACING && listing->attach_type == BPF_TRACE_RAW_TP))
		return LINUX(7, 2);
	return listing->type == BPF_PROG_TYPE_KPROBE ? LINUX(6, 0) : LINUX(5, 10);
}

struct feature feature_of_section(const struct listing *listing, struct name *name)
{
	struct kernel_name type = program_type_name(listing->type);
	struct kernel_name attach = attach_type_name(listing->attach_type);
	struct feature feature = { .name = name->text, type.since };

	snprintf(name->text, sizeof(name->text), "the program type %s", type.name ?: "");
	/* A struct_ops program has the index of its member in place of an attach type. */
	if (listing->attach_type && listing->type != BPF_PROG_TYPE_STRUCT_OPS &&
	    attach.since > feature.since) {
		snprintf(name->text, sizeof(name->text), "the attach type %s", attach.name);
		feature.since = attach.since;
	}
	if (listing->sleepable && sleepable_since(listing) > feature.since) {
		snprintf(name->text, sizeof(name->text), "the sleepable form of SEC(\"%.*s\")",
			 (int)strcspn(listing->section, "./"), listing->section);
		feature.since = sleepable_since(listing);
	}
	return feature;
}

void set_lack(struct finding *finding, const char *kernel, const char *name, uint32_t since)
{
	finding_set(finding, "kernel", "%s", kernel);
	finding_set(finding, "name", "%s", name);
	if (since)
		finding_set(finding, "since", "%u.%u", since >> 16, since >> 8 & 0xff);
}

void blame_feature(struct finding *finding, const struct listing *listing, uint32_t insn,
		   const char *kernel)
{
	struct feature feature = feature_at(listing, insn);
	struct kernel_name helper = helper_name(feature.helper);

	finding_set(finding, "instead", "%s", feature.instead ?: "");
	if (!helper.name) {
		finding->cause = CAUSE_INSTRUCTION_MISSING;
		finding->insn = insn;
		set_lack(finding, kernel, feature.name, feature.since);
		return;
	}
	finding->cause = feature.counts_when_dead ? CAUSE_CALLBACK_MISSING : CAUSE_HELPER_MISSING;
	finding->insn = feature.counts_when_dead ? user_of_callback(listing, insn) : insn;
	set_lack(finding, kernel, helper.name, helper.since);
	finding_set(finding, "enumerator", "BPF_FUNC_%s", helper.name + strlen("bpf_"));
}

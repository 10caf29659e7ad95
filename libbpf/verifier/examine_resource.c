/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Examiners for operations that must come in pairs: acquiring and releasing references, locks and
 * critical sections.
 */
#include <stdio.h>

#include "base/text.h"
#include "insn/insn.h"
#include "verifier/features.h"
#include "verifier/inquiry.h"

static const struct section {
	const char *opener, *closer;
	const char *sign; /* the word by which a reason refers to it */
} sections[] = {
	{ "bpf_spin_lock", "bpf_spin_unlock", "lock" },
	{ "bpf_res_spin_lock", "bpf_res_spin_unlock", "lock" },
	{ "bpf_res_spin_lock_irqsave", "bpf_res_spin_unlock_irqrestore", "lock" },
	{ "bpf_rcu_read_lock", "bpf_rcu_read_unlock", "rcu_read_" },
	{ "bpf_preempt_disable", "bpf_preempt_enable", "preempt" },
	{ "bpf_local_irq_save", "bpf_local_irq_restore", "irq" },
	{ "bpf_local_irq_save", "bpf_local_irq_restore", "IRQ" },
};

/*
 * In sections[]: the index of the lock that saves IRQs, the number of locks, and the number of rows
 * before the repeated last one.
 */
enum { SAVING_LOCK = 2, LOCK_SECTIONS = 3, DISTINCT_SECTIONS = 6 };

/* Returns the step that began a section of this kind which is still open, or -1. */
static long open_step(const struct inquiry *inquiry, const struct section *section)
{
	int closed = 0;

	for (long step = (long)inquiry->step - 1; step >= 0; step--) {
		const char *callee = flow_callee(&inquiry->flow, step);

		closed += text_equal(callee, section->closer);
		if (text_equal(callee, section->opener) && !closed--)
			return step;
	}
	return -1;
}

/*
 * Returns the first step after `after` that leaves no section open, or -1. Every kind of section
 * protects RCU pointers.
 */
static long protection_end(const struct inquiry *inquiry, uint32_t after)
{
	int depth = 0;

	for (uint32_t step = 0; step < inquiry->step; step++) {
		const char *callee = flow_callee(&inquiry->flow, step);

		for (size_t i = 0; *callee && i < DISTINCT_SECTIONS; i++) {
			depth += text_equal(callee, sections[i].opener);
			if (text_equal(callee, sections[i].closer) && !--depth && step > after)
				return step;
		}
	}
	return -1;
}

bool examine_lost_protection(struct inquiry *inquiry)
{
	const struct value *origin = value_origin(inquiry->operand);
	long end = value_was(origin, "*rcu_*") ? protection_end(inquiry, origin->step) : -1;

	/*
	 * A call that needs a trusted pointer would have refused this one even inside the section.
	 */
	if (end < 0 || reason_has(inquiry, "must be referenced"))
		return false;
	name_origin(inquiry);
	mark_call(inquiry, NOTE_GIVEN_UP, end, "voider");
	mark_origin(inquiry, origin);
	return conclude(inquiry, CAUSE_PROTECTION_ENDED);
}

bool examine_lock(struct inquiry *inquiry)
{
	long latest = -1, saving = open_step(inquiry, &sections[SAVING_LOCK]);

	if (saving >= 0 && text_equal(inquiry->callee, "bpf_local_irq_restore") &&
	    is_same_place(flow_register(&inquiry->flow, saving, BPF_REG_2),
			  inquiry_register(inquiry, BPF_REG_1)))
		conclude(inquiry, CAUSE_RESTORED_UNDER_LOCK);
	for (size_t i = 0; i < LOCK_SECTIONS; i++)
		latest = MAX(latest, open_step(inquiry, &sections[i]));
	if (latest >= 0)
		mark_step(inquiry, NOTE_LOCK_TAKEN, latest);
	return !insn_is_exit(inquiry->insn) || conclude(inquiry, CAUSE_LOCK_KEPT);
}

/* Each way of locking has its own way of unlocking. */
bool examine_unlock(struct inquiry *inquiry)
{
	const struct section *held = NULL;

	for (size_t i = 0; i < LOCK_SECTIONS; i++) {
		if (open_step(inquiry, &sections[i]) < 0)
			continue;
		if (text_equal(inquiry->callee, sections[i].closer))
			return examine_lock(inquiry);
		held = &sections[i];
	}
	if (!held)
		return true;
	mark_call(inquiry, NOTE_LOCK_TAKEN, open_step(inquiry, held), "opener");
	finding_set_function(inquiry->finding, "closer", held->closer);
	if (text_equal(inquiry->callee, sections[SAVING_LOCK].closer))
		finding_set_function(inquiry->finding, "restorer", "bpf_local_irq_restore");
	return conclude(inquiry, CAUSE_UNLOCK_KIND);
}

static void count_open(struct inquiry *inquiry, const struct section *section)
{
	int depth = 0;

	for (uint32_t step = 0; step < inquiry->step; step++)
		depth += text_equal(flow_callee(&inquiry->flow, step), section->opener) -
			 text_equal(flow_callee(&inquiry->flow, step), section->closer);
	if (depth > 1)
		finding_set_number(inquiry->finding, "depth", depth);
}

/* Taking the lock again does not revalidate a node that the unlock invalidated. */
bool examine_missing_lock(struct inquiry *inquiry)
{
	struct finding before = *inquiry->finding;

	inquiry_focus(inquiry, BPF_REG_2);
	if (examine_invalidation(inquiry) && inquiry->finding->cause == CAUSE_VOIDED_BY_UNLOCK)
		return conclude(inquiry, CAUSE_LOCK_ENDED);
	*inquiry->finding = before;
	return true;
}

/* A throw is never allowed in a callback, so releasing references before it would not help. */
bool examine_callback(struct inquiry *inquiry)
{
	uint32_t entry = inquiry_register(inquiry, BPF_REG_10)->step;

	return entry && text_equal(inquiry->callee, "bpf_throw") &&
	       *flow_callee(&inquiry->flow, entry - 1) &&
	       !insn_is_subprogram_call(flow_insn(&inquiry->flow, entry - 1));
}

bool examine_section(struct inquiry *inquiry)
{
	if (reason_has(inquiry, "use static function"))
		finding_set_function(inquiry->finding, "global", inquiry->callee);
	for (size_t i = ARRAY_SIZE(sections); i--;) {
		long step = reason_has(inquiry, sections[i].sign) ? open_step(inquiry, &sections[i])
								  : -1;

		if (step >= 0) {
			count_open(inquiry, &sections[i]);
			mark_call(inquiry, NOTE_SECTION_BEGINS, step, "opener");
			finding_set_function(inquiry->finding, "closer", sections[i].closer);
			break;
		}
	}
	return true;
}

bool examine_rcu(struct inquiry *inquiry)
{
	long made = last_call_of(&inquiry->flow, -1, NAMES("bpf_iter_*_new"));
	long step = inquiry->finding->cause == CAUSE_ITERATOR_UNPROTECTED
			    ? protection_end(inquiry, MAX(made, 0))
			    : last_call_of(&inquiry->flow, -1, NAMES("bpf_rcu_read_unlock"));

	if (step >= 0)
		mark_step(inquiry, NOTE_SECTION_ENDS, step);
	return true;
}

/* A timer's callback may not sleep, whatever the program's section is. */
static bool may_be_in_timer(const struct inquiry *inquiry)
{
	const struct listing *listing = inquiry->listing;

	if (listing_function(listing, inquiry->finding->insn) == listing->functions.items)
		return false;
	for (uint32_t at = 0; at < listing->count; at++)
		if (text_equal(listing_callee(listing, at), "bpf_timer_set_callback"))
			return true;
	return false;
}

bool examine_sleep(struct inquiry *inquiry)
{
	if (reason_has(inquiry, "region"))
		return conclude(inquiry, CAUSE_SLEEPS_IN_SECTION) && examine_section(inquiry);
	if (inquiry->listing->sleepable || may_be_in_timer(inquiry))
		return conclude(inquiry, CAUSE_SLEEPS_IN_CALLBACK);
	if (inquiry->listing->sleepable_section &&
	    sleepable_since(inquiry->listing) <= inquiry->host->version)
		finding_set(inquiry->finding, "section", "%s", inquiry->listing->sleepable_section);
	if (text_equal(inquiry->callee, "bpf_copy_from_user"))
		finding_set_function(inquiry->finding, "instead", "bpf_probe_read_user");
	return true;
}

/*
 * If the two types are the same, the fault is in an offset or in the kind of kptr, and the rule
 * does not apply.
 */
bool examine_kptr_type(struct inquiry *inquiry)
{
	return !text_equal(finding_fact(inquiry->finding, "have"),
			   finding_fact(inquiry->finding, "need")) &&
	       examine_released(inquiry);
}

/* The one or two functions that release what a call has acquired. A name is "" if it is unknown. */
struct release {
	struct name first, second;
};

static struct release release_for(const char *acquirer)
{
	static const char *const known[][3] = {
		{ "bpf_ringbuf_reserve", "bpf_ringbuf_submit", "bpf_ringbuf_discard" },
		{ "bpf_ringbuf_reserve_dynptr", "bpf_ringbuf_submit_dynptr",
		  "bpf_ringbuf_discard_dynptr" },
		{ "bpf_dynptr_from_file", "bpf_dynptr_file_discard" },
		{ "bpf_sk*_lookup_*", "bpf_sk_release" },
		{ "bpf_task_get_cgroup1", "bpf_cgroup_release" },
		{ "bpf_task_*", "bpf_task_release" },
		{ "bpf_cgroup_*", "bpf_cgroup_release" },
		{ "bpf_cpumask_*", "bpf_cpumask_release" },
		{ "bpf_crypto_ctx_*", "bpf_crypto_ctx_release" },
		{ "bpf_*_ct_lookup", "bpf_ct_release" },
		{ "bpf_get_task_exe_file", "bpf_put_file" },
		{ "bpf_wakeup_sources_read_lock", "bpf_wakeup_sources_read_unlock" },
		{ "bpf_percpu_obj_new*", "bpf_percpu_obj_drop" },
		{ "bpf_obj_new*", "bpf_obj_drop" },
		{ "bpf_refcount_acquire*", "bpf_obj_drop" },
		{ "bpf_list_pop_*", "bpf_obj_drop" },
		{ "bpf_rbtree_remove", "bpf_obj_drop" },
	};
	struct release release = {};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (glob_matches(known[i][0], acquirer))
			return (struct release){ name_from(known[i][1]),
						 name_from(known[i][2] ?: "") };
	if (glob_matches("bpf_iter_*_new", acquirer))
		snprintf(release.first.text, sizeof(release.first.text), "%.*sdestroy",
			 (int)(strlen(acquirer) - strlen("new")), acquirer);
	return release;
}

/* How to release the result of bpf_kptr_xchg() depends on its type. */
static struct release release_by_type(const struct value *result)
{
	static const char *const known[][2] = {
		{ "percpu_*", "bpf_percpu_obj_drop" },
		{ "*null_task_struct", "bpf_task_release" },
		{ "*null_cgroup", "bpf_cgroup_release" },
		{ "*null_bpf_cpumask", "bpf_cpumask_release" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (value_was(result, known[i][0]))
			return (struct release){ .first = name_from(known[i][1]) };
	return (struct release){};
}

static bool is_release(const struct release *release, const char *callee)
{
	return text_starts_with(callee, release->first.text) ||
	       (*callee && text_equal(callee, release->second.text));
}

/* Flags each instruction from which its function can still reach a call of `release`. */
static void flag_ways_to(const struct listing *listing, const struct release *release, bool *leads)
{
	for (bool has_changed = true; has_changed;) {
		has_changed = false;
		for (uint32_t at = listing->count; at--;) {
			const struct bpf_insn *insn = &listing->insns[at];
			uint64_t target = insn_target(insn, at);
			bool jumps = (insn_is_branch(insn) || insn_is_goto(insn)) &&
				     target < listing->count;

			if (leads[at] || insn_is_exit(insn))
				continue;
			leads[at] = is_release(release, listing_callee(listing, at)) ||
				    (jumps && leads[target]) ||
				    (!insn_is_goto(insn) && leads[at + 1]);
			has_changed |= leads[at];
		}
	}
}

/* Marks the branch at which the path missed its last chance to release the reference. */
static void mark_leaking_branch(struct inquiry *inquiry, uint32_t acquired,
				const struct release *release)
{
	auto_free bool *leads = calloc(inquiry->listing->count + 1, sizeof(*leads));
	const struct moment *steps = inquiry->flow.steps.items;

	if (!leads || !*release->first.text)
		return;
	flag_ways_to(inquiry->listing, release, leads);
	for (uint32_t step = inquiry->step; step > acquired; step--) {
		uint32_t from = steps[step - 1].insn, to = steps[step].insn;

		if (MAX(from, to) >= inquiry->listing->count || !leads[from] || leads[to])
			continue;
		/* A branch in a header's function does not show what its caller forgot. */
		if (insn_is_branch(listing_insn(inquiry->listing, from)) &&
		    listing_line(inquiry->listing, from).file ==
			    listing_line(inquiry->listing, inquiry->finding->insn).file)
			mark_step(inquiry, NOTE_LEAKING_BRANCH, step - 1);
		return;
	}
}

/* A dynptr or an iterator is an argument of its call, whose result is only an error code. */
static struct name name_of_acquired(const struct graft_line *line, const char *acquirer)
{
	struct name name;

	if (text_starts_with(acquirer, "bpf_iter_"))
		name = source_argument(line, acquirer, BPF_REG_1);
	else if (strstr(acquirer, "dynptr"))
		name = source_argument(line, acquirer,
				       text_starts_with(acquirer, "bpf_ringbuf_") ? BPF_REG_4
										  : BPF_REG_3);
	else
		name = source_assignee(line);
	return name_from(name.text + (*name.text == '&'));
}

/*
 * Whether the failing instruction's line is worth showing. An exit may get the line of the
 * function's declaration, as under BPF_PROG(), or that of any statement.
 */
static bool has_true_line(const struct inquiry *inquiry)
{
	const char *text = listing_line(inquiry->listing, inquiry->finding->insn).text;

	return !insn_is_exit(inquiry->insn) || strstr(text, "return") || strchr(text, '}');
}

/* Names the last of several references that leak, since it may depend on the first. */
static void name_later_leak(struct inquiry *inquiry, int64_t first)
{
	for (const char *at = inquiry->log->reason; (at = strstr(at, "alloc_insn=")); at++) {
		long insn = strtol(at + strlen("alloc_insn="), NULL, 10);

		if (insn != first)
			finding_set_function(inquiry->finding, "later",
					     listing_callee(inquiry->listing, insn));
	}
}

/* Notes if the variable no longer holds the reference, because it was overwritten. */
static void follow_variable(struct inquiry *inquiry, uint32_t acquired,
			    const struct release *release, const char *name)
{
	const struct flow *flow = &inquiry->flow;
	long step = *release->first.text ? last_call_of(flow, acquired, NAMES(release->first.text))
					 : -1;

	if (text_starts_with(flow_callee(flow, acquired), "bpf_iter_")) {
		step = iterator_overwriting(inquiry, acquired,
					    flow_register(flow, acquired, BPF_REG_1));
		if (step >= 0) {
			mark_step(inquiry, NOTE_OVERWRITTEN, step);
			conclude(inquiry, CAUSE_LEAK_OVERWRITTEN);
		}
	} else if (!strstr(flow_callee(flow, acquired), "dynptr")) {
		struct graft_line line = listing_line(
			inquiry->listing, step < 0 ? NO_INSN : flow->steps.items[step].insn);

		finding_set(inquiry->finding, "result", "the result");
		if (*name &&
		    text_equal(source_argument(&line, release->first.text, BPF_REG_1).text, name)) {
			mark_step(inquiry, NOTE_RELEASES_OTHER, step);
			finding_set_name(inquiry->finding, "value", NULL);
			finding_set(inquiry->finding, "keeper", "a variable of its own");
		}
	}
}

/*
 * Names the function that must release the reference before it returns, which is a callback or a
 * function with its own iterator.
 */
static void name_owner(struct inquiry *inquiry, uint32_t acquired)
{
	const struct flow *flow = &inquiry->flow;
	const struct listing *listing = inquiry->listing;
	const struct listed_function *owner = listing_function(listing, inquiry->finding->insn);

	if (text_starts_with(flow_callee(flow, acquired), "bpf_iter_") &&
	    flow_register(flow, acquired, BPF_REG_1)->base ==
		    flow_register(flow, acquired, BPF_REG_10))
		owner = listing_function(listing, flow->steps.items[acquired].insn);
	if (owner && owner != listing->functions.items)
		finding_set_function(inquiry->finding, "owner", owner->name);
}

bool examine_leak(struct inquiry *inquiry)
{
	const struct flow *flow = &inquiry->flow;
	int64_t insn = reason_number(inquiry, "alloc_insn=", -1);
	long step = (long)inquiry->step - 1;
	struct graft_line line;
	struct release release;
	struct name name;

	while (step >= 0 && flow->steps.items[step].insn != insn)
		step--;
	if (step < 0 || !*flow_callee(flow, step))
		return conclude(inquiry, CAUSE_LEAK_OF_ARGUMENT);
	line = listing_line(inquiry->listing, insn);
	release = release_for(flow_callee(flow, step));
	if (text_equal(flow_callee(flow, step), "bpf_kptr_xchg") &&
	    inquiry->finding->cause == CAUSE_LEAK) {
		release = release_by_type(flow_register(flow, step + 1, BPF_REG_0));
		conclude(inquiry, CAUSE_LEAK_OF_EXCHANGED);
	}
	name_owner(inquiry, step);
	finding_set_function(inquiry->finding, "source", flow_callee(flow, step));
	finding_set_function(inquiry->finding, "release", release.first.text);
	finding_set_function(inquiry->finding, "instead", release.second.text);
	name = name_of_acquired(&line, flow_callee(flow, step));
	finding_set_name(inquiry->finding, "value", name.text);
	name_later_leak(inquiry, insn);
	if (inquiry->finding->cause == CAUSE_LEAK)
		follow_variable(inquiry, step, &release, name.text);
	if (inquiry->finding->cause != CAUSE_LEAK_OF_DEPENDANT)
		mark_leaking_branch(inquiry, step, &release);
	if (has_true_line(inquiry))
		mark_step(inquiry, NOTE_LEAKING_EXIT, inquiry->step);
	inquiry->finding->insn = insn;
	return true;
}

static bool has_member_of(const struct btf *btf, uint32_t type_id, const char *tag)
{
	const struct btf_type *type = btf_skip(btf, type_id, NULL);

	for (uint32_t i = 0; btf_is_struct(type) && i < btf_vlen(type); i++)
		if (text_equal(
			    btf_name(btf, btf_skip(btf, btf_members(type)[i].type, NULL)->name_off),
			    tag))
			return true;
	return false;
}

/* The kernel checks maps before it logs any instruction, so find the map by its value's type. */
bool examine_barred_field(struct inquiry *inquiry)
{
	const struct btf *btf = inquiry->listing->btf;

	vector_for_each(symbol, &inquiry->listing->symbols) {
		if (btf && has_member_of(btf, symbol->value_type_id,
					 finding_fact(inquiry->finding, "field"))) {
			finding_set_name(inquiry->finding, "map", symbol->name);
			inquiry->finding->insn = symbol->insn;
			break;
		}
	}
	return true;
}

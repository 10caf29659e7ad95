/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Examiners that find which loop, function or chain of calls has run into one of the verifier's
 * limits.
 */
#include "base/text.h"
#include "insn/insn.h"
#include "kernel/version.h"
#include "verifier/inquiry.h"

/*
 * If the state of an iterator's loop or a bpf_loop() converges at all, it does so in far fewer
 * passes than this.
 */
enum { DIVERGING_PASSES = 100 };

/* How often the failing path ran an instruction, and how often it jumped back from there. */
struct tally {
	uint32_t visits, returns;
};

struct loop {
	uint32_t first, last;
	uint64_t passes, steps, branches;
	unsigned int branch_sites;
};

/*
 * Returns a tally for each instruction, or NULL if memory ran out. It reads the log, because the
 * flow may hold only the end of the path.
 */
static struct tally *tally_path(const struct inquiry *inquiry)
{
	const struct listing *listing = inquiry->listing;
	struct tally *tallies = calloc(listing->count + 1, sizeof(*tallies));
	uint32_t previous = NO_INSN;

	vector_for_each(step, &inquiry->log->steps) {
		const struct bpf_insn *jump = listing_insn(listing, previous);

		if (!tallies || step->insn >= listing->count)
			continue;
		tallies[step->insn].visits++;
		if (previous != NO_INSN && step->insn <= previous &&
		    (insn_is_branch(jump) || insn_is_goto(jump)))
			tallies[previous].returns++;
		previous = step->insn;
	}
	return tallies;
}

static struct loop loop_closed_by(const struct listing *listing, const struct tally *tallies,
				  uint32_t jump)
{
	struct loop loop = { .first = (uint32_t)MAX(insn_target(&listing->insns[jump], jump), 0),
			     jump,
			     tallies[jump].returns };

	for (uint32_t at = loop.first; at <= loop.last; at++) {
		bool counts = tallies[at].visits && insn_is_branch(&listing->insns[at]);

		loop.steps += tallies[at].visits;
		loop.branches += counts ? tallies[at].visits : 0;
		loop.branch_sites += counts;
	}
	return loop;
}

/*
 * A backward jump that is taken only once may not be a loop, but just the order in which the
 * compiler laid out the blocks.
 */
static struct loop busiest_loop(const struct listing *listing, const struct tally *tallies)
{
	struct loop busiest = {};

	for (uint32_t at = 0; at < listing->count; at++) {
		struct loop loop =
			tallies[at].returns > 1 ? loop_closed_by(listing, tallies, at) : busiest;

		if (loop.steps > busiest.steps)
			busiest = loop;
	}
	return busiest;
}

/*
 * Returns an instruction on the line of the loop's own "for" or "while", which comes before those
 * of any inner loops.
 */
static uint32_t loop_statement(const struct listing *listing, uint32_t first, uint32_t last)
{
	uint32_t best = last, best_line = UINT32_MAX;
	struct graft_line closing = listing_line(listing, last);

	if (source_opens_loop(&closing))
		return last;
	for (uint32_t at = first; at <= last && at < listing->count; at++) {
		struct graft_line line = listing_line(listing, at);

		if (source_opens_loop(&line) && line.line < best_line) {
			best = at;
			best_line = line.line;
		}
	}
	return best;
}

static void offer_looper(struct inquiry *inquiry)
{
	if (inquiry->host->version >= LINUX(5, 17))
		finding_set_function(inquiry->finding, "looper", "bpf_loop");
}

static bool blame_open_loop(struct inquiry *inquiry, const struct tally *tallies)
{
	const struct listing *listing = inquiry->listing;

	for (uint32_t at = 0; at < listing->count; at++) {
		const char *callee = listing_callee(listing, at);

		if (tallies[at].visits < DIVERGING_PASSES ||
		    !(listing->insns[at].code == (BPF_JMP | BPF_JCOND) ||
		      text_equal(callee, "bpf_loop") || glob_matches("bpf_iter_*_next", callee)))
			continue;
		inquiry->finding->insn = at;
		finding_set_number(inquiry->finding, "passes", tallies[at].visits);
		return conclude(inquiry, CAUSE_LOOP_DIVERGES);
	}
	return false;
}

static void name_busiest_function(struct inquiry *inquiry, const struct tally *tallies)
{
	uint64_t most = 0;

	vector_for_each(function, &inquiry->listing->functions) {
		uint64_t steps = 0;

		for (uint32_t at = function->start; at < function->end; at++)
			steps += tallies[at].visits;
		if (steps > most)
			finding_set_function(inquiry->finding, "function", function->name);
		most = MAX(most, steps);
	}
}

bool examine_complexity(struct inquiry *inquiry)
{
	auto_free struct tally *tallies = tally_path(inquiry);
	long processed = inquiry->log->statistics.processed;
	struct finding *finding = inquiry->finding;
	struct loop loop;
	bool is_long;

	if (processed > 0)
		finding_set_number(finding, "processed", processed);
	if (!tallies || blame_open_loop(inquiry, tallies))
		return true;
	name_busiest_function(inquiry, tallies);
	loop = busiest_loop(inquiry->listing, tallies);
	/*
	 * "jumps is too complex" limits the branches that are waiting to be explored, all of which
	 * lie on this path.
	 */
	is_long = reason_has(inquiry, "jumps is too complex")
			  ? loop.steps * 2 > inquiry->log->steps.count
			  : loop.passes > 1000;
	if (!is_long && loop.branch_sites < 2)
		return true;
	offer_looper(inquiry);
	finding->insn = loop_statement(inquiry->listing, loop.first, loop.last);
	finding_set_number(finding, "passes", (int64_t)loop.passes);
	finding_set_number(finding, "branches", (int64_t)loop.branches);
	return conclude(inquiry, is_long ? CAUSE_LOOP_LONG : CAUSE_LOOP_BRANCHY);
}

/*
 * The loop consists of what the path has run since it was last at the instruction that the reason
 * names.
 */
bool examine_loop(struct inquiry *inquiry)
{
	const struct moment *steps = inquiry->flow.steps.items;
	int64_t repeated = reason_number(inquiry, "at insn ", -1);
	uint32_t first = UINT32_MAX, last = 0;

	offer_looper(inquiry);
	for (size_t step = inquiry->flow.steps.count; step--;) {
		first = MIN(first, steps[step].insn);
		last = MAX(last, steps[step].insn);
		if (steps[step].insn == repeated) {
			inquiry->finding->insn = loop_statement(inquiry->listing, first, last);
			break;
		}
	}
	return true;
}

/* What is known about a function while the call graph is searched. */
struct node {
	enum { UNSEEN, ENTERED, DONE } state;
	uint32_t own, total; /* bytes of stack: its own, and with its deepest chain of callees */
	const struct listed_function *deepest;
};

/*
 * Whether the callback that is loaded here is for a timer or the like, and so runs on a stack of
 * its own.
 */
static bool runs_apart(const struct listing *listing, uint32_t at)
{
	while (at < listing->count && !insn_is_call(&listing->insns[at]))
		at++;
	return matches_any(NAMES("bpf_*_set_callback*", "bpf_task_work_schedule*"),
			   listing_callee(listing, at));
}

/*
 * Searches the call graph depth first, adding up stack use. Returns a call that closes a cycle, or
 * NO_INSN.
 */
static uint32_t search_calls(const struct listing *listing, const struct listed_function *function,
			     struct node *nodes)
{
	struct node *node = &nodes[function - listing->functions.items];

	node->state = ENTERED;
	node->own =
		code_stack_depth(listing->insns + function->start, function->end - function->start);
	node->total = node->own;
	for (uint32_t at = function->start; at < function->end; at++) {
		const struct bpf_insn *insn = &listing->insns[at];
		const struct listed_function *callee =
			listing_function(listing, insn_target(insn, at));
		uint32_t cycle = NO_INSN;
		struct node *next;

		if (!callee || !(insn_is_subprogram_call(insn) ||
				 (insn_is_wide_load(insn) && insn->src_reg == BPF_PSEUDO_FUNC)))
			continue;
		next = &nodes[callee - listing->functions.items];
		if (next->state == UNSEEN)
			cycle = search_calls(listing, callee, nodes);
		else if (next->state == ENTERED && insn_is_call(insn))
			cycle = at;
		if (cycle != NO_INSN)
			return cycle;
		if (next->state == DONE && !runs_apart(listing, at) &&
		    node->own + next->total > node->total) {
			node->total = node->own + next->total;
			node->deepest = callee;
		}
	}
	node->state = DONE;
	return NO_INSN;
}

/*
 * Returns NULL if memory ran out, or if the program has no functions or more than the kernel
 * allows.
 */
static struct node *new_nodes(const struct listing *listing)
{
	enum { FUNCTION_LIMIT = 257 };
	size_t count = listing->functions.count;

	return count && count <= FUNCTION_LIMIT ? calloc(count, sizeof(struct node)) : NULL;
}

bool examine_recursion(struct inquiry *inquiry)
{
	const struct listing *listing = inquiry->listing;
	auto_free struct node *nodes = new_nodes(listing);
	uint32_t call = nodes ? search_calls(listing, listing->functions.items, nodes) : NO_INSN;

	if (call == NO_INSN)
		return reason_has(inquiry, "recursive ");
	inquiry->finding->insn = call;
	finding_set_function(inquiry->finding, "call", listing_callee(listing, call));
	return conclude(inquiry, CAUSE_RECURSION);
}

/* Since Linux 5.3 a privileged process may have loops, although not of every shape. */
bool examine_back_edge(struct inquiry *inquiry)
{
	if (examine_recursion(inquiry))
		return true;
	return !examine_privileges(inquiry) || conclude(inquiry, CAUSE_DISTRUSTED);
}

bool examine_stack(struct inquiry *inquiry)
{
	const struct listing *listing = inquiry->listing;
	const struct listed_function *function = listing->functions.items;
	auto_free struct node *nodes = new_nodes(listing);

	finding_set_function(inquiry->finding, "function", NULL);
	inquiry->finding->insn = 0;
	if (!nodes || search_calls(listing, function, nodes) != NO_INSN)
		return true;
	vector_for_each(other, &listing->functions)
		if (nodes[other - listing->functions.items].total >
		    nodes[function - listing->functions.items].total)
			function = other;
	inquiry->finding->insn = function->start;
	for (; function; function = nodes[function - listing->functions.items].deepest) {
		struct mark *mark =
			finding_mark(inquiry->finding, NOTE_USES_STACK, function->start);

		mark->subject = name_from(function->name);
		mark->amount = nodes[function - listing->functions.items].own;
	}
	return true;
}

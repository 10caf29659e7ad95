/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * graft trace: loads an object made of the specifications, and prints each hit, the totals or, with
 * --count, the hits at each point. session/ does the work that it shares with `graft run`.
 */
#include <inttypes.h>

#include "support/messages.h"
#include "support/output.h"
#include "support/text.h"
#include "session/totals.h"

/* What --count prints for one point. */
struct tally {
	const char *event, *function, *point;
	uint64_t hits;
	bool is_known;
};

typedef VECTOR(struct tally) tally_list;

static int compare_points(const void *left, const void *right)
{
	return strcmp(((const struct tally *)left)->point, ((const struct tally *)right)->point);
}

static int compare_hits(const void *left, const void *right)
{
	const struct tally *a = left, *b = right;

	return COMPARE(b->hits, a->hits) ?: compare_points(a, b);
}

static struct tally tally_of(const struct bpf_program *program, size_t index, uint64_t hits)
{
	const struct graft_site *site = graft_program__site(program, index);

	return (struct tally){ graft_program__event(program),
			       graft_site__function(site) ?: graft_site__name(site),
			       graft_site__point(site), hits, .is_known = true };
}

/* The one row of a specification that has no hits, or could not be probed. */
static struct tally empty_tally(const struct bpf_program *program)
{
	struct tally tally = tally_of(program, 0, 0);

	tally.point = graft_program__point(program);
	if (is_glob(tally.point))
		tally.function = tally.event;
	tally.is_known = !is_unprobeable(program);
	return tally;
}

/* Adds one tally for each point that was hit, however many copies or exits its function has. */
static void add_tallies(struct session *session, tally_list *tallies,
			const struct attachment *attachment)
{
	size_t count = graft_program__site_cnt(attachment->program);
	auto_free struct graft_counts *counts = checked(calloc(count + 1, sizeof(*counts)));
	auto_vector tally_list sites = {};

	counts->sz = sizeof(*counts);
	if (graft_link__site_counts(attachment->link, counts, count) < 0) {
		struct tally unknown = empty_tally(attachment->program);

		unknown.is_known = false;
		append(tallies, unknown);
		session->has_failed = true;
		return;
	}
	for (size_t i = 0; i < count; i++)
		if (counts[i].hits)
			append(&sites, tally_of(attachment->program, i, counts[i].hits));
	if (!sites.count)
		append(tallies, empty_tally(attachment->program));
	else
		session_note_hit(session, attachment->program);
	vector_sort(&sites, compare_points);
	vector_for_each(site, &sites) {
		if (site > sites.items && compare_points(site - 1, site) == 0)
			tallies->items[tallies->count - 1].hits += site->hits;
		else
			append(tallies, *site);
	}
}

static void print_tally(const struct tally *tally, bool several_events)
{
	line_begin();
	json_word("event", tally->event);
	json_word("function", tally->function);
	if (tally->is_known) {
		json_unsigned("hits", tally->hits);
		text_plain("%10" PRIu64 "  ", tally->hits);
	} else {
		json_word("hits", NULL);
		text_plain("%10s  ", "?");
	}
	json_word("point", tally->point);
	text_name(tally->point, 0);
	if (several_events && !strstr(tally->point, tally->event)) {
		text_plain(" in ");
		text_name(tally->event, 0);
	}
	line_end();
}

static uint64_t print_tallies(const struct session *session, tally_list *tallies)
{
	struct bpf_program *program;
	uint64_t sum = 0;

	bpf_object__for_each_program(program, session->object)
		if (is_unprobeable(program))
			append(tallies, empty_tally(program));
	vector_sort(tallies, compare_hits);
	text_plain("%s", tallies->count && has_totals(session->object) ? "\n" : "");
	vector_for_each(tally, tallies) {
		print_tally(tally, session->options->operands.count > 1);
		sum += tally->hits;
	}
	return sum;
}

/* A function that is never hit may have been inlined into its callers. */
static void explain_silence(const struct session *session)
{
	struct bpf_program *program;

	if (session->has_failed || session->output_ended || session->lost ||
	    output_flush() != OUTPUT_OPEN)
		return;
	bpf_object__for_each_program(program, session->object)
		if (graft_program__caveat(program) && !session_saw(session, program))
			return notice("'%s' had no hits, but %s", graft_program__point(program),
				      graft_program__caveat(program));
}

static int attach_all(struct session *session)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, session->object) {
		struct bpf_link *link =
			bpf_program__autoload(program) ? bpf_program__attach(program) : NULL;

		if (link)
			append(&session->attachments, (struct attachment){ program, link });
		else if (!is_unprobeable(program))
			return -1;
	}
	return session->attachments.count ? 0 : -1;
}

/* These mistakes on the command line show only once the queries are parsed. */
static int check_options(const struct options *options, const struct bpf_object *object)
{
	if (!has_totals(object) && (options->interval_ms || options->top))
		return fail("%s is for totals, such as 'vfs_read count() by $comm'",
			    options->top ? "--top" : "--interval");
	if (!has_plain_hits(object) && options->stacks)
		return fail("--stacks is for hits; totals take 'by $kstack $ustack'");
	if (has_totals(object) && folds_chains(options) && options->operands.count > 1)
		return fail(
			"%s takes totals from one query alone, as the weights of several do not add up",
			options->folded ? "--folded" : "--flame");
	return 0;
}

static int check_chains(const struct options *options, const struct bpf_object *object)
{
	const struct bpf_program *only = bpf_object__next_program(object, NULL);

	if (!folds_chains(options) || !has_totals(object) ||
	    program_has_format(only, GRAFT_FORMAT_KERNEL_STACK) ||
	    program_has_format(only, GRAFT_FORMAT_USER_STACK))
		return 0;
	return fail("%s needs call chains: total '%s' by $kstack or $ustack",
		    options->folded ? "--folded" : "--flame", graft_program__event(only));
}

/* Totals need neither samples nor a counter of hits, which would cost memory and time. */
static int ask_for_totals_only(struct bpf_object *object, struct graft_probe_opts probe_options)
{
	probe_options.samples = probe_options.count = false;
	probe_options.kernel_stack = probe_options.user_stack = false;
	return graft_object__set_probe_opts(object, &probe_options);
}

static int misused(struct session *session)
{
	session->status = EXIT_USAGE;
	return -1;
}

static int load(struct session *session)
{
	const struct options *options = session->options;
	struct graft_probe_opts probe_options = session_probe_options(session);
	struct bpf_object *object = graft_object__open_specs(
		options->operands.items, options->operands.count, &probe_options);

	session->object = object;
	if (object && check_options(options, object))
		return misused(session);
	if (!object || (!has_plain_hits(object) && ask_for_totals_only(object, probe_options)) ||
	    bpf_object__load(object)) {
		explain_loose_words(options, object);
		return -1;
	}
	return check_chains(options, object) ? misused(session) : 0;
}

static int set_up(struct session *session)
{
	if (load(session) || session_prepare_output(session))
		return -1;
	if (!session->options->count && has_plain_hits(session->object) &&
	    session_read_samples(session))
		return -1;
	if (attach_all(session) || session_follow_cpus(session))
		return -1;
	return has_totals(session->object) ? session_read_totals(session) : 0;
}

int trace_main(const struct options *options)
{
	scoped(session_release) struct session session;
	auto_vector tally_list tallies = {};

	if (session_begin(&session, options) || set_up(&session) || session_watch(&session))
		return session_failure(&session);
	vector_for_each(attachment, &session.attachments)
		if (options->count && !graft_program__has_totals(attachment->program))
			add_tallies(&session, &tallies, attachment);
	session_detach(&session);
	/*
	 * Hits continue until the last probe is detached, so the kernel's counts would not match
	 * the output. Count what was reported instead.
	 */
	session.hits =
		options->count ? print_tallies(&session, &tallies) : session.samples + session.lost;
	session.hits += session.totalled + session_left_out(&session);
	session.hits_known = true;
	explain_silence(&session);
	return session_summarise(&session);
}

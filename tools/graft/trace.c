/* SPDX-License-Identifier: BSD-2-Clause */
/* graft trace: each hit of some specifications, or their totals. */
#include <inttypes.h>

#include "support/messages.h"
#include "support/output.h"
#include "support/text.h"
#include "session/session.h"

struct total {
	const char *event, *function, *point;
	uint64_t hits;
	bool is_known;
};

typedef VECTOR(struct total) total_list;

static int compare_points(const void *left, const void *right)
{
	return strcmp(((const struct total *)left)->point, ((const struct total *)right)->point);
}

static int compare_hits(const void *left, const void *right)
{
	const struct total *a = left, *b = right;

	return COMPARE(b->hits, a->hits) ?: compare_points(a, b);
}

static struct total total_of(const struct bpf_program *program, size_t index, uint64_t hits)
{
	const struct graft_site *site = graft_program__site(program, index);

	return (struct total){ graft_program__event(program),
			       graft_site__function(site) ?: graft_site__name(site),
			       graft_site__point(site), hits, .is_known = true };
}

/* The one row of a specification that has no hits, or could not be probed. */
static struct total empty_total(const struct bpf_program *program)
{
	struct total total = total_of(program, 0, 0);

	total.point = graft_program__point(program);
	if (strpbrk(total.point, "*?"))
		total.function = total.event;
	total.is_known = !is_unprobeable(program);
	return total;
}

/* One total for each function that was hit, however many copies or exits it has. */
static void add_totals(struct session *session, total_list *totals,
		       const struct attachment *attachment)
{
	size_t count = graft_program__site_cnt(attachment->program);
	auto_free struct graft_counts *counts = checked(calloc(count + 1, sizeof(*counts)));
	auto_vector total_list sites = {};

	counts->sz = sizeof(*counts);
	graft_link__site_counts(attachment->link, counts, count);
	for (size_t i = 0; i < count; i++)
		if (counts[i].hits)
			append(&sites, total_of(attachment->program, i, counts[i].hits));
	if (!sites.count)
		append(totals, empty_total(attachment->program));
	else
		session_note_hit(session, attachment->program);
	vector_sort(&sites, compare_points);
	vector_for_each(site, &sites) {
		if (site > sites.items && compare_points(site - 1, site) == 0)
			totals->items[totals->count - 1].hits += site->hits;
		else
			append(totals, *site);
	}
}

static void print_total(const struct total *total, bool several_events)
{
	line_begin();
	json_word("event", total->event);
	json_word("function", total->function);
	if (total->is_known) {
		json_unsigned("hits", total->hits);
		text_plain("%10" PRIu64 "  ", total->hits);
	} else {
		json_word("hits", NULL);
		text_plain("%10s  ", "?");
	}
	json_word("point", total->point);
	text_name(total->point, 0);
	if (several_events && !strstr(total->point, total->event)) {
		text_plain(" in ");
		text_name(total->event, 0);
	}
	line_end();
}

static uint64_t print_totals(const struct session *session, total_list *totals)
{
	struct bpf_program *program;
	uint64_t sum = 0;

	bpf_object__for_each_program(program, session->object)
		if (is_unprobeable(program))
			append(totals, empty_total(program));
	vector_sort(totals, compare_hits);
	vector_for_each(total, totals) {
		print_total(total, session->options->operands.count > 1);
		sum += total->hits;
	}
	return sum;
}

/* A function that is never hit may have been inlined into its callers. */
static void explain_silence(const struct session *session)
{
	struct bpf_program *program;

	if (session->output_ended || session->lost || output_flush() != OUTPUT_OPEN)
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

static int set_up(struct session *session)
{
	const struct options *options = session->options;
	struct graft_probe_opts probe_options = session_probe_options(session);

	session->object = graft_object__open_specs(options->operands.items, options->operands.count,
						   &probe_options);
	if (!session->object || bpf_object__load(session->object)) {
		explain_loose_words(options, session->object);
		return -1;
	}
	return (options->count ? 0 : session_read_samples(session)) ?: attach_all(session);
}

int trace_main(const struct options *options)
{
	scoped(session_release) struct session session;
	auto_vector total_list totals = {};

	if (session_begin(&session, options) || set_up(&session) || session_watch(&session))
		return session_failure(&session);
	vector_for_each(attachment, &session.attachments)
		if (options->count)
			add_totals(&session, &totals, attachment);
	session_detach(&session);
	/* Hits go on until the last probe is down, so only this figure agrees with the output. */
	session.hits =
		options->count ? print_totals(&session, &totals) : session.samples + session.lost;
	session.hits_known = true;
	explain_silence(&session);
	return session_summarise(&session);
}

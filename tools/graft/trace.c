/* SPDX-License-Identifier: BSD-2-Clause */
/* graft trace: each hit of some specifications, or their totals. */
#include <inttypes.h>

#include "base/list.h"
#include "base/output.h"
#include "base/text.h"
#include "session/session.h"

struct total {
	const char *event, *function;
	uint64_t hits;
};

typedef LIST(struct total) total_list;

static int compare_functions(const void *left, const void *right)
{
	return strcmp(((const struct total *)left)->function,
		      ((const struct total *)right)->function);
}

static int compare_hits(const void *left, const void *right)
{
	const struct total *a = left, *b = right;

	return COMPARE(b->hits, a->hits) ?: compare_functions(a, b);
}

/* One total for each function that was hit, however many copies of it there are. */
static void add_totals(total_list *totals, const struct attachment *attachment)
{
	const char *event = graft_program__event(attachment->program);
	size_t count = graft_program__site_cnt(attachment->program);
	auto_free struct graft_counts *counts = checked(calloc(count + 1, sizeof(*counts)));
	auto_list total_list sites = {};

	counts->sz = sizeof(*counts);
	graft_link__site_counts(attachment->link, counts, count);
	for (size_t i = 0; i < count; i++) {
		const struct graft_site *site = graft_program__site(attachment->program, i);
		const char *function = graft_site__function(site) ?: graft_site__name(site);

		if (counts[i].hits)
			list_add(&sites, (struct total){ event, function, counts[i].hits });
	}
	if (!sites.count)
		list_add(totals, (struct total){ event, event, 0 });
	list_sort(&sites, compare_functions);
	list_for_each(site, &sites) {
		if (site > sites.items && compare_functions(site - 1, site) == 0)
			totals->items[totals->count - 1].hits += site->hits;
		else
			list_add(totals, *site);
	}
}

static uint64_t print_totals(total_list *totals, bool several_events)
{
	uint64_t sum = 0;

	list_sort(totals, compare_hits);
	list_for_each(total, totals) {
		line_begin();
		json_word("event", total->event);
		json_word("function", total->function);
		json_unsigned("hits", total->hits);
		text_plain("%10" PRIu64 "  ", total->hits);
		text_name(total->function, 0);
		if (several_events && !text_equal(total->event, total->function)) {
			text_plain(" in ");
			text_name(total->event, 0);
		}
		line_end();
		sum += total->hits;
	}
	return sum;
}

static int attach_all(struct session *session)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, session->object) {
		struct bpf_link *link = bpf_program__attach(program);

		if (!link)
			return -1;
		list_add(&session->attachments, (struct attachment){ program, link });
	}
	return 0;
}

static int set_up(struct session *session)
{
	const struct options *options = session->options;
	struct graft_probe_opts probe_options = session_probe_options(session);

	session->object = graft_object__open_specs(options->operands.items, options->operands.count,
						   &probe_options);
	if (!session->object || bpf_object__load(session->object)) {
		explain_loose_words(options);
		return -1;
	}
	return (options->count ? 0 : session_read_samples(session)) ?: attach_all(session);
}

int trace_main(const struct options *options)
{
	scoped(session_release) struct session session;
	auto_list total_list totals = {};

	if (session_begin(&session, options) || set_up(&session) || session_watch(&session))
		return session_failure(&session);
	list_for_each(attachment, &session.attachments)
		if (options->count)
			add_totals(&totals, attachment);
	session_detach(&session);
	/* Hits go on until the last probe is down, so only this figure agrees with the output. */
	session.hits = options->count ? print_totals(&totals, options->operands.count > 1)
				      : session.samples + session.lost;
	session.hits_known = true;
	return session_summarise(&session);
}

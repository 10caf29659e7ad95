/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints one line for each hit, with its call chains below it. */
#include "session/hits.h"

#include <inttypes.h>

#include "session/values.h"
#include "support/messages.h"
#include "support/output.h"
#include "support/text.h"

enum { COMM_SIZE = 16 };

static const char *repeated_name(const struct graft_site *site)
{
	for (size_t i = 1; i < graft_site__value_cnt(site); i++) {
		const char *name = graft_value__name(graft_site__value(site, i));

		for (size_t j = 0; j < i; j++)
			if (text_equal(name, graft_value__name(graft_site__value(site, j))))
				return name;
	}
	return NULL;
}

void check_value_names(const struct bpf_program *program)
{
	const char *name = NULL;

	for (size_t i = 0; !name && i < graft_program__site_cnt(program); i++)
		name = repeated_name(graft_program__site(program, i));
	if (name)
		notice("two values of '%s' have the key '%s'; give one another with NAME=",
		       graft_program__event(program), name);
}

/*
 * Whether the hit's site is worth printing. It is not if all sites have one name, as the exits of
 * one function do.
 */
static bool sites_differ(const struct bpf_program *program, const char *name)
{
	size_t count = graft_program__site_cnt(program);

	return count > 1 &&
	       (!text_equal(name, graft_site__name(graft_program__site(program, 0))) ||
		!text_equal(name, graft_site__name(graft_program__site(program, count - 1))));
}

void print_hit(const struct graft_sample *sample, bool with_stacks)
{
	const char *event = graft_program__event(sample->prog),
		   *site = graft_site__name(sample->site);
	struct call_chain kernel = kernel_chain_of(sample), user = user_chain_of(sample);
	char comm[COMM_SIZE + 1] = "";
	bool has_chains;
	struct row row;

	strncat(comm, sample->comm, COMM_SIZE);
	line_begin();
	json_word("event", event);
	json_word("site", site);
	json_unsigned("time_ns", sample->time_ns);
	json_unsigned("cpu", sample->cpu);
	json_unsigned("pid", sample->pid);
	json_unsigned("tid", sample->tid);
	json_word("comm", comm);

	text_name(comm, COMM_SIZE - 1);
	text_plain(" %7u [%03u] %5" PRIu64 ".%06u ", sample->tid, sample->cpu,
		   (uint64_t)sample->time_ns / 1000000000,
		   (unsigned int)(sample->time_ns / 1000 % 1000000));
	text_heading(event);
	if (sites_differ(sample->prog, site)) {
		text_plain(" at ");
		text_name(site, 0);
	}
	row_of_sample(&row, sample);
	has_chains = put_row(&row, "values");
	if (with_stacks) {
		put_chain(&kernel, "kernel_stack");
		put_chain(&user, "user_stack");
	}
	if (with_stacks || has_chains)
		text_plain("\n");
	put_cut_list(&row, (const char *[]){ with_stacks && kernel.is_cut ? "kernel_stack" : NULL,
					     with_stacks && user.is_cut ? "user_stack" : NULL });
	line_end();
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The messages of docs/errors.md, word for word. */
#include <bpf/graft.h>
#include <net/if.h>
#include <linux/if_link.h>

#include "docs/example.h"
#include "base/text.h"
#include "load/explain.h"
#include "support/objects.h"
#include "verifier/wording.h"

KERNEL_TEST(test_a_refused_map_is_explained_as_on_the_page)
{
	assert_fails(bpf_object__load(opened_fixture("docs/count", NULL)), EINVAL);
	assert_text(graft_last_error(), example_message("map.messages", 0));
}

static void assert_cause_is_on_the_page(enum bpf_map_type type, __u32 key_size,
					const struct bpf_map_create_opts *options)
{
	const struct map_definition definition = { type, key_size, 4, .max_entries = 1 };
	const char *cause;
	DIAG(diag);

	explain_refused_map(&diag, -EINVAL, "name", &definition, options, NULL);
	cause = strstr(text_of(&diag), ": ");
	ck_assert_ptr_nonnull(cause);
	assert_contains(contents_of(source_path("docs/errors.md"), NULL),
			formatted("`%s`", cause + strlen(": ")));
}

KERNEL_TEST(test_the_table_of_map_rules_quotes_real_causes)
{
	LIBBPF_OPTS(bpf_map_create_opts, sparse, .map_flags = BPF_F_NO_PREALLOC);
	LIBBPF_OPTS(bpf_map_create_opts, hashes, .map_extra = 16);

	assert_cause_is_on_the_page(BPF_MAP_TYPE_ARRAY, 8, NULL);
	assert_cause_is_on_the_page(BPF_MAP_TYPE_LRU_HASH, 4, &sparse);
	if (kernel_at_least(5, 16))
		assert_cause_is_on_the_page(BPF_MAP_TYPE_BLOOM_FILTER, 0, &hashes);
	if (strstr(contents_of(source_path("docs/errors.md"), NULL), this_kernel()))
		assert_cause_is_on_the_page(BPF_MAP_TYPE_ARENA, 0, NULL);
}

KERNEL_TEST(test_a_rejected_program_is_explained_as_on_the_page)
{
	struct bpf_object *object = opened_fixture("docs/count", NULL);

	ck_assert_int_eq(bpf_map__set_map_flags(map_in(object, "nets"), BPF_F_NO_PREALLOC), 0);
	assert_fails(bpf_object__load(object), EACCES);
	assert_text(graft_last_error(), example_message("verifier.messages", 0));
}

KERNEL_TEST(test_a_netlink_failure_is_explained_as_on_the_page)
{
	int fd = bpf_program__fd(program_in(loaded_fixture("docs/hooks"), "pass"));

	assert_fails(bpf_xdp_attach(if_nametoindex("lo"), fd, XDP_FLAGS_DRV_MODE, NULL),
		     EOPNOTSUPP);
	assert_text(graft_last_error(), example_message("netlink.messages", 0));
}

/* The examples of the catalogue that an older kernel cannot run. */
static bool is_too_new(const char *program)
{
	static const struct {
		const char *program;
		int major, minor;
	} newer[] = {
		{ "global_function", 5, 12 },  { "callback", 5, 17 },	     { "dynptr", 5, 19 },
		{ "sleepable", 6, 0 },	       { "critical_section", 6, 2 }, { "collection", 6, 2 },
		{ "untrusted_pointer", 6, 4 }, { "iterator", 6, 4 },	     { "exception", 6, 7 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(newer); i++)
		if (text_equal(newer[i].program, program))
			return !kernel_at_least(newer[i].major, newer[i].minor);
	return false;
}

KERNEL_TEST(test_each_wrong_program_of_the_catalogue_has_the_cause_that_it_is_named_for)
{
	const struct graft_report *report =
		graft_object__check(opened_fixture("docs/catalogue", NULL), NULL);
	const char *wrong = "";

	for (size_t i = 0; i < report->verdict_cnt; i++)
		if (report->verdicts[i]->ok && !is_too_new(report->verdicts[i]->program))
			wrong = formatted("%s%s loads\n", wrong, report->verdicts[i]->program);
	for (size_t i = 0; i < report->problem_cnt; i++) {
		const struct graft_problem *problem = report->problems[i];
		char *name = (char *)formatted("%s", problem->id);

		for (char *dash = name; (dash = strchr(dash, '-'));)
			*dash = '_';
		if (!is_too_new(problem->program) && !text_equal(name, problem->program))
			wrong = formatted("%s%s: %s: %s\n", wrong, problem->program, problem->id,
					  problem->verifier);
	}
	assert_text(wrong, "");
}

KERNEL_TEST(test_each_fix_of_the_catalogue_loads)
{
	const struct graft_report *report =
		graft_object__check(opened_fixture("docs/catalogue.fixed", NULL), NULL);
	const char *wrong = "";

	for (size_t i = 0; i < report->problem_cnt; i++)
		if (!is_too_new(report->problems[i]->program))
			wrong = formatted("%s%s: %s\n", wrong, report->problems[i]->program,
					  report->problems[i]->message);
	assert_text(wrong, "");
}

TEST(test_the_catalogue_has_every_cause)
{
	const char *page = contents_of(source_path("docs/errors.md"), NULL);
	const char *programs = contents_of(example_path("catalogue.diff"), NULL);

	for (const struct phrase *cause = cause_phrases; cause < cause_phrases + CAUSE_COUNT;
	     cause++) {
		char *name = (char *)formatted("%s(", cause->id);

		if (strstr(page, formatted("`%s`", cause->id)))
			continue;
		assert_contains(page, formatted("\n### %s\n", cause->id));
		for (char *dash = name; (dash = strchr(dash, '-'));)
			*dash = '_';
		assert_contains(programs, name);
	}
}

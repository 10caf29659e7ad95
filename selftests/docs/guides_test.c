/* SPDX-License-Identifier: BSD-2-Clause */
/* The README and the guides print what they show. rules.mk has built their programs. */
#include <bpf/graft.h>

#include "docs/example.h"

static void enter(const char *folder)
{
	ck_assert_int_eq(chdir(build_path(formatted("selftests/docs/guides/%s", folder))), 0);
}

KERNEL_TEST(test_the_first_program_counts_100_calls)
{
	const char *shown = contents_of(example_path("count.session"), NULL);

	enter(".");
	assert_text(formatted("$ sudo ./count\n%s", shell("./count 2>&1")), shown);
	assert_text(formatted("$ sudo ./count\n%s", shell("./embedded 2>&1")), shown);
	replay_session("readme_loader.session");
}

KERNEL_TEST(test_the_queries_get_their_answers)
{
	need_kernel(6, 7, "the count of misses that the pages show");
	replay_session("readme_query.session");
	replay_session("failed_opens.session");
	replay_session("find.session");
	replay_session("values.session");
	replay_session("sum.session");
	replay_session("json.session");
	replay_session("span.session");
	replay_session("mistake.session");
}

KERNEL_TEST(test_the_rejection_is_explained_and_its_fix_loads)
{
	enter(".");
	replay_session("readme_rejection.session");
	replay_session("rejected.session");
	enter("fixed");
	replay_session("accepted.session");
}

KERNEL_TEST(test_a_program_prints_the_parts_of_the_rejection)
{
	struct bpf_object *object =
		bpf_object__open(build_path("selftests/docs/guides/no_udp.bpf.o"));
	struct bpf_program *program = bpf_object__find_program_by_name(object, "no_udp");

	assert_fails(bpf_object__load(object), EACCES);
	ck_assert_ptr_nonnull(freopen(temp_path("printed"), "w", stdout));
	{
#include "docs/examples/problem.inc"
	} fflush(stdout);
	assert_matches(
		contents_of(temp_path("printed"), NULL),
		"no_udp.bpf.c:20: 'ip' may point past the end of the packet; compare 'ip . 1' with data_end before line 20$");
	bpf_object__close(object);
}

TEST(test_the_missing_field_is_foreseen_and_its_guard_passes)
{
	if (is_emulated())
		skip_test("the guides are not built for qemu-user");
	enter(".");
	replay_session("unportable.session");
	ck_assert_int_eq(chdir(temp_folder()), 0);
	shell("cp -d '%s'/* .", build_path("selftests/docs/guides/fixed"));
	replay_session("portable.session");
	replay_session("min_btf.session");
}

/* `make flame-graph` takes the picture from /results. A box's title is "NAME (WEIGHT, SHARE)". */
KERNEL_TEST(test_the_flame_graph_has_the_commands_code_and_the_kernels)
{
	const char *picture;

	shell("cd '%s' && PATH='%s':$PATH && . '%s' 2>&1", temp_folder(), build_path("bin"),
	      example_path("flame.sh"));
	picture = contents_of(temp_path("flame.svg"), NULL);
	assert_contains(picture, BY_ARCHITECTURE("<title>do_syscall_64 (", "<title>el0_svc ("));
	assert_contains(picture, "<title>graft_list_points (");
	if (!access("/results", W_OK))
		shell("cp '%s' /results", temp_path("flame.svg"));
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests code that an optimiser has merged, duplicated or rearranged. Each call must be one hit, or
 * the point must be refused.
 */
#include "base/compiler.h"
#include "trace/rig.h"

static void assert_merged(const char *program, const char *point, const char *twin)
{
	assert_contains(refusal_of(in(program, point), EINVAL),
			formatted("merged it with '%s", twin));
}

static const char *hits_of(const char *program, const char *point)
{
	return trace_shell(trace_specs(SPECS(in(program, point)), GRAFT_PROBE_API_AUTO),
			   target(formatted("trace/%s", program)));
}

TEST(test_a_merged_function_is_refused_and_an_alias_is_not)
{
	static const char *const programs[] = { "merged", "merged.gold", "merged.lld" };

	for (size_t i = 0; i < sizeof(programs) / sizeof(*programs); i++) {
		assert_merged(programs[i], "static_one", "static_two");
		assert_merged(programs[i], "static_two%return", "static_one");
		assert_merged(programs[i], "static_one:2", "static_two");
		assert_merged(programs[i], "public_one", "public_two");
		assert_merged(programs[i], "public_two", "public_one");
		assert_text(sites_of(in(programs[i], "original")), "function\n");
		assert_text(sites_of(in(programs[i], "nickname")), "function\n");
	}
}

TEST(test_functions_that_a_linker_merged_across_units_are_refused)
{
	assert_merged("merged.gold", "near_twin", "far_twin");
	assert_merged("merged.gold", "far_twin", "near_twin");
	assert_merged("merged.lld", "near_twin", "far_twin");
	assert_merged("merged.lld", "far_twin", "near_twin");
	assert_text(sites_of(in("merged", "near_twin")), "function\n");
}

TEST(test_merged_overloads_are_probed_together_but_not_alone)
{
	assert_text(sites_of(in("merged.lld", "shown")), "function\n");
	assert_merged("merged.lld", "shown(int*)", "shown");
	assert_merged("merged.gold", "shown(int*)", "shown");
}

TEST(test_the_fixes_for_a_merged_function_work)
{
	assert_text(sites_of(in("merged.apart", "static_one")), "function\n");
	assert_text(sites_of(in("merged.apart", "public_two")), "function\n");
	assert_text(sites_of(in("merged", "inlines=no;static_one")), "function\n");
}

TEST(test_a_pattern_skips_a_function_whose_twin_it_leaves_out)
{
	assert_matches(sites_of(in("merged", "*_one")), "function skipped: .* with 'static_two'");
}

TEST(test_merged_code_has_the_names_of_all_that_a_pattern_matches)
{
	assert_matches(graft_site__function(
			       graft_program__site(resolved(in("merged", "static_*"), NULL), 0)),
		       "^(static_one\\|static_two|static_two\\|static_one)$");
}

KERNEL_TEST(test_a_pattern_counts_each_call_of_merged_functions_once)
{
	assert_text(hits_of("merged", "e=static_*"), "e\ne\ne\n");
	assert_text(hits_of("merged", "e=public_*"), "e\ne\ne\n");
}

KERNEL_TEST(test_a_function_that_starts_with_a_loop_is_one_hit_for_each_call)
{
	assert_text(hits_of("looping", "e=by_branch n=$1:s64"), "e n=1\ne n=2\ne n=3\n");
	assert_text(hits_of("looping", "e=by_jump n=$1:s64"), "e n=1\ne n=2\ne n=3\n");
	assert_text(hits_of("looping", "e=by_two n=$1:s64"), "e n=3\ne n=4\ne n=5\n");
}

KERNEL_TEST(test_the_return_of_such_a_function_has_the_arguments_of_the_call)
{
	assert_text(hits_of("looping", "e=by_branch%return n=$1:s64 r=$retval:s64"),
		    "e n=1 r=7\ne n=2 r=7\ne n=3 r=7\n");
}

KERNEL_TEST(test_a_pattern_counts_the_calls_of_several_such_functions)
{
	assert_text(hits_of("looping", "e=by_*"), "e\ne\ne\ne\ne\ne\ne\ne\ne\n");
}

TEST(test_what_clang_has_unrolled_is_refused)
{
	assert_contains(refusal_of(in("rearranged", "unrolled"), EINVAL), "has unrolled");
	assert_contains(refusal_of(in("rearranged", "vectorised"), EINVAL), "has unrolled");
	assert_contains(refusal_of(in("rearranged", "store_thrice:3"), EINVAL), "has unrolled");
	assert_contains(refusal_of(in("shapes.clang4", "tick"), EINVAL), "has unrolled");
	assert_contains(refusal_of(in("shapes.clang5", "tick"), EINVAL), "has unrolled");
}

TEST(test_a_copy_that_repeats_its_own_steps_is_one_site)
{
	assert_text(sites_of(in("rearranged", "own_loop")), "inlined\n");
	assert_text(sites_of(in("rearranged", "long_copy")), "inlined\n");
}

KERNEL_TEST(test_a_copy_that_clang_has_rearranged_is_one_hit_for_each_call)
{
	assert_text(hits_of("rearranged", "spin"), "spin\nspin\n");
	assert_text(hits_of("rearranged", "threaded"), "threaded\nthreaded\n");
	assert_text(hits_of("rearranged", "rotated"), "rotated\nrotated\nrotated\nrotated\n");
}

static int count_of(const char *program, const char *function)
{
	return occurrences(hits_of(program, formatted("e=%s", function)), "e\n");
}

static void assert_counts_of_unwound(const char *program)
{
	ck_assert_int_eq(count_of(program, "rethrows"), 8);
	ck_assert_int_eq(count_of(program, "widens"), 4);
	ck_assert_int_eq(count_of(program, "repeats"), 8);
	ck_assert_int_eq(count_of(program, "polls"), 12);
	ck_assert_int_eq(count_of(program, "guards"), 3);
	ck_assert_int_eq(count_of(program, "polls_host%return"), 4);
}

KERNEL_TEST(test_the_paths_of_exceptions_give_one_hit_for_each_call)
{
	assert_counts_of_unwound("unwound");
	assert_counts_of_unwound("unwound.clang");
	assert_counts_of_unwound("unwound.static");
}

/* On arm64, such a program crashes by itself when it throws. */
#ifdef __x86_64__
KERNEL_TEST(test_a_function_whose_handlers_clang_has_split_off_is_probed_as_any_other)
{
	assert_counts_of_unwound("unwound.split");
	assert_text(hits_of("unwound.split", "e=rethrows_host x"), "e x=0\ne x=1\ne x=2\ne x=3\n");
	ck_assert_int_eq(count_of("unwound.bare", "polls_host%return"), 4);
}

KERNEL_TEST(test_a_function_whose_blocks_are_scattered_is_probed_as_any_other)
{
	ck_assert_int_eq(count_of("unwound.scattered", "rethrows"), 8);
	ck_assert_int_eq(count_of("unwound.scattered", "repeats"), 8);
	ck_assert_int_eq(count_of("unwound.scattered", "polls"), 12);
	ck_assert_int_eq(count_of("unwound.scattered", "polls_host%return"), 4);
}
#endif

TEST(test_inlined_copies_are_found_where_bolt_has_moved_them)
{
	const char *linked = temp_path("linked"), *moved = temp_path("moved");

	shell("g++ -O2 -g -fno-reorder-blocks-and-partition -Wl,-q %s -o %s",
	      source_path("selftests/trace/targets/unwound.cpp"), linked);
	shell("llvm-bolt-19 -update-debug-sections %s -o %s", linked, moved);
	assert_text(sites_of(formatted("exec=%s;rethrows", moved)), "inlined\ninlined\n");
}

TEST(test_a_pattern_finds_go_functions_that_are_named_like_parts)
{
	assert_text(sites_of(in("successors.stripped", "main.*cold")), "function\nfunction\n");
}

KERNEL_TEST(test_a_loop_through_the_cold_part_is_told_from_a_tail_call)
{
	static const char *const programs[] = { "retrying", "retrying.stripped", "retrying.fixed",
						"retrying.untabled", "retrying.static" };

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		ck_assert_int_eq(count_of(programs[i], "retries"), 3);
		ck_assert_int_eq(count_of(programs[i], "retries%return"), 3);
		ck_assert_int_eq(count_of(programs[i], "steps"), 3);
		ck_assert_int_eq(count_of(programs[i], "steps%return"), 3);
		ck_assert_int_eq(count_of(programs[i], "reports"), 3);
	}
}

KERNEL_TEST(test_the_paths_through_the_code_give_one_hit_for_each_call)
{
	static const char *const programs[] = { "tangled", "tangled.clang" };

	for (size_t i = 0; i < sizeof(programs) / sizeof(*programs); i++) {
		ck_assert_int_eq(count_of(programs[i], "reloads"), 3);
		ck_assert_int_eq(count_of(programs[i], "may_fail"), 3);
		ck_assert_int_eq(count_of(programs[i], "switches"), 6);
		ck_assert_int_eq(count_of(programs[i], "shares_end"), 3);
		ck_assert_int_eq(count_of(programs[i], "shares_late"), 8);
		ck_assert_int_eq(count_of(programs[i], "drains"), 3);
		ck_assert_int_eq(count_of(programs[i], "locks"), 3);
	}
	ck_assert_int_eq(count_of("tangled", "releases"), 3);
	ck_assert_int_eq(count_of("tangled", "overlaps"), 6);
	ck_assert_int_eq(count_of("caught", "drain"), 3);
}

KERNEL_TEST(test_a_copy_among_the_branches_of_its_host_is_one_hit_for_each_call)
{
	static const char *const programs[] = { "branched", "branched.clang", "branched.fixed" };

	for (size_t i = 0; i < sizeof(programs) / sizeof(*programs); i++) {
		ck_assert_int_eq(count_of(programs[i], "in_short_loop"), 6);
		ck_assert_int_eq(count_of(programs[i], "hoisted"), 1);
		ck_assert_int_eq(count_of(programs[i], "hoisted_on_line"), 1);
		ck_assert_int_eq(count_of(programs[i], "shares_start"), 3);
		ck_assert_int_eq(count_of(programs[i], "dispatches"), 9);
	}
}

KERNEL_TEST(test_a_copy_behind_a_32_bit_switch_is_one_hit_for_each_call)
{
	need_kernel_option("IA32_EMULATION");
	ck_assert_int_eq(count_of("branched.narrow", "dispatches"), 9);
	ck_assert_int_eq(count_of("branched.narrowpie", "dispatches"), 9);
}

KERNEL_TEST(test_a_copy_in_an_interpreter_is_one_hit_for_each_call)
{
	ck_assert_int_eq(count_of("jumping", "spins"), 18);
	ck_assert_int_eq(count_of("jumping", "behind_one"), 2);
}

TEST(test_a_copy_whose_entries_depend_on_an_unknown_jump_is_refused)
{
	assert_contains(refusal_of(in("jumping", "behind_both"), EINVAL), "targets are unknown");
	assert_contains(refusal_of(in("jumping", "beyond_paths"), EINVAL), "targets are unknown");
	assert_text(sites_of(in("caught", "guard")), "inlined\n");
}

/*
 * Debian's rustc has no library for other machines, so C whose DWARF names a language stands in. As
 * in Rust, that does not say which functions never return.
 */
static const char *disguised(const char *machine, const char *language, const char *point)
{
	const char *clang =
		formatted("clang-19 --target=%s-linux-gnu -O2 -ffunction-sections", machine);

	shell("%s -g -S -emit-llvm %s -o - | sed 's/DW_LANG_C11/DW_LANG_%s/; s/| DIFlagNoReturn//' | "
	      "%s -fuse-ld=lld -nostdlib -static -Wl,-e,main,--defsym=exit=0 -xir - -o %s",
	      clang, source_path("selftests/trace/targets/branched.c"), language, clang,
	      temp_path(language));
	return formatted("exec=%s;%s", temp_path(language), point);
}

TEST(test_a_table_of_bytes_without_a_guard_is_read_only_where_its_end_is_known)
{
	assert_text(sites_of(disguised("aarch64", "Rust", "unguarded")), "inlined\n");
	assert_contains(refusal_of(disguised("aarch64", "C11", "unguarded"), EINVAL),
			"targets are unknown");
}

TEST(test_a_call_in_rust_that_a_jump_leads_behind_may_never_return)
{
	assert_text(sites_of(disguised("x86_64", "Rust", "after_failure")), "inlined\ninlined\n");
	assert_contains(refusal_of(disguised("x86_64", "C11", "after_failure"), EINVAL),
			"into the middle");
}

KERNEL_TEST(test_no_round_of_an_unrolled_loop_is_left_without_an_entry)
{
	ck_assert_int_eq(count_of("branched", "starts_anew"), 6);
	if (BY_ARCHITECTURE(false, true))
		assert_contains(refusal_of(in("branched.clang", "starts_anew"), EINVAL),
				"has unrolled");
	else
		ck_assert_int_eq(count_of("branched.clang", "starts_anew"), 6);
}

TEST(test_a_duplicate_between_two_copies_has_their_name)
{
	const struct bpf_program *program = resolved(in("tangled", "switches"), NULL);

	ck_assert_uint_ge(graft_program__site_cnt(program), 2);
	for (size_t i = 0; i < graft_program__site_cnt(program); i++)
		assert_text(graft_site__function(graft_program__site(program, i)), "switches");
}

KERNEL_TEST(test_a_line_is_one_hit_each_time_that_it_starts)
{
	static const char *const programs[] = { "rounds", "rounds.clang", "rounds.plain" };

	for (size_t i = 0; i < sizeof(programs) / sizeof(*programs); i++) {
		ck_assert_int_eq(count_of(programs[i], "count_on:4"), 3);
		ck_assert_int_eq(count_of(programs[i], "search:2"), 3);
		ck_assert_int_eq(count_of(programs[i], "search:3"), 9);
		ck_assert_int_eq(count_of(programs[i], "thread:6"), 3);
	}
	ck_assert_int_eq(count_of("rounds.plain", "spin:3"), 3);
}

TEST(test_a_line_that_would_count_the_rounds_of_its_loop_is_refused)
{
	assert_contains(refusal_of(in("rounds", "spin:3"), EINVAL), "controls a loop");
	assert_contains(refusal_of(in("rounds.clang", "spin:3"), EINVAL), "controls a loop");
}

KERNEL_TEST(test_a_loop_that_another_copy_shows_to_be_its_own_gives_no_hits)
{
	assert_text(hits_of("rounds", "e=drain extra"),
		    "e extra=0\ne extra=2\ne extra=0\ne extra=2\ne extra=0\ne extra=2\n");
	ck_assert_int_eq(count_of("rounds", "drain*"), 12);
	ck_assert_int_eq(count_of("rounds", "drain,drain_wrapped"), 12);
	ck_assert_int_eq(count_of("looping", "by_jump,by_j*"), 6);
	ck_assert_int_eq(count_of("tangled", "repeats"), 6);
}

KERNEL_TEST(test_what_go_has_inlined_is_one_hit_for_each_call)
{
	ck_assert_int_eq(count_of("inlining", "main.row.Less"), 3);
	ck_assert_int_eq(count_of("inlining", "main.weigh"), 6);
	ck_assert_int_eq(count_of("inlining", "main.(*list).add"), 6);
}

TEST(test_no_path_leads_into_a_copy_from_a_call_that_never_returns)
{
	assert_text(sites_of(in("inlining", "runtime.findsghi")), "inlined\n");
}

KERNEL_TEST(test_a_line_of_go_is_found_in_each_copy_of_its_function)
{
	ck_assert_int_eq(count_of("inlining", "inlining.go:25"), 30);
	ck_assert_int_eq(count_of("inlining", "inlining.go:35"), 6);
	ck_assert_int_eq(count_of("inlining", "main.work@inlining.go:2"), 6);
	refusal_of(in("inlining", "main.first@inlining.go:25"), ENOENT);
}

TEST(test_a_copy_in_a_function_that_is_too_long_to_follow_is_refused)
{
	assert_contains(refusal_of(in("rounds.long", "buried"), EINVAL), "over 128 KiB");
	assert_contains(refusal_of(in("rounds.long", "long_host:4"), EINVAL), "over 128 KiB");
	assert_text(sites_of(in("rounds.long", "long_host")), "function\n");
}

TEST(test_a_copy_whose_calls_cannot_be_told_apart_is_refused)
{
	assert_contains(refusal_of(in("rounds", "lone_drain"), EINVAL), "starts with a loop");
	assert_contains(refusal_of(in("branched.clang", "shares_all"), EINVAL), "merged parts");
	assert_contains(refusal_of(in("branched.clang", "skips_test"), EINVAL), "into the middle");
	assert_contains(refusal_of(in("tangled.clang", "releases"), EINVAL), "into the middle");
}

TEST(test_an_instance_of_a_template_does_not_count_the_calls_of_another)
{
	assert_text(sites_of(in("instances", "descend<3>")), "inlined\n");
	assert_text(sites_of(in("instances", "descend")), "inlined\ninlined\ninlined\n");
}

TEST(test_an_overload_of_a_private_function_has_its_inlined_copies)
{
	assert_text(sites_of(in("private", "put(int)")), "inlined\n");
	assert_text(sites_of(in("private", "put(unsigned long, char const*)")),
		    "inlined\ninlined\n");
	assert_text(sites_of(in("private", "put(shop::Item const&)")), "inlined\n");
	assert_text(sites_of(in("private", "Till::open(short)")), "inlined\n");
	assert_text(sites_of(in("private", "Till::open(long) const")), "inlined\n");
	refusal_of(in("private", "put(long)"), ENOENT);
	assert_contains(refusal_of(in("private", "wrap(Box<long>)"), EINVAL), "which overload");
}

TEST(test_a_thunk_stands_for_a_hidden_copy_only_if_that_always_runs)
{
	assert_text(sites_of(in("private", "always")), "inlined\nclone\n");
	assert_contains(refusal_of(in("private", "sometimes"), EINVAL), "copied into a thunk");
}

TEST(test_values_can_come_from_the_entries_of_several_functions)
{
	assert_matches(sites_of(in("private", "late original")),
		       "^(inlined original=.*entry.*\n){2}");
}

TEST(test_these_checks_survive_every_failed_allocation)
{
	const char *const *specs =
		SPECS(in("merged", "public_*"), in("merged.lld", "nickname"),
		      in("rearranged", "rotated"), in("tangled.clang", "shares_end"),
		      in("rounds", "drain"), in("libheirs.slots.so", "Top::~Top"));

	ck_assert_int_gt(sweep_resolving(specs, NULL), 10);
}

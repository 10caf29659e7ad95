/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests entries and returns in user programs: each call is one hit, and the program is unharmed. */
#include "base/compiler.h"
#include "trace/rig.h"

static const char *const builds[] = { "returns", "returns.small", "returns.stripped" };

static const char *hits_in(const char *program, const char *const *points)
{
	const char *specs[8] = {};

	for (size_t i = 0; points[i]; i++)
		specs[i] = in(program, points[i]);
	return trace_shell(trace_specs(specs, GRAFT_PROBE_API_AUTO),
			   target(formatted("trace/%s", program)));
}

static const char *counting_lines(const char *prefix, int step, int count)
{
	const char *lines = "";

	for (int i = 1; i <= count; i++)
		lines = formatted("%s%s%d\n", lines, prefix, step * i);
	return lines;
}

KERNEL_TEST(test_every_one_of_200_nested_calls_returns)
{
	struct trace *trace =
		trace_specs(SPECS(in("returns", "descend%return $retval")), GRAFT_PROBE_API_AUTO);
	struct graft_counts counts;

	assert_text(trace_shell(trace, target("trace/returns")),
		    counting_lines("descend retval=", 1, 200));
	counts = counts_of(trace->links[0]);
	ck_assert_uint_eq(counts.hits, 200);
	ck_assert(counts.probe_misses_known && counts.recursion_misses_known);
	ck_assert_uint_eq(counts.probe_misses + counts.recursion_misses, 0);
}

KERNEL_TEST(test_a_call_ends_where_it_does_whichever_way_it_leaves)
{
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++)
		assert_text(
			hits_in(builds[i],
				SPECS("first%return $retval:s32", "imported%return $retval:s32",
				      "dispatch%return $retval:s32", "rarely%return $retval:s32")),
			"first retval=-1\nfirst retval=20\n"
			"imported retval=7\nimported retval=null\n"
			"dispatch retval=11\ndispatch retval=13\ndispatch retval=39\n"
			"dispatch retval=35\ndispatch retval=38\ndispatch retval=null\n"
			"rarely retval=11\nrarely retval=-13\n");
}

KERNEL_TEST(test_a_switch_returns_once_from_a_case_in_its_cold_part)
{
	static const char *const programs[] = { "indirect", "indirect.stripped", "indirect.gold",
						"indirect.untabled", "indirect.static" };

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++)
		assert_text(hits_in(programs[i], SPECS("framed%return $retval:s32",
						       "frameless%return $retval:s32")),
			    formatted("%s%s", counting_lines("framed retval=", 10, 6),
				      counting_lines("frameless retval=", 10, 6)));
}

KERNEL_TEST(test_a_jump_through_a_variable_ends_a_call_only_if_it_is_a_tail_call)
{
	assert_text(hits_in("indirect", SPECS("to_label%return $retval:s32", "to_hook%return")),
		    "to_label retval=1\nto_label retval=2\nto_hook\n");
}

KERNEL_TEST(test_a_tail_call_of_itself_through_a_pointer_ends_a_call)
{
	assert_text(hits_in("indirect", SPECS("in=again", "out=again%return $retval:s32")),
		    "in\nout retval=null\nin\nout retval=null\nin\nout retval=7\n");
}

#ifdef __x86_64__
TEST(test_a_jump_whose_target_cannot_be_found_is_refused_unless_its_kind_is_clear)
{
	assert_text(sites_of(in("indirect", "to_own_hook%return")), "return\n");
	assert_text(sites_of(in("indirect", "marked_switch%return")), "return\n");
	assert_contains(refusal_of(in("indirect", "to_own_label%return"), EINVAL), "no probe can");
	assert_contains(refusal_of(in("indirect", "marked_call%return"), EINVAL), "no probe can");
}
#endif

TEST(test_returns_among_scattered_parts_are_refused_if_some_may_be_missed)
{
	const char *source = "volatile int sink;\n"
			     "#define TEN(text) text text text text text text text text text text\n"
			     "void many(void) { TEN(TEN(if (sink) sink--;)) }\n"
			     "void few(void) { TEN(if (sink) sink--;) }\n"
			     "void hands_on(void (*next)(void)) { few(); if (sink) next(); }\n";
	const char *library = temp_path("scattered.so");

	shell("clang-19 -O2 -shared -fPIC -Xclang -fbasic-block-sections=all %s -o %s",
	      temp_text("scattered.c", source), library);
	assert_contains(sites_of(formatted("exec=%s;few%%return", library)), "return\n");
	assert_contains(refusal_of(formatted("exec=%s;many%%return", library), EINVAL),
			"too many parts");
	assert_contains(refusal_of(formatted("exec=%s;hands_on%%return", library), EINVAL),
			"no probe can");
}

TEST(test_a_tail_call_of_memset_has_its_result)
{
	assert_matches(sites_of(in("returns", "zero%return $retval")),
		       "^return retval=%(rdi|x0)\n$");
}

TEST(test_the_c_librarys_calloc_has_its_result_at_every_exit)
{
	if (is_emulated())
		skip_test("the libraries are this machine's");
	assert_lacks(sites_of("exec=libc.so.6;calloc%return $retval"), "jump");
}

KERNEL_TEST(test_functions_that_share_an_exit_each_get_their_own_calls)
{
	for (enum graft_probe_api api = 0; api <= GRAFT_PROBE_API_TRACEFS; api++) {
		struct trace *trace = trace_specs(SPECS(in("returns", "?i*%return $retval")), api);

		trace->names_sites = true;
		assert_matches(formatted("<%s>", trace_shell(trace, target("trace/returns"))),
			       "<first%return retval=-1\n"
			       "((first|middle)%return retval=20\n){2}"
			       "sibling%return retval=30\n"
			       "(dispatch%return [^\n]*\n){6}>");
	}
}

KERNEL_TEST(test_an_exception_passes_a_probed_return_and_leaves_no_false_hit)
{
	assert_text(hits_in("throws", SPECS("forward%return $retval")),
		    "forward retval=100\nforward retval=102\n");
}

KERNEL_TEST(test_a_go_function_is_entered_once_and_returns_while_its_stack_grows)
{
	const char *entries = "";

	for (int levels = 100; levels; levels--)
		entries = formatted("%sin\n", entries);
	assert_text(hits_in("growing", SPECS("in=main.descend", "out=main.descend%return $retval")),
		    formatted("%s%s", entries, counting_lines("out retval=", -1, 100)));
}

KERNEL_TEST(test_a_go_function_is_entered_once_although_it_is_preempted)
{
	struct trace *trace = trace_specs(SPECS(in("preempted", "main.add count()"),
						in("preempted", "preempted.go:12 count()")),
					  GRAFT_PROBE_API_AUTO);

	trace_shell(trace, target("trace/preempted"));
	ck_assert_uint_eq(counts_of(trace->links[0]).hits, 2000);
	ck_assert_uint_eq(counts_of(trace->links[1]).hits, 2000);
}

KERNEL_TEST(test_an_inlined_copy_is_probed_past_the_padding_before_its_loop)
{
	assert_text(hits_in("padded", SPECS("square number")),
		    "square number=10\nsquare number=11\nsquare number=12\n");
}

TEST(test_a_tail_call_to_another_file_has_no_result_and_says_so)
{
	assert_contains(
		sites_of(in("returns", "imported%return $retval")),
		"return retval=the call ends in a jump through a pointer or to another file\n");
	assert_contains(logged_notices(), "a value is missing at 1 of 2 sites");
}

TEST(test_a_function_that_never_returns_is_refused)
{
	assert_contains(refusal_of(in("returns", "endless%return"), EINVAL), "it never returns");
}

TEST(test_an_offset_inside_an_instruction_is_refused_before_it_can_damage_one)
{
	assert_contains(refusal_of(in("returns", "last+1"), EINVAL), "no instruction starts there");
}

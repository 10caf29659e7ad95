/* SPDX-License-Identifier: BSD-2-Clause */
/* Gives wrong programs to the guests' verifiers, and tests the explanation of each rejection. */
#include <unistd.h>

#include "check/reports.h"

/* Checks a fixture, each of whose programs must have the problem that its marked line names. */
static const struct graft_report *checked_against_marks(const char *name)
{
	const struct graft_report *report = graft_object__check(opened_fixture(name, NULL), NULL);

	ck_assert_ptr_nonnull(report);
	for (size_t i = 0; i < report->verdict_cnt; i++) {
		const char *program = report->verdicts[i]->program;
		const struct graft_problem *problem = problem_of(report, program);

		ck_assert(report->verdicts[i]->ok == !problem);
		if (problem ? !strstr(problem->where.text, formatted("/* <- %s */", problem->id))
			    : !text_starts_with(program, "maybe_"))
			fail_test("%s, at line %u: %s", program, problem ? problem->where.line : 0,
				  told_of(report, program));
	}
	return report;
}

KERNEL_TEST(test_mistakes_with_packets_are_told_apart)
{
	const struct graft_report *report = checked_against_marks("check/packets");

	assert_text(
		told_of(report, "check_too_short"),
		"packet-bounds: 'ip' may point past the end of the packet @ this reads byte 23 | "
		"this check covers 14 bytes => compare 'ip + 1' with data_end before line 26");
	assert_contains(told_of(report, "unchecked"), "nothing compares it with data_end");
	assert_contains(told_of(report, "size_of_pointer"), "covers 8 bytes");
	assert_contains(told_of(report, "voided_in_a_function"), "after pull(), read data");
	assert_contains(told_of(report, "only_start_checked"), "covers 0 bytes");
	assert_contains(told_of(report, "whole_packet_summed"), "pass a constant size");
	assert_contains(told_of(report, "check_inverted"), "when the check has failed");
	assert_contains(told_of(report, "moved_after_check"),
			"'udp + 1' with data_end after the addition");
	assert_contains(told_of(report, "check_of_other_offset"), "compare '&bytes[at] + 1'");
	assert_contains(told_of(report, "moved_after_check"), "this checks 'data + 100', without");
	assert_contains(told_of(report, "check_of_other_offset"),
			"this checks 'data + length', which");
	assert_contains(told_of(report, "voided_array_member"), "'eth' is no longer valid");
	assert_contains(told_of(report, "voided_in_a_copy"), "'eth' is no longer valid");
	assert_matches(told_of(report, "voided_inner_header"),
		       "'inner(->h_dest)?' is no longer valid");
	assert_contains(told_of(report, "check_of_length"), "tests a length");
	assert_contains(told_of(report, "check_of_skb_length"), "tests a length");
	assert_contains(told_of(report, "voided_by_storing"),
			"'ip' is no longer valid: bpf_skb_store_bytes()");
	assert_contains(told_of(report, "old_end"), "a data_end from before bpf_skb_pull_data()");
	assert_contains(told_of(report, "not_checked_again"),
			"not been checked since bpf_xdp_adjust_head()");
	assert_contains(told_of(report, "context_of_tc"),
			"takes a struct __sk_buff, but one of type xdp");
	assert_contains(told_of(report, "returns_two"), "returns 2, but only 0 to 1");
	assert_contains(told_of(report, "socket_kept"), "call bpf_sk_release()");
}

KERNEL_TEST(test_mistakes_with_memory_get_their_names_and_numbers)
{
	const struct graft_report *report = checked_against_marks("check/memory");

	assert_matches(told_of(report, "lookup_untested"),
		       "'found' may be NULL.*if 'records' has no such key");
	assert_contains(told_of(report, "tested_other_lookup"),
			"an earlier call of bpf_map_lookup_elem()");
	assert_contains(told_of(report, "test_does_not_return"), "this test found it to be NULL");
	assert_contains(told_of(report, "used_after_submit"),
			"bpf_ringbuf_submit() has taken the program's reference");
	assert_matches(told_of(report, "reservation_kept"),
		       "'event', from bpf_ringbuf_reserve.*branches off here");
	assert_contains(told_of(report, "index_masked_too_wide"),
			"'slot' can be up to 31, but 'slots' has only 16 elements");
	assert_matches(told_of(report, "index_one_too_far"), "allows up to 64.*at most 63$");
	assert_matches(told_of(report, "index_signed"), "may be negative.*is signed.*from 0 to 7 ");
	assert_contains(told_of(report, "index_read_again"), "read from memory again");
	assert_contains(told_of(report, "size_check_loose"),
			"can be up to 48, but 'text' has room for only 32 bytes");
	assert_matches(told_of(report, "size_from_failed_call"),
		       "'length' for bpf_ringbuf_output.. may be negative");
	assert_contains(told_of(report, "buffer_too_small"),
			"accesses 16 bytes through 'name', but only 8");
	assert_contains(told_of(report, "constant_written"), "'limit' is in '.rodata'");
	assert_contains(told_of(report, "added_before_use"),
			formatted("before line %u",
				  problem_of(report, "added_before_use")->where.line - 3));
	assert_contains(told_of(report, "literal_written"), "points to a string literal");
	assert_contains(told_of(report, "address_of_pointer"), "without the '&'");
	assert_contains(told_of(report, "appended_whole"), "room for them only at its start");
	assert_contains(told_of(report, "key_in_context"), "copy the data to a local variable");
}

KERNEL_TEST(test_mistakes_in_tracing_programs_get_advice_for_their_own_type)
{
	const struct graft_report *report = checked_against_marks("check/tracing");

	assert_contains(told_of(report, "argument_read_directly"), "'path' is only a number");
	assert_contains(told_of(report, "copied_pointer_followed"),
			"copied the pointer, not what it points to");
	assert_contains(told_of(report, "second_parameter"), "declare it with BPF_KPROBE()");
	assert_contains(told_of(report, "sleeps"),
			kernel_at_least(6, 0) ? "SEC(\"uprobe.s\")" : "bpf_probe_read_user()");
	assert_matches(told_of(report, "stack_of_chain"),
		       "stack_of_chain uses 320 bytes . inner uses 320 bytes");
	assert_contains(told_of(report, "call_under_lock"), "the lock is taken here");
}

KERNEL_TEST(test_a_problem_in_a_header_gets_the_line_that_calls_into_it)
{
	const struct graft_report *report =
		graft_object__check(opened_fixture("check/indirect", NULL), NULL);
	const struct graft_problem *problem = problem_of(report, "tail_call_through_hash");

	assert_text(problem->id, "map-type");
	assert_text(basename(problem->where.file), "bpf_helpers.h");
	assert_text(basename(problem->related[0].file), "indirect.bpf.c");
	ck_assert_uint_eq(problem->related[0].line, 10);
	assert_text(problem->related[0].note, "this is where bpf_tail_call_static() is inlined");
}

KERNEL_TEST(test_a_callback_is_not_blamed_for_what_its_caller_does)
{
	const struct graft_report *report;

	need_kernel(6, 6, "the stack limit of a timer's callback");
	report = graft_object__check(opened_fixture("check/indirect", NULL), NULL);
	assert_matches(told_of(report, "timer_with_deep_callback"),
		       "starts here . expired uses 320 bytes . inner uses 320 bytes =>");
	assert_contains(told_of(report, "index_past_loop"), "callback of bpf_loop()");
}

KERNEL_TEST(test_a_plain_load_has_the_problem_in_its_warning_and_in_parts)
{
	struct bpf_object *object = opened_fixture("check/packets", NULL);
	const struct bpf_program *program = enable_only(object, "voided_by_adjusting");

	ck_assert_ptr_null(graft_program__problem(program));
	assert_fails(bpf_object__load(object), EACCES);
	assert_matches(
		graft_last_error(),
		"^prog 'voided_by_adjusting': BPF program load failed .EACCES.: "
		"at packets.bpf.c:[0-9]+, in `eth->h_proto = 8;.*`: 'eth' is no longer valid");
	assert_text(graft_program__problem(program)->id, "packet-voided");
	assert_contains(graft_program__problem(program)->related[0].text,
			"bpf_xdp_adjust_head(ctx, -8)");
}

KERNEL_TEST(test_the_notice_of_an_optional_program_has_only_the_line_and_the_reason)
{
	struct bpf_object *object = opened_fixture("check/packets", NULL);
	struct bpf_program *program = enable_only(object, "check_too_short");

	graft_program__set_optional(program, true);
	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_matches(
		logged_notices(),
		"^libbpf: prog 'check_too_short': BPF program load failed: at packets.bpf.c:26: "
		"'ip' may point past the end of the packet; it is optional, so going on without it$");
	assert_contains(graft_program__problem(program)->fix, "compare 'ip + 1'");
}

KERNEL_TEST(test_what_this_kernel_lacks_for_an_optional_program_is_only_a_remark)
{
	const struct graft_report *report =
		graft_object__check(opened_fixture("check/implicit.optional", NULL), NULL);

	ck_assert_uint_eq(report->problem_cnt, 0);
	ck_assert_uint_eq(report->remark_cnt, kernel_at_least(5, 17) ? 1 : 2);
	assert_contains(report->remarks[0], "which is optional, would not load");
}

KERNEL_TEST(test_a_check_gives_figures_and_leaves_nothing)
{
	int descriptors = open_descriptors();
	struct bpf_object *object = opened_fixture("check/sound", NULL);
	const struct graft_report *report = graft_object__check(object, NULL);

	ck_assert_uint_eq(report->problem_cnt, 0);
	ck_assert_uint_eq(report->verdict_cnt, 2);
	ck_assert_int_gt(report->verdicts[0]->verified_insns, 5);
	ck_assert_int_eq(report->verdicts[0]->stack_bytes, kernel_at_least(7, 0) ? 16 : 8);
	ck_assert_int_ge(report->verdicts[1]->verification_us, 0);
	assert_descriptors(descriptors);
	ck_assert_int_ne(access("/sys/fs/bpf/never_pinned", F_OK), 0);
	assert_fails_null(graft_object__check(object, NULL), EINVAL);
}

KERNEL_TEST(test_a_refused_map_stops_only_the_programs_that_use_it)
{
	const struct graft_report *report =
		graft_object__check(opened_fixture("check/sound.bad", NULL), NULL);

	ck_assert_uint_eq(report->problem_cnt, 1);
	assert_matches(told_of(report, ""), "^map-refused: map 'never_pinned': .*key_size of 4");
	assert_contains(report->problems[0]->where.text, "&never_pinned");
	ck_assert(!report->verdicts[0]->ok && report->verdicts[1]->ok);
}

KERNEL_TEST(test_a_kernel_without_callbacks_is_said_to_lack_the_helper)
{
	const struct graft_report *report =
		graft_object__check(opened_fixture("check/portable.bare", NULL), NULL);

	assert_contains(told_of(report, "callback_in_dead_code"),
			kernel_at_least(5, 13) ? "no problem"
					       : "lacks bpf_loop(), which came with Linux 5.17");
	assert_contains(told_of(report, "field_after_a_guard"),
			kernel_at_least(5, 14) ? "no problem" : "did you mean 'state'?");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The parser of the verifier's log, on the forms of Linux 5.10 to 7.3. */
#include "verifier/log.h"

#include "harness/test.h"

static struct verifier_log *parsed(const char *text)
{
	static struct verifier_log log;

	verifier_log_release(&log);
	ck_assert_int_eq(verifier_log_parse(&log, text), 0);
	return &log;
}

static struct register_state state_after(const struct verifier_log *log, size_t step, int reg)
{
	const char *states[REGISTER_COUNT];

	log_states_after(log, step, 0, states);
	return register_state_parse(states[reg]);
}

TEST(test_a_recent_log_has_states_beside_its_instructions)
{
	const struct verifier_log *log = parsed(
		"0: R1=ctx() R10=fp0\n; int n = any(); @ a.c:3\n"
		"0: (85) call bpf_get_prandom_u32#7    ; R0_w=scalar()\n"
		"1: (57) r0 &= 31   ; R0_w=scalar(smin=smin32=0,smax=umax=smax32=umax32=31,var_off=(0x0; 0x1f))\n"
		"2: (61) r1 = *(u32 *)(r0 +0)\nR0 invalid mem access 'scalar'\n"
		"verification time 40 usec\nstack depth 8+24\nprocessed 3 insns (limit 1000000)\n");

	ck_assert_uint_eq(log->steps.count, 3);
	assert_text(log->reason, "R0 invalid mem access 'scalar'");
	assert_text(state_after(log, 1, 0).type, "scalar");
	ck_assert_uint_eq(state_after(log, 1, 0).most, 31);
	ck_assert_int_eq(log->statistics.processed, 3);
	ck_assert_int_eq(log->statistics.stack, 24);
	ck_assert_int_eq(log->statistics.microseconds, 40);
}

TEST(test_of_an_old_log_only_the_states_after_branches_count)
{
	const struct verifier_log *log = parsed(
		"4: (79) r1 = *(u64 *)(r1 +0)\n R1_w=map_value(id=0,off=0,ks=4,vs=8,imm=0) R10=fp0\n"
		"5: (25) if r1 > 0x9 goto pc+2\n R1_w=inv(id=0,umax_value=9,var_off=(0x0; 0xf)) R2=invP7\n"
		"last_idx 5 first_idx 0\n R1=pkt(id=0)\nparent didn't have regs=2 stack=0 marks\n"
		"6: (95) exit\nR0 !read_ok\n");

	assert_text(state_after(log, 0, 1).type, "");
	assert_text(state_after(log, 1, 1).type, "scalar");
	ck_assert_uint_eq(state_after(log, 1, 1).most, 9);
	ck_assert(state_after(log, 1, 2).is_constant);
	ck_assert_int_eq(log->statistics.processed, -1);
}

TEST(test_of_a_log_with_every_path_the_last_is_kept)
{
	const struct verifier_log *log =
		parsed("0: (15) if r1 == 0x0 goto pc+2\n1: (b7) r0 = 0\n2: (95) exit\n"
		       "\nfrom 0 to 3: R1=0\n3: (95) exit\nR0 !read_ok\n");

	ck_assert_uint_eq(log->steps.count, 2);
	ck_assert_uint_eq(log->steps.items[1].insn, 3);
}

TEST(test_statistics_are_cut_off_a_reason_that_lacks_its_newline)
{
	assert_text(
		parsed("invalid record (0)processed 0 insns (limit 0) total_states 0\n")->reason,
		"invalid record (0)");
}

TEST(test_the_report_of_a_newer_kernel_is_no_part_of_the_reason)
{
	const char *report =
		"\nVerification failed: Resource Lifetime: Reference is held\n"
		"\nReason:\n  It is never released.\n\nAt:\n  on @ on.c:7\n"
		"\nCausal path:\n  on @ on.c:5\n\nSuggestion:\n  Release it\n  at once.\n\n";
	const struct verifier_log *log =
		parsed(formatted("9: (95) exit\nbefore\n%safter\nprocessed 9 insns\n", report));

	assert_text(log->reason, "before; after");
	assert_text(log->suggestion, "Release it at once.");
	assert_text(parsed(formatted("9: (95) exit\n%s", report))->reason,
		    "Resource Lifetime: Reference is held");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests cases in which a hit or a value could be wrong without any sign. Each must be right, shown
 * as unknown, or mentioned in a notice.
 */
#include "trace/rig.h"
#include "trace/resolve/values.h"

TEST(test_a_guessed_entry_has_a_notice_and_a_recorded_one_has_none)
{
	sites_of(in("shapes", "tick"));
	sites_of(in("shapes", "stepwise:4"));
	sites_of(in("corners.clangplain", "both:4"));
	assert_text(logged_notices(), "");
	sites_of(in("padded", "square"));
	assert_matches(
		logged_notices(),
		"may be wrong at 1 of 1 sites, such as total\\+[0-9]+: .* first instruction");
	sites_of(in("shapes.clang5", "stepwise:4"));
	assert_contains(logged_notices(), "did not record where that line starts");
}

TEST(test_a_result_that_may_have_been_dropped_is_refused)
{
	assert_matches(sites_of(in("corners.clang14", "both%return $retval")), "^return retval=");
	assert_matches(sites_of(in("corners.clangplain", "settle%return $retval")),
		       "^return retval=");
	assert_contains(refusal_of(in("corners.clang14", "settle%return $retval"), ENODATA),
			"may have dropped the result");
}

TEST(test_btf_never_serves_a_place_inside_a_function)
{
	struct image kernel = { IMAGE_KERNEL, "vmlinux",
				.architecture = architecture_of_elf(EM_X86_64, true) };
	struct draft draft = { &kernel, &(struct code_symbol){ .name = "vfs_read" },
			       .kind = GRAFT_SITE_INLINED };
	struct value_source source = { &draft_values, &(struct resolver){}, .draft = &draft };
	struct variable variable;
	DIAG(diag);

	ck_assert_int_eq(
		draft_values.locate(&source, &(struct node){ .name = "count" }, &variable, &diag),
		-ENODATA);
}

TEST(test_code_that_two_units_describe_is_one_site)
{
	assert_text(sites_of(in("twice", "inner")), "inlined\n");
	assert_text(sites_of(in("twice", "inner:2")), "line\n");
	assert_text(sites_of(in("twice", "outer base")), "function base=%rdi\n");
}

TEST(test_a_mangled_name_finds_inlined_copies)
{
	assert_text(sites_of(in("twice", "_Z5innerl")), "inlined\n");
}

TEST(test_a_function_that_gcc_made_from_its_twin_has_its_values)
{
	assert_text(sites_of(in("corners", "first_twin right")), "function right=%rsi\n");
	assert_text(sites_of(in("corners", "second_twin bottom")), "function bottom=%rsi\n");
}

TEST(test_an_overaligned_structure_does_not_shift_later_parameters)
{
	assert_text(sites_of(in("corners", "after_padding last")), "function last=%rsi\n");
	assert_text(sites_of(in("corners.clang", "after_padding last")), "function last=%rsi\n");
}

TEST(test_an_unoptimised_line_is_one_site)
{
	assert_text(sites_of(in("corners.plain", "both:2")), "line\n");
	assert_text(sites_of(in("corners.plain", "both:4")), "line\n");
}

/* The offset of the first or last instruction of both() that is like this one. */
static const char *value_at(const char *program, const char *instruction, const char *end)
{
	const char *offset =
		shell("set -- $(objdump -d --disassemble=both %s | grep -E '<both>:|\t%s' | "
		      "sed -n '1p;%s' | grep -oE '^ *[0-9a-f]+'); printf %%d $((0x$2 - 0x$1))",
		      target(formatted("trace/%s", program)), instruction, end);

	return sites_of(in(program, formatted("both+%s a", offset)));
}

TEST(test_a_stack_slot_is_flagged_until_it_is_filled_and_after_its_frame_has_gone)
{
	assert_text(value_at("corners.plain", "mov +%edi", "2p"),
		    "offset a=it is not in its place yet\n");
	assert_text(value_at("corners.clangplain", "mov +%edi", "2p"),
		    "offset a=it is not in its place yet\n");
	assert_contains(value_at("corners.plain", "cmp", "2p"), "(%rbp - 20)");
	assert_contains(value_at("corners.clangplain", "cmp", "2p"), "(%rbp - 8)");
	assert_text(value_at("corners.clangplain", "ret", "$p"),
		    "offset a=its stack frame is not set up there\n");
}

TEST(test_an_instruction_that_uprobes_cannot_step_over_is_refused_at_once)
{
	assert_contains(refusal_of(in("corners", "locked"), EINVAL), "lock or segment prefix");
	assert_contains(refusal_of(in("corners", "vector_load"), EINVAL), "cannot step over");
	assert_contains(refusal_of(in("corners", "vector_store"), EINVAL), "cannot step over");
	assert_text(sites_of(in("corners", "vector_add")), "function\n");
}

TEST(test_a_function_that_the_dwarf_leaves_out_has_a_caveat)
{
	assert_matches(caveat_of(in("corners", "vector_add")),
		       "^inlined copies are not covered: .* leaves this function out");
}

KERNEL_TEST(test_a_librarys_variable_is_read_where_its_code_reads_it)
{
	const char *owner = target("trace/libowner.so"), *rival = target("trace/libowner.rival.so");
	struct trace *trace =
		trace_specs(SPECS(in("libowner.so", "report level")), GRAFT_PROBE_API_AUTO);
	const char *program = target("trace/corners");

	assert_text(trace_shell(trace, formatted("LD_PRELOAD=%s %s", owner, program)),
		    "report level=1\n");
	assert_text(trace_shell(trace, formatted("LD_PRELOAD=%s:%s %s", rival, owner, program)),
		    "report level=7\n");
}

KERNEL_TEST(test_pid_keeps_a_return_to_its_process_while_others_are_probed_too)
{
	const char *program = target("trace/corners");
	struct process *idle = start_program(program, "idle");
	struct bpf_link *everywhere = counting(in("corners", "both%return"), GRAFT_PROBE_API_AUTO);
	struct bpf_link *in_idle = counting(
		in("corners", formatted("pid=%d;both%%return", idle->pid)), GRAFT_PROBE_API_AUTO);

	ck_assert_int_eq(run_program(program)->status, 0);
	ck_assert_uint_eq(counts_of(everywhere).hits, 1);
	ck_assert_uint_eq(counts_of(in_idle).hits, 0);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* A rejection by the verifier, as the loader tells it: the fix, the source line and the reason. */
#include <bpf/graft.h>
#include <bpf/libbpf.h>

#include "harness/test.h"
#include "load/explain_log.h"

static const char *rejection_of(const char *program)
{
	struct bpf_object *object = bpf_object__open(fixture("load/rejected"));

	bpf_program__set_autoload(bpf_object__find_program_by_name(object, program), true);
	ck_assert_int_lt(bpf_object__load(object), 0);
	bpf_object__close(object);
	return graft_last_error();
}

KERNEL_TEST(test_common_mistakes_come_with_the_fix_the_line_and_the_reason)
{
	assert_text(rejection_of("unchecked_lookup"),
		    "prog 'unchecked_lookup': BPF program load failed (EACCES): check the pointer "
		    "against NULL before using it; at rejected.bpf.c:28, in `return *value;`, "
		    "the verifier says: R0 invalid mem access 'map_value_or_null'");
	assert_matches(rejection_of("unchecked_index"),
		       "check the index.*rejected.bpf.c:36.*says: invalid access to map value");
	assert_matches(rejection_of("unchecked_packet"),
		       "with data_end.*rejected.bpf.c:42.*says: invalid access to packet");
	assert_matches(
		rejection_of("wrong_context"),
		"no such field.*in `return packet->hash;`.*says: invalid bpf_context access");
	assert_matches(rejection_of("kept_reservation"),
		       "on every path.*says: Unreleased reference");
	assert_matches(
		rejection_of("number_as_pointer"),
		"bpf_probe_read_kernel.*rejected.bpf.c:59.*invalid mem access '(scalar|inv)'$");
	assert_matches(rejection_of("map_without_section"), "declared with SEC.*expected=map_ptr");
	assert_matches(rejection_of("key_by_value"),
		       "takes an address.*type=(scalar|inv) expected=fp");
	assert_matches(rejection_of("no_result"), "return a value.*R0 !read_ok");
	assert_matches(rejection_of("second_argument"), "only its context.*R2 !read_ok");
	assert_matches(rejection_of("any_index"), "with a constant.*unbounded memory access");
}

TEST(test_statistics_are_cut_off_a_reason_that_lacks_its_newline)
{
	struct verdict verdict;

	verdict_read(&verdict, "invalid record (0)processed 0 insns (limit 0) total_states 0\n",
		     &(struct bpf_prog_load_opts){});
	assert_text(verdict.reason, "invalid record (0)");
}

TEST(test_the_report_of_a_newer_kernel_is_no_part_of_the_reason)
{
	const char *report = "\nVerification failed: Resource Lifetime: Reference is held\n"
			     "\nReason:\n  It is never released.\n\nAt:\n  on @ on.c:7\n"
			     "\nCausal path:\n  on @ on.c:5\n\nSuggestion:\n  Release it.\n\n";
	struct verdict verdict;

	verdict_read(&verdict,
		     formatted("9: (95) exit\nbefore\n%safter\nprocessed 9 insns\n", report),
		     &(struct bpf_prog_load_opts){});
	assert_text(verdict.reason, "before; after");
	ck_assert_int_eq(verdict.instruction, 9);
	verdict_read(&verdict, formatted("9: (95) exit\n%s", report),
		     &(struct bpf_prog_load_opts){});
	assert_text(verdict.reason, "Resource Lifetime: Reference is held");
}

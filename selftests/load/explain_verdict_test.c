/* SPDX-License-Identifier: BSD-2-Clause */
/* A rejection by the verifier, as the loader tells it: the fix, the source line and the reason. */
#include <bpf/graft.h>
#include <bpf/libbpf.h>

#include "harness/test.h"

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
	assert_matches(rejection_of("number_as_pointer"),
		       "bpf_probe_read_kernel.*rejected.bpf.c:59.*invalid mem access 'scalar'$");
}

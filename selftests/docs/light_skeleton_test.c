/* SPDX-License-Identifier: BSD-2-Clause */
/* The header that the command of docs/light-skeletons.md writes. */
#include "docs/progs/trace.lskel.h"
#include "harness/test.h"

KERNEL_TEST(test_the_light_skeleton_loads_its_program)
{
	LIBBPF_OPTS(bpf_test_run_opts, run);
	struct trace_bpf *skeleton;

	need_kernel(5, 14, "light skeletons");
	skeleton = trace_bpf__open_and_load();
	ck_assert_ptr_nonnull(skeleton);
	ck_assert_int_eq(bpf_prog_test_run_opts(skeleton->progs.answer.prog_fd, &run), 0);
	ck_assert_uint_eq(run.retval, 42);
	trace_bpf__destroy(skeleton);
}

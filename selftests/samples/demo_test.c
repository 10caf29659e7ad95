/* SPDX-License-Identifier: BSD-2-Clause */
/* What `make demo` runs prints real counts and a real trace. */
#include "harness/test.h"

KERNEL_TEST(test_the_demo_counts_and_traces)
{
	const struct process *demo = run_program("scripts/demo", build_path("."));

	ck_assert_int_eq(demo->status, 0);
	assert_matches(demo->out, "^ +[0-9]+  dd +10[0-9]$");
	assert_matches(demo->out,
		       "^[^$#].*do_sys_openat2 filename=.*/libc.so.6\"\ngraft: 2 hits, ");
}

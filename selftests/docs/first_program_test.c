/* SPDX-License-Identifier: BSD-2-Clause */
/* The program of docs/first-program.md prints what the page says. */
#include "docs/example.h"

KERNEL_TEST(test_the_first_program_counts_100_calls)
{
	const struct process *count;

	ck_assert_int_eq(chdir(build_path("selftests/docs/first-program")), 0);
	count = run_program("./count");
	ck_assert_int_eq(count->status, 0);
	assert_text(formatted("$ sudo ./count\n%s", count->out),
		    contents_of(example_path("count.session"), NULL));
	assert_text(count->err, "");
}

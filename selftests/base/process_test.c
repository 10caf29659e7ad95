/* SPDX-License-Identifier: BSD-2-Clause */
/* The remembered process ID. */
#include <sys/wait.h>

#include "base/process.h"
#include "harness/test.h"

TEST(test_a_forked_child_gets_its_own_id)
{
	pid_t child;
	int status;

	ck_assert_int_eq(process_id(), getpid());
	child = fork();
	if (!child)
		_exit(process_id() == getpid() ? 0 : 1);
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests that the built-in values, such as $pid and $uid, are those of the task that made the hit.
 */
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "trace/rig.h"

/* Gives the task values that no default and no neighbouring field has, and then makes one hit. */
static void seek_as_someone_else(void)
{
	cpu_set_t cpus = {};

	CPU_SET(1, &cpus);
	if (!sched_setaffinity(0, sizeof(cpus), &cpus) && !prctl(PR_SET_NAME, "someone") &&
	    !setgid(4321) && !setuid(1234))
		seek_null();
}

static const char *values_of(const char *values)
{
	const char *spec = formatted("null_lseek %s", values);

	return trace_call(trace_specs(SPECS(spec), GRAFT_PROBE_API_AUTO), seek_as_someone_else);
}

KERNEL_TEST(test_built_in_values_describe_the_running_task)
{
	assert_text(values_of("$uid $cpu $comm $ppid"),
		    formatted("null_lseek uid=1234 cpu=1 comm=\"someone\" ppid=%d\n", getpid()));
}

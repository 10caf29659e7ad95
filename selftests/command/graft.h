/* SPDX-License-Identifier: BSD-2-Clause */
/* Helpers that run the built `graft` command from a test. */
#pragma once

#include <stdlib.h>
#include <sys/stat.h>

#include "harness/test.h"

#define start_graft(...) start_program(build_path("bin/graft"), __VA_ARGS__)
#define graft(...) finish_program(start_graft(__VA_ARGS__))
#define WORKLOAD target("command/workload")

/* Yields the process, which must have ended with that status. */
#define ended_with(expected, process) check_status(__FILE__, __LINE__, process, expected)

static inline struct process *check_status(const char *file, int line, struct process *process,
					   int expected)
{
	if (process->status != expected)
		fail_at(file, line, "status %d, not %d:\n%s%s", process->status, expected,
			process->out, process->err);
	return process;
}

/* Hides the user's own compiler settings from the command, and gives it the empty TMPDIR "tmp". */
static inline void isolate(void)
{
	ck_assert_int_eq(mkdir(temp_path("tmp"), 0700), 0);
	setenv("TMPDIR", temp_path("tmp"), 1);
	setenv("XDG_CONFIG_HOME", temp_folder(), 1);
	unsetenv("CLANG");
	unsetenv("GRAFT_CONFIG");
}

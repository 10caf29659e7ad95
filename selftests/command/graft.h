/* SPDX-License-Identifier: BSD-2-Clause */
/* Running the command. */
#pragma once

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

static inline int occurrences(const char *text, const char *part)
{
	int count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

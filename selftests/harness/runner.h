/* SPDX-License-Identifier: BSD-2-Clause */
/* What the parts of the harness share with each other, and not with tests. */
#pragma once

#include <limits.h>
#include <stdbool.h>

struct test_run {
	char source_folder[PATH_MAX];
	char build_folder[PATH_MAX];
	/* Made for each test: the harness keeps its own files here, and the test in temp_folder. */
	char private_folder[PATH_MAX];
	char temp_folder[PATH_MAX];
};

extern struct test_run test_run;

/* Gives up every capability, for this process and the programs that it starts. */
void drop_capabilities(void);

/* Calls what at_test_end() was given, latest first. */
void run_cleanups(void);

struct system_call;

/* Whether the call that the library is about to make has been answered, and is not to be made. */
bool call_is_answered(struct system_call *call);

/* The path to use in place of this one. */
const char *redirected(const char *path);

/* The second at which the clocks stand, or 0 if they run. */
long stopped_time(void);

/* Whether a hook, an answer or a fault is in force that expects a single thread. */
bool calls_must_keep_order(void);

/* Whether the allocation that the library is about to make is to fail. Sets errno if so. */
bool allocation_is_refused(void);

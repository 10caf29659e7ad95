/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Lets a test watch, answer or fail the library's system calls and allocations. Only the library's
 * own are seen, not those of the test, nor those that libc or libelf make internally. stand_ins.c
 * lists the calls.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

union bpf_attr;
struct perf_event_attr;

struct system_call {
	/*
	 * "bpf", "perf_event_open", "syscall" for other raw calls, or libc's name: "open", "ioctl".
	 */
	const char *name;
	/* In order; cast each to its own type before use. A hook may change them. */
	long arguments[6];
	/* The answer: a result, or a negative errno. */
	long result;
};

/* Returns true if it has set the result, and false to let the call go ahead. */
typedef bool call_hook(struct system_call *call, void *context);

void intercept_calls(call_hook *hook, void *context);

/*
 * This hook may be called from the library's worker threads. Under any other hook, answer or fault,
 * the library loads everything on the calling thread.
 */
void intercept_calls_of_all_threads(call_hook *hook, void *context);

/* From now on, bpf() returns `result`, a negative errno to fail, without reaching the kernel. */
void answer_bpf(int command, long result);

/* The same for every call of a name. */
void answer_call(const char *name, long result);

/* Makes calls that take a path see `replacement` in place of the file or folder `path`. */
void redirect_path(const char *path, const char *replacement);

/* Makes every clock stand still at this second, which is not 0. */
void stop_clocks_at(long second);

/*
 * These return a copy of the attributes that the library last passed, zero-filled beyond their
 * size, and that size. What the copy points to may be gone, so read that in a hook. They fail the
 * test if there was no such call.
 */
const union bpf_attr *last_bpf_attr(int command);
size_t last_bpf_attr_size(int command);
const struct perf_event_attr *last_perf_event_attr(void);

/* How often the library has made the call in this test. */
int bpf_call_count(int command);

/* Fails the nth call from now, counted from 1, and only that one. A NULL name counts all calls. */
void fail_nth_call(const char *name, int nth, int code);
void fail_nth_allocation(int nth);

/* Whether the chosen call or allocation has been reached, and made to fail. */
bool fault_was_injected(void);

/* Forgets hooks, answers, redirections, stopped clocks and faults. */
void stop_intercepting(void);

/* Does some work, undoes it, and returns 0 or the negative errno of the step that failed. */
typedef int sweep_attempt(void *context);

/*
 * These repeat an attempt, failing its first allocation or call, then its second, and so on. The
 * last round runs undisturbed, and must succeed. Every other round must succeed or give the
 * injected code, and none may leave a descriptor open. They return the number of rounds that
 * failed.
 */
int sweep_allocations(sweep_attempt *attempt, void *context);
int sweep_calls(const char *name, int code, sweep_attempt *attempt, void *context);

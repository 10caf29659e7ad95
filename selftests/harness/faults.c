/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Implements faults.h. The functions of stand_ins.c report each of the library's calls and
 * allocations, and this file decides what becomes of it.
 */
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <pthread.h>

#include "base/compiler.h"
#include "harness/runner.h"
#include "harness/test.h"

enum { COMMAND_LIMIT = 64, RULE_LIMIT = 32 };

struct bpf_record {
	union bpf_attr attr;
	size_t size;
	int count;
};

/* A command of -1 stands for any. */
struct answer {
	const char *name;
	int command;
	long result;
};

struct redirection {
	const char *path;
	const char *replacement;
};

/* The countdown is 0 when no fault is due. */
struct fault {
	const char *name;
	int code;
	int countdown;
	bool injected;
};

static struct {
	call_hook *hook;
	bool hook_is_thread_safe;
	void *context;
	struct answer answers[RULE_LIMIT];
	int answer_count;
	struct redirection redirections[RULE_LIMIT];
	int redirection_count;
	long stopped_time;
} rules;

static const char allocation[] = "allocation";
static struct fault fault;
static struct bpf_record bpf_records[COMMAND_LIMIT];
static struct perf_event_attr perf_record;
static pthread_mutex_t record_lock = PTHREAD_MUTEX_INITIALIZER;

void intercept_calls(call_hook *hook, void *context)
{
	rules.hook = hook;
	rules.context = context;
	rules.hook_is_thread_safe = false;
}

void intercept_calls_of_all_threads(call_hook *hook, void *context)
{
	intercept_calls(hook, context);
	rules.hook_is_thread_safe = true;
}

bool calls_must_keep_order(void)
{
	return (rules.hook && !rules.hook_is_thread_safe) || rules.answer_count || fault.countdown;
}

static bool answers_alike(const struct answer *a, const struct answer *b)
{
	return a->command == b->command && strcmp(a->name, b->name) == 0;
}

static void set_answer(struct answer answer)
{
	int at = 0;

	while (at < rules.answer_count && !answers_alike(&rules.answers[at], &answer))
		at++;
	ck_assert_int_lt(at, RULE_LIMIT);
	rules.answers[at] = answer;
	rules.answer_count = MAX(rules.answer_count, at + 1);
}

void answer_bpf(int command, long result)
{
	set_answer((struct answer){ "bpf", command, result });
}

void answer_call(const char *name, long result)
{
	set_answer((struct answer){ name, -1, result });
}

void redirect_path(const char *path, const char *replacement)
{
	ck_assert_int_lt(rules.redirection_count, RULE_LIMIT);
	rules.redirections[rules.redirection_count++] = (struct redirection){ path, replacement };
}

const char *redirected(const char *path)
{
	for (int i = rules.redirection_count - 1; path && i >= 0; i--) {
		const struct redirection *rule = &rules.redirections[i];
		size_t length = strlen(rule->path);

		if (strncmp(path, rule->path, length) == 0 &&
		    (!path[length] || path[length] == '/'))
			return formatted("%s%s", rule->replacement, path + length);
	}
	return path;
}

void stop_clocks_at(long second)
{
	rules.stopped_time = second;
}

long stopped_time(void)
{
	return rules.stopped_time;
}

void fail_nth_call(const char *name, int nth, int code)
{
	fault = (struct fault){ .name = name, .code = code, .countdown = nth };
}

void fail_nth_allocation(int nth)
{
	fail_nth_call(allocation, nth, ENOMEM);
}

bool fault_was_injected(void)
{
	return fault.injected;
}

void stop_intercepting(void)
{
	memset(&rules, 0, sizeof(rules));
	fault.countdown = 0;
}

static bool fault_is_due(const char *name)
{
	if (!fault.countdown || (fault.name ? strcmp(fault.name, name) != 0 : name == allocation))
		return false;
	fault.injected = --fault.countdown == 0;
	return fault.injected;
}

bool allocation_is_refused(void)
{
	if (!fault_is_due(allocation))
		return false;
	errno = ENOMEM;
	return true;
}

static void record_bpf(unsigned long command, const void *attr, size_t size)
{
	struct bpf_record *record;

	if (command >= COMMAND_LIMIT || !attr)
		return;
	record = &bpf_records[command];
	pthread_mutex_lock(&record_lock);
	*record = (struct bpf_record){ .size = size, .count = record->count + 1 };
	memset(&record->attr, 0, sizeof(record->attr));
	memcpy(&record->attr, attr, MIN(size, sizeof(record->attr)));
	pthread_mutex_unlock(&record_lock);
}

static void record_perf_event(const struct perf_event_attr *attr)
{
	pthread_mutex_lock(&record_lock);
	memset(&perf_record, 0, sizeof(perf_record));
	memcpy(&perf_record, attr, MIN(MAX(attr->size, PERF_ATTR_SIZE_VER0), sizeof(perf_record)));
	pthread_mutex_unlock(&record_lock);
}

static bool find_answer(struct system_call *call)
{
	for (int i = rules.answer_count - 1; i >= 0; i--) {
		const struct answer *answer = &rules.answers[i];

		if (strcmp(answer->name, call->name) == 0 &&
		    (answer->command < 0 || answer->command == call->arguments[0])) {
			call->result = answer->result;
			return true;
		}
	}
	return false;
}

bool call_is_answered(struct system_call *call)
{
	if (strcmp(call->name, "bpf") == 0)
		record_bpf(call->arguments[0], (void *)call->arguments[1], call->arguments[2]);
	else if (strcmp(call->name, "perf_event_open") == 0)
		record_perf_event((void *)call->arguments[0]);
	if (fault_is_due(call->name)) {
		call->result = -fault.code;
		return true;
	}
	return (rules.hook && rules.hook(call, rules.context)) || find_answer(call);
}

int bpf_call_count(int command)
{
	ck_assert_uint_lt(command, COMMAND_LIMIT);
	return bpf_records[command].count;
}

static const struct bpf_record *last_bpf_call(int command)
{
	if (!bpf_call_count(command))
		fail_test("the library has not called bpf() with command %d", command);
	return &bpf_records[command];
}

const union bpf_attr *last_bpf_attr(int command)
{
	return &last_bpf_call(command)->attr;
}

size_t last_bpf_attr_size(int command)
{
	return last_bpf_call(command)->size;
}

const struct perf_event_attr *last_perf_event_attr(void)
{
	static const struct perf_event_attr untouched;

	if (memcmp(&perf_record, &untouched, sizeof(untouched)) == 0)
		fail_test("the library has not called perf_event_open()");
	return &perf_record;
}

int sweep_calls(const char *name, int code, sweep_attempt *attempt, void *context)
{
	int descriptors = open_descriptors();
	int failures = 0;

	for (int nth = 1;; nth++) {
		int result;

		clear_log();
		fail_nth_call(name, nth, code);
		result = attempt(context);
		fault.countdown = 0;
		if (result && !(fault.injected && result == -code))
			fail_test("with %s %d %s, the attempt gave %d (%s)", name ? name : "call",
				  nth, fault.injected ? "failing" : "never reached", result,
				  strerror(-result));
		if (open_descriptors() != descriptors)
			fail_test("with %s %d failing, descriptors leaked", name ? name : "call",
				  nth);
		if (!fault.injected)
			return failures;
		failures += result != 0;
	}
}

int sweep_allocations(sweep_attempt *attempt, void *context)
{
	return sweep_calls(allocation, ENOMEM, attempt, context);
}

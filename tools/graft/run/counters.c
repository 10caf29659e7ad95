/* SPDX-License-Identifier: BSD-2-Clause */
/* The generic perf events, by the names that perf gives them. */
#include "run/counters.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>

#include <bpf/libbpf.h>

#include "base/choices.h"
#include "base/list.h"
#include "base/messages.h"
#include "base/text.h"

/* Just off a round number, so as not to keep step with timers. */
enum { SAMPLES_PER_SECOND = 99 };

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name

static const struct event {
	const char *name;
	__u32 type;
	__u64 config;
} events[] = {
	{ "cycles", HARDWARE(CPU_CYCLES) },
	{ "instructions", HARDWARE(INSTRUCTIONS) },
	{ "cpu-clock", SOFTWARE(CPU_CLOCK) },
	{ "task-clock", SOFTWARE(TASK_CLOCK) },
	{ "page-faults", SOFTWARE(PAGE_FAULTS) },
	{ "minor-faults", SOFTWARE(PAGE_FAULTS_MIN) },
	{ "major-faults", SOFTWARE(PAGE_FAULTS_MAJ) },
	{ "context-switches", SOFTWARE(CONTEXT_SWITCHES) },
	{ "cpu-migrations", SOFTWARE(CPU_MIGRATIONS) },
	{ "cpu-cycles", HARDWARE(CPU_CYCLES) },
	{ "ref-cycles", HARDWARE(REF_CPU_CYCLES) },
	{ "bus-cycles", HARDWARE(BUS_CYCLES) },
	{ "cache-references", HARDWARE(CACHE_REFERENCES) },
	{ "cache-misses", HARDWARE(CACHE_MISSES) },
	{ "branches", HARDWARE(BRANCH_INSTRUCTIONS) },
	{ "branch-misses", HARDWARE(BRANCH_MISSES) },
};

static const struct event *find_event(const char *name)
{
	struct choices choices = { .wanted = name };

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		if (text_equal(events[i].name, name))
			return &events[i];
		choices_offer(&choices, events[i].name);
	}
	say_failure("--set: there is no perf event '%s'%s", name, choices_hint(&choices));
	return NULL;
}

int check_counter_name(const char *name)
{
	return find_event(name) ? 0 : -1;
}

static int open_on_each_cpu(const struct event *event, __u64 frequency, counter_list *counters)
{
	struct perf_event_attr attr = { .type = event->type,
					.size = sizeof(attr),
					.config = event->config,
					.freq = frequency != 0,
					.sample_freq = frequency };

	for (int cpu = 0; cpu < libbpf_num_possible_cpus(); cpu++) {
		int fd =
			(int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);

		if (fd >= 0)
			list_add(counters, (struct counter){ cpu, fd });
		else if (errno == ENOENT || errno == EOPNOTSUPP)
			return fail(
				"this machine cannot count %s, as virtual ones seldom can; cpu-clock works everywhere",
				event->name);
		else if (errno != ENODEV)
			return fail("cannot count %s on CPU %d: %m%s", event->name, cpu,
				    errno == EACCES ? "; that takes CAP_PERFMON" : "");
	}
	return 0;
}

int open_counters(const char *name, counter_list *counters)
{
	const struct event *event = find_event(name);

	return event ? open_on_each_cpu(event, 0, counters) : -1;
}

int open_sampling_clocks(counter_list *counters)
{
	return open_on_each_cpu(find_event("cpu-clock"), SAMPLES_PER_SECOND, counters);
}

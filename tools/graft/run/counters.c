/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Opens a perf counter on each CPU, either to fill a perf event array (--set maps.MAP.event) or to
 * drive a perf_event program. A counter is reopened when its CPU comes back online.
 */
#include "run/counters.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>

#include <bpf/bpf.h>

#include "base/perf_names.h"
#include "support/choices.h"
#include "support/cpus.h"
#include "support/messages.h"
#include "support/text.h"

/* Not 100, so that the samples do not fall in step with the kernel's timers. */
enum { SAMPLES_PER_SECOND = 99 };

static const struct perf_name *find_event(const char *name)
{
	struct choices choices = { .wanted = name };

	for (size_t i = 0; perf_names[i].name; i++) {
		if (text_equal(perf_names[i].name, name))
			return &perf_names[i];
		choices_offer(&choices, perf_names[i].name);
	}
	say_failure("--set: there is no perf event '%s'%s", name, choices_hint(&choices));
	return NULL;
}

int check_counter_name(const char *name)
{
	return find_event(name) ? 0 : -1;
}

struct counter {
	int fd;
	struct bpf_link *link; /* for a program, in place of `fd` */
};

/* One counter on each CPU. They either fill `map` or drive `program`. */
struct counters {
	struct session *session;
	const struct perf_name *event;
	const struct bpf_map *map;
	const struct bpf_program *program;
	struct cpu_watch cpus;
	bool is_started, is_finished, is_counted;
	VECTOR(struct counter) by_cpu;
};

static void close_counter(struct counter *counter)
{
	bpf_link__destroy(counter->link);
	close_fd(&counter->fd);
	*counter = (struct counter){ .fd = -1 };
}

static int store_in_map(const struct counters *counters, int cpu, const struct counter *counter)
{
	const struct bpf_map *map = counters->map;

	if ((__u32)cpu < bpf_map__max_entries(map) &&
	    bpf_map_update_elem(bpf_map__fd(map), &cpu, &counter->fd, BPF_ANY))
		return fail("--set maps.%s.event: the kernel refused it: %m", bpf_map__name(map));
	return 0;
}

static int attach_to_counter(struct counters *counters, struct counter *counter)
{
	struct bpf_link *link = bpf_program__attach_perf_event(counters->program, counter->fd);

	if (!link)
		return -1;
	counter->fd = -1;
	/* Hits are counted by program, so the session needs just one of its links. */
	if (counters->is_counted)
		counter->link = link;
	else
		append(&counters->session->attachments,
		       (struct attachment){ counters->program, link });
	counters->is_counted = true;
	return 0;
}

static int explain_refusal(const struct perf_name *event, int cpu)
{
	if (errno == ENOENT || errno == EOPNOTSUPP)
		return fail(
			"this machine cannot count %s, as virtual ones seldom can; cpu-clock works everywhere",
			event->name);
	return fail("cannot count %s on CPU %d: %m%s", event->name, cpu,
		    errno == EACCES ? "; that takes CAP_PERFMON" : "");
}

static int open_counter(void *context, int cpu)
{
	struct counters *counters = context;
	struct perf_event_attr attr = { .type = counters->event->type,
					.size = sizeof(attr),
					.config = counters->event->config,
					.freq = counters->program != NULL,
					.sample_freq = counters->program ? SAMPLES_PER_SECOND : 0 };
	struct counter *counter = &counters->by_cpu.items[cpu];

	/* We cannot know what was missed since the CPU came online. */
	if (counters->is_started)
		counters->session->lost_unknown = true;
	if (counters->is_finished)
		return 0;
	if (counters->is_started && counters->map)
		notice("CPU %d has come online: its counter in '%s' starts from 0", cpu,
		       bpf_map__name(counters->map));
	close_counter(counter);
	counter->fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	if (counter->fd < 0)
		return errno == ENODEV ? 0 : explain_refusal(counters->event, cpu);
	return counters->map ? store_in_map(counters, cpu, counter)
			     : attach_to_counter(counters, counter);
}

static bool follow_cpus(void *context)
{
	struct counters *counters = context;

	if (!counters->is_finished)
		cpu_watch_update(&counters->cpus);
	return false;
}

static void close_counters(struct counters *counters)
{
	vector_for_each(counter, &counters->by_cpu)
		close_counter(counter);
}

static void finish(void *context)
{
	struct counters *counters = context;

	close_counters(counters);
	counters->is_finished = true;
	cpu_watch_update_now(&counters->cpus);
}

static void release(void *context)
{
	struct counters *counters = context;

	close_counters(counters);
	cpu_watch_release(&counters->cpus);
	vector_free(&counters->by_cpu);
	free(counters);
}

static int start(struct counters wanted)
{
	struct counters *counters = checked(malloc(sizeof(*counters)));

	*counters = wanted;
	for (int cpu = 0; cpu < libbpf_num_possible_cpus(); cpu++)
		append(&counters->by_cpu, (struct counter){ .fd = -1 });
	append(&wanted.session->sources,
	       (struct source){ -1, follow_cpus, finish, release, counters });
	if (cpu_watch_start(&counters->cpus, open_counter, counters))
		return -1;
	counters->is_started = true;
	return 0;
}

int fill_with_counters(struct session *session, const struct bpf_map *map, const char *name)
{
	const struct perf_name *event = find_event(name);

	return event ? start((struct counters){ session, event, .map = map }) : -1;
}

int attach_sampler(struct session *session, const struct bpf_program *program)
{
	return start((struct counters){ session, find_event("cpu-clock"), .program = program });
}

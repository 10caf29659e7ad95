/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the page faults that each task took during each of its turns on a CPU. */
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "interrupt.h"
#include "page_faults.h"
#include "page_faults.skel.h"

/*
 * Puts a counter in each CPU's slot. The slot keeps the counter alive while the map's descriptor is
 * open.
 */
static bool open_counters(const struct bpf_map *map)
{
	struct perf_event_attr faults = {
		.size = sizeof(faults),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
	};

	for (int cpu = 0; cpu < (int)bpf_map__max_entries(map); cpu++) {
		int counter = syscall(SYS_perf_event_open, &faults, -1, cpu, -1, 0);

		if (counter < 0 && errno == ENODEV)
			continue; /* The CPU is offline. */
		if (counter < 0 || bpf_map_update_elem(bpf_map__fd(map), &cpu, &counter, BPF_ANY)) {
			perror("cannot open a counter");
			return false;
		}
		close(counter);
	}
	return true;
}

static void print_turn(void *context, int cpu, void *data, __u32 size)
{
	const struct turn *turn = data;

	(void)context, (void)size;
	printf("%3d %7u  %-16s %8u\n", cpu, turn->pid, turn->command, turn->faults);
}

static void print_loss(void *context, int cpu, __u64 count)
{
	(void)context;
	fprintf(stderr, "lost %llu records on CPU %d\n", count, cpu);
}

static bool print_turns(const struct bpf_map *map)
{
	struct perf_buffer *buffer =
		perf_buffer__new(bpf_map__fd(map), 16, print_turn, print_loss, NULL, NULL);
	int result = 0;

	if (!buffer)
		return false;
	run_until_interrupted();
	printf("%3s %7s  %-16s %8s\n", "CPU", "PID", "COMMAND", "FAULTS");
	while (!interrupted && (result >= 0 || result == -EINTR))
		result = perf_buffer__poll(buffer, 100);
	perf_buffer__consume(buffer);
	perf_buffer__free(buffer);
	return interrupted;
}

int main(void)
{
	struct page_faults_bpf *object = page_faults_bpf__open_and_load();
	bool done = object && open_counters(object->maps.counters) &&
		    page_faults_bpf__attach(object) == 0 && print_turns(object->maps.turns);

	page_faults_bpf__destroy(object);
	return !done;
}

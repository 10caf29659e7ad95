/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Implements graft_symbolizer__watch(). A dummy perf event on each CPU reports every fork, exec and
 * new mapping of code, so that a symbolizer can name addresses of processes that have exited.
 */
#include "trace/runtime/mapping_reports.h"

#include <sys/sysmacros.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "buffer/perf_ring.h"
#include "kernel/cpus.h"
#include "symbols/symbolizer.h"

#define DELETED " (deleted)"

/* A ring that holds more than NEARLY_FULL bytes may have had no room for a report. */
enum { RING_SIZE = 256 << 10, NEARLY_FULL = RING_SIZE - 2 * PATH_MAX };

struct reports {
	struct process_reporter reporter;
	struct processes *processes;
	VECTOR(struct perf_ring) rings;
	struct diag *diag; /* of the update in progress */
	size_t taken; /* the bytes that it has read of the current ring */
};

/* The start of a PERF_RECORD_MMAP2, PERF_RECORD_COMM or PERF_RECORD_FORK record. */
struct report {
	struct perf_event_header header;
	uint32_t pid;
	uint32_t parent; /* in a fork, the parent's PID; otherwise the thread's ID */
	/* The remaining fields exist only in PERF_RECORD_MMAP2. */
	uint64_t start, size, offset;
	uint32_t major, minor;
	uint64_t inode, generation;
	uint32_t protection, flags;
	char path[];
};

static enum bpf_perf_event_ret take_report(void *context, int cpu maybe_unused,
					   struct perf_event_header *header)
{
	const struct report *report = (const void *)header;
	struct reports *reports = context;
	struct process_event event = {};
	char path[PATH_MAX];

	memcpy(&event.time, (char *)header + header->size - sizeof(event.time), sizeof(event.time));
	/* The kernel tells of a loss only with the next report that fits, which is too late. */
	reports->taken += header->size;
	if (reports->taken > NEARLY_FULL)
		processes_note_gap(reports->processes, event.time, now_ns());
	if (header->type == PERF_RECORD_MMAP2) {
		text_copy_n(path, sizeof(path), report->path,
			    strlen(report->path) -
				    (text_ends_with(report->path, DELETED) ? strlen(DELETED) : 0));
		event.mapping = (struct code_mapping){
			report->start, report->start + report->size,	      report->offset,
			path,	       makedev(report->major, report->minor), .inode = report->inode
		};
	} else if (header->type == PERF_RECORD_COMM && header->misc & PERF_RECORD_MISC_COMM_EXEC) {
		event.kind = PROCESS_EXECS;
	} else if (header->type == PERF_RECORD_FORK && report->pid != report->parent) {
		event.kind = PROCESS_IS_FORKED;
		event.parent = (pid_t)report->parent;
	} else {
		return LIBBPF_PERF_EVENT_CONT;
	}
	/* A process outside our PID namespace is reported with PID 0. */
	if (report->pid &&
	    processes_note(reports->processes, (pid_t)report->pid, event, reports->diag))
		return LIBBPF_PERF_EVENT_ERROR;
	return LIBBPF_PERF_EVENT_CONT;
}

static int update(struct process_reporter *reporter, struct diag *diag)
{
	struct reports *reports = CONTAINER_OF(reporter, struct reports, reporter);

	reports->diag = diag;
	vector_for_each(ring, &reports->rings) {
		reports->taken = 0;
		if (perf_ring_drain(ring, take_report, reports))
			return diag_no_memory(diag);
	}
	return 0;
}

static void free_reports(struct process_reporter *reporter)
{
	struct reports *reports = CONTAINER_OF(reporter, struct reports, reporter);

	vector_for_each(ring, &reports->rings)
		perf_ring_close(ring);
	vector_free(&reports->rings);
	free(reports);
}

/*
 * Opens the event of one CPU. If it has one already, that is replaced, because an event stays dead
 * once its CPU has been offline.
 */
static int watch_cpu(struct reports *reports, int cpu, struct diag *diag)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_SW_DUMMY,
					.sample_type = PERF_SAMPLE_TIME,
					.mmap = 1,
					.comm = 1,
					.task = 1,
					.sample_id_all = 1,
					.mmap2 = 1,
					.use_clockid = 1,
					.clockid = CLOCK_MONOTONIC };
	struct perf_ring opened;

	if (vector_reserve(&reports->rings, 1))
		return diag_no_memory(diag);
	if (perf_ring_open(&opened, &attr, cpu, RING_SIZE / getpagesize(), diag) ||
	    update(&reports->reporter, diag)) {
		perf_ring_close(&opened);
		return diag_within(diag, "the mappings of CPU %d", cpu);
	}
	vector_for_each(ring, &reports->rings) {
		if (ring->cpu != cpu)
			continue;
		perf_ring_close(ring);
		*ring = opened;
		return 0;
	}
	reports->rings.items[reports->rings.count++] = opened;
	return 0;
}

int watch_mappings(struct processes *processes, int only, struct diag *diag)
{
	auto_vector cpu_list cpus = {};
	struct reports *reports;

	if (!processes->reporter) {
		reports = malloc(sizeof(*reports));
		if (!reports)
			return diag_no_memory(diag);
		*reports = (struct reports){ { update, free_reports }, .processes = processes };
		processes->reporter = &reports->reporter;
	}
	reports = CONTAINER_OF(processes->reporter, struct reports, reporter);
	if (only >= 0)
		return watch_cpu(reports, only, diag);
	if (cpus_online(&cpus, diag))
		return diag->code;
	vector_for_each(cpu, &cpus)
		if (watch_cpu(reports, *cpu, diag))
			return diag->code;
	return 0;
}

int graft_symbolizer__watch(struct graft_symbolizer *sym, int cpu)
{
	DIAG(diag);

	return diag_result(&diag, watch_mappings(&sym->processes, cpu, &diag));
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the kprobe and uprobe PMUs in sysfs, and fills in the perf_event_attr for each kind of
 * probe.
 */
#include "kernel/pmu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "kernel/version.h"
#include "sys/perf.h"

#define SOURCES "/sys/bus/event_source/devices"

/* A uprobe's semaphore takes the upper half of `config`. */
enum { SEMAPHORE_SHIFT = 32 };

/* Reads "8" or "config:0". */
static int read_number(const char *source, const char *file, struct diag *diag)
{
	char path[96], text[32];
	const char *digits;
	ssize_t length;

	snprintf(path, sizeof(path), SOURCES "/%s/%s", source, file);
	length = file_read_text(path, text, sizeof(text));
	if (length < 0)
		return diag_system(diag, (int)length, "cannot read %s", path);
	digits = strpbrk(text, "0123456789");
	if (!digits)
		return diag_fail(diag, -EINVAL, "%s holds no number", path);
	return (int)(strtoul(digits, NULL, 10) & INT32_MAX);
}

int probe_pmu_find(struct probe_pmu *pmu, bool user, struct diag *diag)
{
	const char *source = user ? "uprobe" : "kprobe";
	int type = read_number(source, "type", diag), return_bit;

	if (type < 0)
		return type;
	return_bit = read_number(source, "format/retprobe", diag);
	if (return_bit < 0)
		return return_bit;
	*pmu = (struct probe_pmu){ .type = type, .return_flag = 1ULL << return_bit % 64 };
	return 0;
}

bool probe_pmu_is_expected(void)
{
	return kernel_version() >= LINUX(4, 17) && access(SOURCES "/software", F_OK) == 0;
}

/*
 * An event for every process must name one CPU, but its BPF program runs on all CPUs. A uprobe's
 * event for one thread runs its program in every thread that shares that thread's memory, for as
 * long as that thread lives.
 */
static int open_for(struct perf_event_attr *attr, pid_t pid)
{
	pid_t thread = pid > 0 ? process_live_thread(pid) : 0;

	attr->size = sizeof(*attr);
	if (pid < 0)
		return sys_perf_event_open(attr, -1, 0);
	return thread < 0 ? thread : sys_perf_event_open(attr, thread, -1);
}

int probe_pmu_open(const struct probe_pmu *pmu, const struct probe_site *point, pid_t pid)
{
	struct perf_event_attr attr;

	if (point->semaphore > UINT32_MAX)
		return -EINVAL;
	memset(&attr, 0, sizeof(attr));
	attr.type = pmu->type;
	attr.config =
		point->semaphore << SEMAPHORE_SHIFT | (point->on_return ? pmu->return_flag : 0);
	attr.config1 = pointer_to_u64(point->name);
	attr.config2 = point->offset;
	return open_for(&attr, pid);
}

int trace_event_open(uint32_t id, pid_t pid)
{
	struct perf_event_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.type = PERF_TYPE_TRACEPOINT;
	attr.config = id;
	return open_for(&attr, pid);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * work TASK [ARGUMENT...] does one task through libbpf 1.1's interface, and prints the elapsed time
 * in milliseconds, the growth of peak memory in KiB, the number of bpf() calls and the task's
 * result. LD_PRELOAD chooses another library than Graft.
 */
#include <bpf/libbpf.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "work.h"

static const struct task {
	const char *name;
	long (*run)(char **arguments);
} tasks[] = {
	{ "open", open_objects },
	{ "load", load_objects },
	{ "load-large", load_large_object },
	{ "link", link_objects },
	{ "find", find_types },
	{ "dump", dump_types },
	{ "dedup", deduplicate_types },
	{ "ring", drain_ring_buffer },
	{ "perf", drain_perf_buffer },
	{ "elements", use_elements },
	{ "floor-read", read_files },
	{ "floor-index", index_kernel_types },
	{ "floor-elements", use_elements_directly },
};

static struct {
	double milliseconds;
	_Atomic long bpf_calls;
	bool running;
} meter;

static long (*real_syscall)(long number, ...);

void give_up(const char *what)
{
	fprintf(stderr, "work: %s failed: %s\n", what, strerror(errno));
	exit(1);
}

static double milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void meter_start(void)
{
	meter.running = true;
	meter.milliseconds -= milliseconds();
}

void meter_stop(void)
{
	meter.milliseconds += milliseconds();
	meter.running = false;
}

/* Stands in for libc's, to count the calls. */
long syscall(long number, ...)
{
	long words[6];
	va_list arguments;

	va_start(arguments, number);
	for (int i = 0; i < 6; i++)
		words[i] = va_arg(arguments, long);
	va_end(arguments);

	if (number == SYS_bpf)
		meter.bpf_calls++;
	return real_syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

static long status_field(const char *label)
{
	FILE *status = must(fopen("/proc/self/status", "re"));
	char line[256];
	long value = 0;

	while (fgets(line, sizeof(line), status))
		if (!strncmp(line, label, strlen(label)))
			value = strtol(line + strlen(label), NULL, 10);
	fclose(status);
	return value;
}

static void measure(const struct task *task, char **arguments)
{
	long resident = status_field("VmRSS:"), result;

	meter_start();
	result = task->run(arguments);
	if (meter.running)
		meter_stop();
	printf("%.4f %ld %ld %ld\n", meter.milliseconds, status_field("VmHWM:") - resident,
	       meter.bpf_calls, result);
}

int main(int argc, char **argv)
{
	real_syscall = must(dlsym(RTLD_NEXT, "syscall"));
	libbpf_set_print(NULL);
	for (size_t i = 0; argc > 1 && i < sizeof(tasks) / sizeof(*tasks); i++) {
		if (!strcmp(argv[1], tasks[i].name)) {
			measure(&tasks[i], argv + 2);
			return 0;
		}
	}
	fprintf(stderr, "usage: work TASK [ARGUMENT...]\n");
	return 2;
}

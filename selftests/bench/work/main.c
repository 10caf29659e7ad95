/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * work TASK [ARGUMENT...] does one task through libbpf 1.1's interface, and prints its CPU time in
 * milliseconds, the growth of peak memory in KiB, the number of bpf() calls and the task's result.
 * LD_PRELOAD chooses another library than Graft. With OUTSIDE_BPF set, no bpf() call is timed.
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
	long bpf_calls;
	bool running, includes_kernel, includes_reading_back;
} meter;

static long (*real_syscall)(long number, ...);

void give_up(const char *what)
{
	fprintf(stderr, "work: %s failed: %s\n", what, strerror(errno));
	exit(1);
}

static double cpu_milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void meter_start(void)
{
	meter.running = true;
	meter.milliseconds -= cpu_milliseconds();
}

void meter_stop(void)
{
	meter.milliseconds += cpu_milliseconds();
	meter.running = false;
}

void meter_include_kernel(void)
{
	meter.includes_kernel = true;
}

/* Stands in for libc's, to leave out the verifier and the JIT, which no loader can change. */
long syscall(long number, ...)
{
	bool unmetered;
	long words[6], result;
	va_list arguments;

	va_start(arguments, number);
	for (int i = 0; i < 6; i++)
		words[i] = va_arg(arguments, long);
	va_end(arguments);

	unmetered = number == SYS_bpf && meter.running && !meter.includes_kernel &&
		    !(meter.includes_reading_back && (int)words[0] == BPF_OBJ_GET_INFO_BY_FD);
	meter.bpf_calls += number == SYS_bpf;
	if (unmetered)
		meter_stop();
	result = real_syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
	if (unmetered)
		meter_start();
	return result;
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
	/* Reading BTF back is a loader's own choice, and no different from reading a file. */
	meter.includes_reading_back = !getenv("OUTSIDE_BPF");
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

/* SPDX-License-Identifier: BSD-2-Clause */
/* A sampling profiler: prints the user stacks in which a command spends its CPU time. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "profile.h"
#include "profile.skel.h"

static void print_frame(const struct bpf_stack_build_id *frame)
{
	if (frame->status == BPF_STACK_BUILD_ID_IP)
		printf("\t0x%llx\n", frame->ip);
	if (frame->status != BPF_STACK_BUILD_ID_VALID)
		return;
	putchar('\t');
	for (int i = 0; i < BPF_BUILD_ID_SIZE; i++)
		printf("%02x", frame->build_id[i]);
	printf("+0x%llx\n", frame->offset);
}

static void print_stacks(const struct profile_bpf *object)
{
	struct bpf_stack_build_id frames[STACK_DEPTH];

	for (__u32 stack = 0; stack < STACK_COUNT; stack++) {
		if (bpf_map_lookup_elem(bpf_map__fd(object->maps.stacks), &stack, frames))
			continue;
		printf("%llu samples\n", object->bss->samples[stack]);
		for (int i = 0; i < STACK_DEPTH; i++)
			print_frame(&frames[i]);
	}
}

static bool profile(struct profile_bpf *object, const char *command)
{
	/* A clock of this process's CPU time, which the command inherits. */
	struct perf_event_attr clock = {
		.size = sizeof(clock),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = 10000000, /* nanoseconds */
		.inherit = 1,
	};
	int event = syscall(SYS_perf_event_open, &clock, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (event < 0) {
		perror("perf_event_open");
		return false;
	}
	/* The link now owns the event's descriptor. */
	object->links.take_sample =
		bpf_program__attach_perf_event(object->progs.take_sample, event);
	if (!object->links.take_sample || system(command) < 0)
		return false;
	profile_bpf__detach(object);
	print_stacks(object);
	return true;
}

int main(int argc, char **argv)
{
	struct profile_bpf *object;
	bool done;

	if (argc != 2) {
		fprintf(stderr, "usage: profile 'COMMAND'\n");
		return 2;
	}
	object = profile_bpf__open_and_load();
	done = object && profile(object, argv[1]);
	profile_bpf__destroy(object);
	return !done;
}

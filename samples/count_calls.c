/* SPDX-License-Identifier: BSD-2-Clause */
/* Counts each process's calls of a kernel function while a command runs. */
#include <stdio.h>
#include <stdlib.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "count_calls.h"
#include "count_calls.skel.h"

static void print_tallies(int map)
{
	struct tally tally;
	__u32 pid;

	printf("%7s  %-16s %8s\n", "PID", "COMMAND", "CALLS");
	for (__u32 *last = NULL; bpf_map_get_next_key(map, last, &pid) == 0; last = &pid)
		if (bpf_map_lookup_elem(map, &pid, &tally) == 0)
			printf("%7u  %-16s %8llu\n", pid, tally.command, tally.calls);
}

/* When a call fails, the library has already said why. */
static bool count(struct count_calls_bpf *object, const char *function, const char *command)
{
	object->links.count_call =
		bpf_program__attach_kprobe(object->progs.count_call, false, function);
	if (!object->links.count_call || system(command) < 0)
		return false;
	count_calls_bpf__detach(object);
	print_tallies(bpf_map__fd(object->maps.tallies));
	return true;
}

int main(int argc, char **argv)
{
	struct count_calls_bpf *object;
	bool done;

	if (argc != 3) {
		fprintf(stderr, "usage: count_calls FUNCTION 'COMMAND'\n");
		return 2;
	}
	object = count_calls_bpf__open_and_load();
	done = object && count(object, argv[1], argv[2]);
	count_calls_bpf__destroy(object);
	return !done;
}

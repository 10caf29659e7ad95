/* SPDX-License-Identifier: BSD-2-Clause */
/* Shows which programs call libc's write() while a command runs, and with how many bytes. */
#include <stdio.h>
#include <stdlib.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "libc_writes.h"
#include "libc_writes.skel.h"

static void print_volumes(int map)
{
	struct writer writer;
	struct volume volume;

	printf("%-16s %4s %8s %10s\n", "COMMAND", "FD", "CALLS", "BYTES");
	for (void *last = NULL; bpf_map_get_next_key(map, last, &writer) == 0; last = &writer)
		if (bpf_map_lookup_elem(map, &writer, &volume) == 0)
			printf("%-16s %4d %8llu %10llu\n", writer.command, writer.fd, volume.calls,
			       volume.bytes);
}

int main(int argc, char **argv)
{
	struct libc_writes_bpf *object;
	bool done;

	if (argc != 2) {
		fprintf(stderr, "usage: libc_writes 'COMMAND'\n");
		return 2;
	}
	object = libc_writes_bpf__open_and_load();
	done = object && libc_writes_bpf__attach(object) == 0 && system(argv[1]) >= 0;
	if (done) {
		libc_writes_bpf__detach(object);
		print_volumes(bpf_map__fd(object->maps.volumes));
	}
	libc_writes_bpf__destroy(object);
	return !done;
}

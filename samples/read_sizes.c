/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Adds up the bytes that each program reads while a command runs. A query needs no BPF source file,
 * and no clang.
 */
#include <stdio.h>
#include <stdlib.h>

#include <bpf/graft.h>

static const char *const query = "vfs_read%return sum($retval) by $comm if $retval > 0";

static int print_total(void *stream, const struct graft_total *total)
{
	fprintf(stream, "%-16.16s %llu bytes in %llu reads\n", (const char *)total->data[0],
		(unsigned long long)total->aggregates[0].number, (unsigned long long)total->count);
	return 0;
}

/* When a call fails, the library has already said why. */
int main(int argc, char **argv)
{
	struct bpf_object *object;
	struct bpf_program *program;
	struct bpf_link *link;
	bool done;

	if (argc != 2) {
		fprintf(stderr, "usage: read_sizes 'COMMAND'\n");
		return 2;
	}
	object = graft_object__open_specs(&query, 1, NULL);
	if (!object)
		return 1;
	program = bpf_object__next_program(object, NULL);
	link = bpf_object__load(object) ? NULL : bpf_program__attach(program);
	done = link && system(argv[1]) >= 0 && !graft_program__totals(program, print_total, stdout);
	bpf_link__destroy(link);
	bpf_object__close(object);
	return !done;
}

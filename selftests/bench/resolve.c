/* SPDX-License-Identifier: BSD-2-Clause */
/* Resolves specifications that name a kernel's file with vmlinux=, for time(1) to measure. */
#include <stdio.h>

#include <bpf/graft.h>

int main(int argc, char **argv)
{
	LIBBPF_OPTS(graft_probe_opts, options, .offline = true);
	struct bpf_object *object =
		graft_object__open_specs((const char **)argv + 1, argc - 1, &options);
	int err = object ? graft_object__resolve(object) : -1;
	struct bpf_program *program;

	if (!err)
		bpf_object__for_each_program(program, object)
			printf("%s: %zu sites\n", graft_program__event(program),
			       graft_program__site_cnt(program));
	bpf_object__close(object);
	return err != 0;
}

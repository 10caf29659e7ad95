/* SPDX-License-Identifier: BSD-2-Clause */
/* Tasks on object files: opening, loading and linking them, and as a floor only reading them. */
#include <bpf/libbpf.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "work.h"

long open_objects(char **paths)
{
	long instructions = 0;

	for (; *paths; paths++) {
		struct bpf_object *object = must(bpf_object__open(*paths));
		struct bpf_program *program;

		bpf_object__for_each_program(program, object)
			instructions += (long)bpf_program__insn_cnt(program);
		bpf_object__close(object);
	}
	return instructions;
}

/* The number of programs that the kernel took. */
static long load(struct bpf_object *object)
{
	struct bpf_program *program;
	long loaded = 0;

	must(!bpf_object__load(object));
	bpf_object__for_each_program(program, object)
		loaded += bpf_program__fd(program) >= 0;
	return loaded;
}

long load_objects(char **paths)
{
	long loaded = 0;

	for (; *paths; paths++) {
		struct bpf_object *object = must(bpf_object__open(*paths));

		loaded += load(object);
		bpf_object__close(object);
	}
	return loaded;
}

/* Closing is left out: with thousands of descriptors it is the kernel's work. */
long load_large_object(char **paths)
{
	struct bpf_object *object;
	struct rlimit files;
	long loaded;

	must(!getrlimit(RLIMIT_NOFILE, &files));
	files.rlim_cur = files.rlim_max;
	must(!setrlimit(RLIMIT_NOFILE, &files));

	object = must(bpf_object__open(paths[0]));
	loaded = load(object);
	meter_stop();
	bpf_object__close(object);
	return loaded;
}

/* Each is linked alone, because whole tools define the same names. The output stays in memory. */
long link_objects(char **paths)
{
	int output = memfd_create("linked", MFD_CLOEXEC);
	char output_path[32];
	long linked = 0;

	must(output >= 0);
	snprintf(output_path, sizeof(output_path), "/proc/self/fd/%d", output);
	for (; *paths; paths++, linked++) {
		struct bpf_linker *linker = must(bpf_linker__new(output_path, NULL));

		must(!bpf_linker__add_file(linker, *paths, NULL));
		must(!bpf_linker__finalize(linker));
		bpf_linker__free(linker);
	}
	close(output);
	return linked;
}

long read_files(char **paths)
{
	static char buffer[1 << 16];
	long bytes = 0;

	for (; *paths; paths++) {
		int fd = open(*paths, O_RDONLY | O_CLOEXEC);
		ssize_t got;

		must(fd >= 0);
		while ((got = read(fd, buffer, sizeof(buffer))) > 0)
			bytes += got;
		close(fd);
	}
	return bytes;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens, loads and runs fixtures. */
#include "support/objects.h"

#include <bpf/bpf.h>
#include <bpf/graft.h>

#include "harness/test.h"

static void close_object(void *object)
{
	bpf_object__close(object);
}

struct bpf_object *opened_fixture(const char *name, const struct bpf_object_open_opts *options)
{
	struct bpf_object *object = bpf_object__open_file(fixture(name), options);

	if (!object)
		fail_test("%s", graft_last_error());
	at_test_end(close_object, object);
	return object;
}

struct bpf_object *loaded_fixture(const char *name)
{
	struct bpf_object *object = opened_fixture(name, NULL);

	if (bpf_object__load(object))
		fail_test("%s", graft_last_error());
	return object;
}

struct bpf_program *program_in(const struct bpf_object *object, const char *name)
{
	struct bpf_program *program = bpf_object__find_program_by_name(object, name);

	if (!program)
		fail_test("there is no program '%s'", name);
	return program;
}

struct bpf_map *map_in(const struct bpf_object *object, const char *name)
{
	struct bpf_map *map = bpf_object__find_map_by_name(object, name);

	if (!map)
		fail_test("there is no map '%s'", name);
	return map;
}

struct bpf_program *enable_only(struct bpf_object *object, const char *name)
{
	struct bpf_program *wanted = program_in(object, name), *program;

	bpf_object__for_each_program(program, object)
		ck_assert_int_eq(bpf_program__set_autoload(program, program == wanted), 0);
	return wanted;
}

unsigned int result_of(const struct bpf_object *object, const char *program_name)
{
	const struct bpf_program *program = program_in(object, program_name);
	enum bpf_prog_type type = bpf_program__type(program);
	LIBBPF_OPTS(bpf_test_run_opts, run);
	__u64 zeros[8] = {};

	if (type == BPF_PROG_TYPE_RAW_TRACEPOINT || type == BPF_PROG_TYPE_SYSCALL) {
		run.ctx_in = zeros;
		run.ctx_size_in = sizeof(zeros);
	} else {
		run.data_in = zeros;
		run.data_size_in = sizeof(zeros);
	}
	ck_assert_int_eq(bpf_prog_test_run_opts(bpf_program__fd(program), &run), 0);
	return run.retval;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Linked programs, run in the kernel. */
#include "linked.h"

#include <bpf/bpf.h>

#include "progs/results.h"

static int run(const struct bpf_object *object, const char *name, struct results *results)
{
	LIBBPF_OPTS(bpf_test_run_opts, options, .ctx_in = results, .ctx_size_in = sizeof(*results));
	int fd = bpf_program__fd(bpf_object__find_program_by_name(object, name));

	ck_assert_int_eq(bpf_prog_test_run_opts(fd, &options), 0);
	return (int)options.retval;
}

static void assert_halves_work(const struct linked *linked)
{
	struct bpf_object *object = bpf_object__open_file(linked->path, NULL);
	struct results results = {};

	ck_assert_ptr_nonnull(object);
	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_no_warning();

	ck_assert_int_eq(run(object, "first", &results), 2 * 3);
	ck_assert_mem_eq(&results, (&(struct results){ 200 + 7, 2, 2, 1, 1 }), sizeof(results));
	ck_assert_int_eq(run(object, "second", &results), 2 + 7);
	ck_assert_mem_eq(&results, (&(struct results){ 100 * 3, 2, 2, 2, 0 }), sizeof(results));
	bpf_object__close(object);
}

KERNEL_TEST(test_linked_programs_share_globals_and_maps_and_keep_their_statics)
{
	need_kernel(5, 14, "syscall programs");
	assert_halves_work(link_halves());
	assert_halves_work(link_objects(fixture("linker/second"), fixture("linker/first")));
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The code and the message of docs/portability.md. */
#include <bpf/btf.h>
#include <bpf/graft.h>

#include "docs/example.h"
#include "docs/progs/algorithm.h"
#include "support/objects.h"

KERNEL_TEST(test_flavours_and_weak_kfuncs_follow_the_running_kernel)
{
	struct bpf_object *object = loaded_fixture("docs/portable");

	/* The state comes after a struct thread_info, which has grown. */
	ck_assert_uint_eq(result_of(object, "offset_of_state"), kernel_at_least(5, 11) ? 24 : 16);
	ck_assert_uint_eq(result_of(object, "init_exists"), kernel_at_least(6, 2));
}

static void write_old_kernel(const char *name)
{
	struct btf *btf = btf__new_empty();
	int number = btf__add_int(btf, "long", 8, BTF_INT_SIGNED);
	const void *bytes;
	__u32 size;

	btf__add_struct(btf, "task_struct", 40);
	ck_assert_int_eq(btf__add_field(btf, "state", number, 32 * 8, 0), 0);
	bytes = btf__raw_data(btf, &size);
	temp_file(name, bytes, size);
	btf__free(btf);
}

KERNEL_TEST(test_a_file_stands_in_for_the_kernels_btf)
{
#include "docs/examples/custom_btf.inc"
	struct bpf_object *object = opened_fixture("docs/portable", &options);

	write_old_kernel(options.btf_custom_path);
	ck_assert_int_eq(chdir(temp_folder()), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "offset_of_state"), 32);
}

KERNEL_TEST(test_a_missing_field_is_explained_as_on_the_page)
{
	struct bpf_object *object = opened_fixture("docs/portable", NULL);

	enable_only(object, "misspelt");
	assert_fails(bpf_object__load(object), EINVAL);
	assert_contains(graft_last_error(), example_message("co_re.messages", 0));
}

KERNEL_TEST(test_a_program_that_is_taken_out_of_a_struct_ops_is_not_loaded)
{
	struct bpf_object *object = opened_fixture("docs/algorithm", NULL);
	bool wants_events = false;
#include "docs/examples/struct_ops.inc"

	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_fails(bpf_program__fd(program_in(object, "on_event")), ENOENT);
	ck_assert_int_gt(bpf_program__fd(program_in(object, "on_init")), 0);
}

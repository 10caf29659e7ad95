/* SPDX-License-Identifier: BSD-2-Clause */
/* <bpf/skel_internal.h> under the code that bpftool writes. */
#include "gen/progs/small.lskel.h"
#include "harness/test.h"

/* The code of a signed skeleton names this, and includes nothing for it. */
#ifndef KEY_SPEC_SESSION_KEYRING
#error "<bpf/skel_internal.h> lacks the keyrings"
#endif

KERNEL_TEST(test_a_light_skeleton_shares_its_variables_with_the_program)
{
	LIBBPF_OPTS(bpf_test_run_opts, run);
	int descriptors = open_descriptors();
	struct small *skeleton;

	need_kernel(5, 14, "light skeletons");
	skeleton = small__open();
	ck_assert_ptr_nonnull(skeleton);
	ck_assert_int_eq(skeleton->data->product, 3);
	skeleton->rodata->factor = 5;
	ck_assert_int_eq(small__load(skeleton), 0);
	ck_assert_int_eq(bpf_prog_test_run_opts(skeleton->progs.multiply.prog_fd, &run), 0);
	ck_assert_int_eq(skeleton->data->product, 15);

	/* Any odd number stays odd, however many system calls multiply it. */
	ck_assert_int_eq(small__attach(skeleton), 0);
	getppid();
	small__detach(skeleton);
	ck_assert_int_ne(skeleton->data->product, 15);
	ck_assert_int_eq(skeleton->data->product & 1, 1);
	small__destroy(skeleton);
	assert_descriptors(descriptors);
}

TEST(test_map_data_is_sized_in_bytes_or_in_entries)
{
	char *by_bytes = skel_prep_map_data("abc", 8192, 4);
	char *by_entries = skel_prep_map_data("xyz", 4090, 2, 4);

	ck_assert(by_bytes && by_entries);
	ck_assert_str_eq(by_bytes, "abc");
	ck_assert_str_eq(by_entries, "xyz");
	ck_assert_int_eq(by_bytes[8191] + by_entries[8191], 0);
	skel_free_map_data(by_bytes, 0, 8192);
	skel_free_map_data(by_entries, 0, 4090, 2);
}

TEST(test_the_copy_of_per_cpu_data_becomes_read_only)
{
	char *copy = skel_prep_map_data("abc", 4, 1, 4);
	__u64 address = (uintptr_t)copy;

	ck_assert_uint_eq(skel_map_mmap_sz(getpagesize() / 2 - 1, 3), 2UL * getpagesize());
	ck_assert_int_eq(skel_protect_map_data(copy, &address, 4, 1), 0);
	ck_assert_str_eq(copy, "abc");
	assert_matches(contents_of("/proc/self/maps", NULL),
		       formatted("^0*%lx-[0-9a-f]+ r--", (unsigned long)address));
	skel_free_map_data(copy, address, 4, 1);
}

TEST(test_a_loader_that_cannot_start_names_the_step)
{
	struct bpf_loader_ctx context = { .sz = sizeof(context) };
	struct bpf_load_and_run_opts options = { .ctx = &context, .data = "", .data_sz = 0 };
	int err = bpf_load_and_run(&options);

	ck_assert_int_lt(err, 0);
	ck_assert_int_eq(errno, -err);
	assert_text(options.errstr, "cannot create the map for the loader's data");
}

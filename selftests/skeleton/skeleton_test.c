/* SPDX-License-Identifier: BSD-2-Clause */
/* Skeletons and subskeletons, as the system's bpftool generates them. */
#include <sys/prctl.h>

#include "harness/test.h"
#include "object/program.h"
#include "skeleton/progs/tally.skel.h"

static struct tally_bpf *opened(void)
{
	struct tally_bpf *tally = tally_bpf__open();

	ck_assert_ptr_nonnull(tally);
	tally->bss->process = getpid();
	return tally;
}

static int total_after_rename(const struct tally_bpf *tally)
{
	prctl(PR_SET_NAME, "tests");
	return tally->data->total;
}

TEST(test_opening_fills_in_handles_and_initial_values)
{
	struct tally_bpf *tally = opened();

	assert_text(bpf_object__name(tally->obj), "tally_bpf");
	assert_text(bpf_program__name(tally->progs.by_hand), "by_hand");
	ck_assert_uint_eq(bpf_map__max_entries(tally->maps.table), 3);
	ck_assert_int_eq(tally->data->total, 100);
	ck_assert_int_eq(tally->rodata->step, 1);
	ck_assert_ptr_null(tally->kconfig);
	tally_bpf__destroy(tally);
}

TEST(test_the_options_name_the_object)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .object_name = "other");
	struct tally_bpf *tally = tally_bpf__open_opts(&options);

	/* The skeleton knows data maps by names that start with the object's. */
	ck_assert_ptr_null(tally);
	ck_assert_int_eq(errno, ESRCH);
	assert_warning("object 'other' has no map 'tally_bp.", "leave object_name unset");
}

TEST(test_arrays_are_stepped_through_by_the_recorded_size)
{
	struct bpf_object_skeleton *skeleton = calloc(1, sizeof(*skeleton));
	struct longer_entry {
		struct bpf_prog_skeleton known;
		long future[3];
	} *entries = calloc(2, sizeof(*entries));
	struct bpf_program *programs[2];
	struct bpf_link *links[2] = {};
	struct bpf_object *object;

	ck_assert(skeleton && entries);
	entries[0].known = (struct bpf_prog_skeleton){ "by_hand", &programs[0], &links[0] };
	entries[1].known = (struct bpf_prog_skeleton){ "on_rename", &programs[1], &links[1] };
	*skeleton = (struct bpf_object_skeleton){ .sz = sizeof(*skeleton),
						  .name = "tally",
						  .obj = &object,
						  .prog_cnt = 2,
						  .prog_skel_sz = sizeof(*entries),
						  .progs = &entries->known };
	skeleton->data = tally_bpf__elf_bytes(&skeleton->data_sz);
	ck_assert_int_eq(bpf_object__open_skeleton(skeleton, NULL), 0);
	assert_text(bpf_program__name(programs[1]), "on_rename");
	bpf_object__destroy_skeleton(skeleton);
}

KERNEL_TEST(test_a_skeleton_loads_attaches_and_detaches)
{
	int descriptors = open_descriptors();
	struct tally_bpf *tally = opened();
	struct bpf_link *link;

	tally->rodata->step = 5;
	ck_assert_int_eq(tally_bpf__load(tally), 0);
	ck_assert_int_eq(tally_bpf__attach(tally), 0);
	ck_assert(!tally->links.by_hand && !tally->links.misplaced);
	ck_assert_int_eq(total_after_rename(tally), 105);
	ck_assert_uint_eq(tally->bss->version >> 16, strtoul(shell("uname -r"), NULL, 10));
	ck_assert_uint_eq(tally->kconfig->LINUX_KERNEL_VERSION, tally->bss->version);

	link = tally->links.on_rename;
	ck_assert_int_eq(tally_bpf__attach(tally), 0);
	ck_assert_ptr_eq(tally->links.on_rename, link);
	tally_bpf__detach(tally);
	ck_assert_ptr_null(tally->links.on_rename);
	ck_assert_int_eq(total_after_rename(tally), 105);

	bpf_program__set_autoattach(tally->progs.on_rename, false);
	ck_assert_int_eq(tally_bpf__attach(tally), 0);
	ck_assert_ptr_null(tally->links.on_rename);
	tally_bpf__destroy(tally);
	assert_descriptors(descriptors);
	assert_no_warning();
}

KERNEL_TEST(test_attaching_stops_at_a_failure_unless_the_program_is_optional)
{
	struct tally_bpf *tally = opened();

	bpf_program__set_autoload(tally->progs.misplaced, true);
	ck_assert_int_eq(tally_bpf__load(tally), 0);
	assert_fails(tally_bpf__attach(tally), ENOENT);
	assert_warning("prog 'misplaced'", "no_such_tracepoint");
	ck_assert_int_eq(total_after_rename(tally), 101);

	tally->progs.misplaced->optional = true;
	ck_assert_int_eq(tally_bpf__attach(tally), 0);
	assert_no_warning();
	assert_contains(logged_notices(), "it is optional");
	tally_bpf__destroy(tally);
}

static int open_and_destroy(void *unused)
{
	struct tally_bpf *tally = tally_bpf__open();
	int err = tally ? 0 : -errno;

	(void)unused;
	tally_bpf__destroy(tally);
	return err;
}

TEST(test_any_failure_of_opening_gives_its_errno)
{
	ck_assert_int_ge(sweep_allocations(open_and_destroy, NULL), 5);
	ck_assert_int_ge(sweep_calls("mmap", ENOMEM, open_and_destroy, NULL), 1);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* A subskeleton shows the parts of an object that somebody else has opened. */
#include "harness/test.h"
#include "skeleton/progs/tally.subskel.h"

TEST(test_a_subskeleton_points_into_the_object)
{
	struct bpf_object *object = bpf_object__open(fixture("skeleton/tally"));
	struct tally_bpf *tally = tally_bpf__open(object);
	size_t size;

	ck_assert_ptr_nonnull(tally);
	ck_assert_ptr_eq(tally->progs.by_hand, bpf_object__find_program_by_name(object, "by_hand"));
	ck_assert_int_eq(*tally->data.total, 100);
	ck_assert_int_eq(*tally->rodata.step, 1);
	ck_assert_ptr_eq(tally->bss.version,
			 (char *)bpf_map__initial_value(tally->maps.bss, &size) + 4);
	tally_bpf__destroy(tally);
	bpf_object__close(object);
}

TEST(test_a_subskeleton_of_another_object_is_refused)
{
	struct bpf_object *object = bpf_object__open(fixture("attach/network"));

	assert_fails_null(tally_bpf__open(object), ESRCH);
	assert_warning("has no map", "generate it again");
	bpf_object__close(object);
	assert_fails_null(tally_bpf__open(NULL), EINVAL);
}

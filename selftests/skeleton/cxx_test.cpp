/* SPDX-License-Identifier: BSD-2-Clause */
/* The members that a skeleton has in C++. */
#include <sys/prctl.h>

#include "harness/test.h"
#include "skeleton/progs/tally.skel.h"

KERNEL_TEST(test_a_skeleton_works_from_cxx)
{
	struct tally_bpf *counter = tally_bpf::open_and_load();

	ck_assert_ptr_nonnull(counter);
	counter->bss->process = getpid();
	ck_assert_int_eq(tally_bpf::attach(counter), 0);
	prctl(PR_SET_NAME, "tests");
	ck_assert_int_eq(counter->data->total, 101);
	tally_bpf::destroy(counter);
}

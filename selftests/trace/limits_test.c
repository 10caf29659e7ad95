/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests that a specification beyond a limit is refused with the reason, using little memory. */
#include "trace/rig.h"
#include "support/limits.h"
#include "support/played_files.h"

TEST(test_a_specification_may_have_a_million_sites)
{
	FILE *symbols;

	play_kernel_files();
	symbols = fopen(temp_path("kallsyms"), "ae");
	ck_assert_ptr_nonnull(symbols);
	for (int i = 0; i <= 1 << 20; i++)
		fprintf(symbols, "0000000082%06x t many_%x\n", 8 * i, i);
	ck_assert_int_eq(fclose(symbols), 0);
	limit_resources();
	assert_contains(refusal_of("inlines=no;many_*", E2BIG),
			"there are 1048577, and the limit is 1048576");
}

TEST(test_a_specification_may_have_as_many_values_as_a_sample)
{
	const char *spec = "bpf_task_wake";

	play_kernel_files();
	for (int i = 0; i < GRAFT_MAX_VALUES; i++)
		spec = formatted("%s v%d=flags", spec, i);
	limit_resources();
	if (played_kernel_has_values())
		assert_contains(sites_of(spec), formatted(" v%d=", GRAFT_MAX_VALUES - 1));
	else
		assert_contains(refusal_of(spec, EOPNOTSUPP), "only on x86 and arm64");
	assert_contains(refusal_of(formatted("%s task", spec), EINVAL), "more than 32 values");
}

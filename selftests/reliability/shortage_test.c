/* SPDX-License-Identifier: BSD-2-Clause */
/* Each allocation and each system call of opening and loading fails in turn. */
#include "base/compiler.h"
#include "reliability/rounds.h"

#define PIN_ROOT "/sys/fs/bpf/shortage"

static const char *const fixtures[] = {
	"reliability/everything", "load/calls",	     "load/calls.sections", "load/tables",
	"load/kconfig",		  "load/struct_ops", "load/co_re",
};

/* A load that goes on after a failure must still give the kernel the same. */
static int play_alike(void *context)
{
	const struct played_round *undisturbed = context;
	struct played_round round = *undisturbed;
	int err = play_round(&round);

	ck_assert_int_le(logged_warning_count(), err != 0);
	ck_assert_uint_eq(round.digest, undisturbed->digest);
	return err;
}

TEST(test_a_load_fails_cleanly_or_gives_the_same_whatever_runs_out)
{
	for (size_t i = 0; i < ARRAY_SIZE(fixtures); i++) {
		struct played_round round = played_round_of(fixtures[i]);

		printf("%s\n", fixtures[i]);
		ck_assert_int_eq(play_round(&round), 0);
		ck_assert_int_gt(sweep_allocations(play_alike, &round), 10);
		ck_assert_int_ge(sweep_calls(NULL, ENOMEM, play_alike, &round), 2);
		ck_assert_int_ge(sweep_calls("open", EMFILE, play_alike, &round), 1);
	}
}

/* A folder can be removed only if it is empty. */
static int load_leaving_no_pin(void *context maybe_unused)
{
	int err = real_round(PIN_ROOT);

	ck_assert_int_eq(logged_warning_count(), err != 0);
	ck_assert_msg(rmdir(PIN_ROOT) == 0 || errno == ENOENT, "a pin is left: %s", logged_text());
	return err;
}

KERNEL_TEST(test_a_load_that_runs_out_of_memory_leaves_no_pin)
{
	ck_assert_int_gt(sweep_allocations(load_leaving_no_pin, NULL), 20);
}

KERNEL_TEST(test_a_load_whose_system_call_fails_leaves_no_pin)
{
	ck_assert_int_gt(sweep_calls(NULL, ENOMEM, load_leaving_no_pin, NULL), 20);
	ck_assert_int_gt(sweep_calls("bpf", EMFILE, load_leaving_no_pin, NULL), 10);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Each allocation and each system call of opening and loading fails in turn. */
#include "base/compiler.h"
#include "reliability/rounds.h"
#include "support/types.h"

#define PIN_ROOT "/sys/fs/bpf/shortage"

static const char *const fixtures[] = {
	"reliability/everything", "load/calls",	     "load/calls.sections", "load/tables",
	"load/kconfig",		  "load/struct_ops", "load/co_re",
};

/* A load that survives an injected failure must still give the kernel the same maps and code. */
static int play_alike(void *context)
{
	const struct played_round *undisturbed = context;
	struct played_round round = *undisturbed;
	int err = play_round(&round);

	ck_assert_int_le(logged_warning_count(), err != 0);
	ck_assert_uint_eq(round.digest, undisturbed->digest);
	return err;
}

static void sweep_playing(struct played_round *round)
{
	ck_assert_int_eq(play_round(round), 0);
	ck_assert_int_gt(sweep_allocations(play_alike, round), 10);
	ck_assert_int_ge(sweep_calls(NULL, ENOMEM, play_alike, round), 2);
	ck_assert_int_ge(sweep_calls("open", EMFILE, play_alike, round), 1);
}

TEST(test_a_load_fails_cleanly_or_gives_the_same_whatever_runs_out)
{
	for (size_t i = 0; i < ARRAY_SIZE(fixtures); i++) {
		struct played_round round = played_round_of(fixtures[i]);

		printf("%s\n", fixtures[i]);
		sweep_playing(&round);
	}
}

/* Most of the externs are weak, so one that is passed over would not fail the load. */
TEST(test_a_shortage_is_not_taken_for_an_absent_symbol)
{
	struct played_round round = played_round_of("load/ksyms");
	struct btf *module = kept(btf__new_empty_split(round.vmlinux));
	int integer = btf__find_by_name(module, "int");
	int prototype = btf__add_func_proto(module, integer);

	btf__add_var(module, "right_count", BTF_VAR_GLOBAL_ALLOCATED, integer);
	btf__add_func(module, "left_call", BTF_FUNC_GLOBAL, prototype);
	btf__add_func(module, "right_call", BTF_FUNC_GLOBAL, prototype);
	btf__add_func(module, "shared_call", BTF_FUNC_GLOBAL, prototype);
	round.module = btf__raw_data(module, &round.module_size);
	round.kallsyms_path = temp_text("kallsyms", "10 d no_such_address\n20 d table\n");
	sweep_playing(&round);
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

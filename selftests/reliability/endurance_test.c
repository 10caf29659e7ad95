/* SPDX-License-Identifier: BSD-2-Clause */
/* Many rounds of open, load and close, which must leave nothing behind. */
#include <malloc.h>

#include "reliability/rounds.h"
#include "support/limits.h"

enum { WARM_UP_ROUNDS = 20 };

/* A block may be larger than was asked for, if the rest would be too small to use. */
enum { HEAP_SLACK = 1024 };

struct usage {
	int descriptors, mappings;
	size_t heap;
};

/*
 * malloc() keeps up to 7 freed blocks of each small size at hand, and counts them as used. With
 * all of those lists full, they add the same each time.
 */
static size_t heap_in_use(void)
{
	enum { LARGEST_KEPT = 1032, PLENTY = 32 };
	void *volatile blocks[LARGEST_KEPT / 8][PLENTY];

	for (size_t i = 0; i < LARGEST_KEPT / 8; i++)
		for (size_t j = 0; j < PLENTY; j++)
			blocks[i][j] = malloc(8 * (i + 1));
	for (size_t i = 0; i < LARGEST_KEPT / 8; i++)
		for (size_t j = 0; j < PLENTY; j++)
			free(blocks[i][j]);
	return mallinfo2().uordblks;
}

static struct usage usage_now(void)
{
	struct usage usage = { open_descriptors(), .heap = heap_in_use() };
	FILE *maps = fopen("/proc/self/maps", "re");

	ck_assert_ptr_nonnull(maps);
	for (int letter; (letter = fgetc(maps)) != EOF;)
		usage.mappings += letter == '\n';
	fclose(maps);
	return usage;
}

/* Runs many rounds, which must not increase the descriptors, the heap or the mappings in use. */
static void assert_flat(sweep_attempt *round, void *context, int rounds)
{
	struct usage before = {}, after;

	for (int i = -WARM_UP_ROUNDS; i < rounds; i++) {
		if (i == 0)
			before = usage_now();
		if (round(context))
			fail_test("round %d: %s", i, logged_warnings());
		clear_log();
	}
	after = usage_now();
	ck_assert_int_eq(after.descriptors, before.descriptors);
	ck_assert_uint_le(after.heap, before.heap + HEAP_SLACK);
	if (!HEAP_IS_SANITIZED)
		ck_assert_int_eq(after.mappings, before.mappings);
}

static int played(void *round)
{
	return play_round(round);
}

static int real(void *pin_root)
{
	return real_round(pin_root);
}

/* A sanitizer finds a leak in any one round. */
TEST(test_ten_thousand_rounds_leave_descriptors_and_memory_flat)
{
	struct played_round round = played_round_of("reliability/everything");

	assert_flat(played, &round, HEAP_IS_SANITIZED || is_emulated() ? 100 : 10000);
}

KERNEL_TEST(test_rounds_in_the_kernel_leave_descriptors_and_memory_flat)
{
	assert_flat(real, "/sys/fs/bpf", 100);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Many rounds of open, load and close: one after another, and in threads. */
#include <malloc.h>
#include <pthread.h>

#include "base/compiler.h"
#include "reliability/rounds.h"

enum { THREADS = 4, WARM_UP_ROUNDS = 20 };

/* malloc() counts the freed blocks that it keeps at hand as used. */
enum { HEAP_SLACK = 4096 };

struct usage {
	int descriptors, mappings;
	size_t heap;
};

static struct usage usage_now(void)
{
	struct usage usage = { open_descriptors(), .heap = mallinfo2().uordblks };
	FILE *maps = fopen("/proc/self/maps", "re");

	ck_assert_ptr_nonnull(maps);
	for (int letter; (letter = fgetc(maps)) != EOF;)
		usage.mappings += letter == '\n';
	fclose(maps);
	return usage;
}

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

struct worker {
	pthread_t thread;
	struct played_round round;
	uint32_t expected;
	int mistakes;
};

/* Check's asserts are for the main thread, so mistakes are counted. */
static void *work(void *context)
{
	struct worker *worker = context;

	for (int i = 0; i < 50; i++) {
		worker->mistakes += play_round(&worker->round) != 0;
		worker->mistakes += i > 0 && worker->round.digest != worker->expected;
		worker->expected = worker->round.digest;
		worker->mistakes += libbpf_num_possible_cpus() <= 0;
		worker->mistakes += bpf_object__open("/no/such.o") || errno != ENOENT;
	}
	return NULL;
}

TEST(test_threads_load_their_own_objects_at_the_same_time)
{
	static const char *const names[] = { "load/tables", "reliability/everything" };
	struct worker workers[THREADS] = {};

	for (int i = 0; i < THREADS; i++)
		workers[i].round = played_round_of(names[i % 2]);
	for (int i = 0; i < THREADS; i++)
		ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
	for (int i = 0; i < THREADS; i++) {
		ck_assert_int_eq(pthread_join(workers[i].thread, NULL), 0);
		ck_assert_int_eq(workers[i].mistakes, 0);
		ck_assert_uint_eq(workers[i].expected, workers[i % 2].expected);
	}
}

/* Returns NULL if the object loads. */
static void *load_for_real(void *path)
{
	struct bpf_object *object = bpf_object__open(path);
	bool loaded = object && bpf_object__load(object) == 0;

	bpf_object__close(object);
	return loaded ? NULL : path;
}

/* Each finds the kernel's features unprobed and its BTF unread. */
KERNEL_TEST(test_threads_make_a_process_s_first_loads_together)
{
	void *path = (void *)fixture("load/co_re"), *failure;
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		ck_assert_int_eq(pthread_create(&threads[i], NULL, load_for_real, path), 0);
	for (int i = 0; i < THREADS; i++) {
		ck_assert_int_eq(pthread_join(threads[i], &failure), 0);
		ck_assert_ptr_null(failure);
	}
	assert_no_warning();
}

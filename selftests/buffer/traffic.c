/* SPDX-License-Identifier: BSD-2-Clause */
/* Loads progs/traffic.bpf.c, runs its programs, and checks the records that arrive. */
#include "buffer/traffic.h"

#include <sched.h>
#include <stdatomic.h>

#include "base/compiler.h"
#include "harness/test.h"
#include "support/bare.h"
#include "support/objects.h"

static struct bpf_object *object;

static void close_object(void *loaded)
{
	bpf_object__close(loaded);
}

volatile struct traffic_state *traffic_load(void)
{
	size_t size;

	object = bpf_object__open(fixture("buffer/traffic"));
	ck_assert_ptr_nonnull(object);
	at_test_end(close_object, object);
	bpf_map__set_autocreate(map_in(object, "user_ring"), kernel_at_least(6, 1));
	bpf_program__set_autoload(program_in(object, "drain"), kernel_at_least(6, 1));
	ck_assert_int_eq(bpf_object__load(object), 0);
	move_to_cpu(0);
	return bpf_map__initial_value(bpf_object__find_map_by_name(object, ".bss"), &size);
}

int traffic_map(const char *name)
{
	return bpf_object__find_map_fd_by_name(object, name);
}

int traffic_program(const char *name)
{
	return bpf_program__fd(bpf_object__find_program_by_name(object, name));
}

int traffic_run(const char *program, int cpu, int repeat)
{
	move_to_cpu(cpu);
	return (int)bare_run(traffic_program(program), repeat);
}

/* Check's asserts are too slow for a flood of records, so they are not used here. */
void tally_record(struct tally *tally, const void *data, size_t size)
{
	struct record record;

	if (size != sizeof(record))
		fail_test("a record has %zu bytes", size);
	memcpy(&record, data, sizeof(record));
	if (record.cpu >= TRAFFIC_CPUS || record.sequence < tally->next[record.cpu])
		fail_test("record %u of CPU %u is out of order", record.sequence, record.cpu);
	for (size_t i = 0; i < ARRAY_SIZE(record.checks); i++)
		if (record.checks[i] != record.sequence + i)
			fail_test("record %u of CPU %u is torn", record.sequence, record.cpu);
	tally->next[record.cpu] = record.sequence + 1;
	tally->received[record.cpu]++;
}

struct producer {
	pthread_t thread;
	const char *program;
	int cpu;
	atomic_bool done;
};

/* Produces records in bursts that overflow a ring, with pauses in which it is drained. */
static void *produce(void *context)
{
	enum { BURST = 200 };
	struct producer *producer = context;

	for (int sent = 0; sent < FLOOD_RECORDS; sent += BURST) {
		traffic_run(producer->program, producer->cpu, BURST);
		sched_yield();
	}
	producer->done = true;
	return NULL;
}

void traffic_flood(const char *program, void (*consume)(void *), void *context)
{
	struct producer producers[TRAFFIC_CPUS];

	for (int cpu = 0; cpu < TRAFFIC_CPUS; cpu++) {
		producers[cpu] = (struct producer){ .program = program, .cpu = cpu };
		ck_assert_int_eq(
			pthread_create(&producers[cpu].thread, NULL, produce, &producers[cpu]), 0);
	}
	for (int cpu = 0; cpu < TRAFFIC_CPUS; cpu++) {
		while (!producers[cpu].done)
			consume(context);
		ck_assert_int_eq(pthread_join(producers[cpu].thread, NULL), 0);
	}
	consume(context);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Tasks that move data once an object is loaded: draining buffers, and map element calls. */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "work.h"

enum {
	BATCHES = 20,
	BATCH_RECORDS = 20000,
	PERF_PAGES = 256,
	KEYS = 1024,
	ELEMENT_ROUNDS = 100000
};

/* A test run fills the buffer, off the meter, so that nothing is attached and nobody waits. */
static void produce_batch(const struct bpf_object *object, const char *program_name)
{
	const struct bpf_program *program = bpf_object__find_program_by_name(object, program_name);
	char packet[64] = {};
	LIBBPF_OPTS(bpf_test_run_opts, run, .data_in = packet, .data_size_in = sizeof(packet),
		    .repeat = BATCH_RECORDS);

	must(program && !bpf_prog_test_run_opts(bpf_program__fd(program), &run));
}

static struct bpf_object *load_producers(const char *path)
{
	struct bpf_object *object;

	meter_stop();
	object = must(bpf_object__open(path));
	must(!bpf_object__load(object));
	return object;
}

static int add_ring_record(void *sum, void *record, size_t size __attribute__((unused)))
{
	*(long *)sum += *(const int *)record;
	return 0;
}

long drain_ring_buffer(char **paths)
{
	struct bpf_object *object = load_producers(paths[0]);
	int map = bpf_object__find_map_fd_by_name(object, "ring");
	long sum = 0;
	struct ring_buffer *buffer = must(ring_buffer__new(map, add_ring_record, &sum, NULL));

	for (int i = 0; i < BATCHES; i++) {
		produce_batch(object, "fill_ring");
		meter_start();
		must(ring_buffer__consume(buffer) == BATCH_RECORDS);
		meter_stop();
	}
	ring_buffer__free(buffer);
	bpf_object__close(object);
	return sum;
}

static void add_perf_record(void *sum, int cpu __attribute__((unused)), void *record, __u32 size)
{
	add_ring_record(sum, record, size);
}

long drain_perf_buffer(char **paths)
{
	struct bpf_object *object = load_producers(paths[0]);
	int map = bpf_object__find_map_fd_by_name(object, "events");
	long sum = 0;
	struct perf_buffer *buffer =
		must(perf_buffer__new(map, PERF_PAGES, add_perf_record, NULL, &sum, NULL));

	for (int i = 0; i < BATCHES; i++) {
		produce_batch(object, "fill_events");
		meter_start();
		must(!perf_buffer__consume(buffer));
		meter_stop();
	}
	must(sum == (long)BATCHES * BATCH_RECORDS);
	perf_buffer__free(buffer);
	bpf_object__close(object);
	return sum;
}

static int create_hash_map(void)
{
	int map = bpf_map_create(BPF_MAP_TYPE_HASH, "bench", sizeof(int), sizeof(long), KEYS, NULL);

	must(map >= 0);
	return map;
}

long use_elements(char **arguments __attribute__((unused)))
{
	int map = create_hash_map();
	long sum = 0;

	for (long round = 0; round < ELEMENT_ROUNDS; round++) {
		int key = (int)(round % KEYS);
		long value = 0;

		must(!bpf_map_update_elem(map, &key, &round, BPF_ANY));
		must(!bpf_map_lookup_elem(map, &key, &value));
		must(!bpf_map_delete_elem(map, &key));
		sum += value;
	}
	close(map);
	return sum;
}

static long element_call(enum bpf_cmd command, int map, const int *key, const long *value)
{
	__u64 attributes[] = { 0, (uintptr_t)key, (uintptr_t)value };

	__builtin_memcpy(attributes, &map, sizeof(map));
	return syscall(SYS_bpf, command, attributes, sizeof(attributes));
}

long use_elements_directly(char **arguments __attribute__((unused)))
{
	int map = create_hash_map();
	long sum = 0;

	for (long round = 0; round < ELEMENT_ROUNDS; round++) {
		int key = (int)(round % KEYS);
		long value = 0;

		must(!element_call(BPF_MAP_UPDATE_ELEM, map, &key, &round));
		must(!element_call(BPF_MAP_LOOKUP_ELEM, map, &key, &value));
		must(!element_call(BPF_MAP_DELETE_ELEM, map, &key, NULL));
		sum += value;
	}
	close(map);
	return sum;
}

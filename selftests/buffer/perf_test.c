/* SPDX-License-Identifier: BSD-2-Clause */
/* Perf buffers. */
#include <linux/perf_event.h>

#include "base/compiler.h"
#include "buffer/traffic.h"
#include "harness/test.h"
#include "support/bare.h"

static void count(void *tally, int cpu, void *data, __u32 size)
{
	if (((struct record *)data)->cpu != (__u32)cpu)
		fail_test("a record came from the wrong CPU");
	tally_record(tally, data, size);
}

static void count_lost(void *tally, int cpu, __u64 lost)
{
	((struct tally *)tally)->lost[cpu] += lost;
}

static struct perf_buffer *counting_buffer(struct tally *tally)
{
	return perf_buffer__new(traffic_map("events"), 1, count, count_lost, tally, NULL);
}

KERNEL_TEST(test_each_cpu_has_a_buffer_until_it_is_freed)
{
	struct tally tally = {};
	struct perf_buffer *pb;
	size_t size;
	void *start;

	traffic_load();
	pb = counting_buffer(&tally);
	ck_assert_uint_eq(perf_buffer__buffer_cnt(pb), 2);
	traffic_run("to_events", 0, 2);
	traffic_run("to_events", 1, 3);
	ck_assert_int_eq(perf_buffer__buffer(pb, 1, &start, &size), 0);
	ck_assert_uint_eq(((struct perf_event_mmap_page *)start)->data_head, 3 * 56);
	ck_assert_uint_eq(size, 4096);
	ck_assert_int_eq(perf_buffer__consume_buffer(pb, 1), 0);
	ck_assert_mem_eq(tally.received, ((int[]){ 0, 3 }), sizeof(tally.received));
	ck_assert_int_ge(perf_buffer__poll(pb, 1000), 1);
	ck_assert_mem_eq(tally.received, ((int[]){ 2, 3 }), sizeof(tally.received));

	ck_assert_int_gt(perf_buffer__buffer_fd(pb, 1), perf_buffer__epoll_fd(pb));
	assert_fails(perf_buffer__buffer_fd(pb, 2), EINVAL);
	assert_fails(perf_buffer__consume_buffer(pb, 2), EINVAL);
	assert_fails(perf_buffer__buffer(pb, -1, &start, &size), EINVAL);
	perf_buffer__free(pb);
	ck_assert_int_eq(traffic_run("to_events", 0, 1), -ENOENT);
}

KERNEL_TEST(test_a_record_that_wraps_arrives_whole_even_after_a_shortage)
{
	struct tally tally = {};
	struct perf_buffer *pb;

	traffic_load();
	pb = counting_buffer(&tally);
	traffic_run("to_events", 0, 50);
	ck_assert_int_eq(perf_buffer__consume(pb), 0);
	traffic_run("to_events", 0, 50);
	fail_nth_allocation(1);
	assert_fails(perf_buffer__consume(pb), ENOMEM);
	ck_assert_int_eq(perf_buffer__consume(pb), 0);
	ck_assert_uint_eq(tally.received[0], 100);
	perf_buffer__free(pb);
}

static void poll_briefly(void *pb)
{
	ck_assert_int_ge(perf_buffer__poll(pb, 1), 0);
}

KERNEL_TEST(test_in_a_flood_every_record_is_delivered_or_counted_as_lost)
{
	struct tally tally = {};
	struct perf_buffer *pb;

	traffic_load();
	pb = counting_buffer(&tally);
	traffic_flood("to_events", poll_briefly, pb);

	/* The kernel reports a loss together with the next record that fits. */
	for (int cpu = 0; cpu < TRAFFIC_CPUS; cpu++) {
		ck_assert_int_eq(perf_buffer__consume(pb), 0);
		ck_assert_int_eq(traffic_run("to_events", cpu, 1), 0);
		ck_assert_int_eq(perf_buffer__consume(pb), 0);
		ck_assert_uint_eq(tally.received[cpu] + tally.lost[cpu], FLOOD_RECORDS + 1);
	}
	ck_assert_uint_gt(tally.lost[0], 0);
	perf_buffer__free(pb);
}

static enum bpf_perf_event_ret take_one(void *taken, int cpu, struct perf_event_header *header)
{
	ck_assert_int_eq(cpu, 1);
	ck_assert_uint_eq(header->type, PERF_RECORD_SAMPLE);
	return ++*(int *)taken == 1 ? LIBBPF_PERF_EVENT_DONE : LIBBPF_PERF_EVENT_ERROR;
}

KERNEL_TEST(test_a_raw_buffer_takes_chosen_cpus_and_whole_events)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_BPF_OUTPUT,
		.sample_type = PERF_SAMPLE_RAW,
	};
	int cpu = 1, key = 1, taken = 0;
	LIBBPF_OPTS(perf_buffer_raw_opts, opts, .cpu_cnt = 1, .cpus = &cpu, .map_keys = &key);
	struct perf_buffer *pb;

	traffic_load();
	pb = perf_buffer__new_raw(traffic_map("events"), 2, &attr, take_one, &taken, &opts);
	ck_assert_int_eq(traffic_run("to_events", 0, 1), -ENOENT);
	traffic_run("to_events", 1, 3);
	ck_assert_int_eq(perf_buffer__consume(pb), 0);
	ck_assert_int_eq(taken, 1);
	ck_assert_int_eq(perf_buffer__consume(pb), LIBBPF_PERF_EVENT_ERROR);
	ck_assert_int_eq(taken, 2);
	perf_buffer__free(pb);

	key = 2;
	assert_fails_null(
		perf_buffer__new_raw(traffic_map("events"), 2, &attr, take_one, NULL, &opts),
		E2BIG);
	assert_warning("perf buffer: CPU 1: cannot use key 2", "max_entries");
}

KERNEL_TEST(test_only_online_cpus_that_the_map_has_room_for_get_a_buffer)
{
	LIBBPF_OPTS(perf_buffer_opts, opts, .sample_period = 5);
	struct perf_buffer *pb;

	redirect_path("/sys/devices/system/cpu/online", temp_text("online", "1,7\n"));
	pb = perf_buffer__new(bare_map(BPF_MAP_TYPE_PERF_EVENT_ARRAY, 4, 4, 7), 1, NULL, NULL, NULL,
			      &opts);
	ck_assert_uint_eq(perf_buffer__buffer_cnt(pb), 1);
	ck_assert_uint_eq(last_perf_event_attr()->wakeup_events, 5);
	perf_buffer__free(pb);
}

KERNEL_TEST(test_perf_buffer_failures_name_the_cause)
{
	traffic_load();
	assert_fails_null(perf_buffer__new(traffic_map("events"), 3, NULL, NULL, NULL, NULL),
			  EINVAL);
	assert_warning("3 is not a power of two");
	assert_fails_null(perf_buffer__new(traffic_map("ring"), 1, NULL, NULL, NULL, NULL), EINVAL);
	assert_warning("its type is ringbuf, not perf_event_array");
	keep_capabilities(KEEP_BPF);
	assert_fails_null(counting_buffer(NULL), EACCES);
	assert_warning("lacks CAP_PERFMON", "perf_event_paranoid");
}

static int open_buffer(maybe_unused void *context)
{
	struct perf_buffer *pb = counting_buffer(NULL);
	int err = pb ? 0 : -errno;

	perf_buffer__free(pb);
	return err;
}

KERNEL_TEST(test_a_perf_buffer_survives_every_shortage)
{
	traffic_load();
	ck_assert_int_ge(sweep_allocations(open_buffer, NULL), 5);
	ck_assert_int_ge(sweep_calls(NULL, ENOMEM, open_buffer, NULL), 12);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Ring buffers and user ring buffers. */

#include "base/compiler.h"
#include "buffer/traffic.h"
#include "harness/test.h"
#include "support/bare.h"

enum { ROOM_OF_RECORD = 56 };

static int count(void *tally, void *data, size_t size)
{
	tally_record(tally, data, size);
	return 0;
}

KERNEL_TEST(test_records_are_counted_unless_discarded)
{
	volatile struct traffic_state *state = traffic_load();
	struct tally tally = {};
	struct ring_buffer *rb = ring_buffer__new(traffic_map("ring"), count, &tally, NULL);
	struct ring *ring = ring_buffer__ring(rb, 0);

	ck_assert_int_eq(ring_buffer__poll(rb, 0), 0);
	state->discard_odd = true;
	traffic_run("to_ring", 0, 10);
	ck_assert_uint_eq(ring__avail_data_size(ring), 10 * ROOM_OF_RECORD);
	ck_assert_int_eq(ring__consume_n(ring, 0), 0);
	ck_assert_int_eq(ring__consume_n(ring, 2), 2);
	ck_assert_uint_eq(ring__consumer_pos(ring), 3 * ROOM_OF_RECORD);
	ck_assert_int_eq(ring_buffer__poll(rb, -1), 3);
	ck_assert_uint_eq(ring__consumer_pos(ring), ring__producer_pos(ring));
	ck_assert_int_eq(ring__consume(ring), 0);
	ck_assert_uint_eq(tally.received[0], 5);

	ck_assert_uint_eq(ring__size(ring), TRAFFIC_RING_SIZE);
	ck_assert_int_eq(ring__map_fd(ring), traffic_map("ring"));
	ck_assert_int_ge(ring_buffer__epoll_fd(rb), 3);
	assert_fails_null(ring_buffer__ring(rb, 1), ERANGE);
	ring_buffer__free(rb);
}

static int refuse(maybe_unused void *context, maybe_unused void *data, maybe_unused size_t size)
{
	return -EDOM;
}

KERNEL_TEST(test_a_callback_stops_the_loop_and_its_record_is_consumed)
{
	struct ring_buffer *rb;

	traffic_load();
	rb = ring_buffer__new(traffic_map("ring"), refuse, NULL, NULL);
	traffic_run("to_ring", 0, 3);
	assert_fails(ring_buffer__consume(rb), EDOM);
	assert_fails(ring_buffer__poll(rb, 0), EDOM);
	ck_assert_uint_eq(ring__avail_data_size(ring_buffer__ring(rb, 0)), ROOM_OF_RECORD);
	assert_no_warning();
	ring_buffer__free(rb);
}

KERNEL_TEST(test_a_limit_is_shared_by_the_rings)
{
	struct tally first = {}, second = {};
	struct ring_buffer *rb;

	traffic_load();
	rb = ring_buffer__new(traffic_map("ring"), count, &first, NULL);
	ck_assert_int_eq(ring_buffer__add(rb, traffic_map("other_ring"), count, &second), 0);
	assert_fails(ring_buffer__add(rb, traffic_map("ring"), count, &second), EEXIST);
	traffic_run("to_ring", 0, 3);
	traffic_run("to_other_ring", 0, 3);
	ck_assert_int_eq(ring_buffer__consume_n(rb, 4), 4);
	ck_assert_uint_eq(first.received[0], 3);
	ck_assert_uint_eq(second.received[0], 1);
	ck_assert_int_eq(ring_buffer__poll(rb, 0), 2);
	ring_buffer__free(rb);
}

static void poll_briefly(void *rb)
{
	ck_assert_int_ge(ring_buffer__poll(rb, 1), 0);
}

KERNEL_TEST(test_in_a_flood_every_record_is_delivered_or_was_refused)
{
	volatile struct traffic_state *state = traffic_load();
	struct tally tally = {};
	struct ring_buffer *rb = ring_buffer__new(traffic_map("ring"), count, &tally, NULL);

	traffic_flood("to_ring", poll_briefly, rb);
	for (int cpu = 0; cpu < TRAFFIC_CPUS; cpu++)
		ck_assert_uint_eq(tally.received[cpu] + state->refused[cpu], FLOOD_RECORDS);
	ck_assert_uint_gt(ring__consumer_pos(ring_buffer__ring(rb, 0)), TRAFFIC_RING_SIZE);
	ring_buffer__free(rb);
}

KERNEL_TEST(test_a_ring_needs_a_map_of_its_own_type)
{
	traffic_load();
	assert_fails_null(ring_buffer__new(traffic_map("events"), count, NULL, NULL), EINVAL);
	assert_warning("ring buffer: cannot use map 'events' (EINVAL): "
		       "its type is perf_event_array, not ringbuf");
	assert_fails_null(user_ring_buffer__new(traffic_map("ring"), NULL), EINVAL);
	assert_warning("not user_ringbuf");
	assert_fails_null(ring_buffer__new(-1, count, NULL, NULL), EBADFD);
	assert_warning("load the object first");
}

static int open_rings(maybe_unused void *context)
{
	struct ring_buffer *rb = ring_buffer__new(traffic_map("ring"), count, NULL, NULL);
	int err = rb ? ring_buffer__add(rb, traffic_map("other_ring"), count, NULL) : -errno;
	struct user_ring_buffer *user;

	ring_buffer__free(rb);
	if (err)
		return err;
	user = user_ring_buffer__new(traffic_map("user_ring"), NULL);
	err = user ? 0 : -errno;
	user_ring_buffer__free(user);
	return err;
}

KERNEL_TEST(test_rings_survive_every_shortage)
{
	need_kernel(6, 1, "user rings");
	traffic_load();
	ck_assert_int_ge(sweep_allocations(open_rings, NULL), 6);
	ck_assert_int_ge(sweep_calls(NULL, ENOMEM, open_rings, NULL), 14);
}

KERNEL_TEST(test_a_program_drains_what_is_submitted_and_not_what_is_discarded)
{
	volatile struct traffic_state *state = traffic_load();
	struct user_ring_buffer *rb;

	need_kernel(6, 1, "user rings");
	rb = user_ring_buffer__new(traffic_map("user_ring"), NULL);
	/* Repeat until headers and samples have been at every position near the end of the ring. */
	for (__u32 round = 1; round <= 200; round++) {
		__u32 *kept = user_ring_buffer__reserve(rb, 100 + round);
		__u32 *dropped = user_ring_buffer__reserve(rb, 4);

		*kept = round;
		*dropped = 1000000;
		user_ring_buffer__discard(rb, dropped);
		user_ring_buffer__submit(rb, kept);
		ck_assert_int_eq(traffic_run("drain", 0, 1), 1);
	}
	ck_assert_uint_eq(state->drained_sum, 200 * 201 / 2);
	user_ring_buffer__free(rb);
}

static void *drain_soon(maybe_unused void *context)
{
	usleep(50000);
	traffic_run("drain", 1, 1);
	return NULL;
}

KERNEL_TEST(test_a_reservation_tells_never_from_not_now_and_can_wait)
{
	enum { LARGEST = TRAFFIC_RING_SIZE - BPF_RINGBUF_HDR_SZ };
	struct user_ring_buffer *rb;
	pthread_t thread;

	need_kernel(6, 1, "user rings");
	traffic_load();
	rb = user_ring_buffer__new(traffic_map("user_ring"), NULL);
	assert_fails_null(user_ring_buffer__reserve(rb, LARGEST + 1), E2BIG);
	assert_fails_null(user_ring_buffer__reserve_blocking(rb, UINT32_MAX, -1), E2BIG);
	user_ring_buffer__submit(rb, user_ring_buffer__reserve(rb, 8));
	assert_fails_null(user_ring_buffer__reserve(rb, LARGEST), ENOSPC);
	assert_fails_null(user_ring_buffer__reserve_blocking(rb, LARGEST, 20), ENOSPC);
	assert_fails_null(user_ring_buffer__reserve_blocking(rb, LARGEST, -2), EINVAL);

	ck_assert_int_eq(pthread_create(&thread, NULL, drain_soon, NULL), 0);
	ck_assert_ptr_nonnull(user_ring_buffer__reserve_blocking(rb, LARGEST, -1));
	ck_assert_int_eq(pthread_join(thread, NULL), 0);
	user_ring_buffer__free(rb);
}

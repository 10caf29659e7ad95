/* SPDX-License-Identifier: BSD-2-Clause */
/* Watching an object's output: its own bpf_printk() texts, and the count of what is lost. */
#include <bpf/bpf.h>
#include <bpf/graft.h>

#include "harness/test.h"
#include "support/objects.h"

/* `extra` names a program that is not loaded otherwise, or is NULL. */
static struct bpf_object *open_watched(size_t buffer_size, const char *extra)
{
	struct bpf_object *object = opened_fixture("buffer/emitter", NULL);

	if (extra)
		bpf_program__set_autoload(bpf_object__find_program_by_name(object, extra), true);
	ck_assert_int_eq(graft_object__watch_output(object, buffer_size), 0);
	return object;
}

static struct bpf_object *load_watched(size_t buffer_size, const char *extra)
{
	struct bpf_object *object = open_watched(buffer_size, extra);

	ck_assert_int_eq(bpf_object__load(object), 0);
	return object;
}

static int signed_result_of(const struct bpf_object *object, const char *name)
{
	LIBBPF_OPTS(bpf_test_run_opts, run);
	int fd = bpf_program__fd(bpf_object__find_program_by_name(object, name));

	ck_assert_int_eq(bpf_prog_test_run_opts(fd, &run), 0);
	return (int)run.retval;
}

static __u64 lost_by(const struct bpf_object *object)
{
	__u64 lost;

	ck_assert_int_eq(graft_object__lost_output(object, &lost), 0);
	return lost;
}

static int add_text(void *context, void *text, size_t size)
{
	const char **texts = context;

	ck_assert_uint_eq(strnlen(text, size) + 1, size);
	*texts = formatted("%s[%s]", *texts, (char *)text);
	return 0;
}

static const char *texts_of(const struct bpf_object *object)
{
	const char *texts = "";
	struct ring_buffer *ring =
		ring_buffer__new(graft_object__printk_fd(object), add_text, &texts, NULL);

	ck_assert_int_ge(ring_buffer__consume(ring), 0);
	ring_buffer__free(ring);
	return texts;
}

KERNEL_TEST(test_each_object_gets_its_own_texts_whole_and_calls_keep_their_results)
{
	struct bpf_object *first = load_watched(0, NULL), *second = load_watched(0, NULL);

	ck_assert_int_eq(signed_result_of(first, "print"), 17);
	ck_assert_int_eq(signed_result_of(second, "print_with_a_full_stack"), 4);
	ck_assert_int_eq(signed_result_of(first, "print"), 17);
	assert_text(texts_of(first), "[number 42\nof many][number 42\nof many]");
	assert_text(texts_of(second), "[full]");
	ck_assert_uint_eq(lost_by(first) + lost_by(second), 0);
}

KERNEL_TEST(test_a_text_with_many_arguments_is_collected)
{
	struct bpf_object *object;

	need_kernel(5, 16, "bpf_trace_vprintk");
	object = load_watched(0, "print_many");
	ck_assert_int_eq(signed_result_of(object, "print_many"), 7);
	assert_text(texts_of(object), "[1 2 3 4]");
}

KERNEL_TEST(test_a_text_that_is_refused_or_finds_no_room_is_lost)
{
	struct bpf_object *object = load_watched(1, NULL);
	int calls = getpagesize() / 8;

	ck_assert_int_eq(signed_result_of(object, "print_badly"), -EINVAL);
	ck_assert_uint_eq(lost_by(object), 1);
	for (int i = 0; i < calls; i++)
		ck_assert_int_eq(signed_result_of(object, "print_with_a_full_stack"), 4);
	ck_assert_uint_gt(lost_by(object), 1);
	ck_assert_uint_eq(lost_by(object) - 1 + strlen(texts_of(object)) / strlen("[full]"), calls);
}

KERNEL_TEST(test_each_record_that_cannot_be_written_or_reserved_is_lost)
{
	struct bpf_object *object = load_watched(0, NULL);

	ck_assert_int_eq(signed_result_of(object, "output"), 0);
	ck_assert_int_eq(signed_result_of(object, "reserve"), 0);
	ck_assert_int_eq(signed_result_of(object, "output"), 0);
	ck_assert_uint_eq(lost_by(object), 0);
	ck_assert_int_eq(signed_result_of(object, "output"), -EAGAIN);
	ck_assert_int_eq(signed_result_of(object, "reserve"), -1);
	ck_assert_int_eq(signed_result_of(object, "perf_output"), -ENOENT);
	ck_assert_uint_eq(lost_by(object), 3);
}

KERNEL_TEST(test_a_call_that_cannot_be_watched_makes_the_count_a_lower_bound)
{
	__u64 lost;

	ck_assert_int_eq(
		graft_object__lost_output(load_watched(0, "print_far_from_the_end"), &lost), 1);
}

KERNEL_TEST(test_a_refused_call_is_quoted_by_its_own_line)
{
	ck_assert_int_lt(bpf_object__load(open_watched(0, "refused")), 0);
	assert_contains(graft_last_error(), "bpf_ringbuf_output(&ring");
}

TEST(test_output_is_read_only_from_a_loaded_object)
{
	struct bpf_object *object = open_watched(0, NULL);
	__u64 lost;

	assert_fails(graft_object__printk_fd(object), EINVAL);
	assert_fails(graft_object__lost_output(object, &lost), EINVAL);
	assert_fails(graft_object__watch_output(object, SIZE_MAX), EINVAL);
}

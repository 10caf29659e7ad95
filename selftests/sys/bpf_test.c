/* SPDX-License-Identifier: BSD-2-Clause */
/* The raw bpf() and perf calls. */
#include <fcntl.h>

#include "harness/test.h"
#include "sys/bpf.h"
#include "sys/perf.h"

TEST(test_a_request_ends_with_its_last_field)
{
	BPF_REQUEST(request, next_id);

	request.attr.start_id = 7;
	answer_bpf(BPF_MAP_GET_FD_BY_ID, -ENOENT);
	ck_assert_int_eq(sys_bpf_fd(BPF_MAP_GET_FD_BY_ID, &request), -ENOENT);
	ck_assert_uint_eq(last_bpf_attr_size(BPF_MAP_GET_FD_BY_ID), 8);
	ck_assert_uint_eq(last_bpf_attr(BPF_MAP_GET_FD_BY_ID)->start_id, 7);
}

TEST(test_a_new_descriptor_is_never_a_standard_one)
{
	BPF_REQUEST(request, map_flags);
	int fd;

	answer_bpf(BPF_MAP_CREATE, STDIN_FILENO);
	fd = sys_bpf_fd(BPF_MAP_CREATE, &request);
	ck_assert_int_ge(fd, 3);
	ck_assert_int_eq(fcntl(fd, F_GETFD), FD_CLOEXEC);
	ck_assert_int_eq(fcntl(STDIN_FILENO, F_GETFD), -1);
}

TEST(test_an_interrupted_load_is_tried_as_often_as_asked)
{
	BPF_REQUEST(request, prog_flags);

	answer_bpf(BPF_PROG_LOAD, -EAGAIN);
	ck_assert_int_eq(sys_bpf_load_program(&request, 3), -EAGAIN);
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD), 3);
}

TEST(test_perf_calls_return_negative_codes)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .config = 9 };
	/*
	 * An emulator refuses the requests that it does not know before it looks at the descriptor.
	 */
	int refusal = is_emulated() ? -ENOSYS : -EBADF;

	answer_call("perf_event_open", -EACCES);
	ck_assert_int_eq(sys_perf_event_open(&attr, 0, -1), -EACCES);
	ck_assert_uint_eq(last_perf_event_attr()->config, 9);
	ck_assert_int_eq(sys_perf_event_enable(-1), refusal);
	ck_assert_int_eq(sys_perf_event_disable(-1), refusal);
	ck_assert_int_eq(sys_perf_event_set_program(-1, -1), refusal);
}

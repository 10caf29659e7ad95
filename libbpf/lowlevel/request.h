/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Helpers for the calls of <bpf/bpf.h>. Those calls only set errno when the kernel refuses, because
 * programs make them fail on purpose to test for features. Only a malformed options struct is
 * logged.
 */
#pragma once

#include <bpf/bpf.h>

#include "base/options.h"
#include "sys/bpf.h"

/* options_read() for a public call: an invalid struct is reported, and errno is set. */
#define options_accept(local, given, last)                                                         \
	({                                                                                         \
		DIAG(diag_);                                                                       \
		diag_result(&diag_, options_read(local, given, last, &diag_));                     \
	})

static inline int call_bpf(enum bpf_cmd command, struct bpf_request *request)
{
	return with_errno(sys_bpf(command, request));
}

static inline int call_bpf_fd(enum bpf_cmd command, struct bpf_request *request)
{
	return with_errno(sys_bpf_fd(command, request));
}

/*
 * For hooks with an ordered list of programs, such as TCX: one field names the program to go before
 * or after, by descriptor or, with BPF_F_ID, by ID.
 */
static inline int place_relative(__u32 fd, __u32 id, __u32 *field, __u32 *flags)
{
	if (fd && id)
		return -EINVAL;
	*field = id ?: fd;
	if (id)
		*flags |= BPF_F_ID;
	return 0;
}

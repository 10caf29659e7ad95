/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the calls of <bpf/bpf.h> share. Programs probe the kernel by letting them fail, so they say
 * nothing of the kernel's refusals. Only a caller's own mistake is worth a message.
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

/* One field names a neighbour in an ordered list, by descriptor or, with a flag, by ID. */
static inline int place_relative(__u32 fd, __u32 id, __u32 *field, __u32 *flags)
{
	if (fd && id)
		return -EINVAL;
	*field = id ?: fd;
	if (id)
		*flags |= BPF_F_ID;
	return 0;
}

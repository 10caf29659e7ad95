/* SPDX-License-Identifier: BSD-2-Clause */
/* The raw bpf() system call. A failure is a negative errno; the caller makes the message. */
#pragma once

#include <errno.h>
#include <linux/bpf.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/compiler.h"

/*
 * The kernel rejects a command whose unused bytes are not zero. So a request passes only `size`
 * bytes, up to its last field, and zeroes those first.
 */
struct bpf_request {
	union bpf_attr attr;
	unsigned int size;
};

/* `BPF_REQUEST(request, next_id);` declares a request that ends with that field of bpf_attr. */
#define BPF_REQUEST(name, last)                                                                    \
	struct bpf_request name;                                                                   \
	bpf_request_clear(&(name), FIELD_END(union bpf_attr, last))

static inline void bpf_request_clear(struct bpf_request *request, unsigned int size)
{
	memset(&request->attr, 0, size);
	request->size = size;
}

/* Inline, because map element calls are made millions of times. */
static inline int sys_bpf(enum bpf_cmd command, struct bpf_request *request)
{
	int result = (int)syscall(__NR_bpf, command, &request->attr, request->size);

	return result < 0 ? -errno : result;
}

/* For a command that returns a descriptor. The result is never 0, 1 or 2. */
int sys_bpf_fd(enum bpf_cmd command, struct bpf_request *request);

/*
 * Like sys_bpf_fd(), with the attributes that all commands share (Linux 7.2). They carry a log
 * buffer.
 */
int sys_bpf_common(enum bpf_cmd command, struct bpf_request *request,
		   struct bpf_common_attr *common);

enum { SYS_BPF_LOAD_ATTEMPTS = 5 };

/* The verifier gives up with EAGAIN when a signal is pending, so a load is tried again. */
int sys_bpf_load_program(struct bpf_request *request, int attempts);

/*
 * Advances `*id`, which starts as 0, with one of the BPF_*_GET_NEXT_ID commands. After the last
 * object it fails with -ENOENT. A failure leaves `*id` alone.
 */
int sys_bpf_next_id(enum bpf_cmd command, __u32 *id);

/* `*size` is the room in `info`, and becomes what the kernel filled in. */
int sys_bpf_info(int fd, void *info, __u32 *size);

/* The same, for a whole bpf_*_info struct. Zero it first, apart from any buffers to be filled. */
#define sys_bpf_describe(fd, info) sys_bpf_info(fd, info, &(__u32){ sizeof(*(info)) })

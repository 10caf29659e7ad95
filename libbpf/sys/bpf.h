/* SPDX-License-Identifier: BSD-2-Clause */
/* The raw bpf() system call. Failures are negative errno values, for the caller to word. */
#pragma once

#include <errno.h>
#include <linux/bpf.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/compiler.h"

/* The kernel refuses stray bytes, so a request is zeroed up to the last field that it passes. */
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

/* For a command that makes a descriptor, which is returned at 3 or above. */
int sys_bpf_fd(enum bpf_cmd command, struct bpf_request *request);

/* The same with the attributes that all commands share (Linux 7.2), which hold a log. */
int sys_bpf_common(enum bpf_cmd command, struct bpf_request *request,
		   struct bpf_common_attr *common);

enum { SYS_BPF_LOAD_ATTEMPTS = 5 };

/* The verifier gives up with EAGAIN when a signal is pending, so a load is tried again. */
int sys_bpf_load_program(struct bpf_request *request, int attempts);

/* `*size` is the room in `info`, and becomes what the kernel filled in. */
int sys_bpf_info(int fd, void *info, __u32 *size);

/* The same for a whole struct of the kernel's, zeroed but for the buffers that it offers. */
#define sys_bpf_describe(fd, info) sys_bpf_info(fd, info, &(__u32){ sizeof(*(info)) })

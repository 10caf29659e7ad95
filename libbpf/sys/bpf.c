/* SPDX-License-Identifier: BSD-2-Clause */
/* Wrappers of the bpf() system call that are not inline: descriptors, retries, IDs and info. */
#include "sys/bpf.h"

#include "base/file.h"

int sys_bpf_fd(enum bpf_cmd command, struct bpf_request *request)
{
	return fd_above_stdio(sys_bpf(command, request));
}

int sys_bpf_common(enum bpf_cmd command, struct bpf_request *request,
		   struct bpf_common_attr *common)
{
	int fd = (int)syscall(__NR_bpf, command | BPF_COMMON_ATTRS, &request->attr, request->size,
			      common, sizeof(*common));

	return fd_above_stdio(fd < 0 ? -errno : fd);
}

int sys_bpf_load_program(struct bpf_request *request, int attempts)
{
	int fd;

	do
		fd = sys_bpf_fd(BPF_PROG_LOAD, request);
	while (fd == -EAGAIN && --attempts > 0);
	return fd;
}

int sys_bpf_next_id(enum bpf_cmd command, __u32 *id)
{
	BPF_REQUEST(request, open_flags);
	int err;

	request.attr.start_id = *id;
	err = sys_bpf(command, &request);
	if (!err)
		*id = request.attr.next_id;
	return err;
}

int sys_bpf_info(int fd, void *info, __u32 *size)
{
	BPF_REQUEST(request, info);
	int err;

	request.attr.info.bpf_fd = fd;
	request.attr.info.info_len = *size;
	request.attr.info.info = pointer_to_u64(info);
	err = sys_bpf(BPF_OBJ_GET_INFO_BY_FD, &request);
	if (!err)
		*size = request.attr.info.info_len;
	return err;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The calls of <bpf/bpf.h> that pin kernel objects, find them by path or ID, and describe them. */
#include "lowlevel/request.h"

static int on_path(enum bpf_cmd command, int fd, const char *path, __u32 file_flags, int path_fd)
{
	BPF_REQUEST(request, path_fd);

	request.attr.pathname = pointer_to_u64(path);
	request.attr.bpf_fd = fd;
	request.attr.file_flags = file_flags;
	request.attr.path_fd = path_fd;
	return command == BPF_OBJ_GET ? call_bpf_fd(command, &request)
				      : call_bpf(command, &request);
}

int bpf_obj_pin_opts(int fd, const char *pathname, const struct bpf_obj_pin_opts *opts)
{
	struct bpf_obj_pin_opts given;

	if (options_accept(&given, opts, path_fd))
		return -EINVAL;
	return on_path(BPF_OBJ_PIN, fd, pathname, given.file_flags, given.path_fd);
}

int bpf_obj_pin(int fd, const char *pathname)
{
	return bpf_obj_pin_opts(fd, pathname, NULL);
}

int bpf_obj_get_opts(const char *pathname, const struct bpf_obj_get_opts *opts)
{
	struct bpf_obj_get_opts given;

	if (options_accept(&given, opts, path_fd))
		return -EINVAL;
	return on_path(BPF_OBJ_GET, 0, pathname, given.file_flags, given.path_fd);
}

int bpf_obj_get(const char *pathname)
{
	return bpf_obj_get_opts(pathname, NULL);
}

static int get_next_id(enum bpf_cmd command, __u32 start_id, __u32 *next_id)
{
	int err = sys_bpf_next_id(command, &start_id);

	if (!err)
		*next_id = start_id;
	return with_errno(err);
}

int bpf_prog_get_next_id(__u32 start_id, __u32 *next_id)
{
	return get_next_id(BPF_PROG_GET_NEXT_ID, start_id, next_id);
}

int bpf_map_get_next_id(__u32 start_id, __u32 *next_id)
{
	return get_next_id(BPF_MAP_GET_NEXT_ID, start_id, next_id);
}

int bpf_btf_get_next_id(__u32 start_id, __u32 *next_id)
{
	return get_next_id(BPF_BTF_GET_NEXT_ID, start_id, next_id);
}

int bpf_link_get_next_id(__u32 start_id, __u32 *next_id)
{
	return get_next_id(BPF_LINK_GET_NEXT_ID, start_id, next_id);
}

static int get_fd_by_id(enum bpf_cmd command, __u32 id, const struct bpf_get_fd_by_id_opts *opts)
{
	BPF_REQUEST(request, fd_by_id_token_fd);
	struct bpf_get_fd_by_id_opts given;

	if (options_accept(&given, opts, token_fd))
		return -EINVAL;
	request.attr.start_id = id;
	request.attr.open_flags = given.open_flags;

	/* The other commands take no token, and refuse a request that has one. */
	if (command == BPF_BTF_GET_FD_BY_ID)
		request.attr.fd_by_id_token_fd = (__s32)given.token_fd;
	return call_bpf_fd(command, &request);
}

int bpf_prog_get_fd_by_id_opts(__u32 id, const struct bpf_get_fd_by_id_opts *opts)
{
	return get_fd_by_id(BPF_PROG_GET_FD_BY_ID, id, opts);
}

int bpf_prog_get_fd_by_id(__u32 id)
{
	return get_fd_by_id(BPF_PROG_GET_FD_BY_ID, id, NULL);
}

int bpf_map_get_fd_by_id_opts(__u32 id, const struct bpf_get_fd_by_id_opts *opts)
{
	return get_fd_by_id(BPF_MAP_GET_FD_BY_ID, id, opts);
}

int bpf_map_get_fd_by_id(__u32 id)
{
	return get_fd_by_id(BPF_MAP_GET_FD_BY_ID, id, NULL);
}

int bpf_btf_get_fd_by_id_opts(__u32 id, const struct bpf_get_fd_by_id_opts *opts)
{
	return get_fd_by_id(BPF_BTF_GET_FD_BY_ID, id, opts);
}

int bpf_btf_get_fd_by_id(__u32 id)
{
	return get_fd_by_id(BPF_BTF_GET_FD_BY_ID, id, NULL);
}

int bpf_link_get_fd_by_id_opts(__u32 id, const struct bpf_get_fd_by_id_opts *opts)
{
	return get_fd_by_id(BPF_LINK_GET_FD_BY_ID, id, opts);
}

int bpf_link_get_fd_by_id(__u32 id)
{
	return get_fd_by_id(BPF_LINK_GET_FD_BY_ID, id, NULL);
}

int bpf_obj_get_info_by_fd(int bpf_fd, void *info, __u32 *info_len)
{
	return with_errno(sys_bpf_info(bpf_fd, info, info_len));
}

int bpf_prog_get_info_by_fd(int prog_fd, struct bpf_prog_info *info, __u32 *info_len)
{
	return bpf_obj_get_info_by_fd(prog_fd, info, info_len);
}

int bpf_map_get_info_by_fd(int map_fd, struct bpf_map_info *info, __u32 *info_len)
{
	return bpf_obj_get_info_by_fd(map_fd, info, info_len);
}

int bpf_btf_get_info_by_fd(int btf_fd, struct bpf_btf_info *info, __u32 *info_len)
{
	return bpf_obj_get_info_by_fd(btf_fd, info, info_len);
}

int bpf_link_get_info_by_fd(int link_fd, struct bpf_link_info *info, __u32 *info_len)
{
	return bpf_obj_get_info_by_fd(link_fd, info, info_len);
}

int bpf_task_fd_query(int pid, int fd, __u32 flags, char *buf, __u32 *buf_len, __u32 *prog_id,
		      __u32 *fd_type, __u64 *probe_offset, __u64 *probe_addr)
{
	BPF_REQUEST(request, task_fd_query);
	int err;

	request.attr.task_fd_query.pid = pid;
	request.attr.task_fd_query.fd = fd;
	request.attr.task_fd_query.flags = flags;
	request.attr.task_fd_query.buf = pointer_to_u64(buf);
	request.attr.task_fd_query.buf_len = *buf_len;
	err = call_bpf(BPF_TASK_FD_QUERY, &request);

	/* A name that does not fit gives ENOSPC, with everything else filled in. */
	*buf_len = request.attr.task_fd_query.buf_len;
	*prog_id = request.attr.task_fd_query.prog_id;
	*fd_type = request.attr.task_fd_query.fd_type;
	*probe_offset = request.attr.task_fd_query.probe_offset;
	*probe_addr = request.attr.task_fd_query.probe_addr;
	return err;
}

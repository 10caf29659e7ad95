/* SPDX-License-Identifier: BSD-2-Clause */
/* The calls of <bpf/bpf.h> that create maps, programs, BTF objects and tokens. */
#include <limits.h>

#include "base/scope.h"
#include "base/text.h"
#include "kernel/features.h"
#include "kernel/memlock.h"
#include "lowlevel/request.h"

/*
 * Kernels before 4.15 refuse a map or program that has a name. If that is why the request failed,
 * clears the name and returns true. Probing only after a failure costs newer kernels nothing.
 */
static bool drop_unknown_name(int result, char name[BPF_OBJ_NAME_LEN])
{
	if ((result != -EINVAL && result != -E2BIG) || !name[0] ||
	    kernel_has(NULL, FEATURE_NAMES) != 0)
		return false;
	memset(name, 0, BPF_OBJ_NAME_LEN);
	return true;
}

/* A kernel that has no log for maps gets the plain call, and the log is then empty. */
static int create_map_with_log(struct bpf_request *request, struct bpf_log_opts *opts)
{
	struct bpf_common_attr common;
	struct bpf_log_opts given;
	int has_log = options_accept(&given, opts, true_size)
			      ?: kernel_has(NULL, FEATURE_COMMON_ATTRIBUTES);
	int fd;

	if (has_log == -EINVAL || is_shortage(has_log))
		return has_log;
	memset(&common, 0, sizeof(common));
	common.log_buf = pointer_to_u64(given.buf);
	common.log_size = given.size;
	common.log_level = given.level;
	fd = has_log > 0 ? sys_bpf_common(BPF_MAP_CREATE, request, &common)
			 : sys_bpf_fd(BPF_MAP_CREATE, request);
	options_write(opts, true_size, common.log_true_size);
	return fd;
}

int bpf_map_create(enum bpf_map_type map_type, const char *map_name, __u32 key_size,
		   __u32 value_size, __u32 max_entries, const struct bpf_map_create_opts *opts)
{
	BPF_REQUEST(request, excl_prog_hash_size);
	union bpf_attr *attr = &request.attr;
	struct bpf_map_create_opts given;
	int fd = options_accept(&given, opts, log_opts) ?: memlock_prepare();

	if (fd)
		return with_errno(fd);
	attr->map_type = map_type;
	if (map_name)
		text_copy(attr->map_name, sizeof(attr->map_name), map_name);
	attr->key_size = key_size;
	attr->value_size = value_size;
	attr->max_entries = max_entries;
	attr->btf_fd = given.btf_fd;
	attr->btf_key_type_id = given.btf_key_type_id;
	attr->btf_value_type_id = given.btf_value_type_id;
	attr->btf_vmlinux_value_type_id = given.btf_vmlinux_value_type_id;
	attr->value_type_btf_obj_fd = given.value_type_btf_obj_fd;
	attr->inner_map_fd = given.inner_map_fd;
	attr->map_flags = given.map_flags;
	attr->map_extra = given.map_extra;
	attr->numa_node = given.numa_node;
	attr->map_ifindex = given.map_ifindex;
	attr->map_token_fd = (__s32)given.token_fd;
	attr->excl_prog_hash = pointer_to_u64(given.excl_prog_hash);
	attr->excl_prog_hash_size = given.excl_prog_hash_size;

	fd = given.log_opts ? create_map_with_log(&request, given.log_opts)
			    : sys_bpf_fd(BPF_MAP_CREATE, &request);
	if (drop_unknown_name(fd, attr->map_name))
		fd = sys_bpf_fd(BPF_MAP_CREATE, &request);
	return with_errno(fd);
}

static void describe_program(union bpf_attr *attr, const struct bpf_prog_load_opts *given)
{
	attr->expected_attach_type = given->expected_attach_type;
	attr->prog_btf_fd = given->prog_btf_fd;
	attr->prog_flags = given->prog_flags;
	attr->prog_ifindex = given->prog_ifindex;
	attr->kern_version = given->kern_version;
	attr->prog_token_fd = (__s32)given->token_fd;
	attr->attach_btf_id = given->attach_btf_id;
	attr->attach_prog_fd = given->attach_prog_fd ?: given->attach_btf_obj_fd;
	attr->fd_array = pointer_to_u64(given->fd_array);
	attr->fd_array_cnt = given->fd_array_cnt;
	attr->func_info = pointer_to_u64(given->func_info);
	attr->func_info_cnt = given->func_info_cnt;
	attr->func_info_rec_size = given->func_info_rec_size;
	attr->line_info = pointer_to_u64(given->line_info);
	attr->line_info_cnt = given->line_info_cnt;
	attr->line_info_rec_size = given->line_info_rec_size;
}

static void ask_for_log(union bpf_attr *attr, const struct bpf_prog_load_opts *given, __u32 level)
{
	attr->log_buf = pointer_to_u64(given->log_buf);
	attr->log_size = given->log_size;
	attr->log_level = level;
}

/* A copy of the records in which all but the first `known` bytes of each are zero. */
static void *trim_records(const void *records, __u32 count, __u32 size, __u32 known)
{
	char *copy = calloc(count, size);

	for (size_t i = 0; copy && i < count; i++)
		memcpy(copy + i * size, (const char *)records + i * size, known);
	return copy;
}

/*
 * If func_info or line_info records have fields that the kernel does not know, it fails with E2BIG
 * and writes the size that it knows into the request. So retry with the rest of each record zeroed.
 */
static int load_with_known_records(struct bpf_request *request,
				   const struct bpf_prog_load_opts *given)
{
	union bpf_attr *attr = &request->attr;
	auto_free void *functions = NULL;
	auto_free void *lines = NULL;
	int fd;

	for (;;) {
		describe_program(attr, given);
		attr->func_info = pointer_to_u64(functions ?: given->func_info);
		attr->line_info = pointer_to_u64(lines ?: given->line_info);
		fd = sys_bpf_load_program(request, given->attempts ?: SYS_BPF_LOAD_ATTEMPTS);
		if (fd != -E2BIG)
			return fd;
		if (!functions && attr->func_info_rec_size < given->func_info_rec_size) {
			functions =
				trim_records(given->func_info, given->func_info_cnt,
					     given->func_info_rec_size, attr->func_info_rec_size);
			if (!functions)
				return -ENOMEM;
		} else if (!lines && attr->line_info_rec_size < given->line_info_rec_size) {
			lines = trim_records(given->line_info, given->line_info_cnt,
					     given->line_info_rec_size, attr->line_info_rec_size);
			if (!lines)
				return -ENOMEM;
		} else {
			return fd;
		}
	}
}

static int check_program_options(const struct bpf_prog_load_opts *given, size_t insn_count)
{
	if (given->attempts < 0)
		return -EINVAL;
	if (insn_count > UINT_MAX)
		return -E2BIG;
	/* The kernel has one field for both. */
	if (given->attach_prog_fd && given->attach_btf_obj_fd)
		return -EINVAL;
	return !given->log_buf != !given->log_size ? -EINVAL : 0;
}

int bpf_prog_load(enum bpf_prog_type prog_type, const char *prog_name, const char *license,
		  const struct bpf_insn *insns, size_t insn_cnt, struct bpf_prog_load_opts *opts)
{
	BPF_REQUEST(request, fd_array_cnt);
	union bpf_attr *attr = &request.attr;
	struct bpf_prog_load_opts given;
	int fd = options_accept(&given, opts, fd_array_cnt);

	if (!fd)
		fd = check_program_options(&given, insn_cnt) ?: memlock_prepare();
	if (fd)
		return with_errno(fd);
	attr->prog_type = prog_type;
	if (prog_name)
		text_copy(attr->prog_name, sizeof(attr->prog_name), prog_name);
	attr->license = pointer_to_u64(license);
	attr->insns = pointer_to_u64(insns);
	attr->insn_cnt = insn_cnt;
	if (given.log_level)
		ask_for_log(attr, &given, given.log_level);

	fd = load_with_known_records(&request, &given);
	if (drop_unknown_name(fd, attr->prog_name))
		fd = load_with_known_records(&request, &given);
	/* A buffer with level 0 asks for the log only on failure, which takes a second load. */
	if (fd < 0 && !is_shortage(fd) && !given.log_level && given.log_buf) {
		ask_for_log(attr, &given, 1);
		fd = load_with_known_records(&request, &given);
	}
	options_write(opts, log_true_size, attr->log_true_size);
	return with_errno(fd);
}

static int load_btf_with_log(struct bpf_request *request, const struct bpf_btf_load_opts *given,
			     __u32 level)
{
	if (level) {
		request->attr.btf_log_buf = pointer_to_u64(given->log_buf);
		request->attr.btf_log_size = given->log_size;
		request->attr.btf_log_level = level;
	}
	return sys_bpf_fd(BPF_BTF_LOAD, request);
}

int bpf_btf_load(const void *btf_data, size_t btf_size, struct bpf_btf_load_opts *opts)
{
	BPF_REQUEST(request, btf_token_fd);
	struct bpf_btf_load_opts given;
	int fd = options_accept(&given, opts, token_fd) ?: memlock_prepare();

	if (fd)
		return with_errno(fd);
	if (given.log_size && !given.log_buf)
		return with_errno(-EINVAL);
	if (btf_size > UINT_MAX)
		return with_errno(-E2BIG);
	request.attr.btf = pointer_to_u64(btf_data);
	request.attr.btf_size = btf_size;
	request.attr.btf_flags = given.btf_flags;
	request.attr.btf_token_fd = (__s32)given.token_fd;

	fd = load_btf_with_log(&request, &given, given.log_level);
	if (fd < 0 && !is_shortage(fd) && !given.log_level && given.log_buf)
		fd = load_btf_with_log(&request, &given, 1);
	options_write(opts, log_true_size, request.attr.btf_log_true_size);
	return with_errno(fd);
}

int bpf_token_create(int bpffs_fd, struct bpf_token_create_opts *opts)
{
	BPF_REQUEST(request, token_create);
	struct bpf_token_create_opts given;

	if (options_accept(&given, opts, flags))
		return -EINVAL;
	request.attr.token_create.bpffs_fd = bpffs_fd;
	request.attr.token_create.flags = given.flags;
	return call_bpf_fd(BPF_TOKEN_CREATE, &request);
}

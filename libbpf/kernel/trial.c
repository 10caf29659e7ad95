/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Builds the bpf() requests of trial.h. It calls sys/ directly, because lowlevel/ depends on
 * feature tests.
 */
#include "kernel/trial.h"

#include "base/error_text.h"
#include "base/text.h"
#include "insn/insn.h"
#include "kernel/version.h"
#include "sys/bpf.h"

/* The values of enum trial_name are offsets into this. */
static const char trial_strings[] = "\0x\0?.data\0arg:ctx";

int trial_load_program(const struct trial_program *program, int token_fd)
{
	const struct bpf_insn return_zero[] = { insn_mov_imm(BPF_REG_0, 0), insn_exit() };
	BPF_REQUEST(request, prog_token_fd);
	union bpf_attr *attr = &request.attr;

	attr->prog_type = program->type;
	attr->expected_attach_type = program->attach_type;
	attr->insns = pointer_to_u64(program->insns ?: return_zero);
	attr->insn_cnt = program->insns ? program->insn_count : ARRAY_SIZE(return_zero);
	attr->prog_flags = program->flags;
	attr->license = pointer_to_u64("GPL");
	if (program->type == BPF_PROG_TYPE_KPROBE)
		attr->kern_version = kernel_version();
	if (program->name)
		text_copy(attr->prog_name, sizeof(attr->prog_name), program->name);
	if (program->functions) {
		attr->prog_btf_fd = program->btf_fd;
		attr->func_info = pointer_to_u64(program->functions);
		attr->func_info_cnt = program->function_count;
		attr->func_info_rec_size = sizeof(*program->functions);
	}
	if (program->log) {
		program->log[0] = '\0';
		attr->log_buf = pointer_to_u64(program->log);
		attr->log_size = program->log_size;
		attr->log_level = 1;
	}
	if (token_fd > 0) {
		attr->prog_token_fd = token_fd;
		attr->prog_flags |= BPF_F_TOKEN_FD;
	}
	return sys_bpf_load_program(&request, SYS_BPF_LOAD_ATTEMPTS);
}

int trial_create_array(enum bpf_map_type type, __u32 map_flags, int token_fd)
{
	BPF_REQUEST(request, map_token_fd);

	request.attr.map_type = type;
	request.attr.key_size = sizeof(__u32);
	request.attr.value_size = sizeof(__u64);
	request.attr.max_entries = 1;
	request.attr.map_flags = map_flags;
	if (token_fd > 0) {
		request.attr.map_token_fd = token_fd;
		request.attr.map_flags |= BPF_F_TOKEN_FD;
	}
	return sys_bpf_fd(BPF_MAP_CREATE, &request);
}

int trial_load_btf(const struct trial_btf *types, int token_fd)
{
	static const struct btf_layout layout[] = { [BTF_KIND_INT] = { .info_sz = 4 } };
	size_t layout_size = types->has_layout ? sizeof(layout) : 0;
	struct {
		struct btf_header header;
		__u32 integer[4];
		char rest[sizeof(types->words) + sizeof(layout) + sizeof(trial_strings)];
	} data = {
		.header = {
			.magic = BTF_MAGIC,
			.version = BTF_VERSION,
			.hdr_len = sizeof(data.header),
			.type_len = sizeof(data.integer) + types->size,
			.layout_off = layout_size ? sizeof(data.integer) + types->size : 0,
			.layout_len = layout_size,
			.str_off = sizeof(data.integer) + types->size + layout_size,
			.str_len = sizeof(trial_strings),
		},
		.integer = { TRIAL_TYPE(TRIAL_NAME_X, BTF_KIND_INT, 0, 4), BTF_INT_SIGNED << 24 | 32 },
	};
	BPF_REQUEST(request, btf_token_fd);

	memcpy(data.rest, types->words, types->size);
	memcpy(data.rest + types->size, layout, layout_size);
	memcpy(data.rest + types->size + layout_size, trial_strings, sizeof(trial_strings));
	request.attr.btf = pointer_to_u64(&data);
	request.attr.btf_size = data.header.hdr_len + data.header.str_off + data.header.str_len;
	if (token_fd > 0) {
		request.attr.btf_token_fd = token_fd;
		request.attr.btf_flags = BPF_F_TOKEN_FD;
	}
	return sys_bpf_fd(BPF_BTF_LOAD, &request);
}

int trial_verdict(int fd)
{
	if (fd >= 0) {
		close(fd);
		return 1;
	}
	if (fd == -EINVAL || fd == -E2BIG || fd == -EOPNOTSUPP || fd == -KERNEL_ENOTSUPP)
		return 0;
	return fd;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Detects kernel features by making the smallest bpf() request that needs each one. Nothing is ever
 * attached. features.c calls these functions and caches their answers.
 */
#include "kernel/feature_probes.h"

#include "base/scope.h"
#include "insn/insn.h"
#include "kernel/trial.h"
#include "sys/bpf.h"

static int accepts_code(enum bpf_prog_type type, const struct bpf_insn *insns, size_t count,
			int token_fd)
{
	struct trial_program program = { .type = type, .insns = insns, .insn_count = count };

	return trial_verdict(trial_load_program(&program, token_fd));
}

/* For a helper that takes the context, or nothing. */
static int accepts_helper(enum bpf_prog_type type, enum bpf_func_id helper, int token_fd)
{
	const struct bpf_insn insns[] = { insn_call_helper(helper), insn_exit() };

	return accepts_code(type, insns, ARRAY_SIZE(insns), token_fd);
}

int detect_read_kernel_helper(int token_fd)
{
	const struct bpf_insn insns[] = {
		insn_mov(BPF_REG_1, BPF_REG_10),
		insn_alu_imm(BPF_ADD, BPF_REG_1, -8),
		insn_mov_imm(BPF_REG_2, 8),
		insn_mov_imm(BPF_REG_3, 0),
		insn_call_helper(BPF_FUNC_probe_read_kernel),
		insn_exit(),
	};

	return accepts_code(BPF_PROG_TYPE_TRACEPOINT, insns, ARRAY_SIZE(insns), token_fd);
}

/* The accounting cannot be detected directly, but this helper was added in the same release. */
int detect_memcg_accounting(int token_fd)
{
	return accepts_helper(BPF_PROG_TYPE_SOCKET_FILTER, BPF_FUNC_ktime_get_coarse_ns, token_fd);
}

int detect_cookie(int token_fd)
{
	return accepts_helper(BPF_PROG_TYPE_TRACEPOINT, BPF_FUNC_get_attach_cookie, token_fd);
}

int detect_sleepable_uprobes(int token_fd)
{
	struct trial_program program = { .type = BPF_PROG_TYPE_KPROBE, .flags = BPF_F_SLEEPABLE };

	return trial_verdict(trial_load_program(&program, token_fd));
}

int detect_names(int token_fd)
{
	struct trial_program program = { .type = BPF_PROG_TYPE_SOCKET_FILTER, .name = "trial" };

	return trial_verdict(trial_load_program(&program, token_fd));
}

/* The attach type must not be 0, because a kernel without this field accepts zeros there. */
int detect_expected_attach_type(int token_fd)
{
	struct trial_program program = {
		.type = BPF_PROG_TYPE_CGROUP_SOCK,
		.attach_type = BPF_CGROUP_INET_SOCK_CREATE,
	};

	return trial_verdict(trial_load_program(&program, token_fd));
}

int detect_mmapable_arrays(int token_fd)
{
	return trial_verdict(trial_create_array(BPF_MAP_TYPE_ARRAY, BPF_F_MMAPABLE, token_fd));
}

/* Loads a program that takes the address `offset` bytes into the value of a fresh array. */
static int load_value_reference(enum bpf_map_type type, int offset, char *log, size_t log_size,
				int token_fd)
{
	auto_close int map_fd = trial_create_array(type, 0, token_fd);
	const struct bpf_insn insns[] = {
		insn_wide_load(BPF_REG_1, BPF_PSEUDO_MAP_VALUE, map_fd),
		insn_wide_rest(offset),
		insn_mov_imm(BPF_REG_0, 0),
		insn_exit(),
	};
	struct trial_program program = {
		.type = BPF_PROG_TYPE_SOCKET_FILTER,
		.insns = insns,
		.insn_count = ARRAY_SIZE(insns),
		.log = log,
		.log_size = log_size,
	};

	return map_fd < 0 ? map_fd : trial_load_program(&program, token_fd);
}

int detect_global_data(int token_fd)
{
	return trial_verdict(load_value_reference(BPF_MAP_TYPE_ARRAY, 0, NULL, 0, token_fd));
}

int detect_percpu_data(int token_fd)
{
	return trial_verdict(load_value_reference(BPF_MAP_TYPE_PERCPU_ARRAY, 0, NULL, 0, token_fd));
}

/* A kernel with common attributes reads them first, so a NULL pointer to them gives EFAULT. */
int detect_common_attributes(int token_fd maybe_unused)
{
	BPF_REQUEST(request, prog_type);
	int result = sys_bpf_common(BPF_PROG_LOAD, &request, NULL);

	return result == -EFAULT ? 1 : trial_verdict(result);
}

/*
 * Every kernel refuses this offset. One without the 512 MiB limit does so only because the map is
 * too small, and its log says that.
 */
int detect_large_value_offsets(int token_fd)
{
	char log[512] = "";
	int verdict = trial_verdict(
		load_value_reference(BPF_MAP_TYPE_ARRAY, 1 << 30, log, sizeof(log), token_fd));

	return strstr(log, "invalid access to map value pointer") ? 1 : verdict;
}

/*
 * The global function dereferences a `void *` argument, which the verifier allows only if it
 * understands the arg:ctx tag.
 */
int detect_arg_ctx_tag(int token_fd)
{
	enum { INTEGER = 1, VOID_POINTER, PROTOTYPE, CALLER, CALLEE };
	static const struct trial_btf types = TRIAL_BTF(
		TRIAL_TYPE(0, BTF_KIND_PTR, 0, 0), TRIAL_TYPE(0, BTF_KIND_FUNC_PROTO, 1, INTEGER),
		TRIAL_NAME_X, VOID_POINTER,
		TRIAL_TYPE(TRIAL_NAME_X, BTF_KIND_FUNC, BTF_FUNC_GLOBAL, PROTOTYPE),
		TRIAL_TYPE(TRIAL_NAME_X, BTF_KIND_FUNC, BTF_FUNC_GLOBAL, PROTOTYPE),
		TRIAL_TYPE(TRIAL_NAME_ARG_CTX, BTF_KIND_DECL_TAG, 0, CALLEE), 0);
	const struct bpf_insn insns[] = {
		insn_call_subprogram(1),
		insn_exit(),
		insn_load(BPF_W, BPF_REG_0, BPF_REG_1, 0),
		insn_exit(),
	};
	static const struct bpf_func_info functions[] = { { 0, CALLER }, { 2, CALLEE } };
	auto_close int btf_fd = trial_load_btf(&types, token_fd);
	struct trial_program program = {
		.type = BPF_PROG_TYPE_SOCKET_FILTER,
		.insns = insns,
		.insn_count = ARRAY_SIZE(insns),
		.btf_fd = btf_fd,
		.functions = functions,
		.function_count = ARRAY_SIZE(functions),
	};
	int fd = btf_fd < 0 ? btf_fd : trial_load_program(&program, token_fd);

	/*
	 * Since the BTF was loaded, EACCES here is the verifier rejecting the access, not a lack of
	 * privileges.
	 */
	return btf_fd >= 0 && fd == -EACCES ? 0 : trial_verdict(fd);
}

/*
 * Requests a link with invalid arguments. Only a kernel that supports this kind of link gets far
 * enough to fail with `telltale`.
 */
static int link_fails_with(int telltale, struct bpf_request *request, int program_fd)
{
	int fd = program_fd;

	if (program_fd >= 0) {
		request->attr.link_create.prog_fd = program_fd;
		fd = sys_bpf_fd(BPF_LINK_CREATE, request);
		if (fd == telltale)
			return 1;
	}
	return trial_verdict(fd);
}

int detect_perf_link(int token_fd)
{
	struct trial_program program = { .type = BPF_PROG_TYPE_TRACEPOINT };
	auto_close int fd = trial_load_program(&program, token_fd);
	BPF_REQUEST(request, link_create);

	request.attr.link_create.attach_type = BPF_PERF_EVENT;
	request.attr.link_create.target_fd = -1;
	return link_fails_with(-EBADF, &request, fd);
}

int detect_kprobe_multi(int token_fd)
{
	struct trial_program program = {
		.type = BPF_PROG_TYPE_KPROBE,
		.attach_type = BPF_TRACE_KPROBE_MULTI,
	};
	auto_close int fd = trial_load_program(&program, token_fd);
	BPF_REQUEST(request, link_create);

	/* Unreadable addresses fail at once; an unknown name would cost a kallsyms walk. */
	request.attr.link_create.attach_type = BPF_TRACE_KPROBE_MULTI;
	request.attr.link_create.kprobe_multi.cnt = 1;
	request.attr.link_create.kprobe_multi.addrs = 1;
	return link_fails_with(-EFAULT, &request, fd);
}

int detect_uprobe_multi(int token_fd)
{
	struct trial_program program = {
		.type = BPF_PROG_TYPE_KPROBE,
		.attach_type = BPF_TRACE_UPROBE_MULTI,
	};
	auto_close int fd = trial_load_program(&program, token_fd);
	unsigned long offset = 0;
	BPF_REQUEST(request, link_create);
	int known;

	request.attr.link_create.attach_type = BPF_TRACE_UPROBE_MULTI;
	request.attr.link_create.uprobe_multi.path = pointer_to_u64("/");
	request.attr.link_create.uprobe_multi.offsets = pointer_to_u64(&offset);
	request.attr.link_create.uprobe_multi.cnt = 1;
	known = link_fails_with(-EBADF, &request, fd);
	if (known <= 0)
		return known;

	/*
	 * The first kernels with these links filtered by thread instead of by process. The patch
	 * series that fixed that also rejects a negative PID before it looks at the path.
	 */
	request.attr.link_create.uprobe_multi.pid = -1;
	known = link_fails_with(-EINVAL, &request, fd);
	return known == -EBADF ? 0 : known;
}

/* Every architecture loads such a program, but only some have the link. */
int detect_tracing_multi(int token_fd)
{
	struct trial_program program = {
		.type = BPF_PROG_TYPE_TRACING,
		.attach_type = BPF_TRACE_FENTRY_MULTI,
	};
	auto_close int fd = trial_load_program(&program, token_fd);
	BPF_REQUEST(request, link_create);

	request.attr.link_create.attach_type = BPF_TRACE_FENTRY_MULTI;
	request.attr.link_create.tracing_multi.cnt = 1;
	request.attr.link_create.tracing_multi.ids = 1;
	return link_fails_with(-EFAULT, &request, fd);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Explains the refusal of a program when the verifier's log gives no reason, mostly because the
 * kernel never ran the verifier. Each blame_*() function tests for one cause. If it finds that
 * cause, it adds it to the diagnostic and returns true.
 */
#include <bpf/libbpf.h>
#include <unistd.h>

#include "base/error_text.h"
#include "kernel/names.h"
#include "kernel/privileges.h"
#include "kernel/version.h"
#include "load/explain_program.h"

enum { MAX_INSTRUCTIONS = 1000000 };

static int explain_denial(const struct refused_program *program)
{
	if (program->opts.token_fd)
		return diag_because(program->diag,
				    "the BPF token does not cover it; add prog_load to "
				    "delegate_cmds, %s to delegate_progs and its attach type to "
				    "delegate_attachs",
				    program_type_name(program->type).name ?: "its type");
	return diag_privileges(program->diag, privileges_for_program(program->type));
}

static bool blame_size(const struct refused_program *program)
{
	struct diag *diag = program->diag;
	size_t count = program->insn_count;

	if (!count)
		return diag_because(diag, "it has no instructions");
	if (count > MAX_INSTRUCTIONS)
		return diag_because(diag,
				    "it has %zu instructions, and the limit is %d; split it "
				    "with tail calls",
				    count, MAX_INSTRUCTIONS);
	if (count <= BPF_MAXINSNS)
		return false;
	if (kernel_version() < LINUX(5, 2))
		return diag_kernel_lacks(diag, LINUX(5, 2), "room for over %d instructions",
					 BPF_MAXINSNS);
	if (!privileges_lacking(NEEDS_BPF))
		return false;
	diag_because(diag, "it has %zu instructions, and the limit without privileges is %d", count,
		     BPF_MAXINSNS);
	return diag_lacking(diag, NEEDS_BPF);
}

static bool blame_type(const struct refused_program *program)
{
	struct kernel_name about = program_type_name(program->type);
	bool lacking;

	if (program->type == BPF_PROG_TYPE_UNSPEC || !about.name)
		return diag_because(program->diag,
				    "%u is no program type; give it a known SEC() name, "
				    "or call bpf_program__set_type()",
				    program->type);
	if (program->opts.attach_btf_id && access("/sys/kernel/btf/vmlinux", F_OK))
		return diag_kernel_lacks(program->diag, LINUX(5, 4),
					 "its own BTF (CONFIG_DEBUG_INFO_BTF)");

	/* Probing a type takes privileges. Without them, go by the kernel's version. */
	if (privileges_lacking(privileges_for_program(program->type)))
		lacking = kernel_version() < about.since;
	else
		lacking = libbpf_probe_bpf_prog_type(program->type, NULL) == 0;
	return lacking &&
	       diag_kernel_lacks(program->diag, about.since, "the program type %s", about.name);
}

static bool blame_flags(const struct refused_program *program)
{
	for (__u32 flag = 1; flag; flag <<= 1) {
		struct kernel_name about = program_flag_name(flag);

		if (!(program->opts.prog_flags & flag))
			continue;
		if (!about.name)
			return diag_because(program->diag, "%#x in its flags stands for no flag",
					    flag);
		if (kernel_version() < about.since)
			return diag_kernel_lacks(program->diag, about.since, "%s", about.name);
	}
	if (program->opts.fd_array_cnt && kernel_version() < LINUX(6, 14))
		return diag_kernel_lacks(program->diag, LINUX(6, 14), "fd_array_cnt");
	return false;
}

/*
 * The kernel checks the attach type only for the program types in this table. Each entry is a mask
 * with a bit for each attach type that is allowed, so 1 allows only the value 0.
 */
static bool attach_type_suits(enum bpf_prog_type type, enum bpf_attach_type attach)
{
#define ONE(name) (UINT64_C(1) << BPF_##name)
#define RUN(first, last) ((ONE(last) << 1) - ONE(first))
	static const uint64_t suitable[__MAX_BPF_PROG_TYPE] = {
		[BPF_PROG_TYPE_CGROUP_SKB] = RUN(CGROUP_INET_INGRESS, CGROUP_INET_EGRESS),
		[BPF_PROG_TYPE_CGROUP_SOCK] = ONE(CGROUP_INET_INGRESS) | /* 0, for "not given" */
					      ONE(CGROUP_INET_SOCK_CREATE) |
					      ONE(CGROUP_INET_SOCK_RELEASE) |
					      RUN(CGROUP_INET4_POST_BIND, CGROUP_INET6_POST_BIND),
		[BPF_PROG_TYPE_CGROUP_SOCK_ADDR] =
			RUN(CGROUP_INET4_BIND, CGROUP_INET6_CONNECT) |
			RUN(CGROUP_UDP4_SENDMSG, CGROUP_UDP6_SENDMSG) |
			RUN(CGROUP_UDP4_RECVMSG, CGROUP_UDP6_RECVMSG) |
			RUN(CGROUP_INET4_GETPEERNAME, CGROUP_INET6_GETSOCKNAME) |
			RUN(CGROUP_UNIX_CONNECT, CGROUP_UNIX_GETSOCKNAME),
		[BPF_PROG_TYPE_CGROUP_SOCKOPT] = RUN(CGROUP_GETSOCKOPT, CGROUP_SETSOCKOPT),
		[BPF_PROG_TYPE_SK_LOOKUP] = ONE(SK_LOOKUP),
		[BPF_PROG_TYPE_SK_REUSEPORT] =
			1 | RUN(SK_REUSEPORT_SELECT, SK_REUSEPORT_SELECT_OR_MIGRATE),
		[BPF_PROG_TYPE_NETFILTER] = ONE(NETFILTER),
		[BPF_PROG_TYPE_TRACING] = RUN(TRACE_RAW_TP, MODIFY_RETURN) | ONE(TRACE_ITER) |
					  RUN(TRACE_FSESSION, TRACE_FSESSION_MULTI),
		[BPF_PROG_TYPE_LSM] = ONE(LSM_MAC) | ONE(LSM_CGROUP),
		[BPF_PROG_TYPE_SYSCALL] = 1,
		[BPF_PROG_TYPE_EXT] = 1,
	};

	return !suitable[type] || ((unsigned int)attach < 64 && suitable[type] >> attach & 1);
}

static bool blame_attach_type(const struct refused_program *program)
{
	enum bpf_attach_type attach = program->opts.expected_attach_type;
	struct kernel_name about = attach_type_name(attach);

	/* For struct_ops, expected_attach_type holds the index of a member instead. */
	if (program->type == BPF_PROG_TYPE_STRUCT_OPS)
		return false;
	if (!attach_type_suits(program->type, attach))
		return diag_because(program->diag,
				    "its expected attach type, %s, does not suit the "
				    "program type %s; name the hook in SEC(), or call "
				    "bpf_program__set_expected_attach_type()",
				    about.name ?: "an unknown one",
				    program_type_name(program->type).name);
	return kernel_version() < about.since &&
	       diag_kernel_lacks(program->diag, about.since, "the attach type %s", about.name);
}

int explain_silence(const struct refused_program *program, int err)
{
	struct diag *diag = program->diag;

	if (is_denial(err))
		return explain_denial(program);
	if (err == -E2BIG && blame_size(program))
		return err;
	if ((err == -EINVAL || err == -E2BIG) &&
	    (blame_type(program) || blame_flags(program) || blame_attach_type(program)))
		return err;
	if (program->opts.prog_ifindex)
		return diag_because(diag, "interface %u cannot offload it; set ifindex to 0",
				    program->opts.prog_ifindex);
	if (err == -EINVAL && program->type == BPF_PROG_TYPE_TRACING)
		return diag_because(diag, "the kernel does not let this function be traced so");
	if (err == -KERNEL_ENOTSUPP)
		return diag_because(diag, "this machine's JIT compiler cannot translate it");
	if (err == -EAGAIN)
		return diag_because(diag,
				    "signals kept interrupting the verifier; block them while "
				    "loading");
	return diag_because_system(diag);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The public feature probes: does this kernel have a program type, a map type or a helper? */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "base/error_text.h"
#include "base/scope.h"
#include "insn/insn.h"
#include "kernel/memlock.h"
#include "kernel/names.h"
#include "kernel/trial.h"
#include "kernel/version.h"

enum { LOG_SIZE = 4096 };

/* What the smallest program of each type needs in order to load. Most types need nothing. */
static const struct program_needs {
	enum bpf_attach_type attach_type;
	__u32 flags;
	bool target; /* it needs an attach target, so no trial program can load */
} program_needs[__MAX_BPF_PROG_TYPE] = {
	[BPF_PROG_TYPE_CGROUP_SOCK_ADDR] = { .attach_type = BPF_CGROUP_INET4_CONNECT },
	[BPF_PROG_TYPE_CGROUP_SOCKOPT] = { .attach_type = BPF_CGROUP_GETSOCKOPT },
	[BPF_PROG_TYPE_LIRC_MODE2] = { .attach_type = BPF_LIRC_MODE2 },
	[BPF_PROG_TYPE_SK_LOOKUP] = { .attach_type = BPF_SK_LOOKUP },
	[BPF_PROG_TYPE_NETFILTER] = { .attach_type = BPF_NETFILTER },
	[BPF_PROG_TYPE_SYSCALL] = { .flags = BPF_F_SLEEPABLE },
	[BPF_PROG_TYPE_TRACING] = { .attach_type = BPF_TRACE_FENTRY, .target = true },
	[BPF_PROG_TYPE_LSM] = { .attach_type = BPF_LSM_MAC, .target = true },
	[BPF_PROG_TYPE_EXT] = { .target = true },
	[BPF_PROG_TYPE_STRUCT_OPS] = { .target = true },
};

/* Loads `first` followed by an exit. Returns 0 if the kernel accepts that. */
static int try_program(enum bpf_prog_type type, struct bpf_insn first, char log[LOG_SIZE])
{
	const struct program_needs *needs = &program_needs[type];
	const struct bpf_insn insns[] = { first, insn_exit() };
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .expected_attach_type = needs->attach_type,
		    .prog_flags = needs->flags, .attach_btf_id = needs->target,
		    .kern_version = kernel_version(), .log_buf = log, .log_size = LOG_SIZE,
		    .log_level = 1);
	auto_close int fd = -1;

	log[0] = '\0';
	fd = bpf_prog_load(type, NULL, "GPL", insns, ARRAY_SIZE(insns), &opts);
	return MIN(fd, 0);
}

int libbpf_probe_bpf_prog_type(enum bpf_prog_type prog_type, const void *opts)
{
	char log[LOG_SIZE];
	int err;

	if (opts)
		return with_errno(-EINVAL);
	if (!program_type_name(prog_type).name)
		return with_errno(-EOPNOTSUPP);
	err = try_program(prog_type, insn_mov_imm(BPF_REG_0, 0), log);
	if (is_shortage(err))
		return with_errno(err);

	/* The kernel refuses an unknown type before the verifier runs, so any log means yes. */
	return !err || (program_needs[prog_type].target && log[0]);
}

int libbpf_probe_bpf_helper(enum bpf_prog_type prog_type, enum bpf_func_id helper_id,
			    const void *opts)
{
	static const char *const refusals[] = {
		"invalid func ",
		"unknown func ",
		"program of this type cannot use helper ",
	};
	char log[LOG_SIZE];
	int err;

	if (opts)
		return with_errno(-EINVAL);
	if (!program_type_name(prog_type).name || program_needs[prog_type].target)
		return with_errno(-EOPNOTSUPP);
	err = try_program(prog_type, insn_call_helper(helper_id), log);
	if (is_shortage(err))
		return with_errno(err);

	/* The call has no arguments. A complaint about that shows that the helper exists. */
	for (size_t i = 0; err && i < ARRAY_SIZE(refusals); i++)
		if (strstr(log, refusals[i]))
			return 0;
	return 1;
}

/* What a map type needs besides its sizes and flags. */
enum map_extras {
	NO_ENTRIES = 1 << 0,
	PAGE_OF_ENTRIES = 1 << 1,
	INNER_MAP = 1 << 2,
	WITH_BTF = 1 << 3,
	KERNEL_VALUE_TYPE = 1 << 4,
};

struct smallest_map {
	__u32 key_size, value_size, flags;
	unsigned int extras;
};

/* The smallest definition of each map type that the kernel accepts. */
static struct smallest_map smallest_map(enum bpf_map_type type)
{
	switch (type) {
	case BPF_MAP_TYPE_STACK_TRACE:
		return (struct smallest_map){ 4, 8, 0, 0 };
	case BPF_MAP_TYPE_LPM_TRIE:
		return (struct smallest_map){ 8, 8, BPF_F_NO_PREALLOC, 0 };
	case BPF_MAP_TYPE_RHASH:
		return (struct smallest_map){ 4, 4, BPF_F_NO_PREALLOC, 0 };
	case BPF_MAP_TYPE_ARRAY_OF_MAPS:
	case BPF_MAP_TYPE_HASH_OF_MAPS:
		return (struct smallest_map){ 4, 4, 0, INNER_MAP };
	case BPF_MAP_TYPE_CGROUP_STORAGE:
	case BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE:
		return (struct smallest_map){ 16, 8, 0, NO_ENTRIES };
	case BPF_MAP_TYPE_QUEUE:
	case BPF_MAP_TYPE_STACK:
	case BPF_MAP_TYPE_BLOOM_FILTER:
		return (struct smallest_map){ 0, 4, 0, 0 };
	case BPF_MAP_TYPE_SK_STORAGE:
	case BPF_MAP_TYPE_INODE_STORAGE:
	case BPF_MAP_TYPE_TASK_STORAGE:
	case BPF_MAP_TYPE_CGRP_STORAGE:
		return (struct smallest_map){ 4, 4, BPF_F_NO_PREALLOC, NO_ENTRIES | WITH_BTF };
	case BPF_MAP_TYPE_RINGBUF:
	case BPF_MAP_TYPE_USER_RINGBUF:
		return (struct smallest_map){ 0, 0, 0, PAGE_OF_ENTRIES };
	case BPF_MAP_TYPE_STRUCT_OPS:
		return (struct smallest_map){ 4, 4, 0, KERNEL_VALUE_TYPE };
	case BPF_MAP_TYPE_ARENA:
		return (struct smallest_map){ 0, 0, BPF_F_MMAPABLE, 0 };
	case BPF_MAP_TYPE_INSN_ARRAY:
		return (struct smallest_map){ 4, sizeof(struct bpf_insn_array_value), 0, 0 };
	default:
		return (struct smallest_map){ 4, 4, 0, 0 };
	}
}

/* Returns 0 if the kernel has the type. */
static int try_map(enum bpf_map_type type)
{
	static const struct trial_btf only_an_integer;
	struct smallest_map map = smallest_map(type);
	LIBBPF_OPTS(bpf_map_create_opts, opts, .map_flags = map.flags);
	__u32 entries = map.extras & PAGE_OF_ENTRIES ? getpagesize() : !(map.extras & NO_ENTRIES);
	auto_close int companion = -1;
	auto_close int fd = -1;

	if (map.extras & INNER_MAP) {
		companion = trial_create_array(BPF_MAP_TYPE_ARRAY, 0, 0);
		opts.inner_map_fd = companion;
	} else if (map.extras & WITH_BTF) {
		companion = trial_load_btf(&only_an_integer, 0);
		opts.btf_fd = companion;
		opts.btf_key_type_id = opts.btf_value_type_id = 1;
	}
	if (map.extras & (INNER_MAP | WITH_BTF) && companion < 0)
		return companion;

	/*
	 * Type 1 of vmlinux is not a struct_ops type. A kernel that has struct_ops maps refuses it
	 * with ENOTSUPP, which no other kernel does.
	 */
	if (map.extras & KERNEL_VALUE_TYPE)
		opts.btf_vmlinux_value_type_id = 1;
	fd = bpf_map_create(type, NULL, map.key_size, map.value_size, entries, &opts);
	return map.extras & KERNEL_VALUE_TYPE && fd == -KERNEL_ENOTSUPP ? 0 : MIN(fd, 0);
}

int libbpf_probe_bpf_map_type(enum bpf_map_type map_type, const void *opts)
{
	int err;

	if (opts)
		return with_errno(-EINVAL);
	if (map_type == BPF_MAP_TYPE_UNSPEC || !map_type_name(map_type).name)
		return with_errno(-EOPNOTSUPP);
	err = memlock_prepare() ?: try_map(map_type);
	return is_shortage(err) ? with_errno(err) : !err;
}

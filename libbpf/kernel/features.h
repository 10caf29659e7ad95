/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells which features the running kernel has, by trying them. Each test runs on first need, and
 * its answer is cached. One test often answers for many features, but ask only for those that are
 * needed.
 */
#pragma once

#include <stdatomic.h>

#include "base/diag.h"

enum kernel_feature {
	FEATURE_NAMES, /* of programs and maps */
	FEATURE_GLOBAL_DATA,
	FEATURE_MMAPABLE_ARRAYS,
	FEATURE_EXPECTED_ATTACH_TYPE,
	FEATURE_PROBE_READ_KERNEL, /* and its _user and _str variants */
	FEATURE_MEMCG_ACCOUNTING,
	FEATURE_LARGE_VALUE_OFFSETS, /* direct references beyond 512 MiB into a map's value */
	FEATURE_ARG_CTX_TAG,
	FEATURE_PERCPU_DATA, /* direct references into a per-CPU array */
	FEATURE_COMMON_ATTRIBUTES, /* of bpf(); they give map creation a log */

	FEATURE_BTF,
	FEATURE_BTF_FUNC, /* and FUNC_PROTO, function records and line records */
	FEATURE_BTF_GLOBAL_FUNC,
	FEATURE_BTF_DATASEC, /* and VAR */
	FEATURE_BTF_QMARK_DATASEC, /* '?' in a DATASEC's name */
	FEATURE_BTF_FLOAT,
	FEATURE_BTF_DECL_TAG,
	FEATURE_BTF_TYPE_TAG,
	FEATURE_BTF_ENUM64,
	FEATURE_BTF_LAYOUT, /* the section that gives the size of each kind of record */

	FEATURE_PERF_LINK,
	FEATURE_COOKIE,
	FEATURE_SYSCALL_WRAPPER,
	FEATURE_KPROBE_MULTI,
	FEATURE_UPROBE_MULTI, /* with a PID filter that covers every thread */
	FEATURE_UPROBE_SYSCALL,
	FEATURE_SLEEPABLE_UPROBES, /* since then, every uprobe's program is preemptible */
	FEATURE_TRACING_MULTI, /* one link for fentry, fexit or fsession on many functions */

	FEATURE_COUNT
};

/*
 * The answers that were found with one BPF token. Zero it and then set `token_fd`, which is
 * borrowed.
 */
struct feature_cache {
	int token_fd; /* 0 or less for none */
	atomic_uchar answers[FEATURE_COUNT];
};

/*
 * Returns 1 or 0. If `cache` is NULL or has no token, the process-wide cache is used. If the test
 * cannot run, for lack of memory, descriptors or privileges, returns that error and caches nothing.
 */
int kernel_has(struct feature_cache *cache, enum kernel_feature feature);

/*
 * Like kernel_has(), but also records an error in `diag`: which test could not run, and what this
 * process lacks.
 */
int kernel_check(struct feature_cache *cache, enum kernel_feature feature, struct diag *diag);

/* Appends ": this kernel (6.1) lacks multi-uprobe links, which came with Linux 6.6". */
int diag_missing_feature(struct diag *diag, enum kernel_feature feature) cold_path;

/* What this architecture's system call wrappers start with, as in "__x64_sys_"; NULL if unknown. */
const char *kernel_syscall_prefix(void);

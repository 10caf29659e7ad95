/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The feature tests that concern system calls and do not use bpf(): the wrappers around system call
 * functions, and the uprobe system call.
 */
#include <stdio.h>
#include <sys/syscall.h>

#include "base/file.h"
#include "base/scope.h"
#include "kernel/feature_probes.h"
#include "kernel/features.h"
#include "kernel/version.h"
#include "kernel/tracefs.h"
#include "sys/perf.h"

#define KPROBE_PMU_TYPE "/sys/bus/event_source/devices/kprobe/type"

static const struct {
	const char *prefix;
	uint32_t always_since; /* 0 where the kernel's configuration decides */
} wrappers = {
#if defined(__x86_64__)
	"__x64_sys_", LINUX(4, 17)
#elif defined(__i386__)
	"__ia32_sys_", LINUX(5, 7)
#elif defined(__aarch64__)
	"__arm64_sys_", LINUX(4, 19)
#elif defined(__arm__)
	"__arm_sys_", 0
#elif defined(__s390x__)
	"__s390x_sys_", LINUX(5, 2)
#elif defined(__s390__)
	"__s390_sys_", LINUX(5, 2)
#elif defined(__riscv)
	"__riscv_sys_", LINUX(6, 6)
#elif defined(__powerpc64__)
	"__powerpc64_sys_", 0
#elif defined(__powerpc__)
	"__powerpc_sys_", 0
#elif defined(__mips__)
	"__mips_sys_", 0
#else
	NULL, 0
#endif
};

const char *kernel_syscall_prefix(void)
{
	return wrappers.prefix;
}

static bool kernel_has_kprobes(void)
{
	char path[TRACEFS_PATH_SIZE];
	DIAG(ignored);

	return access(KPROBE_PMU_TYPE, F_OK) == 0 ||
	       (tracefs_path(path, "kprobe_events", &ignored) == 0 && access(path, F_OK) == 0);
}

/* Tries a kprobe on the wrapper of bpf(). The event is never enabled, and is closed at once. */
static int can_probe_wrapper(void)
{
	char name[32] = "", type[16];
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.disabled = 1,
		.config1 = pointer_to_u64(name),
	};
	ssize_t length = file_read_text(KPROBE_PMU_TYPE, type, sizeof(type));
	auto_close int fd = -1;

	if (length < 0)
		return length == -ENOENT ? 0 : (int)length;
	snprintf(name, sizeof(name), "%sbpf", wrappers.prefix);
	attr.type = strtoul(type, NULL, 10);
	fd = sys_perf_event_open(&attr, 0, -1);
	if (fd == -ENOENT || fd == -EINVAL)
		return 0;
	return fd < 0 ? fd : 1;
}

/*
 * Callers want to know whether a kprobe would find a wrapper, so the answer is no if the kernel has
 * no kprobes. Removing a kprobe takes tens of milliseconds, so one is tried only if the version
 * does not decide it.
 */
int detect_syscall_wrapper(int token_fd maybe_unused)
{
	if (!wrappers.prefix || !kernel_has_kprobes())
		return 0;
	if (wrappers.always_since && kernel_version() >= wrappers.always_since)
		return 1;
	return can_probe_wrapper();
}

/*
 * Called from outside a uprobe trampoline, the system call fails with EPROTO. An earlier version of
 * it gave ENXIO, and optimised a different no-op. Kernels that have the call exempt it from
 * seccomp. Older ones are not asked, because a filter could kill the process for an unknown call.
 */
int detect_uprobe_syscall(int token_fd maybe_unused)
{
#ifdef __x86_64__
	enum { SYSCALL_UPROBE = 336 };

	return kernel_version() >= LINUX(6, 18) && syscall(SYSCALL_UPROBE) < 0 && errno == EPROTO;
#else
	return 0;
#endif
}

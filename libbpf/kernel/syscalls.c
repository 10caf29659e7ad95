/* SPDX-License-Identifier: BSD-2-Clause */
/* How system calls are entered on this architecture: the probes that do not ask through bpf(). */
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

/* The event is disabled, and is closed at once. */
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
 * The question is whether a kprobe would find a wrapper, so without kprobes the answer is no.
 * Removing a kprobe takes tens of milliseconds: one is tried only if the version leaves a doubt.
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
 * Made from outside a trampoline, the call gives EPROTO. Its first form gave ENXIO, and served
 * another no-op. Kernels that have it exempt it from seccomp; on older ones a filter could kill the
 * process for an unknown call, so those are not asked.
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

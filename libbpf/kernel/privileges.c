/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Knows which capabilities each map and program type requires, and checks this process for the
 * usual obstacles: capabilities, user namespaces, sysctls, seccomp, lockdown and RLIMIT_MEMLOCK.
 */
#include "kernel/privileges.h"

#include <linux/capability.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/file.h"
#include "base/text.h"
#include "kernel/memlock.h"
#include "kernel/version.h"
#include "sys/bpf.h"

/* By number, since the system's headers may predate the newer ones. */
static const struct capability {
	enum privilege privilege;
	unsigned int number;
	const char *name;
} capabilities[] = {
	{ NEEDS_BPF, 39, "CAP_BPF" },
	{ NEEDS_PERFMON, 38, "CAP_PERFMON" },
	{ NEEDS_NET_ADMIN, CAP_NET_ADMIN, "CAP_NET_ADMIN" },
	{ NEEDS_SYS_ADMIN, CAP_SYS_ADMIN, "CAP_SYS_ADMIN" },
	{ NEEDS_SYSLOG, 34, "CAP_SYSLOG" },
};

/* CAP_SYS_ADMIN implies these two, which did not exist before Linux 5.8. */
enum { SPLIT_FROM_SYS_ADMIN = NEEDS_BPF | NEEDS_PERFMON };

unsigned int privileges_for_map(enum bpf_map_type type, __u32 map_flags)
{
	unsigned int needs = NEEDS_BPF_CALL | NEEDS_LOCKED_MEMORY;

	if (map_flags & BPF_F_ZERO_SEED)
		needs |= NEEDS_SYS_ADMIN;
	switch (type) {
	case BPF_MAP_TYPE_HASH:
	case BPF_MAP_TYPE_RHASH:
	case BPF_MAP_TYPE_ARRAY:
	case BPF_MAP_TYPE_PROG_ARRAY:
	case BPF_MAP_TYPE_PERF_EVENT_ARRAY:
	case BPF_MAP_TYPE_PERCPU_HASH:
	case BPF_MAP_TYPE_PERCPU_ARRAY:
	case BPF_MAP_TYPE_CGROUP_ARRAY:
	case BPF_MAP_TYPE_ARRAY_OF_MAPS:
	case BPF_MAP_TYPE_HASH_OF_MAPS:
	case BPF_MAP_TYPE_CGROUP_STORAGE:
	case BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE:
	case BPF_MAP_TYPE_RINGBUF:
	case BPF_MAP_TYPE_USER_RINGBUF:
		return needs;
	case BPF_MAP_TYPE_DEVMAP:
	case BPF_MAP_TYPE_DEVMAP_HASH:
	case BPF_MAP_TYPE_SOCKMAP:
	case BPF_MAP_TYPE_SOCKHASH:
	case BPF_MAP_TYPE_XSKMAP:
		return needs | NEEDS_NET_ADMIN;
	default:
		return needs | NEEDS_BPF;
	}
}

unsigned int privileges_for_program(enum bpf_prog_type type)
{
	unsigned int needs = NEEDS_BPF_CALL | NEEDS_LOCKED_MEMORY;

	switch (type) {
	case BPF_PROG_TYPE_SOCKET_FILTER:
	case BPF_PROG_TYPE_CGROUP_SKB:
		return needs;
	case BPF_PROG_TYPE_UNSPEC:
	case BPF_PROG_TYPE_LIRC_MODE2:
	case BPF_PROG_TYPE_SK_REUSEPORT:
	case BPF_PROG_TYPE_SK_LOOKUP:
	case BPF_PROG_TYPE_SYSCALL:
		return needs | NEEDS_BPF;
	case BPF_PROG_TYPE_KPROBE:
	case BPF_PROG_TYPE_TRACEPOINT:
	case BPF_PROG_TYPE_PERF_EVENT:
	case BPF_PROG_TYPE_RAW_TRACEPOINT:
	case BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE:
	case BPF_PROG_TYPE_TRACING:
	case BPF_PROG_TYPE_STRUCT_OPS:
	case BPF_PROG_TYPE_LSM:
		return needs | NEEDS_BPF | NEEDS_PERFMON;
	case BPF_PROG_TYPE_EXT:
		return needs | NEEDS_BPF | NEEDS_PERFMON | NEEDS_NET_ADMIN;
	default:
		return needs | NEEDS_BPF | NEEDS_NET_ADMIN;
	}
}

static unsigned int held_capabilities(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};
	unsigned int held = 0;

	if (syscall(__NR_capget, &header, sets))
		return geteuid() ? 0 : ~0U;
	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++) {
		unsigned int number = capabilities[i].number;

		if (sets[number / 32].effective >> number % 32 & 1)
			held |= capabilities[i].privilege;
	}
	return held & NEEDS_SYS_ADMIN ? held | SPLIT_FROM_SYS_ADMIN | NEEDS_SYSLOG : held;
}

static long read_setting(const char *path)
{
	char text[32];

	return file_read_text(path, text, sizeof(text)) > 0 ? strtol(text, NULL, 10) : 0;
}

/* The initial user namespace maps every ID to itself. */
static bool in_user_namespace(void)
{
	char text[128];

	return file_read_text("/proc/self/uid_map", text, sizeof(text)) >= 0 &&
	       !glob_matches("* 0 * 0 4294967295", text);
}

bool kernel_is_locked_down(void)
{
	char modes[128];

	return file_read_text("/sys/kernel/security/lockdown", modes, sizeof(modes)) > 0 &&
	       strstr(modes, "[confidentiality]");
}

/*
 * Returns the name of a needed system call that seccomp blocks, or NULL. These requests are
 * invalid, so the kernel fails them with EBADF or EINVAL for any caller. A denial can come only
 * from a filter.
 */
static const char *filtered_call(unsigned int needs)
{
	struct perf_event_attr event = {};
	char filtering[4096];
	__u32 size = 0;

	if (file_read_text("/proc/self/status", filtering, sizeof(filtering)) < 0 ||
	    !strstr(filtering, "\nSeccomp:\t2"))
		return NULL;
	if (needs & NEEDS_BPF_CALL && is_denial(sys_bpf_info(-1, NULL, &size)))
		return "bpf()";
	if (needs & NEEDS_PERF_CALL && syscall(__NR_perf_event_open, &event, 0, -1, -1, ~0UL) < 0 &&
	    is_denial(-errno))
		return "perf_event_open()";
	return NULL;
}

struct obstacles {
	unsigned int capabilities; /* those that are needed but not held */
	const char *filtered; /* the call that seccomp refuses */
	bool user_namespace, lockdown;
	bool bpf_disabled; /* CAP_BPF is needed only because of unprivileged_bpf_disabled */
	long paranoia; /* perf_event_paranoid, if that is why a capability is needed */
	rlim_t memlock; /* the limit, if BPF memory counts against it */
};

static void find_missing_capabilities(unsigned int needs, struct obstacles *found)
{
	unsigned int held = held_capabilities(), wanted = 0;
	unsigned int effective;

	/*
	 * Networking checks capabilities in the user namespace that owns the network namespace. BPF
	 * and perf check them in the initial one.
	 */
	found->user_namespace = needs & ~NEEDS_NET_ADMIN && in_user_namespace();
	effective = found->user_namespace ? 0 : held;

	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++)
		wanted |= needs & capabilities[i].privilege;
	if (needs & NEEDS_BPF_CALL && !((wanted | effective) & NEEDS_BPF) &&
	    read_setting("/proc/sys/kernel/unprivileged_bpf_disabled")) {
		found->bpf_disabled = true;
		wanted |= NEEDS_BPF;
	}
	if (needs & NEEDS_PERF_CALL && !(effective & NEEDS_SYS_ADMIN)) {
		long paranoia = read_setting("/proc/sys/kernel/perf_event_paranoid");
		/* Debian and Ubuntu add levels above 2, at which CAP_PERFMON may not be enough. */
		bool held_perfmon = effective & NEEDS_PERFMON;

		if (paranoia > (held_perfmon ? 2 : 0)) {
			found->paranoia = paranoia;
			wanted |= held_perfmon ? NEEDS_SYS_ADMIN : NEEDS_PERFMON;
		}
	}
	/* To load programs and make maps, CAP_SYS_ADMIN also stands in for CAP_NET_ADMIN. */
	if (needs & NEEDS_BPF_CALL && effective & NEEDS_SYS_ADMIN)
		effective |= NEEDS_NET_ADMIN;
	found->capabilities = wanted & ~effective;
	if (found->capabilities & SPLIT_FROM_SYS_ADMIN && kernel_version() < LINUX(5, 8))
		found->capabilities =
			(found->capabilities & ~SPLIT_FROM_SYS_ADMIN) | NEEDS_SYS_ADMIN;
}

static struct obstacles find_obstacles(unsigned int needs)
{
	struct obstacles found = {
		.filtered = filtered_call(needs),
		.lockdown = needs & NEEDS_NO_LOCKDOWN && kernel_is_locked_down(),
		.memlock = RLIM_INFINITY,
	};
	struct rlimit limit;

	find_missing_capabilities(needs, &found);
	if (needs & NEEDS_LOCKED_MEMORY && memlock_applies() && !getrlimit(RLIMIT_MEMLOCK, &limit))
		found.memlock = limit.rlim_cur;
	return found;
}

bool privileges_lacking(unsigned int needs)
{
	struct obstacles found = find_obstacles(needs);

	return found.capabilities || found.filtered || found.lockdown;
}

static void append_capabilities(struct diag *diag, unsigned int missing)
{
	const char *separator = " ";

	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++) {
		if (!(missing & capabilities[i].privilege))
			continue;
		diag_append(diag, separator, "%s", capabilities[i].name);
		missing &= ~capabilities[i].privilege;
		separator = missing & (missing - 1) ? ", " : " and ";
	}
}

static int tell_capabilities(struct diag *diag, const struct obstacles *found)
{
	bool several = found->capabilities & (found->capabilities - 1);

	diag_because(diag, "this process lacks");
	append_capabilities(diag, found->capabilities);
	if (found->user_namespace)
		diag_append(diag, " ", "outside its user namespace");
	if (found->bpf_disabled)
		diag_append(diag, ", ", "and kernel.unprivileged_bpf_disabled is set");
	if (found->paranoia)
		diag_append(diag, ", ", "and kernel.perf_event_paranoid is %ld", found->paranoia);
	if (found->filtered)
		diag_append(diag, ", ", "and a seccomp filter bars %s", found->filtered);
	if (found->user_namespace)
		return diag_hint(diag, "run it as the host's root, or give it a BPF token");
	if (geteuid() == 0)
		return diag_hint(diag, "grant %s to its container or service",
				 several ? "them" : "that");
	return diag_hint(diag, "run it as root");
}

int diag_lacking(struct diag *diag, unsigned int needs)
{
	struct obstacles found = find_obstacles(needs);

	if (found.capabilities)
		return tell_capabilities(diag, &found);
	if (found.filtered)
		return diag_because(diag,
				    "a seccomp filter bars %s; allow it in the profile of the "
				    "container or service",
				    found.filtered);
	if (found.lockdown)
		return diag_because(diag, "the kernel is locked down for confidentiality; "
					  "boot it with lockdown=integrity");
	if (found.memlock != RLIM_INFINITY)
		return diag_because(
			diag,
			"this kernel counts BPF memory against RLIMIT_MEMLOCK, which is "
			"%llu KiB; raise it with 'ulimit -l'",
			(unsigned long long)found.memlock / 1024);
	return diag_because(diag, "this process has the capabilities for it, so a security module "
				  "or a file's permissions refused it; see the kernel's audit log");
}

int diag_privileges(struct diag *diag, unsigned int needs)
{
	return diag_negative(is_denial(diag->code) ? diag_lacking(diag, needs) : diag->code);
}

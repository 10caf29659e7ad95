/* SPDX-License-Identifier: BSD-2-Clause */
/* The message for EPERM or EACCES names what the process really lacks. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "harness/test.h"
#include "kernel/privileges.h"
#include "support/bare.h"

static const char *denial(unsigned int needs)
{
	DIAG(diag);

	diag_fail(&diag, -EPERM, "denied");
	ck_assert_int_eq(diag_privileges(&diag, needs), -EPERM);
	return text_of(&diag);
}

static void pretend_setting(const char *path, const char *text)
{
	redirect_path(path, temp_text(strrchr(path, '/') + 1, text));
}

TEST(test_missing_capabilities_are_named)
{
	pretend_kernel_release("6.1.0");
	assert_contains(denial(privileges_for_program(BPF_PROG_TYPE_KPROBE)),
			"denied (EPERM): this process lacks CAP_BPF and CAP_PERFMON");
	assert_contains(denial(privileges_for_program(BPF_PROG_TYPE_XDP)),
			"lacks CAP_BPF and CAP_NET_ADMIN");
	assert_contains(denial(privileges_for_program(BPF_PROG_TYPE_EXT)),
			"lacks CAP_BPF, CAP_PERFMON and CAP_NET_ADMIN");
	assert_lacks(denial(privileges_for_map(BPF_MAP_TYPE_LPM_TRIE, 0)), "MEMLOCK");
}

TEST(test_an_old_kernel_knows_only_cap_sys_admin)
{
	pretend_kernel_release("5.4.0");
	assert_contains(denial(NEEDS_BPF | NEEDS_PERFMON), "lacks CAP_SYS_ADMIN");
}

TEST(test_the_setting_that_calls_for_a_capability_is_named)
{
	pretend_kernel_release("6.1.0");
	pretend_setting("/proc/sys/kernel/unprivileged_bpf_disabled", "2\n");
	pretend_setting("/proc/sys/kernel/perf_event_paranoid", "3\n");
	assert_matches(denial(privileges_for_map(BPF_MAP_TYPE_HASH, 0)),
		       "lacks CAP_BPF.*, and kernel.unprivileged_bpf_disabled is set");
	assert_matches(denial(NEEDS_PERF_CALL),
		       "CAP_PERFMON.*, and kernel.perf_event_paranoid is 3");
}

TEST(test_other_codes_are_left_alone)
{
	DIAG(diag);

	diag_fail(&diag, -ENOENT, "gone");
	ck_assert_int_eq(diag_privileges(&diag, NEEDS_BPF), -ENOENT);
	assert_text(text_of(&diag), "gone (ENOENT)");
}

KERNEL_TEST(test_held_capabilities_are_not_blamed)
{
	assert_contains(denial(privileges_for_program(BPF_PROG_TYPE_EXT)),
			kernel_at_least(5, 11) ? "security module" : "RLIMIT_MEMLOCK");
	keep_capabilities(KEEP_BPF);
	ck_assert(!privileges_lacking(privileges_for_map(BPF_MAP_TYPE_LRU_HASH, 0)));
	assert_contains(denial(privileges_for_program(BPF_PROG_TYPE_KPROBE)),
			"this process lacks CAP_PERFMON; grant that");
}

KERNEL_TEST(test_root_of_a_user_namespace_is_told_why_that_is_not_enough)
{
	ck_assert_int_eq(unshare(CLONE_NEWUSER), 0);
	assert_contains(denial(NEEDS_BPF), "lacks CAP_BPF outside its user namespace");
}

KERNEL_TEST(test_lockdown_is_named)
{
	pretend_setting("/sys/kernel/security/lockdown", "none integrity [confidentiality]\n");
	assert_contains(denial(NEEDS_PERFMON | NEEDS_NO_LOCKDOWN), "locked down");
	assert_lacks(denial(NEEDS_PERFMON), "locked down");
}

KERNEL_TEST(test_a_seccomp_filter_is_named_if_it_bars_the_call)
{
	struct sock_filter refuse_bpf[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_bpf, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { ARRAY_SIZE(refuse_bpf), refuse_bpf };

	ck_assert_int_eq(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
	assert_contains(denial(NEEDS_BPF | NEEDS_BPF_CALL), "a seccomp filter bars bpf()");
	assert_lacks(denial(NEEDS_PERF_CALL), "seccomp");
}

KERNEL_TEST(test_memlock_is_blamed_only_where_it_counts)
{
	ck_assert_int_eq(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 65536, 65536 }), 0);
	answer_bpf(BPF_PROG_LOAD, -EINVAL);
	assert_contains(denial(privileges_for_map(BPF_MAP_TYPE_HASH, 0)),
			"RLIMIT_MEMLOCK, which is 64 KiB");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests which processes a probe runs in, and under which IDs they are reported. */
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>

#include "trace/rig.h"

static void succeeds(pid_t child)
{
	int status;

	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}

static void in_a_child(void (*function)(void))
{
	pid_t child = fork();

	if (!child) {
		function();
		_exit(0);
	}
	succeeds(child);
}

static void seek_in_a_grandchild(void)
{
	in_a_child(seek_null);
}

static void check_following(void)
{
	struct trace *trace =
		trace_specs(SPECS("syscalls:sys_enter_lseek offset"), GRAFT_PROBE_API_AUTO);

	seek_null();
	in_a_child(seek_null);
	assert_text(trace_call(trace, seek_in_a_grandchild), "sys_enter_lseek offset=4242\n");
	ck_assert_uint_eq(counts_of(trace->links[0]).hits, 1);
}

KERNEL_TEST(test_descendants_are_followed_and_no_one_else)
{
	check_following();
}

KERNEL_TEST(test_following_needs_no_btf)
{
	ck_assert_int_eq(unshare(CLONE_NEWNS), 0);
	ck_assert_int_eq(mount("none", "/sys/kernel/btf", "tmpfs", 0, NULL), 0);
	check_following();
}

static void (*inside)(void);

static void mount_proc_and_go_on(void)
{
	ck_assert_int_eq(mount("proc", "/proc", "proc", 0, NULL), 0);
	inside();
}

static void enter_namespace(void)
{
	ck_assert_int_eq(unshare(CLONE_NEWPID | CLONE_NEWNS), 0);
	in_a_child(mount_proc_and_go_on);
}

static void in_a_pid_namespace(void (*function)(void))
{
	inside = function;
	in_a_child(enter_namespace);
}

KERNEL_TEST(test_following_works_inside_a_pid_namespace)
{
	in_a_pid_namespace(check_following);
}

static pid_t nested;
static int gate[2];

/* The process is the first of a new namespace, and seeks once the gate is closed. */
static void start_nested(void)
{
	ck_assert_int_eq(pipe(gate), 0);
	ck_assert_int_eq(unshare(CLONE_NEWPID), 0);
	nested = fork();
	if (nested)
		return;
	close(gate[1]);
	if (read(gate[0], &nested, 1) == 0)
		seek_null();
	_exit(0);
}

static void let_nested_seek(void)
{
	close(gate[1]);
	succeeds(nested);
}

static void check_ids(const struct graft_sample *sample)
{
	ck_assert_int_eq(sample->pid, nested);
	ck_assert_int_eq(sample->tid, nested);
}

static void follow_nested(void)
{
	struct trace *trace;

	start_nested();
	trace = trace_specs(SPECS("all=syscalls:sys_enter_lseek offset",
				  formatted("pid=%d;one=syscalls:sys_exit_lseek ret", nested)),
			    GRAFT_PROBE_API_AUTO);
	trace->inspect = check_ids;
	ck_assert_int_eq(graft_object__follow(trace->object, nested), 0);
	assert_text(trace_here(trace, let_nested_seek), "all offset=4242\none ret=0\n");
}

KERNEL_TEST(test_a_process_in_a_namespace_below_ours_has_the_ids_that_we_know_it_by)
{
	in_a_pid_namespace(follow_nested);
}

static void fail_to_follow_nested(void)
{
	struct trace *trace;

	ck_assert_int_eq(mount("none", "/sys/kernel/btf", "tmpfs", 0, NULL), 0);
	start_nested();
	trace = trace_specs(SPECS("syscalls:sys_enter_lseek offset"), GRAFT_PROBE_API_AUTO);
	assert_fails(graft_object__follow(trace->object, nested), EOPNOTSUPP);
	assert_warning("in a PID namespace below this one");
	let_nested_seek();
}

KERNEL_TEST(test_without_btf_such_a_process_is_refused)
{
	in_a_pid_namespace(fail_to_follow_nested);
}

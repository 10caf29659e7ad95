/* SPDX-License-Identifier: BSD-2-Clause */
/* Probes in the kernel that take its DWARF. */
#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>

#include "probe/rig.h"

enum { FCHMODAT2 = 452, O_LARGEFILE_IN_KERNEL = 0100000 };

static void change_modes(void)
{
	syscall(SYS_chmod, "/nope", 0611);
	syscall(SYS_fchmodat, AT_FDCWD, "/nope", 0612);
	syscall(FCHMODAT2, AT_FDCWD, "/nope", 0613, 0);
}

static void send_signals(void)
{
	syscall(SYS_kill, getpid(), SIGWINCH);
	syscall(SYS_tkill, getpid(), SIGURG);
	syscall(SYS_tgkill, getpid(), getpid(), SIGCHLD);
}

static void open_twice(void)
{
	syscall(SYS_open, "/no/pe", O_RDWR | O_CREAT, 0641);
	syscall(SYS_openat, 77, "nope", O_WRONLY, 0123);
}

static void call_clones(void)
{
	char buffer[256];

	syscall(SYS_execveat, 77, "nope", 0, 0, 0x100);
	syscall(SYS_msgctl, 12345, 2, buffer);
}

DWARF_TEST(test_inlined_copies_clones_and_expressions_give_the_sources_values)
{
	struct trace *trace =
		trace_specs(SPECS("vfs_llseek offset whence", "do_fchmodat mode",
				  "prepare_kill_siginfo sig", "do_sys_open dfd flags mode",
				  "do_execveat_common fd flags", "ksys_msgctl msqid cmd version"),
			    GRAFT_PROBE_API_AUTO);
	bool is_new = kernel_at_least(6, 12);
	const char *hits = trace_call(trace, seek_null);

	assert_text(strstr(hits, "vfs_llseek") ?: "", "vfs_llseek offset=4242 whence=1\n");
	assert_text(trace_call(trace, send_signals),
		    is_new ? "prepare_kill_siginfo sig=28\nprepare_kill_siginfo sig=23\n"
			     "prepare_kill_siginfo sig=17\n"
			   : "prepare_kill_siginfo sig=28\n");
	assert_matches(logged_notices(), "skipping __do_sys_pidfd_send_signal.* notrace");
	assert_text(trace_call(trace, open_twice),
		    formatted("do_sys_open dfd=-100 flags=%d mode=417\n"
			      "do_sys_open dfd=77 flags=%d mode=83\n",
			      O_RDWR | O_CREAT | O_LARGEFILE_IN_KERNEL,
			      O_WRONLY | O_LARGEFILE_IN_KERNEL));
	assert_text(trace_call(trace, call_clones), "do_execveat_common fd=77 flags=256\n"
						    "ksys_msgctl msqid=12345 cmd=2 version=256\n");
	trace->names_sites = true;
	assert_matches(trace_call(trace, change_modes),
		       is_new ? "^__x64_sys_chmod\\+[0-9]+ mode=393\n"
				"__x64_sys_fchmodat\\+[0-9]+ mode=394\ndo_fchmodat\\+0 mode=395\n"
			      : "^do_fchmodat\\+0 mode=393\ndo_fchmodat\\+0 mode=394\n");
}

DWARF_TEST(test_a_file_picks_one_function_of_a_name_and_a_module_has_dwarf_too)
{
	struct trace *trace;

	shell("modprobe dummy && ip link add d0 type dummy");
	trace = trace_specs(SPECS("m_show@fs/namespace.c m->index most=sysctl_mount_max",
				  "module=dummy;e=dummy_change_carrier:2 dev->name new_carrier"),
			    GRAFT_PROBE_API_AUTO);
	assert_text(trace_shell(trace, "cat /proc/modules >/dev/null"), "");
	assert_matches(trace_shell(trace, "cat /proc/self/mounts >/dev/null"),
		       "^m_show index=[0-9]+ most=100000\n");
	assert_text(trace_shell(trace, "ip link set d0 carrier off; ip link del d0"),
		    "e name=\"d0\" new_carrier=0\n");
}

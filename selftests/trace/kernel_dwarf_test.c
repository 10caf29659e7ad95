/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests probes in the kernel that need its DWARF. Only `make test-dwarf` runs them. */
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <sys/ipc.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "trace/rig.h"

/* The guests are x86-64, but this file is also built for machines that have no open call. */
enum { OPEN = 2, FCHMODAT2 = 452, O_LARGEFILE_IN_KERNEL = 0100000 };

static void change_modes(void)
{
	chmod("/nope", 0611);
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
	syscall(OPEN, "/no/pe", O_RDWR | O_CREAT, 0641);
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
	assert_matches(logged_notices(), "skipping .*__do_sys_pidfd_send_signal.* notrace");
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

static void call_more_shapes(void)
{
	int size = 1000, ends[2];
	char buffer[256];

	syscall(SYS_pipe2, ends, O_NONBLOCK);
	syscall(SYS_pipe2, ends, 1);
	syscall(SYS_msgrcv, 12347, buffer, 66L, -3L, IPC_NOWAIT);
	syscall(SYS_semctl, 12345, 4, 12, 0L);
	syscall(SYS_mknodat, 77, "nope", S_IFIFO | 0644, 0);
	syscall(SYS_futex, &size, 129, 7, 0L, 0L, 31337);
	syscall(SYS_pread64, 77, buffer, 99L, 4242L);
	setsockopt(socket(AF_INET, SOCK_STREAM, 0), IPPROTO_TCP, TCP_MAXSEG, &size, sizeof(size));
}

/*
 * A split function, a duplicated copy, a clone, a seventh argument, a line, a structure by value.
 */
DWARF_TEST(test_each_call_is_one_hit_whatever_the_compiler_made_of_it)
{
	struct trace *trace = trace_specs(
		SPECS("__do_pipe_flags flags", "convert_mode msgflg", "ksys_semctl semnum version",
		      "may_mknod mode", "do_futex val val3", "line=ksys_pread64:6 count pos",
		      "do_tcp_setsockopt optname optval.is_kernel optval optlen"),
		GRAFT_PROBE_API_AUTO);

	assert_text(trace_call(trace, call_more_shapes),
		    "__do_pipe_flags flags=2048\n__do_pipe_flags flags=1\n"
		    "convert_mode msgflg=2048\n"
		    "ksys_semctl semnum=4 version=256\n"
		    "may_mknod mode=4516\n"
		    "do_futex val=7 val3=31337\n"
		    "line count=99 pos=4242\n"
		    "do_tcp_setsockopt optname=2 is_kernel=0 optval=null optlen=4\n");
}

/* The kernel writes its list of measurements with a function that starts with a loop. */
DWARF_TEST(test_the_rounds_of_a_loop_at_an_inlined_entry_are_not_calls)
{
	const char *list = "/sys/kernel/security/ima/binary_runtime_measurements";
	long size = strtol(shell("cat %s | wc -c", list), NULL, 10), sum = 0;
	const char *hits = trace_shell(trace_specs(SPECS("ima_putc datalen"), GRAFT_PROBE_API_AUTO),
				       formatted("dd if=%s of=/dev/null bs=4k status=none", list));

	while ((hits = strchr(hits, '=')))
		sum += strtol(++hits, NULL, 10);
	ck_assert_int_gt(size, 0);
	ck_assert_int_eq(sum, size);
}

static void send_to_dummy(void)
{
	struct sockaddr_in to = { AF_INET, htons(9), .sin_addr = { htonl(0xc0000202) } };
	int sender = socket(AF_INET, SOCK_DGRAM, 0);

	for (int i = 0; i < 3; i++)
		sendto(sender, "x", 1, 0, (struct sockaddr *)&to, sizeof(to));
}

DWARF_TEST(test_the_copies_that_modules_have_inlined_from_a_header_are_probed)
{
	struct trace *trace;

	shell("modprobe dummy && ip link add d1 type dummy && ip address add 192.0.2.1/24 dev d1 && "
	      "ip link set d1 up");
	trace = trace_specs(SPECS("skb_tx_timestamp"), GRAFT_PROBE_API_AUTO);
	trace->names_sites = true;
	assert_matches(trace_call(trace, send_to_dummy), "^(dummy_xmit\\+[0-9]+\n){3}$");
	/* The guest has the debug files of only a few modules. */
	assert_contains(caveat_of("skb_tx_timestamp"), "in modules that have no DWARF");
	shell("ip link del d1");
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

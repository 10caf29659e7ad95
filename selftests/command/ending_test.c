/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests that the command always ends, and leaves nothing behind. */
#include <fcntl.h>
#include <signal.h>

#include "command/graft.h"

#define PACKETS fixture("command/packets")

/* Runs a script of sh, in which "$@" is the command with these arguments. */
#define start_in_script(script, ...)                                                               \
	start_program("sh", "-c", script, "sh", build_path("bin/graft"), __VA_ARGS__)
#define in_script(...) finish_program(start_in_script(__VA_ARGS__))

TEST(test_a_closed_output_is_refused_at_once)
{
	assert_text(ended_with(1, in_script("exec \"$@\" >&-", "show", PACKETS))->err,
		    "graft: standard output is closed; to discard it, use >/dev/null\n");
	ended_with(1, in_script(": | \"$@\" 1<&0", "trace", "vfs_read", "--", "true"));
	ended_with(1, in_script("exec \"$@\" <&- >&- 2>&-", "run", PACKETS));
}

KERNEL_TEST(test_closed_input_and_error_streams_stay_closed_for_the_command)
{
	const char *script = "[ -e /proc/$$/fd/0 ] || [ -e /proc/$$/fd/2 ] || echo closed";

	assert_text(ended_with(0, in_script("exec \"$@\" <&- 2>&-", "run", PACKETS, "--iface", "lo",
					    "--", "sh", "-c", script))
			    ->out,
		    "closed\nat_xdp = 0\nat_tc = 0\n");
}

KERNEL_TEST(test_a_signal_ends_a_run_whose_error_stream_is_full)
{
	const char *pipe = temp_path("pipe"), block[4096] = "";
	struct process *run;
	int fd;

	ck_assert_int_eq(mkfifo(pipe, 0600), 0);
	fd = open(pipe, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	while (write(fd, block, sizeof(block)) > 0)
		continue;
	run = start_in_script(formatted("exec \"$@\" 2>'%s'", pipe), "run", PACKETS, "--iface",
			      "lo");
	shell("until ip link show lo | grep -q xdp; do sleep 0.1; done");
	stop_program(run, SIGTERM);
	assert_lacks(shell("tc qdisc show dev lo"), "clsact");
	close(fd);
}

TEST(test_a_device_or_a_pipe_without_a_writer_is_refused)
{
	const char *source = temp_text("empty.c", "");

	isolate();
	ck_assert_int_eq(mkfifo(temp_path("pipe.c"), 0600), 0);
	ck_assert_int_eq(mkfifo(temp_path("pipe.o"), 0600), 0);
	ck_assert_int_eq(symlink("/dev/zero", temp_path("zero.c")), 0);
	assert_contains(ended_with(1, graft("show", temp_path("pipe.c")))->err,
			"nothing writes to");
	assert_contains(ended_with(1, graft("run", temp_path("pipe.o")))->err, "nothing writes to");
	assert_contains(ended_with(1, graft("show", temp_path("zero.c")))->err, "it is a device");
	assert_contains(ended_with(1, graft("run", "/dev/zero"))->err, "it is a device");
	setenv("GRAFT_CONFIG", temp_path("pipe.o"), 1);
	assert_contains(ended_with(1, graft("show", source))->err, "nothing writes to");
	setenv("GRAFT_CONFIG", "/dev/zero", 1);
	assert_contains(ended_with(1, graft("show", source))->err, "it is a device");
	setenv("GRAFT_CONFIG", "/dev/null", 1);
	ended_with(0, graft("show", source));
}

TEST(test_a_pipe_with_a_writer_is_read_once)
{
	const char *pipe = temp_path("pipe.c");

	isolate();
	ck_assert_int_eq(mkfifo(pipe, 0600), 0);
	assert_contains(
		ended_with(0,
			   in_script(formatted("\"$@\" & echo 'int n = 7;' >'%s'; wait $!", pipe),
				     "show", pipe))
			->out,
		"value=7\n");
	assert_matches(ended_with(0, in_script(formatted("cat '%s' | \"$@\"", PACKETS), "show",
					       "/dev/stdin"))
			       ->out,
		       "byte_order=(little|big) ");
	ck_assert_int_eq(rmdir(temp_path("tmp")), 0);
}

TEST(test_the_folder_of_a_killed_compilation_is_removed_by_the_next)
{
	const char *source = temp_text("empty.c", "");
	const char *killer = temp_text("clang-30", "#!/bin/sh\nkill -KILL $PPID\n");
	const char *nested = temp_text(
		"clang-31",
		formatted(
			"#!/bin/sh\n'%s' show '%s' >/dev/null && ls \"$TMPDIR\" | wc -l\nexit 2\n",
			build_path("bin/graft"), source));

	isolate();
	ck_assert_int_eq(chmod(killer, 0700) | chmod(nested, 0700), 0);
	ck_assert_int_eq(mkdir(temp_path("tmp/graft-theirs"), 0700), 0);
	ended_with(128 + SIGKILL, graft("show", source, "--clang-path", killer));
	assert_text(shell("ls \"$TMPDIR\" | wc -l"), "2\n");
	/* The inner run spares the outer one's folder. */
	assert_matches(ended_with(1, graft("show", source, "--clang-path", nested))->err, "^2$");
	assert_text(shell("ls \"$TMPDIR\""), "graft-theirs\n");
}

/*
 * Starts a run of an object that has only a TC program, so that several runs can share the
 * interface.
 */
static struct process *start_filter(void)
{
	struct process *run = start_graft("run", fixture("command/packets.tc"), "--iface", "lo");

	await_output(run, "tracing");
	return run;
}

/* From Linux 6.6 on, a link takes the place of a filter. */
static void assert_filters(int count)
{
	ck_assert_int_eq(occurrences(shell("tc filter show dev lo ingress"), " handle "),
			 kernel_at_least(6, 6) ? 0 : count);
	ck_assert_int_eq(occurrences(shell("tc qdisc show dev lo"), "clsact"),
			 count && !kernel_at_least(6, 6));
}

KERNEL_TEST(test_any_signal_that_would_kill_takes_everything_down)
{
	const int signals[] = { SIGUSR1, SIGXFSZ, SIGXCPU, SIGALRM, SIGABRT, SIGRTMIN + 3 };

	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
		struct process *run = stop_program(start_filter(), signals[i]);

		assert_contains(ended_with(128 + signals[i], run)->out, "at_tc = ");
		assert_filters(0);
	}
}

KERNEL_TEST(test_an_output_that_reaches_its_size_limit_is_a_failure)
{
	const char *script =
		formatted("(ulimit -f 0; \"$@\" >'%s'; echo $?) 2>&1 | cat", temp_path("out"));

	assert_contains(in_script(script, "run", PACKETS, "--iface", "lo", "--", "true")->out,
			"cannot write the output: File too large\n1\n");
	assert_filters(0);
}

KERNEL_TEST(test_the_next_run_removes_a_killed_runs_filter_and_spares_a_live_one)
{
	struct process *killed = start_filter(), *alive = start_filter();

	stop_program(killed, SIGKILL);
	assert_filters(2);
	ended_with(0, graft("run", fixture("command/shapes"), "--", "true"));
	assert_filters(1);
	stop_program(alive, SIGKILL);
	ended_with(0, graft("run", fixture("command/shapes"), "--", "true"));
	assert_filters(0);
}

static bool is_registered(void)
{
	return strstr(shell("cat /proc/sys/net/ipv4/tcp_available_congestion_control"), "grafted");
}

KERNEL_TEST(test_the_next_run_unregisters_a_killed_runs_struct_ops_and_spares_a_live_one)
{
	struct process *run = start_graft("run", fixture("attach/congestion.single"));

	await_output(run, "tracing");
	ended_with(0, graft("run", fixture("command/shapes"), "--", "true"));
	stop_program(run, SIGKILL);
	ck_assert(is_registered());
	ended_with(0, graft("run", fixture("command/shapes"), "--", "true"));
	ck_assert(!is_registered());
}

KERNEL_TEST(test_the_last_of_two_runs_removes_their_qdisc_but_never_anothers)
{
	struct process *first = start_filter(), *second = start_filter();

	ended_with(0, stop_program(first, SIGINT));
	assert_filters(1);
	ended_with(0, stop_program(second, SIGINT));
	assert_filters(0);

	shell("tc qdisc add dev lo clsact");
	stop_program(start_filter(), SIGKILL);
	ended_with(0, stop_program(start_filter(), SIGINT));
	assert_text(shell("tc filter show dev lo ingress; tc qdisc del dev lo clsact"), "");
}

/* A grandchild, an orphan in a session of its own, and one that ignores SIGTERM. */
#define FAMILY                                                                                     \
	"sleep 9001 & (setsid sleep 9002 &); (trap '' TERM; echo ready; exec sleep 9003) & wait"

static int sleepers(void)
{
	return occurrences(shell("cat /proc/[0-9]*/cmdline 2>&1 | tr '\\0' ' '"), "sleep 900");
}

KERNEL_TEST(test_a_stop_ends_all_that_the_command_has_started)
{
	struct process *run =
		start_graft("run", fixture("command/shapes"), "--", "sh", "-c", FAMILY);

	await_output(run, "ready");
	ended_with(128 + SIGTERM, stop_program(run, SIGTERM));
	ck_assert_int_eq(sleepers(), 0);
	ended_with(0, graft("run", fixture("command/shapes"), "-d", "2", "--", "sh", "-c", FAMILY));
	ck_assert_int_eq(sleepers(), 0);
}

static void assert_alive(const char *pid_path)
{
	pid_t pid = (pid_t)strtol(contents_of(pid_path, NULL), NULL, 10);

	ck_assert_int_gt(pid, 1);
	assert_lacks(contents_of(formatted("/proc/%d/status", pid), NULL), "zombie");
	ck_assert_int_eq(kill(pid, SIGKILL), 0);
}

KERNEL_TEST(test_a_daemon_of_a_finished_command_and_an_inherited_child_are_spared)
{
	const char *path = temp_path("pid"), *daemon = formatted("sleep 800 & echo $! >'%s'", path);

	ended_with(0, graft("run", fixture("command/shapes"), "--", "sh", "-c", daemon));
	assert_alive(path);
	ended_with(0, in_script(formatted("%s; exec \"$@\"", daemon), "run",
				fixture("command/shapes"), "-d", "0.1", "--", "sleep", "800"));
	assert_alive(path);
}

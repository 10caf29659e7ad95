/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests `graft trace`: its hits, its summary, and how it follows and ends a command. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "command/graft.h"

/*
 * Returns what the summary says of misses at a plain kernel function. Before Linux 6.7, they are
 * known only if it is attached through a trampoline.
 */
static const char *no_misses(void)
{
	return kernel_at_least(5, 12) ? "0 misses" : "misses unknown";
}

/*
 * The tracepoint's program reads its string through the probed function, and no other program can
 * run inside it. The tracepoint of a single system call would not do, because recent kernels let
 * others run inside that.
 */
KERNEL_TEST(test_a_hit_inside_another_program_is_counted_as_a_miss)
{
	const char *inner = "strncpy_from_user_nofault " BY_ARCHITECTURE("%di", "%x0");
	const char *outer =
		formatted("raw_syscalls:sys_enter args[1]:ustring if id == %d", SYS_openat);
	struct process *trace;
	int opens;

	need_kernel(6, 7, "the misses of kprobes");
	trace = ended_with(0, graft("trace", outer, inner, "--", WORKLOAD, "seek", "1"));
	opens = occurrences(trace->out, "sys_enter");
	ck_assert_int_gt(opens, 1);
	assert_matches(trace->err,
		       formatted("^graft: %d hits, %d misses, 0 lost events$", opens, opens));
}

TEST(test_a_point_that_needs_the_decoder_is_refused_without_it)
{
	static const char *const needy[][2] = {
		{ "trace/looping", "by_branch" }, { "trace/tangled.clang", "reloads" },
		{ "trace/rounds", "drain" },	  { "trace/rounds", "search:3" },
		{ "trace/heirs", "Top::~Top" },	  { "trace/merged", "public_one" },
	};

#ifndef __x86_64__
	skip_test("only x86 needs a decoder");
#endif
	for (int version = 4; version <= 6; version++)
		temp_text(formatted("libcapstone.so.%d", version), "");
	setenv("LD_LIBRARY_PATH", temp_folder(), 1);
	for (size_t i = 0; i < sizeof(needy) / sizeof(*needy); i++) {
		const char *spec = formatted("exec=%s;%s", target(needy[i][0]), needy[i][1]);

		assert_contains(ended_with(1, graft("sites", spec))->err, "install Capstone");
	}
	assert_contains(
		ended_with(0, graft("sites", formatted("exec=%s;*", target("trace/looping"))))->err,
		"install Capstone");
}

KERNEL_TEST(test_the_closing_line_tells_of_sites_that_are_not_probed)
{
	const char *shapes = target("trace/shapes");
	const struct process *trace = ended_with(
		0, graft("trace", formatted("exec=%s;scale%%return", shapes), "--", shapes));

	assert_matches(trace->err, " 0 lost events; 2 sites not probed$");
}

KERNEL_TEST(test_a_kernel_functions_string_is_printed_without_compiler_or_dwarf)
{
	struct process *trace;

	shell("mkdir -p /etc && echo guest >/etc/hostname");
	setenv("PATH", "/bin", 1);
	trace = ended_with(
		0, graft("trace", "do_sys_openat2 filename:ustring", "--", "cat", "/etc/hostname"));
	assert_matches(
		trace->out,
		"^cat +[0-9]+ \\[00[01]\\] +[0-9]+\\.[0-9]{6} do_sys_openat2 filename=\"/etc/hostname\"$");
	assert_lacks(trace->out, "graft ");
	assert_matches(trace->err, formatted("^graft: %d hits?, %s, 0 lost events$",
					     occurrences(trace->out, "filename="), no_misses()));
}

KERNEL_TEST(test_a_function_of_libc_is_traced_in_the_command_alone)
{
	struct process *trace =
		ended_with(0, graft("trace", "exec=libc.so.6;write", "--", "/bin/echo", "hi"));

	assert_matches(trace->out, "^hi$");
	assert_matches(trace->out, "^echo .* write$");
	ck_assert_int_eq(occurrences(trace->out, " write"), 1);
}

KERNEL_TEST(test_a_tracepoint_is_traced_everywhere_until_interrupted)
{
	struct process *trace = start_graft("trace", "sock:inet_sock_set_state", "-a");

	await_output(trace, "Ctrl-C");
	ended_with(0, run_program(WORKLOAD, "connect", "4443"));
	ended_with(0, stop_program(trace, SIGINT));
	assert_matches(trace->out,
		       "^workload .*inet_sock_set_state .*dport=4443 .*daddr=127\\.0\\.0\\.1 ");
}

KERNEL_TEST(test_count_prints_a_total_for_each_function_of_a_glob)
{
	struct process *trace = start_graft("trace", "--count", "tcp_*");

	await_output(trace, "Ctrl-C");
	ended_with(0, run_program(WORKLOAD, "connect", "4443"));
	ended_with(0, stop_program(trace, SIGTERM));
	assert_matches(trace->out, "^ +2  tcp_v4_connect$");
	assert_text(shell("cat /sys/kernel/tracing/kprobe_events"), "");
}

/* Reading the counts opens the link's program, for which no descriptor is left here. */
KERNEL_TEST(test_a_count_that_cannot_be_read_is_unknown_and_a_failure)
{
	struct process *trace;
	rlim_t used = 0;

	need_kernel(5, 15, "links to perf events");
	trace = start_graft("trace", "--count", "syscalls:sys_enter_lseek");
	await_output(trace, "Ctrl-C");
	while (access(formatted("/proc/%d/fd/%d", trace->pid, (int)used), F_OK) == 0)
		used++;
	ck_assert_int_eq(prlimit(trace->pid, RLIMIT_NOFILE, &(struct rlimit){ used, used }, NULL),
			 0);
	assert_text(ended_with(1, stop_program(trace, SIGINT))->out,
		    "         ?  syscalls:sys_enter_lseek\n");
	assert_contains(trace->err, "EMFILE");
	assert_lacks(trace->err, "0 hits");
}

/*
 * Returns the last four octal digits of stdout's flags, during a trace and after it. 2000 is
 * O_APPEND.
 */
static const char *output_flags(const char *redirection)
{
	const char *show = "sed -n \"s/^flags.*\\(....\\)$/\\1/p\" /proc/self/fdinfo/1";
	const char *file = temp_text("output", "0123456789");

	shell("{ '%s' trace null_lseek -- %s; %s; } %s'%s'", build_path("bin/graft"), show, show,
	      redirection, file);
	return contents_of(file, NULL);
}

KERNEL_TEST(test_a_file_is_appended_to_while_a_command_shares_it)
{
	assert_text(output_flags(">"), "2001\n0001\n");
	assert_text(output_flags(">>"), "01234567892001\n2001\n");
	assert_text(output_flags("1<>"), "0002\n0002\n");
}

KERNEL_TEST(test_no_event_of_a_tight_loop_is_lost)
{
	struct process *trace;

	/*
	 * An emulated CPU can stall for longer than the buffer lasts. If both share one CPU, the
	 * workload stalls with graft.
	 */
	move_to_cpu(0);
	trace = ended_with(0,
			   graft("trace", "null_lseek offset", "--", WORKLOAD, "seek", "100000"));
	assert_matches(trace->err,
		       formatted("^graft: 100000 hits, %s, 0 lost events$", no_misses()));
	ck_assert_int_eq(occurrences(trace->out, "\n"), 100000);
	assert_contains(trace->out + strlen(trace->out) - 20, " offset=99999\n");
}

KERNEL_TEST(test_events_that_find_no_room_are_counted)
{
	const char *script =
		formatted("kill -STOP $PPID; '%s' seek 2000; kill -CONT $PPID", WORKLOAD);
	struct process *trace = ended_with(
		0, graft("trace", "null_lseek", "--buffer", "0.01", "--", "sh", "-c", script));
	int printed = occurrences(trace->out, "\n");

	ck_assert_int_lt(printed, 2000);
	assert_matches(trace->err, formatted("^graft: 2000 hits, %s, %d lost events", no_misses(),
					     2000 - printed));
}

KERNEL_TEST(test_json_escapes_strings_and_the_commands_status_is_passed_on)
{
	struct process *trace = ended_with(
		3, graft("trace", "--json",
			 "open=do_sys_openat2 name=filename:ustring bad=how->resolve:string", "--",
			 "sh", "-c", "cat 'a\"\033\n' 2>&-; exit 3"));

	assert_matches(
		trace->out,
		"^\\{\"event\":\"open\",\"site\":\"do_sys_openat2\\+0\",\"time_ns\":[0-9]+,\"cpu\":[01],\"pid\":[0-9]+,\"tid\":[0-9]+,\"comm\":\"cat\",\"values\":");
	assert_contains(trace->out, "\"values\":{\"name\":\"a\\\"\\u001b\\n\",\"bad\":null}}\n");
}

KERNEL_TEST(test_two_values_with_one_json_key_are_pointed_out)
{
	assert_contains(ended_with(0, graft("trace", "--json", "null_lseek offset offset=orig",
					    "--", "true"))
				->err,
			"two values of 'null_lseek' have the key 'offset'");
}

KERNEL_TEST(test_folded_chains_name_the_frames_of_a_process_that_has_gone)
{
	const char *script = formatted("kill -STOP $PPID; '%s' seek 3; kill -CONT $PPID", WORKLOAD);
	struct process *trace =
		ended_with(0, graft("trace", "--folded", formatted("exec=%s;seek_once", WORKLOAD),
				    "--", "sh", "-c", script));

	assert_matches(trace->out, "^workload;.*main;(seek_many;)?seek_once 3$");
}

KERNEL_TEST(test_a_running_process_is_followed_to_its_end)
{
	struct process *shell_process =
		start_program("sh", "-c",
			      formatted("while [ ! -e %s ]; do sleep 0.1; done; '%s' seek 5",
					temp_path("go"), WORKLOAD));
	struct process *trace = start_graft("trace", "--count", "--json", "null_lseek", "-p",
					    formatted("%d", shell_process->pid));

	await_output(trace, "Ctrl-C");
	run_program(WORKLOAD, "seek", "7");
	temp_text("go", "");
	assert_text(
		ended_with(0, finish_program(trace))->out,
		"{\"event\":\"null_lseek\",\"function\":\"null_lseek\",\"hits\":5,\"point\":\"null_lseek\"}\n");
}

KERNEL_TEST(test_a_closed_pipe_and_a_deadline_end_it_cleanly)
{
	const char *command = build_path("bin/graft");

	assert_matches(
		shell("'%s' trace --probe-api tracefs 'null_lseek offset' -- '%s' seek 99999999 2>%s | head -n 1",
		      command, WORKLOAD, temp_path("err")),
		" offset=0$");
	assert_lacks(contents_of(temp_path("err"), NULL), "pipe");
	assert_lacks(contents_of(temp_path("err"), NULL), " hits");
	assert_text(shell("cat /sys/kernel/tracing/kprobe_events"), "");
	assert_contains(
		ended_with(0, graft("trace", "null_lseek", "-d", "0.1", "--", "sleep", "100"))->err,
		"0 hits");
	assert_contains(ended_with(1, graft("trace", "vfs_wirte", "--", "true"))->err,
			"did you mean 'vfs_write'?");
	assert_contains(ended_with(1, graft("trace", "vfs_write", "hostname"))->err,
			"if 'hostname' is a command to run, put '--' before it");
	assert_contains(ended_with(1, graft("trace", "do_sys_openat2", "filename:ustring"))->err,
			"with its function: 'do_sys_openat2 filename:ustring'");
}

KERNEL_TEST(test_a_signal_ends_it_although_the_reader_has_stalled)
{
	const char *path = temp_path("pipe");
	struct process *trace;
	int reader;

	ck_assert_int_eq(mkfifo(path, 0600), 0);
	reader = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	trace = start_program("sh", "-c", "exec \"$@\" >\"$0\"", path, build_path("bin/graft"),
			      "trace", "null_lseek offset");
	await_output(trace, "tracing");
	run_program(WORKLOAD, "seek", "3000");
	assert_contains(ended_with(1, stop_program(trace, SIGTERM))->err, "cut short");
	close(reader);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests how `graft trace` prints totals: as text, as JSON, at intervals, folded and as a flame
 * graph.
 */
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>

#include "command/graft.h"

#define READS "read", "100", "100", "100", "5000", "5000"

/* Limits a query to reads of /dev/null, which leaves out the dynamic linker's. */
static const char *of_null(const char *query)
{
	return formatted("%s if file->f_path.dentry->d_name.name == \"null\"", query);
}

TEST(test_options_for_totals_are_refused_where_they_mean_nothing)
{
	assert_contains(ended_with(2, graft("trace", "-i1", "f"))->err, "--interval is for totals");
	assert_contains(ended_with(2, graft("trace", "--top=1", "f"))->err, "--top is for totals");
	assert_contains(ended_with(2, graft("trace", "-g", "f count()"))->err, "by $kstack");
	assert_contains(ended_with(2, graft("trace", "--folded", "f count()", "g"))->err,
			"one query alone");
	assert_contains(ended_with(2, graft("trace", "--top=0", "f count()"))->err, "from 1 to");
}

KERNEL_TEST(test_totals_are_a_table_with_units_and_bars)
{
	const struct process *trace = ended_with(
		0,
		graft("trace", "--top", "2",
		      of_null("all=vfs_read count() sum(count) avg(count) hist(count)"),
		      "none=vfs_read count() min(count) avg(count) if count == 31337",
		      "most=vfs_read sum(count) by kind=(count / 2) if count % 50 == 0 || count == 7",
		      of_null("time=vfs_read%return max($latency)"), "--", WORKLOAD, READS, "7"));

	assert_contains(
		trace->out,
		"all\n"
		"       count         sum         avg\n"
		"           6       10307     1717.83\n"
		"                  [4, 8)          1 |*************                           |\n"
		"                 [8, 64)          0 |                                        |\n"
		"               [64, 128)          3 |****************************************|\n"
		"             [128, 4096)          0 |                                        |\n"
		"            [4096, 8192)          2 |***************************             |\n"
		"\n"
		"none\n"
		"       count         min         avg\n"
		"           0           ?           ?\n"
		"\n"
		"most  (the largest 2 of 3)\n"
		"         sum\n"
		"         300 kind=50\n"
		"       10000 kind=2500\n");
	assert_matches(trace->out, "^time\n +max\n +[0-9.]{3,4}[num]?s$");
	assert_matches(trace->err, "^graft: 18 hits, ");
}

KERNEL_TEST(test_totals_and_hits_share_a_run_and_its_last_notice)
{
	const struct process *trace = ended_with(
		0, graft("trace", "--json", "hit=vfs_read count if count == 5000",
			 of_null("steps=vfs_read hist(count, 200, 1000, 100) low=min(-(int)count)"),
			 "none=vfs_read max(count) avg(count) if count == 31337",
			 of_null("odd=vfs_read sum(1 / (count - 100)) sum(2)"), "--", WORKLOAD,
			 READS));

	assert_matches(trace->out, "^\\{\"event\":\"hit\".*\n\\{\"event\":\"hit\".*\n\\{\"total\"");
	assert_contains(trace->out,
			"{\"total\":\"steps\",\"key\":{},\"values\":{\"hist\":["
			"{\"from\":null,\"to\":200,\"count\":3},"
			"{\"from\":1000,\"to\":null,\"count\":2}],\"low\":-5000}}\n"
			"{\"total\":\"none\",\"key\":{},\"values\":{\"max\":null,\"avg\":null}}\n");
	assert_contains(trace->err, "two aggregates of 'odd' have the key 'sum'");
	assert_matches(trace->err, "^graft: 12 hits, .*; 3 hits left out as a value could not be "
				   "fetched, was divided by zero or needs a cast$");
}

KERNEL_TEST(test_a_full_table_is_told_with_the_option_that_enlarges_it)
{
	const struct process *trace = ended_with(0, graft("trace", "--json", "--table-size", "64",
							  "null_lseek count() by offset", "--",
							  WORKLOAD, "seek", "1000"));

	assert_matches(trace->err,
		       formatted("^graft: 1000 hits, .*; %d hits left out as the table of keys was "
				 "full; ask for a larger --table-size$",
				 1000 - occurrences(trace->out, "\"count\":1}")));
}

/* The second half of the seeks comes only after an interval has been printed. */
KERNEL_TEST(test_intervals_lose_no_hit_and_repeat_none)
{
	struct process *trace =
		start_graft("trace", "--json", "-i", "0.05", "null_lseek count() by $comm");
	long sum = 0;

	await_output(trace, "Ctrl-C");
	ended_with(0, run_program(WORKLOAD, "seek", "5000"));
	await_output(trace, "workload");
	ended_with(0, run_program(WORKLOAD, "seek", "5000"));
	ended_with(0, stop_program(trace, SIGINT));
	for (const char *at = trace->out; (at = strstr(at, "\"workload\"},"));)
		sum += strtol((at = strstr(at, "count\":")) + strlen("count\":"), NULL, 10);
	ck_assert_int_eq(sum, 10000);
	ck_assert_int_ge(occurrences(trace->out, "\"time_ns\":"), 2);
}

static void unmount_terminals(void *unused)
{
	(void)unused;
	shell("umount /dev/pts");
}

/* Returns what a command prints on a terminal with this many rows. */
static const char *on_terminal(unsigned short rows, const char *command)
{
	const char *output = "";
	char bytes[4096];
	int terminal, status;
	pid_t child;

	shell("mkdir -p /dev/pts && mount -t devpts devpts /dev/pts");
	at_test_end(unmount_terminals, NULL);
	setenv("TERM", "xterm", 1);
	setenv("NO_COLOR", "1", 1);
	child = forkpty(&terminal, NULL, NULL, &(struct winsize){ .ws_row = rows, .ws_col = 80 });
	if (!child)
		_exit(execl("/bin/sh", "sh", "-c", command, NULL));
	for (ssize_t size; (size = read(terminal, bytes, sizeof(bytes))) > 0;)
		output = formatted("%s%.*s", output, (int)size, bytes);
	close(terminal);
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
	return output;
}

KERNEL_TEST(test_on_a_terminal_each_interval_replaces_the_last_and_fits)
{
	const char *shown = on_terminal(
		8,
		formatted("exec %s trace -i 0.2 -d 1 'null_lseek sum(offset) by offset' -- %s seek"
			  " $(yes 10 | head -n 1000 | tr '\\n' ' ') $(yes 1000 | head -n 9000)",
			  build_path("bin/graft"), WORKLOAD));

	/* The cursor goes back up over an empty line, the heading, the columns and three rows. */
	assert_matches(shown,
		       "\033\\[J\033\\[\\?7l\r\nnull_lseek .*\\(the largest 3 of [0-9]+\\)\r\n"
		       " +sum\r\n( +[0-9]+ offset=[0-9]+\r\n){3}\033\\[\\?7h\033\\[6A");
	assert_matches(shown, "^graft: [0-9]+ hits, ");
}

#define HOSTILE "<b>&;\033[2J\n\xff\xef\xbf\xbf"

KERNEL_TEST(test_chains_are_folded_and_drawn_and_names_stay_text)
{
	const char *path = temp_text("flame.svg", formatted("%99999s", "stale")), *picture;
	const struct process *trace =
		ended_with(0, graft("trace", "--folded", "--flame", path,
				    "syscalls:sys_enter_chdir count() by filename:ustring $ustack",
				    "--", WORKLOAD, "chdir", HOSTILE, HOSTILE, "/"));

	assert_matches(trace->out, "^/;.*syscall 1\n<b>&__\\[2J_\\\\xff\xef\xbf\xbf;.*syscall 2$");
	ck_assert_int_eq(occurrences(trace->out, "\n"), 2);
	picture = contents_of(path, NULL);
	assert_contains(picture,
			"<title>&#60;b&#62;&#38;__[2J_\\xff\xef\xbf\xbd (2, 66.67%)</title>");
	assert_contains(picture, "<title>all (3, 100.00%)</title>");
	assert_lacks(picture, "stale");
	assert_lacks(picture, "<b>");
}

KERNEL_TEST(test_a_chain_is_a_value_of_a_hit_and_hits_make_a_flame_graph)
{
	const char *spec = formatted("exec=%s;seek_once $ustack offset", WORKLOAD);
	const char *path = temp_path("flame.svg");

	assert_matches(
		ended_with(0, graft("trace", "--json", "--flame", path, spec, "--", WORKLOAD,
				    "seek", "2"))
			->out,
		"\"values\":\\{\"ustack\":\\[\\{\"function\":\"seek_once\",.*],\"offset\":1}}$");
	assert_contains(contents_of(path, NULL), "<title>seek_once (2, 100.00%)</title>");
}

KERNEL_TEST(test_the_chain_at_a_user_functions_return_has_its_caller)
{
	const char *spec = formatted("exec=%s;seek_once%%return count() by $ustack", WORKLOAD);

	assert_matches(
		ended_with(0, graft("trace", "--folded", spec, "--", WORKLOAD, "seek", "2"))->out,
		";main;seek_many;seek_once 2$");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Runs the queries of docs/recipes.md, and other everyday ones, against workloads whose answers are
 * known. One run of `graft trace` serves several queries, which are told apart by their event
 * names.
 */
#include "base/compiler.h"
#include "command/graft.h"

#define PAGE "docs/recipes.md"
#define CHORES target("recipes/chores")
#define ANY "[^\n]*"

struct run {
	const char *words[40];
	size_t count;
};

static void add_word(struct run *run, const char *word)
{
	ck_assert_uint_lt(run->count + 1, ARRAY_SIZE(run->words));
	run->words[run->count++] = word;
}

static struct run new_run(void)
{
	need_kernel(6, 12, "the names and fields that these tests expect");
	return (struct run){ { build_path("bin/graft"), "trace", "--json" }, 3 };
}

/* The event's name goes after the settings. */
static void ask(struct run *run, const char *name, const char *query)
{
	const char *where = strrchr(query, ';') ? strrchr(query, ';') + 1 : query;

	add_word(run, formatted("%.*s%s=%s", (int)(where - query), query, name, where));
}

/* Adds the quoted query from the line below "# NAME:" in docs/recipes.md. */
static void follow(struct run *run, const char *name)
{
	char *line = strstr(contents_of(source_path(PAGE), NULL), formatted("\n# %s: ", name));

	ck_assert_ptr_nonnull(line);
	line = strchr(line + 1, '\n') + 1;
	*strchr(line, '\n') = '\0';
	while (strsep(&line, "'") && line)
		ask(run, name, strsep(&line, "'"));
}

static const char *answers(struct run *run, const char *program, const char *argument)
{
	add_word(run, "--");
	add_word(run, program);
	add_word(run, argument);
	return ended_with(0, finish_program(start_program_argv(run->words)))->out;
}

/* The lines of one event. */
static const char *of(const char *output, const char *name)
{
	const char *hit = formatted("{\"event\":\"%s\",", name);
	const char *total = formatted("{\"total\":\"%s\",", name);
	char *rest = formatted("%s", output), *lines = formatted("%s", output), *end = lines;

	*end = '\0';
	for (const char *line; (line = strsep(&rest, "\n"));)
		if (strstr(line, hit) == line || strstr(line, total) == line)
			end += sprintf(end, "%s\n", line);
	return lines;
}

static const char *last_line(const char *lines)
{
	const char *start = *lines ? memrchr(lines, '\n', strlen(lines) - 1) : NULL;

	return start ? start + 1 : lines;
}

/* The sum of the numbers after `key`, on the lines that have `part`. */
static long long sum_of(const char *lines, const char *part, const char *key)
{
	const char *label = formatted("\"%s\":", key);
	char *rest = formatted("%s", lines);
	long long sum = 0;

	for (const char *line; (line = strsep(&rest, "\n"));)
		for (const char *at = line; strstr(line, part) && (at = strstr(at, label));)
			sum += strtoll(at += strlen(label), NULL, 10);
	return sum;
}

TEST(test_every_recipe_has_a_test)
{
	const char *tests = contents_of(source_path("selftests/recipes/recipes_test.c"), NULL);
	const char *at = contents_of(source_path(PAGE), NULL);
	int count = 0;

	for (; (at = strstr(at + 1, "\n# ")); count++)
		assert_contains(tests, formatted("follow(&run, \"%.*s\");",
						 (int)strcspn(at + 3, ":"), at + 3));
	ck_assert_int_eq(count, occurrences(contents_of(source_path(PAGE), NULL), "\ngraft trace"));
}

KERNEL_TEST(test_the_recipes_for_files)
{
	struct run run = new_run();
	const char *out;

	follow(&run, "opensnoop");
	follow(&run, "statsnoop");
	follow(&run, "vfscount");
	follow(&run, "syscount");
	ask(&run, "who", "raw_syscalls:sys_enter count() by $comm");
	ask(&run, "sizes", "vfs_read%return hist($retval) by $comm if $retval > 0");
	ask(&run, "slow", "vfs_read%return hist($latency)");
	ask(&run, "names", "vfs_read count() by file->f_path.dentry->d_name.name");
	ask(&run, "fail", "do_sys_openat2%return filename:ustring $retval:errno if $retval < 0");
	out = answers(&run, CHORES, "files");

	assert_matches(of(out, "opensnoop"), "\"filename\":\"/dev/zero\",\"retval\":[0-9]+}");
	assert_matches(of(out, "opensnoop"), "\"/no/such/file\",\"retval\":\"-ENOENT\"}");
	assert_matches(of(out, "fail"), "\"/no/such/file\",\"retval\":\"-ENOENT\"}");
	assert_contains(of(out, "names"), "{\"name\":\"zero\"},\"values\":{\"count\":3}}");
	assert_lacks(of(out, "fail"), "/dev/zero");
	assert_matches(of(out, "statsnoop"), "\"path\":\"/no/such/status\",\"ret\":\"-ENOENT\"}");
	assert_contains(of(out, "statsnoop"), "\"path\":\"/dev/zero\",\"ret\":0}");
	assert_contains(of(out, "vfscount"), "\"vfs_rmdir\"},\"values\":{\"count\":5}}");
	assert_contains(of(out, "syscount"), "\"getpgid\"},\"values\":{\"count\":7}}");
	ck_assert_int_eq(sum_of(of(out, "who"), "\"chores\"", "count"),
			 sum_of(of(out, "syscount"), "", "count"));
	assert_matches(of(out, "sizes"), "\"chores\"" ANY "32768,\"to\":65536,\"count\":3}]");
	ck_assert_int_eq(sum_of(of(out, "slow"), "", "count"),
			 sum_of(of(out, "vfscount"), "\"vfs_read\"", "count"));
}

static void run_at_end(void *command)
{
	shell("%s", (const char *)command);
}

KERNEL_TEST(test_the_recipes_for_processes)
{
	struct run run = new_run();
	const char *out;

	shell("cd /sys/fs/cgroup && echo +memory >cgroup.subtree_control && mkdir chores &&"
	      "echo 4M >chores/memory.max");
	at_test_end(run_at_end, "rmdir /sys/fs/cgroup/chores");
	follow(&run, "execsnoop");
	follow(&run, "threadsnoop");
	follow(&run, "killsnoop");
	follow(&run, "capable");
	follow(&run, "oomkill");
	follow(&run, "bashreadline");
	out = answers(&run, CHORES, "processes");

	assert_contains(of(out, "execsnoop"),
			formatted("{\"argv\":[\"echo\",\"-n\",\"\"],\"ppid\":%ld}",
				  strtol(strstr(out, "pid ") + strlen("pid "), NULL, 10)));
	assert_matches(of(out, "threadsnoop"), "\"start\":\"idle_thread(\\+0x0)?\"");
	assert_matches(of(out, "killsnoop"),
		       "\"target\":999999,\"signal\":\"SIGUSR1\",\"ret\":\"-ESRCH\"}");
	assert_matches(of(out, "capable"), "\"cap\":18,\"retval\":\"-EPERM\"}");
	assert_matches(of(out, "oomkill"),
		       "\"victim\":\"glutton\",\"tgid\":[0-9]+,\"totalpages\":1024}");
	assert_contains(of(out, "bashreadline"), "{\"line\":\": typed by chores\"}");
}

/* Each request takes that disk 20 ms, which is more than 2^24 ns. */
KERNEL_TEST(test_the_recipes_for_disks)
{
	struct run run = new_run();
	const char *out;

	shell("modprobe null_blk irqmode=2 completion_nsec=20000000");
	at_test_end(run_at_end, "rmmod null_blk");
	follow(&run, "biolatency");
	follow(&run, "bitesize");
	ask(&run, "disk",
	    "block:block_rq_issue[dev,sector] => block:block_rq_complete[dev,sector] hist($latency)");
	/* A kernel thread may issue a request on a task's behalf. */
	add_word(&run, "-a");
	out = answers(&run, CHORES, "disk");

	ck_assert_int_eq(sum_of(of(out, "biolatency"), "", "count"), 6);
	assert_matches(of(out, "biolatency"), "\"hist\":\\[\\{\"from\":[0-9]{8,},");
	ck_assert_int_eq(sum_of(of(out, "disk"), "", "count"), 6);
	assert_matches(of(out, "disk"), "\"hist\":\\[\\{\"from\":[0-9]{8,},");
	ck_assert_int_eq(sum_of(of(out, "bitesize"), "", "count"), 6);
	assert_matches(of(out, "bitesize"),
		       "\"chores\"" ANY "\\[\\{\"from\":4096,\"to\":8192,\"count\":[34]},"
		       "\\{\"from\":32768,\"to\":65536,\"count\":2}]");

	/* JSON has a pointer as a number. */
	out = ended_with(
		      0,
		      graft("trace",
			    "vfs_fsync_range%return file->f_path.dentry->d_name.name $latency if $latency > 10ms",
			    "--", CHORES, "disk"))
		      ->out;
	assert_matches(out, " name=\"nullb0\" latency=[0-9.]+m?s$");
	ck_assert_int_eq(occurrences(out, "\n"), 1);
}

#define LOOPBACK "\"::ffff:127.0.0.1\""

KERNEL_TEST(test_the_recipes_for_the_network)
{
	struct run run = new_run();
	const char *out;

	follow(&run, "tcpconnect");
	follow(&run, "tcpaccept");
	follow(&run, "tcplife");
	follow(&run, "tcpretrans");
	follow(&run, "tcpdrop");
	follow(&run, "gethostlatency");
	ask(&run, "drops", "skb:kfree_skb count() by reason location");
	add_word(&run, "-a");
	out = answers(&run, CHORES, "network");

	ck_assert_int_eq(occurrences(of(out, "tcpconnect"), "\n"), 6);
	ck_assert_int_eq(occurrences(of(out, "tcpconnect"), LOOPBACK ",\"dport\":4443}"), 3);
	ck_assert_int_eq(occurrences(of(out, "tcpaccept"), "\n"), 2);
	assert_contains(of(out, "tcpaccept"), "{\"from\":" LOOPBACK ",\"port\":4441}");
	ck_assert_int_ge(sum_of(of(out, "tcplife"), "\"dport\":4441,\"sent\":1000,\"received\":1,",
				"latency"),
			 100000000);
	assert_matches(of(out, "tcplife"), "\"sport\":4441," ANY "\"sent\":0,\"received\":1001,");
	assert_matches(of(out, "tcpretrans"), LOOPBACK ",\"dport\":4442,\"state\":2}");
	ck_assert_int_eq(sum_of(of(out, "tcpdrop"), "NO_SOCKET", "count"), 3);
	assert_matches(of(out, "tcpdrop"), "NO_SOCKET" ANY "\"function\":\"tcp_v4_rcv\"");
	ck_assert_int_eq(sum_of(of(out, "drops"), "NO_SOCKET", "count"), 4);
	assert_matches(of(out, "gethostlatency"), "\"host\":\"127.0.0.7\",\"latency\":[1-9]");
}

#define FRAME(function) "\\{\"function\":\"" function "\"[^}]*}"

/* The workload spins for half a second, and then sleeps ten times for 30 ms. */
KERNEL_TEST(test_the_recipes_for_time)
{
	struct run run = new_run();
	const char *out;

	follow(&run, "runqlat");
	follow(&run, "cpu");
	follow(&run, "offcpu");
	ask(&run, "time", "profile:99hz count() by $ustack $kstack");
	ask(&run, "sleep",
	    "sched:sched_switch[prev_pid] => sched:sched_switch[next_pid] sum($latency) by $start($kstack)");
	add_word(&run, "-a");
	out = answers(&run, CHORES, "time");

	ck_assert_int_ge(sum_of(of(out, "runqlat"), "", "count"), 10);
	ck_assert_int_ge(sum_of(of(out, "cpu"), "\"function\":\"spin\"", "count"), 10);
	assert_matches(of(out, "cpu"),
		       "\"chores\",\"ustack\":\\[" FRAME("spin") "," FRAME("use_time"));
	ck_assert_int_ge(sum_of(of(out, "time"), "\"function\":\"spin\"", "count"), 10);
	ck_assert_int_ge(sum_of(of(out, "offcpu"), "\"function\":\"do_nanosleep\"", "sum"),
			 250000000);
	assert_matches(of(out, "offcpu"), "\"chores\"" ANY FRAME("do_nanosleep"));
	ck_assert_int_ge(sum_of(of(out, "sleep"), "\"function\":\"do_nanosleep\"", "sum"),
			 250000000);
}

KERNEL_TEST(test_the_recipe_for_leaks)
{
	const char *allocator = target("recipes/liballocator.so"), *all, *out;
	struct run run = new_run();

	follow(&run, "leaks");
	follow(&run, "allocations");
	all = answers(&run, CHORES, "memory");
	out = of(all, "allocations");
	ck_assert_int_eq(sum_of(out, "\"clear+", "bytes"), 4000);
	ck_assert_int_eq(sum_of(out, "\"resize+", "bytes"), 200570);
	ck_assert_int_eq(sum_of(out, "\"resize+", "count"), 4);
	out = of(all, "leaks");
	ck_assert_int_eq(sum_of(out, "\"clear\"", "bytes"), 1000);
	ck_assert_int_eq(sum_of(out, "\"resize\"", "bytes"), 200530);
	assert_matches(last_line(out), FRAME("leak") ANY "\\{\"bytes\":300000,\"count\":3}");
	assert_lacks(out, "borrow");

	run = new_run();
	ask(&run, "named",
	    formatted("exec=%s;unfinished=yes;%s", allocator,
		      "malloc%return[$retval] => free[mem] sum(bytes) by $ustack"));
	setenv("LD_PRELOAD", allocator, 1);
	out = of(answers(&run, CHORES, "memory"), "named");
	assert_matches(last_line(out), FRAME("leak") ANY "\\{\"sum\":300000}");
	assert_lacks(out, "borrow");
}

KERNEL_TEST(test_a_server_tells_what_it_parses)
{
	const char *server = target("command/server");
	struct run run = new_run();

	ask(&run, "parse", formatted("exec=%s;server:request $1:ustring $2", server));
	assert_matches(answers(&run, server, "/index"),
		       "\"values\":\\{[^:]*:\"/index\",[^:]*:200}");
}

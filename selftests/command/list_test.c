/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests `graft list`, the parameters that `graft sites` shows, and the shell's completion of
 * points.
 */
#include "base/compiler.h"
#include "command/graft.h"

#define SERVER target("command/server")

static const char *in_server(const char *pattern)
{
	return formatted("exec=%s;%s", SERVER, pattern);
}

/* Under emulation the programs are this machine's, and the USDTs of an unlike one are refused. */
static void need_usdts_of_this_machine(void)
{
	if (HOST_IS_BIG_ENDIAN || sizeof(long) != 8)
		skip_test("the program has another word size or byte order");
}

TEST(test_a_programs_functions_and_usdts_are_listed_with_their_parameters)
{
	need_usdts_of_this_machine();
	assert_text(ended_with(0, graft("list", in_server("se*")))->out,
		    "serve(const char *path, int status)\n"
		    "server:request(u64 $1, s32 $2)\n");
	assert_text(ended_with(0, graft("list", in_server("*:*")))->out,
		    "server:request(u64 $1, s32 $2)\n");
	assert_matches(ended_with(0, graft("list", in_server("")))->out, "^main\\(int argc, ");
	assert_text(ended_with(0, graft("list", "--json", in_server("request")))->out,
		    formatted("{\"point\":\"server:request\",\"kind\":\"usdt\",\"binary\":\"%s\","
			      "\"parameters\":[{\"name\":\"$1\",\"type\":\"u64\"},"
			      "{\"name\":\"$2\",\"type\":\"s32\"}]}\n",
			      SERVER));
}

TEST(test_parameters_that_are_not_known_are_not_shown_as_none)
{
	const char *pattern = formatted("exec=%s;serve", target("command/server.bare"));

	assert_text(ended_with(0, graft("list", pattern))->out, "serve\n");
	assert_contains(ended_with(0, graft("list", "--json", pattern))->out,
			"\"parameters\":null}");
	assert_lacks(ended_with(0, graft("sites", "--json", pattern))->out, "parameters");
}

TEST(test_a_pattern_that_matches_nothing_is_a_failure)
{
	assert_text(ended_with(1, graft("list", in_server("erv")))->err,
		    "graft: nothing that can be probed matches 'erv' (ENOENT); try '*erv*'\n");
	assert_contains(ended_with(1, graft("list", "exce=x;f"))->err, "exec");
	assert_contains(ended_with(1, graft("list", "exec=/no/such;f"))->err, "/no/such");
}

TEST(test_an_indirect_function_is_listed_without_a_warning)
{
	const struct process *list;

	if (is_emulated())
		skip_test("the libraries are this machine's");
	list = ended_with(0, graft("list", "exec=libc.so.6;strlen"));
	assert_matches(list->out, "^strlen");
	assert_text(list->err, "");
}

TEST(test_sites_shows_parameters_where_no_value_is_asked_for)
{
	assert_matches(ended_with(0, graft("sites", in_server("serve")))->out,
		       "^    path +const char \\* .*\n    status +int ");
	assert_contains(ended_with(0, graft("sites", "--json", in_server("serve")))->out,
			"\"values\":[],\"parameters\":[{\"name\":\"path\",");
	assert_lacks(ended_with(0, graft("sites", in_server("serve status")))->out, "path ");
}

/* Returns the completions of `word`, which is the last part of `typed` as the shell splits it. */
static const char *completions(const char *typed, const char *word)
{
	const char *script = ". \"$0\"; COMP_LINE=\"graft trace $2\"; COMP_POINT=${#COMP_LINE};"
			     "COMP_WORDS=(graft trace \"$2\") COMP_CWORD=2;"
			     "_graft \"$1\" \"$3\" trace; printf '%s\\n' \"${COMPREPLY[@]}\"";

	return run_program("bash", "-c", script, source_path("tools/graft/graft.bash"),
			   build_path("bin/graft"), typed, word)
		->out;
}

static const char *quoted_completions(const char *word)
{
	return completions(formatted("'%s", word), word);
}

TEST(test_completion_knows_points_and_their_parameters)
{
	need_usdts_of_this_machine();
	assert_text(quoted_completions(in_server("ser")),
		    formatted("%s\n%s\n", in_server("serve"), in_server("server:request")));
	assert_text(quoted_completions(in_server("serve sum(st")),
		    formatted("%s\n", in_server("serve sum(status")));
	assert_text(completions("profile:9", "9"), "99hz\n");
}

KERNEL_TEST(test_the_kernels_functions_and_tracepoints_are_listed)
{
	const char *listed =
		ended_with(0, graft("list", "vfs_rea?", "sched_switch", "syscalls:*r_openat"))->out;

	assert_matches(listed, "^vfs_read\\(struct file \\*file, char \\*buf, size_t count, "
			       "loff_t \\*pos\\)$");
	assert_matches(listed, "^sched:sched_switch\\(char\\[\\] prev_comm, pid_t prev_pid, ");
	assert_matches(listed,
		       "^syscalls:sys_enter_openat\\(.*, const char \\*filename, .* mode\\)$");
	ck_assert_int_eq(occurrences(listed, "\n"), 3);
	/* The kernel has freed that one, as it only runs at boot. */
	ended_with(1, graft("list", "start_kernel"));
}

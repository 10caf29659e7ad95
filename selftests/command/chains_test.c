/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests that user call chains are complete and correct, in programs and libraries without frame
 * pointers.
 */
#include <signal.h>

#include "command/graft.h"

#define CHAINS target("command/chains")

/* glibc's own frames have names only where its debug file is installed. */
#define LIBC "((__[a-z_0-9]+|\\[unknown]);)+"
#define STARTED "^_start;" LIBC "main;"

static const char *leaf_of(const char *program, const char *rest)
{
	return formatted("exec=%s;leaf%s", program, rest);
}

#define folded(spec, ...) ended_with(0, graft("trace", "--folded", spec, "--", __VA_ARGS__))->out

static const char *totals(const char *way, const char *rounds)
{
	return folded(leaf_of(CHAINS, " count() by $ustack"), CHAINS, way, rounds);
}

KERNEL_TEST(test_every_hit_of_a_flood_has_its_whole_chain)
{
	const char *out = totals("libc", "3000");

	assert_matches(out, STARTED "([^;]*;)*qsort[^;]*;([^;]*;)*compare;repeat;leaf 3000$");
	ck_assert_int_eq(occurrences(out, "\n"), 1);
}

KERNEL_TEST(test_chains_pass_through_threads_large_frames_and_signals)
{
	assert_matches(totals("thread", "100"), "^([^;]*;){2}in_thread;repeat;leaf 100$");
	assert_matches(totals("array", "10"), STARTED "with_array;repeat;leaf 10$");
	/* The trampoline in arm64's vDSO has no unwind table. */
	assert_matches(totals("signal", "100"),
		       BY_ARCHITECTURE(STARTED "([^;]*;)+on_signal;repeat;leaf 100$",
				       "^\\[cut];[^;]*;on_signal;repeat;leaf 100$"));
}

KERNEL_TEST(test_chains_pass_through_a_frame_that_an_expression_describes)
{
	assert_matches(totals("expression", "100"), STARTED "by_expression;repeat;leaf 100$");
}

KERNEL_TEST(test_processes_share_a_total_at_a_functions_return)
{
	const char *out = ended_with(0, graft("trace", "--json",
					      leaf_of(CHAINS, "%return count() by $ustack"), "--",
					      CHAINS, "children", "100"))
				  ->out;

	assert_matches(
		out,
		"\\[\\{\"function\":\"leaf\"[^}]*},\\{\"function\":\"repeat\".*\"count\":300}");
	ck_assert_int_eq(occurrences(out, "\n"), 1);
}

KERNEL_TEST(test_a_program_without_eh_frame_has_the_caller_at_an_entry)
{
	const char *described = target("command/chains.described"),
		   *framed = target("command/chains.framed");

	assert_matches(
		folded(leaf_of(described, " count() by $ustack"), described, "children", "2"),
		STARTED "in_children;repeat;leaf 6$");
	assert_matches(folded(leaf_of(framed, " count() by $ustack"), framed, "children", "2"),
		       "repeat;leaf 6$");
}

static int line_of(const char *comment)
{
	const char *text = contents_of(source_path("selftests/command/targets/chains.c"), NULL);

	return 1 + occurrences(text, "\n") - occurrences(strstr(text, comment), "\n");
}

static void check_inlined_frames(const char *program)
{
	const char *spec = leaf_of(program, "");

	assert_contains(
		ended_with(0, graft("trace", "--folded", "--lines", spec, "--", program, "inlined",
				    "1"))
			->out,
		formatted(
			";main (chains.c:%d);outer_inlined (chains.c:%d);inner_inlined (chains.c:%d);repeat (",
			line_of("line in main"), line_of("outer call"), line_of("inner call")));
}

KERNEL_TEST(test_inlined_functions_have_frames_and_on_request_lines)
{
	const char *spec = leaf_of(CHAINS, "");

	check_inlined_frames(CHAINS);
	check_inlined_frames(target("command/chains.clang"));
	assert_contains(
		ended_with(0, graft("trace", "-g", "--json", spec, "--", CHAINS, "inlined", "1"))
			->out,
		formatted(
			"{\"function\":\"inner_inlined\",\"offset\":null,\"binary\":\"%s\",\"inlined\":true}",
			(char *)keep_until_end(realpath(CHAINS, NULL))));
	assert_matches(
		ended_with(0, graft("trace", "-g", "--lines", spec, "--", CHAINS, "inlined", "1"))
			->out,
		formatted("^\touter_inlined \\[inlined] \\(/.*\\) at .*/chains.c:%d$",
			  line_of("outer call")));
}

KERNEL_TEST(test_generated_code_is_named_and_left_only_by_its_own_frame_pointer)
{
	const char *out = totals("generated", "100");

	/*
	 * On arm64 the frame pointer does not give the stack pointer, which the caller's unwind
	 * rule needs.
	 */
	assert_matches(
		out, BY_ARCHITECTURE(STARTED
				     "generate;run_generated;JS:\\*framed a.js:1;repeat;leaf 100$",
				     "run_generated;JS:\\*framed a.js:1;repeat;leaf 100$"));
	assert_matches(out, "^\\[cut];frameless;repeat;leaf 100$");
}

KERNEL_TEST(test_a_library_is_not_taken_for_the_one_whose_place_it_took)
{
	const char *out =
		folded(leaf_of(CHAINS, " count() by $ustack"), CHAINS, "plugins", "50",
		       target("command/libplugin.so"), target("command/libplugin.other.so"));

	assert_matches(out, STARTED "in_plugins;enter;first;repeat;leaf 50$");
	assert_matches(out, STARTED "in_plugins;enter;other;repeat;leaf 50$");
}

/* The server has been started as `path`, and is waiting. */
static void check_chain_of_server(struct process *server, const char *path)
{
	struct process *trace = start_graft("trace", "--folded", "-p", formatted("%d", server->pid),
					    leaf_of(path, " count() by $ustack"));

	await_output(trace, "tracing");
	stop_program(server, SIGUSR1);
	assert_matches(ended_with(0, finish_program(trace))->out,
		       STARTED "after_signal;repeat;leaf 7$");
}

KERNEL_TEST(test_a_program_that_was_replaced_has_its_own_frames)
{
	const char *copy = temp_path("server");
	struct process *server;

	shell("cp %s %s", CHAINS, copy);
	server = start_program(copy, "waiting", "7");
	await_output(server, "ready");
	shell("rm %s && cp %s %s", copy, WORKLOAD, copy);
	check_chain_of_server(server, copy);
}

KERNEL_TEST(test_a_program_in_a_container_has_its_own_frames)
{
	const char *copy = temp_path("app/server"), *folder = temp_path("app");
	struct process *server;

	shell("mkdir %s && cp %s %s", folder, WORKLOAD, copy);
	server = start_program("busybox", "unshare", "-m", "sh", "-c",
			       formatted("mount -t tmpfs none %s && cp %s %s && exec %s waiting 7",
					 folder, CHAINS, copy, copy));
	await_output(server, "ready");
	check_chain_of_server(server, copy);
}

KERNEL_TEST(test_open_spans_and_histograms_are_totalled_by_whole_chains)
{
	assert_matches(
		folded(formatted(
			       "exec=%s;unfinished=yes;leaf[$pid] => compare[$pid] count() by $ustack",
			       CHAINS),
		       CHAINS, "children", "2"),
		STARTED "in_children;repeat;leaf 3$");
	assert_matches(
		folded(formatted(
			       "exec=%s;repeat => repeat%%return hist($latency) by $start($ustack)",
			       CHAINS),
		       CHAINS, "children", "2"),
		STARTED "in_children;repeat 3$");
}

KERNEL_TEST(test_a_stripped_go_program_has_whole_chains)
{
	const char *program = target("command/nested.bare");

	/* The name of the wrapper that a `go` statement makes depends on the release of Go. */
	assert_matches(folded(formatted("exec=%s;main.leaf count() by $ustack", program), program),
		       "^runtime.goexit[^;]*;main.main.(func|gowrap)1;main.repeat;main.leaf 1000$");
}

#ifdef __x86_64__
KERNEL_TEST(test_a_32_bit_program_has_its_callers)
{
	const char *program = target("trace/narrow.plainclang");

	need_kernel_option("IA32_EMULATION");
	/* Its _start does not say that it is the outermost, so the chain counts as cut. */
	assert_matches(folded(formatted("exec=%s;make count() by $ustack", program), program),
		       "^(\\[cut];)?_start;main;make 1$");
}
#endif

KERNEL_TEST(test_a_profile_of_debians_gzip_reaches_main)
{
	struct process *gzip =
		start_program("sh", "-c",
			      formatted("exec /bin/gzip -9cv %s - </dev/urandom >/dev/null",
					temp_text("first", "")));
	long all = 0, in_main = 0;
	char *out, *line;

	await_output(gzip, "first");
	out = formatted("%s", ended_with(0, graft("trace", "--folded", "-d", "2", "-p",
						  formatted("%d", gzip->pid),
						  "profile:199hz count() by $ustack $kstack"))
				      ->out);
	while ((line = strsep(&out, "\n")) && *line) {
		long samples = strtol(strrchr(line, ' '), NULL, 10);

		all += samples;
		in_main += !strncmp(line, "_start;", strlen("_start;")) && strstr(line, ";main;")
				   ? samples
				   : 0;
	}
	ck_assert_int_gt(all, 10);
	ck_assert_int_ge(100 * in_main, 99 * all);
}

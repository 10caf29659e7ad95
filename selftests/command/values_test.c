/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests that `graft trace` prints each value and figure correctly, or marks it as cut or unknown.
 */
#include <signal.h>

#include "command/graft.h"

#define VALUES target("command/values")

static const char *at(const char *rest)
{
	return formatted("exec=%s;%s", VALUES, rest);
}

#define traced(...) ended_with(0, graft("trace", __VA_ARGS__))

static const char *letters(size_t count)
{
	return memset(keep_until_end(calloc(1, count + 1)), 'z', count);
}

KERNEL_TEST(test_text_shows_what_a_person_wants_and_json_keeps_its_numbers)
{
	const char *asked = target("trace/asked");
	const char *spec = formatted(
		"exec=%s;look item->at peer callback first=words[0] words:ustrings item->label:bytes(index)",
		asked);

	assert_contains(
		traced(spec, "--", asked)->out,
		" at={x=1, y=-2} peer=127.0.0.1:443 callback=measure first=\"one\" words=[\"one\", \"two\"] label=<626f>\n");
	assert_matches(
		traced("--json", spec, "--", asked)->out,
		"\"peer\":[0-9]+,\"callback\":[0-9]+,\"first\":[0-9]+,\"words\":\\[\"one\",\"two\"\\],");
}

KERNEL_TEST(test_a_key_that_is_an_address_in_a_program_is_named)
{
	const char *asked = target("trace/asked");
	const char *spec = formatted("exec=%s;look count() by callback", asked);

	assert_matches(traced(spec, "--", asked)->out, "callback=measure pid=[0-9]+");
	spec = formatted("exec=%s;look count() by pid=index callback:symbol", asked);
	assert_matches(traced(spec, "--", asked)->out, "callback=measure \\$pid=[0-9]+");
}

KERNEL_TEST(test_the_caller_of_a_programs_function_is_named)
{
	const char *asked = target("trace/asked");
	const char *out = traced(formatted("exec=%s;offer,give_up $caller", asked),
				 formatted("exec=%s;take%%return $caller if number < 0", asked),
				 formatted("exec=%s;take count() by $caller if number == 7", asked),
				 "--", asked, "offers")
				  ->out;

	assert_matches(
		out, " caller=offer_all\\+0x[0-9a-f]+\n[^\n]* take caller=offer_all\\+0x[0-9a-f]+\n"
		     "[^\n]* caller=despair\\+0x[0-9a-f]+\n");
	assert_matches(out, " 1 caller=offer_all\\+0x[0-9a-f]+ pid=[0-9]+\n");
}

KERNEL_TEST(test_the_caller_of_a_kernel_function_is_named)
{
	assert_matches(traced("vfs_write count() by $caller", "--", "sh", "-c", "echo")->out,
		       " 1 caller=ksys_write\\+0x[0-9a-f]+\n");
}

KERNEL_TEST(test_a_return_probe_is_not_taken_for_the_caller)
{
	const char *out;

	need_kernel(5, 16, "the return address in a kretprobe");
	out = traced("in=vfs_write $caller", "out=vfs_write%return $caller", "--", "sh", "-c",
		     "echo")
		      ->out;
	assert_matches(out, " in caller=(\\?|ksys_write\\+0x[0-9a-f]+)\n");
	assert_matches(out, " out caller=ksys_write\\+0x[0-9a-f]+\n");
}

KERNEL_TEST(test_the_kernels_errors_flags_and_symbols_are_decoded)
{
	const char *out =
		traced("e=do_fil*_open%return $retval", "kmem:kmem_cache_alloc call_site gfp_flags",
		       "--", "sh", "-c", "cat /none; true")
			->out;

	assert_contains(out, "retval=ERR_PTR(-ENOENT)");
	assert_matches(out, "call_site=[_a-z]+[_a-z.0-9]*\\+0x[0-9a-f]+ gfp_flags=(GFP_KERNEL|0x)");
}

KERNEL_TEST(test_floating_point_fields_are_numbers)
{
	const char *spec = at("record reading->mean reading->low reading->none reading->exact");

	assert_contains(traced(spec, "--", VALUES, "floats")->out,
			" mean=0.1 low=-2.1 none=nan exact=1.5\n");
	assert_contains(traced("--json", spec, "--", VALUES, "floats")->out,
			"\"values\":{\"mean\":0.1,\"low\":-2.1,\"none\":\"nan\",\"exact\":1.5}}\n");
}

KERNEL_TEST(test_a_longest_path_is_whole_and_what_is_cut_is_marked)
{
	const char *spec = at("note first:string second:string"), *path = letters(4095);
	const char *text = traced(spec, "--", VALUES, "strings")->out;
	const char *json = traced("--json", spec, "--", VALUES, "strings")->out;

	assert_contains(text, formatted(" first=\"%s\" second=\"whole\"\n", path));
	assert_contains(text, formatted(" first=\"%s\"... second=?\n", path));
	assert_contains(json, "z\",\"second\":\"whole\"}}\n");
	assert_contains(json, "z\",\"second\":null},\"cut\":[\"first\"]}\n");
	/* A probe can wait for a page from Linux 6.0. */
	assert_contains(text, kernel_at_least(6, 0) ? " first=\"hello\" second=\"far\"\n"
						    : " first=? second=\"far\"\n");
}

KERNEL_TEST(test_a_structure_and_a_call_chain_that_are_cut_are_marked)
{
	assert_contains(traced("--json", at("record reading[0]"), "--", VALUES, "floats")->out,
			"0000\"},\"cut\":[\"reading\"]}\n");
	assert_contains(
		traced("--json", "-g", "syscalls:sys_enter_getsid", "--", VALUES, "depth")->out,
		"],\"cut\":[\"user_stack\"]}\n");
	assert_contains(traced("--folded", "syscalls:sys_enter_getsid", "--", VALUES, "depth")->out,
			"values;[cut];descend;");
}

KERNEL_TEST(test_a_kernel_probe_follows_pointers_into_the_process)
{
	const char *out = traced("syscalls:sys_enter_writev vec[1].iov_len",
				 "syscalls:sys_enter_execve a=argv[0]:ustring b=argv[1]:string",
				 "do_sys_openat2 dfd filename[1]", "syscalls:sys_enter_openat",
				 "--", VALUES, "pointers")
				  ->out;

	assert_contains(out, " sys_enter_writev iov_len=4\n");
	assert_contains(out, " sys_enter_execve a=\"first\" b=\"second\"\n");
	assert_contains(out, " do_sys_openat2 dfd=77 filename=110\n");
	assert_matches(out, " sys_enter_openat dfd=77 filename=\"/no/such/file\" flags=0 mode=0$");
}

KERNEL_TEST(test_nothing_from_before_the_commands_exec_is_shown)
{
	const char *spec = "raw_syscalls:sys_exit id";

	assert_lacks(traced(spec, "--", VALUES)->out, "graft ");
	assert_lacks(traced("-a", "syscalls:sys_enter_execve", "--", VALUES)->out, "graft ");
	assert_matches(traced("sched:sched_process_exec", "--", VALUES)->out,
		       "^values .*/values\"");
}

KERNEL_TEST(test_each_total_is_labelled_with_its_point)
{
	assert_text(traced("-c", at("descend"), at("descend%return"), at("note"),
			   "syscalls:sys_enter_getsid", "syscalls:sys_enter_chdir", "--", VALUES,
			   "depth")
			    ->out,
		    "       201  descend\n"
		    "       201  descend%return\n"
		    "         1  syscalls:sys_enter_getsid\n"
		    "         0  note\n"
		    "         0  syscalls:sys_enter_chdir\n");
}

KERNEL_TEST(test_a_function_that_cannot_be_probed_leaves_the_others_to_be)
{
	struct process *trace =
		traced("-c", "--json", at("_start%return"), at("tick"), "--", VALUES);

	assert_text(trace->out,
		    "{\"event\":\"tick\",\"function\":\"tick\",\"hits\":1,\"point\":\"tick\"}\n"
		    "{\"event\":\"_start\",\"function\":\"_start\",\"hits\":null,"
		    "\"point\":\"_start%return\"}\n");
	assert_text(trace->err,
		    "graft: cannot probe '_start%return' (EINVAL): it never returns; going "
		    "on without it\ngraft: 1 hit, 0 misses, 0 lost events; 1 site not probed\n");
	ended_with(1, graft("trace", at("_start%return"), "--", VALUES));
	ended_with(1, graft("trace", at("tock"), at("tick"), "--", VALUES));
}

KERNEL_TEST(test_a_simple_trace_says_one_line_and_unknown_misses_are_called_so)
{
	const char *known = "graft: 2 hits, 0 misses, 0 lost events\n";
	const char *unknown = "graft: 2 hits, misses unknown, 0 lost events\n";

	/* The kernel counts the misses of fentry from 5.12, and those of a tracepoint from 6.7. */
	assert_text(traced("null_lseek", "--", WORKLOAD, "seek", "2")->err,
		    kernel_at_least(5, 12) ? known : unknown);
	assert_text(traced("syscalls:sys_enter_lseek", "--", WORKLOAD, "seek", "2")->err,
		    kernel_at_least(6, 7) ? known : unknown);
}

KERNEL_TEST(test_missing_dwarf_is_mentioned_once_where_it_may_explain_silence)
{
	const char *err = traced("vfs_llseek", "null_lseek", "--", VALUES)->err;

	assert_matches(err, "^graft: 'vfs_llseek' had no hits, but inlined copies are not covered: "
			    ".*install linux-image-");
	ck_assert_int_eq(occurrences(err, "\n"), 2);
}

KERNEL_TEST(test_a_process_whose_first_thread_has_exited_is_traced)
{
	struct process *lingering = start_program(VALUES, "linger"), *trace;
	const char *pid = formatted("%d", lingering->pid);

	await_output(lingering, "alone");
	trace = start_graft("trace", "-p", pid, "exec=values;by_option=tick",
			    formatted("pid=%s;exec=values;by_setting=tick", pid));
	await_output(trace, " by_option\n");
	await_output(trace, " by_setting\n");
	ended_with(0, stop_program(trace, SIGINT));
}

KERNEL_TEST(test_a_plain_programs_hits_are_those_in_the_command)
{
	const char *script =
		formatted("touch %s; until [ -e %s ]; do sleep 0.05; done; '%s' seek 3",
			  temp_path("started"), temp_path("go"), WORKLOAD);
	struct process *run =
		start_graft("run", fixture("command/plain"), "--", "sh", "-c", script);

	shell("until [ -e %s ]; do sleep 0.05; done; '%s' seek 20; touch %s", temp_path("started"),
	      WORKLOAD, temp_path("go"));
	ended_with(0, finish_program(run));
	assert_contains(run->out, "calls = 3\n");
	assert_contains(run->err, "graft: 3 hits, ");
}

KERNEL_TEST(test_a_perf_event_program_makes_a_profile)
{
	struct process *run = graft("run", "--folded", fixture("command/plain.profile"), "--",
				    WORKLOAD, "seek", "500000");

	assert_matches(ended_with(0, run)->out, "^workload;.*main;.* [1-9][0-9]*$");
}

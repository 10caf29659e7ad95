/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests queries (conditions, totals and spans) in guests, against calls whose values are known. */
#include <inttypes.h>
#include <fcntl.h>
#include <sys/wait.h>

#include "base/compiler.h"
#include "trace/rig.h"

static const char *play(struct trace *trace, const char *scene)
{
	return trace_shell(trace, formatted("exec %s %s", target("trace/asked"), scene));
}

static struct trace *asking(const char *const *specs)
{
	return trace_specs(specs, GRAFT_PROBE_API_AUTO);
}

static struct bpf_program *nth_program(const struct trace *trace, size_t index)
{
	struct bpf_program *program = bpf_object__next_program(trace->object, NULL);

	while (index--)
		program = bpf_object__next_program(trace->object, program);
	return program;
}

static void print_aggregate(FILE *out, const struct graft_aggregate *aggregate)
{
	fprintf(out, " %s=", aggregate->name);
	if (aggregate->kind == GRAFT_AGGREGATE_AVG)
		fprintf(out, "%g", aggregate->average);
	else if (aggregate->kind != GRAFT_AGGREGATE_HIST)
		fprintf(out, "%lld", aggregate->number);
	for (const struct graft_bucket *at = aggregate->buckets;
	     at < aggregate->buckets + aggregate->bucket_cnt; at++)
		fprintf(out, "[%s,%s)%llu", at->has_from ? formatted("%lld", at->from) : "",
			at->has_to ? formatted("%lld", at->to) : "", at->count);
}

static int print_total(void *out, const struct graft_total *total)
{
	for (size_t i = 0; i < total->key_cnt; i++)
		fprintf(out, "<%s>", (const char *)total->data[i] ?: graft_value__enum_name(total->keys[i], total->numbers[i]) ?: formatted("%lld", total->numbers[i]));
	for (size_t i = 0; i < total->aggregate_cnt; i++)
		print_aggregate(out, &total->aggregates[i]);
	return fputc('\n', out) < 0;
}

static const char *totals_of(const struct trace *trace, size_t index)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	ck_assert_int_eq(graft_program__totals(nth_program(trace, index), print_total, out), 0);
	fclose(out);
	return keep_until_end(text);
}

static struct graft_left_out left_out_of(const struct trace *trace, size_t index)
{
	LIBBPF_OPTS(graft_left_out, left_out);

	ck_assert_int_eq(graft_program__left_out(nth_program(trace, index), &left_out), 0);
	return left_out;
}

KERNEL_TEST(test_aggregates_are_exact_and_sorted_by_the_first)
{
	struct trace *trace = asking(SPECS(
		in("asked",
		   "measure count() sum(number) min(number) max(number) avg(number) top=max((unsigned long)number)"),
		in("asked", "measure hist(number) steps=hist(number, 0, 127, 100)"),
		in("asked", "measure sum(number) by text if number < 127"),
		in("asked", "measure sum(1000 / number) by $comm $function"),
		in("asked", "begin count()")));

	assert_text(play(trace, ""), "");
	assert_text(totals_of(trace, 0), " count=6 sum=351 min=-5 max=128 avg=58.5 top=-5\n");
	assert_text(
		totals_of(trace, 1),
		" hist=[-8,-4)1[0,1)1[1,2)1[64,128)2[128,256)1 steps=[,0)1[0,100)2[100,127)1[127,)2\n");
	assert_text(totals_of(trace, 2),
		    "</usr/lib/libc.so> sum=-5\n<> sum=1\n</etc/passwd> sum=100\n");
	assert_text(totals_of(trace, 3), "<asked><measure> sum=824\n");
	ck_assert_uint_eq(left_out_of(trace, 3).unfetched, 1);
	assert_text(totals_of(trace, 4), " count=0\n");
}

KERNEL_TEST(test_strings_are_compared_and_matched)
{
	static const char *const cases[][2] = {
		{ "text == \"/etc/passwd\"", "100" },
		{ "text != \"\"", "350" },
		{ "text == \"a;b\"", "127" },
		{ "text ~ \"/usr/*\"", "123" },
		{ "text ~ \"*.so\"", "-5" },
		{ "text ~ \"*/lib*/*\"", "-5" },
		{ "text ~ \"?;?\" || text ~ \"\"", "128" },
		{ "text ~ \"/usr/*b*lib\"", "128" },
		{ "text == text && $comm == \"asked\" && $function ~ \"m*\" && text != $comm",
		  "351" },
	};
	const char *specs[ARRAY_SIZE(cases) + 1] = {};
	struct trace *trace;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		specs[i] = in("asked", formatted("measure sum(number) if %s", cases[i][0]));
	trace = asking(specs);
	play(trace, "");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_text(formatted("%s:%s", cases[i][0], totals_of(trace, i)),
			    formatted("%s: sum=%s\n", cases[i][0], cases[i][1]));
}

static void check_styles(const struct graft_sample *sample)
{
	static const char *const texts[] = {
		"{colour=GREEN, label=\"box\", small=-3, at={x=1, y=-2}, weights=<0a000000000000001400000000000000"
		"1e00000000000000>}",
		"127.0.0.1:443"
	};
	const struct graft_site *site = sample->site;
	char text[200];

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		graft_value__text(graft_site__value(site, i), sample->numbers[i], sample->data[i],
				  text, sizeof(text));
		assert_text(text, texts[i]);
	}
	ck_assert_int_eq(graft_value__human_format(graft_site__value(site, 2)),
			 GRAFT_FORMAT_SYMBOL);
	ck_assert(sample->numbers[3] == 2 && !memcmp(sample->data[3], "one\0two", 8));
	ck_assert(sample->numbers[4] == 2 && !memcmp(sample->data[4], "bo", 2));
	ck_assert_int_eq(graft_value__format(graft_site__value(site, 5)), GRAFT_FORMAT_HEX);
	assert_text(sample->data[5], "one");
	ck_assert_uint_eq(sample->failed | sample->cut, 0);
}

KERNEL_TEST(test_values_are_shown_as_a_person_wants_them)
{
	struct trace *trace = asking(SPECS(in(
		"asked",
		"look (*item) peer callback words:ustrings item->label:bytes(index) words[0] (-2):errno (9):signal")));

	trace->inspect = check_styles;
	assert_matches(play(trace, ""), "=-ENOENT .*=SIGKILL$");
}

KERNEL_TEST(test_expressions_reach_through_pointers_and_casts)
{
	struct trace *trace = asking(SPECS(
		in("asked",
		   "look w=(((struct item *)opaque)->weights[index]) n=(&item->weights[2] - item->weights) s=(sizeof(struct item)) $3 "
		   "if w == 30 && item->colour == GREEN && item->small < 0 && ((struct sockaddr_in *)peer)->sin_addr == 127.0.0.1 && "
		   "((struct sockaddr_in *)peer)->sin_port == 443 && $task->tgid == $pid && $ppid > 0 && $uid == 0"),
		in("asked", "asked:request word=$1:ustring $2")));

	assert_text(play(trace, ""), "look w=30 n=2 s=48 3=2\nrequest word=\"one\" 2=-2\n");
}

KERNEL_TEST(test_a_return_has_its_own_calls_values)
{
	struct trace *trace = asking(SPECS(
		in("asked", "factorial%return n $retval twice=$start(2 * n) if $latency > 0")));

	assert_text(
		play(trace, ""),
		"factorial n=1 retval=1 twice=2\nfactorial n=2 retval=2 twice=4\nfactorial n=3 retval=6 twice=6\nfactorial n=4 retval=24 twice=8\n");
}

KERNEL_TEST(test_calls_that_outnumber_the_seats_keep_their_values)
{
	struct trace *trace = asking(SPECS(in("asked", "factorial%return count() sum(n)")));

	play(trace, "deep");
	assert_text(totals_of(trace, 0), " count=2500 sum=3126250\n");
}

KERNEL_TEST(test_a_kernel_return_has_them_by_every_way)
{
	for (enum graft_probe_api api = GRAFT_PROBE_API_AUTO; api <= GRAFT_PROBE_API_TRACEFS; api++)
		assert_text(
			trace_call(
				trace_specs(
					SPECS("null_lseek%return offset file->f_flags:u8 $retval if $latency < 10s"),
					api),
				seek_null),
			"null_lseek offset=4242 f_flags=2 retval=0\n");
	assert_contains(trace_call(asking(SPECS("e=*_lseek%return $2")), seek_null), "e 2=4242\n");
}

KERNEL_TEST(test_a_span_ends_once_and_in_any_thread)
{
	struct trace *trace = asking(SPECS(
		in("asked",
		   "begin[id] => finish[job] job $start(name) late=($latency >= 50ms) moved=($start($tid) != $tid)"),
		in("asked", "unfinished=yes;begin[id] => finish[job] sum(id) hist(id) by $comm"),
		in("asked", "unfinished=yes;begin[id] => finish[job] name"),
		in("asked", "begin => begin sum(id - $start(id))")));

	assert_matches(
		play(trace, "jobs"),
		"^begin job=1 name=\"job1\" late=. moved=0\nbegin job=2 name=\"job2\" late=1 moved=1\n$");
	assert_text(totals_of(trace, 1), "<asked> sum=7 hist=[2,4)1[4,8)1\n");
	assert_text(totals_of(trace, 2), "<job3> count=1\n<job4> count=1\n");
	assert_text(totals_of(trace, 3), " sum=3\n");
}

KERNEL_TEST(test_each_side_of_a_span_may_list_points)
{
	struct trace *trace = asking(SPECS(
		in("asked",
		   "e=look[index],measure[number] => measure[number - 127],factorial[n] $function "
		   "from=$start($function) size=$start($function == \"look\" ? item->weights[1] : number)"),
		in("asked",
		   "factorial%return[n] => factorial%return[n - 1] sum(n - $start(n) + 10 * n)"),
		in("asked",
		   "measure,look,factorial count() if $function == \"look\" && $6 || $function != \"factorial\" && $2 == 0")));

	assert_text(play(trace, ""), "e function=measure from=measure size=0\n"
				     "e function=measure from=measure size=1\n"
				     "e function=factorial from=look size=20\n");
	assert_text(totals_of(trace, 1), " sum=93\n");
	assert_text(totals_of(trace, 2), " count=1\n");
}

KERNEL_TEST(test_a_word_that_may_be_negative_is_no_quantity_without_a_cast)
{
	struct trace *trace = asking(
		SPECS(in("asked.bare", "take sum($1)"), in("asked.bare", "take max(2 * $1 + 1)"),
		      in("asked.bare", "take count() if $1 > 100"),
		      in("asked.bare", "take sum((int)$1) sum($1 & 1) if $1 != 0"),
		      in("asked.bare", "take next=($1 + 1) if $1 == 7")));

	assert_text(trace_shell(trace, formatted("exec %s offers", target("trace/asked.bare"))),
		    "take next=0x8\n");
	assert_text(totals_of(trace, 0), " sum=307\n");
	assert_text(totals_of(trace, 1), " max=601\n");
	assert_text(totals_of(trace, 2), " count=1\n");
	assert_text(totals_of(trace, 3), " sum=306 sum=2\n");
	for (size_t i = 0; i < 4; i++)
		ck_assert_uint_eq(left_out_of(trace, i).unfetched, i < 3);
}

TEST(test_a_caller_that_cannot_be_known_is_refused)
{
	if (HOST_IS_BIG_ENDIAN || sizeof(long) != 8)
		skip_test("the program's USDTs have another word size or byte order");
	assert_matches(refusal_of(in("asked", "asked:request $caller"), EINVAL),
		       "only at a function's entry.*\\$ustack has the whole call chain");
}

TEST(test_an_index_into_a_chain_is_refused_in_favour_of_the_caller)
{
	assert_contains(refusal_of(in("asked", "measure count() by $ustack[1]"), EINVAL),
			"write $caller");
}

KERNEL_TEST(test_points_of_several_kinds_make_one_query)
{
	struct trace *trace =
		asking(SPECS("syscalls:sys_e*_lseek,null_lseek count() by $function",
			     "syscalls:sys_enter_lseek => null_lseek%return $start(offset) $retval",
			     "raw_syscalls:sys_enter count() by id:syscall if args[1] == 4242"));

	assert_text(trace_call(trace, seek_null), "sys_enter_lseek offset=4242 retval=0\n");
	assert_text(
		totals_of(trace, 0),
		"<syscalls:sys_enter_lseek> count=1\n<syscalls:sys_exit_lseek> count=1\n<null_lseek> count=1\n");
	assert_contains(totals_of(trace, 2), "<lseek> count=1\n");
}

static int add_up(void *context, const struct graft_total *total)
{
	uint64_t *sums = context;

	sums[0] += total->count;
	sums[1] += total->aggregates[0].number;
	sums[2] = MAX(sums[2], total->aggregates[1].number);
	return 0;
}

KERNEL_TEST(test_totals_lose_nothing_when_they_are_reset_under_load)
{
	LIBBPF_OPTS(graft_probe_opts, options, .samples = true, .reset_totals = true);
	struct trace *trace = trace_object(object_of(
		SPECS("syscalls:sys_enter_lseek sum(offset) max(offset) by (offset % 3) if $comm == \"asked\""),
		&options));
	struct process *flood = start_program(target("trace/asked"), "flood");
	uint64_t sums[3] = {};
	siginfo_t ended;

	do {
		ended.si_pid = 0;
		ck_assert_int_eq(waitid(P_PID, flood->pid, &ended, WEXITED | WNOHANG | WNOWAIT), 0);
		ck_assert_int_eq(graft_program__totals(nth_program(trace, 0), add_up, sums), 0);
	} while (!ended.si_pid);
	assert_text(formatted("%" PRIu64 " %" PRIu64 " %" PRIu64, sums[0], sums[1], sums[2]),
		    "10000 25005000 5000");
	assert_text(totals_of(trace, 0), "");
}

KERNEL_TEST(test_what_finds_no_room_is_counted)
{
	LIBBPF_OPTS(graft_probe_opts, options, .scope = GRAFT_SCOPE_FOLLOWED, .samples = true,
		    .table_size = 1);
	struct trace *trace =
		trace_object(object_of(SPECS(in("asked", "measure count() by number"),
					     in("asked", "measure[number] => finish[job]")),
				       &options));

	play(trace, "");
	assert_text(totals_of(trace, 0), "<-5> count=1\n");
	ck_assert_uint_eq(left_out_of(trace, 0).keys, 5);
	ck_assert_uint_eq(left_out_of(trace, 1).spans, 2);
}

static void seek_and_ask_for_a_session(void)
{
	seek_null();
	for (int i = 0; i < 3; i++)
		getsid(0);
}

KERNEL_TEST(test_a_chain_that_finds_no_room_is_counted)
{
	LIBBPF_OPTS(graft_probe_opts, options, .scope = GRAFT_SCOPE_FOLLOWED, .samples = true,
		    .table_size = 1);
	struct trace *trace = trace_object(
		object_of(SPECS(SYSCALL_PREFIX "lseek," SYSCALL_PREFIX "getsid count() by $kstack"),
			  &options));

	trace_call(trace, seek_and_ask_for_a_session);
	ck_assert_uint_eq(left_out_of(trace, 0).stacks, 3);
	ck_assert_uint_eq(left_out_of(trace, 0).unfetched, 0);
}

static int check_chain(void *context, const struct graft_total *total)
{
	LIBBPF_OPTS(graft_stack, stack);

	ck_assert_int_eq(
		graft_program__stack(total->prog, total->keys[0], total->numbers[0], &stack), 0);
	ck_assert_uint_gt(stack.cnt, 0);
	ck_assert_int_gt(stack.pid, 0);
	/* A sample can fall into code that has no unwind table, such as arm64's vDSO. */
	*(uint64_t *)context += stack.cut ? 0 : total->count;
	return 0;
}

KERNEL_TEST(test_a_profile_samples_call_chains)
{
	struct trace *trace =
		asking(SPECS("profile:199hz count() by $ustack if $comm == \"spinning\"",
			     "profile:page-faults/1 count()"));
	uint64_t samples = 0;

	play(trace, "spin");
	ck_assert_int_eq(graft_program__totals(nth_program(trace, 0), check_chain, &samples), 0);
	ck_assert_uint_gt(samples, 5);
	assert_matches(totals_of(trace, 1), "^ count=[1-9][0-9]+$");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests the values that handlers written in C receive, and the hits and misses that links count. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <bpf/bpf.h>

#include "trace/rig.h"
#include "support/objects.h"

struct seen {
	long calls, err, values[12];
	char text[256];
};

static struct bpf_object *object;
static volatile struct seen *seen;

static struct bpf_program *opened(const char *name, const char *spec)
{
	struct bpf_program *program;

	object = opened_fixture("trace/handlers", NULL);
	program = enable_only(object, name);
	seen = bpf_map__initial_value(map_in(object, ".bss"), &(size_t){ 0 });
	if (spec)
		ck_assert_int_eq(graft_program__set_spec(program, spec), 0);
	return program;
}

static struct bpf_link *running(const char *name, const char *spec)
{
	struct bpf_program *program = opened(name, spec);

	ck_assert_msg(!bpf_object__load(object), "%s", graft_last_error());
	return attached(program);
}

KERNEL_TEST(test_a_handler_runs_only_where_its_condition_holds)
{
	struct bpf_link *link = running(
		"keep",
		"count=yes;null_lseek%return offset $retval if offset == 4242 && $comm != \"\"");

	lseek(open("/dev/null", O_RDONLY), 1, SEEK_SET);
	seek_null();
	ck_assert(seen->calls == 1 && seen->values[0] == 4242 && !seen->err);
	ck_assert_uint_eq(counts_of(link).hits, 1);
}

KERNEL_TEST(test_a_section_hands_its_values_to_the_handler)
{
	struct bpf_link *link = running("keep", NULL);
	int event;

	seek_null();
	ck_assert_int_eq(seen->err, 0);
	ck_assert_int_eq(seen->values[0] & 3, 3);
	ck_assert_int_eq(seen->values[1], 4242);
	ck_assert_int_eq(seen->values[2], SEEK_CUR);
	ck_assert_uint_eq(counts_of(link).hits, 1);
	ck_assert_int_eq(graft_link__perf_fds(link, &event, 1), 1);
	assert_contains(shell("readlink /proc/%d/fd/%d", getpid(), event), "perf_event");
	ck_assert_int_eq(tracefs_probes(), 0);
}

KERNEL_TEST(test_a_bad_pointer_sets_its_values_bit)
{
	running("keep", "null_lseek orig file->f_op->owner->state offset");
	seek_null();
	ck_assert_int_eq(seen->err, 2);
	ck_assert_int_eq(seen->values[1], 0);
	ck_assert_int_eq(seen->values[2], 4242);
}

KERNEL_TEST(test_a_string_is_a_terminated_copy_with_zeros_after_it)
{
	char path[400] = {};

	running("keep_text", formatted("pid=%d;do_sys_openat2 dfd filename:ustring", getpid()));
	ck_assert_int_lt(openat(77, memset(path, 'x', sizeof(path) - 1), O_RDONLY), 0);
	ck_assert_uint_eq(strlen((char *)seen->text), 255);
	ck_assert_int_lt(openat(77, strcpy(path, "short"), O_RDONLY), 0);
	ck_assert_mem_eq((char *)seen->text, (char[256]){ "short" }, 256);
	ck_assert_int_eq(seen->values[0], 77);
	ck_assert_int_lt(openat(77, (char *)8, O_RDONLY), 0);
	ck_assert_int_eq(seen->err, 2);
	ck_assert_int_eq(seen->text[0], 0);
}

KERNEL_TEST(test_a_user_probes_handler_gives_its_frame_back)
{
	const char *program = target("trace/shapes");
	struct bpf_link *link =
		running("keep_text",
			formatted("count=yes;exec=%s;inspect small item->text:string", program));

	shell("for i in $(seq 40); do %s 2; done", program);
	assert_text((char *)seen->text, "hello");
	ck_assert_uint_eq(counts_of(link).hits, 80);
}

KERNEL_TEST(test_an_array_holds_more_than_three_values)
{
	running("keep_array", NULL);
	seek_null();
	ck_assert_int_eq(seen->err, 0);
	ck_assert_int_eq(seen->values[1], 4242);
	ck_assert_int_eq(seen->values[11], 0);
	assert_text((char *)seen->text, "null");
}

KERNEL_TEST(test_a_handler_that_leaves_out_the_error_bits_is_refused)
{
	static const char *const handlers[] = { "shifted_by_name", "shifted_by_width" };

	for (size_t i = 0; i < 2; i++) {
		opened(handlers[i], NULL);
		clear_log();
		assert_fails(bpf_object__load(object), EINVAL);
		assert_warning(handlers[i], "put 'int err' before it");
	}
}

KERNEL_TEST(test_a_return_handler_can_call_subprograms)
{
	running("on_return", NULL);
	seek_null();
	ck_assert_int_eq(seen->calls, 42);
}

static void seek_on_each_cpu(void)
{
	for (int cpu = 0; cpu < 2; cpu++) {
		move_to_cpu(cpu);
		seek_null();
		lseek(open("/dev/null", O_RDWR), 1, SEEK_CUR);
	}
}

static unsigned int cpus_seen;

static void check_sample(const struct graft_sample *sample)
{
	cpus_seen |= 1U << sample->cpu;
	ck_assert_uint_eq(sample->pid, sample->tid);
	assert_text(sample->comm, "tests");
	ck_assert_uint_ge(sample->kernel_stack_cnt, 3);
	ck_assert_uint_ge(sample->user_stack_cnt, 1);
	ck_assert_int_eq(sample->user_stack[0].status, BPF_STACK_BUILD_ID_VALID);
}

static size_t samples_from(const char *fixture_name, const char *name)
{
	LIBBPF_OPTS(graft_probe_opts, options, .scope = GRAFT_SCOPE_FOLLOWED, .samples = true,
		    .kernel_stack = true, .user_stack = true);
	struct trace *trace;

	object = opened_fixture(fixture_name, NULL);
	enable_only(object, name);
	ck_assert_int_eq(graft_object__set_probe_opts(object, &options), 0);
	trace = trace_object(object);
	trace->inspect = check_sample;
	cpus_seen = 0;
	seek_null();
	trace_call(trace, seek_on_each_cpu);
	ck_assert_uint_eq(cpus_seen, 3);
	return trace->count;
}

KERNEL_TEST(test_a_result_other_than_zero_is_a_sample_on_any_cpu)
{
	ck_assert_uint_eq(samples_from("trace/handlers.bare", "filter"), 2);
	ck_assert_uint_eq(samples_from("trace/handlers", "greedy"), 2);
	ck_assert_uint_eq(samples_from("trace/handlers", "plain"), 4);
}

KERNEL_TEST(test_an_optional_program_does_not_sink_its_object)
{
	struct bpf_program *program = opened("keep", NULL),
			   *hopeless = program_in(object, "hopeless");

	bpf_program__set_autoload(hopeless, true);
	ck_assert_int_eq(graft_program__set_optional(hopeless, true), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_no_warning();
	assert_matches(logged_notices(), "prog 'hopeless': cannot probe .* it is optional");
	ck_assert(graft_program__optional(hopeless));
	ck_assert_int_lt(bpf_program__fd(hopeless), 0);
	ck_assert_int_ge(bpf_program__fd(program), 0);
}

static const char *const seekers[] = { "noop_llseek", "null_lseek", "default_llseek", "seq_lseek" };

KERNEL_TEST(test_a_list_of_functions_is_attached_and_detached_in_one_call)
{
	struct bpf_program *program = opened("many", NULL);
	struct graft_counts counts[4] = { { .sz = sizeof(*counts) } };
	struct bpf_link *link;
	int descriptors;

	ck_assert_int_eq(bpf_object__load(object), 0);
	descriptors = open_descriptors();
	link = graft_program__attach_functions(program, seekers, 4, NULL);
	ck_assert_msg(link, "%s", graft_last_error());
	seek_null();
	ck_assert_int_eq(seen->calls, 1);
	ck_assert_int_eq(graft_link__perf_fds(link, NULL, 0), !kernel_has_option("FPROBE"));
	ck_assert_int_eq(graft_link__site_counts(link, counts, 4), 4);
	ck_assert_int_eq(counts[1].hits_known, !kernel_has_option("FPROBE"));
	ck_assert_uint_eq(counts[1].hits, counts[1].hits_known);
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	seek_null();
	ck_assert_int_eq(seen->calls, 1);
	assert_descriptors(descriptors);
	ck_assert_int_eq(tracefs_probes(), 0);
}

KERNEL_TEST(test_one_bad_name_undoes_a_whole_list)
{
	const char *const names[] = { seekers[0], seekers[1], "vfs_wirte", seekers[2] };
	struct bpf_program *program = opened("plain", NULL);
	int descriptors;

	ck_assert_int_eq(bpf_object__load(object), 0);
	descriptors = open_descriptors();
	for (enum graft_probe_api api = GRAFT_PROBE_API_PMU; api <= GRAFT_PROBE_API_TRACEFS;
	     api++) {
		LIBBPF_OPTS(graft_functions_opts, options, .api = api);

		ck_assert_ptr_null(graft_program__attach_functions(program, names, 4, &options));
		assert_warning("vfs_wirte", "did you mean 'vfs_write'?");
	}
	assert_descriptors(descriptors);
	ck_assert_int_eq(tracefs_probes(), 0);
}

KERNEL_TEST(test_a_plain_links_hits_are_known_while_statistics_are_on)
{
	struct bpf_link *link;
	int statistics;

	need_kernel(5, 15, "links to perf events, which lead to their programs");
	link = running("plain", NULL);
	ck_assert(!counts_of(link).hits_known);
	statistics = bpf_enable_stats(BPF_STATS_RUN_TIME);
	seek_null();
	close(statistics);
	ck_assert_uint_eq(counts_of(link).hits, 1);
	ck_assert_int_eq(counts_of(link).probe_misses_known, kernel_at_least(6, 12));
	ck_assert_int_eq(counts_of(link).recursion_misses_known, kernel_at_least(6, 12));
}

KERNEL_TEST(test_a_probe_inside_another_is_a_miss)
{
	struct bpf_link *by_pmu = counting("copy_from_user_nofault", GRAFT_PROBE_API_PMU);
	struct bpf_link *by_text = counting("copy_from_user_nofault", GRAFT_PROBE_API_TRACEFS);

	/*
	 * Two probes that ftrace serves do not even see each other, so the outer one is further in.
	 */
	running("nesting",
		formatted("null_lseek+%d", BY_ARCHITECTURE(kernel_at_least(6, 12) ? 9 : 5, 12)));
	for (int i = 0; i < 3; i++)
		seek_null();
	ck_assert_uint_eq(counts_of(by_text).hits, 0);
	ck_assert_uint_eq(counts_of(by_text).probe_misses, 3);
	ck_assert_int_eq(counts_of(by_pmu).probe_misses_known, kernel_at_least(6, 12));
	ck_assert_uint_eq(counts_of(by_pmu).probe_misses, kernel_at_least(6, 12) ? 3 : 0);
}

KERNEL_TEST(test_a_probe_inside_another_program_is_a_recursion_miss)
{
	struct bpf_link *link = counting("copy_from_user_nofault", GRAFT_PROBE_API_PMU);

	running("nesting", formatted("raw_syscalls:sys_enter if id == %d", SYS_lseek));
	for (int i = 0; i < 3; i++)
		seek_null();
	ck_assert_uint_eq(counts_of(link).hits, 0);
	ck_assert_int_eq(counts_of(link).recursion_misses_known, kernel_at_least(6, 12));
	ck_assert_uint_eq(counts_of(link).recursion_misses, kernel_at_least(6, 12) ? 3 : 0);
}

/* A kretprobe tracks only `maxactive` calls of a function at once: here ten or a few more. */
KERNEL_TEST(test_calls_beyond_maxactive_are_misses)
{
	struct bpf_link *link = counting(SYSCALL_PREFIX "flock%return", GRAFT_PROBE_API_TRACEFS);
	const char *path = temp_text("lock", "");
	int holder = open(path, O_RDONLY);

	ck_assert_int_eq(flock(holder, LOCK_EX), 0);
	for (int i = 0; i < 40; i++) {
		if (!fork()) {
			close(holder);
			_exit(flock(open(path, O_RDONLY), LOCK_SH));
		}
	}
	shell("until [ $(grep -c -e '->' /proc/locks) = 40 ]; do sleep 0.05; done");
	close(holder);
	while (wait(NULL) > 0)
		;
	ck_assert_uint_gt(counts_of(link).probe_misses, 0);
	ck_assert_uint_eq(counts_of(link).hits + counts_of(link).probe_misses, 1 + 40);
}

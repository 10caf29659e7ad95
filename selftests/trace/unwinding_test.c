/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests unwinding user stacks: that generated code learns chains, and that totals stay exact. */
#include <inttypes.h>
#include <sched.h>
#include <sys/mount.h>

#include "base/compiler.h"
#include "trace/rig.h"

static struct graft_symbolizer *symbolizer;

static void free_symbolizer(void *unused maybe_unused)
{
	graft_symbolizer__free(symbolizer);
}

static struct trace *unwinding(const char *spec, enum graft_scope scope)
{
	LIBBPF_OPTS(graft_probe_opts, options, .scope = scope, .samples = true,
		    .reset_totals = true);

	options.symbolizer = symbolizer = graft_symbolizer__new();
	at_test_end(free_symbolizer, NULL);
	ck_assert_int_eq(graft_symbolizer__watch(symbolizer, -1), 0);
	return trace_object(object_of(SPECS(spec), &options));
}

struct sums {
	uint64_t totals, whole, cut, most_frames, sum;
};

static int add_up(void *context, const struct graft_total *total)
{
	LIBBPF_OPTS(graft_stack, stack);
	struct sums *sums = context;

	ck_assert_int_eq(
		graft_program__stack(total->prog, total->keys[0], total->numbers[0], &stack), 0);
	/*
	 * A profile can catch a process before exec has loaded its code, or after exit has dropped
	 * it.
	 */
	ck_assert(!stack.cnt || stack.pid > 0);
	sums->totals++;
	*(stack.cut ? &sums->cut : &sums->whole) += total->count;
	sums->most_frames = MAX(sums->most_frames, stack.cnt);
	sums->sum += total->aggregates[0].number;
	return 0;
}

static struct sums sums_of(const struct trace *trace)
{
	struct sums sums = {};

	ck_assert_int_eq(
		graft_program__totals(bpf_object__next_program(trace->object, NULL), add_up, &sums),
		0);
	return sums;
}

/* The count is volatile, as an unrolled loop would make its calls from several places. */
static __attribute__((noinline)) void seek_times(volatile int count)
{
	while (count--)
		seek_null();
}

/* Each round's hits come from one place, and only the first round's stacks are copied. */
KERNEL_TEST(test_a_chain_that_is_known_needs_no_copy_and_shares_its_total)
{
	struct trace *trace =
		unwinding("syscalls:sys_enter_lseek sum(offset) by $ustack if offset == 4242",
			  GRAFT_SCOPE_ALL);
	struct sums sums;

	for (volatile int round = 0; round < 2; round++) {
		seek_times(10);
		ck_assert_int_eq(graft_object__unwind(trace->object), round ? 0 : 2 * 10);
	}
	sums = sums_of(trace);
	assert_text(
		formatted("%" PRIu64 " %" PRIu64 " %" PRIu64, sums.totals, sums.whole, sums.sum),
		"1 20 84840");
	ck_assert_uint_eq(sums_of(trace).totals, 0);
}

KERNEL_TEST(test_a_hit_whose_stack_finds_no_room_still_counts)
{
	enum { HITS = 60000 };
	struct trace *trace = unwinding(
		"syscalls:sys_enter_lseek count() by $ustack if offset == 4242", GRAFT_SCOPE_ALL);
	struct sums sums;

	seek_times(HITS);
	sums = sums_of(trace);
	ck_assert(sums.whole && sums.cut);
	ck_assert_uint_eq(sums.whole + sums.cut, HITS);
}

/* As libc starts and exits, the frame pointer leads in circles, which would give 127 frames. */
KERNEL_TEST(test_a_profile_of_processes_that_start_and_exit_has_no_false_frames)
{
	struct trace *trace = unwinding("profile:499hz count() by $ustack if $comm == \"asked\"",
					GRAFT_SCOPE_FOLLOWED);
	struct sums sums;

	trace_shell(trace, formatted("for scene in $(seq 20) spin; do %s $scene; done",
				     target("trace/asked")));
	sums = sums_of(trace);
	ck_assert_uint_gt(sums.whole, 5);
	ck_assert_uint_lt(sums.most_frames, 32);
}

static const struct bpf_stack_build_id *frames[2];
static size_t frame_counts[2], samples_seen;
static bool is_cut;
static pid_t sampled;

static void keep_chain(const struct graft_sample *sample)
{
	ck_assert_uint_lt(samples_seen, ARRAY_SIZE(frames));
	frames[samples_seen] = sample->user_stack;
	frame_counts[samples_seen++] = sample->user_stack_cnt;
	ck_assert(!sample->kernel_stack_cut);
	is_cut |= sample->user_stack_cut;
	sampled = (pid_t)sample->pid;
}

/* The functions of a chain that was kept, outermost first, as a new symbolizer names them. */
static const char *functions_of(size_t index, const char *program)
{
	const char *text = "";

	symbolizer = graft_symbolizer__new();
	ck_assert_int_eq(graft_symbolizer__add_mapping(symbolizer, sampled, 0, 1, 0, program), 0);
	for (size_t i = 0; i < frame_counts[index]; i++) {
		struct bpf_stack_build_id entry = frames[index][i];
		LIBBPF_OPTS(graft_frame, frame);

		entry.offset -= i > 0;
		ck_assert_int_eq(graft_symbolizer__user_frame(symbolizer, sampled, &entry, &frame),
				 0);
		text = formatted("%s;%s", frame.function ?: "?", text);
	}
	free_symbolizer(NULL);
	return text;
}

static void sample_without_symbolizer(const char *program)
{
	LIBBPF_OPTS(graft_probe_opts, options, .scope = GRAFT_SCOPE_FOLLOWED, .samples = true,
		    .user_stack = true);
	struct trace *trace =
		trace_object(object_of(SPECS(formatted("exec=%s;inner", program)), &options));

	trace->inspect = keep_chain;
	samples_seen = 0;
	trace_shell(trace, program);
	ck_assert_uint_eq(samples_seen, 2);
}

/* The program has exited before its samples are read. */
KERNEL_TEST(test_samples_have_whole_chains_without_a_symbolizer_in_the_options)
{
	static const char *const names[] = { "trace/callers", "trace/callers.framed",
					     "trace/callers.anonymous" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		sample_without_symbolizer(target(names[i]));
		assert_matches(functions_of(0, target(names[i])), "^_start;.*;main;outer;inner;$");
		assert_matches(functions_of(1, target(names[i])), "^_start;.*;main;inner;$");
		ck_assert(!is_cut);
	}
}

KERNEL_TEST(test_without_btf_a_chain_has_only_its_certain_frame)
{
	const char *program = target("trace/callers");
	struct trace *trace;
	struct sums sums;

	ck_assert_int_eq(unshare(CLONE_NEWNS), 0);
	ck_assert_int_eq(mount("none", "/sys/kernel/btf", "tmpfs", 0, NULL), 0);
	trace = unwinding(formatted("exec=%s;inner count() by $ustack", program),
			  GRAFT_SCOPE_FOLLOWED);
	trace_shell(trace, program);
	sums = sums_of(trace);
	sample_without_symbolizer(program);
	ck_assert(frame_counts[0] == 1 && frame_counts[1] == 1 && is_cut);
	assert_text(formatted("%" PRIu64 " %" PRIu64 " %" PRIu64, sums.whole, sums.cut,
			      sums.most_frames),
		    "0 2 1");
}

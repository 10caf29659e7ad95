/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests unwinding user stacks: that generated code learns chains, and that totals stay exact. */
#include <inttypes.h>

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

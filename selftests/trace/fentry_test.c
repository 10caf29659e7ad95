/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests when fentry and fexit are used in place of a kprobe, and that the output is the same. */
#include <bpf/bpf.h>
#include <fcntl.h>

#include "kernel/preemption.h"
#include "trace/rig.h"
#include "trace/runtime/state.h"

static void need_trampolines(void)
{
	need_kernel(5, 12, "trampolines that guard against recursion");
	need_kernel_option("DYNAMIC_FTRACE_WITH_DIRECT_CALLS");
}

static bool has_trampoline(const struct bpf_link *link)
{
	struct bpf_link_info info = {};
	__u32 size = sizeof(info);

	return !bpf_link_get_info_by_fd(bpf_link__fd(link), &info, &size) &&
	       (info.type == BPF_LINK_TYPE_TRACING || info.type == BPF_LINK_TYPE_TRACING_MULTI);
}

static void look_and_seek(void)
{
	char path[] = "/no/such/file"; /* on a page that is present */

	if (access(path, F_OK))
		seek_null();
}

KERNEL_TEST(test_a_trampoline_gives_what_a_kprobe_does)
{
	const char *const *specs =
		SPECS("null_lseek file->f_flags:u8 offset orig", "r=null_lseek%return $retval",
		      "do_faccessat dfd filename:ustring", "o=do_faccessat%return $retval:s8");
	struct trace *quick, *slow;
	const char *output;

	need_trampolines();
	slow = trace_specs(specs, GRAFT_PROBE_API_PMU);
	output = trace_call(slow, look_and_seek);
	assert_contains(output, "do_faccessat dfd=-100 filename=\"/no/such/file\"\no retval=-2\n");
	assert_contains(output, "null_lseek f_flags=2 offset=4242 orig=1\nr retval=0\n");
	quick = trace_specs(specs, GRAFT_PROBE_API_AUTO);
	assert_text(trace_call(quick, look_and_seek), output);
	for (size_t i = 0; specs[i]; i++) {
		ck_assert_msg(has_trampoline(quick->links[i]), "%s", specs[i]);
		ck_assert(!has_trampoline(slow->links[i]));
		ck_assert_uint_eq(counts_of(quick->links[i]).hits, counts_of(slow->links[i]).hits);
		ck_assert(counts_of(quick->links[i]).recursion_misses_known);
	}
}

KERNEL_TEST(test_a_pattern_takes_a_multi_link_where_the_kernel_has_those)
{
	struct trace *trace;

	need_kernel(7, 3, "tracing multi links");
	trace = trace_specs(SPECS("e=*_lseek $2", "r=n*_l*seek%return $2 $retval"),
			    GRAFT_PROBE_API_AUTO);
	trace->names_sites = true;
	assert_matches(trace_call(trace, seek_null),
		       "^null_lseek\\+0 2=4242\nnull_lseek%return 2=4242 retval=0$");
	ck_assert(has_trampoline(trace->links[0]));
	ck_assert(counts_of(trace->links[0]).probe_misses_known);
}

KERNEL_TEST(test_what_needs_registers_stays_a_kprobe)
{
	LIBBPF_OPTS(graft_probe_opts, chains, .samples = true, .kernel_stack = true);
	const char *named = BY_ARCHITECTURE("null_lseek %si", "null_lseek %x1");

	ck_assert(!has_trampoline(counting(named, GRAFT_PROBE_API_AUTO)));
	ck_assert(!has_trampoline(trace_object(object_of(SPECS("null_lseek"), &chains))->links[0]));
	ck_assert(!has_trampoline(counting("m_show", GRAFT_PROBE_API_AUTO)));
}

/* A trampoline itself calls this function. */
KERNEL_TEST(test_a_kprobe_takes_over_where_the_kernel_refuses_a_trampoline)
{
	need_trampolines();
	ck_assert(!has_trampoline(counting("migrate_disable%return", GRAFT_PROBE_API_AUTO)));
	assert_text(logged_warnings(), "");
}

KERNEL_TEST(test_a_kernel_that_preempts_everything_gets_kprobes)
{
	DIAG(diag);

	need_trampolines();
	need_kernel_option("PREEMPT_DYNAMIC");
	shell("mountpoint -q /sys/kernel/debug || mount -t debugfs none /sys/kernel/debug; "
	      "cd /sys/kernel/debug/sched && sed 's/.*(\\(.*\\)).*/\\1/' preempt >/tmp/model && "
	      "echo full >preempt");
	bool is_taken = has_trampoline(counting("null_lseek", GRAFT_PROBE_API_AUTO));

	shell("cat /tmp/model >/sys/kernel/debug/sched/preempt");
	ck_assert(!is_taken);
	ck_assert_int_eq(kernel_preempts_fully(&diag), 0);
}

/*
 * The ring buffer releases its lock through the probed function, so writing a second sample there
 * would deadlock. On arm64 that function is inlined.
 */
KERNEL_TEST(test_a_probe_inside_the_writing_of_a_sample_does_not_wait_for_it)
{
	struct trace *trace =
		trace_specs(SPECS("null_lseek", BY_ARCHITECTURE("_raw_spin_unlock_irqrestore",
								"arch_irq_work_raise")),
			    GRAFT_PROBE_API_AUTO);

	assert_matches(trace_call(trace, seek_null), "^null_lseek$");
}

TEST(test_extremes_take_no_shortcut_before_the_kernel_can_exchange)
{
	struct aggregate aggregates[] = { { .kind = GRAFT_AGGREGATE_SUM },
					  { .kind = GRAFT_AGGREGATE_MIN } };
	struct specification query = { .aggregates = aggregates, .aggregate_count = 2 };

	ck_assert(shortcut_may_lose_update(&query, LINUX(5, 17)));
	ck_assert(!shortcut_may_lose_update(&query, LINUX(5, 18)));
	query.aggregate_count = 1;
	ck_assert(!shortcut_may_lose_update(&query, LINUX(5, 17)));
}

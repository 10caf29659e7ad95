/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs attach to what their sections name, and count each event once. */
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "attach/rig.h"
#include "support/objects.h"

static void assert_each_counts_once(const char *names)
{
	load_hook(names);
	for (char *rest = formatted("%s", names); rest;) {
		const char *name = strsep(&rest, " ");
		long hits = hits_of(bpf_program__attach(program(name)));

		ck_assert_msg(hits == 1, "'%s' had %ld hits", name, hits);
	}
	assert_no_warning();
}

static void assert_attempted(enum bpf_attach_type type)
{
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.attach_type, type);
}

KERNEL_TEST(test_probes_attach_by_section)
{
	assert_each_counts_once("kprobe kretprobe ksyscall kretsyscall uprobe uretprobe");
}

KERNEL_TEST(test_a_sleepable_uprobe_attaches_by_section)
{
	need_kernel(6, 0, "sleepable uprobes");
	assert_each_counts_once("uprobe_sleepable");
}

KERNEL_TEST(test_tracepoints_attach_by_section)
{
	assert_each_counts_once("tp raw_tp tp_btf");
}

KERNEL_TEST(test_trampolines_attach_by_section)
{
	assert_each_counts_once("fentry fexit fmod_ret lsm");
}

/* A kernel that knows the attach type may yet be built without it. */
static void assert_lacks_fprobe(const struct bpf_program *prog, bool is_known, const char *version)
{
	assert_refused(bpf_program__attach(prog), is_known ? EOPNOTSUPP : EINVAL, "CONFIG_FPROBE",
		       formatted("came with Linux %s", version));
}

KERNEL_TEST(test_multi_kprobes_attach_by_section)
{
	if (kernel_has_option("FPROBE"))
		assert_each_counts_once("kprobe_multi kretprobe_multi");
	else
		assert_lacks_fprobe(load_hook("kprobe_multi"), kernel_at_least(5, 18), "5.18");
	assert_attempted(BPF_TRACE_KPROBE_MULTI);
}

KERNEL_TEST(test_multi_uprobes_attach_by_section)
{
	if (kernel_at_least(6, 6))
		assert_each_counts_once("uprobe_multi uretprobe_multi");
	else
		assert_refused(bpf_program__attach(load_hook("uretprobe_multi")), EINVAL,
			       this_kernel(),
			       "lacks multi-uprobe links, which came with Linux 6.6");
	assert_attempted(BPF_TRACE_UPROBE_MULTI);
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.uprobe_multi.flags,
			  BPF_F_UPROBE_MULTI_RETURN);
}

KERNEL_TEST(test_a_session_sees_entry_and_return)
{
	struct bpf_program *session = load_hook("kprobe_session uprobe_session");

	if (kernel_at_least(6, 10) && kernel_has_option("FPROBE"))
		ck_assert_int_eq(hits_of(bpf_program__attach(session)), 2);
	else
		assert_lacks_fprobe(session, kernel_at_least(6, 10), "6.10");
	assert_attempted(BPF_TRACE_KPROBE_SESSION);
	if (kernel_at_least(6, 13))
		ck_assert_int_eq(hits_of(bpf_program__attach(program("uprobe_session"))), 2);
	else
		assert_refused(bpf_program__attach(program("uprobe_session")), EINVAL,
			       "Linux 6.13");
	assert_attempted(BPF_TRACE_UPROBE_SESSION);
}

KERNEL_TEST(test_an_fsession_program_sees_entry_and_return)
{
	need_kernel(7, 0, "fsession programs");
	ck_assert_int_eq(hits_of(bpf_program__attach(load_hook("fsession"))), 2);
}

KERNEL_TEST(test_cookies_reach_tracing_programs)
{
	LIBBPF_OPTS(bpf_tracepoint_opts, tracepoint, .bpf_cookie = 3);
	LIBBPF_OPTS(bpf_trace_opts, trace, .cookie = 4);

	need_kernel(5, 19, "cookies in trampolines");
	ck_assert_int_eq(hits_of(bpf_program__attach_tracepoint_opts(load_hook("tracepoint fentry"),
								     "syscalls", "sys_exit_getpgid",
								     &tracepoint)),
			 1);
	ck_assert_int_eq(seen->cookies, 3);
	ck_assert_int_eq(hits_of(bpf_program__attach_trace_opts(program("fentry"), &trace)), 1);
	ck_assert_int_eq(seen->cookies, 4);
}

KERNEL_TEST(test_a_malformed_target_shows_the_right_form)
{
	load_hook("bad_offset bad_return bad_pattern bad_uprobe bad_usdt bad_tp bad_raw_tp");
	assert_refused(bpf_program__attach(program("bad_raw_tp")), EINVAL, "raw_tp/NAME");
	assert_refused(bpf_program__attach(program("bad_return")), EINVAL, "takes no offset");
	assert_refused(bpf_program__attach(program("bad_pattern")), ENOENT, "kprobe.multi/PATTERN");
	assert_refused(bpf_program__attach(program("bad_uprobe")), EINVAL, "uprobe/PATH:FUNCTION");
	assert_refused(bpf_program__attach(program("bad_usdt")), EINVAL, "usdt/PATH:PROVIDER:NAME");
	assert_refused(bpf_program__attach(program("bad_tp")), EINVAL, "tp/CATEGORY/NAME");
	assert_refused(bpf_program__attach(program("bad_offset")), BY_ARCHITECTURE(EILSEQ, EINVAL),
		       "'null_lseek+1'",
		       BY_ARCHITECTURE("not the start of an instruction", "not at an instruction"));
}

KERNEL_TEST(test_a_section_without_a_target_is_an_ordinary_answer)
{
	assert_fails_null(bpf_program__attach(load_hook("probe sample")), EOPNOTSUPP);
	assert_fails_null(bpf_program__attach(program("sample")), EOPNOTSUPP);
	assert_no_warning();
}

TEST(test_a_program_must_be_loaded_first)
{
	open_programs("hooks", "kprobe");
	assert_refused(bpf_program__attach(program("kprobe")), EINVAL, "load its object first");
	assert_refused(bpf_program__attach_xdp(program("tp"), 1), EINVAL, "set_autoload");
	assert_refused(bpf_program__attach(NULL), EINVAL, "NULL");
}

KERNEL_TEST(test_a_tracepoint_that_fails_is_explained)
{
	struct bpf_program *tracepoint = load_hook("tracepoint raw_tp reads_too_far");

	assert_refused(bpf_program__attach_tracepoint(tracepoint, "sched", "sched_swich"), ENOENT,
		       "did you mean 'sched/sched_switch'?");
	assert_refused(bpf_program__attach_tracepoint(tracepoint, "xfs", "xfs_iget_hit"), ENOENT,
		       "modprobe xfs");
	assert_refused(bpf_program__attach_raw_tracepoint(program("raw_tp"), "sched_swich"), ENOENT,
		       "did you mean 'sched_switch'?");
	assert_refused(bpf_program__attach_raw_tracepoint(tracepoint, "sched_switch"), EINVAL,
		       "SEC(\"raw_tp\")");
	assert_refused(bpf_program__attach(program("reads_too_far")), EACCES, "beyond the record");
}

KERNEL_TEST(test_an_iterator_visits_each_element)
{
	union bpf_iter_link_info info = {};
	LIBBPF_OPTS(bpf_iter_attach_opts, options, .link_info = &info,
		    .link_info_len = sizeof(info));
	struct bpf_program *iterator = load_hook("iterator");
	struct bpf_link *link;
	char byte;

	assert_refused(bpf_program__attach(iterator), EBADF, "link_info");
	info.map.map_fd = bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 4, 3, NULL);
	link = attached(bpf_program__attach_iter(iterator, &options));
	ck_assert_int_eq(read(bpf_iter_create(bpf_link__fd(link)), &byte, 1), 0);
	ck_assert_int_eq(seen->hits, 3 + 1); /* the last call marks the end */
	bpf_link__destroy(link);
}

KERNEL_TEST(test_a_link_owns_its_perf_event_only_on_success)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_SW_CPU_CLOCK,
					.sample_period = 1000000,
					.disabled = true };
	LIBBPF_OPTS(bpf_perf_event_opts, options, .bpf_cookie = kernel_has_cookies() ? 2 : 0,
		    .dont_enable = true);
	struct bpf_program *sample = load_hook("sample probe");
	int descriptors = open_descriptors();
	int event = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	struct bpf_link *link;
	uint64_t elapsed;

	assert_refused(bpf_program__attach_perf_event(sample, -1), EINVAL, "not a perf event");
	assert_refused(bpf_program__attach_perf_event(program("probe"), event), EINVAL, "type");
	link = attached(bpf_program__attach_perf_event_opts(sample, event, &options));
	trigger();
	ck_assert(read(event, &elapsed, sizeof(elapsed)) == sizeof(elapsed) && elapsed == 0);
	ck_assert_int_eq(ioctl(event, PERF_EVENT_IOC_ENABLE, 0), 0);
	while (seen->hits < 3)
		;
	ck_assert_int_eq(bpf_link__destroy(link), 0);
	ck_assert_int_eq(seen->cookies, options.bpf_cookie * seen->hits);
	assert_descriptors(descriptors);
}

static int attach_by_handler(const struct bpf_program *prog, long cookie, struct bpf_link **link)
{
	*link = cookie ? NULL : bpf_program__attach_kprobe(prog, false, "null_lseek");
	return (int)cookie;
}

KERNEL_TEST(test_a_registered_handler_does_the_attaching)
{
	LIBBPF_OPTS(libbpf_prog_handler_opts, options, .prog_attach_fn = attach_by_handler);

	ck_assert_int_gt(libbpf_register_prog_handler("tp", BPF_PROG_TYPE_KPROBE, 0, &options), 0);
	options.cookie = -EXDEV;
	ck_assert_int_gt(libbpf_register_prog_handler("kprobe", BPF_PROG_TYPE_KPROBE, 0, &options),
			 0);
	ck_assert_int_eq(hits_of(bpf_program__attach(load_hook("tracepoint probe"))), 1);
	assert_refused(bpf_program__attach(program("probe")), EXDEV, "handler failed");
}

KERNEL_TEST(test_attaching_and_detaching_do_not_trigger_a_probe_on_getpid)
{
	struct bpf_object *counter = loaded_fixture("attach/getpid");
	volatile __u32 *pid_and_calls = bpf_map__initial_value(map_in(counter, ".bss"), NULL);
	struct bpf_link *link;

	pid_and_calls[0] = getpid();
	link = attached(bpf_program__attach(program_in(counter, "count")));
	bpf_link__destroy(attached(bpf_program__attach(program_in(counter, "other"))));
	ck_assert_uint_eq(pid_and_calls[1], 0);
	ck_assert_int_eq(getpid(), pid_and_calls[0]);
	ck_assert_uint_eq(pid_and_calls[1], 1);
	bpf_link__destroy(link);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Kprobes, one at a time and many at once. */
#include <sys/mount.h>
#include <sched.h>

#include "attach/perf.h"
#include "attach/rig.h"
#include "kernel/kallsyms.h"

/* The kernel takes seconds to print its symbols under emulation, so a guest does that once. */
static void copy_symbols(void)
{
	shell("test -e /run/kallsyms || cat " KALLSYMS_PATH " >/run/kallsyms");
	redirect_path(KALLSYMS_PATH, "/run/kallsyms");
}

static void count_100_calls(const char *fixture_name, enum probe_attach_mode mode)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .attach_mode = mode);
	struct bpf_program *on_entry = load_programs_of(fixture_name, "on_entry");
	int counts = bpf_object__find_map_fd_by_name(object, "counts"), thread = gettid();
	int descriptors = open_descriptors();
	struct bpf_link *entry, *exit;
	uint64_t totals[2] = {};

	ck_assert_int_eq(bpf_map_update_elem(counts, &thread, totals, BPF_ANY), 0);
	entry = attached(
		bpf_program__attach_kprobe_opts(on_entry, SYSCALL_PREFIX "getpgid", &options));
	options.retprobe = true;
	exit = attached(bpf_program__attach_kprobe_opts(program("on_return"),
							SYSCALL_PREFIX "getpgid", &options));
	if (mode == PROBE_ATTACH_MODE_LEGACY)
		assert_matches(probe_events(), "^p:kprobes/libbpf_.*\nr[0-9]*:kretprobes/libbpf_");
	else
		assert_text(probe_events(), "");
	for (int i = 0; i < 100; i++)
		getpgid(0);
	ck_assert_int_eq(bpf_link__destroy(entry), 0);
	ck_assert_int_eq(bpf_link__destroy(exit), 0);
	getpgid(0);

	ck_assert_int_eq(bpf_map_lookup_elem(counts, &thread, totals), 0);
	ck_assert_uint_eq(totals[0], 100);
	ck_assert_uint_eq(totals[1], 100);
	assert_text(probe_events(), "");
	assert_descriptors(descriptors);
}

KERNEL_TEST(test_100_calls_count_as_100_through_the_pmu)
{
	count_100_calls("count", PROBE_ATTACH_MODE_DEFAULT);
	count_100_calls("count.legacy", PROBE_ATTACH_MODE_DEFAULT);
}

KERNEL_TEST(test_100_calls_count_as_100_through_tracefs)
{
	count_100_calls("count", PROBE_ATTACH_MODE_LEGACY);
	count_100_calls("count.legacy", PROBE_ATTACH_MODE_LEGACY);
}

KERNEL_TEST(test_the_mode_chooses_between_a_link_and_an_ioctl)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .attach_mode = PROBE_ATTACH_MODE_LINK,
		    .bpf_cookie = 7);
	struct bpf_program *probe = load_hook("probe");
	int links;

	need_kernel(5, 15, "links for perf events");
	ck_assert_int_eq(hits_of(bpf_program__attach_kprobe_opts(probe, "null_lseek", &options)),
			 1);
	ck_assert_int_eq(seen->cookies, 7);
	links = bpf_call_count(BPF_LINK_CREATE);

	options.attach_mode = PROBE_ATTACH_MODE_PERF;
	assert_refused(bpf_program__attach_kprobe_opts(probe, "null_lseek", &options), EOPNOTSUPP,
		       "only a link carries a cookie");
	options.bpf_cookie = 0;
	ck_assert_int_eq(hits_of(bpf_program__attach_kprobe_opts(probe, "null_lseek", &options)),
			 1);
	ck_assert_int_eq(bpf_call_count(BPF_LINK_CREATE), links);

	options.attach_mode = 4;
	assert_refused(bpf_program__attach_kprobe_opts(probe, "null_lseek", &options), EINVAL,
		       "mode 4");
}

KERNEL_TEST(test_a_cookie_is_refused_where_the_kernel_would_drop_it)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .bpf_cookie = 7);
	struct bpf_link *link =
		bpf_program__attach_kprobe_opts(load_hook("probe"), "null_lseek", &options);

	if (kernel_has_cookies()) {
		ck_assert_int_eq(hits_of(link), 1);
		ck_assert_int_eq(seen->cookies, 7);
	} else {
		ck_assert_ptr_null(link);
		assert_warning("EOPNOTSUPP", "came with Linux 5.15");
	}
}

KERNEL_TEST(test_tracefs_serves_where_there_is_no_pmu)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .bpf_cookie = kernel_has_cookies() ? 9 : 0);
	struct bpf_program *probe = load_hook("probe");
	struct bpf_link *link;

	redirect_path("/sys/bus/event_source", temp_folder());
	link = bpf_program__attach_kprobe_opts(probe, "null_lseek", &options);
	assert_contains(probe_events(), "null_lseek");
	ck_assert_int_eq(hits_of(link), 1);
	ck_assert_int_eq(seen->cookies, options.bpf_cookie);
	assert_text(probe_events(), "");

	options.attach_mode = PROBE_ATTACH_MODE_LINK;
	assert_refused(bpf_program__attach_kprobe_opts(probe, "null_lseek", &options), ENOTSUP,
		       kernel_at_least(5, 15) ? "the kprobe PMU" : "came with Linux 5.15");
}

KERNEL_TEST(test_a_kprobe_is_placed_by_address)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .offset = address_of("null_lseek"));
	struct bpf_program *probe = load_hook("probe");

	ck_assert_int_eq(hits_of(bpf_program__attach_kprobe_opts(probe, NULL, &options)), 1);
	options.attach_mode = PROBE_ATTACH_MODE_LEGACY;
	assert_refused(bpf_program__attach_kprobe_opts(probe, NULL, &options), EOPNOTSUPP,
		       "the kprobe PMU");
	assert_refused(bpf_program__attach_kprobe(probe, false, NULL), EINVAL, "an address");
}

KERNEL_TEST(test_one_event_serves_several_addresses)
{
	struct probe_site points[] = { { .offset = address_of("null_lseek") },
				       { .offset = address_of(SYSCALL_PREFIX "getpgid") } };
	struct perf_attachment how = perf_attachment_for(load_hook("probe"), 0);
	DIAG(diag);
	struct bpf_link *link = link_new(&diag);

	ck_assert_int_eq(attach_points_as_event(link, &how, points, 2, NULL, &diag), 0);
	assert_fails(bpf_link__pin(link, "/sys/fs/bpf/batch"), EINVAL);
	ck_assert_int_eq(hits_of(link), 2);
	assert_text(probe_events(), "");
}

KERNEL_TEST(test_a_function_that_cannot_be_probed_is_explained)
{
	LIBBPF_OPTS(bpf_kprobe_opts, legacy, .attach_mode = PROBE_ATTACH_MODE_LEGACY);
	struct bpf_program *probe = load_hook("probe");

	copy_symbols();
	assert_refused(
		bpf_program__attach_kprobe(probe, false, "vfs_wirte"), ENOENT,
		"prog 'probe': cannot probe 'vfs_wirte' (ENOENT): the kernel has no such function; did you mean 'vfs_write'?");
	assert_refused(bpf_program__attach_kprobe_opts(probe, "addrconf_ifdown", &legacy),
		       kernel_at_least(6, 12) ? EINVAL : ENOENT,
		       "only the clone 'addrconf_ifdown.isra.0'");
	assert_refused(
		bpf_program__attach_kprobe(probe, false,
					   BY_ARCHITECTURE("do_user_addr_fault", "do_page_fault")),
		EINVAL, "blacklist");
	/* Older kernels take the first function of the name. */
	if (kernel_at_least(6, 1))
		assert_refused(bpf_program__attach_kprobe(probe, false, "m_show"), EADDRNOTAVAIL,
			       "functions of that name");
	assert_refused(bpf_program__attach_kprobe(probe, false, "trace_clock_local"), EINVAL,
		       "notrace");
	assert_refused(bpf_program__attach_kprobe(probe, false, "htb_enqueue"), ENOENT,
		       "modprobe sch_htb");
	assert_refused(bpf_program__attach_ksyscall(probe, "opneat", NULL), ENOENT,
		       "the system call 'opneat'", "did you mean 'openat'?");
	assert_text(probe_events(), "");
}

KERNEL_TEST(test_a_flood_of_failures_is_not_explained_one_by_one)
{
	struct bpf_program *probe = load_hook("probe");
	int suggestions = 0;

	redirect_path(KALLSYMS_PATH, temp_text("kallsyms", "0000000000001000 T vfs_write\n"));
	stop_clocks_at(1000);
	for (int i = 0; i < 25; i++) {
		assert_fails_null(bpf_program__attach_kprobe(probe, false, "vfs_wirte"), ENOENT);
		suggestions += strstr(logged_warnings(), "did you mean") != NULL;
		assert_warning("no such function");
	}
	ck_assert_int_eq(suggestions, 20);
	stop_clocks_at(1060);
	assert_refused(bpf_program__attach_kprobe(probe, false, "vfs_wirte"), ENOENT,
		       "did you mean");
}

KERNEL_TEST(test_only_tracepoints_need_tracefs)
{
	struct bpf_program *probe = load_hook("probe tracepoint");

	ck_assert(unshare(CLONE_NEWNS) == 0 &&
		  mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0);
	ck_assert(umount2("/sys/kernel/tracing", MNT_DETACH) == 0);
	ck_assert(umount2("/sys/kernel/debug", MNT_DETACH) == 0);
	ck_assert_int_eq(hits_of(bpf_program__attach_kprobe(probe, false, "null_lseek")), 1);
	assert_refused(
		bpf_program__attach_tracepoint(program("tracepoint"), "sched", "sched_switch"),
		ENOENT, "not mounted", "mount -t tracefs");
}

KERNEL_TEST(test_a_kernel_without_kprobes_is_told_from_one_without_tracefs)
{
	struct bpf_program *probe = load_hook("probe");

	temp_text("bus/event_source/devices/software/type", "1");
	redirect_path("/sys", temp_folder());
	assert_refused(bpf_program__attach_kprobe(probe, false, "null_lseek"), ENOENT,
		       "built without kprobes (CONFIG_KPROBE_EVENTS)");
}

KERNEL_TEST(test_missing_privileges_are_named)
{
	struct bpf_program *probe = load_hook("probe tracepoint");

	ck_assert_int_eq(setuid(65534), 0);
	assert_refused(bpf_program__attach_kprobe(probe, false, "null_lseek"), EACCES,
		       "CAP_PERFMON");
	assert_refused(
		bpf_program__attach_tracepoint(program("tracepoint"), "sched", "sched_switch"),
		EACCES, "tracefs", "root");
}

KERNEL_TEST(test_many_kprobes_by_name_and_by_address)
{
	const char *names[] = { "null_lseek", SYSCALL_PREFIX "getpgid" };
	const unsigned long addresses[] = { address_of(names[0]) };
	const __u64 cookies[] = { 10, 200 };
	LIBBPF_OPTS(bpf_kprobe_multi_opts, options, .syms = names, .cookies = cookies, .cnt = 2);
	LIBBPF_OPTS(bpf_kprobe_multi_opts, placed, .addrs = addresses, .cnt = 1, .retprobe = true);
	struct bpf_program *kprobes = load_hook("kprobes");

	need_kernel(5, 18, "multi-kprobe links");
	if (!kernel_has_option("FPROBE")) {
		assert_refused(bpf_program__attach_kprobe_multi_opts(kprobes, NULL, &options),
			       EOPNOTSUPP, "built without multi-kprobe links (CONFIG_FPROBE)");
		ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.kprobe_multi.syms,
				  (uintptr_t)names);
		return;
	}
	ck_assert_int_eq(hits_of(bpf_program__attach_kprobe_multi_opts(kprobes, NULL, &options)),
			 2);
	ck_assert_int_eq(seen->cookies, 210);
	ck_assert_int_eq(hits_of(bpf_program__attach_kprobe_multi_opts(kprobes, NULL, &placed)), 1);
	copy_symbols();
	names[1] = "vfs_wirte";
	assert_refused(bpf_program__attach_kprobe_multi_opts(kprobes, NULL, &options), ESRCH,
		       "'vfs_wirte'", "did you mean 'vfs_write'?");
	assert_refused(bpf_program__attach_kprobe_multi_opts(kprobes, "vfs_wirte", NULL), ENOENT,
		       "(ENOENT)", "did you mean 'vfs_write'?");
}

KERNEL_TEST(test_choices_that_contradict_each_other_are_refused)
{
	LIBBPF_OPTS(bpf_kprobe_multi_opts, unique, .unique_match = true);
	LIBBPF_OPTS(bpf_kprobe_multi_opts, both, .retprobe = true, .session = true);
	LIBBPF_OPTS(bpf_kprobe_multi_opts, counted, .cnt = 1);
	struct bpf_program *kprobes = load_hook("kprobes probe tracepoint");

	temp_text("events/enable", "");
	temp_text("available_filter_functions_addrs", "10 vfs_read\n20 vfs_write\n");
	redirect_path("/sys/kernel/tracing", temp_folder());
	assert_refused(bpf_program__attach_kprobe_multi_opts(kprobes, "vfs_*", &unique), EINVAL,
		       "unique_match");
	assert_refused(bpf_program__attach_kprobe_multi_opts(kprobes, "x", &both), EINVAL,
		       "excludes retprobe");
	assert_refused(bpf_program__attach_kprobe_multi_opts(kprobes, "x", &counted), EINVAL,
		       "a pattern excludes");
	assert_refused(bpf_program__attach_kprobe_multi_opts(kprobes, NULL, &counted), EINVAL,
		       "syms and addrs");
	assert_refused(bpf_program__attach_kprobe_multi_opts(kprobes, "zzz*", NULL), ENOENT,
		       "no function");
	assert_refused(bpf_program__attach_kprobe(program("tracepoint"), false, "null_lseek"),
		       EINVAL, "of type tracepoint does not suit kprobes", "SEC(\"kprobe\")");
	if (kernel_at_least(6, 1))
		assert_refused(bpf_program__attach_kprobe(kprobes, false, "null_lseek"), EINVAL,
			       "from SEC(\"kprobe.multi\") does not suit kprobes");
}

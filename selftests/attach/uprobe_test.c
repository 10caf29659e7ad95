/* SPDX-License-Identifier: BSD-2-Clause */
/* Uprobes, one at a time and many at once. */
#include <sys/wait.h>

#include "attach/rig.h"

static struct bpf_link *attach_to(const char *path, const char *function, pid_t pid,
				  enum probe_attach_mode mode)
{
	LIBBPF_OPTS(bpf_uprobe_opts, options, .func_name = function, .attach_mode = mode);

	return bpf_program__attach_uprobe_opts(program("probe"), pid, path, 0, &options);
}

KERNEL_TEST(test_a_uprobe_counts_in_every_mode)
{
	enum probe_attach_mode last =
		kernel_at_least(5, 15) ? PROBE_ATTACH_MODE_LINK : PROBE_ATTACH_MODE_PERF;

	load_hook("probe");
	for (enum probe_attach_mode mode = 0; mode <= last; mode++)
		ck_assert_int_eq(hits_of(attach_to("/proc/self/exe", "user_function", 0, mode)), 1);
	assert_text(probe_events(), "");
}

KERNEL_TEST(test_a_return_probe_at_an_offset_sees_the_result)
{
	extern const char __executable_start[];
	size_t offset = (const char *)user_function - __executable_start;
	struct bpf_program *keeps = load_hook("keeps_result");

	ck_assert_int_eq(
		hits_of(bpf_program__attach_uprobe(keeps, true, -1, "/proc/self/exe", offset)), 1);
	ck_assert_int_eq(seen->values[0], 42);
}

KERNEL_TEST(test_a_pid_keeps_other_processes_out)
{
	struct bpf_link *link;

	load_hook("probe");
	seen->process = 0;
	link = attached(attach_to("/proc/self/exe", "user_function", 0, 0));
	if (fork() == 0) {
		trigger();
		_exit(0);
	}
	wait(NULL);
	ck_assert_int_eq(seen->hits, 0);
	ck_assert_int_eq(hits_of(link), 1);
}

KERNEL_TEST(test_any_path_is_safe_in_tracefs)
{
	const char *path = temp_path("a b#\np:uprobes");
	struct bpf_link *link;

	load_hook("probe");
	seen->process = 0;
	shell("cp %s '%s'", target("attach/tracee"), path);
	link = attached(attach_to(path, "main", -1, PROBE_ATTACH_MODE_LEGACY));
	ck_assert_str_eq(strchr(probe_events(), '\n'), "\n");
	run_program(path);
	ck_assert_int_eq(seen->hits, 1);
	bpf_link__destroy(link);
	assert_text(probe_events(), "");
}

KERNEL_TEST(test_an_indirect_function_is_probed_where_its_calls_go)
{
	void *(*volatile search)(const void *, int, size_t) = memchr;
	struct bpf_link *link;

	load_hook("probe");
	link = attached(attach_to("libc.so.6", "memchr", 0, 0));
	seen->hits = 0;
	search("aab", 'b', 3);
	ck_assert_int_eq(seen->hits, 1);
	bpf_link__destroy(link);
	assert_warning("'memchr'", "indirect function (IFUNC)");
}

KERNEL_TEST(test_the_default_version_is_refused_for_a_process_that_calls_another)
{
	struct process *tracee = start_program(target("attach/tracee"), "/tmp");
	struct bpf_link *link;

	load_hook("probe");
	link = attached(attach_to("libc.so.6", "fmemopen", getpid(), 0));
	fclose(fmemopen(NULL, 1, "w+"));
	ck_assert_int_eq(seen->hits, 1);
	bpf_link__destroy(link);

	await_output(tracee, "/tmp");
	assert_refused(attach_to("libc.so.6", "fmemopen", tracee->pid, 0), LIBBPF_ERRNO__FORMAT,
		       "write 'fmemopen@GLIBC_" BY_ARCHITECTURE("2.2.5", "2.17") "'",
		       "or 'fmemopen@@GLIBC_2.22'");
}

KERNEL_TEST(test_a_uprobe_that_fails_is_explained)
{
	struct bpf_program *probe = load_hook("probe");

	assert_refused(attach_to("libc.so.6", "mallco", -1, 0), ENOENT, "did you mean 'malloc'?");
	assert_refused(attach_to("/proc/self/exe", "getpgid", -1, 0), ENOENT, "only calls");
	assert_refused(attach_to("libc.so.7", "malloc", -1, 0), ENOENT,
		       "did you mean 'libc.so.6'?");
	assert_refused(attach_to("/etc/hosts", "malloc", -1, 0), LIBBPF_ERRNO__FORMAT,
		       "/etc/hosts");
	assert_refused(attach_to("libc.so.6", "malloc", 1 << 30, 0), ESRCH, "no such process");
	assert_refused(attach_to(NULL, "malloc", -1, 0), EINVAL, "NULL");
	assert_refused(bpf_program__attach_uprobe(probe, false, -1, "/no/such", 0), ENOENT,
		       "no such file");
	assert_refused(bpf_program__attach_uprobe(probe, false, -1, "libc.so.6", 1 << 30), EINVAL,
		       "is not an address");
}

KERNEL_TEST(test_many_uprobes_have_a_cookie_each)
{
	const char *names[] = { "user_function", "trigger" };
	const __u64 cookies[] = { 10, 200 };
	LIBBPF_OPTS(bpf_uprobe_multi_opts, options, .syms = names, .cookies = cookies, .cnt = 2);
	struct bpf_program *uprobes = load_hook("uprobes");
	struct bpf_link *link;

	assert_refused(
		bpf_program__attach_uprobe_multi(uprobes, 0, "/proc/self/exe", "x", &options),
		EINVAL, "a pattern excludes");
	assert_refused(bpf_program__attach_uprobe_multi(uprobes, 0, "/proc/self/exe", NULL, NULL),
		       EINVAL, "give a pattern");
	assert_refused(bpf_program__attach_uprobe_multi(uprobes, 0, "/etc/hosts", "x", NULL),
		       EINVAL, "/etc/hosts");
	link = bpf_program__attach_uprobe_multi(uprobes, 0, "/proc/self/exe", NULL, &options);
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.uprobe_multi.pid, getpid());
	if (!kernel_at_least(6, 6)) {
		assert_warning("EINVAL", "came with Linux 6.6");
		return;
	}
	attached(link);
	((void (*volatile)(void))trigger)();
	ck_assert_int_eq(seen->cookies, 210);
	bpf_link__destroy(link);
}

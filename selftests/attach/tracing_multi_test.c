/* SPDX-License-Identifier: BSD-2-Clause */
/* One tracing link for many functions, and sleepable programs on tracepoints. */
#include <sys/syscall.h>

#include "attach/rig.h"
#include "base/compiler.h"

static struct bpf_program *load_many(const char *names)
{
	struct bpf_program *first;

	need_kernel(7, 2, "tracing multi links and sleepable tracepoints");
	first = load_programs_of("many", names);
	seen->process = getpid();
	return first;
}

static __u32 id_of(const char *function)
{
	return libbpf_find_vmlinux_btf_id(function, BPF_TRACE_FENTRY);
}

KERNEL_TEST(test_tracing_multi_programs_attach_by_section)
{
	load_many("entries exits sessions sleeps");
	ck_assert_int_eq(hits_of(bpf_program__attach(program("entries"))), 1);
	ck_assert_int_eq(hits_of(bpf_program__attach(program("exits"))), 1);
	ck_assert_int_eq(hits_of(bpf_program__attach(program("sessions"))), 2);
	ck_assert_int_eq(hits_of(bpf_program__attach(program("sleeps"))), 1);
	assert_no_warning();
}

KERNEL_TEST(test_listed_functions_have_their_own_cookies)
{
	const __u32 ids[] = { id_of("null_lseek"), id_of(SYSCALL_PREFIX "getpgid") };
	const __u64 cookies[] = { 10, 200 };
	LIBBPF_OPTS(bpf_tracing_multi_opts, options, .ids = ids, .cookies = cookies, .cnt = 2);

	ck_assert_int_eq(
		hits_of(bpf_program__attach_tracing_multi(load_many("cookies"), NULL, &options)),
		2);
	ck_assert_int_eq(seen->cookies, 210);
}

KERNEL_TEST(test_a_pattern_finds_the_functions_of_its_module)
{
	struct bpf_link *link;

	shell("modprobe dummy");
	link = attached(bpf_program__attach(load_many("in_module cookies")));
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.tracing_multi.cnt, 1);
	bpf_link__destroy(link);
	assert_refused(bpf_program__attach_tracing_multi(program("in_module"), "dummy_*", NULL),
		       EINVAL, "write 'MODULE:dummy_*'");
	assert_refused(bpf_program__attach_tracing_multi(program("cookies"),
							 "dummy:dummy_get_stats*", NULL),
		       EINVAL, "loaded for vmlinux");
	open_programs("many", "in_no_module");
	assert_fails(bpf_object__load(object), EINVAL);
	assert_warning("no module 'dumm'");
}

KERNEL_TEST(test_a_choice_of_functions_that_fails_is_explained)
{
	LIBBPF_OPTS(bpf_tracing_multi_opts, options, .cookies = &(__u64){ 1 });
	struct bpf_program *prog = load_many("cookies empty tp");

	assert_fails_null(bpf_program__attach(prog), EOPNOTSUPP);
	assert_refused(bpf_program__attach(program("empty")), EINVAL, "[MODULE:]PATTERN");
	assert_refused(bpf_program__attach_tracing_multi(prog, NULL, NULL), EINVAL,
		       "give a pattern");
	assert_refused(bpf_program__attach_tracing_multi(prog, "a*", &options), EINVAL, "excludes");
	assert_refused(bpf_program__attach_tracing_multi(prog, "no_such_*", NULL), EINVAL,
		       "no function");
	assert_refused(bpf_program__attach_tracing_multi(prog, "_printk", NULL), EINVAL,
		       "cannot hold the parameters");
	assert_refused(bpf_program__attach_tracing_multi(prog, "vmlinux:null_lseek", NULL), EINVAL,
		       "vmlinux is no module");
	assert_refused(bpf_program__attach_tracing_multi(prog, "strlen", NULL), ENOENT,
		       "ftrace can hook", "leave 'strlen' out");
	assert_refused(bpf_program__attach_tracing_multi(program("tp"), "null_lseek", NULL), EINVAL,
		       "SEC(\"fentry.multi\")");
	assert_refused(bpf_program__attach_trace(prog), EINVAL, "does not suit tracing links");
}

KERNEL_TEST(test_an_older_kernel_is_said_to_lack_these_kinds_of_program)
{
	static const char *const names[] = { "entries", "tp", "raw_tp" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		open_programs("many", names[i]);
		clear_log();
		if (kernel_at_least(7, 2)) {
			ck_assert_int_eq(bpf_object__load(object), 0);
		} else {
			assert_fails(bpf_object__load(object), EINVAL);
			assert_logged("came with Linux 7.2");
		}
	}
}

KERNEL_TEST(test_sleepable_programs_attach_to_the_tracepoints_of_system_calls)
{
	load_many("tp raw_tp tp_btf never_sleeps");
	seen->values[0] = SYS_getpgid;
	ck_assert_int_eq(hits_of(bpf_program__attach(program("tp"))), 1);
	ck_assert_int_eq(hits_of(bpf_program__attach(program("raw_tp"))), 1);
	ck_assert_int_eq(hits_of(bpf_program__attach(program("tp_btf"))), 1);
	assert_refused(bpf_program__attach(program("never_sleeps")), EINVAL,
		       "only on the tracepoints of system calls");
}

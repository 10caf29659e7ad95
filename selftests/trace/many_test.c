/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests globs that match many kernel functions, some of which cannot be probed. */
#include <sys/resource.h>

#include "trace/rig.h"

/* Attaching must not skip any site that resolving did not skip already. */
static const char *check_against_the_list(const char *spec)
{
	struct bpf_object *listed = object_of(SPECS(spec), NULL);
	struct bpf_object *loaded = object_of(SPECS(spec), NULL);

	ck_assert_int_eq(graft_object__resolve(listed), 0);
	ck_assert_int_eq(bpf_object__load(loaded), 0);
	attached(bpf_object__next_program(loaded, NULL));
	assert_text(verdicts_of(bpf_object__next_program(loaded, NULL)),
		    verdicts_of(bpf_object__next_program(listed, NULL)));
	return verdicts_of(bpf_object__next_program(loaded, NULL));
}

KERNEL_TEST(test_a_globs_notrace_functions_are_skipped_and_no_others)
{
	const char *verdicts = check_against_the_list("ktime_get_*s");

	assert_contains(verdicts, "ktime_get_seconds+0 probed\n");
	if (kernel_at_least(6, 1))
		assert_contains(verdicts, "ktime_get_mono_fast_ns+0 skipped\n");
	/* This one starts with a call, as a hooked function does. */
	assert_contains(verdicts, "ktime_get_boot_fast_ns+0 skipped\n");
	assert_contains(logged_notices(), "notrace");
}

KERNEL_TEST(test_a_globs_probes_need_no_descriptor_each)
{
	struct trace *trace;

	ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 24, 24 }), 0);
	trace = trace_specs(SPECS("inlines=no;" SYSCALL_PREFIX "l*"), GRAFT_PROBE_API_AUTO);
	ck_assert_uint_ge(graft_program__site_cnt(bpf_object__next_program(trace->object, NULL)),
			  12);
	trace->names_sites = true;
	assert_text(trace_call(trace, seek_null), SYSCALL_PREFIX "lseek+0\n");
}

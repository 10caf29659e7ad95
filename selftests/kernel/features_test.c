/* SPDX-License-Identifier: BSD-2-Clause */
/* Feature tests, their cache, and the locked-memory limit that depends on one of them. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/resource.h>

#include "harness/test.h"
#include "kernel/features.h"
#include "kernel/memlock.h"
#include "support/bare.h"
#include "support/objects.h"

static bool accept_everything(struct system_call *call, maybe_unused void *context)
{
	if (strcmp(call->name, "bpf") != 0)
		return false;
	call->result = open("/dev/null", O_RDONLY);
	return true;
}

TEST(test_two_probes_answer_for_all_older_features)
{
	static const enum kernel_feature older[] = {
		FEATURE_NAMES,	   FEATURE_GLOBAL_DATA,	 FEATURE_MMAPABLE_ARRAYS,
		FEATURE_BTF,	   FEATURE_BTF_FUNC,	 FEATURE_BTF_DATASEC,
		FEATURE_BTF_FLOAT, FEATURE_BTF_DECL_TAG, FEATURE_BTF_TYPE_TAG,
	};
	int descriptors = open_descriptors();

	intercept_calls(accept_everything, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(older); i++)
		ck_assert_int_eq(kernel_has(NULL, older[i]), 1);
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD), 1);
	ck_assert_int_eq(bpf_call_count(BPF_BTF_LOAD), 1);
	ck_assert_int_eq(bpf_call_count(BPF_MAP_CREATE), 0);
	assert_descriptors(descriptors);
}

TEST(test_an_absent_feature_is_remembered)
{
	answer_bpf(BPF_PROG_LOAD, -EINVAL);
	ck_assert_int_eq(kernel_has(NULL, FEATURE_MEMCG_ACCOUNTING), 0);
	ck_assert_int_eq(kernel_has(NULL, FEATURE_MEMCG_ACCOUNTING), 0);
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD), 1);
}

TEST(test_a_probe_that_cannot_run_is_not_remembered)
{
	static const int codes[] = { -ENOMEM, -EMFILE, -EPERM, -EIO };
	DIAG(diag);

	for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
		answer_bpf(BPF_PROG_LOAD, codes[i]);
		ck_assert_int_eq(kernel_check(NULL, FEATURE_COOKIE, &diag), codes[i]);
		assert_contains(text_of(&diag), "whether the kernel has BPF cookies");
		stop_intercepting();
	}
	intercept_calls(accept_everything, NULL);
	ck_assert_int_eq(kernel_check(NULL, FEATURE_COOKIE, &diag), 1);
}

TEST(test_a_token_is_used_to_probe_afresh)
{
	struct feature_cache cache = { .token_fd = 42 };

	answer_bpf(BPF_PROG_LOAD, -EINVAL);
	ck_assert_int_eq(kernel_has(NULL, FEATURE_MEMCG_ACCOUNTING), 0);
	stop_intercepting();
	intercept_calls(accept_everything, NULL);
	ck_assert_int_eq(kernel_has(&cache, FEATURE_MEMCG_ACCOUNTING), 1);
	ck_assert_int_eq(kernel_has(&cache, FEATURE_BTF), 1);
	ck_assert_int_eq(last_bpf_attr(BPF_PROG_LOAD)->prog_token_fd, 42);
	ck_assert_uint_eq(last_bpf_attr(BPF_PROG_LOAD)->prog_flags, BPF_F_TOKEN_FD);
	ck_assert_int_eq(last_bpf_attr(BPF_BTF_LOAD)->btf_token_fd, 42);
	ck_assert_int_eq(kernel_has(NULL, FEATURE_MEMCG_ACCOUNTING), 0);
}

TEST(test_the_version_decides_what_a_token_may_not_probe)
{
	struct feature_cache cache = { .token_fd = 42 };

	pretend_kernel_release("6.9.0");
	answer_call("bpf", -EPERM);
	ck_assert_int_eq(kernel_has(&cache, FEATURE_GLOBAL_DATA), 1);
	ck_assert_int_eq(kernel_has(&cache, FEATURE_LARGE_VALUE_OFFSETS), 0);
}

static rlim_t locked_memory_limit(void)
{
	struct rlimit limit;

	ck_assert_int_eq(getrlimit(RLIMIT_MEMLOCK, &limit), 0);
	return limit.rlim_cur;
}

TEST(test_an_old_kernel_gets_the_chosen_memlock_limit_once)
{
	rlim_t before = locked_memory_limit();

	answer_call("bpf", -EINVAL);
	ck_assert_int_eq(libbpf_set_memlock_rlim(0), 0);
	assert_fails(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 4, 1, NULL), EINVAL);
	ck_assert_uint_eq(locked_memory_limit(), before);

	ck_assert_int_eq(libbpf_set_memlock_rlim(8192), 0);
	assert_fails(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 4, 1, NULL), EINVAL);
	ck_assert_uint_eq(locked_memory_limit(), 8192);
	assert_fails(libbpf_set_memlock_rlim(4096), EBUSY);
}

KERNEL_TEST(test_an_object_loads_although_the_memlock_limit_is_spent)
{
	ck_assert_int_eq(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 0, 0 }), 0);
	loaded_fixture("harness/answer");
	ck_assert_uint_eq(locked_memory_limit(), kernel_at_least(5, 11) ? 0 : RLIM_INFINITY);
}

KERNEL_TEST(test_a_recent_kernel_keeps_its_memlock_limit)
{
	rlim_t before = locked_memory_limit();

	need_kernel(5, 11, "cgroup accounting of BPF memory");
	close(bare_map(BPF_MAP_TYPE_ARRAY, 4, 4, 1));
	ck_assert(!memlock_applies());
	ck_assert_uint_eq(locked_memory_limit(), before);
	ck_assert_int_eq(libbpf_set_memlock_rlim(8192), 0);
}

KERNEL_TEST(test_each_feature_is_found_where_the_kernel_has_it)
{
	int expected[FEATURE_COUNT], descriptors = open_descriptors();

	for (int feature = 0; feature < FEATURE_COUNT; feature++)
		expected[feature] = 1;
	expected[FEATURE_MEMCG_ACCOUNTING] = kernel_at_least(5, 11);
	expected[FEATURE_BTF_FLOAT] = kernel_at_least(5, 13);
	expected[FEATURE_PERF_LINK] = expected[FEATURE_COOKIE] = kernel_at_least(5, 15);
	expected[FEATURE_BTF_DECL_TAG] = kernel_at_least(5, 16);
	expected[FEATURE_BTF_TYPE_TAG] = kernel_at_least(5, 17);
	expected[FEATURE_BTF_ENUM64] = kernel_at_least(6, 0);
	expected[FEATURE_SLEEPABLE_UPROBES] = kernel_at_least(6, 0);
	expected[FEATURE_LARGE_VALUE_OFFSETS] = kernel_at_least(7, 0);
	expected[FEATURE_ARG_CTX_TAG] = kernel_at_least(6, 8);
	expected[FEATURE_BTF_QMARK_DATASEC] = kernel_at_least(6, 9);
	expected[FEATURE_UPROBE_MULTI] = kernel_at_least(6, 10);
	expected[FEATURE_UPROBE_SYSCALL] = BY_ARCHITECTURE(kernel_at_least(7, 3), false);
	expected[FEATURE_BTF_LAYOUT] = kernel_at_least(7, 1);
	expected[FEATURE_COMMON_ATTRIBUTES] = kernel_at_least(7, 2);
	expected[FEATURE_TRACING_MULTI] = BY_ARCHITECTURE(kernel_at_least(7, 2), false);
	expected[FEATURE_PERCPU_DATA] = kernel_at_least(7, 3);
	expected[FEATURE_KPROBE_MULTI] = kernel_has_option("FPROBE");
	for (int feature = 0; feature < FEATURE_COUNT; feature++)
		ck_assert_msg(kernel_has(NULL, feature) == expected[feature], "feature %d gives %d",
			      feature, kernel_has(NULL, feature));
	assert_descriptors(descriptors);
}

/* On most kernels a newer feature implies these, so their own tests would never run. */
KERNEL_TEST(test_the_probes_for_old_kernels_are_sound)
{
	static const enum kernel_feature vouched_for[] = {
		FEATURE_NAMES,
		FEATURE_GLOBAL_DATA,
		FEATURE_MMAPABLE_ARRAYS,
		FEATURE_EXPECTED_ATTACH_TYPE,
		FEATURE_PROBE_READ_KERNEL,
		FEATURE_BTF,
		FEATURE_BTF_FUNC,
		FEATURE_BTF_GLOBAL_FUNC,
		FEATURE_BTF_DATASEC,
		FEATURE_BTF_FLOAT,
		FEATURE_BTF_DECL_TAG,
		FEATURE_BTF_TYPE_TAG,
	};

	need_kernel(5, 17, "type tags in BTF");
	answer_call("bpf", -EINVAL);
	ck_assert_int_eq(kernel_has(NULL, FEATURE_BTF_ENUM64), 0);
	ck_assert_int_eq(kernel_has(NULL, FEATURE_MEMCG_ACCOUNTING), 0);
	stop_intercepting();
	for (size_t i = 0; i < ARRAY_SIZE(vouched_for); i++)
		ck_assert_msg(kernel_has(NULL, vouched_for[i]) == 1, "feature %d", vouched_for[i]);
}

KERNEL_TEST(test_a_kprobe_finds_the_wrappers_when_the_version_cannot)
{
	pretend_kernel_release("3.10.0");
	ck_assert_int_eq(kernel_has(NULL, FEATURE_SYSCALL_WRAPPER), 1);
	ck_assert_uint_eq(last_perf_event_attr()->disabled, 1);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The table of kernel features, and the cache of which ones this kernel has. */
#include "kernel/features.h"

#include "kernel/feature_probes.h"
#include "kernel/memlock.h"
#include "kernel/privileges.h"
#include "kernel/trial.h"
#include "kernel/version.h"

enum answer { UNASKED, ABSENT, PRESENT };

/*
 * A witness is a newer feature that implies an older one. If the kernel has the witness, the older
 * feature is not tested. A recent kernel thus answers most questions after loading one program and
 * one BTF object.
 */
enum witness { NO_WITNESS, SINCE_MEMCG, SINCE_ENUM64 };

static const enum kernel_feature witnesses[] = {
	[SINCE_MEMCG] = FEATURE_MEMCG_ACCOUNTING,
	[SINCE_ENUM64] = FEATURE_BTF_ENUM64,
};

enum { INTEGER = 1, SECOND_TYPE };

#define VARIABLE TRIAL_TYPE(TRIAL_NAME_X, BTF_KIND_VAR, 0, INTEGER), BTF_VAR_STATIC
#define SECTION(name) TRIAL_TYPE(name, BTF_KIND_DATASEC, 1, 4), SECOND_TYPE, 0, 4
#define FUNCTION(linkage)                                                                          \
	TRIAL_TYPE(0, BTF_KIND_FUNC_PROTO, 0, INTEGER),                                            \
		TRIAL_TYPE(TRIAL_NAME_X, BTF_KIND_FUNC, linkage, SECOND_TYPE)

static const struct trial_btf btf_plain;
static const struct trial_btf btf_function = TRIAL_BTF(FUNCTION(BTF_FUNC_STATIC));
static const struct trial_btf btf_global_function = TRIAL_BTF(FUNCTION(BTF_FUNC_GLOBAL));
static const struct trial_btf btf_section = TRIAL_BTF(VARIABLE, SECTION(TRIAL_NAME_DATA));
static const struct trial_btf btf_qmark = TRIAL_BTF(VARIABLE, SECTION(TRIAL_NAME_QMARK_DATA));
static const struct trial_btf btf_float = TRIAL_BTF(TRIAL_TYPE(TRIAL_NAME_X, BTF_KIND_FLOAT, 0, 4));
static const struct trial_btf btf_decl_tag = TRIAL_BTF(
	VARIABLE, TRIAL_TYPE(TRIAL_NAME_X, BTF_KIND_DECL_TAG, 0, SECOND_TYPE), UINT32_MAX);
static const struct trial_btf btf_type_tag =
	TRIAL_BTF(TRIAL_TYPE(TRIAL_NAME_X, BTF_KIND_TYPE_TAG, 0, INTEGER),
		  TRIAL_TYPE(0, BTF_KIND_PTR, 0, SECOND_TYPE));
static const struct trial_btf btf_enum64 = TRIAL_BTF(TRIAL_TYPE(0, BTF_KIND_ENUM64, 0, 8));
static const struct trial_btf btf_layout = { .has_layout = true };

enum { TRACING = NEEDS_BPF | NEEDS_PERFMON };

static const struct feature {
	const char *name;
	uint32_t since;
	enum witness witness;
	int (*detect)(int token_fd);
	const struct trial_btf *btf; /* if `detect` is NULL, the test is to load this BTF */
	unsigned int needs; /* the test's privileges, besides the right to call bpf() */
} features[FEATURE_COUNT] = {
	/* clang-format off */
	[FEATURE_NAMES] =
		{ "names for programs and maps", LINUX(4, 15), SINCE_MEMCG,
		  .detect = detect_names },
	[FEATURE_GLOBAL_DATA] =
		{ "global variables", LINUX(5, 2), SINCE_MEMCG,
		  .detect = detect_global_data },
	[FEATURE_MMAPABLE_ARRAYS] =
		{ "memory-mapped arrays", LINUX(5, 5), SINCE_MEMCG,
		  .detect = detect_mmapable_arrays },
	[FEATURE_EXPECTED_ATTACH_TYPE] =
		{ "expected attach types", LINUX(4, 17), SINCE_MEMCG,
		  .detect = detect_expected_attach_type, .needs = NEEDS_BPF | NEEDS_NET_ADMIN },
	[FEATURE_PROBE_READ_KERNEL] =
		{ "bpf_probe_read_kernel()", LINUX(5, 5), SINCE_MEMCG,
		  .detect = detect_read_kernel_helper, .needs = TRACING },
	[FEATURE_MEMCG_ACCOUNTING] =
		{ "cgroup accounting of BPF memory", LINUX(5, 11),
		  .detect = detect_memcg_accounting },
	[FEATURE_LARGE_VALUE_OFFSETS] =
		{ "large offsets into map values", LINUX(7, 0),
		  .detect = detect_large_value_offsets },
	[FEATURE_ARG_CTX_TAG] =
		{ "the arg:ctx tag", LINUX(6, 8), .detect = detect_arg_ctx_tag, .needs = NEEDS_BPF },
	[FEATURE_PERCPU_DATA] =
		{ "per-CPU global variables", LINUX(7, 3), .detect = detect_percpu_data },
	[FEATURE_COMMON_ATTRIBUTES] =
		{ "a log for creating maps", LINUX(7, 2), .detect = detect_common_attributes },

	[FEATURE_BTF] = { "BTF", LINUX(4, 18), SINCE_ENUM64, .btf = &btf_plain },
	[FEATURE_BTF_FUNC] =
		{ "functions in BTF", LINUX(5, 0), SINCE_ENUM64, .btf = &btf_function },
	[FEATURE_BTF_GLOBAL_FUNC] =
		{ "global functions", LINUX(5, 6), SINCE_ENUM64, .btf = &btf_global_function },
	[FEATURE_BTF_DATASEC] =
		{ "variables in BTF", LINUX(5, 2), SINCE_ENUM64, .btf = &btf_section },
	[FEATURE_BTF_QMARK_DATASEC] =
		{ "'?' in the names of BTF sections", LINUX(6, 9), .btf = &btf_qmark },
	[FEATURE_BTF_FLOAT] =
		{ "floating-point types in BTF", LINUX(5, 13), SINCE_ENUM64, .btf = &btf_float },
	[FEATURE_BTF_DECL_TAG] =
		{ "declaration tags in BTF", LINUX(5, 16), SINCE_ENUM64, .btf = &btf_decl_tag },
	[FEATURE_BTF_TYPE_TAG] =
		{ "type tags in BTF", LINUX(5, 17), SINCE_ENUM64, .btf = &btf_type_tag },
	[FEATURE_BTF_ENUM64] = { "64-bit enums in BTF", LINUX(6, 0), .btf = &btf_enum64 },
	[FEATURE_BTF_LAYOUT] = { "the layout section of BTF", LINUX(7, 1), .btf = &btf_layout },

	[FEATURE_PERF_LINK] =
		{ "links for perf events", LINUX(5, 15),
		  .detect = detect_perf_link, .needs = TRACING },
	[FEATURE_COOKIE] =
		{ "BPF cookies", LINUX(5, 15), .detect = detect_cookie, .needs = TRACING },
	[FEATURE_SYSCALL_WRAPPER] =
		{ "system call wrappers", LINUX(4, 17), .detect = detect_syscall_wrapper,
		  .needs = NEEDS_PERFMON | NEEDS_PERF_CALL | NEEDS_NO_LOCKDOWN },
	[FEATURE_KPROBE_MULTI] =
		{ "multi-kprobe links (CONFIG_FPROBE)", LINUX(5, 18), .detect = detect_kprobe_multi,
		  .needs = TRACING },
	[FEATURE_UPROBE_MULTI] =
		{ "multi-uprobe links", LINUX(6, 6),
		  .detect = detect_uprobe_multi, .needs = TRACING },
	[FEATURE_UPROBE_SYSCALL] =
		{ "the uprobe system call", LINUX(6, 18), .detect = detect_uprobe_syscall },
	[FEATURE_SLEEPABLE_UPROBES] =
		{ "sleepable uprobes", LINUX(6, 0), .detect = detect_sleepable_uprobes,
		  .needs = TRACING },
	[FEATURE_TRACING_MULTI] =
		{ "tracing multi links", LINUX(7, 2), .detect = detect_tracing_multi,
		  .needs = TRACING },
	/* clang-format on */
};

static struct feature_cache process_cache;

static int run_probe(struct feature_cache *cache, enum kernel_feature id)
{
	const struct feature *feature = &features[id];
	int result;

	if (feature->witness) {
		result = kernel_has(cache, witnesses[feature->witness]);
		if (result > 0 || is_shortage(result))
			return result;
	}

	/*
	 * The tests count against RLIMIT_MEMLOCK too, so raise it first. The exception is the test
	 * that decides whether the limit applies.
	 */
	if (id != FEATURE_MEMCG_ACCOUNTING && !cache->token_fd) {
		result = memlock_prepare();
		if (result)
			return result;
	}
	if (feature->detect)
		result = feature->detect(cache->token_fd);
	else
		result = trial_verdict(trial_load_btf(feature->btf, cache->token_fd));

	/*
	 * A token may not allow what the test uses. That should not fail the load, so go by the
	 * version.
	 */
	if (is_denial(result) && cache->token_fd)
		return kernel_version() >= feature->since;
	return result;
}

/* Threads that race run the same probe and store the same answer, so no lock is needed. */
int kernel_has(struct feature_cache *cache, enum kernel_feature feature)
{
	enum answer answer;
	int result;

	if (!cache || cache->token_fd <= 0)
		cache = &process_cache;
	answer = atomic_load_explicit(&cache->answers[feature], memory_order_relaxed);
	if (answer != UNASKED)
		return answer == PRESENT;
	result = run_probe(cache, feature);
	if (result >= 0)
		atomic_store_explicit(&cache->answers[feature], result ? PRESENT : ABSENT,
				      memory_order_relaxed);
	return result;
}

int kernel_check(struct feature_cache *cache, enum kernel_feature feature, struct diag *diag)
{
	const struct feature *about = &features[feature];
	int result = kernel_has(cache, feature);

	if (result >= 0)
		return result;
	if (!is_denial(result))
		return diag_system(diag, result, "cannot tell whether the kernel has %s",
				   about->name);
	diag_fail(diag, result, "not allowed to ask whether the kernel has %s", about->name);
	return diag_privileges(diag, NEEDS_BPF_CALL | about->needs | (about->btf ? NEEDS_BPF : 0));
}

int diag_missing_feature(struct diag *diag, enum kernel_feature feature)
{
	return diag_kernel_lacks(diag, features[feature].since, "%s", features[feature].name);
}

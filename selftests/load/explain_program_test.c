/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs that real kernels refuse, and what the message says of each. */
#include <bpf/libbpf.h>

#include "harness/test.h"
#include "load/explain_program.h"
#include "support/bare.h"

struct attempt {
	enum bpf_prog_type type;
	const char *license;
	struct bpf_prog_load_opts opts;
};

static const char *explanation(int err, const struct listing *listing,
			       const struct bpf_prog_load_opts *opts, const char *log)
{
	scoped(arena_free) struct arena arena = {};
	struct graft_problem problem;
	DIAG(diag);

	ck_assert_int_eq(explain_refused_program(&diag, err, listing, opts, log, &arena, &problem),
			 err);
	return text_of(&diag);
}

static const char *refusal(struct attempt attempt, const struct bpf_insn *insns, size_t count)
{
	static char log[1 << 16];
	struct listing listing = { insns, count, attempt.type, .section = "" };
	int err;

	log[0] = '\0';
	attempt.license = attempt.license ?: "GPL";
	attempt.opts.sz = sizeof(attempt.opts);
	attempt.opts.log_buf = log;
	attempt.opts.log_size = attempt.opts.log_size ?: sizeof(log);
	err = bpf_prog_load(attempt.type, "refused", attempt.license, insns, count, &attempt.opts);
	ck_assert_int_lt(err, 0);
	listing.license = attempt.license;
	return explanation(err, &listing, &attempt.opts, log);
}

#define AS(name, ...) ((struct attempt){ .type = BPF_PROG_TYPE_##name, __VA_ARGS__ })

static const char *refusal_of_call(struct attempt attempt, int helper)
{
	const struct bpf_insn insns[] = { insn_call_helper(helper), insn_mov_imm(BPF_REG_0, 0),
					  insn_exit() };

	return refusal(attempt, insns, ARRAY_SIZE(insns));
}

static const char *refusal_of_empty(struct attempt attempt)
{
	const struct bpf_insn insns[] = { insn_mov_imm(BPF_REG_0, 0), insn_exit() };

	return refusal(attempt, insns, ARRAY_SIZE(insns));
}

KERNEL_TEST(test_a_missing_or_unsuitable_license_comes_with_its_fix)
{
	assert_contains(refusal_of_call(AS(KPROBE, .license = ""), BPF_FUNC_get_current_task),
			"; add char LICENSE[] SEC(\"license\") = \"GPL\"");
	assert_contains(
		refusal_of_call(AS(KPROBE, .license = "GPL-2.0"), BPF_FUNC_get_current_task),
		"does not count \"GPL-2.0\" as one");
}

KERNEL_TEST(test_a_helper_that_is_missing_or_barred_is_named)
{
	assert_matches(refusal_of_call(AS(KPROBE), BPF_FUNC_xdp_adjust_head),
		       "a program of type kprobe call bpf_xdp_adjust_head\\(\\).*such as xdp$");
	assert_contains(refusal_of_call(AS(XDP), BPF_FUNC_probe_write_user), "a tracing program");
	assert_contains(refusal_of_call(AS(KPROBE), BPF_FUNC_copy_from_user), "sleepable");
	assert_matches(refusal_of_call(AS(XDP), 9999),
		       "the verifier says: invalid func unknown#9999$");
	if (!kernel_at_least(6, 2))
		assert_contains(
			refusal_of_call(AS(KPROBE), BPF_FUNC_cgrp_storage_get),
			formatted("%s lacks bpf_cgrp_storage_get(), which came with Linux 6.2",
				  this_kernel()));
}

KERNEL_TEST(test_what_the_kernel_checks_before_the_verifier_is_named)
{
	assert_contains(refusal_of_empty(AS(UNSPEC)), "0 is no program type");
	assert_contains(refusal_of_empty(AS(LIRC_MODE2)),
			"built without the program type lirc_mode2");
	assert_contains(refusal_of_empty(AS(XDP, .opts.prog_flags = 1 << 30)),
			"0x40000000 in its flags stands for no flag");
	assert_contains(refusal_of_empty(AS(CGROUP_SOCK_ADDR)),
			"does not suit the program type cgroup_sock_addr");
	assert_contains(refusal_of_empty(AS(XDP, .opts.prog_ifindex = 1)), "cannot offload it");
	if (!kernel_at_least(6, 14))
		assert_contains(refusal_of_empty(AS(XDP, .opts.fd_array_cnt = 1)),
				"came with Linux 6.14");
	assert_contains(refusal(AS(XDP), NULL, 0), "it has no instructions");
	assert_contains(refusal(AS(XDP), NULL, 1000001), "1000001 instructions, and the limit is");
	assert_contains(refusal_of_empty(AS(XDP, .opts.log_size = 128, .opts.log_level = 2)),
			"does not fit in 128 bytes");
}

KERNEL_TEST(test_what_a_later_kernel_brought_comes_with_the_version)
{
	const struct bpf_insn returns_0[] = { insn_mov_imm(BPF_REG_0, 0), insn_exit() };
	const struct bpf_insn sign_extends[] = {
		insn_make(BPF_LDX | BPF_MEMSX | BPF_W, BPF_REG_0, BPF_REG_10, 8, 0), insn_exit()
	};
	struct btf *vmlinux = btf__load_vmlinux_btf();
	__u32 function = btf__find_by_name_kind(vmlinux, "bpf_fentry_test1", BTF_KIND_FUNC);
	struct attempt session =
		AS(TRACING, .opts = { .sz = sizeof(session.opts),
				      .attach_btf_id = function,
				      .expected_attach_type = BPF_TRACE_FSESSION });

	btf__free(vmlinux);
	if (kernel_at_least(7, 0)) {
		ck_assert_int_gt(bpf_prog_load(BPF_PROG_TYPE_TRACING, NULL, "GPL", returns_0, 2,
					       &session.opts),
				 0);
		return;
	}
	assert_contains(refusal_of_empty(session),
			"lacks the attach type trace_fsession, which came with Linux 7.0");
	if (kernel_at_least(6, 6))
		return;
	assert_contains(refusal_of_empty(AS(NETFILTER, .opts.expected_attach_type = BPF_NETFILTER)),
			"lacks the program type netfilter, which came with Linux 6.4");
	assert_contains(refusal_of_empty(AS(XDP, .opts.prog_flags = BPF_F_XDP_DEV_BOUND_ONLY)),
			"lacks BPF_F_XDP_DEV_BOUND_ONLY, which came with Linux 6.3");
	assert_contains(refusal(AS(XDP), sign_extends, 2), "-mcpu=v4, which came with Linux 6.6");
}

KERNEL_TEST(test_missing_privileges_are_named_by_capability)
{
	const struct bpf_insn returns_pointer[] = { insn_mov(BPF_REG_0, BPF_REG_10), insn_exit() };

	keep_capabilities(KEEP_BPF | KEEP_NET_ADMIN);
	assert_contains(refusal_of_empty(AS(KPROBE)), "(EPERM): this process lacks CAP_PERFMON;");
	assert_contains(refusal_of_call(AS(XDP), BPF_FUNC_probe_read_kernel), "lacks CAP_PERFMON");
	assert_matches(refusal(AS(XDP), returns_pointer, 2), "lacks CAP_PERFMON.*R0 leaks addr");
	keep_capabilities(KEEP_NOTHING);
	assert_contains(refusal_of_empty(AS(XDP)), "lacks CAP_BPF and CAP_NET_ADMIN");
}

static const char *explanation_of_log(const char *log)
{
	const struct bpf_insn insns[9] = {};
	struct listing listing = { insns, ARRAY_SIZE(insns), BPF_PROG_TYPE_XDP, .section = "",
				   .license = "GPL" };

	return explanation(-EACCES, &listing, &(struct bpf_prog_load_opts){}, log);
}

TEST(test_an_unknown_reason_is_told_as_the_verifier_gave_it)
{
	assert_text(
		explanation_of_log("; a @ b\n3: (95) exit\nfirst\nsecond"),
		"BPF program load failed (EACCES): at instruction 3, the verifier says: first; second");
	assert_text(
		explanation_of_log("odd insn 7\nprocessed 0 insns\n"),
		"BPF program load failed (EACCES): at instruction 7, the verifier says: odd insn 7");
}

TEST(test_no_log_is_too_odd_or_too_long)
{
	static const char *const odd[] = { "\n", "; ",		"; @ 1\n1: (",
					   "1",	 "; \n1: <\n@", "\n\n; @\n0: (" };
	const char *endless = formatted("%0*d", 5000, 0);

	for (size_t i = 0; i < ARRAY_SIZE(odd); i++)
		assert_contains(explanation_of_log(formatted("%s", odd[i])),
				"BPF program load failed");
	assert_matches(explanation_of_log(
			       formatted("; %s\n1: (95) exit\nx%s\nthe end\n", endless, endless)),
		       "the verifier says: the end$");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Kprobes: any instruction of the kernel or a module, or a function's return. The context is a
 * struct pt_regs. This kind takes every specification that no other claims.
 */
#include "kernel/explain_function.h"
#include "trace/kinds/breakpoints.h"

static bool claims(const struct specification *specification maybe_unused)
{
	return true;
}

/* Explains the refusals that resolve/kernel_drafts.c could not foresee. */
static const char *refusal(const struct graft_site *site, int code)
{
	if (code == -EILSEQ)
		return "no instruction that the kernel can probe starts there";
	/* A newer kernel's multi link fails with ENOENT for a function that ftrace cannot hook. */
	if (code != -EINVAL && (code != -ENOENT || !site->can_join_link))
		return NULL;
	return site->offset
		       ? "the kernel forbids probes there: it patches that instruction itself, or "
			 "the function is notrace or on the kprobe blacklist"
		       : "the kernel forbids probes there: the function is notrace or on the "
			 "kprobe blacklist";
}

static bool explain(const struct graft_site *site, struct diag *diag)
{
	return !site->offset && site->address && kernel_address_explain(diag, site->address);
}

const struct probe_kind kprobe_kind = {
	.claims = claims,
	.expect = code_expect,
	.resolve = code_resolve,
	.program_type = BPF_PROG_TYPE_KPROBE,
	.ways = { breakpoint_attach, breakpoints_attach_as_event, breakpoints_attach_as_link },
	.multi_feature = FEATURE_KPROBE_MULTI,
	.multi_type = BPF_TRACE_KPROBE_MULTI,
	.refusal = refusal,
	.explain = explain,
};

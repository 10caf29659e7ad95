/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Uprobes: any instruction of a user program or library. The context is a struct pt_regs.
 *
 * A return is probed at each instruction that leaves the function. The kernel's uretprobes replace
 * the return address on the stack, which breaks C++ exceptions and Go's runtime.
 */
#include "base/error_text.h"
#include "symbols/machine_code.h"
#include "trace/kinds/breakpoints.h"

static bool claims(const struct specification *specification)
{
	return specification->exec;
}

static const char *refusal(const struct graft_site *site maybe_unused, int code)
{
	bool is_refused = code == -KERNEL_ENOTSUPP || code == -EOPNOTSUPP || code == -ENOEXEC ||
			  code == -EINVAL;

	return is_refused ? SKIP_OPCODE : NULL;
}

const struct probe_kind uprobe_kind = {
	.claims = claims,
	.expect = code_expect,
	.resolve = code_resolve,
	.program_type = BPF_PROG_TYPE_KPROBE,
	.is_in_process = true,
	.cannot_miss = true,
	.ways = { breakpoint_attach, breakpoints_attach_as_event, breakpoints_attach_as_link },
	.multi_feature = FEATURE_UPROBE_MULTI,
	.multi_type = BPF_TRACE_UPROBE_MULTI,
	.refusal = refusal,
};

/* SPDX-License-Identifier: BSD-2-Clause */
/* Adds up the arguments of USDT probes. */
#define BPF_USDT_MAX_SPEC_CNT 4

#include <linux/bpf.h>
#include <linux/ptrace.h>

#include <bpf/usdt.bpf.h>

#include "seen.h"

struct seen seen;

static __always_inline int record(struct pt_regs *ctx)
{
	long value;

	seen.hits++;
	seen.cookies += bpf_usdt_cookie(ctx);
	for (int i = 0; i < 4; i++)
		if (bpf_usdt_arg(ctx, i, &value) == 0)
			seen.values[i] += value;
	return 0;
}

SEC("?usdt")
int anywhere(struct pt_regs *ctx)
{
	return record(ctx);
}

SEC("?usdt.s/tracee:shop:guarded")
int guarded(struct pt_regs *ctx)
{
	return record(ctx);
}

SEC("?uprobe")
int plain(struct pt_regs *ctx)
{
	seen.hits++;
	return 0;
}

SEC("?uprobe.multi")
int many(struct pt_regs *ctx)
{
	seen.hits++;
	return 0;
}

SEC("?usdt/tracee.fixed:shop:guarded")
int guarded_awake(struct pt_regs *ctx)
{
	return record(ctx);
}

SEC("?usdt")
int BPF_USDT(skips_second, long first, long second, long third)
{
	seen.hits++;
	seen.values[0] = first;
	seen.values[2] = third;
	return 0;
}

SEC("?usdt")
int BPF_USDT(uses_second, long first, long second)
{
	seen.values[1] = second;
	return 0;
}

SEC("?usdt")
int trusts_second(struct pt_regs *ctx)
{
	long value;

	bpf_usdt_arg(ctx, 1, &value);
	seen.values[1] = value;
	return 0;
}

SEC("?usdt")
int trusts_third(struct pt_regs *ctx)
{
	long value;

	bpf_usdt_arg(ctx, 2, &value);
	seen.values[2] = value;
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

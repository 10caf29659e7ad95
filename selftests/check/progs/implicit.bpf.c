/* SPDX-License-Identifier: BSD-2-Clause */
/* Each variant needs a feature of the kernel that its source does not show, or can do without. */
/* flags: -mcpu=v2 */
/* variant stack: -DBPF_NO_GLOBAL_DATA */
/* variant jumps: -DBPF_NO_GLOBAL_DATA -mcpu=v3 */
/* variant global: -DGLOBAL */
/* variant literal: -DLITERAL */
/* variant many: -DMANY */
/* variant optional: -DOPTIONAL */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

int count;

SEC("raw_tp") int prints(void *ctx)
{
#if defined(MANY)
	bpf_printk("%d %d %d %d", 1, 2, 3, 4);
#elif defined(LITERAL)
	bpf_trace_printk("seven", sizeof("seven"));
#else
	if (bpf_get_prandom_u32() == 7)
		bpf_printk("seven");
#endif
#ifdef GLOBAL
	count++;
#endif
	return 0;
}

#ifdef OPTIONAL
static long step(__u32 index, void *unused)
{
	return 0;
}

SEC("?raw_tp") int loops(void *ctx)
{
	return bpf_loop(3, step, NULL, 0);
}

SEC("?fentry/no_such_function") int misplaced(void *ctx)
{
	return 0;
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/* The program of docs/sections.md, and those that its messages and docs/errors.md's name. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct pt_regs;

char LICENSE[] SEC("license") = "Dual BSD/GPL";

#include "docs/examples/count_writes.inc"

SEC("kprobe")
int count(void *context)
{
	return 0;
}

SEC("tcx/ingress")
int drop(void *context)
{
	return 0;
}

SEC("xdp")
int pass(void *context)
{
	return XDP_PASS;
}

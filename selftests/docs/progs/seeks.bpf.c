/* SPDX-License-Identifier: BSD-2-Clause */
/* The handlers of docs/probes.md and of README.md, which shows no body. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct pt_regs;

char LICENSE[] SEC("license") = "Dual BSD/GPL";

#include "docs/examples/on_seek.inc"

long offset_seen;

#define on_seek on_readme_seek
#include "docs/examples/readme_handler.inc"
{
	offset_seen = err ? -1 : offset;
	return 0;
}

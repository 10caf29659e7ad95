/* SPDX-License-Identifier: BSD-2-Clause */
/* The handler of docs/probes.md. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct pt_regs;

char LICENSE[] SEC("license") = "Dual BSD/GPL";

#include "docs/examples/on_seek.inc"

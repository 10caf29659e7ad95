/* SPDX-License-Identifier: BSD-2-Clause */
/* The filter of docs/command.md, after what the command puts before any source. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct pt_regs;

#include "docs/examples/ssl.bpf.c"

/* SPDX-License-Identifier: BSD-2-Clause */
/* An object that is too large to be read in one go. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char table[1 << 19] = { 1 };

SEC("raw_tp")
int first(void *ctx)
{
	return table[0];
}

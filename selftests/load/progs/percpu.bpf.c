/* SPDX-License-Identifier: BSD-2-Clause */
/* Variables of which each CPU has a copy. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
	int total, step;
} counter SEC(".percpu") = { 5, 10 };

int extra[1] SEC(".percpu.of_a_long_name") = { 100 };

SEC("raw_tp")
int count(void *ctx)
{
	counter.total += counter.step;
	return counter.total + extra[0];
}

char LICENSE[] SEC("license") = "GPL";

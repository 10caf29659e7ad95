/* SPDX-License-Identifier: BSD-2-Clause */
/* The struct_ops map that docs/portability.md changes. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#include "algorithm.h"

char LICENSE[] SEC("license") = "Dual BSD/GPL";

SEC("struct_ops")
void on_event(void *context)
{
}

SEC("struct_ops")
void on_init(void *context)
{
}

SEC(".struct_ops")
struct tcp_congestion_ops my_algorithm = { (void *)on_event, (void *)on_init };

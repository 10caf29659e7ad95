/* SPDX-License-Identifier: BSD-2-Clause */
/* What the programs of traffic.bpf.c and the tests exchange. */
#pragma once

#include <linux/types.h>

enum { TRAFFIC_CPUS = 2, TRAFFIC_RING_SIZE = 4096 };

/* Its size divides no ring, so records come to lie across the end. */
struct record {
	__u32 cpu, sequence;
	__u32 checks[9]; /* each is the sequence plus its own index */
};

struct traffic_state {
	__u32 sent[TRAFFIC_CPUS];
	__u32 refused[TRAFFIC_CPUS];
	__u32 discard_odd;
	__u32 drained_sum;
};

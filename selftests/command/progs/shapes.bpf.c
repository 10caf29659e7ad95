/* SPDX-License-Identifier: BSD-2-Clause */
/* Globals whose types are awkward to print and to set. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct {
	__u16 family;
	union {
		__be16 port;
		__u8 code[2];
	};
	float weight;
} peer = { .family = 2, .code = { 0, 80 }, .weight = 0.5F };

struct {
	__u16 low : 3;
	struct {
		int across : 11;
		unsigned int flag : 1;
	};
	double ratio;
} packing = { .low = 7, .across = 1023, .flag = 1 };

#define EIGHT_OF(type) typeof(union { type a, b, c, d, e, f, g, h; })
#define MANY_OF(type) EIGHT_OF(EIGHT_OF(EIGHT_OF(type)))

/* One byte, with 8^6 names. */
typedef MANY_OF(MANY_OF(__u8)) overlay;
overlay overlaid;

SEC("raw_tp/sched_process_exec")
int on_exec(void *ctx)
{
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

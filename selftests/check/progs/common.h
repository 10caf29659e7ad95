/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the wrong programs share. Each has a comment "<- ID" on the line that its problem has to
 * point at. One whose name starts with maybe_ is accepted by some kernels, or from some compilers.
 */
#pragma once

#include <linux/bpf.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct record {
	__u32 length;
	__u32 counts[8];
	char name[64];
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4);
	__type(key, __u32);
	__type(value, struct record);
} records SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 4096);
} ring SEC(".maps");

#define any() bpf_get_prandom_u32()

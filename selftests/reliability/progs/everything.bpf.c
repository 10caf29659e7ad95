/* SPDX-License-Identifier: BSD-2-Clause */
/* One of each thing that a load deals with: a pin, globals, an extern, CO-RE and a subprogram. */
#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

struct task_struct {
	int tgid;
} __attribute__((preserve_access_index));

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__uint(pinning, LIBBPF_PIN_BY_NAME);
	__type(key, __u32);
	__type(value, __u32);
} first SEC(".maps"), second SEC(".maps");

extern int CONFIG_HZ __kconfig;
const volatile int constant = 3;
int variable = 4;

static __noinline int tgid_offset(void)
{
	return bpf_core_field_offset(struct task_struct, tgid);
}

SEC("raw_tp")
int digits(void *ctx)
{
	return CONFIG_HZ * 10000 + tgid_offset() * 100 + constant * 10 + variable;
}

char LICENSE[] SEC("license") = "GPL";

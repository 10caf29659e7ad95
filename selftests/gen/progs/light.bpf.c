/* SPDX-License-Identifier: BSD-2-Clause */
/* An object with some of everything that a loader has to do, which reports through `results`. */
/* variant big: -target bpfeb */
/* variant little: -target bpfel */
#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct inner {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, int);
} inner SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, 4);
	__type(key, int);
	__array(values, struct inner);
} outer SEC(".maps") = { .values = { [3] = &inner } };

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 65536);
} ring SEC(".maps");

int variable = 5;
const volatile int constant = 7;
long results[8];

extern const int LINUX_KERNEL_VERSION __kconfig;
extern const void _stext __ksym;
extern const int bpf_prog_active __ksym;
extern const void no_such_address __ksym __weak;
extern const int no_such_variable __ksym __weak;
extern int no_such_function(void) __ksym __weak;

struct task_struct {
	int tgid;
};

static __noinline int current_process(void)
{
	return BPF_CORE_READ((struct task_struct *)bpf_get_current_task(), tgid);
}

SEC("raw_tp")
int report(void *context)
{
	int slot = 3, first = 0;
	void *map = bpf_map_lookup_elem(&outer, &slot);
	int *value = map ? bpf_map_lookup_elem(map, &first) : NULL;

	results[0] = variable * constant;
	results[1] = value ? *value : -1;
	results[2] = current_process();
	results[3] = (long)bpf_ringbuf_query(&ring, BPF_RB_RING_SIZE);
	results[4] = LINUX_KERNEL_VERSION >> 16;
	results[5] = (long)&_stext;
	results[6] = *(const int *)bpf_this_cpu_ptr(&bpf_prog_active);
	results[7] = (long)&no_such_address + (long)&no_such_variable;
	return bpf_ksym_exists(no_such_function) ? no_such_function() : 1;
}

SEC("fentry/bpf_fentry_test1")
int on_entry(__u64 *arguments)
{
	results[0] = 100 + (int)arguments[0];
	return 0;
}

SEC("tp_btf/sys_enter")
int on_syscall(void *context)
{
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Symbols that real kernels have, or may have. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

extern const void _stext __ksym;
extern const int bpf_prog_active __ksym;
extern void bpf_rcu_read_lock(void) __ksym __weak;
extern void bpf_rcu_read_unlock(void) __ksym __weak;

SEC("raw_tp")
int text_start(void *ctx)
{
	return (long)&_stext;
}

SEC("raw_tp")
int per_cpu_variable(void *ctx)
{
	return *(const int *)bpf_this_cpu_ptr(&bpf_prog_active) + 7;
}

SEC("syscall")
int optional_kfunc(void *ctx)
{
	if (!bpf_ksym_exists(bpf_rcu_read_lock))
		return 1;
	bpf_rcu_read_lock();
	bpf_rcu_read_unlock();
	return 2;
}

char LICENSE[] SEC("license") = "GPL";

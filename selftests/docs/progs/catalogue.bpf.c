/* SPDX-License-Identifier: BSD-2-Clause */
/* The wrong programs of the catalogue in docs/errors.md, and the right ones. */
/* flags: -w */
/* variant fixed: -DFIXED */
#include <linux/bpf.h>
#include <linux/version.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/ptrace.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

#define MAP(name, kind, key_type, value_type)                                                      \
	struct {                                                                                   \
		__uint(type, BPF_MAP_TYPE_##kind);                                                 \
		__uint(max_entries, 1);                                                            \
		__type(key, key_type);                                                             \
		__type(value, value_type);                                                         \
	} name SEC(".maps")

#define RING(name)                                                                                 \
	struct {                                                                                   \
		__uint(type, BPF_MAP_TYPE_RINGBUF);                                                \
		__uint(max_entries, 4096);                                                         \
	} name SEC(".maps")

struct task_struct {
	int pid;
	struct task_struct *last_wakee;
} __attribute__((preserve_access_index));

/* Newer system headers have it. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
struct bpf_iter_num {
	__u64 opaque;
};
#endif

struct task_struct *bpf_task_acquire(struct task_struct *task) __ksym __weak;
void bpf_task_release(struct task_struct *task) __ksym __weak;
void bpf_rcu_read_lock(void) __ksym __weak;
void bpf_rcu_read_unlock(void) __ksym __weak;
void *bpf_obj_new_impl(__u64 type_id, void *unused) __ksym __weak;
void bpf_obj_drop_impl(void *object, void *unused) __ksym __weak;
void bpf_throw(__u64 cookie) __ksym __weak;

#include "docs/examples/catalogue_prelude.inc"

#ifdef FIXED
#include "docs/examples/catalogue.fixed"
#else
#include "docs/examples/catalogue.wrong"
#endif

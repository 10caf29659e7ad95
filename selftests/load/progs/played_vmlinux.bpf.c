/* SPDX-License-Identifier: BSD-2-Clause */
/* Only its BTF is used: as the vmlinux of the kernel that played_kernel.c plays. */

struct task_struct {
	long state;
	char comm[16];
	int pid, tgid;
} init_task;

int cpu_number;

typedef void (*btf_trace_sched_switch)(void *);
btf_trace_sched_switch tracepoint;

struct pump_ops {
	char name[8];
	int (*stop)(void *);
	int (*start)(void *);
	int rate, depth;
	int mode : 2;
	void *owner;
};

struct bpf_struct_ops_pump_ops {
	long references[2];
	struct pump_ops data;
} wrapper;

#define FUNCTION(name, ...)                                                                        \
	int name(__VA_ARGS__)                                                                      \
	{                                                                                          \
		return __LINE__;                                                                   \
	}

FUNCTION(vfs_write, void)
FUNCTION(bpf_lsm_file_open, void)
FUNCTION(bpf_iter_task, void)
FUNCTION(bpf_task_wake, struct task_struct *task, int flags)

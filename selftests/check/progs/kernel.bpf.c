/* SPDX-License-Identifier: BSD-2-Clause */
/* The BTF of two small kernels, which stand for Linux 5.10 and, as the variant, 6.1. */
/* variant new: -DNEW */

#ifdef NEW
enum bpf_func_id {
	PROBE_READ = 4,
	PRANDOM = 7,
	CURRENT_TASK = 35,
	READ_KERNEL = 113,
	LOOP = 181,
	USER_DRAIN = 209
};
enum bpf_map_type { HASH = 1, ARRAY = 2, BLOOM_FILTER = 30 };
#else
enum bpf_func_id {
	PROBE_READ = 4,
	PRANDOM = 7,
	CURRENT_TASK = 35,
	READ_KERNEL = 113,
	__MAX_ID = 181
};
enum bpf_map_type { HASH = 1, ARRAY = 2 };
#endif
enum bpf_prog_type { RAW_TRACEPOINT = 17, TRACING = 26 };
enum bpf_attach_type { FENTRY = 24 };

struct task_struct {
	long unused[9];
#ifdef NEW
	unsigned int __state;
#else
	long state;
#endif
	struct {
		int pid, tgid;
	};
} task;

struct never_asked_for {
	int unused;
} other;

enum bpf_func_id helpers;
enum bpf_map_type maps;
enum bpf_prog_type programs;
enum bpf_attach_type hooks;

int old_function(void)
{
	return 0;
}

#ifdef NEW
int new_function(void)
{
	return 0;
}
#endif

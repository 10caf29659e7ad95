/* SPDX-License-Identifier: BSD-2-Clause */
/* The loop macros, on kernels that have open-coded iterators. */
#include <linux/bpf.h>
#include <linux/version.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

/* Newer system headers have it. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
struct bpf_iter_num {
	__u64 state;
};
#endif

long results[12];
char text[64];

SEC("raw_tp")
int loops(void *context)
{
	int i, *number;

	if (!bpf_ksym_exists(bpf_iter_num_new))
		return 1;
	/* The verifier accepts this index only because the macro bounds it. */
	bpf_for(i, 3, 6)
		results[i] = i;
	bpf_repeat(1000)
		bpf_repeat(3)
			results[0]++;
	bpf_for_each(num, number, 5, 100) {
		if (*number == 8)
			break;
		results[1] += *number;
	}
	return 0;
}

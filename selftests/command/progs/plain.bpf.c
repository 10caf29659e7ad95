/* SPDX-License-Identifier: BSD-2-Clause */
/* A program without a specification, which counts its own calls. */
/* variant profile: -DPROFILE */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

#ifdef PROFILE
SEC("perf_event")
int on_tick(void *ctx)
{
	return 1;
}
#else
long calls;

SEC("kprobe/null_lseek")
int on_seek(void *ctx)
{
	calls++;
	return 0;
}
#endif

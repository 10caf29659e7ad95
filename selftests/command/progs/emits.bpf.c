/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the path of each chdir(), and writes the CPU of each seek to a perf event array. */
/* variant timers: -DTIMERS */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct where {
	__u64 cpu;
};

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} seeks SEC(".maps");

const volatile char owner[8] = "ours";
const volatile int first_letter = '@';

SEC("tp/syscalls/sys_enter_chdir")
int on_chdir(const long *ctx)
{
	char text[60] = "";

	for (int i = 0; i < 4; i++)
		text[i] = owner[i];
	bpf_probe_read_user_str(text + 4, sizeof(text) - 4, (void *)ctx[2]);
	if (text[4] == first_letter)
		bpf_printk("%s", text);
	return 0;
}

#ifdef TIMERS
SEC("raw_tp/hrtimer_expire_entry")
int on_timer(void *ctx)
{
	bpf_printk("timer");
	return 0;
}
#endif

SEC("seek=null_lseek")
int on_seek(void *ctx)
{
	struct where here = { bpf_get_smp_processor_id() };

	bpf_perf_event_output(ctx, &seeks, BPF_F_CURRENT_CPU, &here, sizeof(here));
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a small kernel's files, and sends the library to them. */
#include "support/played_files.h"

#include <linux/bpf.h>

#include "harness/test.h"
#include "insn/registers.h"
#include "support/types.h"

static void play_types(void)
{
	uint32_t size;
	const void *raw =
		btf__raw_data(kept(btf__parse(fixture("load/played_vmlinux"), NULL)), &size);

	temp_file("btf/vmlinux", raw, size);
}

static void play_functions(void)
{
	const char *symbols = "0000000081000000 T _stext\n"
			      "0000000081000100 T vfs_write\n"
			      "0000000081000200 T bpf_task_wake\n";
	const char *traceable = "vfs_write\nbpf_task_wake\n";

	for (int i = 0; i < 20; i++) {
		symbols = formatted("%s000000008101%02x00 t tcp_%d\n", symbols, i, i);
		if (i != 1)
			traceable = formatted("%stcp_%d\n", traceable, i);
	}
	redirect_path("/proc/kallsyms", temp_text("kallsyms", symbols));
	temp_text("tracing/available_filter_functions", traceable);
	temp_text("tracing/kprobe_events", "");
	temp_text("debug/kprobes/blacklist", "0x81010000-0x81010100\ttcp_0\n");
}

static void play_tracepoints(void)
{
	temp_text("tracing/available_events", "sched:sched_switch\n");
	temp_text("tracing/events/sched/sched_switch/id", "77\n");
	temp_text("tracing/events/sched/sched_switch/format",
		  "name: sched_switch\nID: 77\nformat:\n"
		  "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
		  "\tfield:char prev_comm[16];\toffset:8;\tsize:16;\tsigned:0;\n"
		  "\tfield:int prev_pid;\toffset:24;\tsize:4;\tsigned:1;\n"
		  "\tfield:__data_loc char[] reason;\toffset:28;\tsize:4;\tsigned:0;\n"
		  "\nprint fmt: \"%d\", REC->prev_pid\n");
}

void play_kernel_files(void)
{
	play_types();
	play_functions();
	play_tracepoints();
	redirect_path("/sys/kernel", temp_folder());
	redirect_path("/proc/mounts", temp_text("mounts", ""));
	redirect_path("/proc/config.gz", temp_path("absent"));
	redirect_path("/boot", temp_path("absent"));
	answer_bpf(BPF_BTF_GET_FD_BY_ID, -ENOENT);
	answer_bpf(BPF_BTF_GET_NEXT_ID, -ENOENT);
}

bool played_kernel_has_values(void)
{
	return architecture_of_host() && architecture_of_host()->calls;
}

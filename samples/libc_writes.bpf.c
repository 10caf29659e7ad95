/* SPDX-License-Identifier: BSD-2-Clause */
/* A uprobe on libc's write(). The section names the library, and the loader finds its file. */
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#include "libc_writes.h"

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4096);
	__type(key, struct writer);
	__type(value, struct volume);
} volumes SEC(".maps");

SEC("uprobe/libc.so.6:write")
int BPF_UPROBE(on_write, int fd, const void *buffer, unsigned long size)
{
	struct writer writer = { .fd = fd };
	struct volume *volume, first = {};

	bpf_get_current_comm(writer.command, sizeof(writer.command));
	bpf_map_update_elem(&volumes, &writer, &first, BPF_NOEXIST);
	volume = bpf_map_lookup_elem(&volumes, &writer);
	if (!volume)
		return 0;
	__atomic_fetch_add(&volume->calls, 1, __ATOMIC_RELAXED);
	__atomic_fetch_add(&volume->bytes, size, __ATOMIC_RELAXED);
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* What first.bpf.c and second.bpf.c have in common. */
#pragma once

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>

#include "results.h"

struct task_struct {
	int pid;
	int no_such_field;
} __attribute__((preserve_access_index));

struct counts_map {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, int);
};

static __always_inline int count(void *map)
{
	int key = 0, *value = bpf_map_lookup_elem(map, &key);

	return value ? ++*value : -1;
}

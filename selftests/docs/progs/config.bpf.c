/* SPDX-License-Identifier: BSD-2-Clause */
/* Inputs for the linker: one defines a variable, one uses it, and one has another idea of it. */
/* variant user: -DLIMIT=long */
/* variant other: -DLIMIT=int */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#ifndef LIMIT
struct config {
	long limit;
} config = { 42 };
#else
extern struct config {
	LIMIT limit;
} config;

SEC("syscall")
int get_limit(void *context)
{
	return config.limit;
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/* Arena variables, an exception callback and a jump table. */
/* flags: -mcpu=v3 -Iinclude/uapi */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct {
	__uint(type, BPF_MAP_TYPE_ARENA);
	__uint(map_flags, BPF_F_MMAPABLE);
	__uint(max_entries, 4);
} arena SEC(".maps");

volatile int __attribute__((address_space(1))) in_arena = 40;

SEC("?syscall")
int count_in_arena(void *ctx)
{
	return ++in_arena;
}

extern void bpf_throw(__u64 cookie) __ksym __weak;

__noinline int caught(__u64 cookie)
{
	return (int)cookie + 1;
}

SEC("?tc")
__attribute__((btf_decl_tag("exception_callback:caught"))) int throws(void *ctx)
{
	bpf_throw(16);
	return 0;
}

SEC("?tc")
__attribute__((btf_decl_tag("exception_callback:cuaght"))) int throws_nowhere(void *ctx)
{
	return 0;
}

/* What newer compilers make of a switch. The bytes are `gotox r1`. */
__attribute__((naked, noinline, used)) static int choose(void)
{
	asm volatile(".pushsection .jumptables, \"\", @progbits\n"
		     "cases: .quad 1f - .text, 2f - .text\n"
		     ".size cases, 16\n"
		     ".globl cases\n"
		     ".popsection\n"
		     "r1 = cases ll\n"
		     "r1 = cases ll\n"
		     "r1 = *(u64 *)(r1 + 8)\n"
		     ".byte 0x0d, 0x01, 0, 0, 0, 0, 0, 0\n"
		     "1: r0 = 1\n"
		     "exit\n"
		     "2: r0 = 2\n"
		     "exit\n");
}

SEC("?syscall")
int jumps(void *ctx)
{
	return choose();
}

char LICENSE[] SEC("license") = "GPL";

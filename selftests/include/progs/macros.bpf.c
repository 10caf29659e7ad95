/* SPDX-License-Identifier: BSD-2-Clause */
/* Uses the macros of the BPF headers, and leaves what they give in `results` and `text`. */
/* flags: -Wextra -Wshadow */
/* variant unoptimised: -O0 */
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

long results[12];
char text[64];
static const char words[] = "twelve bytes";

/* Nothing is where the kernel has it. */
struct task_struct {
	char comm[16];
	struct task_struct *group_leader;
	const int tgid;
	int no_such_member;
};

struct iphdr___moved {
	unsigned short padding;
	unsigned char version : 5, ihl : 3;
};

struct no_such_type {
	int member;
};

enum pid_type { PIDTYPE_SID, PIDTYPE_NONE };

struct pair {
	long first, second;
};

struct small {
	short low, high;
};

SEC("raw_tp")
int BPF_PROG(slots, char a, int b, void *c, long d, long e, long f, long g, long h, long i, long j,
	     long k, unsigned short l)
{
	results[0] = a;
	results[1] = b;
	results[2] = (long)c;
	results[3] = d + e + f + g + h + i + j + k;
	results[4] = l;
	return 0;
}

SEC("raw_tp")
int BPF_PROG2(structs, char, a, struct pair, b, const struct small, c, long *, d)
{
	results[0] = a;
	results[1] = b.first;
	results[2] = b.second;
	results[3] = c.high;
	results[4] = (long)d;
	return 0;
}

/* The context of a syscall program is whatever the test passes: here, registers. */
SEC("syscall")
int BPF_KPROBE(registers, long a, long b, long c, long d, long e, long f)
{
	results[0] = ((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f;
	results[1] = PT_REGS_PARM4_SYSCALL(ctx);
	return 0;
}

SEC("syscall")
int BPF_KRETPROBE(result, int value)
{
	results[0] = value;
	return 0;
}

SEC("raw_tp")
int BPF_PROG(chains)
{
	struct task_struct *task = (void *)bpf_get_current_task();
	struct task_struct *nobody = NULL;
	int tgid = 0;

	results[0] = BPF_CORE_READ(task, tgid);
	results[1] = BPF_CORE_READ(task, group_leader, group_leader, group_leader, tgid);
	results[2] = BPF_CORE_READ_INTO(&tgid, task, group_leader, tgid);
	results[3] = tgid;
	results[4] = BPF_CORE_READ_INTO(&tgid, nobody, group_leader, tgid);
	results[5] = BPF_CORE_READ_STR_INTO(&text, task, group_leader, comm);
	return 0;
}

struct user_node {
	struct user_node *next;
	long value;
};

SEC("raw_tp")
int BPF_PROG(user_chain, struct user_node *node)
{
	results[0] = BPF_PROBE_READ_USER(node, next, next, value);
	return 0;
}

SEC("raw_tp")
int BPF_PROG(questions)
{
	results[0] = bpf_core_field_exists(struct task_struct, tgid);
	results[1] = bpf_core_field_exists(((struct task_struct *)0)->no_such_member);
	results[2] = bpf_core_type_size(struct iphdr___moved);
	results[3] = bpf_core_type_exists(struct no_such_type);
	results[4] = bpf_core_enum_value(enum pid_type, PIDTYPE_SID);
	results[5] = bpf_core_enum_value_exists(enum pid_type, PIDTYPE_NONE);
	results[6] = bpf_core_field_size(struct task_struct, comm);
	return 0;
}

SEC("raw_tp")
int BPF_PROG(bit_fields)
{
	struct iphdr___moved *header = (void *)text;

	text[0] = 0x45;
	results[0] = BPF_CORE_READ_BITFIELD(header, version);
	results[1] = BPF_CORE_READ_BITFIELD_PROBED(header, ihl);
	BPF_CORE_WRITE_BITFIELD(header, ihl, 0xfa);
	results[2] = text[0];
	return 0;
}

SEC("raw_tp")
int BPF_PROG(formats)
{
	results[0] = BPF_SNPRINTF(text, sizeof(text), "none");
	results[1] = bpf_printk("%d %d %d", 1, 2, 3);
	results[2] = bpf_printk("%d %d %d %s", 1, 2, 3, words);
	results[3] = BPF_SNPRINTF(text, sizeof(text), "%d %s %d%d%d%d%d%d%d%d%d%d", -1, words, 0, 1,
				  2, 3, 4, 5, 6, 7, 8, 9);
	return 0;
}

SEC("raw_tp")
int BPF_PROG(callee)
{
	return 42;
}

struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 2);
	__uint(key_size, 4);
	__array(values, int(unsigned long long *));
} callees SEC(".maps") = { .values = { [1] = callee } };

SEC("raw_tp")
int BPF_PROG(caller)
{
	bpf_tail_call_static(ctx, &callees, 0);
	bpf_tail_call_static(ctx, &callees, 1);
	return 0;
}

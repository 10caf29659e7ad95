/* SPDX-License-Identifier: BSD-2-Clause */
/* The registers that <bpf/bpf_tracing.h> picks on each machine, against its calling convention. */
#include "base/compiler.h"
#include "include/compile.h"

static const struct machine {
	const char *flags;
	/* A member's name is the prefix, a word of the lists and the suffix. */
	const char *prefix, *suffix;
	const char *arguments, *syscall_arguments;
	/* Whole names of the result, return address, frame pointer, stack pointer and counter. */
	const char *roles;
} machines[] = {
	{ "x86 -D__KERNEL__", "", "", "di si dx cx r8 r9", "si dx r10 r8 r9", "ax sp bp sp ip" },
	{ "x86", "r", "", "di si dx cx 8 9", "si dx 10 8 9", "rax rsp rbp rsp rip" },
	{ "x86 -D__i386__ -D__VMLINUX_H__", "", "", "ax dx cx", "cx dx si di bp",
	  "ax sp bp sp ip" },
	{ "x86 -D__i386__", "e", "", "ax dx cx", "cx dx si di bp", "eax esp ebp esp eip" },
	{ "arm64", "regs[", "]", "0 1 2 3 4 5 6 7", "1 2 3 4 5",
	  "regs[0] regs[30] regs[29] sp pc" },
	{ "arm", "uregs[", "]", "0 1 2 3", "1 2 3 4 5 6",
	  "uregs[0] uregs[14] uregs[11] uregs[13] uregs[15]" },
	{ "s390", "gprs[", "]", "2 3 4 5 6", "3 4 5 6 7",
	  "gprs[2] gprs[14] gprs[11] gprs[15] psw.addr" },
	{ "powerpc", "gpr[", "]", "3 4 5 6 7 8 9 10", "4 5 6 7 8 9",
	  "gpr[3] link gpr[31] gpr[1] nip" },
	{ "riscv", "a", "", "0 1 2 3 4 5 6 7", "1 2 3 4 5", "a0 ra s0 sp pc" },
	{ "loongarch", "regs[", "]", "4 5 6 7 8 9 10 11", "5 6 7 8 9",
	  "regs[4] regs[1] regs[22] regs[3] csr_era" },
	{ "mips", "regs[", "]", "4 5 6 7 8 9 10 11", "5 6 7 8 9",
	  "regs[2] regs[31] regs[30] regs[29] cp0_epc" },
	{ "sparc", "u_regs[", "]", "8 9 10 11 12 13", "9 10 11 12 13",
	  "u_regs[8] u_regs[15] u_regs[14] tpc" },
	{ "arc -D__KERNEL__", "r", "", "0 1 2 3 4 5 6 7", "1 2 3 4 5", "r0 blink fp sp ret" },
	{ "arc", "scratch.r", "", "0 1 2 3 4 5 6 7", "1 2 3 4 5",
	  "scratch.r0 scratch.blink scratch.fp scratch.sp scratch.ret" },
};

/* The members that the macros expand to, without those that the machine lacks. */
static const char *members_of(const char *flags, const char *macros)
{
	const char *source = formatted("#include <bpf/bpf_tracing.h>\n@%s\n", macros);
	const char *text = compile(formatted("gcc -E -P -D__TARGET_ARCH_%s", flags), source);
	const char *members = "";

	for (text = strrchr(text, '@'); (text = strstr(text, "->")); text += 2) {
		const char *name = text + 2 + strspn(text + 2, " ");

		if (strstr(name, "this_architecture") != name)
			members = formatted("%s %.*s", members, (int)strcspn(name, " )"), name);
	}
	return *members ? members + 1 : members;
}

static const char *spelt_out(const struct machine *machine, const char *words)
{
	const char *names = "";

	for (size_t length; (length = strcspn(words, " "));
	     words += length + (words[length] == ' '))
		names = formatted("%s %s%.*s%s", names, machine->prefix, (int)length, words,
				  machine->suffix);
	return names + 1;
}

TEST(test_each_machine_has_the_registers_of_its_calling_convention)
{
	static const char macros[] =
		"PT_REGS_PARM1(x) PT_REGS_PARM2(x) PT_REGS_PARM3(x) PT_REGS_PARM4(x) "
		"PT_REGS_PARM5(x) PT_REGS_PARM6(x) PT_REGS_PARM7(x) PT_REGS_PARM8(x) "
		"PT_REGS_PARM2_SYSCALL(x) PT_REGS_PARM3_SYSCALL(x) PT_REGS_PARM4_SYSCALL(x) "
		"PT_REGS_PARM5_SYSCALL(x) PT_REGS_PARM6_SYSCALL(x) PT_REGS_PARM7_SYSCALL(x) "
		"PT_REGS_RC(x) PT_REGS_RET(x) PT_REGS_FP(x) PT_REGS_SP(x) PT_REGS_IP(x)";

	for (const struct machine *each = machines; each < machines + ARRAY_SIZE(machines); each++)
		assert_text(members_of(each->flags, macros),
			    formatted("%s %s %s", spelt_out(each, each->arguments),
				      spelt_out(each, each->syscall_arguments), each->roles));
}

TEST(test_a_first_syscall_argument_that_the_result_overwrites_comes_from_its_copy)
{
	assert_text(members_of("x86", "PT_REGS_PARM1_SYSCALL(x)"), "rdi");
	assert_text(members_of("arm64", "PT_REGS_PARM1_SYSCALL(x)"), "orig_x0");
	assert_text(members_of("s390", "PT_REGS_PARM1_SYSCALL(x)"), "orig_gpr2");
	assert_text(members_of("powerpc", "PT_REGS_PARM1_SYSCALL(x)"), "orig_gpr3");
	assert_text(members_of("riscv", "PT_REGS_PARM1_SYSCALL(x)"), "orig_a0");
}

/* One struct with every machine's members stands in for their headers. */
static const char probes[] =
	"#include <linux/bpf.h>\n"
	"#define MEMBERS unsigned long di, si, dx, cx, bx, ax, bp, sp, ip, r8, r9, r10, rdi, rsi, \\\n"
	"	rdx, rcx, rax, rbp, rsp, rip, eax, ebx, ecx, edx, esi, edi, ebp, esp, eip, pc, \\\n"
	"	regs[32], uregs[18], gprs[16], gpr[32], u_regs[16], orig_gpr3, link, nip, a0, a1, \\\n"
	"	a2, ra, csr_era, cp0_epc, tpc, r0, r1, r2, blink, ret; \\\n"
	"	struct { unsigned long addr, r0, r1, r2, blink, ret; } psw, scratch;\n"
	"struct pt_regs { MEMBERS };\n"
	"struct user_regs_struct { MEMBERS };\n"
	"typedef struct user_pt_regs { MEMBERS } user_pt_regs;\n"
	"#include <bpf/usdt.bpf.h>\n"
	"int BPF_KPROBE(entry, int a, void *b) { long c; BPF_KPROBE_READ_RET_IP(c, ctx);\n"
	"	return a + !b + c + PT_REGS_PARM1_CORE_SYSCALL(PT_REGS_SYSCALL_REGS(ctx)); }\n"
	"int BPF_KRETPROBE(done, long result) { return result + PT_REGS_IP_CORE(ctx); }\n"
	"int BPF_KSYSCALL(call, int a, int b, int c) { return a + b + c; }\n"
	"int BPF_USDT(marker, char *a) { return !a; }\n";

TEST(test_probes_compile_for_each_machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		compile(formatted(BPF_CLANG
				  " -O0 -g -c -o /dev/null -D__TARGET_ARCH_%s -U__KERNEL__",
				  machines[i].flags),
			probes);
}

TEST(test_a_register_without_a_machine_says_how_to_name_one)
{
	struct process *compiler = try_compile(
		BPF_CLANG " -fsyntax-only", "#include <linux/bpf.h>\n#include <bpf/bpf_tracing.h>\n"
					    "int BPF_PROG(fine, int a) { return a; }\n"
					    "int BPF_KPROBE(entry, int a) { return a; }\n");

	assert_matches(compiler->err, "client.c:4:.*compile with -D__TARGET_ARCH_x86");
	assert_lacks(compiler->err, "client.c:3:");
}

TEST(test_an_argument_that_has_no_register_does_not_compile)
{
	struct process *compiler = try_compile(
		BPF_CLANG " -fsyntax-only -D__TARGET_ARCH_x86",
		"#include <linux/bpf.h>\n#include <linux/ptrace.h>\n#include <bpf/bpf_tracing.h>\n"
		"long seventh(struct pt_regs *ctx) { return PT_REGS_PARM7(ctx); }\n");

	assert_contains(compiler->err, "this_architecture_has_no_such_register");
}

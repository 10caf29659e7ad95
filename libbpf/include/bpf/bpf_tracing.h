/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Macros for tracing programs, which read saved registers by their role and define programs with
 * typed arguments.
 *
 * To use registers, name the traced architecture with a flag such as -D__TARGET_ARCH_x86. The names
 * are x86, arm64, arm, s390, powerpc, riscv, loongarch, mips, sparc and arc. The structs of
 * registers come from "vmlinux.h" or <linux/ptrace.h>.
 */
#ifndef __BPF_TRACING_H__
#define __BPF_TRACING_H__

#include "bpf_helpers.h"

#if defined(__cplusplus) && !defined(_Bool)
#define _Bool bool
#endif

/* Without a choice on the command line, the traced machine is the one being compiled for. */
#if defined(__TARGET_ARCH_x86)
#define bpf_target_x86
#elif defined(__TARGET_ARCH_arm64)
#define bpf_target_arm64
#elif defined(__TARGET_ARCH_arm)
#define bpf_target_arm
#elif defined(__TARGET_ARCH_s390)
#define bpf_target_s390
#elif defined(__TARGET_ARCH_powerpc)
#define bpf_target_powerpc
#elif defined(__TARGET_ARCH_riscv)
#define bpf_target_riscv
#elif defined(__TARGET_ARCH_loongarch)
#define bpf_target_loongarch
#elif defined(__TARGET_ARCH_mips)
#define bpf_target_mips
#elif defined(__TARGET_ARCH_sparc)
#define bpf_target_sparc
#elif defined(__TARGET_ARCH_arc)
#define bpf_target_arc
#elif defined(__x86_64__) || defined(__i386__)
#define bpf_target_x86
#elif defined(__aarch64__)
#define bpf_target_arm64
#elif defined(__arm__)
#define bpf_target_arm
#elif defined(__s390__)
#define bpf_target_s390
#elif defined(__powerpc__)
#define bpf_target_powerpc
#elif defined(__riscv)
#define bpf_target_riscv
#elif defined(__loongarch__)
#define bpf_target_loongarch
#elif defined(__mips__)
#define bpf_target_mips
#elif defined(__sparc__)
#define bpf_target_sparc
#elif defined(__arc__)
#define bpf_target_arc
#else
#define __BPF_TARGET_MISSING                                                                       \
	"GCC error \"registers need an architecture: compile with -D__TARGET_ARCH_x86 or the like\""
#endif

#ifndef __BPF_TARGET_MISSING
#define bpf_target_defined
#endif

/* Some machines name their registers differently inside the kernel. */
#if defined(__KERNEL__) || defined(__VMLINUX_H__)
#define __PT_KERNEL_NAMES
#endif

/*
 * Each machine lists, as members of its struct of registers:
 *
 *	__PT_CALL	the arguments of a function
 *	__PT_SYSCALL	the arguments of a system call
 *	__PT_ROLES	the result, return address, frame pointer, stack pointer and program counter
 *
 * and may define:
 *
 *	__PT_STRUCT	that struct, if the kernel does not export its pt_regs
 *	__PT_SAVED	a flavour of pt_regs, and its member with a system call's first argument
 *	__PT_WRAPPED	whether system calls get a pointer to their registers; the default is never
 *	__PT_UNWRAPPED	the arguments of a handler without a wrapper; the default is __PT_CALL
 */
#if defined(bpf_target_x86)
#define __PT_WRAPPED 1
#if defined(__i386__) && defined(__PT_KERNEL_NAMES)
/* The 32-bit kernel passes three arguments in registers. */
#define __PT_CALL ax, dx, cx
#define __PT_SYSCALL bx, cx, dx, si, di, bp
#define __PT_ROLES ax, sp, bp, sp, ip
#define __PT_UNWRAPPED __PT_SYSCALL
#elif defined(__i386__)
#define __PT_CALL eax, edx, ecx
#define __PT_SYSCALL ebx, ecx, edx, esi, edi, ebp
#define __PT_ROLES eax, esp, ebp, esp, eip
#define __PT_UNWRAPPED __PT_SYSCALL
#elif defined(__PT_KERNEL_NAMES)
#define __PT_CALL di, si, dx, cx, r8, r9
#define __PT_SYSCALL di, si, dx, r10, r8, r9
#define __PT_ROLES ax, sp, bp, sp, ip
#else
#define __PT_CALL rdi, rsi, rdx, rcx, r8, r9
#define __PT_SYSCALL rdi, rsi, rdx, r10, r8, r9
#define __PT_ROLES rax, rsp, rbp, rsp, rip
#endif

#elif defined(bpf_target_arm64)
struct pt_regs___arm64 {
	unsigned long orig_x0;
} __attribute__((preserve_access_index));
#define __PT_STRUCT struct user_pt_regs
#define __PT_CALL regs[0], regs[1], regs[2], regs[3], regs[4], regs[5], regs[6], regs[7]
#define __PT_SYSCALL regs[0], regs[1], regs[2], regs[3], regs[4], regs[5]
#define __PT_ROLES regs[0], regs[30], regs[29], sp, pc
#define __PT_SAVED struct pt_regs___arm64, orig_x0
#define __PT_WRAPPED 1

#elif defined(bpf_target_arm)
#define __PT_CALL uregs[0], uregs[1], uregs[2], uregs[3]
#define __PT_SYSCALL uregs[0], uregs[1], uregs[2], uregs[3], uregs[4], uregs[5], uregs[6]
#define __PT_ROLES uregs[0], uregs[14], uregs[11], uregs[13], uregs[15]
#define __PT_UNWRAPPED __PT_SYSCALL

#elif defined(bpf_target_s390)
struct pt_regs___s390 {
	unsigned long orig_gpr2;
} __attribute__((preserve_access_index));
#define __PT_STRUCT user_pt_regs
#define __PT_CALL gprs[2], gprs[3], gprs[4], gprs[5], gprs[6]
#define __PT_SYSCALL gprs[2], gprs[3], gprs[4], gprs[5], gprs[6], gprs[7]
#define __PT_ROLES gprs[2], gprs[14], gprs[11], gprs[15], psw.addr
#define __PT_SAVED struct pt_regs___s390, orig_gpr2
#define __PT_WRAPPED 1
#define __PT_UNWRAPPED __PT_SYSCALL

#elif defined(bpf_target_powerpc)
#define __PT_CALL gpr[3], gpr[4], gpr[5], gpr[6], gpr[7], gpr[8], gpr[9], gpr[10]
#define __PT_SYSCALL orig_gpr3, gpr[4], gpr[5], gpr[6], gpr[7], gpr[8], gpr[9]
#define __PT_ROLES gpr[3], link, gpr[31], gpr[1], nip
#define __PT_WRAPPED __bpf_has_syscall_wrapper()

#elif defined(bpf_target_riscv)
struct pt_regs___riscv {
	unsigned long orig_a0;
} __attribute__((preserve_access_index));
#define __PT_STRUCT struct user_regs_struct
#define __PT_CALL a0, a1, a2, a3, a4, a5, a6, a7
#define __PT_SYSCALL a0, a1, a2, a3, a4, a5
#define __PT_ROLES a0, ra, s0, sp, pc
#define __PT_SAVED struct pt_regs___riscv, orig_a0
#define __PT_WRAPPED __bpf_has_syscall_wrapper()

#elif defined(bpf_target_loongarch)
#define __PT_STRUCT struct user_pt_regs
#define __PT_CALL regs[4], regs[5], regs[6], regs[7], regs[8], regs[9], regs[10], regs[11]
#define __PT_SYSCALL regs[4], regs[5], regs[6], regs[7], regs[8], regs[9]
#define __PT_ROLES regs[4], regs[1], regs[22], regs[3], csr_era

#elif defined(bpf_target_mips)
/* The 64-bit calling conventions. */
#define __PT_CALL regs[4], regs[5], regs[6], regs[7], regs[8], regs[9], regs[10], regs[11]
#define __PT_SYSCALL regs[4], regs[5], regs[6], regs[7], regs[8], regs[9]
#define __PT_ROLES regs[2], regs[31], regs[30], regs[29], cp0_epc

#elif defined(bpf_target_sparc)
#define __PT_CALL u_regs[8], u_regs[9], u_regs[10], u_regs[11], u_regs[12], u_regs[13]
#define __PT_SYSCALL __PT_CALL
/* The frame pointer is in the register window, which pt_regs does not hold. */
#if defined(__sparc__) && !defined(__arch64__)
#define __PT_ROLES u_regs[8], u_regs[15], __PT_NONE, u_regs[14], pc
#else
#define __PT_ROLES u_regs[8], u_regs[15], __PT_NONE, u_regs[14], tpc
#endif

#elif defined(bpf_target_arc) && defined(__PT_KERNEL_NAMES)
#define __PT_CALL r0, r1, r2, r3, r4, r5, r6, r7
#define __PT_SYSCALL r0, r1, r2, r3, r4, r5
#define __PT_ROLES r0, blink, fp, sp, ret

#elif defined(bpf_target_arc)
#define __PT_STRUCT struct user_regs_struct
#define __PT_CALL                                                                                  \
	scratch.r0, scratch.r1, scratch.r2, scratch.r3, scratch.r4, scratch.r5, scratch.r6,        \
		scratch.r7
#define __PT_SYSCALL scratch.r0, scratch.r1, scratch.r2, scratch.r3, scratch.r4, scratch.r5
#define __PT_ROLES scratch.r0, scratch.blink, scratch.fp, scratch.sp, scratch.ret
#endif

struct pt_regs;

#ifdef __PT_STRUCT
#define __PT_REGS_CAST(x) ((const __PT_STRUCT *)(x))
#else
#define __PT_REGS_CAST(x) (x)
#endif
#ifndef __PT_WRAPPED
#define __PT_WRAPPED 0
#endif
#ifndef __PT_UNWRAPPED
#define __PT_UNWRAPPED __PT_CALL
#endif

/*
 * An index past the end of a list gives a member that no struct has. Its name makes the compiler's
 * error explain itself.
 */
#define __PT_NONE this_architecture_has_no_such_register
#define __PT_MEMBER(i, ...)                                                                        \
	__bpf_item(i, __VA_ARGS__, __PT_NONE, __PT_NONE, __PT_NONE, __PT_NONE, __PT_NONE,          \
		   __PT_NONE, __PT_NONE, __PT_NONE, __PT_NONE)

#ifdef bpf_target_defined
#define __PT_REGISTER(x, list, i) (__PT_REGS_CAST(x)->__PT_MEMBER(i, list))
#else
#define __PT_REGISTER(x, list, i) ({ _Pragma(__BPF_TARGET_MISSING) 0L; })
#endif

#define __PT_PROBED(source)                                                                        \
	({                                                                                         \
		__typeof__((source) + 0) __bpf_register;                                           \
		bpf_probe_read_kernel(&__bpf_register, sizeof(__bpf_register),                     \
				      __builtin_preserve_access_index(&(source)));                 \
		__bpf_register;                                                                    \
	})

/* GCC accepts a section attribute on an extern only at file scope. */
#ifdef __clang__
#define __bpf_has_syscall_wrapper()                                                                \
	({                                                                                         \
		extern _Bool LINUX_HAS_SYSCALL_WRAPPER __kconfig;                                  \
		LINUX_HAS_SYSCALL_WRAPPER;                                                         \
	})
#else
extern _Bool LINUX_HAS_SYSCALL_WRAPPER __kconfig;
#define __bpf_has_syscall_wrapper() LINUX_HAS_SYSCALL_WRAPPER
#endif

/* # Registers */

/**
 * The arguments of a function, on entry to it. `x` points to the saved registers. It is a compile
 * error to ask for an argument that the machine does not pass in a register.
 */
#define PT_REGS_PARM1(x) __PT_REGISTER(x, __PT_CALL, 0)
#define PT_REGS_PARM2(x) __PT_REGISTER(x, __PT_CALL, 1)
#define PT_REGS_PARM3(x) __PT_REGISTER(x, __PT_CALL, 2)
#define PT_REGS_PARM4(x) __PT_REGISTER(x, __PT_CALL, 3)
#define PT_REGS_PARM5(x) __PT_REGISTER(x, __PT_CALL, 4)
#define PT_REGS_PARM6(x) __PT_REGISTER(x, __PT_CALL, 5)
#define PT_REGS_PARM7(x) __PT_REGISTER(x, __PT_CALL, 6)
#define PT_REGS_PARM8(x) __PT_REGISTER(x, __PT_CALL, 7)

/**
 * A function's result, its return address, the frame pointer, the stack pointer and the program
 * counter. On x86, `PT_REGS_RET` is where the return address lies, on the stack.
 */
#define PT_REGS_RC(x) __PT_REGISTER(x, __PT_ROLES, 0)
#define PT_REGS_RET(x) __PT_REGISTER(x, __PT_ROLES, 1)
#define PT_REGS_FP(x) __PT_REGISTER(x, __PT_ROLES, 2)
#define PT_REGS_SP(x) __PT_REGISTER(x, __PT_ROLES, 3)
#define PT_REGS_IP(x) __PT_REGISTER(x, __PT_ROLES, 4)

/** The arguments of a system call. `x` is what PT_REGS_SYSCALL_REGS() gives. */
#ifdef __PT_SAVED
#define PT_REGS_PARM1_SYSCALL(x) (((const __bpf_head(__PT_SAVED) *)(x))->__bpf_item(1, __PT_SAVED))
#else
#define PT_REGS_PARM1_SYSCALL(x) __PT_REGISTER(x, __PT_SYSCALL, 0)
#endif
#define PT_REGS_PARM2_SYSCALL(x) __PT_REGISTER(x, __PT_SYSCALL, 1)
#define PT_REGS_PARM3_SYSCALL(x) __PT_REGISTER(x, __PT_SYSCALL, 2)
#define PT_REGS_PARM4_SYSCALL(x) __PT_REGISTER(x, __PT_SYSCALL, 3)
#define PT_REGS_PARM5_SYSCALL(x) __PT_REGISTER(x, __PT_SYSCALL, 4)
#define PT_REGS_PARM6_SYSCALL(x) __PT_REGISTER(x, __PT_SYSCALL, 5)
#define PT_REGS_PARM7_SYSCALL(x) __PT_REGISTER(x, __PT_SYSCALL, 6)

/**
 * Reads a register through a helper, with CO-RE relocation. Use these forms for saved registers
 * that are not the program's own context.
 */
#define PT_REGS_PARM1_CORE(x) __PT_PROBED(PT_REGS_PARM1(x))
#define PT_REGS_PARM2_CORE(x) __PT_PROBED(PT_REGS_PARM2(x))
#define PT_REGS_PARM3_CORE(x) __PT_PROBED(PT_REGS_PARM3(x))
#define PT_REGS_PARM4_CORE(x) __PT_PROBED(PT_REGS_PARM4(x))
#define PT_REGS_PARM5_CORE(x) __PT_PROBED(PT_REGS_PARM5(x))
#define PT_REGS_PARM6_CORE(x) __PT_PROBED(PT_REGS_PARM6(x))
#define PT_REGS_PARM7_CORE(x) __PT_PROBED(PT_REGS_PARM7(x))
#define PT_REGS_PARM8_CORE(x) __PT_PROBED(PT_REGS_PARM8(x))
#define PT_REGS_RC_CORE(x) __PT_PROBED(PT_REGS_RC(x))
#define PT_REGS_RET_CORE(x) __PT_PROBED(PT_REGS_RET(x))
#define PT_REGS_FP_CORE(x) __PT_PROBED(PT_REGS_FP(x))
#define PT_REGS_SP_CORE(x) __PT_PROBED(PT_REGS_SP(x))
#define PT_REGS_IP_CORE(x) __PT_PROBED(PT_REGS_IP(x))
#define PT_REGS_PARM1_CORE_SYSCALL(x) __PT_PROBED(PT_REGS_PARM1_SYSCALL(x))
#define PT_REGS_PARM2_CORE_SYSCALL(x) __PT_PROBED(PT_REGS_PARM2_SYSCALL(x))
#define PT_REGS_PARM3_CORE_SYSCALL(x) __PT_PROBED(PT_REGS_PARM3_SYSCALL(x))
#define PT_REGS_PARM4_CORE_SYSCALL(x) __PT_PROBED(PT_REGS_PARM4_SYSCALL(x))
#define PT_REGS_PARM5_CORE_SYSCALL(x) __PT_PROBED(PT_REGS_PARM5_SYSCALL(x))
#define PT_REGS_PARM6_CORE_SYSCALL(x) __PT_PROBED(PT_REGS_PARM6_SYSCALL(x))
#define PT_REGS_PARM7_CORE_SYSCALL(x) __PT_PROBED(PT_REGS_PARM7_SYSCALL(x))

/** In a kprobe on a system call's handler, the registers that hold the call's arguments. */
#define PT_REGS_SYSCALL_REGS(ctx)                                                                  \
	(__PT_WRAPPED ? (struct pt_regs *)PT_REGS_PARM1(ctx) : (struct pt_regs *)(ctx))

/** Stores the probed function's return address in `ip`, in a kprobe or in a kretprobe. */
#ifdef bpf_target_x86
#define BPF_KPROBE_READ_RET_IP(ip, ctx)                                                            \
	({ bpf_probe_read_kernel(&(ip), sizeof(ip), (const void *)PT_REGS_SP(ctx)); })
#define BPF_KRETPROBE_READ_RET_IP(ip, ctx)                                                         \
	({ bpf_probe_read_kernel(&(ip), sizeof(ip), (const char *)PT_REGS_FP(ctx) + sizeof(ip)); })
#else
#define BPF_KPROBE_READ_RET_IP(ip, ctx) ({ (ip) = (__typeof__(ip))PT_REGS_RET(ctx); })
#define BPF_KRETPROBE_READ_RET_IP BPF_KPROBE_READ_RET_IP
#endif

/* # Programs with typed arguments */

/*
 * The common part of BPF_PROG() and its relatives. It defines the program `name`, whose body is the
 * macro's last arguments. It then starts the definition of the inline function ____name, which
 * takes the parenthesised `parameters`, and whose body the user writes after the macro.
 */
#define __bpf_typed_program(name, context, parameters, ...)                                        \
	name(context ctx);                                                                         \
	static __always_inline __typeof__(name(0)) ____##name parameters;                          \
	__typeof__(name(0)) name(context ctx)                                                      \
	{                                                                                          \
		_Pragma("GCC diagnostic push")                                                     \
			_Pragma("GCC diagnostic ignored \"-Wint-conversion\"")                     \
				_Pragma("GCC diagnostic ignored \"-Wconversion\"")                 \
					_Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")    \
						__VA_ARGS__;                                       \
		_Pragma("GCC diagnostic pop")                                                      \
	}                                                                                          \
	static __always_inline __typeof__(name(0)) ____##name parameters

#define __bpf_parameters(context, ...) (context ctx __attribute__((unused)), ##__VA_ARGS__)

/* Calls the body of `name` with the context, and fetch(i) for each of its other parameters. */
#define __bpf_call_body(name, fetch, ...)                                                          \
	__bpf_join(____,                                                                           \
		   name)(ctx __bpf_times(__bpf_count(_, ##__VA_ARGS__), __bpf_argument, fetch))
#define __bpf_argument(i, fetch) , fetch(i)

#define __bpf_fetching_program(name, context, fetch, ...)                                          \
	__bpf_typed_program(name, context, __bpf_parameters(context, ##__VA_ARGS__),               \
			    return __bpf_call_body(name, fetch, ##__VA_ARGS__))

#define __bpf_fetch_slot(i) ctx[i]
#define __bpf_fetch_argument(i) __PT_REGISTER(ctx, __PT_CALL, i)
#define __bpf_fetch_result(i) __bpf_item(i, PT_REGS_RC(ctx), a_return_probe_has_one_argument)
#define __bpf_fetch_unwrapped(i) __PT_REGISTER(ctx, __PT_UNWRAPPED, i)
#define __bpf_fetch_wrapped(i)                                                                     \
	__bpf_join(__bpf_join(PT_REGS_PARM, __bpf_item(i, 1, 2, 3, 4, 5, 6, 7)),                   \
		   _CORE_SYSCALL)(__bpf_saved)

/**
 * Defines a program whose context is an array of 64-bit arguments (fentry, fexit, tp_btf, lsm,
 * struct_ops), with up to twelve named ones. The array itself is `ctx`.
 *
 *	SEC("fexit/vfs_read")
 *	int BPF_PROG(done, struct file *file, char *buf, size_t count, loff_t *pos, long result)
 *	{
 *		...
 *	}
 */
#define BPF_PROG(name, ...)                                                                        \
	__bpf_fetching_program(name, unsigned long long *, __bpf_fetch_slot, ##__VA_ARGS__)

/** Defines a kprobe or uprobe with the function's named arguments. The registers are `ctx`. */
#define BPF_KPROBE(name, ...)                                                                      \
	__bpf_fetching_program(name, struct pt_regs *, __bpf_fetch_argument, ##__VA_ARGS__)
#define BPF_UPROBE(name, ...) BPF_KPROBE(name, ##__VA_ARGS__)

/** Defines a return probe, whose one optional argument is the function's result. */
#define BPF_KRETPROBE(name, ...)                                                                   \
	__bpf_fetching_program(name, struct pt_regs *, __bpf_fetch_result, ##__VA_ARGS__)
#define BPF_URETPROBE(name, ...) BPF_KRETPROBE(name, ##__VA_ARGS__)

/**
 * Defines a `ksyscall` probe with the system call's named arguments, whether or not the kernel
 * wraps its handlers. Calls that a machine passes in its own way, such as clone and mmap on some,
 * are not translated.
 */
#define BPF_KSYSCALL(name, ...)                                                                    \
	__bpf_typed_program(name, struct pt_regs *,                                                \
			    __bpf_parameters(struct pt_regs *, ##__VA_ARGS__),                     \
			    struct pt_regs *__bpf_saved __attribute__((unused));                   \
			    if (!__bpf_has_syscall_wrapper()) return __bpf_call_body(              \
				    name, __bpf_fetch_unwrapped, ##__VA_ARGS__);                   \
			    __bpf_saved = (struct pt_regs *)PT_REGS_PARM1(ctx);                    \
			    return __bpf_call_body(name, __bpf_fetch_wrapped, ##__VA_ARGS__))
#define BPF_KPROBE_SYSCALL BPF_KSYSCALL

/*
 * BPF_PROG2() takes a list in which types and names alternate. The count of a list of odd length is
 * the word `odd`, which then shows in the compiler's error.
 */
#define __bpf_pair(i, ...) __bpf_drop(i, __bpf_drop(i, __VA_ARGS__))
#define __bpf_pair_type(i, ...) __typeof__(__bpf_head(__bpf_pair(i, __VA_ARGS__)))
#define __bpf_pair_name(i, ...) __bpf_item(1, __bpf_pair(i, __VA_ARGS__))
#define __bpf_pair_count(_, ...)                                                                   \
	__bpf_pair_name(12, _, ##__VA_ARGS__, 12, odd, 11, odd, 10, odd, 9, odd, 8, odd, 7, odd,   \
			6, odd, 5, odd, 4, odd, 3, odd, 2, odd, 1, odd, 0)
#define __bpf_each_pair(step, ...)                                                                 \
	__bpf_times(__bpf_pair_count(_, ##__VA_ARGS__), step, __VA_ARGS__)

#define __bpf_pair_parameter(i, ...)                                                               \
	, __bpf_pair_type(i, __VA_ARGS__) __bpf_pair_name(i, __VA_ARGS__)

/*
 * Numbers the first and last context slot of each argument, by letting each enumerator count on
 * from the previous one.
 */
#define __bpf_pair_slots(i, ...)                                                                   \
	, __bpf_first_slot_##i,                                                                    \
		__bpf_last_slot_##i =                                                              \
			__bpf_first_slot_##i + (sizeof(__bpf_pair_type(i, __VA_ARGS__)) > 8)

/* A value that is smaller than its slot is in the low bits. */
#define __bpf_slot_shift(size)                                                                     \
	(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && (size) < 8 ? 64 - 8 * (size) : 0)
#define __bpf_pair_argument(i, ...)                                                                \
	, ((union {                                                                                \
		  unsigned long long slots[2];                                                     \
		  __bpf_pair_type(i, __VA_ARGS__) value;                                           \
	  }){ { ctx[__bpf_first_slot_##i]                                                          \
			<< __bpf_slot_shift(sizeof(__bpf_pair_type(i, __VA_ARGS__))),              \
		ctx[__bpf_last_slot_##i] } })                                                      \
		  .value

/**
 * As BPF_PROG(), for a function that takes structs or unions of up to 16 bytes by value. Put a
 * comma between each type and its name.
 *
 *	int BPF_PROG2(entry, struct timespec64, when, int, flags)
 */
#define BPF_PROG2(name, ...)                                                                       \
	__bpf_typed_program(                                                                       \
		name, unsigned long long *,                                                        \
		(unsigned long long *ctx __attribute__((unused))                                   \
		 __bpf_each_pair(__bpf_pair_parameter, ##__VA_ARGS__)),                            \
		enum { __bpf_no_slot = -1 __bpf_each_pair(__bpf_pair_slots, ##__VA_ARGS__) };      \
		return __bpf_join(____,                                                            \
				  name)(ctx __bpf_each_pair(__bpf_pair_argument, ##__VA_ARGS__)))

#endif

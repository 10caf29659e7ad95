/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What every BPF program needs: the kernel's helpers, sections, map definitions, printing and
 * loops.
 *
 * Include "vmlinux.h" or <linux/bpf.h> first, for the kernel's basic types.
 */
#ifndef __BPF_HELPERS__
#define __BPF_HELPERS__

#include "bpf_helper_defs.h"

/*
 * Preprocessor tools for lists of up to twelve macro arguments. The other BPF headers use them too.
 *
 * __bpf_item(i, list) is the item with index i, and __bpf_count(_, list) the number of items.
 * __bpf_times(n, step, more) is step(0, more) step(1, more) and so on, n times.
 */
#define __bpf_paste(a, b) a##b
#define __bpf_join(a, b) __bpf_paste(a, b)
#define __bpf_first(first, ...) first
#define __bpf_head(...) __bpf_first(__VA_ARGS__, _)
#define __bpf_drop(n, ...) __bpf_join(__bpf_drop_, n)(__VA_ARGS__)
#define __bpf_item(i, ...) __bpf_head(__bpf_drop(i, __VA_ARGS__))
#define __bpf_count(_, ...)                                                                        \
	__bpf_item(13, _, ##__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define __bpf_times(n, step, ...) __bpf_join(__bpf_times_, n)(step, __VA_ARGS__)

#define __bpf_drop_0(...) __VA_ARGS__
#define __bpf_drop_1(_, ...) __bpf_drop_0(__VA_ARGS__)
#define __bpf_drop_2(_, ...) __bpf_drop_1(__VA_ARGS__)
#define __bpf_drop_3(_, ...) __bpf_drop_2(__VA_ARGS__)
#define __bpf_drop_4(_, ...) __bpf_drop_3(__VA_ARGS__)
#define __bpf_drop_5(_, ...) __bpf_drop_4(__VA_ARGS__)
#define __bpf_drop_6(_, ...) __bpf_drop_5(__VA_ARGS__)
#define __bpf_drop_7(_, ...) __bpf_drop_6(__VA_ARGS__)
#define __bpf_drop_8(_, ...) __bpf_drop_7(__VA_ARGS__)
#define __bpf_drop_9(_, ...) __bpf_drop_8(__VA_ARGS__)
#define __bpf_drop_10(_, ...) __bpf_drop_9(__VA_ARGS__)
#define __bpf_drop_11(_, ...) __bpf_drop_10(__VA_ARGS__)
#define __bpf_drop_12(_, ...) __bpf_drop_11(__VA_ARGS__)
#define __bpf_drop_13(_, ...) __bpf_drop_12(__VA_ARGS__)

#define __bpf_times_0(step, ...)
#define __bpf_times_1(step, ...) __bpf_times_0(step, __VA_ARGS__) step(0, __VA_ARGS__)
#define __bpf_times_2(step, ...) __bpf_times_1(step, __VA_ARGS__) step(1, __VA_ARGS__)
#define __bpf_times_3(step, ...) __bpf_times_2(step, __VA_ARGS__) step(2, __VA_ARGS__)
#define __bpf_times_4(step, ...) __bpf_times_3(step, __VA_ARGS__) step(3, __VA_ARGS__)
#define __bpf_times_5(step, ...) __bpf_times_4(step, __VA_ARGS__) step(4, __VA_ARGS__)
#define __bpf_times_6(step, ...) __bpf_times_5(step, __VA_ARGS__) step(5, __VA_ARGS__)
#define __bpf_times_7(step, ...) __bpf_times_6(step, __VA_ARGS__) step(6, __VA_ARGS__)
#define __bpf_times_8(step, ...) __bpf_times_7(step, __VA_ARGS__) step(7, __VA_ARGS__)
#define __bpf_times_9(step, ...) __bpf_times_8(step, __VA_ARGS__) step(8, __VA_ARGS__)
#define __bpf_times_10(step, ...) __bpf_times_9(step, __VA_ARGS__) step(9, __VA_ARGS__)
#define __bpf_times_11(step, ...) __bpf_times_10(step, __VA_ARGS__) step(10, __VA_ARGS__)
#define __bpf_times_12(step, ...) __bpf_times_11(step, __VA_ARGS__) step(11, __VA_ARGS__)

/* Existing BPF programs build macros of their own on these names. */
#ifndef ___bpf_concat
#define ___bpf_concat __bpf_paste
#endif
#ifndef ___bpf_apply
#define ___bpf_apply __bpf_join
#endif
#ifndef ___bpf_narg
#define ___bpf_narg(...) __bpf_count(_, ##__VA_ARGS__)
#endif

/* # Sections and attributes */

/**
 * Places a program, map or variable in the section `name`. A program's section tells its type and
 * where it attaches.
 */
#ifdef __clang__
/* "used" means nothing on an extern, and clang would say so. */
#define SEC(name)                                                                                  \
	_Pragma("clang diagnostic push")                                                           \
		_Pragma("clang diagnostic ignored \"-Wignored-attributes\"")                       \
			__attribute__((used, section(name))) _Pragma("clang diagnostic pop")
#else
#define SEC(name) __attribute__((used, section(name)))
#endif

/**
 * Inlines a function into every caller. It replaces the definition in <linux/stddef.h>, which is
 * only a hint.
 */
#undef __always_inline
#define __always_inline __inline__ __attribute__((always_inline))

/** Keeps a function as a subprogram of its own. */
#ifndef __noinline
#define __noinline __attribute__((noinline))
#endif

/** Lets another object override a definition, or lets an extern stay unresolved and read as 0. */
#ifndef __weak
#define __weak __attribute__((weak))
#endif

/**
 * Lets statically linked objects share a function, which the verifier still checks as it does a
 * static one, in the context of each call.
 */
#define __hidden __attribute__((visibility("hidden")))

/* # Externs */

/** Marks an extern as a `CONFIG_` option of the running kernel, or as a `LINUX_` fact about it. */
#define __kconfig __attribute__((section(".kconfig")))

/** Marks an extern as a variable or function of the kernel. */
#define __ksym __attribute__((section(".ksyms")))

/** The value of a `__kconfig` option that can be built as a module. */
enum libbpf_tristate { TRI_NO = 0, TRI_YES = 1, TRI_MODULE = 2 };

/**
 * Whether the running kernel has `sym`, which must be declared `__weak __ksym`. The verifier skips
 * the branch that is not taken.
 */
#ifdef __clang__
#define bpf_ksym_exists(sym)                                                                       \
	({                                                                                         \
		_Static_assert(!__builtin_constant_p(!(sym)),                                      \
			       "declare " #sym " __weak, or it always exists");                    \
		(sym) != 0;                                                                        \
	})
#else
#define bpf_ksym_exists(sym) ((sym) != 0)
#endif

/* # Map definitions */

/**
 * The members of a map's definition. `__uint` gives a 32-bit number and `__ulong` a 64-bit one,
 * `__type` gives the type of the key or value, and `__array` the `values` of a map of maps or of a
 * program array. Each is encoded in the member's type, where the loader finds it through BTF.
 *
 *	struct {
 *		__uint(type, BPF_MAP_TYPE_HASH);
 *		__uint(max_entries, 1024);
 *		__type(key, __u32);
 *		__type(value, __u64);
 *	} counts SEC(".maps");
 */
#define __uint(name, val) int(*name)[val]
#define __ulong(name, val) enum { __bpf_join(__bpf_map_number_, __COUNTER__) = (val) } name
#define __type(name, val) __typeof__(val) *name
#define __array(name, val) __typeof__(val) *name[]

/** The values of a map definition's `pinning`. */
enum libbpf_pin_type {
	/** The map is not pinned. */
	LIBBPF_PIN_NONE,
	/** The map is pinned under its name in the pin root, or reused if it is there already. */
	LIBBPF_PIN_BY_NAME,
};

/* # Tags for the verifier */

/**
 * Tags for a pointer in a map's value. `__kptr` points to a kernel object and holds a reference to
 * it, and `__kptr_untrusted` holds no reference. `__percpu_kptr` points to a per-CPU object, and
 * `__uptr` to user memory.
 */
#define __kptr __attribute__((btf_type_tag("kptr")))
#define __kptr_untrusted __attribute__((btf_type_tag("kptr_untrusted")))
#define __percpu_kptr __attribute__((btf_type_tag("percpu_kptr")))
#define __uptr __attribute__((btf_type_tag("uptr")))

/**
 * Tags that tell the verifier what to assume of a global function's argument, and to check at each
 * call. In order, the argument is the program's context, never NULL, possibly NULL, a trusted
 * kernel pointer, any pointer (which may only be read), or a pointer into the arena.
 */
#define __arg_ctx __attribute__((btf_decl_tag("arg:ctx")))
#define __arg_nonnull __attribute__((btf_decl_tag("arg:nonnull")))
#define __arg_nullable __attribute__((btf_decl_tag("arg:nullable")))
#define __arg_trusted __attribute__((btf_decl_tag("arg:trusted")))
#define __arg_untrusted __attribute__((btf_decl_tag("arg:untrusted")))
#define __arg_arena __attribute__((btf_decl_tag("arg:arena")))

/* # What vmlinux.h lacks */

#ifndef NULL
#define NULL ((void *)0)
#endif

/** Tells the compiler which way a condition usually goes. */
#ifndef likely
#define likely(x) __builtin_expect((x) ? 1 : 0, 1)
#endif
#ifndef unlikely
#define unlikely(x) __builtin_expect((x) ? 1 : 0, 0)
#endif

/** Encodes a version as `LINUX_KERNEL_VERSION` does, where the last part is capped at 255. */
#ifndef KERNEL_VERSION
#define KERNEL_VERSION(a, b, c) (65536 * (a) + 256 * (b) + ((c) < 255 ? (c) : 255))
#endif

/**
 * The offset of `member` in `type`, and the `type` whose `member` is at `ptr`. They replace earlier
 * definitions, because CO-RE relocates a member access but not the compiler's own offsetof.
 */
#undef offsetof
#define offsetof(type, member) ((unsigned long)&((type *)0)->member)
#undef container_of
#define container_of(ptr, type, member) ((type *)((void *)(ptr)-offsetof(type, member)))

/* # Steering the compiler */

/** Keeps the compiler from moving memory accesses across this point. */
#ifndef barrier
#define barrier() __asm__ __volatile__("" : : : "memory")
#endif

/**
 * Makes the compiler forget what it knows about `var`. Use it to keep a bounds check that only the
 * verifier needs, and to have it done on the register that is used afterwards.
 */
#ifndef barrier_var
#define barrier_var(var) __asm__ __volatile__("" : "+r"(var))
#endif

/** Marks code that must be optimised away. If it is not, compiling or loading fails. */
#ifndef __bpf_unreachable
#define __bpf_unreachable() __builtin_trap()
#endif

/**
 * Makes a tail call to the constant `slot` of `map`, in a form that the kernel can turn into a
 * direct jump. It returns only if the call fails.
 */
static __always_inline void bpf_tail_call_static(void *ctx, const void *map, const __u32 slot)
{
#if defined(__bpf__) && defined(__clang__) && defined(__OPTIMIZE__)
	/* Left to itself, clang merges calls with different slots into one with a variable slot. */
	__asm__ __volatile__("r1 = %0; r2 = %1; r3 = %2; call 12"
			     :
			     : "r"(ctx), "r"(map), "i"(slot)
			     : "r0", "r1", "r2", "r3", "r4", "r5");
#else
	bpf_tail_call(ctx, (void *)map, slot);
#endif
}

/* # Printing */

/** How bpf_printk() stores its format: in .rodata, or with `BPF_NO_GLOBAL_DATA` on the stack. */
#ifdef BPF_NO_GLOBAL_DATA
#define BPF_PRINTK_FMT_MOD
#else
#define BPF_PRINTK_FMT_MOD static const
#endif

#define __bpf_store_item(i, array, ...)                                                            \
	(array)[i] = (unsigned long long)(__bpf_item(i, __VA_ARGS__));
#define ___bpf_fill(array, ...)                                                                    \
	do {                                                                                       \
		__bpf_times(__bpf_count(_, ##__VA_ARGS__), __bpf_store_item, array, __VA_ARGS__)   \
	} while (0)

/* Evaluates `call` with the format in __bpf_format and the values, widened, in __bpf_values. */
#define __bpf_formatted(call, fmt, ...)                                                            \
	({                                                                                         \
		static const char __bpf_format[] = fmt;                                            \
		unsigned long long __bpf_values[__bpf_count(_, ##__VA_ARGS__)];                    \
		___bpf_fill(__bpf_values, ##__VA_ARGS__);                                          \
		call;                                                                              \
	})

#define __bpf_printk(fmt, ...)                                                                     \
	({                                                                                         \
		BPF_PRINTK_FMT_MOD char __bpf_format[] = fmt;                                      \
		bpf_trace_printk(__bpf_format, sizeof(__bpf_format), ##__VA_ARGS__);               \
	})
#define __bpf_vprintk(fmt, ...)                                                                    \
	__bpf_formatted(bpf_trace_vprintk(__bpf_format, sizeof(__bpf_format), __bpf_values,        \
					  sizeof(__bpf_values)),                                   \
			fmt, ##__VA_ARGS__)

/* Gives "v" for more than three values, which selects __bpf_vprintk() over __bpf_printk(). */
#define __bpf_printk_kind(count) __bpf_item(count, , , , , v, v, v, v, v, v, v, v, v)

/**
 * Writes a line to the kernel's trace buffer, with up to twelve values. More than three need
 * Linux 5.16.
 */
#define bpf_printk(fmt, ...)                                                                       \
	__bpf_join(__bpf_join(__bpf_, __bpf_printk_kind(__bpf_count(_, ##__VA_ARGS__))),           \
		   printk)(fmt, ##__VA_ARGS__)

/**
 * Formats up to twelve values into `out`. Gives the size that the whole text needs, or a negative
 * error.
 */
#define BPF_SNPRINTF(out, out_size, fmt, ...)                                                      \
	__bpf_formatted(                                                                           \
		bpf_snprintf(out, out_size, __bpf_format, __bpf_values, sizeof(__bpf_values)),     \
		fmt, ##__VA_ARGS__)

/** Formats up to twelve values into `seq`, the output of an iterator program. */
#define BPF_SEQ_PRINTF(seq, fmt, ...)                                                              \
	__bpf_formatted(bpf_seq_printf(seq, __bpf_format, sizeof(__bpf_format), __bpf_values,      \
				       sizeof(__bpf_values)),                                      \
			fmt, ##__VA_ARGS__)

/**
 * Formats up to twelve values into one of the program's streams, for bpf_prog_stream_read(). The
 * kernel function `bpf_stream_vprintk` must be declared, as a recent vmlinux.h does.
 */
#define bpf_stream_printk(stream_id, fmt, ...)                                                     \
	__bpf_formatted(                                                                           \
		bpf_stream_vprintk(stream_id, __bpf_format, __bpf_values, sizeof(__bpf_values)),   \
		fmt, ##__VA_ARGS__)

/* # Loops */

struct bpf_iter_num;

/** The kernel's iterator over numbers (Linux 6.4), on which bpf_for() and bpf_repeat() rest. */
extern int bpf_iter_num_new(struct bpf_iter_num *it, int start, int end) __weak __ksym;
extern int *bpf_iter_num_next(struct bpf_iter_num *it) __weak __ksym;
extern void bpf_iter_num_destroy(struct bpf_iter_num *it) __weak __ksym;

/*
 * The first clause of a `for` loop. It declares and starts __bpf_iterator, which is destroyed when
 * it goes out of scope. Clang emits no BTF for a function that only a cleanup attribute names, so
 * an expression mentions the destructor too.
 */
#define __bpf_start_iterator(iterator, ...)                                                        \
	struct iterator __bpf_iterator __attribute__((cleanup(iterator##_destroy), aligned(8))),   \
		*__bpf_started __attribute__((unused)) =                                           \
			((void)iterator##_destroy, iterator##_new(&__bpf_iterator, ##__VA_ARGS__), \
			 &__bpf_iterator)

/**
 * Loops over the items of the kernel's iterator `bpf_iter_TYPE`, setting the pointer `cur` to each
 * in turn. Further arguments go to the iterator's constructor. The iterator is destroyed however
 * the loop is left.
 *
 *	bpf_for_each(task_vma, vma, task, 0)
 *		total += vma->vm_end - vma->vm_start;
 */
#ifndef bpf_for_each
#define bpf_for_each(type, cur, ...)                                                               \
	for (__bpf_start_iterator(bpf_iter_##type, ##__VA_ARGS__);                                 \
	     ((cur) = bpf_iter_##type##_next(&__bpf_iterator)) != 0;)
#endif

/*
 * If both bounds were constants, the compiler would test i - start in another register, which tells
 * the verifier nothing about i. A barrier therefore hides the value of `end` from it.
 */
#define __bpf_loop_end(start, end)                                                                 \
	({                                                                                         \
		__auto_type __bpf_end = (end) + 0;                                                 \
		if (__builtin_constant_p(start) && __builtin_constant_p(end) && (start) != 0)      \
			barrier_var(__bpf_end);                                                    \
		__bpf_end;                                                                         \
	})

/**
 * Loops with `i` from `start` up to, but not including, `end`. The verifier does not follow every
 * iteration, and knows that `i` is within those bounds. Both bounds are evaluated in each
 * iteration.
 */
#ifndef bpf_for
#define bpf_for(i, start, end)                                                                     \
	for (__bpf_start_iterator(bpf_iter_num, (start), (end)); ({                                \
		     int *__bpf_number = bpf_iter_num_next(&__bpf_iterator);                       \
		     __bpf_number && ((i) = *__bpf_number, (i) >= (start)) &&                      \
			     (i) < __bpf_loop_end(start, end);                                     \
	     });)
#endif

/** Loops `N` times, without the verifier following every iteration. */
#ifndef bpf_repeat
#define bpf_repeat(N)                                                                              \
	for (__bpf_start_iterator(bpf_iter_num, 0, (N)); bpf_iter_num_next(&__bpf_iterator) != 0;)
#endif

#endif

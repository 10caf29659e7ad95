/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * CO-RE (compile once, run everywhere): macros that read the kernel's structs and ask about its
 * types, whatever their layout is in the running kernel.
 *
 * The compiler records which type and member each use refers to. The loader finds them by name in
 * the running kernel's BTF, and patches the program. A type's name may end in a flavour, which is
 * `___` followed by any text. The loader ignores the flavour, so a program can declare several
 * versions of one type.
 *
 * Clang needs -g and -O2 for all of this, and GCC -gbtf, -mco-re and -O2.
 */
#ifndef __BPF_CORE_READ_H__
#define __BPF_CORE_READ_H__

#include "bpf_helpers.h"

/* The values that tell the compiler's CO-RE built-ins what to ask. */
enum bpf_field_info_kind {
	BPF_FIELD_BYTE_OFFSET = 0,
	BPF_FIELD_BYTE_SIZE = 1,
	BPF_FIELD_EXISTS = 2,
	BPF_FIELD_SIGNED = 3,
	BPF_FIELD_LSHIFT_U64 = 4,
	BPF_FIELD_RSHIFT_U64 = 5,
};
enum bpf_type_id_kind { BPF_TYPE_ID_LOCAL = 0, BPF_TYPE_ID_TARGET = 1 };
enum bpf_type_info_kind { BPF_TYPE_EXISTS = 0, BPF_TYPE_SIZE = 1, BPF_TYPE_MATCHES = 2 };
enum bpf_enum_value_kind { BPF_ENUMVAL_EXISTS = 0, BPF_ENUMVAL_VALUE = 1 };

/* The copy of a const member must not be const itself. */
#if __clang_major__ >= 19 || __GNUC__ >= 14
#define __bpf_copy_type(value) __typeof_unqual__(value)
#else
#define __bpf_copy_type(value) __typeof__(value)
#endif

/* The built-in functions take a type in the form of an expression, which is never evaluated. */
#ifdef __clang__
#define __bpf_pointer_to(type) ((__typeof__(type) *)0)
#else
/*
 * GCC takes the type from a declaration in a statement expression, and loses it if it is qualified.
 */
#define __bpf_pointer_to(type)                                                                     \
	({                                                                                         \
		__bpf_copy_type(type) *__bpf_typed = 0;                                            \
		__bpf_typed;                                                                       \
	})
#endif
#define __bpf_instance(type) (*__bpf_pointer_to(type))

/* # Fields */

/*
 * For a member that is an array, GCC records the wrong type if the array decays to a pointer, and
 * the right type if its address is taken. So __bpf_member() takes the address of arrays only. A
 * bit-field allows neither `&` nor typeof, even in the branch of __builtin_choose_expr() that is
 * discarded, so __bpf_if_decays() substitutes a pointer for anything that is not an array or a
 * pointer.
 */
#ifdef __clang__
#define __bpf_member(access) access
#else
#define __bpf_if_decays(access)                                                                    \
	__builtin_choose_expr(__builtin_classify_type(access) == __builtin_classify_type(""),      \
			      access, *(char **)0)
#define __bpf_is_pointer(value)                                                                    \
	__builtin_types_compatible_p(__typeof__(value), __typeof__((void)0, value))
#define __bpf_member(access)                                                                       \
	__builtin_choose_expr(__bpf_is_pointer(__bpf_if_decays(access)), access,                   \
			      &__bpf_if_decays(access))
#endif

#define __CORE_RELO(src, field, info)                                                              \
	__builtin_preserve_field_info(__bpf_member((src)->field), BPF_FIELD_##info)

#define __bpf_field_1(access) access
#define __bpf_field_2(type, member) __bpf_pointer_to(type)->member
#define __bpf_ask_field(question, ...)                                                             \
	__builtin_preserve_field_info(                                                             \
		__bpf_member(__bpf_join(__bpf_field_, __bpf_count(_, __VA_ARGS__))(__VA_ARGS__)),  \
		question)

/**
 * Whether the running kernel has a field, and its size and offset there, in bytes. Name the field
 * by an access, `task->pid`, or by a type and a member, `struct task_struct, pid`.
 */
#define bpf_core_field_exists(...) __bpf_ask_field(BPF_FIELD_EXISTS, __VA_ARGS__)
#define bpf_core_field_size(...) __bpf_ask_field(BPF_FIELD_BYTE_SIZE, __VA_ARGS__)
#define bpf_core_field_offset(...) __bpf_ask_field(BPF_FIELD_BYTE_OFFSET, __VA_ARGS__)

/* # Types and enumerators */

/**
 * The ID of `type` in the object's own BTF, or in the kernel's. The latter is 0 if the kernel lacks
 * the type.
 */
#define bpf_core_type_id_local(type) __builtin_btf_type_id(__bpf_instance(type), BPF_TYPE_ID_LOCAL)
#define bpf_core_type_id_kernel(type)                                                              \
	__builtin_btf_type_id(__bpf_instance(type), BPF_TYPE_ID_TARGET)

/** Whether the kernel has a type of this name and kind. */
#define bpf_core_type_exists(type)                                                                 \
	__builtin_preserve_type_info(__bpf_instance(type), BPF_TYPE_EXISTS)

/** Whether the kernel's type also has each member that `type` declares, with a matching type. */
#define bpf_core_type_matches(type)                                                                \
	__builtin_preserve_type_info(__bpf_instance(type), BPF_TYPE_MATCHES)

/** The size of `type` in the kernel, in bytes; 0 if the kernel lacks it. */
#define bpf_core_type_size(type) __builtin_preserve_type_info(__bpf_instance(type), BPF_TYPE_SIZE)

#ifdef __clang__
#define __bpf_ask_enum(type, name, question)                                                       \
	__builtin_preserve_enum_value(*(__typeof__(type) *)name, question)
#else
/* For a typedef of an enum, GCC records no type unless another built-in has put it into the BTF. */
#define __bpf_ask_enum(type, name, question)                                                       \
	((void)bpf_core_type_exists(type),                                                         \
	 __builtin_preserve_enum_value(__bpf_pointer_to(type), name, question))
#endif

/** Whether the kernel's `enum_type` has the enumerator `enum_value`, and its value there. */
#define bpf_core_enum_value_exists(enum_type, enum_value)                                          \
	__bpf_ask_enum(enum_type, enum_value, BPF_ENUMVAL_EXISTS)
#define bpf_core_enum_value(enum_type, enum_value)                                                 \
	__bpf_ask_enum(enum_type, enum_value, BPF_ENUMVAL_VALUE)

/** The kernel function behind bpf_core_cast(). */
extern void *bpf_rdonly_cast(const void *obj, __u32 btf_id) __ksym __weak;

/**
 * Turns any address into a pointer to the kernel's `type`, which the program can then read without
 * helpers (Linux 6.2). A read that faults gives 0.
 */
#define bpf_core_cast(ptr, type)                                                                   \
	((__typeof__(type) *)bpf_rdonly_cast(ptr, bpf_core_type_id_kernel(type)))

/* # Reading memory */

#define __bpf_relocated(address) ((const void *)__builtin_preserve_access_index(address))

/**
 * Copies `sz` bytes from `src` to `dst`. `src` is an address such as `&task->pid`, in which every
 * member access is relocated. The `user` forms read user memory that holds a kernel type. The `str`
 * forms stop after a NUL and give the length including it, and the others give 0. Errors are
 * negative.
 */
#define bpf_core_read(dst, sz, src) bpf_probe_read_kernel(dst, sz, __bpf_relocated(src))
#define bpf_core_read_user(dst, sz, src) bpf_probe_read_user(dst, sz, __bpf_relocated(src))
#define bpf_core_read_str(dst, sz, src) bpf_probe_read_kernel_str(dst, sz, __bpf_relocated(src))
#define bpf_core_read_user_str(dst, sz, src) bpf_probe_read_user_str(dst, sz, __bpf_relocated(src))

/*
 * Follows a chain of pointer members, reading each with `read`, and then expands finish(how, last
 * member). Every step reuses the variable __bpf_link, to save stack space.
 */
#define __bpf_chain(read, finish, how, ...)                                                        \
	({                                                                                         \
		const void *__bpf_link __attribute__((unused));                                    \
		__bpf_join(__bpf_chain_, __bpf_count(__VA_ARGS__))(read, finish, how,              \
								   __VA_ARGS__);                   \
	})
#define __bpf_follow(read, from, member) read(&__bpf_link, sizeof(__bpf_link), &(from)->member)
#define __bpf_followed(from, member) (__typeof__((from)->member))__bpf_link

#define __bpf_chain_1(read, finish, how, from, member) finish(how, (from)->member)
#define __bpf_chain_2(read, finish, how, from, member, ...)                                        \
	__bpf_follow(read, from, member);                                                          \
	__bpf_chain_1(read, finish, how, __bpf_followed(from, member), __VA_ARGS__)
#define __bpf_chain_3(read, finish, how, from, member, ...)                                        \
	__bpf_follow(read, from, member);                                                          \
	__bpf_chain_2(read, finish, how, __bpf_followed(from, member), __VA_ARGS__)
#define __bpf_chain_4(read, finish, how, from, member, ...)                                        \
	__bpf_follow(read, from, member);                                                          \
	__bpf_chain_3(read, finish, how, __bpf_followed(from, member), __VA_ARGS__)
#define __bpf_chain_5(read, finish, how, from, member, ...)                                        \
	__bpf_follow(read, from, member);                                                          \
	__bpf_chain_4(read, finish, how, __bpf_followed(from, member), __VA_ARGS__)
#define __bpf_chain_6(read, finish, how, from, member, ...)                                        \
	__bpf_follow(read, from, member);                                                          \
	__bpf_chain_5(read, finish, how, __bpf_followed(from, member), __VA_ARGS__)
#define __bpf_chain_7(read, finish, how, from, member, ...)                                        \
	__bpf_follow(read, from, member);                                                          \
	__bpf_chain_6(read, finish, how, __bpf_followed(from, member), __VA_ARGS__)
#define __bpf_chain_8(read, finish, how, from, member, ...)                                        \
	__bpf_follow(read, from, member);                                                          \
	__bpf_chain_7(read, finish, how, __bpf_followed(from, member), __VA_ARGS__)
#define __bpf_chain_9(read, finish, how, from, member, ...)                                        \
	__bpf_follow(read, from, member);                                                          \
	__bpf_chain_8(read, finish, how, __bpf_followed(from, member), __VA_ARGS__)

#define __bpf_finish_value(read, source)                                                           \
	__bpf_copy_type(source) __bpf_value;                                                       \
	read((void *)&__bpf_value, sizeof(__bpf_value), &source);                                  \
	__bpf_value
#define __bpf_finish_into(read_and_dst, source)                                                    \
	__bpf_head read_and_dst((void *)(__bpf_drop_1 read_and_dst),                               \
				sizeof(*(__bpf_drop_1 read_and_dst)), &source)

#define __bpf_read_value(read, ...) __bpf_chain(read, __bpf_finish_value, read, __VA_ARGS__)
#define __bpf_read_into(read, read_last, dst, ...)                                                 \
	__bpf_chain(read, __bpf_finish_into, (read_last, dst), __VA_ARGS__)

/**
 * Reads `src->a->b->...`, a chain of up to nine members, and gives the value, or 0 if a read
 * faults. Put a comma where C has `->`, and keep the dot where C has one.
 *
 *	ino = BPF_CORE_READ(task, mm, exe_file, f_path.dentry, d_inode, i_ino);
 *
 * The `USER` forms read user memory. The `PROBE` forms ask for no relocation, so they suit types
 * that the kernel does not know.
 */
#define BPF_CORE_READ(src, ...) __bpf_read_value(bpf_core_read, src, __VA_ARGS__)
#define BPF_CORE_READ_USER(src, ...) __bpf_read_value(bpf_core_read_user, src, __VA_ARGS__)
#define BPF_PROBE_READ(src, ...) __bpf_read_value(bpf_probe_read_kernel, src, __VA_ARGS__)
#define BPF_PROBE_READ_USER(src, ...) __bpf_read_value(bpf_probe_read_user, src, __VA_ARGS__)

/** As BPF_CORE_READ(), but fills `*dst`, and gives 0 or the last read's negative error. */
#define BPF_CORE_READ_INTO(dst, src, ...)                                                          \
	__bpf_read_into(bpf_core_read, bpf_core_read, dst, src, __VA_ARGS__)
#define BPF_CORE_READ_USER_INTO(dst, src, ...)                                                     \
	__bpf_read_into(bpf_core_read_user, bpf_core_read_user, dst, src, __VA_ARGS__)
#define BPF_PROBE_READ_INTO(dst, src, ...)                                                         \
	__bpf_read_into(bpf_probe_read_kernel, bpf_probe_read_kernel, dst, src, __VA_ARGS__)
#define BPF_PROBE_READ_USER_INTO(dst, src, ...)                                                    \
	__bpf_read_into(bpf_probe_read_user, bpf_probe_read_user, dst, src, __VA_ARGS__)

/**
 * As BPF_CORE_READ_INTO(), for a last member that is an array of characters. `dst` points to a
 * whole array, as in `&name`. Gives the string's length with its NUL, or a negative error.
 */
#define BPF_CORE_READ_STR_INTO(dst, src, ...)                                                      \
	__bpf_read_into(bpf_core_read, bpf_core_read_str, dst, src, __VA_ARGS__)
#define BPF_CORE_READ_USER_STR_INTO(dst, src, ...)                                                 \
	__bpf_read_into(bpf_core_read_user, bpf_core_read_user_str, dst, src, __VA_ARGS__)
#define BPF_PROBE_READ_STR_INTO(dst, src, ...)                                                     \
	__bpf_read_into(bpf_probe_read_kernel, bpf_probe_read_kernel_str, dst, src, __VA_ARGS__)
#define BPF_PROBE_READ_USER_STR_INTO(dst, src, ...)                                                \
	__bpf_read_into(bpf_probe_read_user, bpf_probe_read_user_str, dst, src, __VA_ARGS__)

/* # Bit-fields */

/*
 * The loader picks a unit of 1, 2, 4 or 8 bytes that holds the field. Once that is loaded as a
 * number, a left shift drops the bits above the field, and a right shift those below.
 */
#define __bpf_unit_address(s, field) ((char *)(s) + __CORE_RELO(s, field, BYTE_OFFSET))

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define __bpf_low_bytes(number, size) ((char *)(number))
#else
#define __bpf_low_bytes(number, size) ((char *)(number) + 8 - (size))
#endif

#define __CORE_BITFIELD_PROBE_READ(dst, src, fld)                                                  \
	bpf_probe_read_kernel(__bpf_low_bytes(dst, __CORE_RELO(src, fld, BYTE_SIZE)),              \
			      __CORE_RELO(src, fld, BYTE_SIZE), __bpf_unit_address(src, fld))

#define __bpf_extract_bits(unit, s, field)                                                         \
	({                                                                                         \
		unsigned long long __bpf_top = (unit) << __CORE_RELO(s, field, LSHIFT_U64);        \
		__CORE_RELO(s, field, SIGNED)                                                      \
		? (unsigned long long)((long long)__bpf_top >> __CORE_RELO(s, field, RSHIFT_U64))  \
		: __bpf_top >> __CORE_RELO(s, field, RSHIFT_U64);                                  \
	})

/*
 * The barrier keeps the compiler from folding the offset into the loads and stores. They would then
 * be relocated, and the loader would resize or reject those whose width is not the unit's.
 */
#define __bpf_declare_unit(s, field)                                                               \
	char *__bpf_unit = __bpf_unit_address(s, field);                                           \
	const unsigned int __bpf_unit_size = __CORE_RELO(s, field, BYTE_SIZE);                     \
	barrier_var(__bpf_unit)
#define __bpf_with_unit(access)                                                                    \
	(__bpf_unit_size == 1	? access(*(unsigned char *)__bpf_unit)                             \
	 : __bpf_unit_size == 2 ? access(*(unsigned short *)__bpf_unit)                            \
	 : __bpf_unit_size == 4 ? access(*(unsigned int *)__bpf_unit)                              \
				: access(*(unsigned long long *)__bpf_unit))
#define __bpf_load_unit(unit) (unsigned long long)(unit)
#define __bpf_update_unit(unit) (void)(unit = (unit & ~__bpf_mask) | (__bpf_bits & __bpf_mask))

/**
 * Reads the bit-field or integer `s->field`, and extends it to 64 bits according to its signedness
 * in the kernel. The `PROBED` form reads through a helper. The other is for memory that the program
 * may read directly.
 */
#define BPF_CORE_READ_BITFIELD_PROBED(s, field)                                                    \
	({                                                                                         \
		unsigned long long __bpf_copy = 0;                                                 \
		__CORE_BITFIELD_PROBE_READ(&__bpf_copy, s, field);                                 \
		__bpf_extract_bits(__bpf_copy, s, field);                                          \
	})
#define BPF_CORE_READ_BITFIELD(s, field)                                                           \
	({                                                                                         \
		__bpf_declare_unit(s, field);                                                      \
		__bpf_extract_bits(__bpf_with_unit(__bpf_load_unit), s, field);                    \
	})

/** Stores `new_val` in the bit-field `s->field`, in memory that the program may write. */
#define BPF_CORE_WRITE_BITFIELD(s, field, new_val)                                                 \
	({                                                                                         \
		const unsigned int __bpf_others = __CORE_RELO(s, field, RSHIFT_U64);               \
		const unsigned int __bpf_below = __bpf_others - __CORE_RELO(s, field, LSHIFT_U64); \
		const unsigned long long __bpf_mask = ~0ULL >> __bpf_others << __bpf_below;        \
		const unsigned long long __bpf_bits = (unsigned long long)(new_val)                \
						      << __bpf_below;                              \
		__bpf_declare_unit(s, field);                                                      \
		__bpf_with_unit(__bpf_update_unit);                                                \
	})

#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * BTF, the type information of the kernel and of BPF objects: reading, building, deduplicating and
 * printing it.
 *
 * Types are numbered from 1, and 0 is `void`. Split BTF, such as a module's, continues the IDs and
 * string offsets of a base, which it does not own and which must outlive it.
 *
 * A function that returns a number fails with a negated errno, and one that returns a pointer fails
 * with NULL. Both also set `errno`. Pointers to types and strings belong to the BTF, and are valid
 * until it is next changed. Functions that free something accept NULL. Several threads may look up
 * types and strings in one BTF, as long as none changes it.
 */
#ifndef __LIBBPF_BTF_H
#define __LIBBPF_BTF_H

#include <stdarg.h>
#include <stdbool.h>
#include <linux/btf.h>
#include <linux/types.h>
#include "libbpf_common.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Handles, whose contents are private. */
struct bpf_object;
struct btf;
struct btf_dump;
struct btf_ext;

/**
 * The ELF sections that hold types, their records about code, a distilled base, and map
 * definitions.
 */
#define BTF_ELF_SEC ".BTF"
#define BTF_EXT_ELF_SEC ".BTF.ext"
#define BTF_BASE_ELF_SEC ".BTF.base"
#define MAPS_ELF_SEC ".maps"

/*
 * # Getting BTF
 *
 * The caller frees what these return with btf__free().
 */

/**
 * Returns BTF made from a copy of raw data, in either byte order.
 *
 * Errors:
 * - EINVAL: The data is malformed, or refers to a type or string that it lacks.
 */
LIBBPF_API struct btf *btf__new(const void *data, __u32 size);
LIBBPF_API struct btf *btf__new_split(const void *data, __u32 size, struct btf *base_btf);

/**
 * Returns BTF with no types of its own, to be added to. It has the host's pointer size, and the
 * byte order of its base or else the host's.
 */
LIBBPF_API struct btf *btf__new_empty(void);
LIBBPF_API struct btf *btf__new_empty_split(struct btf *base_btf);

/** Options for empty BTF. */
struct btf_new_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The BTF to extend, or NULL. */
	struct btf *base_btf;
	/**
	 * Add the layout section, which lets older readers skip kinds of type that they do not
	 * know.
	 */
	bool add_layout;
};

/** As btf__new_empty_split(), with options. */
LIBBPF_API struct btf *btf__new_empty_opts(struct btf_new_opts *opts);

/**
 * Reads BTF from a file that is either raw BTF or ELF. An ELF file is read as by btf__parse_elf().
 *
 * Errors:
 * - EINVAL: The BTF is malformed.
 * - ENODATA: It is an ELF file without BTF.
 * - LIBBPF_ERRNO__FORMAT: It is neither raw BTF nor ELF.
 * - EIO: It is empty.
 */
LIBBPF_API struct btf *btf__parse(const char *path, struct btf_ext **btf_ext);
LIBBPF_API struct btf *btf__parse_split(const char *path, struct btf *base_btf);

/**
 * Reads a file of raw BTF.
 *
 * Errors:
 * - EPROTO: It is something else.
 * - EINVAL: It is malformed.
 */
LIBBPF_API struct btf *btf__parse_raw(const char *path);
LIBBPF_API struct btf *btf__parse_raw_split(const char *path, struct btf *base_btf);

/**
 * Reads the `.BTF` section of an ELF file. Unless `btf_ext` is NULL, it receives the `.BTF.ext`
 * section, which the caller must free, or NULL if there is none. If the file has a `.BTF.base`
 * section, that becomes the base and is freed with the result. If `base_btf` is given too, the
 * result is relocated onto `base_btf` instead.
 *
 * Errors:
 * - ENODATA: The file has no BTF.
 * - EINVAL: Its BTF is malformed.
 * - LIBBPF_ERRNO__FORMAT: It is not ELF.
 */
LIBBPF_API struct btf *btf__parse_elf(const char *path, struct btf_ext **btf_ext);
LIBBPF_API struct btf *btf__parse_elf_split(const char *path, struct btf *base_btf);

/**
 * Returns the running kernel's BTF, from /sys/kernel/btf/vmlinux or else from a vmlinux file in the
 * usual places. Types can be added to it, but its records may be read-only.
 *
 * Errors:
 * - ESRCH: There is none.
 */
LIBBPF_API struct btf *btf__load_vmlinux_btf(void);

/**
 * Returns the BTF of a loaded module, split from `vmlinux_btf`.
 *
 * Errors:
 * - ENOENT: The module is not loaded, or has none.
 */
LIBBPF_API struct btf *btf__load_module_btf(const char *module_name, struct btf *vmlinux_btf);

/**
 * Returns a copy of the BTF that is loaded in the kernel with that ID. For a module's BTF, pass the
 * kernel's own as `base_btf`.
 *
 * Errors:
 * - ENOENT: There is none.
 * - EPERM: The process lacks `CAP_SYS_ADMIN`.
 */
LIBBPF_API struct btf *btf__load_from_kernel_by_id(__u32 id);
LIBBPF_API struct btf *btf__load_from_kernel_by_id_split(__u32 id, struct btf *base_btf);

/** Frees the BTF, and closes its descriptor. */
LIBBPF_API void btf__free(struct btf *btf);

/* # BTF as a whole */

/**
 * Returns the number of types, including `void` and the base's types. That is one more than the
 * highest ID.
 */
LIBBPF_API __u32 btf__type_cnt(const struct btf *btf);

/** Returns the base of split BTF, or NULL if the BTF is not split. */
LIBBPF_API const struct btf *btf__base_btf(const struct btf *btf);

/**
 * Gets or sets the size of a pointer on the machine that the BTF describes. Unless it was set, it
 * comes from the ELF class or from the size of `long`. It is 0 if unknown.
 *
 * Errors:
 * - EINVAL: The size is neither 4 nor 8.
 */
LIBBPF_API size_t btf__pointer_size(const struct btf *btf);
LIBBPF_API int btf__set_pointer_size(struct btf *btf, size_t ptr_sz);

/** A byte order. */
enum btf_endianness {
	/** The least significant byte comes first. */
	BTF_LITTLE_ENDIAN = 0,
	/** The most significant byte comes first. */
	BTF_BIG_ENDIAN = 1,
};

/**
 * Gets or sets the byte order of btf__raw_data(), which at first is that of the input. Types in
 * memory are always in the host's byte order.
 *
 * Errors:
 * - EINVAL: `endian` is not a valid byte order.
 */
LIBBPF_API enum btf_endianness btf__endianness(const struct btf *btf);
LIBBPF_API int btf__set_endianness(struct btf *btf, enum btf_endianness endian);

/**
 * Returns the BTF as a file would hold it, and stores its size in `*size`. The BTF owns the data,
 * which is valid until the next change.
 */
LIBBPF_API const void *btf__raw_data(const struct btf *btf, __u32 *size);

/**
 * Loads the BTF into the kernel. btf__fd() then gives the descriptor.
 *
 * Errors:
 * - EEXIST: It is loaded already.
 * - EINVAL: The kernel rejected it. The message quotes its reason.
 */
LIBBPF_API int btf__load_into_kernel(struct btf *btf);

/**
 * Gets or sets the descriptor of the loaded BTF, which is -1 if there is none. The BTF owns the
 * descriptor, even one that you set. Setting it does not close the previous one.
 */
LIBBPF_API int btf__fd(const struct btf *btf);
LIBBPF_API void btf__set_fd(struct btf *btf, int fd);

/* # Finding types and strings */

/**
 * Returns the record of a type. It has the kernel's layout, and is followed by the type's members,
 * parameters or the like. The record of `void` is all zero.
 *
 * Errors:
 * - EINVAL: There is no such ID.
 */
LIBBPF_API const struct btf_type *btf__type_by_id(const struct btf *btf, __u32 id);

/**
 * Returns the lowest ID of a type with that name and, in the second form, that `BTF_KIND_`. The
 * base is searched too. The name "void" and kind 0 give 0.
 *
 * Errors:
 * - ENOENT: There is none.
 */
LIBBPF_API __s32 btf__find_by_name(const struct btf *btf, const char *type_name);
LIBBPF_API __s32 btf__find_by_name_kind(const struct btf *btf, const char *type_name, __u32 kind);

/** As btf__find_by_name_kind(), but leaves out the base of split BTF. */
LIBBPF_API __s32 btf__find_by_name_kind_own(const struct btf *btf, const char *type_name,
					    __u32 kind);

/**
 * Returns the string at `offset`, such as a record's `name_off`. The name of an anonymous type is
 * "".
 *
 * Errors:
 * - EINVAL: The offset is out of range.
 */
LIBBPF_API const char *btf__name_by_offset(const struct btf *btf, __u32 offset);
LIBBPF_API const char *btf__str_by_offset(const struct btf *btf, __u32 offset);

/**
 * Returns the offset of the string `s`.
 *
 * Errors:
 * - ENOENT: The BTF does not have it.
 */
LIBBPF_API int btf__find_str(struct btf *btf, const char *s);

/**
 * Follows typedefs, qualifiers and variables, and returns the ID of the underlying type.
 *
 * Errors:
 * - EINVAL: That is `void` or a forward declaration, or the chain does not end.
 */
LIBBPF_API int btf__resolve_type(const struct btf *btf, __u32 type_id);

/**
 * Returns the size of a type in bytes.
 *
 * Errors:
 * - EINVAL: The type has no size, as with a function or a forward declaration.
 * - E2BIG: It exceeds 32 bits.
 */
LIBBPF_API __s64 btf__resolve_size(const struct btf *btf, __u32 type_id);

/**
 * Returns the alignment of a type in bytes. A struct whose layout shows it to be packed has 1. A
 * type that has none gives 0, not a negative number, and sets `errno` to EINVAL.
 */
LIBBPF_API int btf__align_of(const struct btf *btf, __u32 id);

/*
 * # Adding types
 *
 * A function that adds a type returns its ID. A type may refer to one that is yet to be added. The
 * functions that add members, enumerators, parameters and section entries extend the last type, and
 * return 0. Strings are copied, and a name may be NULL where C allows a type to be anonymous.
 *
 * Arguments that the format cannot hold, or a last type of the wrong kind, give EINVAL. A type can
 * have 16,777,215 members or the like, and one more gives ENOSPC. BTF whose header has fields of a
 * later format gives EOPNOTSUPP.
 */

/** Returns the offset of the string `s`, which is added unless the BTF or its base has it. */
LIBBPF_API int btf__add_str(struct btf *btf, const char *s);

/**
 * Adds an integer of 1, 2, 4, 8 or 16 bytes. `encoding` is 0, `BTF_INT_SIGNED`, `BTF_INT_CHAR` or
 * `BTF_INT_BOOL`.
 */
LIBBPF_API int btf__add_int(struct btf *btf, const char *name, size_t byte_sz, int encoding);

/** Adds a floating-point type of 2, 4, 8, 12 or 16 bytes. */
LIBBPF_API int btf__add_float(struct btf *btf, const char *name, size_t byte_sz);

/** Adds a pointer to `ref_type_id`, or that type with a qualifier. */
LIBBPF_API int btf__add_ptr(struct btf *btf, int ref_type_id);
LIBBPF_API int btf__add_const(struct btf *btf, int ref_type_id);
LIBBPF_API int btf__add_volatile(struct btf *btf, int ref_type_id);
LIBBPF_API int btf__add_restrict(struct btf *btf, int ref_type_id);

/** Adds another name for `ref_type_id`. */
LIBBPF_API int btf__add_typedef(struct btf *btf, const char *name, int ref_type_id);

/** Adds an array of `nr_elems` elements. The index type is any integer. */
LIBBPF_API int btf__add_array(struct btf *btf, int index_type_id, int elem_type_id, __u32 nr_elems);

/** Adds a struct or union of `sz` bytes, with no members yet. */
LIBBPF_API int btf__add_struct(struct btf *btf, const char *name, __u32 sz);
LIBBPF_API int btf__add_union(struct btf *btf, const char *name, __u32 sz);

/**
 * Adds a member to the last struct or union. `bit_size` is a bit-field's width, and 0 for other
 * members.
 */
LIBBPF_API int btf__add_field(struct btf *btf, const char *name, int field_type_id,
			      __u32 bit_offset, __u32 bit_size);

/** Adds an enum of 1, 2, 4 or 8 bytes, whose enumerators will have 32 bits, or 64. */
LIBBPF_API int btf__add_enum(struct btf *btf, const char *name, __u32 bytes_sz);
LIBBPF_API int btf__add_enum64(struct btf *btf, const char *name, __u32 bytes_sz, bool is_signed);

/**
 * Adds an enumerator to the last enum. A negative one makes a 32-bit enum signed.
 *
 * Errors:
 * - E2BIG: The value needs more than the enum's 32 bits.
 */
LIBBPF_API int btf__add_enum_value(struct btf *btf, const char *name, __s64 value);
LIBBPF_API int btf__add_enum64_value(struct btf *btf, const char *name, __u64 value);

/** What a forward declaration declares. */
enum btf_fwd_kind {
	/** A struct. */
	BTF_FWD_STRUCT = 0,
	/** A union. */
	BTF_FWD_UNION = 1,
	/** An enum, which BTF records as one of 4 bytes without enumerators. */
	BTF_FWD_ENUM = 2,
};

/** Adds a forward declaration. */
LIBBPF_API int btf__add_fwd(struct btf *btf, const char *name, enum btf_fwd_kind fwd_kind);

/** Adds the type of a function, with no parameters yet. */
LIBBPF_API int btf__add_func_proto(struct btf *btf, int ret_type_id);

/** Adds a parameter to the last function type. One with no name and type 0 stands for `...`. */
LIBBPF_API int btf__add_func_param(struct btf *btf, const char *name, int type_id);

/** Adds a function of the type `proto_type_id`. */
LIBBPF_API int btf__add_func(struct btf *btf, const char *name, enum btf_func_linkage linkage,
			     int proto_type_id);

/**
 * Adds a variable. `linkage` is `BTF_VAR_STATIC`, `BTF_VAR_GLOBAL_ALLOCATED` or
 * `BTF_VAR_GLOBAL_EXTERN`.
 */
LIBBPF_API int btf__add_var(struct btf *btf, const char *name, int linkage, int type_id);

/** Adds a data section of `byte_sz` bytes, with no variables yet. */
LIBBPF_API int btf__add_datasec(struct btf *btf, const char *name, __u32 byte_sz);

/** Places the variable `var_type_id` in the last data section. */
LIBBPF_API int btf__add_datasec_var_info(struct btf *btf, int var_type_id, __u32 offset,
					 __u32 byte_sz);

/**
 * Adds `ref_type_id` with the tag `value`. The second form records a compiler attribute of any
 * kind, whose text is `value`.
 */
LIBBPF_API int btf__add_type_tag(struct btf *btf, const char *value, int ref_type_id);
LIBBPF_API int btf__add_type_attr(struct btf *btf, const char *value, int ref_type_id);

/**
 * Tags the declaration `ref_type_id` with `value`; or its member or parameter `component_idx`,
 * unless that is -1. The second form records a compiler attribute of any kind.
 */
LIBBPF_API int btf__add_decl_tag(struct btf *btf, const char *value, int ref_type_id,
				 int component_idx);
LIBBPF_API int btf__add_decl_attr(struct btf *btf, const char *value, int ref_type_id,
				  int component_idx);

/** Adds a copy of a type of `src_btf`, with its strings. The IDs in it are left as they are. */
LIBBPF_API int btf__add_type(struct btf *btf, const struct btf *src_btf,
			     const struct btf_type *src_type);

/**
 * Adds copies of all of `src_btf`'s own types, with the IDs in them adjusted. Returns the ID of the
 * first. After a failure no type has been added.
 *
 * Errors:
 * - EOPNOTSUPP: `src_btf` is split, and not from the same base.
 */
LIBBPF_API int btf__add_btf(struct btf *btf, const struct btf *src_btf);

/* # Rearranging */

/** Options for deduplication. */
struct btf_dedup_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The `.BTF.ext` records whose IDs and string offsets are to be updated too, or NULL. */
	struct btf_ext *btf_ext;
	/** For tests: make all types hash alike. */
	bool force_collisions;
};

/**
 * Merges equal types, resolves forward declarations and drops unused strings. IDs change, but what
 * remains keeps its order. The base of split BTF is left alone. After a failure the BTF still
 * describes the same types.
 *
 * Errors:
 * - EINVAL: A type or a record refers to a type or string that is not there.
 * - ELOOP: Types form a cycle without a struct, union or typedef.
 */
LIBBPF_API int btf__dedup(struct btf *btf, const struct btf_dedup_opts *opts);

/** Options for reordering. */
struct btf_permute_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The `.BTF.ext` records whose IDs are to be updated too, or NULL. */
	struct btf_ext *btf_ext;
};

/**
 * Reorders the types, and adjusts all references to them. `id_map` gives each type's new ID. It is
 * indexed by the old ID, where 0 is `void`. For split BTF it is indexed by the old ID minus the
 * first ID that is not the base's.
 *
 * Errors:
 * - EINVAL: `id_map` is not a permutation of exactly those IDs.
 */
LIBBPF_API int btf__permute(struct btf *btf, __u32 *id_map, __u32 id_map_cnt,
			    const struct btf_permute_opts *opts);

/**
 * Makes split BTF independent of the exact version of its base. It stores a small "distilled" base,
 * which only names the types that are used, and a copy of `src_btf` that is split from it. The
 * caller must free both. btf__relocate() later moves the copy onto a full base.
 *
 * Errors:
 * - EINVAL: `src_btf` is not split.
 */
LIBBPF_API int btf__distill_base(const struct btf *src_btf, struct btf **new_base_btf,
				 struct btf **new_split_btf);

/**
 * Moves split BTF from its distilled base onto the full `base_btf`, which must outlive it. After a
 * failure nothing has changed.
 *
 * Errors:
 * - EINVAL: A type of the distilled base has no match there, or several; or the BTF has no
 *   distilled base.
 * - ENOENT: `base_btf` lacks a string that the BTF takes from its base.
 */
LIBBPF_API int btf__relocate(struct btf *btf, const struct btf *base_btf);

/*
 * # Records about code
 *
 * A `struct btf_ext` is a `.BTF.ext` section: the function, line and CO-RE records of an object.
 */

/**
 * Returns the records of a `.BTF.ext` section, from a copy of its data in either byte order. Free
 * them with btf_ext__free().
 *
 * Errors:
 * - EINVAL: The data is malformed.
 * - EOPNOTSUPP: It is of an unknown version.
 */
LIBBPF_API struct btf_ext *btf_ext__new(const __u8 *data, __u32 size);

/** Frees the records of a `.BTF.ext` section. */
LIBBPF_API void btf_ext__free(struct btf_ext *btf_ext);

/**
 * Returns the `.BTF.ext` records as a file would hold them, and stores their size in `*size`.
 * `btf_ext` owns the result.
 */
LIBBPF_API const void *btf_ext__raw_data(const struct btf_ext *btf_ext, __u32 *size);

/**
 * Gets or sets the byte order of btf_ext__raw_data(), which at first is that of the input.
 *
 * Errors:
 * - EINVAL: `endian` is not a valid byte order.
 */
LIBBPF_API enum btf_endianness btf_ext__endianness(const struct btf_ext *btf_ext);
LIBBPF_API int btf_ext__set_endianness(struct btf_ext *btf_ext, enum btf_endianness endian);

/* # Printing as C */

/**
 * Receives the next piece of text, as a format and its arguments. A piece need not end at a word or
 * a line.
 */
typedef void (*btf_dump_printf_fn_t)(void *ctx, const char *format, va_list args);

/** Options for a dumper. There are none yet. */
struct btf_dump_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
};

/**
 * Returns a dumper that prints through `printf_fn`, with `ctx`. The BTF must outlive it. Free it
 * with btf_dump__free().
 *
 * Errors:
 * - EINVAL: `printf_fn` is NULL.
 */
LIBBPF_API struct btf_dump *btf_dump__new(const struct btf *btf, btf_dump_printf_fn_t printf_fn,
					  void *ctx, const struct btf_dump_opts *opts);

/** Frees the dumper. */
LIBBPF_API void btf_dump__free(struct btf_dump *d);

/**
 * Prints the definition of a type, after those that it needs. A dumper prints each type once, so
 * dumping all IDs gives a header that compiles. Names that clash get `___2`, `___3` and so on, and
 * gaps become unnamed bit-fields.
 *
 * Errors:
 * - EINVAL: There is no such ID.
 * - ELOOP: The type contains itself, or is nested too deeply.
 * - E2BIG: Its text would run to millions of lines.
 */
LIBBPF_API int btf_dump__dump_type(struct btf_dump *d, __u32 id);

/** Options for printing a declaration. */
struct btf_dump_emit_type_decl_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** The name to declare. Without one, the type is printed as in a cast. */
	const char *field_name;
	/**
	 * The number of tabs by which the lines of an anonymous type after the first are indented.
	 */
	int indent_level;
	/** Leave out qualifiers. */
	bool strip_mods;
};

/**
 * Prints a declaration of a type, such as `int (*name)[4]`. It has no semicolon, and none of the
 * definitions that it needs.
 *
 * Errors:
 * - EINVAL: There is no such ID.
 */
LIBBPF_API int btf_dump__emit_type_decl(struct btf_dump *d, __u32 id,
					const struct btf_dump_emit_type_decl_opts *opts);

/** Options for printing a value. */
struct btf_dump_type_data_opts {
	/** Set by LIBBPF_OPTS(). */
	size_t sz;
	/** One step of indentation. The default is a tab. */
	const char *indent_str;
	/** How many steps to start with. */
	int indent_level;
	/** Print all on one line. */
	bool compact;
	/** Leave out the names of types and members. */
	bool skip_names;
	/** Print members that are zero too. */
	bool emit_zeroes;
	/** Print arrays of characters as strings. */
	bool emit_strings;
};

/**
 * Prints `data` as a value of the type `id`, in the form of a C initialiser. Returns the number of
 * bytes of `data` that it used.
 *
 * Errors:
 * - E2BIG: The data is shorter than the type. What was there has been printed.
 * - EINVAL: There is no such ID, or the type has no size.
 */
LIBBPF_API int btf_dump__dump_type_data(struct btf_dump *d, __u32 id, const void *data,
					size_t data_sz, const struct btf_dump_type_data_opts *opts);

/* # Reading a record */

/* Kinds that an older <linux/btf.h> lacks. A newer one has enumerators with the same values. */
#ifndef BTF_KIND_FUNC
#define BTF_KIND_FUNC 12
#endif
#ifndef BTF_KIND_FUNC_PROTO
#define BTF_KIND_FUNC_PROTO 13
#endif
#ifndef BTF_KIND_VAR
#define BTF_KIND_VAR 14
#endif
#ifndef BTF_KIND_DATASEC
#define BTF_KIND_DATASEC 15
#endif
#ifndef BTF_KIND_FLOAT
#define BTF_KIND_FLOAT 16
#endif
#ifndef BTF_KIND_DECL_TAG
#define BTF_KIND_DECL_TAG 17
#endif
#ifndef BTF_KIND_TYPE_TAG
#define BTF_KIND_TYPE_TAG 18
#endif
#ifndef BTF_KIND_ENUM64
#define BTF_KIND_ENUM64 19
#endif
struct btf_decl_tag;
struct btf_enum64;

/** Returns the record's `BTF_KIND_`. */
static inline __u16 btf_kind(const struct btf_type *t)
{
	/*
	 * The macros of an older <linux/btf.h> mask too few bits, so this and btf_vlen() avoid
	 * them.
	 */
	return (t->info >> 24) & 0x7f;
}

/**
 * Returns how many members, enumerators, parameters or variables follow the record. For a function,
 * it returns the linkage instead.
 */
static inline __u32 btf_vlen(const struct btf_type *t)
{
	return t->info & 0xffffff;
}

/**
 * The record's kind flag. It marks a struct or union with bit-fields, a signed enum, the forward
 * declaration of a union, and a tag that is an attribute.
 */
static inline bool btf_kflag(const struct btf_type *t)
{
	return BTF_INFO_KFLAG(t->info);
}

/** Whether the record is of the kind that the function is named for. */
static inline bool btf_is_void(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_UNKN;
}

static inline bool btf_is_int(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_INT;
}

static inline bool btf_is_ptr(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_PTR;
}

static inline bool btf_is_array(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_ARRAY;
}

static inline bool btf_is_struct(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_STRUCT;
}

static inline bool btf_is_union(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_UNION;
}

static inline bool btf_is_enum(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_ENUM;
}

static inline bool btf_is_enum64(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_ENUM64;
}

static inline bool btf_is_fwd(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_FWD;
}

static inline bool btf_is_typedef(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_TYPEDEF;
}

static inline bool btf_is_volatile(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_VOLATILE;
}

static inline bool btf_is_const(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_CONST;
}

static inline bool btf_is_restrict(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_RESTRICT;
}

static inline bool btf_is_func(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_FUNC;
}

static inline bool btf_is_func_proto(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_FUNC_PROTO;
}

static inline bool btf_is_var(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_VAR;
}

static inline bool btf_is_datasec(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_DATASEC;
}

static inline bool btf_is_float(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_FLOAT;
}

static inline bool btf_is_decl_tag(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_DECL_TAG;
}

static inline bool btf_is_type_tag(const struct btf_type *t)
{
	return btf_kind(t) == BTF_KIND_TYPE_TAG;
}

/** Whether the record is a struct or a union. */
static inline bool btf_is_composite(const struct btf_type *t)
{
	return btf_is_struct(t) || btf_is_union(t);
}

/** Whether the record is an enum, of 32 or of 64 bits. */
static inline bool btf_is_any_enum(const struct btf_type *t)
{
	return btf_is_enum(t) || btf_is_enum64(t);
}

/** Whether the record is a qualifier or a type tag. */
static inline bool btf_is_mod(const struct btf_type *t)
{
	return btf_is_const(t) || btf_is_volatile(t) || btf_is_restrict(t) ||
	       btf_kind(t) == BTF_KIND_TYPE_TAG;
}

/** Returns whether CO-RE treats two records as the same kind. All enums count as one kind. */
static inline bool btf_kind_core_compat(const struct btf_type *t1, const struct btf_type *t2)
{
	return btf_is_any_enum(t1) ? btf_is_any_enum(t2) : btf_kind(t1) == btf_kind(t2);
}

/**
 * Returns an integer's `BTF_INT_` flags, the bit at which its value starts, or its width in bits.
 */
static inline __u8 btf_int_encoding(const struct btf_type *t)
{
	return BTF_INT_ENCODING(*(const __u32 *)&t[1]);
}

static inline __u8 btf_int_offset(const struct btf_type *t)
{
	return BTF_INT_OFFSET(*(const __u32 *)&t[1]);
}

static inline __u8 btf_int_bits(const struct btf_type *t)
{
	return BTF_INT_BITS(*(const __u32 *)&t[1]);
}

/** Returns the details that follow the record of an array, a variable or a declaration tag. */
static inline struct btf_array *btf_array(const struct btf_type *t)
{
	return (struct btf_array *)&t[1];
}

static inline struct btf_var *btf_var(const struct btf_type *t)
{
	return (struct btf_var *)&t[1];
}

static inline struct btf_decl_tag *btf_decl_tag(const struct btf_type *t)
{
	return (struct btf_decl_tag *)&t[1];
}

/**
 * Returns the array that follows the record of a struct or union, an enum, a function type or a
 * data section. Its length is btf_vlen().
 */
static inline struct btf_member *btf_members(const struct btf_type *t)
{
	return (struct btf_member *)&t[1];
}

static inline struct btf_enum *btf_enum(const struct btf_type *t)
{
	return (struct btf_enum *)&t[1];
}

static inline struct btf_enum64 *btf_enum64(const struct btf_type *t)
{
	return (struct btf_enum64 *)&t[1];
}

static inline struct btf_param *btf_params(const struct btf_type *t)
{
	return (struct btf_param *)&t[1];
}

static inline struct btf_var_secinfo *btf_var_secinfos(const struct btf_type *t)
{
	return (struct btf_var_secinfo *)&t[1];
}

/** The value of a 64-bit enumerator. */
static inline __u64 btf_enum64_value(const struct btf_enum64 *e)
{
	return (__u64)((const __u32 *)e)[2] << 32 | ((const __u32 *)e)[1];
}

/** Where a member of a struct or union starts, in bits. */
static inline __u32 btf_member_bit_offset(const struct btf_type *t, __u32 member_idx)
{
	return btf_members(t)[member_idx].offset & (btf_kflag(t) ? 0xffffffU : ~0U);
}

/** A member's width in bits if it is a bit-field, or else 0. */
static inline __u32 btf_member_bitfield_size(const struct btf_type *t, __u32 member_idx)
{
	return btf_kflag(t) ? BTF_MEMBER_BITFIELD_SIZE(btf_members(t)[member_idx].offset) : 0;
}

#ifdef __cplusplus
}
#endif

#endif

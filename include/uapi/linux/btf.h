/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The BTF format, as far as the library needs it. This file stands in for the
 * system's, which may be older, while the library is built. It is not installed.
 */
#ifndef __LINUX_BTF_H__
#define __LINUX_BTF_H__

#include <linux/types.h>

#define BTF_MAGIC 0xeb9f
#define BTF_VERSION 0x1
#define BTF_INT_SIGNED 0x1
#define BTF_INT_CHAR 0x2
#define BTF_INT_BOOL 0x4

enum btf_max {
	BTF_MAX_KIND = 0x7f,
	BTF_MAX_TYPE = 0xfffff,
	BTF_MAX_NAME_OFFSET = 0xffffff,
	BTF_MAX_VLEN = 0xffffff,
};

enum {
	BTF_KIND_UNKN = 0,
	BTF_KIND_INT = 1,
	BTF_KIND_PTR = 2,
	BTF_KIND_ARRAY = 3,
	BTF_KIND_STRUCT = 4,
	BTF_KIND_UNION = 5,
	BTF_KIND_ENUM = 6,
	BTF_KIND_FWD = 7,
	BTF_KIND_TYPEDEF = 8,
	BTF_KIND_VOLATILE = 9,
	BTF_KIND_CONST = 10,
	BTF_KIND_RESTRICT = 11,
	BTF_KIND_FUNC = 12,
	BTF_KIND_FUNC_PROTO = 13,
	BTF_KIND_VAR = 14,
	BTF_KIND_DATASEC = 15,
	BTF_KIND_FLOAT = 16,
	BTF_KIND_DECL_TAG = 17,
	BTF_KIND_TYPE_TAG = 18,
	BTF_KIND_ENUM64 = 19,
	NR_BTF_KINDS = 20,
	BTF_KIND_MAX = 19,
};

enum {
	BTF_VAR_STATIC = 0,
	BTF_VAR_GLOBAL_ALLOCATED = 1,
	BTF_VAR_GLOBAL_EXTERN = 2,
};

enum btf_func_linkage {
	BTF_FUNC_STATIC = 0,
	BTF_FUNC_GLOBAL = 1,
	BTF_FUNC_EXTERN = 2,
};

struct btf_header {
	__u16 magic;
	__u8 version;
	__u8 flags;
	__u32 hdr_len;
	__u32 type_off;
	__u32 type_len;
	__u32 str_off;
	__u32 str_len;
	__u32 layout_off;
	__u32 layout_len;
};

/* What follows the struct btf_type in a record of one kind: this much, then `vlen` elements. */
struct btf_layout {
	__u8 info_sz;
	__u8 elem_sz;
	__u16 flags;
};

struct btf_type {
	__u32 name_off;
	__u32 info;
	union {
		__u32 size;
		__u32 type;
	};
};

/* The parts of btf_type.info. */
#define BTF_INFO_VLEN(info) ((info)&0xffffff)
#define BTF_INFO_KIND(info) (((info) >> 24) & 0x7f)
#define BTF_INFO_KFLAG(info) ((info) >> 31)

/* The parts of the word that follows an integer's record. */
#define BTF_INT_BITS(word) ((word)&0xff)
#define BTF_INT_OFFSET(word) (((word) >> 16) & 0xff)
#define BTF_INT_ENCODING(word) (((word) >> 24) & 0x0f)

/* The parts of btf_member.offset, in a struct or union whose kind flag is set. */
#define BTF_MEMBER_BIT_OFFSET(offset) ((offset)&0xffffff)
#define BTF_MEMBER_BITFIELD_SIZE(offset) ((offset) >> 24)

struct btf_enum {
	__u32 name_off;
	__s32 val;
};

struct btf_enum64 {
	__u32 name_off;
	__u32 val_lo32;
	__u32 val_hi32;
};

struct btf_array {
	__u32 type;
	__u32 index_type;
	__u32 nelems;
};

struct btf_member {
	__u32 name_off;
	__u32 type;
	__u32 offset;
};

struct btf_param {
	__u32 name_off;
	__u32 type;
};

struct btf_var {
	__u32 linkage;
};

struct btf_var_secinfo {
	__u32 type;
	__u32 offset;
	__u32 size;
};

struct btf_decl_tag {
	__s32 component_idx;
};

#endif

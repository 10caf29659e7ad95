/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The layout of each kind of BTF record, and iterators over the type IDs and string offsets in a
 * record. Code that uses these needs no switch over the kinds.
 */
#pragma once

#include <bpf/btf.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * A record is made of 32-bit words: a head of three (name, info, size or type) and perhaps more,
 * then `vlen` items. Sizes and positions here count words.
 */
struct btf_shape {
	uint8_t head_words; /* 0 for a kind that this library does not know */
	uint8_t item_words;
	uint8_t head_id_at, head_ids; /* the run of type IDs in the head */
	bool item_has_name; /* in its first word */
	bool item_has_id; /* right after the name, if there is one */
} __attribute__((aligned(8)));

enum { BTF_KIND_SLOTS = BTF_MAX_KIND + 1 };

/* Indexed by btf_kind(). */
extern const struct btf_shape btf_shapes[BTF_KIND_SLOTS];

/* "int", "ptr", "struct", "func_proto" and so on; "void" for kind 0 and "unknown" for the rest. */
const char *btf_kind_name(uint32_t kind);

/*
 * BTF_KINDS() makes a set of kinds, as a mask. All kinds from BTF_SHARED_KIND on share the last
 * bit, and none of them is defined yet.
 */
enum { BTF_SHARED_KIND = 31 };
#define BTF_KINDS(kind)                                                                            \
	(UINT32_C(1) << ((int)(kind) < BTF_SHARED_KIND ? (int)(kind) : BTF_SHARED_KIND))
#define BTF_ANY_KIND UINT32_MAX
#define BTF_ENUM_KINDS (BTF_KINDS(BTF_KIND_ENUM) | BTF_KINDS(BTF_KIND_ENUM64))
#define BTF_COMPOSITE_KINDS (BTF_KINDS(BTF_KIND_STRUCT) | BTF_KINDS(BTF_KIND_UNION))

/* As btf_kind(), but a forward declaration counts as the struct or union that it declares. */
static inline uint32_t btf_declared_kind(const struct btf_type *type)
{
	if (!btf_is_fwd(type))
		return btf_kind(type);
	return btf_kflag(type) ? BTF_KIND_UNION : BTF_KIND_STRUCT;
}

/* BTF represents the forward declaration of an enum as an enum without values. */
static inline bool btf_is_enum_declaration(const struct btf_type *type)
{
	return btf_is_any_enum(type) && !btf_vlen(type);
}

/* For an enum of either kind: the offset of an enumerator's name. */
static inline uint32_t btf_enumerator_name_off(const struct btf_type *type, uint32_t index)
{
	return btf_is_enum64(type) ? btf_enum64(type)[index].name_off
				   : btf_enum(type)[index].name_off;
}

/* An enumerator's value. A 32-bit value is sign-extended, even in an unsigned enum. */
static inline uint64_t btf_enumerator_value(const struct btf_type *type, uint32_t index)
{
	if (btf_is_enum64(type))
		return btf_enum64_value(&btf_enum64(type)[index]);
	return (int64_t)btf_enum(type)[index].val;
}

static inline uint32_t btf_info(uint32_t kind, uint32_t vlen, bool flag)
{
	return (uint32_t)flag << 31 | kind << 24 | vlen;
}

/* A record's size in bytes, with all that follows the struct btf_type. 0 for an unknown kind. */
static inline uint32_t btf_record_size(const struct btf_type *type)
{
	const struct btf_shape *shape = &btf_shapes[btf_kind(type)];

	return 4 * (shape->head_words + (uint32_t)shape->item_words * btf_vlen(type));
}

/* An iterator over a record's fields: first a run of them in the head, then one in each item. */
struct btf_fields {
	uint32_t *record;
	uint32_t head_at, head_end;
	uint32_t item_at, item_end, item_step;
};

static inline struct btf_fields btf_id_fields(const struct btf_type *type)
{
	const struct btf_shape *shape = &btf_shapes[btf_kind(type)];

	return (struct btf_fields){
		.record = (uint32_t *)type,
		.head_at = shape->head_id_at,
		.head_end = shape->head_id_at + shape->head_ids,
		.item_at = shape->head_words + shape->item_has_name,
		.item_end = shape->item_has_id ? btf_record_size(type) / 4 : 0,
		.item_step = shape->item_words,
	};
}

static inline struct btf_fields btf_string_fields(const struct btf_type *type)
{
	const struct btf_shape *shape = &btf_shapes[btf_kind(type)];

	return (struct btf_fields){
		.record = (uint32_t *)type,
		.head_end = 1,
		.item_at = shape->head_words,
		.item_end = shape->item_has_name ? btf_record_size(type) / 4 : 0,
		.item_step = shape->item_words,
	};
}

/* NULL after the last. */
static inline uint32_t *btf_next_field(struct btf_fields *fields)
{
	if (fields->head_at < fields->head_end)
		return &fields->record[fields->head_at++];
	if (fields->item_at >= fields->item_end)
		return NULL;
	fields->item_at += fields->item_step;
	return &fields->record[fields->item_at - fields->item_step];
}

#define btf_for_each_field(field, fields)                                                          \
	for (struct {                                                                              \
		     struct btf_fields rest;                                                       \
		     bool done;                                                                    \
	     } field##_walk = { fields, false };                                                   \
	     !field##_walk.done; field##_walk.done = true)                                         \
		for (uint32_t * (field); ((field) = btf_next_field(&field##_walk.rest));)

/* Each declares `field`, a uint32_t * to every type ID, or string offset, of a record in turn. */
#define btf_for_each_id(field, type) btf_for_each_field(field, btf_id_fields(type))
#define btf_for_each_string(field, type) btf_for_each_field(field, btf_string_fields(type))

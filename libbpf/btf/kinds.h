/* SPDX-License-Identifier: BSD-2-Clause */
/* The layout of each kind of BTF record, and walks over the fields that refer to other things. */
#pragma once

#include <bpf/btf.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * A record is made of 32-bit words: a head of three (name, info, size or type) and perhaps more,
 * then `vlen` items. Sizes and positions here count words.
 */
struct btf_layout {
	uint8_t head_words; /* 0 for a kind that does not exist */
	uint8_t item_words;
	uint8_t head_id_at, head_ids; /* the run of type IDs in the head */
	bool item_has_name; /* in its first word */
	bool item_has_id; /* right after the name, if there is one */
} __attribute__((aligned(8)));

enum { BTF_KIND_SLOTS = 32 };

/* Indexed by btf_kind(). */
extern const struct btf_layout btf_layouts[BTF_KIND_SLOTS];

/* "int", "ptr", "struct", "func_proto" and so on; "void" for kind 0 and "unknown" for the rest. */
const char *btf_kind_name(uint32_t kind);

static inline uint32_t btf_info(uint32_t kind, uint32_t vlen, bool flag)
{
	return (uint32_t)flag << 31 | kind << 24 | vlen;
}

/* In bytes, with everything that follows the struct btf_type. */
static inline uint32_t btf_record_size(const struct btf_type *type)
{
	const struct btf_layout *layout = &btf_layouts[btf_kind(type)];

	return 4 * (layout->head_words + (uint32_t)layout->item_words * btf_vlen(type));
}

/* The fields of one record: a run in the head, then one in each item. */
struct btf_fields {
	uint32_t *record;
	uint32_t head_at, head_end;
	uint32_t item_at, item_end, item_step;
};

static inline struct btf_fields btf_id_fields(const struct btf_type *type)
{
	const struct btf_layout *layout = &btf_layouts[btf_kind(type)];

	return (struct btf_fields){
		.record = (uint32_t *)type,
		.head_at = layout->head_id_at,
		.head_end = layout->head_id_at + layout->head_ids,
		.item_at = layout->head_words + layout->item_has_name,
		.item_end = layout->item_has_id ? btf_record_size(type) / 4 : 0,
		.item_step = layout->item_words,
	};
}

static inline struct btf_fields btf_string_fields(const struct btf_type *type)
{
	const struct btf_layout *layout = &btf_layouts[btf_kind(type)];

	return (struct btf_fields){
		.record = (uint32_t *)type,
		.head_end = 1,
		.item_at = layout->head_words,
		.item_end = layout->item_has_name ? btf_record_size(type) / 4 : 0,
		.item_step = layout->item_words,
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

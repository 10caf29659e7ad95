/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Parses raw BTF into a handle. It checks the header, the bounds of each record, and the type IDs
 * and string offsets in the records.
 */
#include <string.h>

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/pages.h"
#include "btf/kinds.h"
#include "btf/open.h"
#include "btf/store.h"

#define damaged(diag, ...) diag_fail(diag, -EINVAL, "the BTF is damaged: " __VA_ARGS__)

enum {
	KERNEL_SIZED = 1 << 20, /* bytes of types */
	USUAL_RECORD_SIZE = 26, /* in a kernel, a little above the mean */
	PREFETCH_DISTANCE = 2048,
};

/* The header as it was before the layout section. */
enum { SHORTEST_HEADER = offsetof(struct btf_header, layout_off) };

static int check_sections(const struct btf_header *header, size_t size, struct diag *diag)
{
	if (!range_within(header->str_off, header->str_len, size - header->hdr_len))
		return damaged(diag, "it is cut short, at %zu of %llu bytes", size,
			       0ULL + header->hdr_len + header->str_off + header->str_len);
	if (!range_within(header->type_off, header->type_len, header->str_off))
		return damaged(diag, "its types do not end before its strings");
	if (header->type_off % 4)
		return damaged(diag, "its types are not aligned to 4 bytes");
	if (!header->layout_len)
		return 0;
	if (header->layout_off % 4 || header->layout_len % sizeof(struct btf_layout))
		return damaged(diag, "its layout is not aligned to 4 bytes");
	if (header->layout_off < header->type_off + header->type_len ||
	    !range_within(header->layout_off, header->layout_len, header->str_off))
		return damaged(diag, "its layout does not lie between its types and its strings");
	return 0;
}

/* Fields that a short header lacks read as 0. A longer one may describe further sections. */
static int read_header(struct btf *btf, struct btf_header *header, struct diag *diag)
{
	const char *data = btf->image.data;
	size_t size = btf->image.size, known;
	bool swapped;

	if (size < SHORTEST_HEADER)
		return damaged(diag, "%zu bytes are too few for its header", size);
	memcpy(header, data, MIN(size, sizeof(*header)));
	swapped = header->magic == __builtin_bswap16(BTF_MAGIC);
	if (swapped)
		btf_swap_header(header, sizeof(*header));
	if (header->magic != BTF_MAGIC)
		return diag_fail(diag, -EINVAL, "not BTF: the magic number is %#x, not %#x",
				 header->magic, BTF_MAGIC);
	if (header->hdr_len < SHORTEST_HEADER || header->hdr_len > size || header->hdr_len % 4)
		return damaged(diag, "its header claims %u of %zu bytes", header->hdr_len, size);
	if (size > BTF_STORE_LIMIT - btf->first_string)
		return diag_fail(diag, -E2BIG, "the BTF is larger than 2 GiB");

	known = MIN(header->hdr_len, sizeof(*header));
	memset((char *)header + known, 0, sizeof(*header) - known);
	btf->big_endian = swapped != HOST_IS_BIG_ENDIAN;
	btf->header_flags = header->flags;
	btf->header_size = header->hdr_len;
	btf->has_unknown_header = !all_zero(data + known, header->hdr_len - known);
	return check_sections(header, size, diag);
}

/* Split BTF gets the empty string from its base, and need have no strings of its own. */
static int check_strings(const struct btf *btf, struct diag *diag)
{
	const struct btf_store *strings = &btf->strings;

	if (strings->size && strings->data[strings->size - 1])
		return damaged(diag, "its last string has no end");
	if (!btf->base && (!strings->size || strings->data[0]))
		return diag_fail(diag, -EINVAL,
				 "the BTF does not start with the empty string: it is damaged, or "
				 "is split BTF, such as a module's, and needs its base");
	return 0;
}

/*
 * Returns the size of a record of an unknown kind according to the layout section, here or in a
 * base. Returns 0 if that does not say. It also returns 0 for BTF in the other byte order, which
 * cannot be swapped without knowing the width of each field.
 */
static cold_path size_t size_by_layout(const struct btf *btf, const struct btf_type *type)
{
	const struct btf_layout *entry;

	if (btf->big_endian != HOST_IS_BIG_ENDIAN || btf_kind(type) == BTF_KIND_UNKN)
		return 0;
	while (!btf->layout.count && btf->base)
		btf = btf->base;
	if (btf_kind(type) >= btf->layout.count)
		return 0;
	entry = &btf->layout.items[btf_kind(type)];
	if (entry->info_sz % 4 || entry->elem_sz % 4)
		return 0;
	return sizeof(*type) + entry->info_sz + (size_t)btf_vlen(type) * entry->elem_sz;
}

static cold_path int explain_bad_record(const struct btf *btf, uint32_t at, struct diag *diag)
{
	const struct btf_type *type = (const void *)(btf->types.data + at);

	if (btf->types.size - at >= sizeof(*type) && !btf_record_size(type) &&
	    !size_by_layout(btf, type))
		return diag_fail(diag, -EINVAL,
				 "cannot read the BTF: type %u is of kind %u, which is unknown",
				 btf_count(btf), btf_kind(type));
	return damaged(diag, "type %u is cut short", btf_count(btf));
}

/* Fills `btf->offsets`. For a kernel's BTF, this loop takes most of the time of a load. */
static int find_records(struct btf *btf, struct diag *diag)
{
	const char *data = btf->types.data;
	size_t size = btf->types.size, at = 0, count = 0;
	uint32_t *offsets;

	/* Reserve room for the most records possible. Pages that stay untouched cost nothing. */
	if (vector_reserve(&btf->offsets, size / sizeof(struct btf_type)))
		return diag_no_memory(diag);
	offsets = btf->offsets.items;
	if (size >= KERNEL_SIZED)
		pages_fault_in(offsets, size / USUAL_RECORD_SIZE * sizeof(*offsets));

	while (size - at >= sizeof(struct btf_type)) {
		const struct btf_type *type = (const void *)(data + at);
		size_t length = sizeof(*type);

		__builtin_prefetch((const void *)((uintptr_t)type + PREFETCH_DISTANCE));
		/* Functions come in long runs. Their length is fixed, so the CPU can run ahead. */
		if (!btf_is_func(type)) {
			length = btf_record_size(type);
			if (!length) {
				btf->has_unknown_kinds = true;
				length = size_by_layout(btf, type);
			}
			if (!length || length > size - at)
				break;
		}
		offsets[count++] = at;
		at += length;
	}
	btf->offsets.count = count;
	return at == size ? 0 : explain_bad_record(btf, at, diag);
}

int btf_parse_image(struct btf *btf, struct diag *diag)
{
	struct btf_header header = {};
	char *body;

	if (read_header(btf, &header, diag))
		return diag->code;
	body = (char *)btf->image.data + header.hdr_len;
	btf->types = (struct btf_store){ .data = body + header.type_off, .size = header.type_len };
	btf->strings = (struct btf_store){ .data = body + header.str_off, .size = header.str_len };
	if (header.layout_len &&
	    vector_append(&btf->layout, (const struct btf_layout *)(body + header.layout_off),
			  header.layout_len / sizeof(struct btf_layout)))
		return diag_no_memory(diag);
	btf->image.current = btf->big_endian == HOST_IS_BIG_ENDIAN;
	if (!btf->image.current) {
		if (btf_make_writable(btf, diag))
			return diag->code;
		btf_swap_words(btf->types.data, btf->types.size);
		btf_swap_layout(btf->layout.items, btf->layout.count);
	}
	return check_strings(btf, diag) ?: find_records(btf, diag);
}

/* A fast check that all of a record's IDs and offsets are in range, as they nearly always are. */
static inline bool refers_within(const struct btf_type *type, uint32_t strings_end, uint32_t count)
{
	const struct btf_shape *shape = &btf_shapes[btf_kind(type)];
	const uint32_t *words = (const uint32_t *)type, *end = words + btf_record_size(type) / 4;

	if (type->name_off >= strings_end)
		return false;
	for (int i = 0; i < shape->head_ids; i++)
		if (words[shape->head_id_at + i] >= count)
			return false;
	for (words += shape->head_words; words < end; words += shape->item_words)
		if ((words[0] >= strings_end && shape->item_has_name) ||
		    (words[shape->item_has_name] >= count && shape->item_has_id))
			return false;
	return true;
}

int btf_check_references(const struct btf *btf, struct diag *diag)
{
	uint32_t strings_end = btf->first_string + btf->strings.size;
	uint32_t count = btf_count(btf);

	for (uint32_t id = btf->first_id; id < count; id++) {
		const struct btf_type *type = btf_own_type(btf, id);

		if (refers_within(type, strings_end, count))
			continue;
		btf_for_each_string(offset, type) {
			if (*offset >= strings_end)
				return damaged(diag, "type %u has a name at %u, past the strings",
					       id, *offset);
		}
		btf_for_each_id(target, type) {
			if (*target >= count)
				return damaged(diag,
					       "type %u refers to type %u, but the last is %u", id,
					       *target, count - 1);
		}
	}
	return 0;
}

static int check_functions(const struct btf *btf, struct diag *diag)
{
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		const struct btf_type *type = btf_own_type(btf, id);

		if (btf_is_func(type) && !btf_is_func_proto(btf_type_at(btf, type->type)))
			return damaged(diag, "the type of function '%s' is not a prototype",
				       btf_name(btf, type->name_off));
	}
	return 0;
}

int btf_from_buffer(void *data, size_t size, struct btf *base, struct btf **result,
		    struct diag *diag)
{
	auto_btf struct btf *btf = btf_allocate(base);

	if (!btf) {
		free(data);
		return diag_no_memory(diag);
	}
	btf->image.data = data;
	btf->image.size = size;
	if (btf_parse_image(btf, diag) || btf_check_references(btf, diag) ||
	    check_functions(btf, diag))
		return diag_negative(diag->code);
	*result = take(btf);
	return 0;
}

int btf_from_bytes(const void *data, size_t size, struct btf *base, struct btf **result,
		   struct diag *diag)
{
	void *copy;

	if (!data || !size)
		return diag_fail(diag, -EINVAL, "the BTF is empty");
	copy = malloc(size);
	if (!copy)
		return diag_no_memory(diag);
	return btf_from_buffer(memcpy(copy, data, size), size, base, result, diag);
}

struct btf *btf__new_split(const void *data, __u32 size, struct btf *base_btf)
{
	struct btf *btf = NULL;
	DIAG(diag);

	return btf_from_bytes(data, size, base_btf, &btf, &diag) ? diag_report_null(&diag) : btf;
}

struct btf *btf__new(const void *data, __u32 size)
{
	return btf__new_split(data, size, NULL);
}

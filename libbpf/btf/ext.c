/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reading and writing .BTF.ext. After its header come up to three parts. Each is a record size and
 * then blocks: a section's name, a count, and that many records.
 */
#include "btf/ext.h"

#include <bpf/libbpf.h>
#include <string.h>

#include "base/cursor.h"
#include "btf/store.h"

#define damaged(diag, ...) diag_fail(diag, -EINVAL, ".BTF.ext is damaged: " __VA_ARGS__)

struct ext_header {
	uint16_t magic;
	uint8_t version, flags;
	uint32_t length;
	/* Offsets count from the header's end. A header from before CO-RE has only two parts. */
	struct {
		uint32_t offset, size;
	} parts[BTF_EXT_PARTS];
};

struct block_header {
	uint32_t section_name, count;
};

/* Where each part's records have type IDs and string offsets, counted in words. */
static const struct part_format {
	char name[sizeof("function")];
	uint8_t least_size;
	struct run {
		uint8_t at, count;
	} ids, strings;
} formats[BTF_EXT_PARTS] = {
	[BTF_EXT_FUNCTIONS] = { "function", sizeof(struct bpf_func_info), { 1, 1 }, { 0, 0 } },
	[BTF_EXT_LINES] = { "line", sizeof(struct bpf_line_info), { 0, 0 }, { 1, 2 } },
	[BTF_EXT_CO_RE] = { "CO-RE", sizeof(struct bpf_core_relo), { 1, 1 }, { 2, 1 } },
};

/* Counts the blocks, and fills `blocks` too if it is not NULL. Returns 0 if they do not add up. */
static size_t read_blocks(struct cursor cursor, uint32_t record_size, struct btf_ext_block *blocks)
{
	size_t found = 0;

	for (; cursor.left; found++) {
		struct btf_ext_block block = { .section_name = cursor_u32(&cursor) };

		block.count = cursor_u32(&cursor);
		block.records = (void *)cursor_take(&cursor, (uint64_t)block.count * record_size);
		if (cursor.overrun || !block.count)
			return 0;
		if (blocks)
			blocks[found] = block;
	}
	return found;
}

static int read_table(struct btf_ext_table *table, const struct part_format *format,
		      struct cursor cursor, struct diag *diag)
{
	size_t count;

	table->record_size = cursor_u32(&cursor);
	if (table->record_size < format->least_size || table->record_size % 4)
		return damaged(diag, "a %s record cannot have %u bytes", format->name,
			       table->record_size);
	count = read_blocks(cursor, table->record_size, NULL);
	if (!count)
		return damaged(diag, "its %s records are missing or cut short", format->name);
	table->items = reallocarray(NULL, count, sizeof(*table->items));
	if (!table->items)
		return diag_no_memory(diag);
	table->count = read_blocks(cursor, table->record_size, table->items);
	return 0;
}

/* Checks the header. If the section has the other byte order, this swaps all of it. */
static int read_header(struct btf_ext *ext, struct ext_header *header, struct diag *diag)
{
	bool swapped;

	memcpy(header, ext->data, offsetof(struct ext_header, parts));
	swapped = header->magic == __builtin_bswap16(BTF_MAGIC);
	ext->big_endian = swapped != HOST_IS_BIG_ENDIAN;
	if (swapped) {
		btf_swap_header(ext->data, ext->size);
		memcpy(header, ext->data, offsetof(struct ext_header, parts));
	}
	if (header->magic != BTF_MAGIC)
		return damaged(diag, "the magic number is %#x, not %#x", header->magic, BTF_MAGIC);
	if (header->version != BTF_VERSION || header->flags)
		return diag_fail(diag, -EOPNOTSUPP,
				 "cannot read .BTF.ext: version %u with flags %#x is unknown",
				 header->version, header->flags);
	if (header->length < offsetof(struct ext_header, parts[BTF_EXT_CO_RE]) ||
	    header->length > ext->size || header->length % 4)
		return damaged(diag, "its header claims %u of %u bytes", header->length, ext->size);

	memcpy(header, ext->data,
	       header->length < sizeof(*header) ? offsetof(struct ext_header, parts[BTF_EXT_CO_RE])
						: sizeof(*header));
	return 0;
}

/*
 * Parts must not overlap. Records are changed in place, so changing one part would corrupt what was
 * already checked in another.
 */
static bool overlaps_earlier_part(const struct ext_header *header, int part)
{
	uint32_t start = header->parts[part].offset, end = start + header->parts[part].size;

	for (int other = 0; other < part; other++) {
		uint32_t offset = header->parts[other].offset, size = header->parts[other].size;

		if (size && offset < end && start < offset + size)
			return true;
	}
	return false;
}

/* A handle with room for its data behind it, or NULL. */
static struct btf_ext *allocate(uint32_t size)
{
	struct btf_ext *ext = malloc(sizeof(*ext) + size);

	if (ext)
		*ext = (struct btf_ext){ .data = ext + 1, .size = size };
	return ext;
}

/* Consumes the handle, whose data has been filled in. */
static int parse(struct btf_ext *filled, struct btf_ext **result, struct diag *diag)
{
	auto_btf_ext struct btf_ext *ext = filled;
	struct ext_header header = {};

	if (read_header(ext, &header, diag))
		return diag->code;

	for (int part = 0; part < BTF_EXT_PARTS; part++) {
		uint64_t start = (uint64_t)header.length + header.parts[part].offset;
		uint32_t length = header.parts[part].size;

		if (!length)
			continue;
		if (start % 4 || !range_within(start, length, ext->size))
			return damaged(diag, "its %s records are out of bounds or not aligned",
				       formats[part].name);
		if (overlaps_earlier_part(&header, part))
			return damaged(diag, "its %s records overlap others", formats[part].name);
		if (read_table(&ext->tables[part], &formats[part],
			       cursor_over((char *)ext->data + start, length, false), diag))
			return diag->code;
	}
	*result = take(ext);
	return 0;
}

int btf_ext_from_bytes(const void *data, size_t size, struct btf_ext **result, struct diag *diag)
{
	struct btf_ext *ext;

	if (!data || size <= sizeof(struct ext_header) || size > BTF_STORE_LIMIT)
		return damaged(diag, "it cannot hold records in %zu bytes", data ? size : 0);
	ext = allocate(size);
	if (!ext)
		return diag_no_memory(diag);
	memcpy(ext->data, data, size);
	return parse(ext, result, diag);
}

static uint64_t written_size(const struct btf_ext_table *table)
{
	uint64_t size = 0;

	vector_for_each(block, table) {
		if (block->count)
			size += sizeof(struct block_header) +
				(uint64_t)block->count * table->record_size;
	}
	return size ? sizeof(table->record_size) + size : 0;
}

static void write_table(char *at, const struct btf_ext_table *table)
{
	at = mempcpy(at, &table->record_size, sizeof(table->record_size));
	vector_for_each(block, table) {
		struct block_header header = { block->section_name, block->count };

		if (!block->count)
			continue;
		at = mempcpy(at, &header, sizeof(header));
		at = mempcpy(at, block->records, (size_t)block->count * table->record_size);
	}
}

int btf_ext_from_tables(const struct btf_ext_table tables[BTF_EXT_PARTS], struct btf_ext **result,
			struct diag *diag)
{
	struct ext_header header = { BTF_MAGIC, BTF_VERSION, .length = sizeof(header) };
	uint64_t size = 0;
	struct btf_ext *ext;
	char *body;

	for (int part = 0; part < BTF_EXT_PARTS; part++) {
		uint64_t length = written_size(&tables[part]);

		header.parts[part].offset = size;
		header.parts[part].size = length;
		size += length;
	}
	if (size > BTF_STORE_LIMIT)
		return diag_fail(diag, -E2BIG, ".BTF.ext would be larger than 2 GiB");
	ext = allocate(sizeof(header) + size);
	if (!ext)
		return diag_no_memory(diag);
	body = mempcpy(ext->data, &header, sizeof(header));
	for (int part = 0; part < BTF_EXT_PARTS; part++) {
		if (header.parts[part].size)
			write_table(body + header.parts[part].offset, &tables[part]);
	}
	return parse(ext, result, diag);
}

const void *btf_ext_raw(struct btf_ext *ext, bool big_endian)
{
	if (big_endian == HOST_IS_BIG_ENDIAN)
		return ext->data;
	if (!ext->swapped_data)
		ext->swapped_data = malloc(ext->size);
	/* Swap again on every call, since the records may have been changed in the meantime. */
	if (ext->swapped_data)
		btf_swap_header(memcpy(ext->swapped_data, ext->data, ext->size), ext->size);
	return ext->swapped_data;
}

static int visit_records(const struct btf_ext_table *table, const struct btf_ext_block *block,
			 struct run run, btf_field_visitor visit, void *context)
{
	for (uint32_t i = 0; i < block->count; i++) {
		uint32_t *words = btf_ext_record(table, block, i);

		for (int field = run.at; field < run.at + run.count; field++) {
			int result = visit(&words[field], context);

			if (result)
				return result;
		}
	}
	return 0;
}

int btf_ext_visit_ids(struct btf_ext *ext, btf_field_visitor visit, void *context)
{
	for (int part = 0; part < BTF_EXT_PARTS; part++) {
		const struct btf_ext_table *table = &ext->tables[part];

		vector_for_each(block, table) {
			int result = visit_records(table, block, formats[part].ids, visit, context);

			if (result)
				return result;
		}
	}
	return 0;
}

int btf_ext_visit_strings(struct btf_ext *ext, btf_field_visitor visit, void *context)
{
	for (int part = 0; part < BTF_EXT_PARTS; part++) {
		const struct btf_ext_table *table = &ext->tables[part];

		vector_for_each(block, table) {
			struct block_header *header = (struct block_header *)block->records - 1;
			int result = visit(&block->section_name, context);

			header->section_name = block->section_name;
			if (!result)
				result = visit_records(table, block, formats[part].strings, visit,
						       context);
			if (result)
				return result;
		}
	}
	return 0;
}

static int reaches(uint32_t *field, void *limit)
{
	return *field >= *(const uint32_t *)limit;
}

bool btf_ext_suits(struct btf_ext *ext, const struct btf *btf)
{
	uint32_t count = btf_count(btf), strings_end = btf->first_string + btf->strings.size;

	return !btf_ext_visit_ids(ext, reaches, &count) &&
	       !btf_ext_visit_strings(ext, reaches, &strings_end);
}

struct btf_ext *btf_ext__new(const __u8 *data, __u32 size)
{
	struct btf_ext *ext = NULL;
	DIAG(diag);

	return btf_ext_from_bytes(data, size, &ext, &diag) ? diag_report_null(&diag) : ext;
}

void btf_ext__free(struct btf_ext *btf_ext)
{
	if (is_null_or_error(btf_ext))
		return;
	for (int part = 0; part < BTF_EXT_PARTS; part++)
		free(btf_ext->tables[part].items);
	free(btf_ext->swapped_data);
	free(btf_ext);
}

const void *btf_ext__raw_data(const struct btf_ext *btf_ext, __u32 *size)
{
	const void *data = btf_ext_raw((struct btf_ext *)btf_ext, btf_ext->big_endian);

	*size = btf_ext->size;
	if (!data)
		report_failure(-ENOMEM, "cannot serialise .BTF.ext: out of memory");
	return data;
}

const void *btf_ext__get_raw_data(const struct btf_ext *btf_ext, __u32 *size)
{
	return btf_ext__raw_data(btf_ext, size);
}

enum btf_endianness btf_ext__endianness(const struct btf_ext *btf_ext)
{
	return btf_ext->big_endian ? BTF_BIG_ENDIAN : BTF_LITTLE_ENDIAN;
}

int btf_ext__set_endianness(struct btf_ext *btf_ext, enum btf_endianness endian)
{
	return btf_choose_order(&btf_ext->big_endian, endian);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The type of a Go struct lists its fields, each as three words: a pointer to the name, a pointer
 * to the type, and the offset. Nothing that survives stripping points to a goroutine's type, so its
 * ID is recognised as the field "goid" that is followed by "schedlink".
 */
#include "elf/go_types.h"

enum { WORD = sizeof(uint64_t), FIELD_SIZE = 3 * WORD, LARGEST_OFFSET = 4096 };

/* Where the types are depends on the version of Go, on the linker and on whether it is a PIE. */
static const char section_names[][24] = { ".go.type", ".data.rel.ro.go.type", ".data.rel.ro",
					  ".rodata" };

struct types {
	uint64_t address;
	uint8_t *bytes; /* a copy of the section */
	size_t size;
	bool swapped;
};

static uint64_t word_at(const struct types *types, size_t offset)
{
	struct cursor word = cursor_at(types->bytes, types->size, types->swapped, offset);

	return cursor_u64(&word);
}

/* lld leaves 0 in a pointer that will be relocated. Its value is the relocation's addend. */
static void fill_pointers(const struct elf_file *file, struct types *types)
{
	struct cursor table = elf_section_cursor(file, elf_section_of_type(file, SHT_RELA), 0);

	while (table.left >= sizeof(Elf64_Rela)) {
		uint64_t offset = cursor_u64(&table) - types->address;

		cursor_take(&table, WORD); /* the kind and the symbol */
		if (range_within(offset, WORD, types->size) && !word_at(types, offset))
			memcpy(types->bytes + offset, table.at, WORD);
		cursor_take(&table, WORD);
	}
}

/* A name has a byte of flags, its length and its characters. */
static bool is_named(const struct types *types, size_t field, const char *name)
{
	uint64_t offset = word_at(types, field) - types->address;
	size_t length = strlen(name);

	return range_within(offset, 2 + length, types->size) &&
	       types->bytes[offset + 1] == length &&
	       !memcmp(types->bytes + offset + 2, name, length);
}

static int find_id(const struct types *types)
{
	for (size_t field = 0, next = FIELD_SIZE; next < types->size; field += WORD, next += WORD) {
		if (!is_named(types, field, "goid") || !is_named(types, next, "schedlink"))
			continue;

		uint64_t offset = word_at(types, field + 2 * WORD);
		uint64_t size = word_at(types, next + 2 * WORD) - offset;

		/* Before Go 1.19, offsets were doubled to make room for a flag. */
		if (offset < LARGEST_OFFSET && (size == WORD || size == 2 * WORD))
			return (int)(offset * WORD / size);
	}
	return 0;
}

static int search_section(const struct elf_file *file, const struct elf_section *section)
{
	struct cursor content = elf_section_cursor(file, section, 0);

	if (!content.left)
		return 0;

	auto_free uint8_t *copy = malloc(content.left);
	struct types types = { section->address, copy, content.left, content.swapped };

	if (!copy)
		return -ENOMEM;
	memcpy(copy, content.at, content.left);
	fill_pointers(file, &types);
	return find_id(&types);
}

int go_goroutine_id_offset(const struct binary *binary)
{
	const struct elf_file *file = &binary->elf;
	int offset = 0;

	for (size_t i = 0; !offset && i < ARRAY_SIZE(section_names); i++)
		offset = search_section(file, elf_section_named(file, section_names[i]));
	return offset;
}

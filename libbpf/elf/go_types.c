/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The type of a Go struct lists its fields, each as three words: a pointer to the name, a pointer
 * to the type, and the offset. Nothing that survives stripping points to a goroutine's type, so its
 * ID is recognised as the field "goid" that is followed by "schedlink".
 */
#include "elf/go_types.h"

#include <byteswap.h>

#include "elf/code.h"

enum { WORD = sizeof(uint64_t), FIELD_SIZE = 3 * WORD, LARGEST_OFFSET = 4096 };

/* Where the types are depends on the version of Go, on the linker and on whether it is a PIE. */
static const char section_names[][24] = { ".go.type", ".data.rel.ro.go.type", ".data.rel.ro",
					  ".rodata" };

struct types {
	uint64_t address;
	const uint8_t *bytes;
	size_t size;
	bool swapped;
	uint8_t *copy; /* the owner of `bytes`, once a pointer has been filled in */
};

static uint64_t word_at(const struct types *types, size_t offset)
{
	struct cursor word = cursor_at(types->bytes, types->size, types->swapped, offset);

	return cursor_u64(&word);
}

/* Returns false if memory ran out. */
static bool fill_pointers(const struct binary *binary, struct types *types)
{
	struct cursor table = binary_relocated_pointers(binary);
	struct relocated_pointer pointer;

	while (binary_next_pointer(binary, &table, &pointer)) {
		uint64_t offset = pointer.address - types->address;
		uint64_t value = types->swapped ? bswap_64(pointer.value) : pointer.value;

		if (!range_within(offset, WORD, types->size) || word_at(types, offset))
			continue;
		if (!types->copy) {
			types->copy = malloc(types->size);
			if (!types->copy)
				return false;
			types->bytes = memcpy(types->copy, types->bytes, types->size);
		}
		memcpy(types->copy + offset, &value, WORD);
	}
	return true;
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

static int search_section(const struct binary *binary, const struct elf_section *section)
{
	struct cursor content = elf_section_cursor(&binary->elf, section, 0);

	if (!content.left)
		return 0;

	struct types types = { section->address, content.at, content.left, content.swapped, NULL };
	int offset = fill_pointers(binary, &types) ? find_id(&types) : -ENOMEM;

	free(types.copy);
	return offset;
}

int go_goroutine_id_offset(const struct binary *binary)
{
	int offset = 0;

	for (size_t i = 0; !offset && i < ARRAY_SIZE(section_names); i++)
		offset = search_section(binary, elf_section_named(&binary->elf, section_names[i]));
	return offset;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks the notes of a section or a buffer, and finds and formats build IDs. */
#include "elf/notes.h"

#include <stdio.h>

#include "base/text.h"

/*
 * Larger note sections are not searched for a build ID. None has one in practice, and a crafted
 * file could have thousands of them over the same bytes.
 */
enum { SEARCHED_SIZE = 16 << 10 };

struct elf_notes elf_notes_of(const struct elf_file *file, const struct elf_section *section)
{
	return (struct elf_notes){
		.rest = elf_section_cursor(file, section, 0),
		.alignment = section->alignment == 8 ? 8 : 4,
	};
}

struct elf_notes elf_notes_over(const void *data, size_t size)
{
	return (struct elf_notes){ .rest = cursor_over(data, size, false), .alignment = 4 };
}

/* The last note of a section may lack its padding. */
static void skip_padding(struct elf_notes *notes, uint64_t used)
{
	uint64_t padding = round_up(used, notes->alignment) - used;

	cursor_take(&notes->rest, MIN(padding, notes->rest.left));
}

bool elf_notes_next(struct elf_notes *notes, struct elf_note *note)
{
	uint32_t owner_size, body_size;
	struct cursor owner;

	if (!notes->rest.left)
		return false;
	owner_size = cursor_u32(&notes->rest);
	body_size = cursor_u32(&notes->rest);
	note->type = cursor_u32(&notes->rest);
	owner = cursor_split(&notes->rest, owner_size);
	note->owner = cursor_string(&owner);
	skip_padding(notes, sizeof(Elf64_Nhdr) + (uint64_t)owner_size);
	note->body = cursor_split(&notes->rest, body_size);
	skip_padding(notes, body_size);
	return !notes->rest.overrun;
}

struct build_id build_id_in_notes(struct elf_notes notes)
{
	struct build_id id = {};
	struct elf_note note;

	while (!id.size && elf_notes_next(&notes, &note)) {
		if (note.type != NT_GNU_BUILD_ID || !text_equal(note.owner, "GNU") ||
		    note.body.left > BUILD_ID_MAX)
			continue;
		id.size = note.body.left;
		cursor_read(&note.body, id.bytes, id.size);
	}
	return id;
}

struct build_id elf_build_id(const struct elf_file *file)
{
	struct build_id id = {};

	for (size_t i = 0; i < file->section_count && !id.size; i++)
		if (file->sections[i].type == SHT_NOTE && file->sections[i].size <= SEARCHED_SIZE)
			id = build_id_in_notes(elf_notes_of(file, &file->sections[i]));
	return id;
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

const char *build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE])
{
	text[0] = '\0';
	for (size_t i = 0; i < id->size; i++)
		snprintf(text + 2 * i, 3, "%02x", id->bytes[i]);
	return text;
}

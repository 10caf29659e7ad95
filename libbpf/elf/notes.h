/* SPDX-License-Identifier: BSD-2-Clause */
/* ELF notes, and the build ID that one of them carries. */
#pragma once

#include "base/cursor.h"
#include "elf/reader.h"

struct elf_note {
	const char *owner;
	uint32_t type;
	struct cursor body;
};

struct elf_notes {
	struct cursor rest; /* if `overrun` is set when the walk ends, a note was damaged */
	uint32_t alignment;
};

struct elf_notes elf_notes_of(const struct elf_file *file, const struct elf_section *section);
/* For bare notes in host order, such as /sys/kernel/notes. */
struct elf_notes elf_notes_over(const void *data, size_t size);
bool elf_notes_next(struct elf_notes *notes, struct elf_note *note);

enum { BUILD_ID_MAX = 64, BUILD_ID_TEXT_SIZE = 2 * BUILD_ID_MAX + 1 };

struct build_id {
	size_t size; /* 0 if there is none */
	uint8_t bytes[BUILD_ID_MAX];
};

struct build_id build_id_in_notes(struct elf_notes notes);
struct build_id elf_build_id(const struct elf_file *file);
bool build_id_equal(const struct build_id *a, const struct build_id *b);
/* In hexadecimal. Returns `text`. */
const char *build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE]);

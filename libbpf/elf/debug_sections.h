/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes a file's DWARF sections readable in place. The file must not be a borrowed buffer. */
#pragma once

#include "elf/reader.h"

/* Whether the file holds DWARF itself. */
bool elf_has_dwarf(const struct elf_file *file);

/* Fetches them, or has that done on demand. Those that are compressed get new `data` and `size`. */
int elf_unpack_debug_sections(struct elf_file *file, struct diag *diag);

/* The same, and makes `file->handle` show the result. libdw is not told of any supplement. */
int elf_prepare_for_libdw(struct elf_file *file, struct diag *diag);

/* Has libdw see these bytes as the section's. Returns false if libelf cannot read the section. */
bool elf_show_libdw(const struct elf_file *file, const struct elf_section *section,
		    const void *bytes, size_t size);

/* For where libdw must open a file itself: returns a descriptor of such a copy in memory. */
int elf_copy_for_libdw(struct elf_file *file, struct diag *diag);

/*
 * After unpacking, for a relocatable file such as a kernel module: applies their relocations, as if
 * each section lay at its `address`, which the caller has set.
 */
int elf_relocate_debug_sections(struct elf_file *file, struct diag *diag);

/*
 * For bytes of a DWARF section that are read only once: returns `at`, or a copy in `buffer` where
 * that is cheaper than paging them in.
 */
const uint8_t *elf_glance_at(const struct elf_file *file, const uint8_t *at, size_t size,
			     uint8_t *buffer);

/* A hint that these few bytes, and none around them, are about to be read in place. */
void elf_expect_read(const struct elf_file *file, const uint8_t *at, size_t size);

/* Gives back the memory of the pages that have been read. They are read again on demand. */
void elf_drop_pages(const struct elf_file *file);

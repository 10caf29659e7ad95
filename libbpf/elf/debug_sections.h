/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Prepares a file's DWARF sections for reading in memory, by libdw and by our own readers. These
 * functions may modify the file's image, so it must not be a buffer that the caller lent.
 */
#pragma once

#include "elf/reader.h"

/* Whether the file holds DWARF itself. */
bool elf_has_dwarf(const struct elf_file *file);

/*
 * Reads the DWARF sections, or arranges for large ones to be paged in on demand. A compressed
 * section is decompressed, and gets a new `data` and `size`.
 */
int elf_unpack_debug_sections(struct elf_file *file, struct diag *diag);

/*
 * Like elf_unpack_debug_sections(), and also makes `file->handle` return the decompressed data. It
 * hides the link to a dwz supplement from libdw.
 */
int elf_prepare_for_libdw(struct elf_file *file, struct diag *diag);

/*
 * Makes libdw see `bytes` as the section's contents. Returns false if libelf cannot read the
 * section.
 */
bool elf_show_libdw(const struct elf_file *file, const struct elf_section *section,
		    const void *bytes, size_t size);

/*
 * Returns the descriptor of an in-memory copy of the file, prepared as by elf_prepare_for_libdw().
 * It is for cases where libdw insists on opening a file itself.
 */
int elf_copy_for_libdw(struct elf_file *file, struct diag *diag);

/*
 * Applies the relocations of the DWARF sections in a relocatable file, such as a kernel module. The
 * caller must first unpack them, and set each section's `address` to where it is loaded.
 */
int elf_relocate_debug_sections(struct elf_file *file, struct diag *diag);

/*
 * Returns a pointer to `size` bytes of a DWARF section that will be read only once. That is `at`
 * itself, or a copy in `buffer` if copying is cheaper than paging them in.
 */
const uint8_t *elf_glance_at(const struct elf_file *file, const uint8_t *at, size_t size,
			     uint8_t *buffer);

/* A hint that these few bytes, and none around them, are about to be read in place. */
void elf_expect_read(const struct elf_file *file, const uint8_t *at, size_t size);

/* Gives back the memory of the pages that have been read. They are read again on demand. */
void elf_drop_pages(const struct elf_file *file);

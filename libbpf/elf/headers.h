/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decodes an ELF file's headers, of either class and byte order, into 64-bit records in host order.
 * reader.c is built on this.
 */
#pragma once

#include "elf/reader.h"

/* Sets the file's `header`, class and byte order. Returns whether its image starts as ELF does. */
bool elf_decode_header(struct elf_file *file);

/*
 * Return cursors over the section and program header tables. `overrun` is set if a table does not
 * fit in the file.
 */
struct cursor elf_section_table(const struct elf_file *file, uint64_t count);
struct cursor elf_segment_table(const struct elf_file *file, uint64_t count);

Elf64_Shdr elf_next_section(const struct elf_file *file, struct cursor *table);
Elf64_Phdr elf_next_segment(const struct elf_file *file, struct cursor *table);

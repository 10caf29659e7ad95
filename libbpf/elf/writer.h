/* SPDX-License-Identifier: BSD-2-Clause */
/* Writing a relocatable BPF object, in either byte order. */
#pragma once

#include "elf/reader.h"

struct elf_new_section {
	/* Only its name, type, flags, size, alignment, entry size and data are used. */
	struct elf_section header;
	const struct elf_relocation *relocations;
	size_t relocation_count;
};

/*
 * Symbols refer to `sections`, and relocations to `symbols`, by index. As in the file, the first of
 * each is the null one. Symbols may come in any order; the tables of strings, symbols and
 * relocations are the writer's business.
 */
struct elf_new_object {
	bool big_endian;
	const struct elf_new_section *sections;
	size_t section_count;
	const struct elf_symbol *symbols;
	size_t symbol_count;
};

/* Replaces the whole contents of a file, or writes to a pipe. The descriptor stays open. */
int elf_write_object(int fd, const struct elf_new_object *object, struct diag *diag);

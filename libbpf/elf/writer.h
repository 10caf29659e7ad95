/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a relocatable BPF object, in either byte order, for the static linker. */
#pragma once

#include "elf/reader.h"

struct elf_new_section {
	/* Only its name, type, flags, size, alignment, entry size and data are used. */
	struct elf_section header;
	const struct elf_relocation *relocations;
	size_t relocation_count;
};

/*
 * Symbols refer to `sections` by index, and relocations refer to `symbols` by index. As in ELF, the
 * first entry of each is the null one. Symbols may be in any order. The writer adds the string,
 * symbol and relocation tables itself.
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

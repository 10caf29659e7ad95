/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks the symbols of a program or shared library, with their versions. */
#pragma once

#include "elf/reader.h"

struct versioned_symbol {
	struct elf_symbol elf;
	size_t name_length; /* without the @VERSION that a name in .symtab can have */
	const char *version; /* or NULL */
	bool superseded; /* a version other than the default one */
};

/*
 * `table_type` is SHT_DYNSYM or SHT_SYMTAB; a table that is absent counts as empty. A visitor's
 * result other than 0 ends the walk and is returned.
 */
typedef int (*symbol_visitor)(const struct versioned_symbol *symbol, void *context);
int elf_for_each_symbol(const struct elf_file *file, uint32_t table_type, symbol_visitor visit,
			void *context, struct diag *diag);

/* Splits NAME, NAME@VERSION or NAME@@VERSION. Returns the version, or NULL. */
const char *symbol_split_version(const char *name, size_t *name_length);

/*
 * Return the value of a tag in the dynamic section. The first returns 0 if the tag is absent. The
 * second is for strings such as DT_SONAME, and returns "".
 */
uint64_t elf_dynamic_value(const struct elf_file *file, uint64_t tag);
const char *elf_dynamic_string(const struct elf_file *file, uint64_t tag);

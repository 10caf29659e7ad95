/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks the relocations of a relocatable file of 64 bits, such as a kernel module. */
#pragma once

#include "elf/reader.h"

struct section_relocation {
	const struct elf_section *section; /* the one that it changes */
	uint64_t offset; /* not checked against the section's size */
	uint32_t type;
	uint64_t value; /* its symbol's address, by that of the symbol's section, plus the addend */
	bool lacks_addend; /* that is in the section's own bytes */
};

/* A visitor's result other than 0 ends the walk and is returned. */
typedef int (*relocation_visitor)(const struct section_relocation *relocation, void *context,
				  struct diag *diag);
int elf_for_each_relocation(const struct elf_file *file,
			    bool (*is_wanted)(const struct elf_section *section),
			    relocation_visitor visit, void *context, struct diag *diag);

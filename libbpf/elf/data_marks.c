/* SPDX-License-Identifier: BSD-2-Clause */
/* Collects the marks on first need. Older versions of LLVM number them, as in "$d.1". */
#include "elf/data_marks.h"

#include "base/text.h"
#include "elf/symbols.h"

struct collector {
	const struct elf_file *file;
	struct data_marks *marks;
	struct diag *diag;
};

static int keep_mark(const struct versioned_symbol *symbol, void *context)
{
	const struct collector *collector = context;
	const struct elf_symbol *mark = &symbol->elf;

	if ((!text_equal(mark->name, "$d") && !text_starts_with(mark->name, "$d.")) ||
	    mark->section >= collector->file->section_count ||
	    !(collector->file->sections[mark->section].flags & SHF_ALLOC))
		return 0;
	return vector_push(&collector->marks->addresses, mark->value)
		       ? diag_no_memory(collector->diag)
		       : 0;
}

int binary_next_data(struct binary *binary, uint64_t address, uint64_t *next, struct diag *diag)
{
	struct data_marks *marks = &binary->data_marks;
	size_t index;

	if (!marks->are_read) {
		const struct elf_file *file = elf_section_of_type(&binary->elf, SHT_SYMTAB)
						      ? &binary->elf
						      : &binary->debug.elf;

		if (elf_for_each_symbol(file, SHT_SYMTAB, keep_mark,
					&(struct collector){ file, marks, diag }, diag))
			return diag->code;
		vector_sort(&marks->addresses, compare_u64);
		marks->are_read = true;
	}
	index = PARTITION_POINT(i, marks->addresses.count, marks->addresses.items[i] <= address);
	*next = index < marks->addresses.count ? marks->addresses.items[index] : 0;
	return 0;
}

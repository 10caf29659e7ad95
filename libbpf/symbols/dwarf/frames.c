/* SPDX-License-Identifier: BSD-2-Clause */
/* Asks libdw for the canonical frame address at an instruction. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/frames.h"

#include "symbols/dwarf/libdw.h"
#include "elf/debug_sections.h"

static int open_table(struct frame_table *table, struct elf_file *file, struct diag *diag)
{
	int err = libdw_open(diag) ?: elf_file_need_handle(file, diag);

	errno = 0;
	table->rules = err || !elf_fetch_frames(file) ? NULL : dw.getcfi_elf(file->handle);
	if (!table->rules && errno == ENOMEM)
		err = diag_no_memory(diag);
	table->was_tried = !is_shortage(err);
	return is_shortage(err) ? err : 0;
}

int frame_is_in_use(struct frame_table *table, struct elf_file *file,
		    const struct calling_convention *calls, uint64_t address, struct diag *diag)
{
	auto_free Dwarf_Frame *frame = NULL;
	size_t count = 0;
	Dwarf_Op *rule;

	if (!table->was_tried && open_table(table, file, diag))
		return diag->code;
	if (!table->rules || dw.cfi_addrframe(table->rules, address, &frame) ||
	    dw.frame_cfa(frame, &rule, &count) || count != 1 || rule->atom != DW_OP_bregx)
		return 0;
	return rule->number != calls->stack_pointer || rule->number2 != calls->entry_frame_size;
}

void frame_table_close(struct frame_table *table)
{
	if (table->rules)
		dw.cfi_end(table->rules);
	*table = (struct frame_table){};
}
#endif

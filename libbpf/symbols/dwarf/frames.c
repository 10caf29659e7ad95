/* SPDX-License-Identifier: BSD-2-Clause */
/* Gives libdw a file's call frame information, once that has been screened. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/frames.h"

#include "symbols/dwarf/frames_screen.h"
#include "symbols/dwarf/units.h"

static int open_table(struct frame_table *table, struct elf_file *file, struct diag *diag)
{
	int err = libdw_open(diag) ?: elf_file_need_handle(file, diag);
	int is_fit = err ? 0 : screen_eh_frame(file);

	errno = 0;
	table->rules = is_fit > 0 ? dw.getcfi_elf(file->handle) : NULL;
	if (is_fit < 0 || (!table->rules && errno == ENOMEM))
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

Dwarf_CFI *debug_described_frames(struct debug_info *info)
{
	if (!info->described_frames_fitness) {
		int is_fit = screen_debug_frame(info->file);

		if (is_fit < 0)
			libdw_abandon_work();
		info->described_frames_fitness = is_fit ? 1 : -1;
	}
	return info->described_frames_fitness > 0 ? dw.getcfi(info->dwarf) : NULL;
}

void frame_table_close(struct frame_table *table)
{
	if (table->rules)
		dw.cfi_end(table->rules);
	*table = (struct frame_table){};
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the call frame information of .eh_frame and .debug_frame, which describes the stack at each
 * instruction. Even a stripped program has .eh_frame. For unwinding, see unwind_table.h.
 */
#pragma once

#include "elf/reader.h"
#include "insn/registers.h"

/* Zeroed, it is not opened yet. */
struct frame_table {
	struct Dwarf_CFI_s *rules;
	bool was_tried;
};

/*
 * Returns 1 if the function has a stack frame set up at `address`, and so cannot be about to leave.
 * Returns 0 if it has none or that is unknown. Fails only if memory or descriptors run out.
 */
int frame_is_in_use(struct frame_table *table, struct elf_file *file,
		    const struct calling_convention *calls, uint64_t address, struct diag *diag);

void frame_table_close(struct frame_table *table);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the call frame information of .eh_frame and .debug_frame, which describes the stack at each
 * instruction. Even a stripped program has .eh_frame.
 */
#pragma once

#include "elf/reader.h"
#include "insn/registers.h"
#include "symbols/chains/frame_rule.h"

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

/* Opens libdw, without which no table has any rules. */
int frame_tables_prepare(struct diag *diag);

/*
 * Fills a zeroed `*rule` for a link-time address, and allocates its `changed` list from `arena`.
 * Fails only if memory or descriptors run out.
 */
int frame_table_rule(struct frame_table *table, struct elf_file *file,
		     const struct frame_layout *layout, uint64_t address, struct arena *arena,
		     struct frame_rule *rule, struct diag *diag);

/*
 * Like frame_table_rule(), from .debug_frame. Call it inside debug_guard(). Returns 0 or -ENOMEM.
 */
struct debug_info;
int debug_frame_rule(struct debug_info *info, const struct frame_layout *layout, uint64_t address,
		     struct arena *arena, struct frame_rule *rule);

void frame_table_close(struct frame_table *table);

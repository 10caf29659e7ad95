/* SPDX-License-Identifier: BSD-2-Clause */
/* What a program's .eh_frame, which stripping keeps, says of the stack at an instruction. */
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
 * Returns 1 if the function at an address has a stack frame set up there, and so is not about to
 * leave; 0 if it has none, or that cannot be told; or a shortage.
 */
int frame_is_in_use(struct frame_table *table, struct elf_file *file,
		    const struct calling_convention *calls, uint64_t address, struct diag *diag);

/* Opens libdw, without which no table has any rules. */
int frame_tables_prepare(struct diag *diag);

/* Fills a zeroed `*rule` for an address, with its list in `arena`. Fails only for a shortage. */
int frame_table_rule(struct frame_table *table, struct elf_file *file,
		     const struct frame_layout *layout, uint64_t address, struct arena *arena,
		     struct frame_rule *rule, struct diag *diag);

/* The same from DWARF's .debug_frame, inside debug_guard(). Returns 0 or -ENOMEM. */
struct debug_info;
int debug_frame_rule(struct debug_info *info, const struct frame_layout *layout, uint64_t address,
		     struct arena *arena, struct frame_rule *rule);

void frame_table_close(struct frame_table *table);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A file's .eh_frame or .debug_frame, and libdw's unwinder for it. Where that unwinder finds no
 * rule, it follows the frame pointer on trust. So it is asked for one step at a time, and only from
 * an instruction whose rule has been found.
 */
#pragma once

#include "symbols/chains/frame_rule.h"
#include "symbols/chains/stack_copy.h"

/* Zeroed, it is not opened yet. It must not move once it is. */
struct unwind_table {
	bool was_tried;
	const struct frame_layout *layout;
	char *image; /* see table_image.h */
	size_t image_size;
	struct Dwfl *session;
	struct Dwarf_CFI_s *rules; /* NULL if the file has no such table that is safe to read */
	struct table_step *step; /* the one in progress */
	int64_t overtime; /* the nanoseconds by which its steps have exceeded their allowance */
};

/* Opens libdw, without which no table has any rules. */
int unwind_tables_prepare(struct diag *diag);

/* Each does nothing the second time, and fails only if memory or descriptors run out. */
struct debug_info;
int unwind_table_open_eh_frame(struct unwind_table *table, const struct elf_file *file,
			       const struct frame_layout *layout, struct diag *diag);
int unwind_table_open_debug_frame(struct unwind_table *table, const struct debug_info *info,
				  const struct frame_layout *layout, struct diag *diag);

/* Fills a zeroed `*rule`, if the table covers this link-time address. Returns 0 or -ENOMEM. */
int unwind_table_rule(struct unwind_table *table, uint64_t address, struct frame_rule *rule);

/*
 * Follows a rule of a table. It sets the caller's program counter, and those registers that the
 * rule restores. Returns 1, 0 if the caller cannot be found, or -ENOMEM.
 */
int unwind_table_step(const struct frame_rule *rule, const struct stack_copy *copy,
		      const struct frame_state *callee, struct frame_state *caller);

void unwind_table_close(struct unwind_table *table);

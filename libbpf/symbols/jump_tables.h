/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the table that a switch jumps through, in the forms that compilers give it. */
#pragma once

#include "symbols/machine_code.h"

/* How many entries of a table are read. */
enum { CASE_LIMIT = 1024 };

struct jump_table {
	uint64_t address;
	uint64_t origin; /* what its entries count from */
	uint32_t count; /* 0 if no test of the index shows it */
	uint8_t entry_size, shift;
	bool is_signed;
};

/* `jump` is a computed one in `code`. Returns false if it is not seen to use a table. */
bool jump_table_find(const struct binary *binary, const instruction_list *code,
		     const struct instruction *jump, struct jump_table *table);

/* Where an entry leads, or 0 if the file does not have it. */
uint64_t jump_table_target(const struct binary *binary, const struct jump_table *table,
			   uint32_t index);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a function's entry in .eh_frame, which is called an FDE. */
#pragma once

#include "elf/code.h"

/* In a file that has no index of its FDEs, the others find none until this has made one. */
int binary_index_unwind_entries(struct binary *binary, struct diag *diag);

/* The address of the FDE that covers an instruction, or 0. */
uint64_t binary_unwind_entry(const struct binary *binary, uint64_t address);

/*
 * Finds the extent of the function that contains `address`. It uses the unwind table, which even a
 * stripped file has.
 */
bool binary_unwind_range(const struct binary *binary, uint64_t address, struct code_range *range);

/* The same for the code whose entry follows that function's in the unwind table. */
bool binary_next_unwind_range(const struct binary *binary, uint64_t address,
			      struct code_range *range);

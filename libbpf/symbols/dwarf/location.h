/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Turns DWARF's location descriptions into the expressions of insn/expression.h, from which trace/
 * generates BPF code.
 */
#pragma once

#include "symbols/dwarf/units.h"

/* A program for DWARF's stack machine, and the attribute that it came from. */
struct operations {
	Dwarf_Attribute *attribute;
	Dwarf_Op *items;
	size_t count;
};

/* What a location is evaluated against. */
struct location_context {
	struct debug_info *info;
	const struct variable_query *query;
	bool at_frame_entry;
	const struct expression *frame_address; /* the canonical frame address (CFA) */
	const struct expression *frame_base;
};

/* Never fails: a piece that cannot be worked out has an unknown expression. */
void location_compile(const struct location_context *context, struct operations operations,
		      struct variable *variable);

/* The same for a description of one number, such as a frame's base. */
const struct expression *location_compile_number(const struct location_context *context,
						 struct operations operations);

/* The run-time address of something that lies at `address` in the file. */
const struct expression *location_address(const struct location_context *context, uint64_t address);

/* The number that a block of up to eight bytes holds. */
const struct expression *location_block(struct arena *arena, const Dwarf_Block *block);

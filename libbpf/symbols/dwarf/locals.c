/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the struct types of a program's local variables, for local_structs.c. */
#ifndef GRAFT_NO_DWARF
#include "base/text.h"
#include "symbols/dwarf/types.h"
#include "symbols/dwarf/units.h"

struct walk {
	source_type_visitor visit;
	void *context;
};

static bool is_own(Dwarf_Die *type)
{
	const char *file = dw.decl_file(type) ?: "";

	return !text_starts_with(basename(file), "vmlinux") &&
	       !text_starts_with(file, "/usr/include/");
}

/* Finds the struct that a variable is or points to, or the typedef that it is known by. */
static bool find_own_struct(Dwarf_Die *variable, struct source_type *found)
{
	Dwarf_Die user = *variable, type;
	bool has_typedef = false;

	for (int depth = 0; depth < NESTING_LIMIT && die_reference(&user, DW_AT_type, &type);
	     depth++) {
		int tag = dw.tag(&type);

		if (!has_typedef)
			*found = debug_type_of(&user);
		if (tag == DW_TAG_structure_type)
			return is_own(&type);
		if (tag == DW_TAG_pointer_type || tag == DW_TAG_array_type)
			has_typedef = false;
		has_typedef |= tag == DW_TAG_typedef;
		user = type;
	}
	return false;
}

static int walk_scope(const struct walk *walk, Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		int tag = dw.tag(&child), result = 0;
		struct source_type type;

		if (depth && tag == DW_TAG_variable && find_own_struct(&child, &type))
			result = walk->visit(type, walk->context);
		else if (depth < NESTING_LIMIT &&
			 (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block))
			result = walk_scope(walk, &child, depth + 1);
		if (result)
			return result;
	}
	return 0;
}

int debug_for_each_local_struct(struct debug_info *info, source_type_visitor visit, void *context)
{
	Dwarf_CU *cu = NULL;
	Dwarf_Die unit;
	int result = 0;

	while (!result && debug_next_unit(info, &cu, &unit))
		result = walk_scope(&(struct walk){ visit, context }, &unit, 0);
	return result;
}
#endif

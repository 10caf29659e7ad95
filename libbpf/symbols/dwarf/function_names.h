/* SPDX-License-Identifier: BSD-2-Clause */
/* The names of DWARF's functions with their scopes, the same as their symbols demangle to. */
#pragma once

#include "symbols/dwarf/libdw.h"
#include "base/hash.h"

struct function_name {
	const void *origin; /* the entry that it was worked out for */
	const char *name;
	const char *signature; /* the name and its parameters, if they are known; else the name */
};

/* From one place in a unit on, entries lie in this namespace, class or function. */
struct scope_start {
	const void *from;
	const char *name; /* NULL for the unit itself */
	size_t parent;
};

/* A zeroed one is empty. */
struct function_names {
	struct demangler demangler;
	VECTOR(struct function_name) known;
	struct hash_table index;
	const Dwarf_CU *unit;
	VECTOR(struct scope_start) scopes; /* of that unit */
};

void function_names_free(struct function_names *names);

/* For a function or a copy of one. A shortage abandons the work of debug_guard(). */
struct function_name function_name_of(struct debug_info *info, Dwarf_Die *function);

/* The name of its symbol, or NULL. */
const char *die_linkage_name(Dwarf_Die *function);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Gives DWARF functions their qualified names, such as "shop::Cart::add", in the form that their
 * symbols demangle to.
 */
#pragma once

#include "symbols/dwarf/libdw.h"
#include "base/hash.h"
#include "base/text.h"

struct function_name {
	const void *origin; /* the address of the DWARF entry, as the key */
	const char *name;
	const char *signature; /* the name and its parameters, if they are known; else the name */
};

/* The entries from `from` up to the next scope_start lie in this namespace, class or function. */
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

/*
 * Returns the name of a function or of a copy of one. If memory runs out, it abandons the work of
 * debug_guard().
 */
struct function_name function_name_of(struct debug_info *info, Dwarf_Die *function);

/* Writes the name of a function or a type, after those of the entries that enclose it. */
void put_scoped_name(struct function_names *names, Dwarf_Die *origin, struct text_writer *text);

/* signatures.c: writes "(int, char const*) const". Returns false if it cannot be sure of that. */
bool put_parameters(struct function_names *names, Dwarf_Die *function, struct text_writer *text);

/* The name of its symbol, or NULL. */
const char *die_linkage_name(Dwarf_Die *function);

/* The same, or else its plain name. */
const char *die_symbol(Dwarf_Die *function);

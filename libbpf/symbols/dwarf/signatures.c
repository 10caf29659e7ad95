/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Spells the parameters of a C++ function as its symbol would demangle, for the functions whose
 * symbols GCC does not record. It gives up where the two spellings could differ, as for templates.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/units.h"

/* GCC's names for the types that a demangler calls otherwise. */
static const char integers[][2][24] = {
	{ "short int", "short" },
	{ "short unsigned int", "unsigned short" },
	{ "long int", "long" },
	{ "long unsigned int", "unsigned long" },
	{ "long long int", "long long" },
	{ "long long unsigned int", "unsigned long long" },
	{ "__int128 unsigned", "unsigned __int128" },
};

struct qualified_type {
	Dwarf_Die die;
	int tag; /* 0 for void */
	bool is_const, is_volatile;
};

/* The type of an entry, without typedefs. */
static struct qualified_type type_of(Dwarf_Die *entry)
{
	struct qualified_type type = { .die = *entry };

	for (int i = 0; i < NESTING_LIMIT; i++) {
		type.tag = die_reference(&type.die, DW_AT_type, &type.die) ? dw.tag(&type.die) : 0;
		type.is_const |= type.tag == DW_TAG_const_type;
		type.is_volatile |= type.tag == DW_TAG_volatile_type;
		if (type.tag != DW_TAG_const_type && type.tag != DW_TAG_volatile_type &&
		    type.tag != DW_TAG_restrict_type && type.tag != DW_TAG_typedef)
			break;
	}
	return type;
}

static void put_qualifiers(struct text_writer *text, const struct qualified_type *type)
{
	text_put(text, "%s%s", type->is_const ? " const" : "",
		 type->is_volatile ? " volatile" : "");
}

static bool put_base_type(struct text_writer *text, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(integers); i++)
		if (text_equal(integers[i][0], name))
			name = integers[i][1];
	text_put(text, "%s", name);
	return !strstr(name, "complex");
}

static bool put_type(struct function_names *names, struct text_writer *text,
		     struct qualified_type type, int depth)
{
	const char *start = text->at;

	switch (type.tag) {
	case 0:
		return put_base_type(text, "void");
	case DW_TAG_base_type:
		return put_base_type(text, die_name(&type.die));
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type:
		put_scoped_name(names, &type.die, text);
		return *die_name(&type.die) && !strpbrk(start, "<{");
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type: {
		struct qualified_type target = type_of(&type.die);

		if (!depth || !put_type(names, text, target, depth - 1))
			return false;
		put_qualifiers(text, &target);
		text_put(text, "%s",
			 type.tag == DW_TAG_pointer_type     ? "*"
			 : type.tag == DW_TAG_reference_type ? "&"
							     : "&&");
		return true;
	}
	default:
		return false;
	}
}

bool put_parameters(struct function_names *names, Dwarf_Die *function, struct text_writer *text)
{
	struct qualified_type object = {};
	const char *separator = "";

	text_put(text, "(");
	die_for_each_child(child, function) {
		int tag = dw.tag(&child);
		struct qualified_type type = type_of(&child);

		if (tag == DW_TAG_GNU_formal_parameter_pack || tag == DW_TAG_unspecified_parameters)
			return false;
		if (tag != DW_TAG_formal_parameter)
			continue;
		if (die_has(&child, DW_AT_artificial)) {
			if (text_equal(die_name(&child), "this") ||
			    text_equal(die_name(&child), "__closure"))
				object = type_of(&type.die);
			continue;
		}
		text_put(text, "%s", separator);
		separator = ", ";
		if (!put_type(names, text, type, NESTING_LIMIT))
			return false;
	}
	text_put(text, ")");
	put_qualifiers(text, &object);
	return text->room > 1;
}
#endif

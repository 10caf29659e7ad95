/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Names a function by demangling its linkage name. GCC records none for a function that is private
 * to its file, and then the name is built from the entries that enclose its declaration.
 */
#ifndef GRAFT_NO_DWARF
#include "base/text.h"
#include "symbols/dwarf/units.h"

void function_names_free(struct function_names *names)
{
	vector_free(&names->known);
	hash_table_free(&names->index);
	vector_free(&names->scopes);
}

const char *die_linkage_name(Dwarf_Die *function)
{
	Dwarf_Attribute found;

	return dw.formstring(
		dw.attr_integrate(function, DW_AT_linkage_name, &found)
			?: dw.attr_integrate(function, DW_AT_MIPS_linkage_name, &found));
}

const char *die_symbol(Dwarf_Die *function)
{
	return die_linkage_name(function) ?: die_name(function);
}

static void start_scope(struct function_names *names, struct scope_start scope, const void *from)
{
	scope.from = from;
	if (vector_push(&names->scopes, scope))
		libdw_abandon_work();
}

/* A DWARF entry has no link to its parent, so all the scopes of a unit are listed in one walk. */
static void list_scopes(struct function_names *names, Dwarf_Die *parent, size_t index, int depth)
{
	bool has_left = false;

	die_for_each_child(child, parent) {
		int tag = dw.tag(&child);
		struct scope_start inner = { .name = die_name(&child), .parent = index };

		if (has_left)
			start_scope(names, names->scopes.items[index], child.addr);
		has_left = depth && die_holds_declarations(&child, tag);
		if (!has_left)
			continue;
		if (tag == DW_TAG_lexical_block)
			inner = names->scopes.items[index];
		else if (!*inner.name)
			inner.name =
				tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
		start_scope(names, inner, (const char *)child.addr + 1);
		list_scopes(names, &child, names->scopes.count - 1, depth - 1);
	}
}

static void put_scope(struct text_writer *text, const struct scope_start *scopes, size_t index)
{
	if (!scopes[index].name)
		return;
	put_scope(text, scopes, scopes[index].parent);
	text_put(text, "%.*s::", (int)text->room, scopes[index].name);
}

void put_scoped_name(struct function_names *names, Dwarf_Die *origin, struct text_writer *text)
{
	Dwarf_Die declaration = *origin, unit;
	size_t after;

	die_reference(origin, DW_AT_specification, &declaration);
	if (names->unit != declaration.cu) {
		unit = die_unit(&declaration);
		names->unit = NULL;
		names->scopes.count = 0;
		start_scope(names, (struct scope_start){}, NULL);
		list_scopes(names, &unit, 0, NESTING_LIMIT);
		names->unit = declaration.cu;
	}
	after = PARTITION_POINT(i, names->scopes.count,
				(uintptr_t)names->scopes.items[i].from <=
					(uintptr_t)declaration.addr);
	put_scope(text, names->scopes.items, after - 1);
	text_put(text, "%.*s", (int)text->room, die_name(origin));
}

static void name_by_scopes(struct function_names *names, Dwarf_Die *origin,
			   struct source_name *name)
{
	struct text_writer text = { name->text, sizeof(name->text) };
	Dwarf_Die unit = die_unit(origin);

	put_scoped_name(names, origin, &text);
	name->length = strlen(name->text);
	if (!unit_is_cpp(&unit) || !put_parameters(names, origin, &text))
		name->text[name->length] = '\0';
}

static struct function_name work_out(struct debug_info *info, Dwarf_Die *origin)
{
	struct function_names *names = &info->names;
	const char *symbol = die_linkage_name(origin) ?: "";
	struct function_name result = { .origin = origin->addr };
	struct source_name name;
	int found = demangle(&names->demangler, symbol, strnlen(symbol, SOURCE_NAME_SIZE), &name);

	if (found < 0)
		libdw_abandon_work();
	if (!found)
		name_by_scopes(names, origin, &name);
	result.name = result.signature = arena_strdup(&info->arena, name.text);
	if (name.text[name.length])
		result.name = arena_copy(&info->arena, name.text, name.length);
	if (!result.name || !result.signature || vector_push(&names->known, result) ||
	    hash_table_add(&names->index, hash_number((uintptr_t)origin->addr),
			   names->known.count - 1))
		libdw_abandon_work();
	return result;
}

struct function_name function_name_of(struct debug_info *info, Dwarf_Die *function)
{
	Dwarf_Die origin = die_origin(function), unit = die_unit(&origin);

	if (unit_is_c(&unit) || unit_is_go(&unit))
		return (struct function_name){ origin.addr, die_name(function),
					       die_name(function) };
	hash_table_for_each(match, &info->names.index, hash_number((uintptr_t)origin.addr))
		if (info->names.known.items[match.value].origin == origin.addr)
			return info->names.known.items[match.value];
	return work_out(info, &origin);
}

bool debug_has_signature(struct debug_info *info, const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->scope);
	struct function_name name;

	if (!function.addr)
		return false;
	name = function_name_of(info, &function);
	return name.signature != name.name;
}

const char *debug_function_name(struct debug_info *info, const struct dwarf_site *site)
{
	const struct debug_entry *named =
		site->kind == DWARF_SITE_INLINED ? &site->origin : &site->scope;
	Dwarf_Die function = die_of(named->words[0] ? named : &site->frame);

	return function.addr ? function_name_of(info, &function).name : site->function;
}
#endif

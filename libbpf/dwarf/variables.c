/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a variable by its name at a place, and the location that holds for it there. */
#ifndef GRAFT_NO_DWARF
#include "base/text.h"
#include "dwarf/location.h"
#include "dwarf/types.h"

static bool is_variable(int tag)
{
	return tag == DW_TAG_variable || tag == DW_TAG_formal_parameter;
}

/* Searches blocks too: those that hold `*address`, innermost first, or with NULL all of them. */
static bool find_local(Dwarf_Die *scope, const char *name, const uint64_t *address, int depth,
		       Dwarf_Die *found)
{
	bool any = false;

	die_for_each_child(child, scope) {
		int tag = dw.tag(&child);

		if (is_variable(tag) && !any && text_equal(die_name(&child), name)) {
			*found = child;
			any = true;
		} else if (tag == DW_TAG_lexical_block && depth &&
			   (!address || die_covers(&child, *address, END_EXCLUDED)) &&
			   find_local(&child, name, address, depth - 1, found)) {
			return true;
		}
	}
	return any;
}

/* Prefers a definition to a declaration. */
static bool find_global(Dwarf_Die *function, const char *name, Dwarf_Die *found)
{
	Dwarf_Die origin = die_origin(function);
	Dwarf_Die units[] = { die_unit(function), die_unit(&origin) };
	bool any = false;

	for (size_t i = 0; i < ARRAY_SIZE(units) && !any; i++) {
		die_for_each_child(child, &units[i]) {
			if (dw.tag(&child) != DW_TAG_variable ||
			    !text_equal(die_name(&child), name))
				continue;
			*found = child;
			any = true;
			if (!die_has(&child, DW_AT_declaration))
				break;
		}
	}
	return any;
}

/* GCC can say that a range starts or ends between two steps of the source at one address. */
static struct cursor views_of(const struct debug_info *info, Dwarf_Die *die)
{
	Dwarf_Die unit = die_unit(die), same;
	Dwarf_Attribute attribute;
	struct cursor views;
	Dwarf_Half version;
	Dwarf_Word offset;

	if (!dw.attr(die, DW_AT_GNU_locviews, &attribute) || dw.formudata(&attribute, &offset) ||
	    !unit_bytes(info, &unit).left ||
	    !dw.cu_die(die->cu, &same, &version, NULL, NULL, NULL, NULL, NULL))
		return cursor_over(NULL, 0, false);
	views = version >= 5 ? info->location_lists : info->locations;
	cursor_take(&views, offset);
	return views;
}

/*
 * The description that holds at the place or, failing that, the first at a later view of the same
 * address: no instruction runs in between.
 */
static bool operations_at(const struct location_context *context, Dwarf_Die *die,
			  struct operations *found, bool *is_listed)
{
	const struct code_place *place = context->query->place;
	struct cursor views = views_of(context->info, die);
	struct operations next = { .attribute = found->attribute };
	bool has_views = views.left, any = false;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dw.getlocations(next.attribute, at, &base, &start, &end,
						     &next.items, &next.count)) > 0;) {
		uint64_t start_view = cursor_uleb128(&views), end_view = cursor_uleb128(&views);
		bool has_ended = end < place->address ||
				 (end == place->address && (!has_views || end_view <= place->view));
		bool has_started = start < place->address || start_view <= place->view;

		if (start > place->address || has_ended || (any && !has_started))
			continue;
		*found = next;
		*is_listed = end != (Dwarf_Addr)-1;
		any = true;
		if (has_started)
			break;
	}
	return any;
}

static Dwarf_CFI *exception_frames(struct debug_info *info)
{
	if (!info->exception_frames_tried) {
		errno = 0;
		info->exception_frames = dw.getcfi_elf(info->program->handle);
		info->exception_frames_tried = errno != ENOMEM;
	}
	return info->exception_frames;
}

static const struct expression *frame_address(const struct location_context *context)
{
	const struct architecture *architecture = context->query->architecture;
	uint64_t address = context->query->place->address;
	struct arena *arena = context->query->arena;
	struct operations operations = {};
	const struct expression *result = NULL;
	Dwarf_Frame *frame;

	if (context->at_frame_entry)
		return expression_with(arena, EXPRESSION_ADD,
				       expression_register(arena, architecture,
							   architecture->calls->stack_pointer),
				       architecture->calls->entry_frame_size);
	if (!dw.cfi_addrframe(dw.getcfi(context->info->dwarf), address, &frame) ||
	    !dw.cfi_addrframe(exception_frames(context->info), address, &frame)) {
		if (!dw.frame_cfa(frame, &operations.items, &operations.count) && operations.count)
			result = location_compile_number(context, operations);
		free(frame);
	}
	return result ?: expression_unknown(arena, "the file does not describe its stack frame");
}

static void find_frame(struct location_context *context)
{
	Dwarf_Die function = die_of(&context->query->place->frame);
	Dwarf_Attribute attribute;
	struct operations operations = { .attribute = &attribute };
	bool is_listed;

	context->frame_base = context->frame_address =
		expression_unknown(context->query->arena, "its stack frame is not set up yet");
	context->frame_address = frame_address(context);
	if (!dw.attr(&function, DW_AT_frame_base, &attribute) ||
	    !operations_at(context, &function, &operations, &is_listed) || !operations.count)
		return;
	/* A register serves as the base only once the function's prologue has run. */
	if (!context->at_frame_entry || is_listed || operations.items->atom == DW_OP_call_frame_cfa)
		context->frame_base = location_compile_number(context, operations);
}

/* Splits BASE + CONSTANT. */
static const struct expression *base_of(const struct expression *address, int64_t *offset)
{
	bool is_sum = address->kind == EXPRESSION_ADD &&
		      address->operands[1]->kind == EXPRESSION_CONSTANT;

	*offset = is_sum ? (int64_t)address->operands[1]->number : 0;
	return is_sum ? address->operands[0] : address;
}

static bool is_in_callers_frame(const struct location_context *context,
				const struct expression *address)
{
	int64_t offset, frame_offset;

	return expression_equal(base_of(address, &offset),
				base_of(context->frame_address, &frame_offset)) &&
	       offset >= frame_offset;
}

static bool reads_only_arguments(const struct architecture *architecture,
				 const struct expression *expression)
{
	for (size_t i = 0; i < ARRAY_SIZE(expression->operands) && expression->operands[i]; i++)
		if (!reads_only_arguments(architecture, expression->operands[i]))
			return false;
	return expression->kind != EXPRESSION_FIELD ||
	       register_argument_index(architecture, expression->number) >= 0;
}

/*
 * Compilers describe a parameter's lasting home as if it were there from the start, though the
 * function has yet to move it in. Only GCC's lists are exact about a function's first instruction.
 */
static bool is_premature(const struct location_context *context, const struct piece *piece,
			 bool is_listed)
{
	const struct variable_query *query = context->query;
	Dwarf_Die function = die_of(&query->place->frame), unit = die_unit(&function);
	bool from_gcc = unit_is_from_gcc(&unit);

	if (!expression_is_known(piece->expression) || (from_gcc && is_listed))
		return false;
	if (piece->in_memory && is_in_callers_frame(context, piece->expression) &&
	    (from_gcc || !context->at_frame_entry))
		return false;
	if (context->at_frame_entry)
		return !reads_only_arguments(query->architecture, piece->expression);
	return query->place->kind == PLACE_INLINED && piece->in_memory && !is_listed;
}

/* A variable that the unit only declares is found among the symbols. 0 if it is not. */
static uint64_t symbol_address(struct debug_info *info, const char *name)
{
	const struct elf_section *table = elf_section_of_type(info->file, SHT_SYMTAB);
	struct elf_symbol symbol;
	DIAG(ignored);

	if (info->last_symbol.name && text_equal(info->last_symbol.name, name))
		return info->last_symbol.address;
	info->last_symbol.name = name;
	info->last_symbol.address = 0;
	for (size_t i = 0; table && !elf_symbol_at(info->file, table, i, &symbol, &ignored); i++) {
		if (symbol.binding == STB_LOCAL || symbol.type == STT_TLS || !symbol.section ||
		    symbol.section >= info->file->section_count || !text_equal(symbol.name, name))
			continue;
		info->last_symbol.address = symbol.value;
		if (info->file->header.e_type == ET_REL)
			info->last_symbol.address += info->file->sections[symbol.section].address;
		break;
	}
	return info->last_symbol.address;
}

static void locate_without_description(const struct location_context *context, Dwarf_Die *die,
				       struct variable *variable)
{
	struct arena *arena = context->query->arena;
	Dwarf_Attribute attribute;
	Dwarf_Block block;
	uint64_t number;

	if (dw.attr_integrate(die, DW_AT_const_value, &attribute)) {
		if (attribute_constant(&attribute, &number))
			return variable_set(variable, false, expression_constant(arena, number));
		if (!dw.formblock(&attribute, &block))
			return variable_set(variable, false, location_block(arena, &block));
	}
	number = die_has(die, DW_AT_declaration) ? symbol_address(context->info, die_name(die)) : 0;
	if (number)
		return variable_set(variable, true, location_address(context, number));
	variable_set(variable, false,
		     expression_unknown(arena, die_has(die, DW_AT_declaration)
						       ? "another file defines it"
						       : "it was optimised out"));
}

static bool is_static(const struct operations *operations)
{
	return operations->count &&
	       (operations->items->atom == DW_OP_addr || operations->items->atom == DW_OP_addrx ||
		operations->items->atom == DW_OP_GNU_addr_index);
}

static void locate(struct location_context *context, Dwarf_Die *die, bool is_local,
		   struct variable *variable)
{
	struct arena *arena = context->query->arena;
	Dwarf_Attribute attribute;
	struct operations operations = { .attribute = &attribute };
	bool is_listed;

	if (!dw.attr_integrate(die, DW_AT_location, &attribute) ||
	    !operations_at(context, die, &operations, &is_listed))
		return locate_without_description(context, die, variable);
	find_frame(context);
	location_compile(context, operations, variable);
	if (!is_local || is_static(&operations))
		return;
	if (!variable->is_parameter && context->query->place->kind != PLACE_INSIDE)
		return variable_set(variable, false,
				    expression_unknown(arena, "it is not set yet"));
	for (size_t i = 0; i < variable->piece_count; i++)
		if (is_premature(context, &variable->pieces[i], is_listed))
			variable->pieces[i].expression =
				expression_unknown(arena, "it is not in its place yet");
}

bool debug_variable(struct debug_info *info, const struct variable_query *query,
		    struct variable *variable)
{
	const struct code_place *place = query->place;
	struct location_context context = { info, query,
					    .at_frame_entry =
						    debug_frame_entry(place) == place->address };
	int depth = place->kind == PLACE_INSIDE ? NESTING_LIMIT : 0;
	Dwarf_Die scope = die_of(&place->scope), origin = die_origin(&scope), die;
	/* A copy leaves out the variables of which nothing is left. */
	bool is_local = find_local(&scope, query->name, &place->address, depth, &die) ||
			find_local(&origin, query->name, &place->address, 0, &die);

	if (!is_local && !find_global(&scope, query->name, &die)) {
		if (!find_local(&origin, query->name, NULL, NESTING_LIMIT, &die))
			return false;
		*variable = (struct variable){ .type = debug_type_of(&die) };
		variable_set(variable, false,
			     expression_unknown(query->arena, "it is not in scope"));
		return true;
	}
	*variable = (struct variable){ .type = debug_type_of(&die),
				       .is_parameter = dw.tag(&die) == DW_TAG_formal_parameter };
	locate(&context, &die, is_local, variable);
	return true;
}

void debug_for_each_local(const struct code_place *place,
			  void (*visit)(const char *name, void *context), void *context)
{
	Dwarf_Die scope = die_of(&place->scope), origin = die_origin(&scope);

	die_for_each_child(child, &origin) {
		int tag = dw.tag(&child);

		if (place->kind == PLACE_INSIDE ? is_variable(tag) : tag == DW_TAG_formal_parameter)
			visit(die_name(&child), context);
	}
}
#endif

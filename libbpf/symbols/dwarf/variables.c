/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a variable by its name at a site, and the location that holds for it there. */
#ifndef GRAFT_NO_DWARF
#include "base/text.h"
#include "symbols/dwarf/frames_screen.h"
#include "symbols/dwarf/globals.h"
#include "symbols/dwarf/types.h"
#include "elf/debug_sections.h"
#include "symbols/types.h"

static bool is_variable(int tag)
{
	return tag == DW_TAG_variable || tag == DW_TAG_formal_parameter;
}

/*
 * Finds a variable in a scope and its nested blocks. Only blocks that contain `*address` are
 * searched, and the innermost match wins. If `address` is NULL, all blocks are searched.
 */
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

/*
 * Returns the variable's location views. With them, GCC can start or end a location between two
 * source steps at the same address.
 */
static struct cursor views_of(const struct debug_info *info, Dwarf_Die *die)
{
	Dwarf_Die unit = die_unit(die), same;
	Dwarf_Attribute attribute;
	struct cursor views;
	Dwarf_Half version;
	Dwarf_Word offset;

	if (info->is_rewritten || !dw.attr(die, DW_AT_GNU_locviews, &attribute) ||
	    dw.formudata(&attribute, &offset) || !unit_bytes(info, &unit).left ||
	    !dw.cu_die(die->cu, &same, &version, NULL, NULL, NULL, NULL, NULL))
		return cursor_over(NULL, 0, false);
	views = version >= 5 ? info->location_lists : info->locations;
	cursor_take(&views, offset);
	return views;
}

/*
 * Returns the last view at which a location may start and still apply to the site. GCC may bind a
 * parameter one view after the entry. Any later binding could be an assignment that needed no
 * instruction.
 */
static uint64_t last_view(const struct dwarf_site *site)
{
	return site->is_guess ? UINT64_MAX
			      : (uint64_t)site->view + (site->kind != DWARF_SITE_INSIDE);
}

/*
 * Finds the location description that is valid at the site, or else the first one that starts by
 * last_view().
 */
static bool operations_at(const struct location_context *context, Dwarf_Die *die,
			  struct operations *found, bool *is_listed)
{
	const struct dwarf_site *site = context->query->site;
	struct cursor views = views_of(context->info, die);
	struct operations next = { .attribute = found->attribute };
	bool has_views = views.left, any = false;
	Dwarf_Addr base, start, end;

	/*
	 * Go gives an expression the form of a block, which libdw rejects. A short block has the
	 * same bytes as an exprloc, so change the form.
	 */
	if (next.attribute->form == DW_FORM_block1 && *next.attribute->valp <= INT8_MAX)
		next.attribute->form = DW_FORM_exprloc;
	for (ptrdiff_t at = 0; (at = dw.getlocations(next.attribute, at, &base, &start, &end,
						     &next.items, &next.count)) > 0;) {
		uint64_t start_view = cursor_uleb128(&views), end_view = cursor_uleb128(&views);
		bool has_ended = end < site->address ||
				 (end == site->address && (!has_views || end_view <= site->view));
		bool has_started = start < site->address || start_view <= site->view;

		if (start > site->address || has_ended ||
		    (!has_started && (any || start_view > last_view(site))))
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
		if (screen_eh_frame(info->program) > 0)
			info->exception_frames = dw.getcfi_elf(info->program->handle);
		info->exception_frames_tried = errno != ENOMEM;
	}
	return info->exception_frames;
}

static const struct expression *frame_address_at(const struct location_context *context,
						 uint64_t address)
{
	struct operations operations = {};
	const struct expression *result = NULL;
	Dwarf_Frame *frame;

	if (!dw.cfi_addrframe(debug_described_frames(context->info), address, &frame) ||
	    !dw.cfi_addrframe(exception_frames(context->info), address, &frame)) {
		if (!dw.frame_cfa(frame, &operations.items, &operations.count) && operations.count)
			result = location_compile_number(context, operations);
		free(frame);
	}
	return result
		       ?: expression_unknown(context->query->arena,
					     "the file does not describe its stack frame");
}

static const struct expression *frame_address(const struct location_context *context)
{
	const struct variable_query *query = context->query;
	const struct calling_convention *calls = query->architecture->calls;

	if (!context->at_frame_entry)
		return frame_address_at(context, query->site->address);
	return expression_with(
		query->arena, EXPRESSION_ADD,
		expression_register(query->arena, query->architecture, calls->stack_pointer),
		calls->entry_frame_size);
}

/* Whether the registers point into the frame as they do between prologue and epilogue. */
static bool is_frame_set_up(const struct location_context *context)
{
	uint64_t body = context->query->site->body;

	return !context->at_frame_entry &&
	       (!body || expression_equal(context->frame_address, frame_address_at(context, body)));
}

static void find_frame(struct location_context *context)
{
	Dwarf_Die function = die_of(&context->query->site->frame);
	Dwarf_Attribute attribute;
	struct operations operations = { .attribute = &attribute };
	bool is_listed;

	context->frame_base = context->frame_address =
		expression_unknown(context->query->arena, "its stack frame is not set up there");
	context->frame_address = frame_address(context);
	if (!dw.attr(&function, DW_AT_frame_base, &attribute) ||
	    !operations_at(context, &function, &operations, &is_listed) || !operations.count)
		return;
	if (is_listed || operations.items->atom == DW_OP_call_frame_cfa || is_frame_set_up(context))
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
 * Whether a location may not be valid yet at the site. Compilers describe a parameter's permanent
 * location as valid from the start, although the prologue has yet to move it there. Only the
 * location lists of GCC and Go are exact at a function's first instruction.
 */
static bool is_premature(const struct location_context *context, const struct piece *piece,
			 bool is_listed)
{
	const struct variable_query *query = context->query;
	Dwarf_Die function = die_of(&query->site->frame), unit = die_unit(&function);
	bool is_exact = unit_is_from_gcc(&unit) || unit_is_go(&unit);

	if (!expression_is_known(piece->expression) || (is_exact && is_listed))
		return false;
	if (piece->in_memory && is_in_callers_frame(context, piece->expression) &&
	    (is_exact || !context->at_frame_entry))
		return false;
	if (context->at_frame_entry)
		return !reads_only_arguments(query->architecture, piece->expression);
	return piece->in_memory && !is_listed &&
	       (query->site->kind == DWARF_SITE_INLINED ||
		query->site->address < query->site->body);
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

/*
 * If optimised Go code uses only one word of a value, DWARF gives that word's location as that of
 * the whole value.
 */
static bool may_be_only_a_part(Dwarf_Die *die, const struct variable *variable)
{
	struct source_type type = variable->type;
	struct type_facts facts = type_resolve(&type);
	Dwarf_Die unit = die_unit(die);

	return unit_is_go(&unit) && !strstr(unit_producer(&unit), "-N") &&
	       variable->pieces->size == UINT64_MAX && facts.class == TYPE_STRUCT &&
	       (variable->pieces->in_memory || facts.size > die_address_size(die));
}

static void locate(struct location_context *context, Dwarf_Die *die, bool is_local,
		   struct variable *variable)
{
	struct arena *arena = context->query->arena;
	Dwarf_Attribute attribute;
	struct operations operations = { .attribute = &attribute };
	const struct expression *address = global_address(context, die);
	bool is_listed;

	if (address)
		return variable_set(variable, true, address);
	if (!dw.attr_integrate(die, DW_AT_location, &attribute) ||
	    !operations_at(context, die, &operations, &is_listed))
		return locate_without_description(context, die, variable);
	find_frame(context);
	location_compile(context, operations, variable);
	if (!is_local || is_static(&operations))
		return;
	if (is_listed && may_be_only_a_part(die, variable))
		return variable_set(variable, false,
				    expression_unknown(arena, "only a part of it is left"));
	if (!variable->is_parameter && context->query->site->kind != DWARF_SITE_INSIDE)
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
	const struct dwarf_site *site = query->site;
	struct location_context context = {
		info, query, .at_frame_entry = debug_frame_entry(info, site) == site->address
	};
	int depth = site->kind == DWARF_SITE_INSIDE ? NESTING_LIMIT : 0;
	Dwarf_Die scope = die_of(&site->scope), origin = die_origin(&scope), die;
	/*
	 * A copy of a function omits variables that were optimised out entirely, so look in its
	 * origin too.
	 */
	bool is_local = find_local(&scope, query->name, &site->address, depth, &die) ||
			find_local(&origin, query->name, &site->address, 0, &die);

	if (!is_local && !global_find(&scope, query->name, &die)) {
		if (!find_local(&origin, query->name, NULL, NESTING_LIMIT, &die))
			return false;
		*variable = (struct variable){ .type = debug_type_of(&die) };
		variable_set(variable, false,
			     expression_unknown(query->arena, "it is not in scope"));
		return true;
	}
	*variable = (struct variable){ .type = debug_type_of(&die),
				       .is_parameter = dw.tag(&die) == DW_TAG_formal_parameter &&
						       !die_is_result(&die) };
	locate(&context, &die, is_local, variable);
	return true;
}

const struct expression *debug_frame_address(struct debug_info *info,
					     const struct variable_query *query)
{
	return frame_address_at(&(struct location_context){ info, .query = query },
				query->site->address);
}

void debug_for_each_local(const struct dwarf_site *site,
			  void (*visit)(const char *name, void *context), void *context)
{
	Dwarf_Die scope = die_of(&site->scope), origin = die_origin(&scope);

	die_for_each_child(child, &origin) {
		int tag = dw.tag(&child);

		if (site->kind == DWARF_SITE_INSIDE ? is_variable(tag)
						    : tag == DW_TAG_formal_parameter)
			visit(die_name(&child), context);
	}
}
#endif

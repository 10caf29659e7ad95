/* SPDX-License-Identifier: BSD-2-Clause */
/* Describes DWARF types and their members on demand, and finds types and enumerators by name. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/types.h"

#include "base/text.h"
#include "symbols/dwarf/units.h"
#include "symbols/types.h"

/* Go's attribute for a type's reflect.Kind. */
enum { GO_KIND = 0x2900, GO_KIND_STRUCT = 25 };

static const struct type_reader reader;

static const struct {
	uint16_t tag;
	uint8_t class;
	char keyword[9];
} classes[] = {
	{ DW_TAG_base_type, TYPE_INTEGER, "" },
	{ DW_TAG_enumeration_type, TYPE_ENUM, "" },
	{ DW_TAG_pointer_type, TYPE_POINTER, "" },
	{ DW_TAG_reference_type, TYPE_POINTER, "" },
	{ DW_TAG_rvalue_reference_type, TYPE_POINTER, "" },
	{ DW_TAG_array_type, TYPE_ARRAY, "" },
	{ DW_TAG_structure_type, TYPE_STRUCT, "" },
	{ DW_TAG_class_type, TYPE_STRUCT, "" },
	{ DW_TAG_union_type, TYPE_UNION, "" },
	{ DW_TAG_subroutine_type, TYPE_FUNCTION, "" },
	{ DW_TAG_subprogram, TYPE_FUNCTION, "" },
	{ DW_TAG_typedef, TYPE_TYPEDEF, "" },
	{ DW_TAG_const_type, TYPE_QUALIFIER, "const" },
	{ DW_TAG_volatile_type, TYPE_QUALIFIER, "volatile" },
	{ DW_TAG_restrict_type, TYPE_QUALIFIER, "" },
	{ DW_TAG_atomic_type, TYPE_QUALIFIER, "" },
};

static struct source_type type_at(const Dwarf_Die *die)
{
	return (struct source_type){ .reader = &reader, .entry = entry_of(die) };
}

struct source_type debug_type_of(Dwarf_Die *die)
{
	Dwarf_Die type;

	return die_reference(die, DW_AT_type, &type) ? type_at(&type) : (struct source_type){};
}

struct source_type debug_function_type(const struct dwarf_site *site)
{
	Dwarf_Die scope = die_of(&site->scope), origin = die_origin(&scope);

	return type_at(&origin);
}

/* An enum without an encoding of its own has that of its underlying type. */
static uint64_t encoding_of(Dwarf_Die *die)
{
	Dwarf_Die at = *die;

	for (int i = 0; i < NESTING_LIMIT && !die_has(&at, DW_AT_encoding); i++)
		if (!die_reference(&at, DW_AT_type, &at))
			break;
	return die_number(&at, DW_AT_encoding, DW_ATE_signed);
}

static void describe_number(Dwarf_Die *die, struct type_facts *facts)
{
	uint64_t encoding = encoding_of(die);

	facts->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	if (encoding == DW_ATE_boolean)
		facts->class = TYPE_BOOL;
	else if (encoding == DW_ATE_float)
		facts->class = TYPE_FLOAT;
	else if (encoding == DW_ATE_complex_float || encoding == DW_ATE_decimal_float)
		facts->class = TYPE_OTHER;
}

static void describe_array(const struct source_type *type, Dwarf_Die *die, struct type_facts *facts)
{
	uint32_t dimension = 0;

	if (die_has(die, DW_AT_GNU_vector))
		facts->class = TYPE_OTHER;
	die_for_each_child(range, die) {
		if (dimension == type->dimension) {
			facts->length = die_number(&range, DW_AT_count,
						   die_number(&range, DW_AT_upper_bound, -1) + 1);
		} else if (dimension > type->dimension) {
			facts->target = *type;
			facts->target.dimension++;
		}
		dimension++;
	}
}

static bool is_overaligned(Dwarf_Die *die)
{
	return die_number(die, DW_AT_alignment, 0) > sizeof(uint64_t);
}

bool die_is_result(Dwarf_Die *parameter)
{
	Dwarf_Attribute attribute;
	bool is_result;

	return dw.attr_integrate(parameter, DW_AT_variable_parameter, &attribute) &&
	       !dw.formflag(&attribute, &is_result) && is_result;
}

/*
 * Unnamed results are listed only in the function's concrete entry, not in its abstract origin. In
 * a function with `defer`, Go may list a result twice.
 */
int debug_for_each_result(const struct dwarf_site *site, type_part_visitor visit, void *context)
{
	Dwarf_Die function = die_of(&site->scope);
	struct type_part part = { .name = "" };
	int result = 0;

	die_for_each_child(child, &function) {
		if (result || !die_is_result(&child) || text_equal(die_name(&child), part.name))
			continue;
		part = (struct type_part){ die_name(&child), .type = debug_type_of(&child) };
		result = visit(&part, context);
	}
	return result;
}

static void describe(const struct source_type *type, struct type_facts *facts)
{
	Dwarf_Die die = die_of(&type->entry), unit = die_unit(&die);
	int tag = dw.tag(&die);

	*facts = (struct type_facts){ .class = TYPE_OTHER,
				      .name = die_name(&die),
				      .size = die_number(&die, DW_AT_byte_size, 0),
				      .is_incomplete = die_has(&die, DW_AT_declaration),
				      .is_overaligned = is_overaligned(&die),
				      .target = debug_type_of(&die) };
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		if (classes[i].tag == tag) {
			facts->class = classes[i].class;
			facts->name = *classes[i].keyword ? classes[i].keyword : facts->name;
		}
	}
	if (facts->class == TYPE_INTEGER || facts->class == TYPE_ENUM)
		describe_number(&die, facts);
	else if (facts->class == TYPE_POINTER)
		facts->size = die_address_size(&die);
	else if (facts->class == TYPE_ARRAY)
		describe_array(type, &die, facts);
	facts->is_foreign = die_has(&unit, DW_AT_language) && !unit_is_c(&unit) &&
			    (type_is_record(facts) || facts->class == TYPE_POINTER);
	facts->is_reference = tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type;
	facts->is_builtin = tag == DW_TAG_structure_type && unit_is_go(&unit) &&
			    die_number(&die, GO_KIND, GO_KIND_STRUCT) != GO_KIND_STRUCT;
}

static bool is_big_endian(Dwarf_Die *die)
{
	return elf_getident(dw.getelf(dw.cu_getdwarf(die->cu)), NULL)[EI_DATA] == ELFDATA2MSB;
}

/* False for a member that has no fixed place, such as a static one or a virtual base. */
static bool place_member(Dwarf_Die *member, struct type_part *part)
{
	Dwarf_Attribute attribute;
	uint64_t offset = 0;

	if (die_has(member, DW_AT_declaration) ||
	    (dw.attr(member, DW_AT_data_member_location, &attribute) &&
	     !attribute_constant(&attribute, &offset)))
		return false;
	part->is_overaligned = is_overaligned(member);
	part->bit_size = die_number(member, DW_AT_bit_size, 0);
	part->bit_offset = 8 * offset + die_number(member, DW_AT_data_bit_offset, 0);
	/*
	 * DW_AT_bit_offset, the older form, counts from the most significant bit of the storage
	 * unit.
	 */
	if (die_has(member, DW_AT_bit_offset) && is_big_endian(member))
		part->bit_offset += die_number(member, DW_AT_bit_offset, 0);
	else if (die_has(member, DW_AT_bit_offset))
		part->bit_offset += 8 * die_number(member, DW_AT_byte_size, 0) -
				    die_number(member, DW_AT_bit_offset, 0) - part->bit_size;
	return true;
}

/*
 * GCC lists artificial parameters for constructors and destructors, which not every variant is
 * passed.
 */
static bool is_passed(Dwarf_Die *parameter)
{
	return !die_is_result(parameter) && !text_equal(die_name(parameter), "__in_chrg") &&
	       !text_equal(die_name(parameter), "__vtt_parm");
}

static int for_each_part(const struct source_type *type, type_part_visitor visit, void *context)
{
	Dwarf_Die die = die_of(&type->entry);

	die_for_each_child(child, &die) {
		struct type_part part = { .name = die_name(&child), .type = debug_type_of(&child) };
		int tag = dw.tag(&child), result = 0;

		/* Newer Go makes up "~p1" for a parameter that the source leaves unnamed. */
		if (text_starts_with(part.name, "~p"))
			part.name = "";
		if (tag == DW_TAG_enumerator)
			part.value = die_number(&child, DW_AT_const_value, 0);
		if (tag == DW_TAG_enumerator ||
		    (tag == DW_TAG_formal_parameter && is_passed(&child)) ||
		    ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
		     place_member(&child, &part)))
			result = visit(&part, context);
		if (result)
			return result;
	}
	return 0;
}

static const struct type_reader reader = { describe, for_each_part };

struct definition_search {
	const char *name;
	enum type_class class;
	Dwarf_Die found;
	bool differs;
};

static enum type_class class_of(int tag)
{
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++)
		if (classes[i].tag == tag)
			return classes[i].class;
	return TYPE_OTHER;
}

static int check_definition(Dwarf_Die *die, int tag, void *context)
{
	struct definition_search *search = context;

	if (class_of(tag) != search->class || die_has(die, DW_AT_declaration) ||
	    !text_equal(die_name(die), search->name))
		return 0;
	if (!search->found.addr)
		search->found = *die;
	search->differs |= die_number(die, DW_AT_byte_size, 0) !=
			   die_number(&search->found, DW_AT_byte_size, 0);
	return 0;
}

static int search_unit(struct candidate_unit *unit, void *context)
{
	return unit_for_each_declaration(&unit->die, check_definition, context);
}

int debug_find_type(struct debug_info *info, enum type_class class, const char *name,
		    struct source_type *type, struct diag *diag)
{
	struct definition_search search = { name, .class = class };

	if (*name && debug_for_each_unit(info, name, search_unit, &search, diag))
		return diag->code;
	if (search.found.addr && !search.differs)
		*type = type_at(&search.found);
	return 0;
}

int debug_complete_type(struct debug_info *info, struct source_type *type, struct diag *diag)
{
	struct type_facts facts = type_describe(type);

	return debug_find_type(info, facts.class, facts.name, type, diag);
}

static int check_enum(Dwarf_Die *die, int tag, void *search)
{
	if (tag == DW_TAG_enumeration_type)
		enumerator_search_in(search, type_at(die));
	return 0;
}

static int search_enums(struct candidate_unit *unit, void *search)
{
	return unit_for_each_declaration(&unit->die, check_enum, search);
}

int debug_find_enumerator(struct debug_info *info, struct enumerator_search *search,
			  struct diag *diag)
{
	return debug_for_each_unit(info, search->name, search_enums, search, diag);
}
#endif

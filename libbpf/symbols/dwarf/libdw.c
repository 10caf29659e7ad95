/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens libdw, keeps it from ending the process, and reads the attributes of entries. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/libdw.h"

#include <setjmp.h>

#include "base/optional_library.h"
#include "base/text.h"
#include "symbols/dwarf/budget.h"

_Static_assert(sizeof(Dwarf_Die) == sizeof(struct debug_entry), "an entry holds a Dwarf_Die");

struct libdw dw;

struct guard {
	jmp_buf exit;
	struct budget budget;
	struct diag *diag;
};

static __thread struct guard *guard;

/* The original functions that the watched_*() wrappers replace in `dw`. */
static struct libdw unwatched;

static void take_step(void)
{
	if (guard && budget_step(&guard->budget, guard->diag))
		longjmp(guard->exit, 1);
}

static int watched_siblingof(Dwarf_Die *die, Dwarf_Die *result)
{
	take_step();
	return unwatched.siblingof(die, result);
}

static Dwarf_Attribute *watched_attr(Dwarf_Die *die, unsigned int name, Dwarf_Attribute *result)
{
	take_step();
	return unwatched.attr(die, name, result);
}

static int watched_get_units(Dwarf *dwarf, Dwarf_CU *cu, Dwarf_CU **next, Dwarf_Half *version,
			     uint8_t *type, Dwarf_Die *unit, Dwarf_Die *inner)
{
	take_step();
	return unwatched.get_units(dwarf, cu, next, version, type, unit, inner);
}

static ptrdiff_t watched_ranges(Dwarf_Die *die, ptrdiff_t offset, Dwarf_Addr *base,
				Dwarf_Addr *start, Dwarf_Addr *end)
{
	take_step();
	return unwatched.ranges(die, offset, base, start, end);
}

/*
 * Every walk over entries calls one of these four functions, so wrapping them enforces the budget
 * everywhere.
 */
static void watch_walks(void)
{
	unwatched = dw;
	dw.siblingof = watched_siblingof;
	dw.attr = watched_attr;
	dw.get_units = watched_get_units;
	dw.ranges = watched_ranges;
}

int libdw_open(struct diag *diag)
{
#define X(name) "dwarf_" #name "\0"
	static struct optional_library libdw = {
		"libdw.so.1",	    "read DWARF", "libdw (libdw1 or elfutils-libs)",
		LIBDW_FUNCTIONS(X), .table = &dw, .start = watch_walks,
	};
#undef X

	return optional_library_open(&libdw, diag);
}

void libdw_abandon_work(void)
{
	diag_no_memory(guard->diag);
	longjmp(guard->exit, 1);
}

void libdw_catch_shortage(Dwarf *dwarf)
{
	dw.new_oom_handler(dwarf, libdw_abandon_work);
}

int debug_guard(int (*work)(void *context), void *context, struct diag *diag)
{
	struct guard *outer = guard, here = { .diag = diag };
	int result;

	guard = &here;
	if (setjmp(here.exit))
		result = diag->code;
	else
		result = work(context);
	guard = outer;
	return result;
}

Dwarf_Die die_of(const struct debug_entry *entry)
{
	Dwarf_Die die;

	memcpy(&die, entry, sizeof(die));
	return die;
}

struct debug_entry entry_of(const Dwarf_Die *die)
{
	struct debug_entry entry;

	memcpy(&entry, die, sizeof(entry));
	return entry;
}

bool die_has(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute found;

	return dw.attr(die, attribute, &found);
}

bool attribute_constant(Dwarf_Attribute *attribute, uint64_t *value)
{
	if (attribute->form == DW_FORM_sdata || attribute->form == DW_FORM_implicit_const)
		return !dw.formsdata(attribute, (Dwarf_Sword *)value);
	return !dw.formudata(attribute, value);
}

uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t fallback)
{
	Dwarf_Attribute found;
	uint64_t value;

	return dw.attr_integrate(die, attribute, &found) && attribute_constant(&found, &value)
		       ? value
		       : fallback;
}

bool die_reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *target)
{
	Dwarf_Attribute found;

	return dw.attr_integrate(die, attribute, &found) && dw.formref_die(&found, target);
}

const char *die_name(Dwarf_Die *die)
{
	return dw.diename(die) ?: "";
}

bool die_flag(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute found;

	return dw.attr_integrate(die, attribute, &found);
}

Dwarf_Die die_origin(Dwarf_Die *die)
{
	Dwarf_Die origin = *die, next;
	Dwarf_Attribute link;

	for (int i = 0; i < NESTING_LIMIT && dw.attr(&origin, DW_AT_abstract_origin, &link) &&
			dw.formref_die(&link, &next);
	     i++)
		origin = next;
	return origin;
}

Dwarf_Die die_unit(Dwarf_Die *die)
{
	Dwarf_Die unit;

	return dw.diecu(die, &unit, NULL, NULL) ? unit : *die;
}

uint8_t die_address_size(Dwarf_Die *die)
{
	Dwarf_Die unit;
	uint8_t size;

	return dw.diecu(die, &unit, &size, NULL) && size == sizeof(uint32_t) ? size
									     : sizeof(uint64_t);
}

bool unit_is_c(Dwarf_Die *unit)
{
	enum { LANGUAGE_C17 = 0x2c, LANGUAGE_C23 = 0x3e };
	uint64_t language = die_number(unit, DW_AT_language, 0);

	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11 || language == LANGUAGE_C17 || language == LANGUAGE_C23;
}

bool unit_is_cpp(Dwarf_Die *unit)
{
	enum { LANGUAGE_CPP17 = 0x2a, LANGUAGE_CPP20 = 0x2b };
	uint64_t language = die_number(unit, DW_AT_language, 0);

	return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
	       language == DW_LANG_C_plus_plus_14 || language == LANGUAGE_CPP17 ||
	       language == LANGUAGE_CPP20;
}

bool unit_is_go(Dwarf_Die *unit)
{
	return die_number(unit, DW_AT_language, 0) == DW_LANG_Go;
}

const char *unit_producer(Dwarf_Die *unit)
{
	Dwarf_Attribute producer;

	return dw.formstring(dw.attr(unit, DW_AT_producer, &producer)) ?: "";
}

bool unit_is_from_gcc(Dwarf_Die *unit)
{
	return text_starts_with(unit_producer(unit), "GNU");
}

bool is_optimised_without_gcc(Dwarf_Die *function)
{
	Dwarf_Die unit = die_unit(function);

	return !unit_is_from_gcc(&unit) && (die_has(function, DW_AT_call_all_calls) ||
					    die_has(function, DW_AT_GNU_all_call_sites));
}

bool die_is_declared_at(Dwarf_Die *function, uint64_t line, uint64_t column)
{
	return die_number(function, DW_AT_decl_line, 0) == line &&
	       die_number(function, DW_AT_decl_column, 0) == column;
}

bool die_callee(Dwarf_Die *die, Dwarf_Die *callee)
{
	int tag = dw.tag(die);

	return (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) &&
	       (die_reference(die, DW_AT_call_origin, callee) ||
		die_reference(die, DW_AT_abstract_origin, callee));
}

bool die_first_range(Dwarf_Die *die, uint64_t *address)
{
	Dwarf_Addr base, end;

	/* The linker leaves a function that it has discarded at address 0. */
	return (die_has(die, DW_AT_low_pc) || die_has(die, DW_AT_ranges)) &&
	       dw.ranges(die, 0, &base, address, &end) > 0 && *address;
}

bool die_start(Dwarf_Die *die, uint64_t *address)
{
	Dwarf_Attribute attribute;
	uint64_t distance;

	if (dw.attr(die, DW_AT_entry_pc, &attribute) && !dw.formaddr(&attribute, address))
		return true;
	if (!die_first_range(die, address))
		return false;
	/* Since DWARF 5 the entry can be a distance from the first range. */
	if (dw.attr(die, DW_AT_entry_pc, &attribute) && attribute_constant(&attribute, &distance))
		*address += distance;
	return true;
}

bool die_covers(Dwarf_Die *die, uint64_t address, enum range_end end)
{
	Dwarf_Addr base, low, high;

	for (ptrdiff_t next = 0; (next = dw.ranges(die, next, &base, &low, &high)) > 0;)
		if (low <= address && (address < high || (end == END_INCLUDED && address == high)))
			return true;
	return false;
}
#endif

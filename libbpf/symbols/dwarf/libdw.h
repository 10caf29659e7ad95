/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The table of libdw's functions, and helpers that read DWARF entries (DIEs). libdw is opened on
 * first need, so that programs need not link with it.
 */
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/cursor.h"
#include "symbols/dwarf/debug_info.h"

/* clang-format off */
#define LIBDW_FUNCTIONS(X)                                                                         \
	X(offdie) X(attr) X(attr_integrate) X(begin_elf) X(cfi_addrframe) X(cfi_end) X(child)      \
	X(cu_die) X(cuoffset) X(diecu) X(diename) X(dieoffset) X(end) X(errmsg) X(formaddr)        \
	X(formblock) X(formflag) X(formref_die) X(formsdata) X(formstring) X(formudata)            \
	X(frame_cfa) X(get_units) X(getcfi) X(getcfi_elf) X(getlocation_attr) X(getlocation_die)   \
	X(getlocation_implicit_value) X(getlocations) X(new_oom_handler) X(ranges) X(siblingof)    \
	X(tag) X(cu_getdwarf) X(cu_info) X(getelf) X(setalt) X(aggregate_size) X(decl_file) \
	X(frame_info) X(frame_register) X(next_cfi) X(getaranges) X(getarange_addr) X(getarangeinfo)
/* clang-format on */

/* dw.child() is dwarf_child(), and so on. Usable once libdw_open() has succeeded. */
extern struct libdw {
#define X(name) __typeof__(dwarf_##name) *(name);
	LIBDW_FUNCTIONS(X)
#undef X
} dw;

int libdw_open(struct diag *diag);

/*
 * Makes libdw abandon the work of debug_guard(), instead of exiting, if it runs out of memory for
 * `dwarf`.
 */
void libdw_catch_shortage(Dwarf *dwarf);

/*
 * Abandons the work of debug_guard() with -ENOMEM. It is for our own code where no error can be
 * returned.
 */
__attribute__((noreturn)) void libdw_abandon_work(void);

/* Bounds recursion over entries, which a damaged file could nest without end. */
enum { NESTING_LIMIT = 200 };

#define die_for_each_child(name, parent)                                                           \
	for (Dwarf_Die name, *name##_more = dw.child(parent, &(name)) ? NULL : &(name);            \
	     name##_more; name##_more = dw.siblingof(&(name), &(name)) ? NULL : &(name))

Dwarf_Die die_of(const struct debug_entry *entry);
struct debug_entry entry_of(const Dwarf_Die *die);

/* Whether the entry itself has the attribute. */
bool die_has(Dwarf_Die *die, unsigned int attribute);

/* These also follow DW_AT_abstract_origin and DW_AT_specification. */
uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t fallback);
bool die_reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *target);
const char *die_name(Dwarf_Die *die); /* "" if it has none */
bool die_flag(Dwarf_Die *die, unsigned int attribute);

/* The entry that all copies of a function or variable lead back to. */
Dwarf_Die die_origin(Dwarf_Die *die);

bool die_is_declared_at(Dwarf_Die *function, uint64_t line, uint64_t column);

/* If the entry describes a call of a known function, finds that function. */
bool die_callee(Dwarf_Die *die, Dwarf_Die *callee);

/* The unit that holds the entry. */
Dwarf_Die die_unit(Dwarf_Die *die);
uint8_t die_address_size(Dwarf_Die *die);
bool unit_is_c(Dwarf_Die *unit);
bool unit_is_cpp(Dwarf_Die *unit);
bool unit_is_go(Dwarf_Die *unit);
const char *unit_producer(Dwarf_Die *unit); /* "" if it names none */
bool unit_is_from_gcc(Dwarf_Die *unit);

/*
 * Whether a compiler other than GCC optimised the function. Such compilers record less about the
 * code. They describe a function's calls only when optimising, which is how this can be told.
 */
bool is_optimised_without_gcc(Dwarf_Die *function);

/* Where the entry's code starts. False if it has none. */
bool die_start(Dwarf_Die *die, uint64_t *address);

/* The same, but it ignores a recorded entry. */
bool die_first_range(Dwarf_Die *die, uint64_t *address);

/*
 * Whether the entry's code contains an address. A source step that needs no instruction may lie at
 * the very end of a range, which END_INCLUDED accepts.
 */
enum range_end { END_EXCLUDED, END_INCLUDED };
bool die_covers(Dwarf_Die *die, uint64_t address, enum range_end end);

/* A constant attribute, widened as its form says. */
bool attribute_constant(Dwarf_Attribute *attribute, uint64_t *value);

/* Reads the length that starts a unit or a table, and returns what it covers. */
static inline struct cursor cursor_contribution(struct cursor *cursor, uint8_t *offset_size)
{
	uint32_t length = cursor_u32(cursor);

	*offset_size = length == UINT32_MAX ? 8 : 4;
	return cursor_split(cursor, *offset_size == 8 ? cursor_u64(cursor) : length);
}

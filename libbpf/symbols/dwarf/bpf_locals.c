/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the locations of a BPF function's variables. The object's DWARF need not be relocated for
 * this: its addresses count from the start of each section, and the function is found by name.
 */
#include "symbols/dwarf/bpf_locals.h"

#ifdef GRAFT_NO_DWARF
int bpf_locals_read(struct elf_file *file maybe_unused, const char *function maybe_unused,
		    struct arena *arena maybe_unused, local_list *locals maybe_unused,
		    inlining_list *inlinings maybe_unused, struct diag *diag maybe_unused)
{
	return 0;
}
#else
#include "base/text.h"
#include "elf/debug_sections.h"
#include "insn/insn.h"
#include "symbols/dwarf/libdw.h"

struct search {
	Dwarf *dwarf;
	const char *function;
	struct arena *arena;
	local_list *locals;
	inlining_list *inlinings;
	uint64_t file; /* the number of the source file that defines the function */
};

/* Skips typedefs and qualifiers. */
static bool plain_type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	*type = *die;
	for (int i = 0; i < NESTING_LIMIT && die_reference(type, DW_AT_type, type); i++) {
		int tag = dw.tag(type);

		if (tag != DW_TAG_typedef && tag != DW_TAG_const_type &&
		    tag != DW_TAG_volatile_type)
			return true;
	}
	return false;
}

static void measure(Dwarf_Die *variable, struct local *local)
{
	Dwarf_Die type, element;
	Dwarf_Word size;

	if (!plain_type_of(variable, &type) || dw.aggregate_size(&type, &size))
		return;
	local->size = size;
	if (dw.tag(&type) == DW_TAG_array_type && plain_type_of(&type, &element) &&
	    !dw.aggregate_size(&element, &size))
		local->element_size = size;
}

/* False for a variable that has to be computed, or is in pieces. */
static bool read_place(const Dwarf_Op *operation, size_t count, struct local *local)
{
	if (count != 1)
		return false;
	local->on_stack = operation->atom == DW_OP_fbreg || operation->atom == DW_OP_breg10;
	local->offset = (int64_t)operation->number;
	local->reg = operation->atom - DW_OP_reg0;
	return local->on_stack || (operation->atom >= DW_OP_reg0 && operation->atom < DW_OP_reg10);
}

static void add_local(struct search *search, struct local local, Dwarf_Addr start, Dwarf_Addr end)
{
	local.start = start / INSN_SIZE;
	local.end = end / INSN_SIZE;
	if (!local.name || vector_push(search->locals, local))
		libdw_abandon_work();
}

static void read_variable(struct search *search, Dwarf_Die *variable, Dwarf_Die *scope)
{
	struct local local = { .name = arena_strdup(search->arena, die_name(variable)) };
	Dwarf_Addr base, start, end, scope_base;
	Dwarf_Attribute location;
	Dwarf_Op *operations;
	ptrdiff_t next = 0;
	size_t count;

	/*
	 * Variables that macros declare usually start with an underscore, and would only confuse
	 * the user.
	 */
	if (!*die_name(variable) || *die_name(variable) == '_' ||
	    !dw.attr(variable, DW_AT_location, &location))
		return;
	measure(variable, &local);
	while ((next = dw.getlocations(&location, next, &base, &start, &end, &operations, &count)) >
	       0) {
		if (!read_place(operations, count, &local))
			continue;
		if (end != (Dwarf_Addr)-1)
			add_local(search, local, start, end);
		else
			for (ptrdiff_t at = 0;
			     (at = dw.ranges(scope, at, &scope_base, &start, &end)) > 0;)
				add_local(search, local, start, end);
	}
}

static void read_inlining(struct search *search, Dwarf_Die *call)
{
	struct inlining inlining = { .name = arena_strdup(search->arena, die_name(call)),
				     .line = die_number(call, DW_AT_call_line, 0) };
	Dwarf_Addr base, start, end;

	if (!inlining.line || die_number(call, DW_AT_call_file, UINT64_MAX) != search->file)
		return;
	for (ptrdiff_t at = 0; (at = dw.ranges(call, at, &base, &start, &end)) > 0;) {
		inlining.start = start / INSN_SIZE;
		inlining.end = end / INSN_SIZE;
		if (!inlining.name || vector_push(search->inlinings, inlining))
			libdw_abandon_work();
	}
}

static void read_scope(struct search *search, Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		int tag = dw.tag(&child);

		if (tag == DW_TAG_inlined_subroutine)
			read_inlining(search, &child);
		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
			read_variable(search, &child, scope);
		else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
			 depth < NESTING_LIMIT)
			read_scope(search, &child, depth + 1);
	}
}

static int read_function(void *context)
{
	struct search *search = context;
	Dwarf_CU *cu = NULL;
	Dwarf_Die unit;

	while (!dw.get_units(search->dwarf, cu, &cu, NULL, NULL, &unit, NULL)) {
		die_for_each_child(child, &unit) {
			if (dw.tag(&child) == DW_TAG_subprogram && die_has(&child, DW_AT_low_pc) &&
			    text_equal(die_name(&child), search->function)) {
				search->file = die_number(&child, DW_AT_decl_file, 0);
				read_scope(search, &child, 0);
				return 0;
			}
		}
	}
	return 0;
}

int bpf_locals_read(struct elf_file *file, const char *function, struct arena *arena,
		    local_list *locals, inlining_list *inlinings, struct diag *diag)
{
	struct search search = {
		.function = function, .arena = arena, .locals = locals, .inlinings = inlinings
	};
	int err;

	if (!elf_has_dwarf(file))
		return 0;
	if (libdw_open(diag) || elf_prepare_for_libdw(file, diag))
		return diag->code;
	search.dwarf = dw.begin_elf(file->handle, DWARF_C_READ, NULL);
	if (!search.dwarf)
		return 0;
	libdw_catch_shortage(search.dwarf);
	err = debug_guard(read_function, &search, diag);
	dw.end(search.dwarf);
	return err;
}
#endif

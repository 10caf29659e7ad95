/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asks libdw for the unwind rules at an instruction, and converts them to a struct frame_rule.
 * chains/unwind.c applies them. libdwfl's unwinder is not used, because it blindly follows the
 * frame pointer where it finds no rule, and does not expose the rules, which our generated BPF code
 * needs.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/frames.h"

#include "symbols/dwarf/frames_screen.h"
#include "symbols/dwarf/units.h"

int frame_tables_prepare(struct diag *diag)
{
	return libdw_open(diag);
}

static int open_table(struct frame_table *table, struct elf_file *file, struct diag *diag)
{
	int err = libdw_open(diag) ?: elf_file_need_handle(file, diag);
	int is_fit = err ? 0 : screen_eh_frame(file);

	errno = 0;
	table->rules = is_fit > 0 ? dw.getcfi_elf(file->handle) : NULL;
	if (is_fit < 0 || (!table->rules && errno == ENOMEM))
		err = diag_no_memory(diag);
	table->was_tried = !is_shortage(err);
	return is_shortage(err) ? err : 0;
}

int frame_is_in_use(struct frame_table *table, struct elf_file *file,
		    const struct calling_convention *calls, uint64_t address, struct diag *diag)
{
	auto_free Dwarf_Frame *frame = NULL;
	size_t count = 0;
	Dwarf_Op *rule;

	if (!table->was_tried && open_table(table, file, diag))
		return diag->code;
	if (!table->rules || dw.cfi_addrframe(table->rules, address, &frame) ||
	    dw.frame_cfa(frame, &rule, &count) || count != 1 || rule->atom != DW_OP_bregx)
		return 0;
	return rule->number != calls->stack_pointer || rule->number2 != calls->entry_frame_size;
}

/* A value on an expression's stack. Without a base it is the constant `number`. */
struct term {
	struct recovery recovery;
	bool has_base;
	int64_t number; /* added last */
};

static struct term register_term(const struct frame_layout *layout, uint64_t address,
				 uint64_t number, uint64_t offset)
{
	/*
	 * The rules of PLT stubs test the low bits of the program counter. Those are the same at
	 * link time and at run time, so it can be a constant.
	 */
	if (number == layout->program_counter)
		return (struct term){ .number = (int64_t)(address + offset) };
	return (struct term){ { .base = number < layout->register_count ? number : BASE_LOST },
			      true,
			      (int64_t)offset };
}

static bool combine(struct term *left, struct term right, uint8_t operation)
{
	uint64_t a = left->number, b = right.number;

	if (right.has_base || (left->has_base && operation != DW_OP_plus))
		return false;
	if (operation == DW_OP_plus)
		left->number = (int64_t)(a + b);
	else if (operation == DW_OP_and)
		left->number = (int64_t)(a & b);
	else if (operation == DW_OP_ge)
		left->number = left->number >= right.number;
	else if (operation == DW_OP_shl && b < 64)
		left->number = (int64_t)(a << b);
	else
		return false;
	return true;
}

static bool load(struct term *term)
{
	if (!term->has_base || term->recovery.is_loaded || term->number != (int32_t)term->number)
		return false;
	term->recovery.is_loaded = true;
	term->recovery.offset = (int32_t)term->number;
	term->number = 0;
	return true;
}

/* If the operation pushes a value, stores it in `*term` and returns true. */
static bool pushes(const struct frame_layout *layout, uint64_t address, const Dwarf_Op *op,
		   struct term *term)
{
	if (op->atom == DW_OP_call_frame_cfa)
		*term = (struct term){ { .base = BASE_CFA }, .has_base = true };
	else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
		*term = register_term(layout, address, op->number,
				      op->atom == DW_OP_bregx ? op->number2 : 0);
	else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		*term = register_term(layout, address, op->atom - DW_OP_breg0, op->number);
	else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		*term = (struct term){ .number = op->atom - DW_OP_lit0 };
	else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		*term = (struct term){ .number = (int64_t)op->number };
	else
		return false;
	return true;
}

/*
 * Reduces a DWARF expression to a struct recovery. It handles the forms that compilers, linkers and
 * libc write, and gives BASE_LOST for any other. With `is_location`, the result is an address to
 * load from, unless the expression says that it is a value.
 */
static struct recovery reduce(const struct frame_layout *layout, uint64_t address,
			      const Dwarf_Op *ops, size_t count, bool is_location)
{
	static const struct recovery lost = { .base = BASE_LOST };
	struct term stack[8] = {};
	size_t depth = 0;
	bool is_sound = count;

	for (const Dwarf_Op *op = ops; is_sound && op < ops + count; op++) {
		is_location &= op->atom != DW_OP_stack_value && op->atom != DW_OP_regx;
		if (pushes(layout, address, op, &stack[depth]))
			is_sound = ++depth < ARRAY_SIZE(stack);
		else if (!depth)
			is_sound = false;
		else if (op->atom == DW_OP_deref)
			is_sound = load(&stack[depth - 1]);
		else if (op->atom == DW_OP_plus_uconst)
			combine(&stack[depth - 1], (struct term){ .number = (int64_t)op->number },
				DW_OP_plus);
		else if (op->atom != DW_OP_stack_value)
			is_sound = --depth && combine(&stack[depth - 1], stack[depth], op->atom);
	}
	if (!is_sound || !depth || (is_location && !load(&stack[depth - 1])))
		return lost;
	stack[0] = stack[depth - 1];
	if (!stack[0].has_base || stack[0].number != (int32_t)stack[0].number)
		return lost;
	stack[0].recovery.addend = (int32_t)stack[0].number;
	return stack[0].recovery;
}

enum fate { UNDEFINED, UNCHANGED, CHANGED };

static enum fate read_register(const struct frame_layout *layout, uint64_t address,
			       Dwarf_Frame *frame, int number, struct recovery *recovery)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	*recovery = (struct recovery){ .base = BASE_LOST };
	if (dw.frame_register(frame, number, room, &ops, &count))
		return CHANGED;
	if (!count)
		return ops ? UNDEFINED : UNCHANGED;
	*recovery = reduce(layout, address, ops, count, true);
	return CHANGED;
}

/* Returns 0 or -ENOMEM. */
static int read_rule(const struct frame_layout *layout, uint64_t address, Dwarf_Frame *frame,
		     struct arena *arena, struct frame_rule *rule)
{
	struct changed_register changed[FRAME_REGISTERS];
	bool is_signal;
	int column = dw.frame_info(frame, NULL, NULL, &is_signal);
	enum fate fate = read_register(layout, address, frame, column, &rule->return_address);
	Dwarf_Op *ops;
	size_t count;

	rule->kind = fate == UNDEFINED ? RULE_OUTERMOST : RULE_DEAD_END;
	if (fate == UNDEFINED || dw.frame_cfa(frame, &ops, &count))
		return 0;
	rule->kind = is_signal ? RULE_INTERRUPTED : RULE_CALLED;
	rule->cfa = reduce(layout, address, ops, count, false);
	if (fate == UNCHANGED && column < layout->register_count)
		rule->return_address = (struct recovery){ .base = column };
	/* Compilers write no rule for a register that the function does not change. */
	rule->kept = layout->preserved;
	for (uint8_t i = 0; i < layout->register_count; i++) {
		changed[rule->changed_count].number = i;
		if (read_register(layout, address, frame, i,
				  &changed[rule->changed_count].recovery) == CHANGED)
			rule->changed_count++;
	}
	rule->changed = arena_copy(arena, changed, rule->changed_count * sizeof(*changed));
	return rule->changed ? 0 : -ENOMEM;
}

/* `rules` may be NULL. Returns 0 or -ENOMEM. */
static int find_rule(Dwarf_CFI *rules, const struct frame_layout *layout, uint64_t address,
		     struct arena *arena, struct frame_rule *rule)
{
	auto_free Dwarf_Frame *frame = NULL;

	errno = 0;
	if (dw.cfi_addrframe(rules, address, &frame))
		return errno == ENOMEM ? -ENOMEM : 0;
	return read_rule(layout, address, frame, arena, rule);
}

int frame_table_rule(struct frame_table *table, struct elf_file *file,
		     const struct frame_layout *layout, uint64_t address, struct arena *arena,
		     struct frame_rule *rule, struct diag *diag)
{
	if (!table->was_tried && open_table(table, file, diag))
		return diag->code;
	if (table->rules && find_rule(table->rules, layout, address, arena, rule))
		return diag_no_memory(diag);
	return 0;
}

Dwarf_CFI *debug_described_frames(struct debug_info *info)
{
	if (!info->described_frames_fitness) {
		int is_fit = screen_debug_frame(info->file);

		if (is_fit < 0)
			libdw_abandon_work();
		info->described_frames_fitness = is_fit ? 1 : -1;
	}
	return info->described_frames_fitness > 0 ? dw.getcfi(info->dwarf) : NULL;
}

int debug_frame_rule(struct debug_info *info, const struct frame_layout *layout, uint64_t address,
		     struct arena *arena, struct frame_rule *rule)
{
	return find_rule(debug_described_frames(info), layout, address, arena, rule);
}

void frame_table_close(struct frame_table *table)
{
	if (table->rules)
		dw.cfi_end(table->rules);
	*table = (struct frame_table){};
}
#endif

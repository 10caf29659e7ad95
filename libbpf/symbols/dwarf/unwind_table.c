/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Each table has a libdwfl session of its own, whose only module lies at its link-time addresses,
 * so that one session serves every process. Its only thread is the frame that is to be left.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/unwind_table.h"

#include <elfutils/libdwfl.h>

#include "base/clock.h"
#include "base/optional_library.h"
#include "symbols/dwarf/frames_screen.h"
#include "symbols/dwarf/table_image.h"
#include "symbols/dwarf/units.h"

/* clang-format off */
#define LIBDWFL_FUNCTIONS(X)                                                                       \
	X(attach_state) X(begin) X(end) X(frame_pc) X(frame_reg) X(getthread_frames)               \
	X(module_dwarf_cfi) X(module_eh_cfi) X(module_getdwarf) X(module_info) X(report_end)       \
	X(report_module) X(thread_state_register_pc) X(thread_state_registers)
/* clang-format on */

/* As `dw`. It is apart from that, so that a libdw too old to unwind can still read DWARF. */
static struct {
#define X(name) __typeof__(dwfl_##name) *(name);
	LIBDWFL_FUNCTIONS(X)
#undef X
} dwfl;

enum { THREAD_ID = 1 };

/*
 * A step takes microseconds, but libdw reads a rule anew each time, and a crafted one can be long.
 * Steps are refused while a table is too far over its allowance. One step counts for only so much,
 * as we may have been stopped during it.
 */
#define STEP_ALLOWANCE_NS INT64_C(1000000)
#define STEP_CHARGE_LIMIT_NS (1000 * STEP_ALLOWANCE_NS)
#define OVERTIME_LIMIT_NS (5 * STEP_CHARGE_LIMIT_NS)

struct table_step {
	const struct frame_rule *rule;
	const struct stack_copy *copy;
	const struct frame_state *callee;
	struct frame_state *caller;
	bool has_left, has_arrived;
};

int unwind_tables_prepare(struct diag *diag)
{
#define X(name) "dwfl_" #name "\0"
	static struct optional_library libdwfl = { "libdw.so.1", "unwind stacks",
						   "libdw (libdw1 or elfutils-libs)",
						   LIBDWFL_FUNCTIONS(X), .table = &dwfl };
#undef X

	return libdw_open(diag) ?: optional_library_open(&libdwfl, diag);
}

static int give_image(Dwfl_Module *module maybe_unused, void **context,
		      const char *name maybe_unused, Dwarf_Addr base maybe_unused,
		      char **path maybe_unused, Elf **elf)
{
	const struct unwind_table *table = *context;

	*elf = elf_memory(table->image, table->image_size);
	return -1; /* there is no descriptor */
}

static int give_no_debug_file(Dwfl_Module *module maybe_unused, void **context maybe_unused,
			      const char *name maybe_unused, Dwarf_Addr base maybe_unused,
			      const char *path maybe_unused, const char *link maybe_unused,
			      GElf_Word checksum maybe_unused, char **found maybe_unused)
{
	return -1;
}

static pid_t give_thread(Dwfl *session maybe_unused, void *table, void **context)
{
	bool is_first = !*context;

	*context = table;
	return is_first ? THREAD_ID : 0;
}

static bool give_word(Dwfl *session maybe_unused, Dwarf_Addr address, Dwarf_Word *word,
		      void *context)
{
	const struct unwind_table *table = context;

	return stack_copy_word(table->step->copy, address, table->layout->word_size, word);
}

/* The rule is looked up by its link-time address, but its expressions see the real counter. */
static bool give_registers(Dwfl_Thread *thread, void *context)
{
	const struct unwind_table *table = context;
	const struct frame_state *callee = table->step->callee;

	for (uint8_t i = 0; i < table->layout->register_count; i++)
		if (frame_knows(callee, i) &&
		    !dwfl.thread_state_registers(thread, i, 1, &callee->values[i]))
			return false;
	dwfl.thread_state_register_pc(thread, table->step->rule->address);
	return dwfl.thread_state_registers(thread, table->layout->program_counter, 1,
					   &callee->counter);
}

/* Returns the session's module, or NULL. */
static Dwfl_Module *start_session(struct unwind_table *table)
{
	static const Dwfl_Callbacks files = { give_image, .find_debuginfo = give_no_debug_file };
	static const Dwfl_Thread_Callbacks threads = { give_thread, .memory_read = give_word,
						       .set_initial_registers = give_registers };
	Dwfl_Module *module;
	void **context;

	table->session = dwfl.begin(&files);
	module = table->session ? dwfl.report_module(table->session, "table", 0, INT64_MAX) : NULL;
	if (!module || dwfl.report_end(table->session, NULL, NULL))
		return NULL;
	dwfl.module_info(module, &context, NULL, NULL, NULL, NULL, NULL, NULL);
	*context = table;
	return dwfl.attach_state(table->session, NULL, THREAD_ID, &threads, table) ? module : NULL;
}

static int read_eh_frame(void *context)
{
	struct unwind_table *table = context;
	Dwfl_Module *module = start_session(table);
	Dwarf_Addr bias;

	table->rules = module ? dwfl.module_eh_cfi(module, &bias) : NULL;
	return 0;
}

static int read_debug_frame(void *context)
{
	struct unwind_table *table = context;
	Dwfl_Module *module = start_session(table);
	Dwarf_Addr bias;
	Dwarf *dwarf = module ? dwfl.module_getdwarf(module, &bias) : NULL;

	if (!dwarf)
		return 0;
	libdw_catch_shortage(dwarf);
	table->rules = dwfl.module_dwarf_cfi(module, &bias);
	return 0;
}

/*
 * Settles whether the table is to be read, by a function of frames_screen.h. Returns 1, 0 or a
 * shortage.
 */
static int admit(struct unwind_table *table, const struct elf_file *file,
		 int (*screen)(const struct elf_file *file), struct diag *diag)
{
	int err, is_fit;

	if (table->was_tried)
		return 0;
	err = unwind_tables_prepare(diag);
	if (is_shortage(err))
		return err;
	is_fit = err ? 0 : screen(file);
	table->was_tried = is_fit >= 0;
	return is_fit < 0 ? diag_no_memory(diag) : is_fit;
}

/* libdwfl's error codes are private, so only errno shows whether memory ran out. */
static int read_image(struct unwind_table *table, int (*read)(void *table), struct diag *diag)
{
	errno = 0;
	if (table->image && !debug_guard(read, table, diag) && (table->rules || errno != ENOMEM))
		return 0;
	unwind_table_close(table);
	return diag_no_memory(diag);
}

int unwind_table_open_eh_frame(struct unwind_table *table, const struct elf_file *file,
			       const struct frame_layout *layout, struct diag *diag)
{
	/* libdw uses the index only if it comes first. */
	static const char *const names[] = { ".eh_frame_hdr", ".eh_frame" };
	int is_fit = admit(table, file, screen_eh_frame, diag);
	struct table_part parts[ARRAY_SIZE(names)];
	size_t count = 0;

	if (is_fit <= 0)
		return is_fit;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct elf_section *section = elf_section_named(file, names[i]);

		if (section)
			parts[count++] =
				(struct table_part){ section,
						     elf_section_cursor(file, section, 0) };
	}
	table->layout = layout;
	table->image = table_image_make(file, parts, count, &table->image_size);
	return read_image(table, read_eh_frame, diag);
}

int unwind_table_open_debug_frame(struct unwind_table *table, const struct debug_info *info,
				  const struct frame_layout *layout, struct diag *diag)
{
	int is_fit = admit(table, info->file, screen_debug_frame, diag);
	struct table_part part;

	if (is_fit <= 0)
		return is_fit;
	part.section = elf_section_named(info->file, ".debug_frame");
	part.bytes = cursor_over(part.section->data, part.section->size, false);
	table->layout = layout;
	table->image = table_image_make(info->file, &part, 1, &table->image_size);
	return read_image(table, read_debug_frame, diag);
}

/* What a rule says of one of the caller's registers. */
struct fate {
	enum { UNDEFINED, UNCHANGED, IS_CFA, SAVED, COMPUTED } kind;
	int64_t offset; /* from the CFA, if it is SAVED */
};

static struct fate fate_of(Dwarf_Frame *frame, int number)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dw.frame_register(frame, number, room, &ops, &count))
		return (struct fate){ .kind = COMPUTED };
	if (!count)
		return (struct fate){ .kind = ops ? UNDEFINED : UNCHANGED };
	if (count != 2 || ops[0].atom != DW_OP_call_frame_cfa)
		return (struct fate){ .kind = COMPUTED };
	if (ops[1].atom == DW_OP_plus_uconst && ops[1].number)
		return (struct fate){ SAVED, (int64_t)ops[1].number };
	return (struct fate){ .kind = ops[1].atom == DW_OP_stack_value ? IS_CFA : COMPUTED };
}

/* Fills `rule->plain`, and returns whether that says all about its three registers. */
static bool read_plain_step(const struct frame_layout *layout, Dwarf_Frame *frame, int column,
			    struct frame_rule *rule)
{
	struct fate back = fate_of(frame, column), pointer = fate_of(frame, layout->frame_pointer);
	Dwarf_Op *cfa;
	size_t count;

	if (dw.frame_cfa(frame, &cfa, &count) || count != 1 || cfa->atom != DW_OP_bregx ||
	    (cfa->number != layout->stack_pointer && cfa->number != layout->frame_pointer))
		return false;
	rule->plain = (struct plain_step){ cfa->number == layout->frame_pointer,
					   (int64_t)cfa->number2, back.offset, pointer.offset };
	return (back.kind == SAVED || (back.kind == UNCHANGED && layout->has_link_register &&
				       column == ARM64_LINK_REGISTER)) &&
	       (pointer.kind == SAVED || pointer.kind <= UNCHANGED) &&
	       fate_of(frame, layout->stack_pointer).kind == IS_CFA;
}

static bool is_small_constant(const Dwarf_Op *op)
{
	return (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31) ||
	       (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts && op->number <= INT32_MAX);
}

/* Arithmetic, branches, registers and loads: all that libdw evaluates in an unwind rule. */
static bool is_evaluable(unsigned int atom)
{
	return (atom >= DW_OP_const1u && atom <= DW_OP_regx && atom != DW_OP_xderef) ||
	       atom == DW_OP_addr || atom == DW_OP_deref || atom == DW_OP_bregx ||
	       atom == DW_OP_deref_size || atom == DW_OP_nop || atom == DW_OP_call_frame_cfa ||
	       atom == DW_OP_stack_value;
}

/*
 * libdw dies of SIGFPE if it divides the lowest number by -1, so a divisor must be a constant that
 * no branch can avoid. Its limit on steps starts again for each DW_OP_call_frame_cfa, which DWARF
 * forbids here; libdw itself puts one first. And it leaks memory when that limit stops it, or an
 * operation that it cannot evaluate. So an expression must be short, with no loop and none of
 * those.
 */
static bool expression_is_harmless(const Dwarf_Op *ops, size_t count)
{
	enum { OPERATION_LIMIT = 256 };
	bool divides = false, branches = false;

	for (size_t i = 0; i < count; i++) {
		bool is_branch = ops[i].atom == DW_OP_bra || ops[i].atom == DW_OP_skip;
		bool is_division = ops[i].atom == DW_OP_div;

		if (!is_evaluable(ops[i].atom) || (is_branch && (int16_t)ops[i].number < 0) ||
		    (i && ops[i].atom == DW_OP_call_frame_cfa) ||
		    (i && is_division && !is_small_constant(&ops[i - 1])))
			return false;
		divides |= is_division;
		branches |= is_branch;
	}
	return count <= OPERATION_LIMIT && (!divides || !branches);
}

/* libdw evaluates the rules of all of a machine's registers, which are 97 on arm64. */
static bool frame_is_harmless(Dwarf_Frame *frame)
{
	enum { EVALUATED_REGISTERS = 128 };
	Dwarf_Op room[3], *ops;
	size_t count;

	for (int i = 0; i < EVALUATED_REGISTERS; i++)
		if (dw.frame_register(frame, i, room, &ops, &count) ||
		    !expression_is_harmless(ops, count))
			return false;
	return !dw.frame_cfa(frame, &ops, &count) && expression_is_harmless(ops, count);
}

static void read_rule(const struct frame_layout *layout, Dwarf_Frame *frame,
		      struct frame_rule *rule)
{
	bool is_signal;
	int column = dw.frame_info(frame, NULL, NULL, &is_signal);
	struct fate back = fate_of(frame, column);

	rule->kind = back.kind == UNDEFINED ? RULE_OUTERMOST : RULE_DEAD_END;
	if (back.kind == UNDEFINED ||
	    (back.kind == UNCHANGED && column >= layout->register_count) ||
	    !frame_is_harmless(frame))
		return;
	rule->kind = is_signal ? RULE_INTERRUPTED : RULE_CALLED;
	for (uint8_t i = 0; i < layout->register_count; i++)
		rule->restored |= (uint32_t)(fate_of(frame, i).kind > UNCHANGED) << i;
	/*
	 * Compilers write no rule for a register that the function does not change. libdw's own
	 * list of those that a call preserves lacks x86-64's %rbx.
	 */
	rule->kept = layout->preserved & ~rule->restored;
	rule->is_plain = !is_signal && read_plain_step(layout, frame, column, rule);
}

int unwind_table_rule(struct unwind_table *table, uint64_t address, struct frame_rule *rule)
{
	auto_free Dwarf_Frame *frame = NULL;

	errno = 0;
	if (!table->rules || address >= INT64_MAX ||
	    dw.cfi_addrframe(table->rules, address, &frame))
		return errno == ENOMEM ? -ENOMEM : 0;
	rule->table = table;
	rule->address = address;
	read_rule(table->layout, frame, rule);
	return errno == ENOMEM ? -ENOMEM : 0;
}

/* The first frame is the one that we gave, and the second is its caller. */
static int take_frame(Dwfl_Frame *frame, void *context)
{
	struct table_step *step = context;
	Dwarf_Word value;

	if (!step->has_left) {
		step->has_left = true;
		return DWARF_CB_OK;
	}
	for (unsigned int i = 0; i < FRAME_REGISTERS; i++)
		if (step->rule->restored >> i & 1 && !dwfl.frame_reg(frame, i, &value))
			frame_set(step->caller, i, value);
	step->has_arrived = dwfl.frame_pc(frame, &step->caller->counter, NULL);
	return DWARF_CB_ABORT;
}

int unwind_table_step(const struct frame_rule *rule, const struct stack_copy *copy,
		      const struct frame_state *callee, struct frame_state *caller)
{
	struct table_step step = { rule, copy, callee, .caller = caller };
	struct unwind_table *table = rule->table;
	int64_t start = now_ns();

	table->overtime = MAX(table->overtime - STEP_ALLOWANCE_NS, 0);
	if (table->overtime > OVERTIME_LIMIT_NS)
		return 0;
	table->step = &step;
	errno = 0;
	dwfl.getthread_frames(table->session, THREAD_ID, take_frame, &step);
	table->step = NULL;
	/* If memory ran out, libdw may have missed the rule and guessed. */
	if (errno == ENOMEM)
		return -ENOMEM;
	table->overtime += MIN(now_ns() - start, STEP_CHARGE_LIMIT_NS);
	return step.has_arrived;
}

void unwind_table_close(struct unwind_table *table)
{
	if (table->session)
		dwfl.end(table->session);
	free(table->image);
	*table = (struct unwind_table){};
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the frame rule for an instruction. It tries Go's table, .eh_frame and .debug_frame, and
 * then recognises a few places where the stack is as the call left it.
 */
#include "symbols/chains/frame_rule.h"

#include "elf/code.h"
#include "symbols/chains/code_files.h"

static const struct frame_layout layouts[] = {
	{ EM_X86_64, 8, 16, .stack_pointer = 7, .frame_pointer = 6, .program_counter = 16,
	  .preserved = 1 << 3 | 1 << 6 | 0xf << 12 },
	{ EM_386, 4, 8, .stack_pointer = 4, .frame_pointer = 5, .program_counter = 8,
	  .preserved = 1 << 3 | 0x7 << 5 },
	{ EM_AARCH64, 8, 32, .stack_pointer = 31, .frame_pointer = 29, .program_counter = 32,
	  .has_link_register = true, .preserved = 0x7ff << 19 },
};

const struct frame_layout *frame_layout_of(uint16_t elf_machine, bool is_64_bit)
{
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++)
		if (layouts[i].elf_machine == elf_machine &&
		    (layouts[i].word_size == 8) == is_64_bit)
			return &layouts[i];
	return NULL;
}

const struct frame_layout *frame_layout_of_host(void)
{
	const struct architecture *host = architecture_of_host();

	return host && host->word_size == 8 ? frame_layout_of(host->elf_machine, true) : NULL;
}

/*
 * The rule for a frame of known size. The return address is the frame's highest word or, on an
 * architecture with a link register, its lowest.
 */
static struct frame_rule rule_by_size(const struct frame_layout *layout, int32_t size)
{
	int32_t pushed = layout->has_link_register ? 0 : layout->word_size;

	return (struct frame_rule){ RULE_CALLED, .is_plain = true,
				    .plain = { .cfa_offset = (int64_t)size + pushed,
					       .return_offset = -(int64_t)(pushed ?: size) } };
}

/* Go saves no registers for its callers. */
static bool take_go_rule(const struct code_file *file, uint64_t address, struct frame_rule *rule)
{
	struct go_frame frame;

	if (!file->go_frames || !go_frame_at(file->go_frames, address, &frame))
		return false;
	*rule = rule_by_size(file->layout, frame.size);
	if (frame.is_outermost || frame.switches_stack)
		rule->kind = frame.is_outermost ? RULE_OUTERMOST : RULE_DEAD_END;
	return true;
}

/*
 * Some linkers write no unwind entries for PLT stubs. Returns whether the address is at a point in
 * a stub where the stack is still untouched. The first stub, which calls the dynamic linker, does
 * change it.
 */
static bool is_plain_stub(const struct code_file *file, uint64_t address)
{
	enum { FIRST_STUB_SIZE = 32, X86_STUB_SIZE = 16, X86_JUMP_SIZE = 6 };
	const struct elf_section *lazy = elf_section_named(&file->binary.elf, ".plt");

	if (!lazy || address - lazy->address >= lazy->size)
		return binary_is_stub(&file->binary, address);
	if (file->layout->has_link_register)
		return address - lazy->address >= FIRST_STUB_SIZE;
	return address - lazy->address >= X86_STUB_SIZE && address % X86_STUB_SIZE < X86_JUMP_SIZE;
}

/* At a function's first instruction and at a return, the stack is as the call left it. */
static bool is_entry_or_return(const struct code_file *file, uint64_t address)
{
	const struct code_symbol *symbol =
		file->image ? image_symbol_at(file->image, address) : NULL;
	struct cursor code = binary_bytes_at(&file->binary, address, sizeof(uint32_t));
	size_t length;

	if (symbol && symbol->address == address && address != file->binary.elf.header.e_entry)
		return symbol_role(symbol->name, &length) != ROLE_NO_ENTRY;
	return file->layout->has_link_register ? cursor_u32(&code) == 0xd65f03c0
					       : cursor_u8(&code) == 0xc3;
}

/*
 * This is the only case that needs the file's symbols and DWARF, which take far longer to open than
 * its .eh_frame.
 */
static int find_without_eh_frame(struct code_file *file, uint64_t address, bool is_caller,
				 struct frame_rule *rule, struct diag *diag)
{
	bool is_bare = !is_caller && is_plain_stub(file, address);

	if (!is_bare) {
		if (code_file_open_image(file, diag) ||
		    (file->image && file->image->debug &&
		     unwind_table_open_debug_frame(&file->debug_frame, file->image->debug,
						   file->layout, diag)))
			return diag->code;
		if (unwind_table_rule(&file->debug_frame, address, rule))
			return diag_no_memory(diag);
		is_bare = rule->kind == RULE_MISSING && !is_caller &&
			  is_entry_or_return(file, address);
	}
	if (is_bare) {
		*rule = rule_by_size(file->layout, 0);
		rule->kept = file->layout->preserved;
	}
	return 0;
}

int frame_rule_find(struct code_file *file, uint64_t offset, bool is_caller,
		    struct frame_rule *rule, struct diag *diag)
{
	uint64_t address = file->layout ? binary_address_at(&file->binary, offset) : 0;

	if (!address || take_go_rule(file, address, rule))
		return 0;
	if (unwind_table_open_eh_frame(&file->eh_frame, &file->binary.elf, file->layout, diag))
		return diag->code;
	if (unwind_table_rule(&file->eh_frame, address, rule))
		return diag_no_memory(diag);
	if (rule->kind != RULE_MISSING)
		return 0;
	return find_without_eh_frame(file, address, is_caller, rule, diag);
}

struct frame_rule frame_rule_by_pointer(const struct frame_layout *layout)
{
	int64_t word = layout->word_size;

	return (struct frame_rule){ RULE_CALLED, .is_plain = true,
				    .plain = { true, 2 * word, -word, -2 * word } };
}

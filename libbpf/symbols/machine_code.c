/* SPDX-License-Identifier: BSD-2-Clause */
/* Hands a file's code to the decoder for its architecture, and checks what comes back. */
#include "symbols/machine_code.h"

#include "symbols/machine_others.h"

enum { LONGEST_INSTRUCTION = 15, LONGEST_PADDING = 4096, LARGEST_FUNCTION = 16 << 20 };

static const struct instruction_set *instruction_set_of(const struct binary *binary)
{
	uint16_t machine = binary->elf.header.e_machine;

	if (machine == EM_X86_64)
		return &x86_instructions;
	if (machine == EM_386)
		return &i386_instructions;
	return machine == EM_AARCH64 ? &arm64_instructions : NULL;
}

const struct architecture *probed_architecture(const struct binary *binary)
{
	uint16_t machine = binary->elf.header.e_machine;

	return architecture_of_elf(machine == EM_386 ? EM_X86_64 : machine, true);
}

bool code_can_be_decoded(const struct binary *binary)
{
	return instruction_set_of(binary);
}

const struct instruction *instruction_at(const instruction_list *list, uint64_t address)
{
	size_t found = PARTITION_POINT(i, list->count, list->items[i].address < address);

	return found < list->count && list->items[found].address == address ? &list->items[found]
									    : NULL;
}

/* A jump may skip a lock prefix, as some C libraries' do in a process with one thread. */
static bool lands_well(const struct binary *binary, const instruction_list *list, uint64_t target)
{
	struct cursor before = binary_bytes_at(binary, target - 1, 1);

	return instruction_at(list, target) ||
	       (instruction_at(list, target - 1) && cursor_u8(&before) == 0xf0);
}

int code_decode(const struct binary *binary, struct code_range range, instruction_list *list,
		struct diag *diag)
{
	const struct instruction_set *set = instruction_set_of(binary);
	struct cursor code =
		binary_bytes_at(binary, range.start, MIN(range.size, LARGEST_FUNCTION));
	int result;

	list->count = 0;
	if (!set || code.left != range.size)
		return 0;
	result = set->decode(code, range.start, binary->elf.header.e_machine != EM_386, list, diag);
	if (result <= 0)
		return result;
	/* Data among the code could pass for instructions, and a probe in it would damage it. */
	vector_for_each(jump, list)
		if (flow_is_direct_jump(jump->flow) && code_range_holds(range, jump->target) &&
		    !lands_well(binary, list, jump->target))
			return 0;
	return 1;
}

bool code_may_jump_to(const struct binary *binary, struct code_range range, uint64_t target)
{
	const struct instruction_set *set = instruction_set_of(binary);
	struct cursor code =
		binary_bytes_at(binary, range.start, MIN(range.size, LARGEST_FUNCTION));
	int64_t offset = (int64_t)(target - range.start);

	return set ? set->may_jump_to(code, offset)
		   : other_code_may_jump_to(binary->elf.header.e_machine, code, offset);
}

/* Moves past the instructions for which `size_of` returns a size. */
static uint64_t skip_while(const struct binary *binary, uint64_t address,
			   size_t (*size_of)(struct cursor code))
{
	struct cursor code = binary_bytes_at(binary, address, LONGEST_PADDING);

	for (size_t size; size_of && (size = size_of(code)) && cursor_take(&code, size);)
		address += size;
	return address;
}

bool instruction_is_padding(const struct binary *binary, const struct instruction *step)
{
	const struct instruction_set *set = instruction_set_of(binary);

	return set && !step->is_patched &&
	       set->padding_size(binary_bytes_at(binary, step->address, step->size));
}

uint64_t code_skip_padding(const struct binary *binary, uint64_t address)
{
	const struct instruction_set *set = instruction_set_of(binary);

	return set ? skip_while(binary, address, set->padding_size) : address;
}

uint64_t code_skip_go_scratch(const struct binary *binary, uint64_t address)
{
	const struct instruction_set *set = instruction_set_of(binary);

	return set ? skip_while(binary, address, set->go_scratch_size) : address;
}

const char *code_obstacle(const struct binary *binary, uint64_t address)
{
	const struct instruction_set *set = instruction_set_of(binary);
	struct cursor code = binary_bytes_at(binary, address, LONGEST_INSTRUCTION);

	return set && code.left ? set->obstacle(code, binary->elf.header.e_machine != EM_386)
				: NULL;
}

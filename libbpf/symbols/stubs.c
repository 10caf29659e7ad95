/* SPDX-License-Identifier: BSD-2-Clause */
/* A stub jumps through a slot in the GOT, and the relocation of that slot names the function. */
#include "symbols/stubs.h"

#include "base/vector.h"

enum { STUB_SIZE = 16 };

/* "jmp *SLOT", which may follow an endbr and have a bnd prefix. */
static uint64_t x86_slot(const struct elf_file *file, struct cursor code, uint64_t address)
{
	enum { ENDBR_START = 0xf3, BND = 0xf2, JUMP = 0xff, BY_ADDRESS = 0x25, BY_EBX = 0xa3 };
	const struct elf_section *got = elf_section_named(file, ".got.plt");
	uint64_t end = address + code.left;
	uint8_t opcode = cursor_u8(&code), form;
	int32_t distance;

	if (opcode == ENDBR_START && cursor_take(&code, 3))
		opcode = cursor_u8(&code);
	if (opcode == BND)
		opcode = cursor_u8(&code);
	form = cursor_u8(&code);
	distance = (int32_t)cursor_u32(&code);
	if (opcode == JUMP && form == BY_ADDRESS)
		return file->is_64_bit ? end - code.left + distance : (uint32_t)distance;
	return opcode == JUMP && form == BY_EBX && got ? got->address + distance : 0;
}

/* "adrp x16, PAGE" and "ldr x17, [x16, OFFSET]", which may follow a bti. */
static uint64_t arm64_slot(struct cursor code, uint64_t address)
{
	uint32_t adrp = cursor_u32(&code), ldr, pages;

	if (adrp == 0xd503245f) {
		adrp = cursor_u32(&code);
		address += sizeof(adrp);
	}
	ldr = cursor_u32(&code);
	if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
		return 0;
	pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
	return (address & ~UINT64_C(0xfff)) + (int64_t)((int32_t)(pages << 11) >> 11) * 4096 +
	       (uint64_t)(ldr >> 10 & 0xfff) * sizeof(uint64_t);
}

/* A relocation starts with two words: the slot's address, and the symbol's index above the type. */
static struct elf_relocation relocation_at(const struct elf_file *file,
					   const struct elf_section *table, size_t index)
{
	struct cursor at = elf_section_cursor(file, table, index * table->entry_size);
	uint64_t slot = cursor_word(&at, elf_word_size(file));
	uint64_t info = cursor_word(&at, elf_word_size(file));

	return (struct elf_relocation){ slot, .symbol = file->is_64_bit ? ELF64_R_SYM(info)
									: ELF32_R_SYM(info) };
}

/* Linkers list the slots in order, except that those without a symbol come last. */
static bool precedes(struct elf_relocation relocation, uint64_t slot)
{
	return relocation.symbol && relocation.offset < slot;
}

static const char *slot_symbol(const struct elf_file *file, uint64_t slot)
{
	const struct elf_section *table =
		elf_section_named(file, file->is_64_bit ? ".rela.plt" : ".rel.plt");
	const struct elf_section *symbols = elf_section_of_type(file, SHT_DYNSYM);
	size_t count = table && table->entry_size ? table->size / table->entry_size : 0;
	size_t index = PARTITION_POINT(i, count, precedes(relocation_at(file, table, i), slot));
	struct elf_relocation found;
	struct elf_symbol symbol;
	DIAG(ignored);

	if (index == count || !symbols)
		return NULL;
	found = relocation_at(file, table, index);
	if (found.offset != slot || !found.symbol ||
	    found.symbol >= elf_symbol_count(file, symbols))
		return NULL;
	return elf_symbol_at(file, symbols, found.symbol, &symbol, &ignored) ? NULL : symbol.name;
}

static uint64_t slot_of(const struct binary *binary, uint64_t address)
{
	const struct elf_file *file = &binary->elf;
	struct cursor code = binary_bytes_at(binary, address, STUB_SIZE);

	if (!binary_is_stub(binary, address))
		return 0;
	return file->header.e_machine == EM_AARCH64 ? arm64_slot(code, address)
						    : x86_slot(file, code, address);
}

const char *stub_callee(const struct binary *binary, uint64_t address)
{
	uint64_t slot = slot_of(binary, address);

	return slot ? slot_symbol(&binary->elf, slot) : NULL;
}

/* Such a slot's relocation has no symbol, and the address is its addend, the third word. */
uint64_t stub_chooser(const struct binary *binary, uint64_t address)
{
	const struct elf_file *file = &binary->elf;
	const struct elf_section *table = elf_section_named(file, ".rela.plt");
	size_t count = table && table->entry_size ? table->size / table->entry_size : 0;
	uint64_t slot = slot_of(binary, address);

	for (size_t i = count; slot && i-- && !relocation_at(file, table, i).symbol;) {
		struct cursor addend = elf_section_cursor(
			file, table, i * table->entry_size + (size_t)2 * elf_word_size(file));

		if (relocation_at(file, table, i).offset == slot)
			return cursor_word(&addend, elf_word_size(file));
	}
	return 0;
}

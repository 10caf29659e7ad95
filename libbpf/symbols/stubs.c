/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A stub jumps through a slot in the GOT, and the relocation of that slot names the function. With
 * -fno-plt, the caller uses the slot itself.
 */
#include "symbols/stubs.h"

enum { STUB_SIZE = 16 };

/* How many instructions before an arm64 call the address of its slot may be computed. */
enum { ARM64_REACH = 12 };

/* "jmp *SLOT" or "call *SLOT", which may follow an endbr and have a bnd prefix. */
static uint64_t x86_slot(const struct binary *binary, uint64_t address)
{
	enum { ENDBR_START = 0xf3, BND = 0xf2, INDIRECT = 0xff, BY_ADDRESS = 0x05, BY_BASE = 0x80 };
	const struct elf_file *file = &binary->elf;
	struct cursor code = binary_bytes_at(binary, address, STUB_SIZE);
	uint64_t end = address + code.left, got;
	uint8_t opcode = cursor_u8(&code), form;
	int32_t distance;

	if (opcode == ENDBR_START && cursor_take(&code, 3))
		opcode = cursor_u8(&code);
	if (opcode == BND)
		opcode = cursor_u8(&code);
	form = cursor_u8(&code);
	distance = (int32_t)cursor_u32(&code);
	if (opcode != INDIRECT)
		return 0;
	if ((form & 0xc7) == BY_ADDRESS)
		return file->is_64_bit ? end - code.left + distance : (uint32_t)distance;
	if ((form & 0xc0) != BY_BASE || file->is_64_bit)
		return 0;
	got = binary_got(binary);
	return got ? got + distance : 0;
}

static uint32_t word_at(const struct binary *binary, uint64_t address)
{
	struct cursor code = binary_bytes_at(binary, address, sizeof(uint32_t));

	return cursor_u32(&code);
}

/* Moves `*address` back to the nearest instruction with those bits, and returns it; or 0. */
static uint32_t word_before(const struct binary *binary, uint64_t *address, uint32_t mask,
			    uint32_t bits)
{
	for (int i = 0; i < ARM64_REACH; i++) {
		uint32_t word = word_at(binary, *address -= sizeof(word));

		if ((word & mask) == bits)
			return word;
	}
	return 0;
}

/* "adrp BASE, PAGE" and "ldr CALLEE, [BASE, OFFSET]", before `address`. */
static uint64_t arm64_slot(const struct binary *binary, uint64_t address, uint32_t callee)
{
	uint32_t ldr = word_before(binary, &address, 0xffc0001f, 0xf9400000 | callee);
	uint32_t adrp =
		ldr ? word_before(binary, &address, 0x9f00001f, 0x90000000 | (ldr >> 5 & 31)) : 0;
	uint32_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);

	if (!adrp)
		return 0;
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

static size_t entry_count(const struct elf_section *table)
{
	return table && table->entry_size ? table->size / table->entry_size : 0;
}

static const char *name_if_at(const struct elf_file *file, struct elf_relocation relocation,
			      uint64_t slot)
{
	const struct elf_section *symbols = elf_section_of_type(file, SHT_DYNSYM);
	struct elf_symbol symbol;
	DIAG(ignored);

	if (!symbols || relocation.offset != slot || !relocation.symbol ||
	    relocation.symbol >= elf_symbol_count(file, symbols))
		return NULL;
	return elf_symbol_at(file, symbols, relocation.symbol, &symbol, &ignored) ? NULL
										  : symbol.name;
}

static const char *slot_symbol(const struct elf_file *file, uint64_t slot)
{
	const struct elf_section *table =
		elf_section_named(file, file->is_64_bit ? ".rela.plt" : ".rel.plt");
	size_t count = entry_count(table);
	size_t index = PARTITION_POINT(i, count, precedes(relocation_at(file, table, i), slot));

	return index < count ? name_if_at(file, relocation_at(file, table, index), slot) : NULL;
}

/* An arm64 stub has loaded x17 by its third instruction, and has not jumped by then. */
static uint64_t slot_of(const struct binary *binary, uint64_t address)
{
	if (!binary_is_stub(binary, address))
		return 0;
	return binary->elf.header.e_machine == EM_AARCH64
		       ? arm64_slot(binary, address + 3 * sizeof(uint32_t), 17)
		       : x86_slot(binary, address);
}

const char *stub_callee(const struct binary *binary, uint64_t address)
{
	uint64_t slot = slot_of(binary, address);

	return slot ? slot_symbol(&binary->elf, slot) : NULL;
}

static int compare_slots(const void *a, const void *b)
{
	return COMPARE(((const struct elf_relocation *)a)->offset,
		       ((const struct elf_relocation *)b)->offset);
}

int imports_read(const struct binary *binary, import_list *imports)
{
	const struct elf_file *file = &binary->elf;
	const struct elf_section *got = elf_section_named(file, ".got");
	const struct elf_section *table =
		elf_section_named(file, file->is_64_bit ? ".rela.dyn" : ".rel.dyn");

	imports->count = 0;
	for (size_t i = 0; got && i < entry_count(table); i++) {
		struct elf_relocation relocation = relocation_at(file, table, i);

		if (relocation.symbol && relocation.offset - got->address < got->size &&
		    vector_push(imports, relocation))
			return -ENOMEM;
	}
	vector_sort(imports, compare_slots);
	return 0;
}

static uint64_t slot_used_by(const struct binary *binary, const struct instruction *step)
{
	if (step->target)
		return slot_of(binary, step->target);
	if (binary->elf.header.e_machine != EM_AARCH64)
		return x86_slot(binary, step->address);
	return arm64_slot(binary, step->address, word_at(binary, step->address) >> 5 & 31);
}

const char *imported_callee(const struct binary *binary, const import_list *imports,
			    const struct instruction *step)
{
	uint64_t slot = slot_used_by(binary, step);
	size_t index = PARTITION_POINT(i, imports->count, imports->items[i].offset < slot);

	if (!slot)
		return NULL;
	return slot_symbol(&binary->elf, slot)
		       ?: index < imports->count
			  ? name_if_at(&binary->elf, imports->items[index], slot)
			  : NULL;
}

/* Such a slot's relocation has no symbol, and the address is its addend, the third word. */
uint64_t stub_chooser(const struct binary *binary, uint64_t address)
{
	const struct elf_file *file = &binary->elf;
	const struct elf_section *table = elf_section_named(file, ".rela.plt");
	size_t count = entry_count(table);
	uint64_t slot = slot_of(binary, address);

	for (size_t i = count; slot && i-- && !relocation_at(file, table, i).symbol;) {
		struct cursor addend = elf_section_cursor(
			file, table, i * table->entry_size + (size_t)2 * elf_word_size(file));

		if (relocation_at(file, table, i).offset == slot)
			return cursor_word(&addend, elf_word_size(file));
	}
	return 0;
}

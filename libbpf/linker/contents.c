/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Copies the bytes and relocations of the inputs' sections into the output's. References to symbols
 * remain relocations for the loader. Only offsets from the start of a section are adjusted here.
 */
#include "linker/output.h"

#include "base/bytes.h"
#include "base/cursor.h"
#include "insn/insn.h"

enum { JUMP_ENTRY_SIZE = 8 };

struct joiner {
	const struct linker_input *input;
	struct elf_new_section *sections;
	bool *moved_entries; /* for each entry of the input's jump tables */
	uint32_t *table_sizes; /* in entries, at the first entry of each */
	const struct input_section *jump_tables;
};

static uint8_t *bytes_of(const struct joiner *joiner, const struct input_section *section)
{
	return (uint8_t *)joiner->sections[section->output].header.data + section->offset;
}

static uint64_t read_field(const uint8_t *field, size_t size, bool big_endian)
{
	struct cursor cursor = cursor_over(field, size, big_endian != HOST_IS_BIG_ENDIAN);

	return size == 4 ? cursor_u32(&cursor) : cursor_u64(&cursor);
}

static void add_to_field(uint8_t *field, size_t size, bool big_endian, uint64_t amount)
{
	store_number(field, size, read_field(field, size, big_endian) + amount, big_endian);
}

/*
 * A static variable or function is referred to as its section plus an offset, and that offset is
 * stored in the instruction or data. It must grow by the distance that the section has moved.
 */
static void move_addend(const struct joiner *joiner, const struct input_section *section,
			struct elf_relocation relocation, uint32_t distance)
{
	uint8_t *place = bytes_of(joiner, section) + relocation.offset;
	bool big_endian = joiner->input->big_endian;

	if (section_is_code(section)) {
		if (*place == (BPF_JMP | BPF_CALL))
			distance /= INSN_SIZE;
		add_to_field(place + offsetof(struct bpf_insn, imm), 4, big_endian, distance);
	} else {
		add_to_field(place, relocation_data_size(relocation), big_endian, distance);
	}
}

/*
 * A jump table's entries are offsets into the section of the code that uses it. They have no
 * relocations, so they are adjusted when a reference to the table is found, and only once.
 */
static void move_jump_table(const struct joiner *joiner, const struct input_section *code,
			    struct elf_relocation relocation)
{
	const struct linker_input *input = joiner->input;
	const uint8_t *insn = (const uint8_t *)code->header.data + relocation.offset;
	uint64_t start = input->symbols[relocation.symbol].elf.value +
			 read_field(insn + offsetof(struct bpf_insn, imm), 4, input->big_endian);
	uint64_t first = start / JUMP_ENTRY_SIZE;
	uint8_t *entries = bytes_of(joiner, joiner->jump_tables);

	if (first >= joiner->jump_tables->header.size / JUMP_ENTRY_SIZE)
		return;
	for (uint64_t i = first; i < first + joiner->table_sizes[first]; i++) {
		if (joiner->moved_entries[i])
			return;
		joiner->moved_entries[i] = true;
		add_to_field(entries + i * JUMP_ENTRY_SIZE, JUMP_ENTRY_SIZE, input->big_endian,
			     code->offset);
	}
}

static int find_jump_tables(struct joiner *joiner, struct arena *arena)
{
	const struct linker_input *input = joiner->input;
	const struct input_section *section = input_section_named(input, ".jumptables");
	size_t count;

	/* Entries that do have relocations move like any other data. */
	if (!section || !section->header.data || section->relocation_count)
		return 0;
	count = section->header.size / JUMP_ENTRY_SIZE;
	joiner->jump_tables = section;
	joiner->moved_entries = arena_new(arena, bool, count);
	joiner->table_sizes = arena_new(arena, uint32_t, count);
	if (!joiner->moved_entries || !joiner->table_sizes)
		return -ENOMEM;
	for (size_t i = 1; i < input->symbol_count; i++) {
		const struct elf_symbol *symbol = &input->symbols[i].elf;
		uint64_t first = symbol->value / JUMP_ENTRY_SIZE;

		if (input_section_of(input, symbol) == section && symbol->size && first < count)
			joiner->table_sizes[first] =
				MIN(symbol->size / JUMP_ENTRY_SIZE, count - first);
	}
	return 0;
}

static void join_relocations(const struct joiner *joiner, const struct input_section *section)
{
	struct elf_new_section *output = &joiner->sections[section->output];
	struct elf_relocation *joined = (struct elf_relocation *)output->relocations;

	for (size_t i = 0; i < section->relocation_count; i++) {
		struct elf_relocation relocation = section->relocations[i];
		const struct input_symbol *symbol = &joiner->input->symbols[relocation.symbol];
		const struct input_section *target = input_section_of(joiner->input, &symbol->elf);

		if (target && symbol->elf.type == STT_SECTION)
			move_addend(joiner, section, relocation, target->offset);
		if (target && target == joiner->jump_tables && section_is_code(section))
			move_jump_table(joiner, section, relocation);
		relocation.offset += section->offset;
		relocation.symbol = symbol->output;
		joined[output->relocation_count++] = relocation;
	}
}

static int join(const struct linker_input *input, struct elf_new_section *sections,
		struct arena *arena)
{
	struct joiner joiner = { .input = input, .sections = sections };

	if (find_jump_tables(&joiner, arena))
		return -ENOMEM;
	for (size_t i = 1; i < input->section_count; i++) {
		const struct input_section *section = &input->sections[i];

		if (section->header.data && !section->repeated)
			memcpy(bytes_of(&joiner, section), section->header.data,
			       section->header.size);
	}
	for (size_t i = 1; i < input->section_count; i++)
		if (input->sections[i].relocation_count && !input->sections[i].repeated)
			join_relocations(&joiner, &input->sections[i]);
	return 0;
}

static int make_room(struct elf_new_section *section, const struct output_section *planned,
		     struct arena *arena)
{
	section->header = planned->header;
	if (planned->header.type == SHT_NOBITS)
		return 0;
	section->header.data = arena_alloc(arena, planned->header.size, 1);
	section->relocations = arena_new(arena, struct elf_relocation, planned->relocation_count);
	return section->header.data && section->relocations ? 0 : -ENOMEM;
}

int linker_contents(const struct linker_plan *plan, struct elf_new_section *sections,
		    struct arena *arena, struct diag *diag)
{
	for (size_t i = 1; i < plan->sections.count; i++)
		if (make_room(&sections[i], &plan->sections.items[i], arena))
			return diag_no_memory(diag);
	vector_for_each(input, &plan->inputs)
		if (join(*input, sections, arena))
			return diag_no_memory(diag);
	return 0;
}

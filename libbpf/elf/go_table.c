/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads Go's "pclntab". A header is followed by the function names and by an index. Each pair in
 * the index has a function's address and the offset of its record. A final address marks the end of
 * the last function.
 */
#include "elf/go_table.h"

#include <bpf/libbpf.h>

#include "base/hash.h"
#include "elf/code.h"

enum { HEADER_SIZE = 8, NAME_LIMIT = 4096, STEPS_LIMIT = 1 << 20 };
enum { FLAG_OUTERMOST = 1, FLAG_SWITCHES_STACK = 2, FLAG_ASSEMBLY = 4 };

/* The index of the word in the runtime's `moduledata` that has the start address of the code. */
enum { MODULE_TEXT_WORD = 22 };

/*
 * The table's layout in each version of Go. Word 0 is the first after the fixed header, and has the
 * number of functions.
 */
static const struct layout {
	uint32_t magic;
	/* The word with the base of 32-bit addresses; 0 if addresses are absolute. */
	uint8_t text_word;
	/* The words with the offsets of the names and of the index; 0 in the oldest layout. */
	uint8_t names_word, index_word;
	/* Where a record's kind and flags are, counted from its name field; or 0. */
	uint8_t kind_offset;
} layouts[] = {
	{ 0xfffffffb, 0, 0, 0, 0 }, /* Go 1.2 */
	{ 0xfffffffa, 0, 2, 6, 32 }, /* 1.16 */
	{ 0xfffffff0, 2, 3, 7, 32 }, /* 1.18 */
	{ 0xfffffff1, 2, 3, 7, 36 }, /* 1.20 */
};

struct go_table {
	const struct layout *layout;
	size_t word_size, field_size;
	uint64_t count;
	uint8_t instruction_size;
	struct cursor index, records, names, steps;
};

struct record {
	const char *name;
	uint32_t frame_sizes; /* the offset of its table of frame sizes (see value_at()), or 0 */
	uint8_t kind, flags;
};

static struct cursor skipping(struct cursor cursor, uint64_t size)
{
	cursor_take(&cursor, size);
	return cursor;
}

static uint64_t header_word(const struct go_table *table, struct cursor bytes, size_t index)
{
	cursor_take(&bytes, HEADER_SIZE + index * table->word_size);
	return cursor_word(&bytes, table->word_size);
}

static struct cursor part_at(const struct go_table *table, struct cursor bytes, size_t word)
{
	return skipping(bytes, word ? header_word(table, bytes, word) : 0);
}

static uint64_t index_field(const struct go_table *table, size_t number)
{
	struct cursor field = skipping(table->index, (uint64_t)number * table->field_size);

	return cursor_word(&field, table->field_size);
}

/* Returns whether `bytes` start with a table. */
static bool read_header(struct go_table *table, struct cursor bytes)
{
	struct cursor header = bytes, first;
	uint32_t magic = cursor_u32(&header);

	table->layout = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++)
		if (layouts[i].magic == magic)
			table->layout = &layouts[i];
	if (!table->layout || cursor_u16(&header))
		return false;
	table->instruction_size = cursor_u8(&header);
	if (!table->instruction_size || cursor_u8(&header) != table->word_size)
		return false;
	table->count = cursor_word(&header, table->word_size);
	table->field_size = table->layout->text_word ? sizeof(uint32_t) : table->word_size;
	table->names = part_at(table, bytes, table->layout->names_word);
	table->steps = part_at(table, bytes, MAX(table->layout->index_word, 1) - 1);
	table->records = part_at(table, bytes, table->layout->index_word);
	table->index = table->layout->index_word ? table->records : header;
	/*
	 * A record repeats its function's address. Checking that rules out other data that happens
	 * to look like a header.
	 */
	first = skipping(table->records, index_field(table, 1));
	return table->count && table->count <= table->index.left / (2 * table->field_size) &&
	       cursor_word(&first, table->field_size) == index_field(table, 0) && !first.overrun;
}

/*
 * Returns the table's address, or 0. In a PIE that the system's linker made, the table has no
 * section of its own and must be searched for in .data.rel.ro.
 */
static uint64_t find_table(const struct elf_file *file, struct go_table *table)
{
	const struct elf_section *section =
		elf_section_named(file, ".gopclntab")
			?: elf_section_named(file, ".data.rel.ro.gopclntab")
				   ?: elf_section_named(file, ".data.rel.ro");
	struct cursor bytes = elf_section_cursor(file, section, 0);

	table->word_size = elf_word_size(file);
	for (; bytes.left; cursor_take(&bytes, table->word_size))
		if (read_header(table, bytes))
			return section->address + section->size - bytes.left;
	return 0;
}

static uint64_t pointer_at(const struct binary *binary, uint64_t address)
{
	size_t word = elf_word_size(&binary->elf);
	struct cursor bytes = binary_bytes_at(binary, address, word);
	uint64_t value = cursor_word(&bytes, word);
	struct relocated_pointer pointer;

	if (value)
		return value;
	for (bytes = binary_relocated_pointers(binary);
	     binary_next_pointer(binary, &bytes, &pointer);)
		if (pointer.address == address)
			return pointer.value;
	return 0;
}

/*
 * Returns the base of the table's code addresses. Since Go 1.26 the header has 0 there, so it is
 * read from `moduledata`, which has a section of its own.
 */
static uint64_t text_address(const struct binary *binary, const struct go_table *table,
			     uint64_t address)
{
	const struct elf_section *module = elf_section_named(&binary->elf, ".go.module");

	if (module)
		return pointer_at(binary, module->address + MODULE_TEXT_WORD * table->word_size);
	return pointer_at(binary,
			  address + HEADER_SIZE + table->layout->text_word * table->word_size);
}

static struct record record_of(const struct go_table *table, size_t function)
{
	struct cursor fields = skipping(table->records, index_field(table, 2 * function + 1));
	struct cursor name, kind;
	struct record record = {};

	cursor_take(&fields, table->field_size);
	kind = skipping(fields, table->layout->kind_offset);
	name = skipping(table->names, cursor_u32(&fields));
	name.left = MIN(name.left, (size_t)NAME_LIMIT);
	record.name = cursor_string(&name);
	cursor_take(&fields,
		    2 * sizeof(uint32_t)); /* the argument size and the deferreturn offset */
	record.frame_sizes = cursor_u32(&fields);
	if (table->layout->kind_offset) {
		record.kind = cursor_u8(&kind);
		record.flags = cursor_u8(&kind);
	}
	return record;
}

/*
 * Calls between Go and assembly go through a wrapper, which has the same name as the function in
 * this table. A probe on both would count each call twice. So do as the symbol table does, and add
 * ".abi0" to the one that takes its arguments on the stack. The number of the wrapper kind varies
 * with the version of Go, but it is always the highest.
 */
static int mark_stack_conventions(const struct go_table *table, struct elf_symbol *functions,
				  struct arena *arena)
{
	scoped(name_table_free) struct name_table wrappers = {};
	uint8_t wrapper = 1;

	for (size_t i = 0; i < table->count; i++)
		wrapper = MAX(wrapper, record_of(table, i).kind);
	for (size_t i = 0; i < table->count; i++)
		if (record_of(table, i).kind == wrapper &&
		    name_table_add(&wrappers, functions[i].name, i))
			return -ENOMEM;
	for (size_t i = 0; i < table->count; i++) {
		struct record record = record_of(table, i);
		uint32_t *twin = name_table_find(&wrappers, record.name);
		size_t marked;

		/* The instances of a generic function share a name too. */
		if (!twin || *twin == UINT32_MAX || record.kind == wrapper ||
		    strchr(record.name, '['))
			continue;
		marked = record.flags & FLAG_ASSEMBLY ? i : *twin;
		*twin = UINT32_MAX;
		functions[marked].name = arena_printf(arena, "%s.abi0", record.name);
		if (!functions[marked].name)
			return -ENOMEM;
	}
	return 0;
}

int go_table_read(struct binary *binary, elf_symbol_list *functions, struct diag *diag)
{
	struct go_table table;
	uint64_t address = find_table(&binary->elf, &table), text = 0;
	struct elf_symbol *added;

	if (address && table.layout->text_word)
		text = text_address(binary, &table, address);
	if (!address || (table.layout->text_word && !text))
		return diag_fail(diag, -LIBBPF_ERRNO__FORMAT,
				 "Go's function table is damaged, or of an unknown version");
	added = vector_extend(functions, table.count);
	if (!added)
		return diag_no_memory(diag);
	for (size_t i = 0; i < table.count; i++) {
		uint64_t start = index_field(&table, 2 * i), end = index_field(&table, 2 * i + 2);

		added[i] = (struct elf_symbol){ .name = record_of(&table, i).name,
						.value = text + start,
						.size = end > start ? end - start : 0,
						.section = SHN_ABS,
						.type = STT_FUNC };
	}
	return mark_stack_conventions(&table, added, &binary->elf.arena) ? diag_no_memory(diag) : 0;
}

struct go_frames {
	struct go_table table;
	uint64_t text;
};

int go_frames_open(struct binary *binary, struct go_frames **frames, struct diag *diag)
{
	struct go_frames found = {};
	uint64_t address = binary_is_go(binary) ? find_table(&binary->elf, &found.table) : 0;

	if (address && found.table.layout->text_word)
		found.text = text_address(binary, &found.table, address);
	if (!found.text)
		return 0;
	*frames = arena_copy(&binary->elf.arena, &found, sizeof(found));
	return *frames ? 0 : diag_no_memory(diag);
}

/*
 * Decodes one of Go's "pcvalue" tables up to `distance` bytes into the function. Each step has a
 * change of the value, with its sign in the lowest bit, and the number of instructions for which
 * the new value holds.
 */
static bool value_at(const struct go_table *table, uint32_t start, uint64_t distance,
		     int32_t *result)
{
	struct cursor steps = skipping(table->steps, start);
	uint32_t value = UINT32_MAX;
	uint64_t reach = 0;

	steps.left = MIN(steps.left, (size_t)STEPS_LIMIT);
	while (reach <= distance) {
		uint32_t change = cursor_uleb128(&steps);

		if (steps.overrun || (!change && reach))
			return false;
		value += change & 1 ? ~(change >> 1) : change >> 1;
		reach += (uint32_t)cursor_uleb128(&steps) * (uint64_t)table->instruction_size;
	}
	*result = (int32_t)value;
	return value < INT32_MAX / 2;
}

bool go_frame_at(const struct go_frames *frames, uint64_t address, struct go_frame *frame)
{
	const struct go_table *table = &frames->table;
	uint64_t offset = address - frames->text;
	size_t after = PARTITION_POINT(i, table->count, index_field(table, 2 * i) <= offset);
	struct record record;

	if (!after || offset >= index_field(table, 2 * after))
		return false;
	record = record_of(table, after - 1);
	frame->is_outermost = record.flags & FLAG_OUTERMOST;
	frame->switches_stack = record.flags & FLAG_SWITCHES_STACK;
	return record.frame_sizes &&
	       value_at(table, record.frame_sizes, offset - index_field(table, 2 * (after - 1)),
			&frame->size);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds cold parts by their place in the unwind table, by their names or in DWARF. */
#include "symbols/cold_parts.h"

#include "elf/unwind_entries.h"

static bool is_cold(const struct code_symbol *symbol)
{
	size_t length;

	return symbol && symbol_role(symbol->name, &length) == ROLE_NO_ENTRY;
}

bool is_cold_part(const struct image *image, uint64_t address)
{
	return is_cold(image_symbol_at(image, address));
}

static int index_cold_symbols(struct image *image, struct diag *diag)
{
	if (image->has_cold_symbols)
		return 0;
	image->cold_symbols.count = 0;
	vector_for_each(symbol, &image->symbols)
		if (is_cold(symbol) && vector_push(&image->cold_symbols, *symbol))
			return diag_no_memory(diag);
	image->has_cold_symbols = true;
	return 0;
}

static size_t earlier_namesakes(const struct image *image, const struct code_symbol *symbol)
{
	size_t count = 0;

	for (const struct code_symbol *other = image->symbols.items; other < symbol; other++)
		count += !strcmp(other->name, symbol->name);
	return count;
}

/* Static functions can share a name. Their cold parts are then in the same order as they are. */
static int find_by_name(struct image *image, const struct code_symbol *hot, struct code_range *cold,
			struct diag *diag)
{
	size_t length = strlen(hot->name), found = 0;

	if (index_cold_symbols(image, diag))
		return diag->code;
	vector_for_each(symbol, &image->cold_symbols) {
		if (strncmp(symbol->name, hot->name, length) != 0 || symbol->name[length] != '.')
			continue;
		if (found && found > earlier_namesakes(image, hot))
			break;
		*cold = (struct code_range){ symbol->address, symbol->size };
		found++;
	}
	return cold->size ? COLD_NAMED : COLD_NONE;
}

int cold_part_find(struct image *image, struct code_range hot, struct code_range *cold,
		   struct diag *diag)
{
	const struct code_symbol *symbol = image_symbol_at(image, hot.start);

	*cold = (struct code_range){};
	if (binary_index_unwind_entries(&image->binary, diag))
		return diag->code;
	if (!binary_next_unwind_range(&image->binary, hot.start, cold))
		return symbol ? find_by_name(image, symbol, cold, diag) : COLD_NONE;
	symbol = image_symbol_at(image, cold->start);
	if (symbol)
		return is_cold(symbol) ? COLD_NAMED : COLD_NONE;
	return cold->start < hot.start ? COLD_LIKELY : COLD_UNLIKELY;
}

struct part_reader {
	struct function_parts *parts;
	int err;
};

static void add_part(uint64_t start, uint64_t end, void *context)
{
	struct part_reader *reader = context;

	if (end > start && !reader->err)
		reader->err = vector_push(&reader->parts->ranges,
					  (struct code_range){ start, end - start });
}

static bool lie_apart_and_include(const struct function_parts *parts, struct code_range wanted)
{
	bool has_it = false;

	vector_for_each(range, &parts->ranges) {
		if (range > parts->ranges.items && code_range_holds(range[-1], range->start))
			return false;
		has_it |= range->start == wanted.start;
	}
	return has_it;
}

int function_parts_find(struct function_parts *parts, const struct image *image,
			struct code_range part, const struct dwarf_site *site)
{
	struct part_reader reader = { .parts = parts };

	parts->ranges.count = 0;
	if (image->kind == IMAGE_USER && part.size && site->frame.words[0]) {
		debug_for_each_range(&(struct dwarf_site){ .scope = site->frame }, add_part,
				     &reader);
		parts->entry = debug_frame_entry(image->debug, site);
	}
	vector_sort(&parts->ranges, compare_u64);
	if (reader.err || (parts->ranges.count > 1 && lie_apart_and_include(parts, part)))
		return reader.err;
	parts->ranges.count = 0;
	parts->entry = part.start;
	return vector_push(&parts->ranges, part);
}

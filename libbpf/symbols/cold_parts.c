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

/* Static functions can share a name. Their cold parts are then in the same order as they are. */
static bool find_by_name(const struct image *image, const struct code_symbol *hot,
			 struct code_range *cold)
{
	size_t length = strlen(hot->name), namesakes = 0;

	for (const struct code_symbol *other = image->symbols.items; other < hot; other++)
		namesakes += !strcmp(other->name, hot->name);
	vector_for_each(symbol, &image->symbols) {
		if (strncmp(symbol->name, hot->name, length) != 0 || symbol->name[length] != '.' ||
		    !is_cold(symbol))
			continue;
		*cold = (struct code_range){ symbol->address, symbol->size };
		if (!namesakes--)
			break;
	}
	return cold->size;
}

int cold_part_guess(struct image *image, struct code_range hot, struct code_range *cold,
		    struct diag *diag)
{
	const struct code_symbol *symbol = image_symbol_at(image, hot.start);

	*cold = (struct code_range){};
	if (!binary_next_unwind_range(&image->binary, hot.start, cold))
		return symbol && find_by_name(image, symbol, cold);
	symbol = image_symbol_at(image, cold->start);
	if (symbol)
		return is_cold(symbol);
	/* Most linkers put cold code first. And no function starts with its frame set up. */
	return cold->start < hot.start ? 1 : image_has_frame_at(image, cold->start, diag);
}

static void add_part(uint64_t start, uint64_t end, void *context)
{
	struct function_parts *parts = context;

	if (parts->count < ARRAY_SIZE(parts->items))
		parts->items[parts->count] = (struct code_range){ start, end - start };
	parts->count += end > start;
}

struct function_parts function_parts_of(struct code_range part, const struct dwarf_site *site)
{
	struct function_parts parts = {};
	struct code_range *low = &parts.items[0], *high = &parts.items[1];

	if (site->frame.words[0])
		debug_for_each_range(&(struct dwarf_site){ .scope = site->frame }, add_part,
				     &parts);
	parts.entry = low->start;
	sort_items(parts.items, ARRAY_SIZE(parts.items), sizeof(*parts.items), compare_u64);
	if (parts.count == ARRAY_SIZE(parts.items) && part.size &&
	    (low->start == part.start || high->start == part.start) &&
	    high->start - low->start >= low->size)
		return parts;
	return (struct function_parts){ { part }, 1, part.start };
}

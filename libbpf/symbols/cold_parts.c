/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds cold parts by their place in the unwind table, or by their names. */
#include "symbols/cold_parts.h"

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

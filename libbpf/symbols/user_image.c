/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Opens a user program or library as an image: finds the file, opens its DWARF if that is wanted,
 * and collects the functions of all its symbol tables.
 */
#include "base/text.h"
#include "elf/code.h"
#include "elf/debug_sections.h"
#include "elf/functions.h"
#include "elf/search.h"
#include "symbols/image.h"

struct opening {
	struct catalog *catalog;
	struct image *image;
	VECTOR(struct code_symbol) followed; /* the indirect functions whose code was found */
};

static void opening_release(struct opening *opening)
{
	vector_free(&opening->followed);
}

static bool is_expected(const struct opening *opening, const char *name)
{
	struct name_pattern pattern;

	vector_for_each(expected, &opening->catalog->expected) {
		if (!image_may_hold(opening->image, expected))
			continue;
		name_pattern_init(&pattern, expected->pattern);
		if (image_symbol_matches(opening->image, &pattern, name))
			return true;
	}
	return false;
}

/*
 * An indirect function's own code is only a resolver that runs once, so find the implementation
 * that it chooses.
 */
static int follow_indirect(struct opening *opening, const struct binary_function *function,
			   struct code_symbol *symbol)
{
	struct diag *diag = opening->catalog->diag;
	struct binary *binary = &opening->image->binary;
	uint64_t offset;
	int err;

	/*
	 * dlsym() cannot find an alias that is not exported, so reuse the result of another name
	 * for the same resolver.
	 */
	vector_for_each(known, &opening->followed)
		if (known->address == symbol->address)
			symbol->chosen = known->chosen;
	if (symbol->chosen)
		return 0;
	err = binary_resolve_indirect(binary, function, &offset, diag);
	if (is_shortage(err))
		return err;
	if (err) {
		symbol->obstacle = arena_strdup(&opening->catalog->arena, diag_reason(diag).text);
		return symbol->obstacle ? 0 : diag_no_memory(diag);
	}
	symbol->chosen = binary_address_at(binary, offset);
	return vector_push(&opening->followed, *symbol) ? diag_no_memory(diag) : 0;
}

static int add_function(const struct binary_function *function, void *context)
{
	struct opening *opening = context;
	struct catalog *catalog = opening->catalog;
	struct code_symbol symbol = { function->name, function->address, .size = function->size };

	if (function->name[function->name_length])
		symbol.name = arena_copy(&catalog->arena, function->name, function->name_length);
	if (!symbol.name)
		return diag_no_memory(catalog->diag);
	/*
	 * Go 1.17 has no flag for the register convention. Only symbols with this suffix show that
	 * it is in use.
	 */
	opening->image->has_go_registers |= opening->image->is_go && strstr(symbol.name, ".abi0");
	if (function->indirect && is_expected(opening, symbol.name) &&
	    follow_indirect(opening, function, &symbol))
		return catalog->diag->code;
	return vector_push(&opening->image->symbols, symbol) ? diag_no_memory(catalog->diag) : 0;
}

static int open_debug(struct catalog *catalog, struct image *image)
{
	struct binary *binary = &image->binary;
	bool is_refused;
	int err;

	if (elf_has_dwarf(&binary->elf))
		return image_open_debug(catalog, image, &binary->elf, &binary->elf,
					binary->location.name);
	err = debug_file_open(&binary->debug, &binary->elf, catalog->diag);
	if (err && err != -ENOENT)
		return err;
	if (!err && elf_has_dwarf(&binary->debug.elf))
		return image_open_debug(catalog, image, &binary->debug.elf, &binary->elf,
					binary->debug.path);
	is_refused = err && binary->debug.is_refused;
	image->debug_absence =
		arena_printf(&catalog->arena,
			     "'%s' has no DWARF%s%s; build it with -g or install its debug package",
			     binary->location.name, is_refused ? ", and " : "",
			     is_refused ? binary->debug.absence : "");
	return image->debug_absence ? 0 : diag_no_memory(catalog->diag);
}

int user_image_open(struct catalog *catalog, struct image *image)
{
	scoped(opening_release) struct opening opening = { catalog, .image = image };
	struct binary *binary = &image->binary;
	struct diag *diag = catalog->diag;
	char path[PATH_MAX];

	if (image->pid ? path_search_in_process(image->name, image->pid, path, diag)
		       : path_search_for_program(image->name, catalog->lookup_program, path, diag))
		return diag->code;
	if (binary_open(binary, path, diag))
		return diag->code;
	image->is_go = binary_is_go(binary);
	image->has_go_registers = binary_is_recent_go(binary);
	binary->skips_indirect_warning = catalog->only_lists;
	binary->debug.progress = catalog->progress;
	binary->debug.progress.cannot_wait |= !image->wants_debug;
	image->architecture =
		architecture_of_program(binary->elf.header.e_machine, binary->elf.is_64_bit);
	if (image->wants_debug && open_debug(catalog, image))
		return diag->code;
	for (enum symbol_source source = 0; source < SYMBOL_SOURCE_COUNT; source++)
		if (binary_for_each_part(binary, source, add_function, &opening, diag))
			return diag->code;
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Opens vmlinux or a module as an image: from its debug file if there is one, else from kallsyms.
 */
#include <stdio.h>

#include "base/file.h"
#include "base/text.h"
#include "elf/functions.h"
#include "kernel/traceable.h"
#include "symbols/image.h"

#define TEXT_START "_stext"
#define INIT_START "_sinittext"
#define INIT_END "_einittext"
#define KEYS_START "__start___jump_table"
#define KEYS_END "__stop___jump_table"

/*
 * The base of the made-up addresses that code gets when the kernel hides the real ones. Nothing can
 * be read there.
 */
#define NOWHERE UINT64_C(0x4000000000000000)

enum { SYMBOL_NAME_SIZE = 512, FUNCTION_SPACING = 4096 };

struct symbol_filter {
	struct catalog *catalog;
	VECTOR(const char *) patterns, globs;
	struct name_table names;
	/* The first name at the current address. ftrace knows a function only by that one. */
	char first_name[SYMBOL_NAME_SIZE];
	uint64_t first_address;
};

static void symbol_filter_free(struct symbol_filter *filter)
{
	vector_free(&filter->patterns);
	vector_free(&filter->globs);
	name_table_free(&filter->names);
}

static bool is_wanted(const struct symbol_filter *filter, const struct kernel_symbol *symbol)
{
	size_t length;

	vector_for_each(glob, &filter->globs)
		if (symbol_matches(*glob, symbol->name))
			return true;
	if (name_table_find_n(&filter->names, symbol->name, symbol->name_length))
		return true;
	return memchr(symbol->name, '.', symbol->name_length) &&
	       symbol_role(symbol->name, &length) &&
	       name_table_find_n(&filter->names, symbol->name, length);
}

static int keep(struct catalog *catalog, const char *name, const struct kernel_symbol *symbol)
{
	struct running_symbol kept = { arena_strdup(&catalog->arena, name),
				       arena_strdup(&catalog->arena, symbol->module ?: "vmlinux"),
				       symbol->address, symbol->type == 't' };

	if (!kept.name || !kept.module || vector_push(&catalog->running.matches, kept))
		return diag_no_memory(catalog->diag);
	return 0;
}

static int filter_symbol(const struct kernel_symbol *symbol, void *context)
{
	struct symbol_filter *filter = context;
	struct running_symbols *running = &filter->catalog->running;
	bool is_alias = symbol->address && symbol->address == filter->first_address;

	if (!kernel_symbol_is_code(symbol->type) || text_starts_with(symbol->name, "__pfx_"))
		return 0;
	if (text_equal(symbol->name, TEXT_START))
		running->text_start = symbol->address;
	else if (text_equal(symbol->name, INIT_START))
		running->init_start = symbol->address;
	else if (text_equal(symbol->name, INIT_END))
		running->init_end = symbol->address;
	if (!is_alias) {
		text_copy(filter->first_name, sizeof(filter->first_name), symbol->name);
		filter->first_address = symbol->address;
	}
	if (!is_wanted(filter, symbol) ||
	    (symbol->module && kernel_module_is_generated(symbol->module)))
		return 0;
	if (is_alias && keep(filter->catalog, filter->first_name, symbol))
		return -ENOMEM;
	return keep(filter->catalog, symbol->name, symbol);
}

static int add_pattern(struct symbol_filter *filter, const char *pattern)
{
	if (vector_push(&filter->patterns, pattern))
		return -ENOMEM;
	if (is_glob(pattern))
		return vector_push(&filter->globs, pattern);
	/*
	 * The sieve searches the kernel's BTF anyway. Announce the function, so that the same pass
	 * finds its prototype.
	 */
	return name_table_add(&filter->names, pattern, 0)
		       ?: kernel_types_expect(filter->catalog->types, pattern, BTF_KIND_FUNC);
}

int running_symbols_visit(struct catalog *catalog, const struct symbol_sieve *sieve)
{
	int sifted = kallsyms_sift(sieve, catalog->types, catalog->diag);

	if (sifted)
		return MIN(sifted, 0);
	return kallsyms_for_each(KALLSYMS_PATH, sieve->visit, sieve->context, catalog->diag);
}

int running_symbols_read(struct catalog *catalog)
{
	static const char *const landmarks[] = { TEXT_START, INIT_START, INIT_END };
	scoped(symbol_filter_free) struct symbol_filter filter = { .catalog = catalog };
	int err;

	if (catalog->running.is_read || catalog->offline)
		return 0;
	err = vector_append(&filter.patterns, landmarks, ARRAY_SIZE(landmarks));
	vector_for_each(expected, &catalog->expected)
		if (!err && !expected->program)
			err = add_pattern(&filter, expected->pattern);
	if (err)
		return diag_no_memory(catalog->diag);
	catalog->running.matches.count = 0;
	err = running_symbols_visit(catalog, &(struct symbol_sieve){ filter.patterns.items,
								     filter.patterns.count,
								     filter_symbol, &filter });
	catalog->running.is_read = !err;
	return err;
}

static int add_running_symbols(struct catalog *catalog, struct image *image)
{
	const struct running_symbols *running = &catalog->running;

	vector_for_each(match, &running->matches) {
		struct code_symbol symbol = { match->name, .address = match->address,
					      .is_static = match->is_static };

		if (!text_equal(match->module, image->name))
			continue;
		if (image->is_unplaced)
			symbol.address = NOWHERE + image->symbols.count * FUNCTION_SPACING;
		else if (running->init_start <= match->address &&
			 match->address < running->init_end)
			symbol.obstacle = SKIP_INIT;
		if (vector_push(&image->symbols, symbol))
			return diag_no_memory(catalog->diag);
	}
	return 0;
}

/*
 * A module's file has no addresses, because the kernel chooses one for each section when it loads
 * the module. Read them from sysfs.
 */
static int place_sections(struct catalog *catalog, struct image *image)
{
	uint64_t unplaced = NOWHERE;

	for (size_t i = 1; i < image->file.section_count; i++) {
		struct elf_section *section = &image->file.sections[i];
		char path[PATH_MAX], text[32];
		ssize_t length;

		if (!(section->flags & SHF_ALLOC))
			continue;
		snprintf(path, sizeof(path), "/sys/module/%s/sections/%s", image->name,
			 section->name);
		length = image->is_unplaced ? 0 : file_read_text(path, text, sizeof(text));
		if (is_shortage((int)length))
			return diag_system(catalog->diag, (int)length, "cannot read %s", path);
		section->address = length > 0 ? strtoull(text, NULL, 16) : 0;
		/*
		 * Init sections are freed, and their memory may be reused, so they get made-up
		 * addresses too.
		 */
		if (section->address && !text_starts_with(section->name, ".init"))
			continue;
		image->is_unplaced |= text_equal(section->name, ".text") && section->size;
		section->address = unplaced;
		unplaced += round_up(section->size + 1, FUNCTION_SPACING);
	}
	return 0;
}

static int add_file_symbols(struct catalog *catalog, struct image *image)
{
	const struct elf_file *file = &image->file;
	const struct elf_section *table = elf_section_of_type(file, SHT_SYMTAB);
	size_t count = table ? elf_symbol_count(file, table) : 0;
	uint64_t keys_end = 0;

	for (size_t i = 1; i < count; i++) {
		const struct elf_section *section;
		struct code_symbol function;
		struct elf_symbol symbol;

		if (elf_symbol_at(file, table, i, &symbol, catalog->diag))
			return catalog->diag->code;
		if (!image->is_unplaced && text_equal(symbol.name, TEXT_START))
			image->slide = catalog->running.text_start - symbol.value;
		if (text_equal(symbol.name, KEYS_START))
			image->static_keys.start = symbol.value;
		else if (text_equal(symbol.name, KEYS_END))
			keys_end = symbol.value;
		if ((symbol.type != STT_FUNC && !symbol_is_untyped_part(&symbol)) ||
		    !symbol.section || symbol.section >= file->section_count ||
		    text_starts_with(symbol.name, "__pfx_"))
			continue;
		section = &file->sections[symbol.section];
		function = (struct code_symbol){ symbol.name, symbol.value, .size = symbol.size,
						 .is_static = symbol.binding == STB_LOCAL };
		if (file->header.e_type == ET_REL)
			function.address += section->address;
		if (text_starts_with(section->name, ".init") ||
		    (image->kind == IMAGE_KERNEL && text_starts_with(section->name, ".exit")))
			function.obstacle = SKIP_INIT;
		if (vector_push(&image->symbols, function))
			return diag_no_memory(catalog->diag);
	}
	image->static_keys.size = keys_end - image->static_keys.start;
	return 0;
}

int kernel_image_open(struct catalog *catalog, struct image *image)
{
	struct elf_file *file = &image->file;
	char path[PATH_MAX];

	image->architecture = architecture_of_host();
	if (image->wants_debug && kernel_debug_file_open(catalog, image, path))
		return catalog->diag->code;
	if (running_symbols_read(catalog))
		return catalog->diag->code;
	image->is_unplaced = !catalog->running.text_start;
	if (file->image_size && file->header.e_type == ET_REL && place_sections(catalog, image))
		return catalog->diag->code;
	if (file->image_size && image_open_debug(catalog, image, file, file, path))
		return catalog->diag->code;
	if (!image->debug)
		return add_running_symbols(catalog, image);
	image->architecture = architecture_of_elf(file->header.e_machine, file->is_64_bit);
	return add_file_symbols(catalog, image);
}

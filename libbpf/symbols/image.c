/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The parts of an image that are the same for the kernel and for programs: interpreting symbol
 * names, matching them against patterns, and opening DWARF.
 */
#include "symbols/image.h"

#include "base/text.h"
#include "symbols/cold_parts.h"

/* What compilers append to a function's name, after a dot. */
static const struct {
	char word[12];
	uint8_t role;
} suffixes[] = {
	{ "isra", ROLE_CLONE },	       { "constprop", ROLE_CLONE }, { "llvm", ROLE_CLONE },
	{ "lto_priv", ROLE_CLONE },    { "__uniq", ROLE_CLONE },    { "localalias", ROLE_CLONE },
	{ "specialized", ROLE_CLONE }, { "argprom", ROLE_CLONE },   { "argelim", ROLE_CLONE },
	{ "part", ROLE_PART },	       { "cold", ROLE_NO_ENTRY },   { "resolver", ROLE_NO_ENTRY },
	{ "__part", ROLE_NO_ENTRY },   { "eh", ROLE_NO_ENTRY },
};

/* Go's names contain dots too, so only known suffixes count. */
static enum symbol_role role_of_suffix(const char *suffix)
{
	size_t length = strcspn(suffix, ".");

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (strlen(suffixes[i].word) == length && !memcmp(suffixes[i].word, suffix, length))
			return suffixes[i].role;
	return ROLE_FUNCTION;
}

enum symbol_role symbol_role(const char *name, size_t *length)
{
	enum symbol_role role = ROLE_FUNCTION;

	*length = strlen(name);
	if (text_starts_with(name, "__pfx_") || text_starts_with(name, "__cfi_"))
		return ROLE_NO_ENTRY;
	for (const char *dot = name; (dot = strchr(dot, '.')); dot++) {
		enum symbol_role found = role_of_suffix(dot + 1);

		if (found && !role)
			*length = dot - name;
		role = MAX(role, found);
	}
	return role;
}

bool symbol_matches(const char *pattern, const char *name)
{
	char function[512];
	size_t length;

	if (*pattern != *name && *pattern != '*' && *pattern != '?')
		return false;
	if (text_equal(pattern, name))
		return true;
	if (symbol_role(name, &length) == ROLE_NO_ENTRY)
		return false;
	if (!name[length] || strchr(pattern, '.'))
		return glob_matches(pattern, name);
	text_copy_n(function, sizeof(function), name, length);
	return glob_matches(pattern, function);
}

/* Go may call a function "cold", or a type "resolver". But its program can contain C too. */
static bool only_looks_like_a_part(const struct image *image, const char *name)
{
	size_t length;

	if (!image->is_go || symbol_role(name, &length) != ROLE_NO_ENTRY)
		return false;
	if (text_ends_with(name, ".cold"))
		vector_for_each(whole, &image->symbols)
			if (!strncmp(whole->name, name, length) && !whole->name[length])
				return false;
	return true;
}

int image_symbol_matches(struct image *image, const struct name_pattern *pattern, const char *name)
{
	struct source_name source;
	size_t length;
	int found;

	if (image->kind != IMAGE_USER || is_mangled(pattern->text))
		return symbol_matches(pattern->text, name);
	if (!is_mangled(name))
		return pattern->is_plain && !strchr(name, '[') &&
				       !only_looks_like_a_part(image, name)
			       ? symbol_matches(pattern->text, name)
			       : name_matches(pattern, name, strlen(name));
	/* Skip thunks and other generated helpers (_ZT), which are not functions of the source. */
	if (!strstr(name, pattern->word) || text_starts_with(name, "_ZT") ||
	    symbol_role(name, &length) == ROLE_NO_ENTRY)
		return 0;
	found = demangle(&image->demangler, name, length, &source);
	if (found <= 0)
		return found ?: symbol_matches(pattern->text, name);
	return name_matches(pattern, source.text, source.length);
}

const char *image_source_name(struct catalog *catalog, struct image *image,
			      const struct code_symbol *symbol)
{
	struct code_symbol *own = &image->symbols.items[symbol - image->symbols.items];
	struct source_name name;
	size_t length;
	int found;

	if (own->source_name)
		return own->source_name;
	symbol_role(symbol->name, &length);
	found = demangle(&image->demangler, symbol->name, length, &name);
	if (found > 0)
		own->source_name = arena_printf(&catalog->arena, "%.*s%s", (int)name.length,
						name.text, symbol->name + length);
	else if (!found)
		own->source_name = symbol->name;
	return own->source_name;
}

const struct code_symbol *image_symbol_at(const struct image *image, uint64_t address)
{
	const struct code_symbol *symbols = image->symbols.items;
	size_t after = PARTITION_POINT(i, image->symbols.count, symbols[i].address <= address);

	if (!after || address - symbols[after - 1].address >= MAX(symbols[after - 1].size, 1))
		return NULL;
	return &symbols[after - 1];
}

const char *image_debug_absence(const struct image *image, uint64_t address)
{
	return image->debug ? debug_missing_part(image->debug, address) : image->debug_absence;
}

int image_has_frame_at(struct image *image, uint64_t address, struct diag *diag)
{
	if (image->kind != IMAGE_USER || !image->architecture || !image->architecture->calls)
		return 0;
	return frame_is_in_use(&image->frames, &image->binary.elf, image->architecture->calls,
			       address, diag);
}

bool image_may_hold(const struct image *image, const struct expected_function *function)
{
	if (image->kind != IMAGE_USER)
		return !function->program;
	return function->program && text_equal(function->program, image->name);
}

static bool lies_in_cold_part(const void *image, uint64_t address)
{
	return is_cold_part(image, address);
}

int image_open_debug(struct catalog *catalog, struct image *image, struct elf_file *file,
		     struct elf_file *program, const char *path)
{
	struct diag *diag = catalog->diag;
	int err = debug_info_open(file, program, &catalog->progress, &image->debug, diag);

	if (err)
		diag_within(diag, "%s", path);
	if (err && (is_shortage(err) || err == -ECANCELED || image->vmlinux))
		return err;
	if (err) {
		image->debug_absence = arena_strdup(&catalog->arena, diag_message(diag).text);
		return image->debug_absence ? 0 : diag_no_memory(diag);
	}
	debug_use_cold_test(image->debug, lies_in_cold_part, image);
	vector_for_each(expected, &catalog->expected)
		if (image_may_hold(image, expected) &&
		    debug_expect(image->debug, expected->pattern))
			return diag_no_memory(diag);
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* What images of every kind share: their cache, their symbols' meaning, and opening DWARF. */
#include "probe/image.h"

#include "base/text.h"

/* What compilers append to a function's name, after a dot. */
static const struct {
	char word[12];
	uint8_t role;
} suffixes[] = {
	{ "isra", ROLE_CLONE },	       { "constprop", ROLE_CLONE }, { "llvm", ROLE_CLONE },
	{ "lto_priv", ROLE_CLONE },    { "__uniq", ROLE_CLONE },    { "localalias", ROLE_CLONE },
	{ "specialized", ROLE_CLONE }, { "argprom", ROLE_CLONE },   { "argelim", ROLE_CLONE },
	{ "part", ROLE_PART },	       { "cold", ROLE_NO_ENTRY },   { "resolver", ROLE_NO_ENTRY },
};

/* Names in some languages have dots of their own, so only known suffixes count. */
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

const struct code_symbol *image_symbol_at(const struct image *image, uint64_t address)
{
	const struct code_symbol *symbols = image->symbols.items;
	size_t after = PARTITION_POINT(i, image->symbols.count, symbols[i].address <= address);

	if (!after || address - symbols[after - 1].address >= MAX(symbols[after - 1].size, 1))
		return NULL;
	return &symbols[after - 1];
}

/* Of several names for one address, image_symbol_at() gives the last: the plainest. */
static int compare_symbols(const void *a, const void *b)
{
	const struct code_symbol *left = a, *right = b;

	return COMPARE(left->address, right->address)
		       ?: COMPARE(left->size, right->size)
				  ?: COMPARE(strlen(right->name), strlen(left->name))
					     ?: strcmp(left->name, right->name);
}

static bool same_text(const char *a, const char *b)
{
	return a && b ? text_equal(a, b) : a == b;
}

static bool serves(const struct image *image, const struct image *key)
{
	return image->kind == key->kind && text_equal(image->name, key->name) &&
	       same_text(image->vmlinux, key->vmlinux) && image->pid == key->pid &&
	       image->wants_debug == key->wants_debug;
}

int image_get(struct resolver *resolver, const struct image *key, struct image **result)
{
	struct image *image;
	int err;

	vector_for_each(known, &resolver->images) {
		*result = *known;
		if (serves(*known, key))
			return 0;
	}
	image = arena_copy(&resolver->arena, key, sizeof(*key));
	if (!image || vector_reserve(&resolver->images, 1))
		return diag_no_memory(resolver->diag);
	err = image->kind == IMAGE_USER ? user_image_open(resolver, image)
					: kernel_image_open(resolver, image);
	if (err) {
		image_close(image);
		return err;
	}
	sort_items(image->symbols.items, image->symbols.count, sizeof(struct code_symbol),
		   compare_symbols);
	*result = resolver->images.items[resolver->images.count++] = image;
	return 0;
}

void image_close(struct image *image)
{
	debug_info_close(image->debug);
	frame_table_close(&image->frames);
	elf_file_close(&image->file);
	binary_close(&image->binary);
	vector_free(&image->symbols);
}

int images_check(const struct resolver *resolver, struct diag *diag)
{
	vector_for_each(image, &resolver->images) {
		if (binary_check(&(*image)->binary, diag))
			return diag->code;
		if (elf_file_check(&(*image)->file, diag))
			return diag_within(diag, "the debug file of %s", (*image)->name);
	}
	return 0;
}

static bool may_concern(const struct specification *specification, const struct image *image)
{
	if (!specification->point.function)
		return false;
	if (image->kind == IMAGE_USER)
		return same_text(specification->exec, image->name);
	return specification_domain(specification) == DOMAIN_KERNEL;
}

int image_open_debug(struct resolver *resolver, struct image *image, struct elf_file *file,
		     struct elf_file *program, const char *path)
{
	struct diag *diag = resolver->diag;
	int err = debug_info_open(file, program, &resolver->progress, &image->debug, diag);

	if (err)
		diag_within(diag, "%s", path);
	if (err && (is_shortage(err) || image->vmlinux))
		return err;
	if (err) {
		image->debug_absence = arena_strdup(&resolver->arena, diag_message(diag).text);
		return image->debug_absence ? 0 : diag_no_memory(diag);
	}
	vector_for_each(expected, &resolver->expected)
		if (may_concern(*expected, image) &&
		    debug_expect(image->debug, (*expected)->point.function))
			return diag_no_memory(diag);
	return 0;
}

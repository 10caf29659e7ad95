/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens images on first need, and keeps them for later requests until the catalog is released. */
#include "base/text.h"
#include "symbols/image.h"

int catalog_expect(struct catalog *catalog, const char *program, const char *pattern)
{
	return vector_push(&catalog->expected, (struct expected_function){ program, pattern });
}

/*
 * Lengths are compared only up to this, since one huge name could be measured again for each
 * comparison.
 */
enum { LONG_NAME = 256 };

/*
 * If an address has several names, image_symbol_at() returns the last. So sort the shortest, which
 * is usually the plainest, to the end.
 */
static int compare_symbols(const void *a, const void *b)
{
	const struct code_symbol *left = a, *right = b;

	return COMPARE(left->address, right->address)
		       ?: COMPARE(left->size, right->size)
				  ?: COMPARE(strnlen(right->name, LONG_NAME), strnlen(left->name, LONG_NAME))
					     ?: strcmp(left->name, right->name);
}

static bool serves(const struct image *image, const struct image *key)
{
	return image->kind == key->kind && text_equal(image->name, key->name) &&
	       text_equal(image->vmlinux ?: "", key->vmlinux ?: "") && image->pid == key->pid &&
	       image->wants_debug == key->wants_debug;
}

static void image_close(struct image *image)
{
	debug_info_close(image->debug);
	frame_table_close(&image->frames);
	elf_file_close(&image->file);
	binary_close(&image->binary);
	vector_free(&image->patch_sites);
	vector_free(&image->cold_symbols);
	vector_free(&image->symbols);
}

int image_get(struct catalog *catalog, const struct image *key, struct image **result)
{
	struct image *image;
	int err;

	vector_for_each(known, &catalog->images) {
		*result = *known;
		if (serves(*known, key))
			return 0;
	}
	image = arena_copy(&catalog->arena, key, sizeof(*key));
	if (!image || vector_reserve(&catalog->images, 1))
		return diag_no_memory(catalog->diag);
	err = image->kind == IMAGE_USER ? user_image_open(catalog, image)
					: kernel_image_open(catalog, image);
	if (err) {
		image_close(image);
		return err;
	}
	vector_sort(&image->symbols, compare_symbols);
	*result = catalog->images.items[catalog->images.count++] = image;
	return 0;
}

int catalog_check(const struct catalog *catalog, struct diag *diag)
{
	vector_for_each(image, &catalog->images) {
		if (binary_check(&(*image)->binary, diag))
			return diag->code;
		if (elf_file_check(&(*image)->file, diag))
			return diag_within(diag, "the debug file of %s", (*image)->name);
	}
	return 0;
}

void catalog_release(struct catalog *catalog)
{
	vector_for_each(image, &catalog->images)
		image_close(*image);
	vector_free(&catalog->images);
	vector_free(&catalog->expected);
	vector_free(&catalog->running.matches);
	arena_free(&catalog->arena);
}

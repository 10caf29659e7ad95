/* SPDX-License-Identifier: BSD-2-Clause */
/* An image: the code of vmlinux, of a module or of a user program, with its symbols and DWARF. */
#pragma once

#include "symbols/dwarf/frames.h"
#include "elf/binary.h"
#include "symbols/catalog.h"
#include "symbols/dwarf/debug_info.h"

struct code_symbol {
	const char *name;
	uint64_t address;
	uint64_t size; /* 0 if it is not known */
	uint64_t chosen; /* of an indirect function: the address of the code that it stands for */
	const char *obstacle; /* why it cannot be probed, or NULL */
	bool is_static; /* known only of the kernel's */
	const char *source_name; /* kept by image_source_name() */
};

struct image {
	/* What it was opened for. */
	enum { IMAGE_KERNEL, IMAGE_MODULE, IMAGE_USER } kind;
	const char *name; /* "vmlinux", the module's, or the value of exec= */
	const char *vmlinux; /* the value of vmlinux=, or NULL */
	pid_t pid;
	bool wants_debug;

	const struct architecture *architecture; /* or NULL */
	VECTOR(struct code_symbol) symbols; /* by address; of the running kernel, only matches */
	uint64_t slide; /* from these addresses to the running kernel's */
	bool is_unplaced; /* the kernel hides its addresses, so these only tell symbols apart */

	struct demangler demangler;
	bool is_go;
	bool has_go_registers; /* it was built by a Go that passes arguments in registers */
	struct binary binary; /* of a user program */
	struct frame_table frames; /* likewise */
	struct elf_file file; /* the kernel's debug file */
	struct debug_info *debug;
	bool absence_was_told;
	const char *debug_absence; /* if it is wanted and missing: why, and the fix */
};

/* How a symbol stands to the function that the source code has. */
enum symbol_role {
	ROLE_FUNCTION,
	ROLE_CLONE,
	ROLE_PART, /* the rest of a function whose first test the compiler split off */
	ROLE_NO_ENTRY, /* rarely run branches, or padding */
};

/* Also gives the length of the function's name, with which the symbol's starts. */
enum symbol_role symbol_role(const char *name, size_t *length);

/* Whether a pattern stands for the symbol: by its whole name, or as a copy of a function. */
bool symbol_matches(const char *pattern, const char *name);

/* The same by the name in the source, for a program in any language. Returns 1, 0 or -ENOMEM. */
int image_symbol_matches(struct image *image, const struct name_pattern *pattern, const char *name);

/*
 * The name of one of the image's symbols as the source has it, such as "shop::Cart::add", followed
 * by any suffix such as ".cold". NULL only if memory ran out.
 */
const char *image_source_name(struct catalog *catalog, struct image *image,
			      const struct code_symbol *symbol);

/* The symbol that holds an address, or NULL. */
const struct code_symbol *image_symbol_at(const struct image *image, uint64_t address);

/* Why the DWARF for an address, or with 0 for some of the code, is not at hand; or NULL. */
const char *image_debug_absence(const struct image *image, uint64_t address);

bool image_may_hold(const struct image *image, const struct expected_function *function);

/* Finds or opens the image whose first group of fields is that of `key`. */
int image_get(struct catalog *catalog, const struct image *key, struct image **image);

/*
 * Opens the DWARF in `file`. What stands in the way becomes `debug_absence`, unless the file was
 * asked for by name.
 */
int image_open_debug(struct catalog *catalog, struct image *image, struct elf_file *file,
		     struct elf_file *program, const char *path);

/* Each fills the second group of fields. */
int user_image_open(struct catalog *catalog, struct image *image);
int kernel_image_open(struct catalog *catalog, struct image *image);

/* Opens `image->file` as the debug file of the running kernel or module, or sets the absence. */
int kernel_debug_file_open(struct catalog *catalog, struct image *image, char path[PATH_MAX]);

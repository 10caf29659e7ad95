/* SPDX-License-Identifier: BSD-2-Clause */
/* An image: the code of vmlinux, of a module or of a user program, with its symbols and DWARF. */
#pragma once

#include "symbols/dwarf/frames.h"
#include "elf/code.h"
#include "symbols/catalog.h"
#include "symbols/dwarf/debug_info.h"

#define SKIP_INIT "it is initialisation code, which the kernel has freed"

struct code_symbol {
	const char *name;
	uint64_t address;
	uint64_t size; /* 0 if it is not known */
	uint64_t chosen; /* for an indirect function, the address of its implementation */
	const char *obstacle; /* why it cannot be probed, or NULL */
	bool is_static; /* known only for kernel symbols */
	const char *source_name; /* cached by image_source_name() */
};

/* An instruction that the kernel can make jump to `target`, or go on. */
struct patch_site {
	uint64_t address, target;
};

struct image {
	/* The key: what the caller of image_get() asks for. */
	enum { IMAGE_KERNEL, IMAGE_MODULE, IMAGE_USER } kind;
	const char *name; /* "vmlinux", the module's, or the value of exec= */
	const char *vmlinux; /* the value of vmlinux=, or NULL */
	pid_t pid;
	bool wants_debug;

	const struct architecture *architecture; /* or NULL */
	VECTOR(struct code_symbol) symbols; /* by address; from kallsyms, only the expected names */
	uint64_t slide; /* added to these addresses to get the running kernel's */
	bool is_unplaced; /* the kernel hides its addresses, so these are made up */

	struct demangler demangler;
	bool is_go;
	bool has_go_registers; /* it was built by a Go that passes arguments in registers */
	int goroutine_id_offset; /* 0 until it is looked for, and -1 if it was not found */
	struct binary binary; /* a user program, or what kernel_code_open() has found */
	bool code_was_sought;
	struct code_range static_keys; /* their table in vmlinux */
	VECTOR(struct patch_site) patch_sites; /* by address, and read on first need */
	bool has_patch_sites;
	VECTOR(struct code_symbol) cold_symbols; /* picked out on first need */
	bool has_cold_symbols;
	struct frame_table frames; /* for a user program */
	struct elf_file file; /* the kernel's debug file */
	struct debug_info *debug;
	bool absence_was_told;
	const char *debug_absence; /* if DWARF is wanted and missing: why, and how to get it */
};

/* How a symbol relates to the function in the source code. */
enum symbol_role {
	ROLE_FUNCTION,
	ROLE_CLONE,
	ROLE_PART, /* the rest of a function whose first test the compiler split off */
	ROLE_NO_ENTRY, /* rarely run branches, or padding */
};

/*
 * Returns the symbol's role. Sets `*length` to the length of the function's name, without suffixes
 * such as ".isra.0".
 */
enum symbol_role symbol_role(const char *name, size_t *length);

/*
 * Whether a glob matches the symbol, either by its whole name or as a clone or part of a matching
 * function.
 */
bool symbol_matches(const char *pattern, const char *name);

/*
 * Like symbol_matches(), but also matches the source names of C++, Rust and Go functions. Returns
 * 1, 0 or -ENOMEM.
 */
int image_symbol_matches(struct image *image, const struct name_pattern *pattern, const char *name);

/*
 * The name of one of the image's symbols as the source has it, such as "shop::Cart::add", followed
 * by any suffix such as ".cold". NULL only if memory ran out.
 */
const char *image_source_name(struct catalog *catalog, struct image *image,
			      const struct code_symbol *symbol);

/* The symbol that holds an address, or NULL. */
const struct code_symbol *image_symbol_at(const struct image *image, uint64_t address);

/*
 * Returns why there is no DWARF for an address, or NULL if there is. An address of 0 asks about any
 * part of the code.
 */
const char *image_debug_absence(const struct image *image, uint64_t address);

/* As frame_is_in_use(). In the kernel it is unknown. */
int image_has_frame_at(struct image *image, uint64_t address, struct diag *diag);

bool image_may_hold(const struct image *image, const struct expected_function *function);

/* Finds or opens the image whose first group of fields is that of `key`. */
int image_get(struct catalog *catalog, const struct image *key, struct image **image);

/*
 * Opens the DWARF in `file`. If that fails, the reason becomes `debug_absence` and 0 is returned.
 * It is an error only if resources ran out, the user cancelled, or the file was named by vmlinux=.
 */
int image_open_debug(struct catalog *catalog, struct image *image, struct elf_file *file,
		     struct elf_file *program, const char *path);

/* Each fills the second group of fields. */
int user_image_open(struct catalog *catalog, struct image *image);
int kernel_image_open(struct catalog *catalog, struct image *image);

/*
 * Opens the debug file of the running kernel or module as `image->file`, or else sets
 * `image->debug_absence`.
 */
int kernel_debug_file_open(struct catalog *catalog, struct image *image, char path[PATH_MAX]);

/*
 * Makes `image->binary` give the code around an address of the kernel or a module, which must have
 * DWARF. Returns 1, 0 if no file has that code, or an error.
 */
int kernel_code_open(struct catalog *catalog, struct image *image, uint64_t address);

/*
 * Whether a name in a loaded module's DWARF may contain `word`. That is far cheaper than opening
 * the image, which relocates all of its DWARF, and it downloads nothing. `module` is a key for
 * image_get(). Returns one of these, or an error.
 */
enum { MENTION_NONE, MENTION_POSSIBLE, MENTION_UNKNOWN /* it has no debug file */ };
int module_mentions(struct catalog *catalog, struct image module, const char *word);

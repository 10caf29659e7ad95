/* SPDX-License-Identifier: BSD-2-Clause */
/* What the steps of description_parse() share. Nothing outside parse/ includes this. */
#pragma once

#include <bpf/libbpf.h>

#include "base/hash.h"
#include "base/suggest.h"
#include "elf/reader.h"
#include "parse/description.h"

/* What an ELF section holds, as far as the loader is concerned. */
enum section_role {
	ROLE_NONE,
	ROLE_PROGRAMS,
	ROLE_SUBPROGRAMS, /* .text and .text.* */
	ROLE_DATA,
	ROLE_ARENA_DATA,
	ROLE_MAPS,
	ROLE_LEGACY_MAPS,
	ROLE_STRUCT_OPS, /* .struct_ops and .struct_ops.link, each perhaps after a '?' */
	ROLE_JUMP_TABLES,
};

struct parsed_section {
	enum section_role role;
	bool has_namesake; /* a later section has the same name; BTF cannot tell them apart */
	const struct elf_section *relocations; /* NULL if it has none */
	uint32_t datasec_id; /* 0 if BTF does not describe it */
	struct {
		struct function *items; /* a slice of the description's `functions` */
		size_t count;
	} functions;
	uint32_t first_map, map_count; /* the maps that come from it, by offset */
};

struct parser {
	const struct elf_file *file;
	struct description *description;
	struct diag *diag;
	bool relaxed_maps;
	struct arena scratch; /* freed when parsing ends */

	struct parsed_section *sections; /* by index */
	/*
	 * Maps a name to a section's index. If several have the name, the first non-empty one wins.
	 */
	struct name_table section_names;
	struct {
		struct elf_symbol *items;
		size_t count;
	} symbols;
	uint32_t *extern_of_symbol; /* by symbol: an extern's index, or NO_INDEX */
	uint32_t kconfig_datasec_id, kconfig_size; /* from parse_externs(); the size is 0 if none */
	uint32_t kconfig_map;
	struct hash_table jump_tables; /* from a symbol's index to the table's */
	uint64_t jump_table_bytes;

	/* The variables among the symbols, by section and offset; see parser_variable_at(). */
	VECTOR(const struct elf_symbol *) variables;
};

#define malformed(parser, format, ...)                                                             \
	diag_fail((parser)->diag, -LIBBPF_ERRNO__FORMAT, "malformed object: " format, ##__VA_ARGS__)

/*
 * The steps, in order. Each returns 0 or a recorded failure.
 */
int parse_roles(struct parser *parser);
int parse_symbols(struct parser *parser);
int parse_functions(struct parser *parser);
int parse_btf(struct parser *parser);

/*
 * Fills `externs`, `extern_of_symbol` and the kconfig fields, and makes the externs' BTF acceptable
 * to the kernel. The description may have no BTF.
 */
int parse_externs(struct parser *parser);

int parse_datasecs(struct parser *parser);
int parse_declared_maps(struct parser *parser);
int parse_legacy_maps(struct parser *parser);
int parse_data_maps(struct parser *parser);

/* Adds a map for each variable in a ROLE_STRUCT_OPS section, with its contents and slots. */
int parse_struct_ops(struct parser *parser);

int parse_references(struct parser *parser);
int parse_records(struct parser *parser);

/*
 * Helpers.
 */

static inline bool symbol_is_hidden(const struct elf_symbol *symbol)
{
	return symbol->visibility == STV_HIDDEN || symbol->visibility == STV_INTERNAL;
}

/* ROLE_NONE for SHN_UNDEF, SHN_ABS and the like. */
enum section_role parser_role(const struct parser *parser, uint32_t section);

/* Fails because BTF or .BTF.ext refers to a section name that several sections have. */
int parser_refuse_namesakes(struct parser *parser, const char *name) cold_path;

/* The known section name, such as ".maps", that an unknown data section most likely meant. */
struct suggestion nearest_known_section(const char *name);

/* Appends a map, with a copy of `name`, to those of its section. NULL if memory ran out. */
struct map_description *parser_add_map(struct parser *parser, enum map_origin origin,
				       const char *name, uint32_t section);

/* The index of the section's map whose variable holds this offset, or NO_INDEX. */
uint32_t parser_map_at(const struct parser *parser, uint32_t section, uint64_t offset);

/* A relocation's symbol, or NULL after recording that there is none. */
const struct elf_symbol *parser_symbol(struct parser *parser, uint32_t index);

/* The variable that holds this offset of a section, or NULL. */
const struct elf_symbol *parser_variable_at(const struct parser *parser, uint32_t section,
					    uint64_t offset);

/*
 * Splits a section's annotations among its functions. Each item has `size` bytes and starts with
 * its instruction's index in the section, which this changes to the index in the function. `give`
 * is called with each function's items. Items that lie in no function are dropped: the linker
 * leaves those behind when it overrides a weak function.
 */
typedef int (*run_receiver)(struct function *function, void *run, uint32_t count, void *context);
int parser_distribute(struct parser *parser, uint32_t section, void *items, size_t count,
		      size_t size, run_receiver give, void *context);

/* The index of the program that starts at a symbol's address, or NO_INDEX. */
uint32_t parser_program_at(const struct parser *parser, const struct elf_symbol *symbol);

/* Fails with -ENOENT: `what`, such as "the maps in '.maps'", needs BTF, so compile with -g. */
int parser_needs_btf(struct parser *parser, const char *what);

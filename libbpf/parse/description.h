/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The description of an object: everything that its file says, in host byte order and with every
 * index checked. It is made without asking the kernel, and never changes afterwards. Whatever a
 * caller can set lives in the handles of object/ instead.
 */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/diag.h"
#include "base/vector.h"
#include "parse/externs.h"
#include "parse/map_definition.h"

struct btf;
struct btf_ext;
struct elf_file;

#define NO_INDEX UINT32_MAX

enum reference_kind {
	REFERENCE_MAP, /* target: a map */
	REFERENCE_DATA, /* target: a map; offset: into its value */
	REFERENCE_CALL, /* target: a function, or NO_INDEX if none lies there */
	REFERENCE_CALLBACK, /* the same, for a function's address */
	REFERENCE_EXTERN, /* target: an extern of the kernel, whose address is loaded */
	REFERENCE_EXTERN_CALL, /* target: a kfunc */
	REFERENCE_JUMP_TABLE, /* target: a jump table */
};

/*
 * An instruction that refers to something whose address or descriptor is not known yet. It comes
 * from an ELF relocation.
 */
struct reference {
	uint32_t insn;
	enum reference_kind kind;
	uint32_t target;
	uint32_t offset;
};

/* A CO-RE relocation. `insn` counts from the start of the function. */
struct co_re_record {
	uint32_t function, insn;
	uint32_t type_id;
	uint32_t access; /* the offset of the access string in the object's BTF */
	enum bpf_core_relo_kind kind;
};

/*
 * The func_info or line_info records of one function. Each starts with an instruction index. Their
 * size is in the description's `record_sizes`.
 */
struct records {
	void *items;
	uint32_t count;
};

enum { FUNCTION_RECORDS, LINE_RECORDS, RECORD_KINDS };

/*
 * A program or subprogram. Its annotations (references, CO-RE and records) are sorted by
 * instruction, and their indices count from the function's own start.
 */
struct function {
	const char *name;
	const char *section_name; /* without a leading '?' */
	uint32_t section;
	uint32_t start; /* its first instruction's index in the section */
	struct bpf_insn *insns;
	uint32_t insn_count;

	bool is_program; /* as opposed to a subprogram */
	bool on_request; /* its section name had a '?', so autoload is off */
	bool is_global;
	bool is_hidden; /* global to the linker, but static to the verifier */

	struct {
		struct reference *items;
		size_t count;
	} references;
	struct {
		struct co_re_record *items; /* a slice of the description's `co_re` */
		size_t count;
	} co_re;
	struct records records[RECORD_KINDS];
};

enum map_origin {
	MAP_DECLARED, /* in .maps or in the legacy maps section */
	MAP_DATA, /* .data, .rodata, .bss and their dotted forms */
	MAP_KCONFIG,
	MAP_STRUCT_OPS,
	MAP_HIDDEN, /* made by the library, and never shown to the caller */
};

/* An element that the object initialises with a map or a program. */
struct map_slot {
	uint32_t index; /* the key; in a struct_ops value, the member's offset in bytes */
	uint32_t target; /* a map in a map of maps, and otherwise a function */
};

/* A global whose initial value holds an address, which no loader can supply. */
struct pointer_global {
	const char *name;
	uint32_t offset, size;
	uint32_t pointer_offset; /* from the section's start, like `offset` */
};

struct map_description {
	const char *name; /* of the variable; of the section for MAP_DATA and MAP_KCONFIG */
	enum map_origin origin;
	uint32_t section;
	uint32_t offset, size; /* of the variable in its section */
	bool on_request; /* its section had a leading '?' */

	struct map_definition definition;
	const struct map_definition *inner; /* the template of a map of maps, or NULL */

	/*
	 * The initial value of a data section, a struct_ops variable or an arena's globals. NULL
	 * stands for zeros.
	 */
	const void *contents;
	uint32_t contents_size;

	VECTOR(struct map_slot) slots;
	VECTOR(struct pointer_global) pointer_globals; /* by offset */
};

/* The targets of one indirect jump, as instruction indices in the function's section. */
struct jump_table {
	const uint32_t *targets;
	uint32_t count;
};

enum { LICENSE_SIZE = 64 };

struct description {
	struct arena arena;
	bool big_endian;
	char license[LICENSE_SIZE];
	bool has_kernel_version;
	uint32_t kernel_version;

	struct btf *btf; /* NULL if it has none that can be used */
	struct btf_ext *btf_ext; /* holds the functions' records */
	uint32_t record_sizes[RECORD_KINDS];

	VECTOR(struct function) functions; /* by section, then offset */
	VECTOR(struct map_description) maps; /* in the order that callers see */
	VECTOR(struct extern_description) externs; /* kconfig by offset, then the rest by name */
	VECTOR(struct co_re_record) co_re; /* in the order of .BTF.ext */
	VECTOR(struct jump_table) jump_tables;

	/*
	 * If parsing failed on an undefined bpf_* function, its name. The caller can then suggest a
	 * helper, whose names this layer does not know.
	 */
	const char *undefined_helper;
};

/*
 * Fills in a zeroed description, which keeps no pointer into `file`. Free it even if this fails.
 * `relaxed_maps` allows unknown fields in map definitions.
 */
int description_parse(struct description *description, const struct elf_file *file,
		      bool relaxed_maps, struct diag *diag);
void description_free(struct description *description);

/* The index of the function that holds this instruction of a section, or NO_INDEX. */
uint32_t description_function_at(const struct description *description, uint32_t section,
				 uint64_t insn);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the functions of a program or shared library by name or by pattern. For a stripped file it
 * also uses MiniDebugInfo, Go's function table and the separate debug file. Offsets are file
 * offsets, as uprobes take them. Names stay valid until the binary is closed.
 */
#pragma once

#include <sys/types.h>

#include "base/vector.h"
#include "elf/binary.h"
#include "elf/symbols.h"

struct binary_function {
	const char *name; /* in a .symtab, this may end in @VERSION */
	size_t name_length; /* the length without the version */
	const char *version; /* or NULL */
	uint64_t address, size, offset;
	bool weak;
	bool superseded; /* a version other than the default one */
	bool indirect; /* an IFUNC: the address is that of its resolver */
};

/* The symbol tables, in the order in which they are searched. */
enum symbol_source {
	SYMBOLS_DYNAMIC,
	SYMBOLS_STATIC,
	SYMBOLS_KEPT, /* MiniDebugInfo or Go's table, in a file without .symtab */
	SYMBOLS_DEBUG_FILE,
	SYMBOL_SOURCE_COUNT
};

/* A result other than 0 ends the walk and is returned. A table that is absent counts as empty. */
typedef int (*binary_function_visitor)(const struct binary_function *function, void *context);
int binary_for_each_function(struct binary *binary, enum symbol_source source,
			     binary_function_visitor visit, void *context, struct diag *diag);
int binary_for_each_symbol(struct binary *binary, enum symbol_source source, symbol_visitor visit,
			   void *context, struct diag *diag);

/* Clang gives no type to the symbols of the parts that it splits off a function. */
bool symbol_is_untyped_part(const struct elf_symbol *symbol);

/* Visits those as well as the functions. */
int binary_for_each_part(struct binary *binary, enum symbol_source source,
			 binary_function_visitor visit, void *context, struct diag *diag);

/*
 * Finds the offset of each of `names`, which are NAME, NAME@VERSION or NAME@@VERSION. A strong
 * symbol wins over a weak one, and the default version over the others. An indirect function
 * (IFUNC) resolves to the implementation that it chose in this process, with a warning, and is
 * refused if this process has not loaded the file. A missing name gives -ENOENT with a suggestion,
 * and an ambiguous one -LIBBPF_ERRNO__FORMAT.
 *
 * `pid`, if positive, is the process to be traced. If its program is bound to an older version of a
 * function, a probe on the default version would miss its calls, so the name must then include a
 * version.
 */
int binary_find_functions(struct binary *binary, const char *const *names, size_t count, pid_t pid,
			  uint64_t *offsets, struct diag *diag);

typedef VECTOR(uint64_t) offset_list;

/*
 * Fills `offsets` with the offsets of the functions that match a glob, sorted and without
 * duplicates. Fails with -ENOENT if there are none. Indirect functions are resolved as by
 * binary_find_functions().
 */
int binary_match_functions(struct binary *binary, const char *pattern, offset_list *offsets,
			   struct diag *diag);

/* Records -ENOENT for a name that no table has, with the likeliest reason. */
int binary_explain_missing(struct binary *binary, const char *name, struct diag *diag) cold_path;

/*
 * Finds the offset of the implementation of an indirect function, as binary_find_functions()
 * describes.
 */
int binary_resolve_indirect(struct binary *binary, const struct binary_function *function,
			    uint64_t *offset, struct diag *diag);

/* Records -ENOENT for an indirect function whose implementation cannot be found. */
int binary_refuse_indirect(const struct binary *binary, const char *name, struct diag *diag);

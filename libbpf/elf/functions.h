/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The functions of a program or shared library. A stripped file's come from what it has kept of
 * them, and from its debug file.
 * Offsets are those that uprobes take. Names live until the binary is closed.
 */
#pragma once

#include <sys/types.h>

#include "base/vector.h"
#include "elf/binary.h"
#include "elf/symbols.h"

struct binary_function {
	const char *name; /* in a .symtab it may go on with @VERSION */
	size_t name_length; /* without that */
	const char *version; /* or NULL */
	uint64_t address, size, offset;
	bool weak;
	bool superseded; /* a version other than the default one */
	bool indirect; /* an IFUNC: the address is that of its resolver */
};

/* In the order in which a name is sought. */
enum symbol_source {
	SYMBOLS_DYNAMIC,
	SYMBOLS_STATIC,
	SYMBOLS_KEPT, /* MiniDebugInfo or Go's table, in a file without the above */
	SYMBOLS_DEBUG_FILE,
	SYMBOL_SOURCE_COUNT
};

/* A result other than 0 ends the walk and is returned. A table that is absent counts as empty. */
typedef int (*binary_function_visitor)(const struct binary_function *function, void *context);
int binary_for_each_function(struct binary *binary, enum symbol_source source,
			     binary_function_visitor visit, void *context, struct diag *diag);
int binary_for_each_symbol(struct binary *binary, enum symbol_source source, symbol_visitor visit,
			   void *context, struct diag *diag);

/*
 * Finds NAME, NAME@VERSION or NAME@@VERSION for each of `names`. Strong beats weak, and the default
 * version the others. An indirect function stands for the code that it chose in this process, with
 * a warning, and is refused if this process has not loaded the file. -ENOENT names what is near;
 * two functions of one name give -LIBBPF_ERRNO__FORMAT.
 *
 * `pid`, if positive, is the process to be traced. If its program is bound to an older version of
 * a name, the default one would miss its calls, so there the name must carry a version.
 */
int binary_find_functions(struct binary *binary, const char *const *names, size_t count, pid_t pid,
			  uint64_t *offsets, struct diag *diag);

typedef VECTOR(uint64_t) offset_list;

/*
 * Fills `offsets` with each place that matches, once, in rising order. None gives -ENOENT. Indirect
 * functions are followed as above.
 */
int binary_match_functions(struct binary *binary, const char *pattern, offset_list *offsets,
			   struct diag *diag);

/* Records -ENOENT for a name that no table has, with the likeliest reason. */
int binary_explain_missing(struct binary *binary, const char *name, struct diag *diag) cold_path;

/* The offset of the code behind an indirect function, as binary_find_functions() describes. */
int binary_resolve_indirect(struct binary *binary, const struct binary_function *function,
			    uint64_t *offset, struct diag *diag);

/* Records -ENOENT for one whose code cannot be found. */
int binary_refuse_indirect(const struct binary *binary, const char *name, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns the symbol of a C++ or Rust function into its name in the source. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { SOURCE_NAME_SIZE = 4096 };

/* "shop::twice<int>(int) const", whose name is the first `length` characters. */
struct source_name {
	char text[SOURCE_NAME_SIZE];
	size_t length;
};

/* Each file has its own, so that a hostile file affects only its own names. It starts zeroed. */
struct demangler {
	unsigned int runaways; /* how many names took too much time or memory */
	bool lacks_library;
};

static inline bool is_mangled(const char *symbol)
{
	return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}

/*
 * Demangles the first `length` characters of `symbol`. Returns 1, 0 if it cannot be demangled, or
 * -ENOMEM.
 */
int demangle(struct demangler *demangler, const char *symbol, size_t length,
	     struct source_name *name);

/* The demanglers of the two languages. Each returns as demangle() does. */
int demangle_cpp(struct demangler *demangler, const char *symbol, struct source_name *name);
int demangle_rust(const char *symbol, struct source_name *name);

/*
 * Skips one token of `name`: a pair of brackets with their contents, an operator's name, or else
 * one character.
 */
const char *name_skip_token(const char *name, const char *at);

/*
 * One constructor or destructor of C++ becomes several functions, whose symbols differ in a digit:
 * D2 destroys an object's own part, D1 the whole of it, and D0 also frees it. GCC may put what they
 * share into D4 or C4. Each can call one with a higher digit. Returns whether `callee` is such a
 * one.
 */
bool is_later_variant(struct demangler *demangler, const char *caller, const char *callee);

/*
 * A thunk adjusts `this` for a virtual call, and then runs a method. Returns the part of a thunk's
 * symbol that follows "_Z" in the method's, or NULL for any other symbol.
 */
const char *thunk_method(const char *symbol);

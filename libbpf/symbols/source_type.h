/* SPDX-License-Identifier: BSD-2-Clause */
/* A type as the source code has it, read on demand from DWARF or from BTF through one interface. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct btf;

/*
 * Opaque storage for a Dwarf_Die, so that this header does not need libdw's. Zeroed, it means no
 * entry.
 */
struct debug_entry {
	void *words[4];
};

/* Zeroed, it is void. */
struct source_type {
	const struct type_reader *reader;
	union {
		struct {
			const struct btf *btf;
			uint32_t id;
		};
		struct {
			struct debug_entry entry;
			uint32_t dimension; /* DWARF has one entry for all dimensions of an array */
		};
	};
};

enum type_class {
	TYPE_VOID,
	TYPE_INTEGER,
	TYPE_BOOL,
	TYPE_ENUM,
	TYPE_FLOAT,
	TYPE_POINTER,
	TYPE_ARRAY,
	TYPE_STRUCT,
	TYPE_UNION,
	TYPE_FUNCTION,
	TYPE_TYPEDEF,
	TYPE_QUALIFIER, /* its name is the keyword, or "" */
	TYPE_OTHER,
};

struct type_facts {
	enum type_class class;
	const char *name; /* "" if it has none */
	uint64_t size; /* of numbers, pointers, structures and unions */
	uint64_t length; /* of an array; 0 if it is open */
	bool is_signed;
	bool is_incomplete;
	bool is_foreign; /* not from C, so it may be passed in ways that its layout does not show */
	bool is_reference; /* a pointer of C++ that stands for its target */
	bool is_builtin; /* a struct that Go generates for a string or a slice */
	/* An attribute aligns it to more than a word; BTF does not record that. */
	bool is_overaligned;
	/* The type that it points to, contains, returns or is an alias of. */
	struct source_type target;
};

/* A member, an enumerator or a parameter. */
struct type_part {
	const char *name;
	struct source_type type;
	uint64_t bit_offset;
	uint32_t bit_size; /* 0 unless it is a bit-field */
	bool is_overaligned;
	uint64_t value;
};

/* A result other than 0 ends the walk and is returned. */
typedef int (*type_part_visitor)(const struct type_part *part, void *context);

struct type_reader {
	void (*describe)(const struct source_type *type, struct type_facts *facts);
	int (*for_each_part)(const struct source_type *type, type_part_visitor visit,
			     void *context);
};

static inline struct type_facts type_describe(const struct source_type *type)
{
	struct type_facts facts = { .name = "" };

	if (type->reader)
		type->reader->describe(type, &facts);
	return facts;
}

static inline int type_for_each_part(const struct source_type *type, type_part_visitor visit,
				     void *context)
{
	return type->reader ? type->reader->for_each_part(type, visit, context) : 0;
}

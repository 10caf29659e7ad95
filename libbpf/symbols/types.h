/* SPDX-License-Identifier: BSD-2-Clause */
/* Questions about source types, whichever format they come from. */
#pragma once

#include "base/arena.h"
#include "base/suggest.h"
#include "symbols/source_type.h"

/* Bounds every walk through types, which a damaged file could make circular. */
enum { TYPE_DEPTH_LIMIT = 32, TYPE_NAME_SIZE = 200 };

struct source_type type_from_btf(const struct btf *btf, uint32_t id);

/* Makes a type that is in no file. It is void if memory ran out. */
struct source_type type_make(struct arena *arena, struct type_facts facts);

/* Moves `*type` past typedefs and qualifiers, and describes what it reaches. */
struct type_facts type_resolve(struct source_type *type);

/* Whether the type, or any type on its chain of typedefs and qualifiers, has this name. */
bool type_is_called(struct source_type type, const char *name);

/* Returns the size in bytes, or 0 if the type has none. */
uint64_t type_size(struct source_type type);

static inline bool type_is_record(const struct type_facts *facts)
{
	return facts->class == TYPE_STRUCT || facts->class == TYPE_UNION;
}

/*
 * Finds a member, including one inside an anonymous member. The other members' names are offered to
 * `suggestion`.
 */
bool type_find_member(struct source_type type, const char *name, struct type_part *member,
		      struct suggestion *suggestion);

/* Writes the type's name in approximately C syntax, for messages. Returns `text`. */
const char *type_spell(struct source_type type, char text[TYPE_NAME_SIZE]);

bool type_is_from_btf(struct source_type type);

/* A search for an enumerator by name. Call enumerator_search_in() for each enum. */
struct enumerator_search {
	const char *name;
	uint64_t value; /* extended to 64 bits according to the enum's sign */
	bool is_found, is_ambiguous;
};

void enumerator_search_in(struct enumerator_search *search, struct source_type type);

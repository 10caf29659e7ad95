/* SPDX-License-Identifier: BSD-2-Clause */
/* Questions about source types, whichever format they come from. */
#pragma once

#include "base/arena.h"
#include "base/suggest.h"
#include "symbols/source_type.h"

/* Bounds every walk through types, which a damaged file could make circular. */
enum { TYPE_DEPTH_LIMIT = 32, TYPE_NAME_SIZE = 200 };

struct source_type type_from_btf(const struct btf *btf, uint32_t id);

/* A type that is described here, rather than in a file. It is void if memory ran out. */
struct source_type type_make(struct arena *arena, struct type_facts facts);

/* Moves `*type` past typedefs and qualifiers, and describes what it reaches. */
struct type_facts type_resolve(struct source_type *type);

/* Whether a typedef of this name lies on that way. */
bool type_is_called(struct source_type type, const char *name);

/* 0 if it has none. */
uint64_t type_size(struct source_type type);

static inline bool type_is_record(const struct type_facts *facts)
{
	return facts->class == TYPE_STRUCT || facts->class == TYPE_UNION;
}

/* Looks inside anonymous members too. Other names are offered to `suggestion`. */
bool type_find_member(struct source_type type, const char *name, struct type_part *member,
		      struct suggestion *suggestion);

/* As C has it, near enough for people. Returns `text`. */
const char *type_spell(struct source_type type, char text[TYPE_NAME_SIZE]);

bool type_is_from_btf(struct source_type type);

/* Looks for an enumerator in one enum after another. */
struct enumerator_search {
	const char *name;
	uint64_t value; /* widened by its enum's sign */
	bool is_found, is_ambiguous;
};

void enumerator_search_in(struct enumerator_search *search, struct source_type type);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A hash table from 32-bit hashes to 32-bit values, usually indices into the caller's own array,
 * and on top of it a table from names to values. A zeroed table is empty.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/vector.h"

uint32_t hash_bytes(const void *bytes, size_t size);
uint32_t hash_string(const char *text);

static inline uint32_t hash_number(uint64_t number)
{
	number *= 0x9e3779b97f4a7c15ULL;
	return (uint32_t)(number >> 32);
}

static inline uint32_t hash_combine(uint32_t hash, uint32_t more)
{
	return hash_number((uint64_t)more << 32 ^ hash ^ (uint64_t)hash << 29 ^ more);
}

/*
 * `successor` is the value plus one, so that 0 marks a free slot and calloc() makes an empty table.
 */
struct hash_slot {
	uint32_t hash, successor;
};

struct hash_table {
	struct hash_slot *slots;
	uint32_t count, capacity;
};

/* Makes room for `count` entries in total. Returns 0 or -ENOMEM. */
int hash_table_reserve(struct hash_table *table, size_t count);
/* Several values may share a hash. A value must be below UINT32_MAX. Returns 0 or -ENOMEM. */
int hash_table_add(struct hash_table *table, uint32_t hash, uint32_t value);
void hash_table_free(struct hash_table *table);

struct hash_search {
	const struct hash_table *table;
	uint32_t hash, at;
	uint32_t value;
};

static inline bool hash_search_next(struct hash_search *search)
{
	const struct hash_table *table = search->table;

	while (table->capacity) {
		const struct hash_slot *slot = &table->slots[search->at++ & (table->capacity - 1)];

		if (!slot->successor)
			break;
		if (slot->hash == search->hash) {
			search->value = slot->successor - 1;
			return true;
		}
	}
	return false;
}

static inline struct hash_search hash_search_start(const struct hash_table *table, uint32_t hash)
{
	return (struct hash_search){ .table = table, .hash = hash, .at = hash };
}

/* Visits `match.value` for each entry with this hash, in no set order; the caller compares keys. */
#define hash_table_for_each(match, table, hash)                                                    \
	for (struct hash_search match = hash_search_start(table, hash); hash_search_next(&(match));)

/*
 * A table can also map 32-bit keys to values. Multiplying by an odd number is a bijection, so equal
 * hashes mean equal keys, and the keys need not be stored.
 */
static inline uint32_t hash_of_key(uint32_t key)
{
	return key * 0x9e3779b1U;
}

/* Returns 0 or -ENOMEM. */
static inline int hash_table_put(struct hash_table *table, uint32_t key, uint32_t value)
{
	return hash_table_add(table, hash_of_key(key), value);
}

/* Leaves `*value` alone if the key was never put. */
static inline bool hash_table_get(const struct hash_table *table, uint32_t key, uint32_t *value)
{
	struct hash_search search = hash_search_start(table, hash_of_key(key));

	if (!hash_search_next(&search))
		return false;
	*value = search.value;
	return true;
}

struct name_entry {
	const char *name;
	uint32_t length, value;
};

/* Names are borrowed, and must outlive the table. */
struct name_table {
	struct hash_table hashes;
	VECTOR(struct name_entry) entries;
};

/* Makes room for `count` names in an empty table. Returns 0 or -ENOMEM. */
int name_table_reserve(struct name_table *table, size_t count);

/* Returns 0 or -ENOMEM. A name that is already there keeps its first value. */
int name_table_add(struct name_table *table, const char *name, uint32_t value);
int name_table_add_n(struct name_table *table, const char *name, size_t length, uint32_t value);

/* Returns a pointer to the value, which the caller may change, or NULL if the name is absent. */
uint32_t *name_table_find(const struct name_table *table, const char *name);
uint32_t *name_table_find_n(const struct name_table *table, const char *name, size_t length);
void name_table_free(struct name_table *table);

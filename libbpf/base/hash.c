/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The tables of hash.h. They use open addressing with linear probing, and stay at most half full.
 */
#include "base/hash.h"

#include <string.h>

static uint64_t mix(uint64_t state, uint64_t word)
{
	state = (state ^ word) * 0xff51afd7ed558ccdULL;
	return state ^ state >> 32;
}

static uint64_t word_at(const uint8_t *at, size_t size)
{
	uint64_t word = 0;

	memcpy(&word, at, size);
	return word;
}

/* The last read overlaps the one before, so that no length needs a loop over single bytes. */
uint32_t hash_bytes(const void *bytes, size_t size)
{
	const uint8_t *at = bytes;
	uint64_t state = size * 0x9e3779b97f4a7c15ULL;

	if (size >= 8) {
		for (size_t done = 0; done + 8 < size; done += 8)
			state = mix(state, word_at(at + done, 8));
		state = mix(state, word_at(at + size - 8, 8));
	} else if (size >= 4) {
		state = mix(mix(state, word_at(at, 4)), word_at(at + size - 4, 4));
	} else if (size) {
		state = mix(state,
			    (uint64_t)at[0] << 16 | (uint64_t)at[size / 2] << 8 | at[size - 1]);
	}
	return hash_number(state);
}

uint32_t hash_string(const char *text)
{
	return hash_bytes(text, strlen(text));
}

static void place(struct hash_table *table, struct hash_slot entry)
{
	uint32_t mask = table->capacity - 1, at = entry.hash & mask;

	while (table->slots[at].successor)
		at = (at + 1) & mask;
	table->slots[at] = entry;
}

int hash_table_reserve(struct hash_table *table, size_t count)
{
	struct hash_table grown = { .count = table->count, .capacity = 16 };

	if (count <= table->capacity / 2)
		return 0;
	if (count > UINT32_MAX / 4)
		return -ENOMEM;
	while (grown.capacity / 2 < count)
		grown.capacity *= 2;
	grown.slots = calloc(grown.capacity, sizeof(*grown.slots));
	if (!grown.slots)
		return -ENOMEM;
	for (uint32_t i = 0; i < table->capacity; i++)
		if (table->slots[i].successor)
			place(&grown, table->slots[i]);
	free(table->slots);
	*table = grown;
	return 0;
}

int hash_table_add(struct hash_table *table, uint32_t hash, uint32_t value)
{
	if (hash_table_reserve(table, (size_t)table->count + 1))
		return -ENOMEM;
	place(table, (struct hash_slot){ .hash = hash, .successor = value + 1 });
	table->count++;
	return 0;
}

void hash_table_free(struct hash_table *table)
{
	free_at(&table->slots);
	*table = (struct hash_table){};
}

static uint32_t *find_hashed(const struct name_table *table, const char *name, size_t length,
			     uint32_t hash)
{
	hash_table_for_each(match, &table->hashes, hash) {
		struct name_entry *entry = &table->entries.items[match.value];

		if (entry->length == length && memcmp(entry->name, name, length) == 0)
			return &entry->value;
	}
	return NULL;
}

int name_table_reserve(struct name_table *table, size_t count)
{
	return hash_table_reserve(&table->hashes, count) ?: vector_reserve(&table->entries, count);
}

int name_table_add_n(struct name_table *table, const char *name, size_t length, uint32_t value)
{
	uint32_t hash = hash_bytes(name, length);

	if (find_hashed(table, name, length, hash))
		return 0;
	if (vector_reserve(&table->entries, 1) ||
	    hash_table_add(&table->hashes, hash, table->entries.count))
		return -ENOMEM;
	return vector_push(&table->entries, (struct name_entry){ name, length, value });
}

int name_table_add(struct name_table *table, const char *name, uint32_t value)
{
	return name_table_add_n(table, name, strlen(name), value);
}

uint32_t *name_table_find_n(const struct name_table *table, const char *name, size_t length)
{
	return find_hashed(table, name, length, hash_bytes(name, length));
}

uint32_t *name_table_find(const struct name_table *table, const char *name)
{
	return name_table_find_n(table, name, strlen(name));
}

void name_table_free(struct name_table *table)
{
	hash_table_free(&table->hashes);
	vector_free(&table->entries);
}

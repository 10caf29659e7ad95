/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Keeps track of the names that the dumper has used, so that a second type with the same name gets
 * a suffix.
 *
 * Nearly every name is new. Each bucket has a small Bloom filter that shows this without reading
 * any entry. The buckets are few enough to stay in the cache, which a general hash table would not.
 */
#include "btf/dump.h"

#include "base/text.h"
#include "btf/kinds.h"

enum { NAMES_PER_BUCKET = 3 };

void dump_names_free(struct dump_names *names)
{
	vector_free(&names->entries);
	free(names->buckets);
}

static struct dump_bucket *bucket_of(const struct dump_names *names, uint32_t hash)
{
	return &names->buckets[(uint64_t)hash * names->bucket_count >> 32];
}

static uint32_t filter_bit(uint32_t hash)
{
	return UINT32_C(1) << hash % 32;
}

static void link_entry(struct dump_names *names, uint32_t index)
{
	struct dump_name *entry = &names->entries.items[index];
	struct dump_bucket *bucket = bucket_of(names, entry->hash);

	entry->earlier = bucket->latest;
	bucket->latest = index + 1;
	bucket->filter |= filter_bit(entry->hash);
}

int dump_names_reserve(struct dump_names *names)
{
	struct dump_bucket *buckets;
	size_t count;

	if (vector_reserve(&names->entries,
			   MAX(names->possible, names->entries.count) - names->entries.count))
		return -ENOMEM;
	count = names->entries.capacity / NAMES_PER_BUCKET + 1;
	if (count == names->bucket_count)
		return 0;
	buckets = calloc(count, sizeof(*buckets));
	if (!buckets)
		return -ENOMEM;
	free(names->buckets);
	names->buckets = buckets;
	names->bucket_count = count;
	for (uint32_t i = 0; i < names->entries.count; i++)
		link_entry(names, i);
	return 0;
}

/* Counts a use of the name, and returns how many there have been. */
static uint32_t take_name(struct btf_dump *dump, struct dump_names *names, uint32_t offset,
			  uint32_t hash)
{
	const struct dump_bucket *bucket = bucket_of(names, hash);

	for (uint32_t at = bucket->filter & filter_bit(hash) ? bucket->latest : 0; at;) {
		struct dump_name *entry = &names->entries.items[at - 1];

		if (entry->hash == hash &&
		    text_equal(btf_name(dump->btf, entry->offset), btf_name(dump->btf, offset)))
			return ++entry->uses;
		at = entry->earlier;
	}
	if (vector_push(&names->entries, (struct dump_name){ offset, hash, .uses = 1 }))
		dump_fail(dump, -ENOMEM, "out of memory");
	else
		link_entry(names, names->entries.count - 1);
	return 1;
}

static inline void print_ordinal(struct btf_dump *dump, uint32_t ordinal)
{
	if (ordinal > 1) {
		dump_text(dump, "___");
		dump_unsigned(dump, ordinal);
	}
}

void dump_claim_name(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	struct dump_names *names = btf_is_typedef(type) ? &dump->identifiers : &dump->tags;
	struct dump_marks *marks = &dump->marks.items[id];
	uint32_t ordinal;

	/* A mere declaration stands for the first definition of its name. */
	if (marks->named || !type->name_off || btf_is_fwd(type) || btf_is_enum_declaration(type))
		return;
	ordinal = take_name(dump, names, type->name_off,
			    hash_string(btf_name(dump->btf, type->name_off)));
	marks->named = true;
	marks->renamed = ordinal > 1;
	if (marks->renamed && hash_table_put(&dump->ordinals, id, ordinal))
		dump_fail(dump, -ENOMEM, "out of memory");
}

void dump_type_name(struct btf_dump *dump, uint32_t id, const struct btf_type *type)
{
	uint32_t ordinal = 1;

	if (!dump->marks.items[id].named)
		dump_claim_name(dump, id, type);
	if (dump->marks.items[id].renamed)
		hash_table_get(&dump->ordinals, id, &ordinal);
	dump_text(dump, btf_name(dump->btf, type->name_off));
	print_ordinal(dump, ordinal);
}

void dump_enumerator_name(struct btf_dump *dump, uint32_t offset)
{
	const char *name = btf_name(dump->btf, offset);
	size_t length = strlen(name);

	dump_bytes(dump, name, length);
	print_ordinal(dump, take_name(dump, &dump->identifiers, offset, hash_bytes(name, length)));
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * btf_find_all(), which finds every match for many names at once. This is how a load searches the
 * kernel's BTF: by bisection if it is sorted, and otherwise in one pass over the types.
 */
#include <string.h>

#include "base/arena.h"
#include "btf/find.h"
#include "btf/store.h"

#define FLAVOUR_MARK "___"

enum { MARK_LENGTH = sizeof(FLAVOUR_MARK) - 1, FILTER_BITS = 1 << 13 };

struct match {
	uint32_t query, id;
};

struct search {
	const struct btf *btf;
	struct btf_query *queries;
	VECTOR(struct match) matches; /* of each query, in rising order */

	/*
	 * For unsorted BTF. Equal queries are searched once, and `leaders` maps each to the first.
	 */
	struct hash_table by_name;
	uint32_t *leaders;
	uint8_t filter[FILTER_BITS / 8]; /* a Bloom filter of the names' first characters */
};

static void search_free(struct search *search)
{
	vector_free(&search->matches);
	hash_table_free(&search->by_name);
	free(search->leaders);
}

size_t btf_essential_length(const char *name)
{
	size_t length = strlen(name);

	/* Find the last "___" that has a character other than '_' on both sides. */
	for (size_t after = length; after-- > MARK_LENGTH + 1;) {
		const char *mark = name + after - MARK_LENGTH;

		if (mark[0] == '_' && mark[1] == '_' && mark[2] == '_' && mark[-1] != '_' &&
		    name[after] != '_')
			return mark - name;
	}
	return length;
}

/* The length of the part of a name that this query compares. */
static size_t counted_length(const struct btf_query *query, const char *name)
{
	return query->any_flavour ? btf_essential_length(name) : strlen(name);
}

static bool names_agree(const struct btf_query *query, const char *name)
{
	size_t length = counted_length(query, name);

	return length == counted_length(query, query->name) && !memcmp(name, query->name, length);
}

static int consider(struct search *search, uint32_t index, uint32_t id)
{
	const struct btf_type *type = btf_own_type(search->btf, id);
	const struct btf_query *query = &search->queries[index];

	if (!(query->kinds & BTF_KINDS(btf_kind(type))) ||
	    !names_agree(query, btf_name(search->btf, type->name_off)))
		return 0;
	return vector_push(&search->matches, (struct match){ index, id });
}

/*
 * Considers the types whose names sort from NAME + `from` up to, but not including, NAME + `until`.
 */
static int consider_range(struct search *search, uint32_t index, const char *from,
			  const char *until)
{
	const struct btf_query *query = &search->queries[index];
	size_t length = counted_length(query, query->name);
	uint32_t id = btf_first_not_before(search->btf, query->name, length, from);
	uint32_t end = btf_first_not_before(search->btf, query->name, length, until);

	for (; id < end; id++) {
		if (consider(search, index, id))
			return -ENOMEM;
	}
	return 0;
}

static int search_sorted(struct search *search, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct btf_query *query = &search->queries[i];

		if (!query->kinds || !*query->name)
			continue;
		/*
		 * The first range has the exact name, and the second its flavours: '`' follows '_'.
		 */
		if (consider_range(search, i, "", "\1") ||
		    (query->any_flavour && consider_range(search, i, FLAVOUR_MARK, "__`")))
			return -ENOMEM;
	}
	return 0;
}

/* Hashes the first four characters. Even the shortest name has that many with its flavour mark. */
static uint32_t filter_bit(const char *name)
{
	uint32_t start = 0;

	for (int i = 0; i <= MARK_LENGTH && name[i]; i++)
		start = start << 8 | (uint8_t)name[i];
	return hash_number(start) % FILTER_BITS;
}

static void admit(struct search *search, const char *name, size_t length, const char *suffix)
{
	char start[2 * (MARK_LENGTH + 1)] = "";
	uint32_t bit;

	length = MIN(length, MARK_LENGTH + 1);
	memcpy(start, name, length);
	memcpy(start + length, suffix, strlen(suffix) + 1);
	bit = filter_bit(start);
	search->filter[bit / 8] |= 1 << bit % 8;
}

static int enlist(struct search *search, uint32_t index)
{
	const struct btf_query *query = &search->queries[index];
	size_t length = counted_length(query, query->name);
	uint32_t hash = hash_bytes(query->name, length);

	hash_table_for_each(match, &search->by_name, hash) {
		const struct btf_query *other = &search->queries[match.value];

		if (other->kinds == query->kinds && other->any_flavour == query->any_flavour &&
		    names_agree(other, query->name)) {
			search->leaders[index] = match.value;
			return 0;
		}
	}
	admit(search, query->name, length, "");
	if (query->any_flavour)
		admit(search, query->name, length, FLAVOUR_MARK);
	return hash_table_add(&search->by_name, hash, index);
}

static int offer(struct search *search, uint32_t id, const char *name, size_t length,
		 bool any_flavour)
{
	hash_table_for_each(match, &search->by_name, hash_bytes(name, length)) {
		if (search->queries[match.value].any_flavour == any_flavour &&
		    consider(search, match.value, id))
			return -ENOMEM;
	}
	return 0;
}

static int search_in_one_pass(struct search *search, size_t count)
{
	const struct btf *btf = search->btf;
	uint32_t end = btf_count(btf), exact_kinds = 0, flavoured_kinds = 0;

	search->leaders = calloc(count, sizeof(*search->leaders));
	if (!search->leaders)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		const struct btf_query *query = &search->queries[i];

		search->leaders[i] = i;
		if (query->kinds && *query->name && enlist(search, i))
			return -ENOMEM;
		*(query->any_flavour ? &flavoured_kinds : &exact_kinds) |= query->kinds;
	}

	for (uint32_t id = btf->first_id; id < end; id++) {
		const struct btf_type *type = btf_own_type(btf, id);
		uint32_t kind = BTF_KINDS(btf_kind(type)), bit;
		const char *name;

		if (!(kind & (exact_kinds | flavoured_kinds)))
			continue;
		name = btf_name(btf, type->name_off);
		bit = filter_bit(name);
		if (!(search->filter[bit / 8] & 1 << bit % 8))
			continue;
		if ((kind & exact_kinds && offer(search, id, name, strlen(name), false)) ||
		    (kind & flavoured_kinds &&
		     offer(search, id, name, btf_essential_length(name), true)))
			return -ENOMEM;
	}
	return 0;
}

static int hand_out(struct search *search, size_t count, struct arena *arena)
{
	uint32_t *ids = arena_new(arena, uint32_t, search->matches.count);
	struct btf_query *queries = search->queries;
	size_t used = 0;

	if (!ids)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		if (queries[i].kinds)
			queries[i].count = 0;
	}
	vector_for_each(match, &search->matches)
		queries[match->query].count++;
	for (size_t i = 0; i < count; i++) {
		if (queries[i].kinds) {
			queries[i].ids = ids + used;
			used += queries[i].count;
			queries[i].count = 0;
		}
	}
	vector_for_each(match, &search->matches) {
		struct btf_query *query = &queries[match->query];

		ids[query->ids - ids + query->count++] = match->id;
	}
	for (size_t i = 0; search->leaders && i < count; i++) {
		queries[i].ids = queries[search->leaders[i]].ids;
		queries[i].count = queries[search->leaders[i]].count;
	}
	return 0;
}

int btf_find_all(const struct btf *btf, struct btf_query *queries, size_t count,
		 struct arena *arena)
{
	scoped(search_free) struct search search = { .btf = btf, .queries = queries };

	if (!count)
		return 0;
	if (btf->sorted ? search_sorted(&search, count) : search_in_one_pass(&search, count))
		return -ENOMEM;
	return hand_out(&search, count, arena);
}

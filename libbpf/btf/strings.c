/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds and adds strings in BTF. The first few lookups search the string section, and later ones
 * use a hash index.
 */
#include <string.h>

#include "base/pages.h"
#include "base/text.h"
#include "btf/edit.h"
#include "btf/store.h"

/* Hashing every string costs about as much as this many searches. */
enum { SEARCHES_BEFORE_INDEX = 24 };

struct string_key {
	const char *text;
	size_t size; /* with the terminator */
	uint32_t hash;
};

static struct string_key key_of(const char *text)
{
	size_t length = strlen(text);

	return (struct string_key){ text, length + 1, hash_bytes(text, length) };
}

/* These two return an offset within the store, or -ENOENT. */
static int search_text(const struct btf_store *strings, const struct string_key *key)
{
	for (size_t at = 0; at < strings->size;) {
		const char *hit =
			memmem(strings->data + at, strings->size - at, key->text, key->size);

		if (!hit)
			break;
		at = hit - strings->data;
		if (!at || !hit[-1])
			return (int)at;
		at += key->size;
	}
	return -ENOENT;
}

static inline int search_index(const struct btf_store *strings, const struct hash_table *index,
			       const struct string_key *key)
{
	hash_table_for_each(match, index, key->hash) {
		if (text_equal(strings->data + match.value, key->text))
			return (int)match.value;
	}
	return -ENOENT;
}

static void index_free(struct hash_table *index)
{
	hash_table_free(index);
	free(index);
}

DEFINE_SCOPED(index_free_at, struct hash_table, index_free)

static struct hash_table *build_index(struct btf *btf, size_t expected_size)
{
	scoped(index_free_at) struct hash_table *index = calloc(1, sizeof(*index));
	const struct btf_store *strings = &btf->strings;

	if (!index || hash_table_reserve(index, expected_size / 32))
		return NULL;
	pages_fault_in(index->slots, index->capacity * sizeof(*index->slots));
	for (size_t at = 0; at < strings->size;) {
		struct string_key key = key_of(strings->data + at);

		if (search_index(strings, index, &key) >= 0)
			__atomic_store_n(&btf->repeats_strings, true, __ATOMIC_RELAXED);
		else if (hash_table_add(index, key.hash, at))
			return NULL;
		at += key.size;
	}
	return take(index);
}

/*
 * Returns the index, which is built after several searches. Returns NULL before that, or if memory
 * ran out, and the caller then searches the text.
 */
static const struct hash_table *index_if_worthwhile(struct btf *btf)
{
	struct hash_table *index = __atomic_load_n(&btf->string_index, __ATOMIC_ACQUIRE);
	struct hash_table *built;

	if (index ||
	    __atomic_add_fetch(&btf->string_scans, 1, __ATOMIC_RELAXED) % SEARCHES_BEFORE_INDEX)
		return index;
	built = build_index(btf, btf->strings.size);
	if (!built || __atomic_compare_exchange_n(&btf->string_index, &index, built, false,
						  __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		return built;
	index_free(built);
	return index;
}

void btf_forget_strings(struct btf *btf)
{
	index_free_at(&btf->string_index);
	btf->string_index = NULL;
	btf->string_scans = 0;
	btf->repeats_strings = false;
}

void btf_expect_strings(struct btf *btf, size_t size)
{
	if (!btf->string_index && size > btf->strings.size)
		btf->string_index = build_index(btf, size);
}

static inline int find_key(const struct btf *btf, const struct string_key *key)
{
	int found = -ENOENT;

	/* The deepest base that has the string wins. */
	for (; btf; btf = btf->base) {
		const struct hash_table *index = index_if_worthwhile((struct btf *)btf);
		int at = index ? search_index(&btf->strings, index, key)
			       : search_text(&btf->strings, key);

		if (at >= 0)
			found = (int)btf->first_string + at;
	}
	return found;
}

int btf_find_string(const struct btf *btf, const char *text)
{
	struct string_key key = key_of(text);

	return *text ? find_key(btf, &key) : 0;
}

static int append_string(struct btf *btf, const struct string_key *key, struct diag *diag)
{
	struct btf_store *strings = &btf->strings;
	/* The text may be the end of a string in the store, which is about to move. */
	uintptr_t within = (uintptr_t)key->text - (uintptr_t)strings->data;
	uint32_t at = strings->size;

	if (key->size > BTF_STORE_LIMIT - btf->first_string - at)
		return diag_fail(diag, -E2BIG, "BTF cannot hold over 2 GiB of strings");
	if (btf_store_reserve(strings, key->size, diag))
		return diag->code;
	memcpy(strings->data + at, within < at ? strings->data + within : key->text, key->size);
	btf_outgrow_image(btf);
	if (btf->string_index && hash_table_add(btf->string_index, key->hash, at))
		return diag_no_memory(diag);
	strings->size += key->size;
	return (int)(btf->first_string + at);
}

int btf_add_string(struct btf *btf, const char *text, struct diag *diag)
{
	struct string_key key;
	int offset;

	if (btf_check_changeable(btf, diag))
		return diag->code;
	if (!text || !*text)
		return 0;
	key = key_of(text);
	offset = find_key(btf, &key);
	return offset >= 0 ? offset : append_string(btf, &key, diag);
}

int btf__find_str(struct btf *btf, const char *s)
{
	if (btf->has_unknown_header)
		return with_errno(-EOPNOTSUPP);
	return with_errno(s ? btf_find_string(btf, s) : -EINVAL);
}

int btf__add_str(struct btf *btf, const char *s)
{
	DIAG(diag);

	return diag_result(&diag, btf_add_string(btf, s, &diag));
}

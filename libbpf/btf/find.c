/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds one type by name. Sorted kernel BTF is bisected. Other BTF is scanned, and gets a hash
 * index after several scans.
 */
#include "btf/find.h"

#include <string.h>

#include "base/text.h"
#include "btf/store.h"

enum {
	SCANS_BEFORE_INDEX = 8,
	FEW_TYPES = 64, /* fewer than this are scanned, which is faster than an index */
	SORTING_SAMPLES = 256,
	HASHED_LENGTH = 256, /* only this much is hashed, as many types may share a huge name */
};

/* Chains of the IDs whose names share a bucket. 0 ends a chain. */
struct btf_name_index {
	uint32_t capacity; /* in types; a power of two, and twice the number of buckets */
	uint32_t *next; /* indexed by the ID minus `first_id` */
	uint32_t buckets[];
};

static const char *own_name(const struct btf *btf, uint32_t id)
{
	return btf_name(btf, btf_own_type(btf, id)->name_off);
}

static bool is_wanted(const struct btf *btf, uint32_t id, const char *name, uint32_t kinds)
{
	const struct btf_type *type = btf_own_type(btf, id);
	const char *found;

	if (!(kinds & BTF_KINDS(btf_kind(type))))
		return false;
	found = btf_name(btf, type->name_off);
	return found[0] == name[0] && text_equal(found, name);
}

static int find_by_scan(const struct btf *btf, const char *name, uint32_t kinds)
{
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		if (is_wanted(btf, id, name, kinds))
			return (int)id;
	}
	return -ENOENT;
}

/*
 * A sample is enough: a kernel's build sorts either all types or none, and hundreds of unsorted
 * names are not in order by chance. Checking every name would cost more than all of a load's
 * lookups.
 */
bool btf_looks_sorted(const struct btf *btf)
{
	size_t step = btf->offsets.count / SORTING_SAMPLES;
	const char *previous = "";
	uint32_t rises = 0;

	for (uint32_t id = btf->first_id; step && id < btf_count(btf); id += step) {
		const char *name = own_name(btf, id);
		int order = strcmp(previous, name);

		if (order > 0)
			return false;
		rises += order < 0;
		previous = name;
	}
	return rises >= SORTING_SAMPLES / 4;
}

uint32_t btf_first_not_before(const struct btf *btf, const char *name, size_t length,
			      const char *suffix)
{
	uint32_t low = btf->first_id, high = btf_count(btf);

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;
		const char *found = own_name(btf, middle);

		if ((strncmp(found, name, length) ?: strcmp(found + length, suffix)) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int find_by_bisection(const struct btf *btf, const char *name, uint32_t kinds)
{
	uint32_t id = btf_first_not_before(btf, name, strlen(name), "");

	for (; id < btf_count(btf) && text_equal(own_name(btf, id), name); id++) {
		if (is_wanted(btf, id, name, kinds))
			return (int)id;
	}
	return -ENOENT;
}

static uint32_t bucket_of(const struct btf_name_index *index, const char *name)
{
	return hash_bytes(name, strnlen(name, HASHED_LENGTH)) & (index->capacity / 2 - 1);
}

static void index_add(struct btf_name_index *index, const struct btf *btf, uint32_t id)
{
	const char *name = own_name(btf, id);
	uint32_t *bucket;

	if (!*name)
		return;
	bucket = &index->buckets[bucket_of(index, name)];
	index->next[id - btf->first_id] = *bucket;
	*bucket = id;
}

static struct btf_name_index *build_index(const struct btf *btf)
{
	struct btf_name_index *index;
	size_t capacity = FEW_TYPES;

	while (capacity <= btf->offsets.count)
		capacity *= 2;
	index = calloc(1, sizeof(*index) + (capacity / 2 + capacity) * sizeof(uint32_t));
	if (!index)
		return NULL;
	index->capacity = capacity;
	index->next = index->buckets + capacity / 2;
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++)
		index_add(index, btf, id);
	return index;
}

/*
 * Returns the index, which is built after several scans. Returns NULL before that, or if memory ran
 * out, and the caller then scans.
 */
static const struct btf_name_index *index_if_worthwhile(struct btf *btf)
{
	struct btf_name_index *index = __atomic_load_n(&btf->name_index, __ATOMIC_ACQUIRE);
	struct btf_name_index *built;

	if (index || btf->offsets.count < FEW_TYPES ||
	    __atomic_add_fetch(&btf->name_scans, 1, __ATOMIC_RELAXED) % SCANS_BEFORE_INDEX)
		return index;
	built = build_index(btf);
	if (!built || __atomic_compare_exchange_n(&btf->name_index, &index, built, false,
						  __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		return built;
	free(built);
	return index;
}

void btf_forget_names(struct btf *btf)
{
	free(take(btf->name_index));
	btf->name_scans = 0;
	btf->sorted = false;
}

void btf_index_last_name(struct btf *btf)
{
	btf->sorted = false;
	if (!btf->name_index)
		return;
	if (btf->offsets.count > btf->name_index->capacity)
		btf_forget_names(btf);
	else
		index_add(btf->name_index, btf, btf_count(btf) - 1);
}

static int find_by_index(const struct btf *btf, const struct btf_name_index *index,
			 const char *name, uint32_t kinds)
{
	int lowest = -ENOENT;

	for (uint32_t id = index->buckets[bucket_of(index, name)]; id;
	     id = index->next[id - btf->first_id]) {
		if (is_wanted(btf, id, name, kinds))
			lowest = (int)id;
	}
	return lowest;
}

/*
 * An application can rename a type in place, which the index does not notice. With `distrust`, a
 * miss is therefore confirmed by a scan.
 */
static int find_own(const struct btf *btf, const char *name, uint32_t kinds, bool distrust)
{
	const struct btf_name_index *index;
	int id;

	if (btf->sorted) {
		id = find_by_bisection(btf, name, kinds);
	} else {
		index = *name ? index_if_worthwhile((struct btf *)btf) : NULL;
		if (!index)
			return find_by_scan(btf, name, kinds);
		id = find_by_index(btf, index, name, kinds);
	}
	return id < 0 && distrust && !btf_is_read_only(btf) ? find_by_scan(btf, name, kinds) : id;
}

static int find_from_base(const struct btf *btf, const char *name, uint32_t kinds, bool distrust)
{
	int id = btf->base ? find_from_base(btf->base, name, kinds, distrust) : -ENOENT;

	return id >= 0 ? id : find_own(btf, name, kinds, distrust);
}

int btf_find(const struct btf *btf, const char *name, uint32_t kinds)
{
	return find_from_base(btf, name, kinds, false);
}

void btf_suggest(const struct btf *btf, uint32_t kinds, const char *prefix,
		 struct suggestion *suggestion)
{
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		const char *rest;

		if (!(kinds & BTF_KINDS(btf_kind(btf_own_type(btf, id)))))
			continue;
		rest = text_after(own_name(btf, id), prefix);
		if (rest && *rest)
			suggestion_consider(suggestion, rest);
	}
}

/* Kinds from BTF_SHARED_KIND on share one bit in a set of kinds, so compare them one by one. */
static int find_of_high_kind(const struct btf *btf, uint32_t first, const char *name, uint32_t kind)
{
	for (uint32_t id = first; id < btf_count(btf); id++)
		if (btf_kind(btf_type_at(btf, id)) == kind &&
		    text_equal(btf_name_of(btf, id), name))
			return (int)id;
	return -ENOENT;
}

static int find_for_client(const struct btf *btf, const char *name, uint32_t kind, bool in_base)
{
	if (kind == BTF_KIND_UNKN || (name && text_equal(name, "void")))
		return 0;
	if (!name)
		return -EINVAL;
	if (kind >= BTF_SHARED_KIND)
		return find_of_high_kind(btf, in_base ? 1 : btf->first_id, name, kind);
	return (in_base ? find_from_base : find_own)(btf, name, BTF_KINDS(kind), true);
}

__s32 btf__find_by_name(const struct btf *btf, const char *type_name)
{
	if (!type_name)
		return with_errno(-EINVAL);
	if (text_equal(type_name, "void"))
		return 0;
	return with_errno(find_from_base(btf, type_name, BTF_ANY_KIND, true));
}

__s32 btf__find_by_name_kind(const struct btf *btf, const char *type_name, __u32 kind)
{
	return with_errno(find_for_client(btf, type_name, kind, true));
}

__s32 btf__find_by_name_kind_own(const struct btf *btf, const char *type_name, __u32 kind)
{
	return with_errno(find_for_client(btf, type_name, kind, false));
}

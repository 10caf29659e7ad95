/* SPDX-License-Identifier: BSD-2-Clause */
/* The first step of deduplication: a new string section with just the strings in use. */
#include "base/text.h"
#include "btf/dedup.h"
#include "btf/store.h"

/*
 * A name may be the tail of another string, but is written out in full. These limit how much a
 * small file can grow that way.
 */
enum { MOST_GROWTH = 16, GROWTH_ALLOWANCE = 1 << 20 };

/*
 * A bitmap of which of 64 offsets in the old section are in use, and the count of used offsets
 * before them. Together they give an offset's rank, which is its index in `new_offsets`.
 */
struct usage {
	uint64_t used;
	uint32_t used_before;
};

struct move {
	uint32_t from, to;
};

struct repacking {
	struct btf *btf;
	struct diag *diag;
	struct btf_store strings;
	struct hash_table index; /* of `strings` */
	struct usage *usage;
	VECTOR(struct move) moves;
	uint32_t *new_offsets; /* by rank */
	uint32_t in_order; /* the bytes of the old section that are known to need no change */
	bool any_moved;
};

static void repacking_free(struct repacking *repacking)
{
	btf_store_free(&repacking->strings);
	hash_table_free(&repacking->index);
	free(repacking->usage);
	vector_free(&repacking->moves);
	free(repacking->new_offsets);
}

/* Returns the string's new offset. */
static int place(struct repacking *repacking, const char *text)
{
	const struct btf *btf = repacking->btf;
	struct btf_store *strings = &repacking->strings;
	size_t length = strlen(text);
	uint32_t hash = hash_bytes(text, length), at = strings->size;
	int in_base = btf->base ? btf_find_string(btf->base, text) : -ENOENT;

	if (in_base >= 0 && (uint32_t)in_base < btf->first_string)
		return in_base;
	hash_table_for_each(match, &repacking->index, hash) {
		if (text_equal(strings->data + match.value, text))
			return (int)(btf->first_string + match.value);
	}
	if (at + length > MIN((uint64_t)btf->strings.size * MOST_GROWTH + GROWTH_ALLOWANCE,
			      BTF_STORE_LIMIT - btf->first_string))
		return diag_fail(repacking->diag, -E2BIG, "its names overlap too much to separate");
	if (btf_store_reserve(strings, length + 1, repacking->diag))
		return repacking->diag->code;
	if (hash_table_add(&repacking->index, hash, at))
		return diag_no_memory(repacking->diag);
	memcpy(strings->data + at, text, length + 1);
	strings->size += length + 1;
	return (int)(btf->first_string + at);
}

static int note_first_use(struct repacking *repacking, uint32_t from)
{
	const struct btf *btf = repacking->btf;
	int to = place(repacking, btf->strings.data + from);

	if (to < 0)
		return to;
	if (vector_push(&repacking->moves, (struct move){ from, to }))
		return diag_no_memory(repacking->diag);
	repacking->usage[from / 64].used |= UINT64_C(1) << from % 64;
	repacking->any_moved |= (uint32_t)to != btf->first_string + from;
	return 0;
}

static int note_use(uint32_t *field, void *context)
{
	struct repacking *repacking = context;
	uint32_t from = *field - repacking->btf->first_string;

	if (*field < repacking->btf->first_string ||
	    repacking->usage[from / 64].used >> from % 64 & 1)
		return 0;
	return note_first_use(repacking, from);
}

static uint32_t rank_of(const struct repacking *repacking, uint32_t from)
{
	const struct usage *usage = &repacking->usage[from / 64];

	return usage->used_before +
	       __builtin_popcountll(usage->used & ((UINT64_C(1) << from % 64) - 1));
}

static int rewrite(uint32_t *field, void *context)
{
	const struct repacking *repacking = context;
	uint32_t first = repacking->btf->first_string;

	if (*field >= first)
		*field = repacking->new_offsets[rank_of(repacking, *field - first)];
	return 0;
}

static inline int visit_all(struct repacking *repacking, struct btf_ext *ext,
			    btf_field_visitor visit)
{
	const struct btf *btf = repacking->btf;

	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		btf_for_each_string(field, btf_own_type(btf, id)) {
			int err = visit(field, repacking);

			if (err)
				return err;
		}
	}
	return ext ? btf_ext_visit_strings(ext, visit, repacking) : 0;
}

/* Returns nonzero for an offset that is neither the next string nor the start of an earlier one. */
static inline int follow_order(uint32_t *field, void *context)
{
	struct repacking *repacking = context;
	const char *strings = repacking->btf->strings.data;

	if (*field == repacking->in_order)
		repacking->in_order += strlen(strings + *field) + 1;
	return *field >= repacking->in_order || (*field && strings[*field - 1]);
}

/* Whether the strings need no change, as is usual for BTF that was built with btf__add_*(). */
static bool is_packed(struct repacking *repacking, struct btf_ext *ext)
{
	repacking->in_order = 1;
	return btf_has_distinct_strings(repacking->btf) &&
	       !visit_all(repacking, ext, follow_order) &&
	       repacking->in_order == repacking->btf->strings.size;
}

static int apply_moves(struct repacking *repacking, struct btf_ext *ext)
{
	uint32_t used = 0;

	repacking->new_offsets = calloc(repacking->moves.count, sizeof(uint32_t));
	if (!repacking->new_offsets)
		return diag_no_memory(repacking->diag);
	for (size_t i = 0; i <= repacking->btf->strings.size / 64; i++) {
		repacking->usage[i].used_before = used;
		used += __builtin_popcountll(repacking->usage[i].used);
	}
	vector_for_each(move, &repacking->moves)
		repacking->new_offsets[rank_of(repacking, move->from)] = move->to;
	return visit_all(repacking, ext, rewrite);
}

int dedup_strings(struct btf *btf, struct btf_ext *ext, struct diag *diag)
{
	scoped(repacking_free) struct repacking repacking = { .btf = btf, .diag = diag };
	uint32_t known = btf->string_index ? btf->string_index->count : 0;
	bool packed = is_packed(&repacking, ext);

	/* Drop the old index. Only its size is still used, to reserve room in the new one. */
	btf_forget_strings(btf);
	if (packed)
		return 0;
	repacking.usage = calloc(btf->strings.size / 64 + 1, sizeof(*repacking.usage));
	if (!repacking.usage || hash_table_reserve(&repacking.index, known))
		return diag_no_memory(diag);
	if (!btf->base && place(&repacking, "") < 0)
		return diag->code;
	if (visit_all(&repacking, ext, note_use) ||
	    (repacking.any_moved && apply_moves(&repacking, ext)))
		return diag->code;

	btf_store_free(&btf->strings);
	btf->strings = repacking.strings;
	repacking.strings = (struct btf_store){};
	btf_outgrow_image(btf);
	return 0;
}

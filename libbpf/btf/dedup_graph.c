/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The step of deduplication that decides whether two structs are the same type. Each may refer back
 * to itself, and one may only declare a type that the other defines. Both graphs are walked in
 * step, and each pair of types is assumed equal when it is first met. If no pair turns out to
 * differ, all of the assumptions hold.
 */
#include "base/hash.h"
#include "btf/dedup.h"

enum {
	HASHED_STEPS = 4, /* the pointers, arrays and qualifiers to follow from a member */
	TWIN_DEPTH = 32,
	TWIN_STEPS = 1 << 16,
};

enum verdict { DIFFERENT, ALIKE };

/* Hashes only what equal types must share, even if one of them is a forward declaration. */
static uint32_t hash_member_type(const struct dedup *dedup, uint32_t id)
{
	uint32_t hash = 0;

	for (int step = 0; step < HASHED_STEPS; step++) {
		const struct btf_type *type = dedup_type(dedup, id);

		if (type->name_off)
			return hash + type->name_off;
		if (btf_is_array(type)) {
			hash = hash * 31 + btf_array(type)->nelems;
			id = btf_array(type)->type;
		} else if (btf_shapes[btf_kind(type)].head_ids) {
			hash = hash * 31 + type->info;
			id = type->type;
		} else {
			break;
		}
	}
	return hash;
}

/*
 * Few structs share a name. But thousands of anonymous ones can have the same layout, as map
 * definitions do, so for those the members' types are hashed too.
 */
uint32_t dedup_graph_hash(const struct dedup *dedup, const struct btf_type *type)
{
	uint32_t hash = hash_combine(type->name_off, type->info);

	if (!btf_is_composite(type))
		return hash;
	hash = hash_combine(hash, type->size);
	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];

		hash = hash * 31 + member->name_off + (member->offset << 16);
		if (!type->name_off)
			hash = hash_combine(hash, hash_member_type(dedup, member->type));
	}
	return hash_number(hash);
}

static bool same_members(const struct btf_type *a, const struct btf_type *b)
{
	for (uint32_t i = 0; i < btf_vlen(a); i++) {
		const struct btf_member *x = &btf_members(a)[i], *y = &btf_members(b)[i];

		if (x->name_off != y->name_off || x->offset != y->offset)
			return false;
	}
	return true;
}

static bool same_parameters(const struct btf_type *a, const struct btf_type *b)
{
	for (uint32_t i = 0; i < btf_vlen(a); i++) {
		if (btf_params(a)[i].name_off != btf_params(b)[i].name_off)
			return false;
	}
	return true;
}

/* Whether two records are equal in all but the types that they refer to. */
static bool same_shape(const struct btf_type *a, const struct btf_type *b)
{
	if (a->name_off != b->name_off)
		return false;
	if (a->info != b->info)
		return btf_kind(a) == btf_kind(b) &&
		       (btf_is_enum_declaration(a) || btf_is_enum_declaration(b));

	switch (btf_kind(a)) {
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		return a->size == b->size && same_members(a, b);
	case BTF_KIND_FUNC_PROTO:
		return same_parameters(a, b);
	case BTF_KIND_ARRAY:
		return a->size == b->size && btf_array(a)->nelems == btf_array(b)->nelems;
	case BTF_KIND_VAR:
	case BTF_KIND_DATASEC:
	case BTF_KIND_DECL_TAG:
		return false; /* no type is made of these */
	default:
		return btf_shapes[btf_kind(a)].head_ids || btf_is_enum_declaration(a) ||
		       records_equal(a, b);
	}
}

static bool declares(const struct btf_type *declaration, const struct btf_type *definition)
{
	return btf_is_fwd(declaration) && declaration->name_off == definition->name_off &&
	       btf_kind(definition) == btf_declared_kind(declaration);
}

/*
 * Whether two types are identical copies. Compilers repeat arrays and anonymous structs within one
 * compilation unit, and either copy may stand for the other.
 */
static bool are_twins(const struct dedup *dedup, uint32_t first, uint32_t second, int depth,
		      int *steps_left)
{
	const struct btf_type *a = dedup_type(dedup, first), *b = dedup_type(dedup, second);

	if (first == second)
		return true;
	if (btf_is_array(a))
		return records_equal(a, b);
	if (!btf_is_composite(a) || depth == TWIN_DEPTH || --*steps_left < 0 || !same_shape(a, b))
		return false;
	for (uint32_t i = 0; i < btf_vlen(a); i++) {
		if (!are_twins(dedup, btf_members(a)[i].type, btf_members(b)[i].type, depth + 1,
			       steps_left))
			return false;
	}
	return true;
}

/*
 * Returns the definition of a kept forward declaration if that is known, and otherwise `id`. This
 * keeps the declaration from being matched with a second, different definition.
 */
static uint32_t defined(const struct dedup *dedup, uint32_t id, uint32_t survivor)
{
	if (id == survivor || !btf_is_fwd(dedup_type(dedup, id)))
		return id;
	return btf_is_fwd(dedup_type(dedup, survivor)) ? id : survivor;
}

/* Queues what two records of one shape refer to, so that the first field is visited first. */
static int queue_references(struct dedup *dedup, const struct btf_type *kept,
			    const struct btf_type *other)
{
	struct dedup_pair *first, *last;

	/* Reserve by the record's size, since `vlen` can be anything in a kind without items. */
	if (vector_reserve(&dedup->unvisited, btf_record_size(kept) / sizeof(uint32_t)))
		return -ENOMEM;
	first = last = dedup->unvisited.items + dedup->unvisited.count;
	btf_for_each_id(field, kept) {
		const uint32_t *counterpart = (const uint32_t *)other + (field - &kept->name_off);

		*last++ = (struct dedup_pair){ *field, *counterpart };
	}
	dedup->unvisited.count += last - first;
	for (; last - first > 1; first++) {
		struct dedup_pair moved = *--last;

		*last = *first;
		*first = moved;
	}
	return ALIKE;
}

/* Returns a verdict or -ENOMEM. */
static int visit(struct dedup *dedup, struct dedup_pair pair)
{
	uint32_t kept_survivor = dedup_survivor(dedup, pair.kept);
	uint32_t other_survivor = dedup_survivor(dedup, pair.other);
	const struct btf_type *kept, *other;
	int steps_left = TWIN_STEPS;

	if (kept_survivor == other_survivor)
		return ALIKE;
	if (!pair.kept || !pair.other)
		return DIFFERENT;
	pair.kept = defined(dedup, pair.kept, kept_survivor);

	/* A type has only one partner, so that a declaration cannot join two definitions. */
	if (dedup->partners[pair.kept])
		return are_twins(dedup, dedup->partners[pair.kept], pair.other, 0, &steps_left);
	if (vector_push(&dedup->assumed, pair))
		return -ENOMEM;
	dedup->partners[pair.kept] = pair.other;

	kept = dedup_type(dedup, pair.kept);
	other = dedup_type(dedup, pair.other);
	if (declares(kept, other) || declares(other, kept))
		return ALIKE;
	return same_shape(kept, other) ? queue_references(dedup, kept, other) : DIFFERENT;
}

static int compare(struct dedup *dedup, uint32_t kept, uint32_t other)
{
	int verdict;

	dedup->assumed.count = dedup->unvisited.count = 0;
	verdict = visit(dedup, (struct dedup_pair){ kept, other });
	while (verdict == ALIKE && dedup->unvisited.count)
		verdict = visit(dedup, dedup->unvisited.items[--dedup->unvisited.count]);
	vector_for_each(pair, &dedup->assumed)
		dedup->partners[pair->kept] = 0;
	return verdict;
}

/*
 * Whether the new type defines something that the base only declares. The base cannot be changed,
 * so the new type must then be kept.
 */
static bool would_complete_base(const struct dedup *dedup)
{
	vector_for_each(pair, &dedup->assumed) {
		if (pair->kept < dedup->btf->first_id &&
		    declares(dedup_type(dedup, pair->kept), dedup_type(dedup, pair->other)))
			return true;
	}
	return false;
}

/*
 * Records what a successful comparison has shown. The kept graph's forward declarations are always
 * resolved. The other graph's types are replaced only if `merge` is set.
 */
static void conclude(struct dedup *dedup, bool merge)
{
	vector_for_each(pair, &dedup->assumed) {
		uint32_t kept = dedup_survivor(dedup, pair->kept);
		uint32_t other = dedup_survivor(dedup, pair->other);
		const struct btf_type *other_type = dedup_type(dedup, other);
		bool is_open_struct =
			btf_is_composite(other_type) && !dedup_is_settled(dedup, other);

		if (btf_is_fwd(dedup_type(dedup, kept))) {
			if (!btf_is_fwd(other_type))
				dedup->fates[kept] = other;
		} else if (merge && (btf_is_fwd(other_type) ||
				     (is_open_struct && dedup_is_settled(dedup, kept)))) {
			dedup->fates[other] = kept;
		}
	}
}

int dedup_by_graph(struct dedup *dedup, uint32_t id)
{
	const struct btf_type *type = dedup_type(dedup, id);
	uint32_t hash = dedup_graph_hash(dedup, type);

	for (uint32_t kept = dedup_first(dedup, hash); kept; kept = dedup_next(dedup, kept)) {
		int verdict;
		bool merge;

		if (!same_shape(dedup_type(dedup, kept), type))
			continue;
		verdict = compare(dedup, kept, id);
		if (verdict < 0)
			return verdict;
		if (verdict == DIFFERENT)
			continue;
		merge = !would_complete_base(dedup);
		conclude(dedup, merge);
		if (merge) {
			dedup->fates[id] = kept;
			return 0;
		}
	}
	dedup_keep(dedup, id, hash);
	return 0;
}

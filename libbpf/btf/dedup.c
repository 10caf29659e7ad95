/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * btf__dedup(), which keeps one of each set of equal types and replaces forward declarations by
 * their definitions. Each step relies on the results of those before it:
 *
 * First it merges the strings, so that names can be compared by their offsets. Then it merges the
 * types that refer to no others. Next come structs and unions, which are compared as whole graphs,
 * because every cycle in C passes through one. Any forward declaration that is left is then
 * resolved, if only one definition has its name. Last come the types that refer to others, from the
 * leaves up.
 *
 * No type is removed before the very end, so a failure leaves usable BTF.
 */
#include "btf/dedup.h"

#include "base/options.h"
#include "base/pages.h"
#include "btf/edit.h"
#include "btf/renumber.h"
#include "btf/store.h"

enum { FIRST_BUCKETS = 4 };

enum group { NEVER_MERGED, LEAF, COMPOSITE, REFERRING };

static const uint8_t groups[BTF_KIND_SLOTS] = {
	[BTF_KIND_INT] = LEAF,
	[BTF_KIND_FLOAT] = LEAF,
	[BTF_KIND_ENUM] = LEAF,
	[BTF_KIND_ENUM64] = LEAF,
	[BTF_KIND_FWD] = LEAF,
	[BTF_KIND_STRUCT] = COMPOSITE,
	[BTF_KIND_UNION] = COMPOSITE,
	[BTF_KIND_PTR] = REFERRING,
	[BTF_KIND_ARRAY] = REFERRING,
	[BTF_KIND_TYPEDEF] = REFERRING,
	[BTF_KIND_VOLATILE] = REFERRING,
	[BTF_KIND_CONST] = REFERRING,
	[BTF_KIND_RESTRICT] = REFERRING,
	[BTF_KIND_FUNC] = REFERRING,
	[BTF_KIND_FUNC_PROTO] = REFERRING,
	[BTF_KIND_DECL_TAG] = REFERRING,
	[BTF_KIND_TYPE_TAG] = REFERRING,
};

/* The definitions of structs and unions that share one name. */
struct namesakes {
	uint32_t name;
	uint32_t definitions;
	uint32_t definition; /* the latest, or 0 */
};

struct name_register {
	struct hash_table by_name;
	VECTOR(struct namesakes) entries;
};

/* A type whose references are being settled first. `rest` has the fields that are still to do. */
struct waiting {
	uint32_t id;
	struct btf_fields rest;
};

typedef VECTOR(struct waiting) waiting_stack;

static void dedup_free(struct dedup *dedup)
{
	free(dedup->fates);
	free(dedup->buckets);
	free(dedup->links);
	free(dedup->partners);
	vector_free(&dedup->composites);
	vector_free(&dedup->declarations);
	vector_free(&dedup->assumed);
	vector_free(&dedup->unvisited);
}

static void register_free(struct name_register *names)
{
	hash_table_free(&names->by_name);
	vector_free(&names->entries);
}

static struct namesakes *register_find(const struct name_register *names, uint32_t name)
{
	hash_table_for_each(match, &names->by_name, hash_number(name)) {
		if (names->entries.items[match.value].name == name)
			return &names->entries.items[match.value];
	}
	return NULL;
}

/* Finds or adds the entry for a name. Returns NULL if memory ran out. */
static struct namesakes *register_enter(struct name_register *names, uint32_t name)
{
	struct namesakes *found = register_find(names, name);
	size_t index = names->entries.count;

	if (found)
		return found;
	if (vector_push(&names->entries, (struct namesakes){ .name = name }) ||
	    hash_table_add(&names->by_name, hash_number(name), index))
		return NULL;
	return &names->entries.items[index];
}

static void link_first(struct dedup *dedup, uint32_t id)
{
	uint32_t *bucket = dedup_bucket(dedup, dedup->links[id].hash);

	dedup->links[id].next = *bucket;
	*bucket = id;
}

/*
 * A type that contains forward declarations can match several survivors, and takes the first in its
 * chain. The output has to be the same as libbpf's, so the order of a chain matters: the newest
 * survivor comes first, and a chain is reversed whenever the table doubles.
 */
void dedup_keep(struct dedup *dedup, uint32_t id, uint32_t hash)
{
	uint32_t old_count = dedup->bucket_count;

	if (dedup->survivors++ == old_count / 4 * 3) {
		dedup->bucket_count *= 2;
		for (uint32_t bucket = 0; bucket < old_count; bucket++) {
			uint32_t next = dedup->buckets[bucket];

			dedup->buckets[bucket] = 0;
			while (next) {
				uint32_t moved = next;

				next = dedup->links[moved].next;
				link_first(dedup, moved);
			}
		}
	}
	dedup->fates[id] = id;
	dedup->links[id].hash = hash;
	link_first(dedup, id);
}

static uint32_t record_hash(const struct btf_type *type)
{
	const uint32_t *words = (const uint32_t *)type;
	uint32_t count = btf_record_size(type) / sizeof(*words);
	uint64_t hash = 0;

	for (uint32_t i = 0; i < count; i++)
		hash = (hash + words[i]) * 0x9e3779b97f4a7c15ULL;
	return hash_number(hash ^ hash >> 32);
}

/*
 * A shortcut that avoids hashing. Compilation units that include the same headers have the same
 * runs of types, so a duplicate is often as far from its original as the previous one was. Returns
 * the survivor at that distance if it is equal, or else 0.
 *
 * Types of the base and typedefs are never guessed. Several survivors among those can have the same
 * bytes, and the hash table must choose between them.
 */
static inline uint32_t guess_survivor(const struct dedup *dedup, uint32_t id,
				      const struct btf_type *type)
{
	uint32_t like = id - dedup->distance;
	uint32_t kept = like < dedup->count ? dedup->fates[like] : FATE_OPEN;

	if (kept < dedup->btf->first_id || kept >= FATE_PENDING || btf_is_typedef(type))
		return 0;
	return dedup->fates[kept] == kept && records_equal(btf_own_type(dedup->btf, kept), type)
		       ? kept
		       : 0;
}

/*
 * Settles a type that equals another exactly if their bytes do. Types of the base always survive.
 */
static void settle_by_bytes(struct dedup *dedup, uint32_t id, const struct btf_type *type)
{
	uint32_t hash, kept = guess_survivor(dedup, id, type);

	if (kept) {
		dedup->fates[id] = kept;
		return;
	}
	hash = record_hash(type);
	for (kept = id < dedup->btf->first_id ? 0 : dedup_first(dedup, hash); kept;
	     kept = dedup_next(dedup, kept)) {
		if (records_equal(dedup_type(dedup, kept), type)) {
			dedup->fates[id] = kept;
			dedup->distance = id - kept;
			return;
		}
	}
	dedup_keep(dedup, id, hash);
}

/* Settles an enum. A forward declaration merges with any enum of its name, whatever the size. */
static void settle_enum(struct dedup *dedup, uint32_t id, const struct btf_type *type)
{
	uint32_t hash = type->name_off ? hash_number(type->name_off) : record_hash(type);
	uint32_t kept = id < dedup->btf->first_id ? 0 : dedup_first(dedup, hash);

	for (; kept; kept = dedup_next(dedup, kept)) {
		const struct btf_type *other = dedup_type(dedup, kept);
		bool namesake = btf_is_any_enum(other) && other->name_off == type->name_off;

		if (records_equal(other, type) || (namesake && btf_is_enum_declaration(type))) {
			dedup->fates[id] = kept;
			return;
		}
		if (namesake && btf_is_enum_declaration(other))
			dedup->fates[kept] = id;
	}
	dedup_keep(dedup, id, hash);
}

/*
 * Settles the types that refer to no others. The same pass enters all of the base's types as
 * survivors, and lists the structs, unions and forward declarations for the later steps.
 */
static int settle_leaves(struct dedup *dedup)
{
	for (uint32_t id = 1; id < dedup->count; id++) {
		const struct btf_type *type = dedup_type(dedup, id);
		enum group group = groups[btf_kind(type)];
		bool is_own = id >= dedup->btf->first_id;

		if (is_own && ((group == COMPOSITE && vector_push(&dedup->composites, id)) ||
			       (btf_is_fwd(type) && vector_push(&dedup->declarations, id))))
			return -ENOMEM;
		if (group == NEVER_MERGED)
			dedup->fates[id] = id;
		else if (group != LEAF && is_own)
			dedup->fates[id] = FATE_OPEN;
		else if (group == COMPOSITE)
			dedup_keep(dedup, id, dedup_graph_hash(dedup, type));
		else if (btf_is_any_enum(type))
			settle_enum(dedup, id, type);
		else
			settle_by_bytes(dedup, id, type);
	}
	return 0;
}

static int settle_composites(struct dedup *dedup)
{
	vector_for_each(id, &dedup->composites)
		if (!dedup_is_settled(dedup, *id) && dedup_by_graph(dedup, *id))
			return -ENOMEM;
	return 0;
}

static int settle_declarations(struct dedup *dedup)
{
	scoped(register_free) struct name_register names = {};
	auto_vector VECTOR(uint32_t) declarations = {};

	vector_for_each(id, &dedup->declarations) {
		if (dedup->fates[*id] == *id &&
		    (!register_enter(&names, dedup_type(dedup, *id)->name_off) ||
		     vector_push(&declarations, *id)))
			return -ENOMEM;
	}
	for (uint32_t id = 1; declarations.count && id < dedup->count; id++) {
		const struct btf_type *type = dedup_type(dedup, id);
		struct namesakes *namesakes;

		if (dedup->fates[id] != id || !btf_is_composite(type) || !type->name_off)
			continue;
		namesakes = register_find(&names, type->name_off);
		if (namesakes) {
			namesakes->definition = id;
			namesakes->definitions++;
		}
	}
	vector_for_each(id, &declarations) {
		const struct btf_type *type = dedup_type(dedup, *id);
		const struct namesakes *namesakes = register_find(&names, type->name_off);

		if (namesakes && namesakes->definitions == 1 &&
		    btf_declared_kind(type) == btf_kind(dedup_type(dedup, namesakes->definition)))
			dedup->fates[*id] = namesakes->definition;
	}
	return 0;
}

static int wait_for_references(struct dedup *dedup, waiting_stack *stack, uint32_t id)
{
	struct btf_fields fields = btf_id_fields(btf_own_type(dedup->btf, id));

	dedup->fates[id] = FATE_PENDING;
	return vector_push(stack, (struct waiting){ id, fields });
}

/*
 * Handles a cycle: the top of the stack refers to `start`, which is also on the stack. Languages
 * other than C can have a cycle through a typedef with no struct in it, and that typedef is then
 * settled like a struct. Any other cycle is invalid, and gives -ELOOP.
 */
static int break_cycle(struct dedup *dedup, waiting_stack *stack, uint32_t start)
{
	uint32_t id;

	do {
		id = stack->items[--stack->count].id;
		dedup->fates[id] = FATE_OPEN;
		if (btf_is_typedef(dedup_type(dedup, id)))
			return dedup_by_graph(dedup, id);
	} while (id != start);
	return -ELOOP;
}

/*
 * Points each field at its survivor, until it meets a type that is not settled. Returns that type's
 * ID, or 0 if all fields are done.
 */
static inline uint32_t advance(const struct dedup *dedup, struct btf_fields *fields)
{
	struct btf_fields rest = *fields;

	for (uint32_t *field; (field = btf_next_field(&rest)); *fields = rest) {
		if (!dedup_is_settled(dedup, *field))
			return *field;
		*field = dedup_survivor(dedup, dedup->fates[*field]);
	}
	return 0;
}

static int settle_from(struct dedup *dedup, waiting_stack *stack, uint32_t root)
{
	const struct btf_type *type = btf_own_type(dedup->btf, root);
	struct btf_fields fields = btf_id_fields(type);
	int err;

	/* Most types refer only to settled ones, and need no stack. */
	if (!advance(dedup, &fields)) {
		settle_by_bytes(dedup, root, type);
		return 0;
	}
	err = wait_for_references(dedup, stack, root);
	while (!err && stack->count) {
		struct waiting *top = &stack->items[stack->count - 1];
		uint32_t needed = advance(dedup, &top->rest);

		if (!needed) {
			settle_by_bytes(dedup, top->id, btf_own_type(dedup->btf, top->id));
			stack->count--;
		} else if (dedup->fates[needed] == FATE_PENDING) {
			err = break_cycle(dedup, stack, needed);
		} else {
			err = wait_for_references(dedup, stack, needed);
		}
	}
	return err;
}

static int settle_referring(struct dedup *dedup, struct diag *diag)
{
	auto_vector waiting_stack stack = {};

	/*
	 * break_cycle() may reopen types, but only from `id` on, so this loop still reaches them.
	 */
	for (uint32_t id = dedup->btf->first_id; id < dedup->count; id++) {
		int err = dedup_is_settled(dedup, id) ? 0 : settle_from(dedup, &stack, id);

		if (err == -ELOOP)
			return diag_fail(diag, err,
					 "type %u leads to a cycle without a struct, union or "
					 "typedef",
					 id);
		if (err)
			return diag_no_memory(diag);
	}
	return 0;
}

static void drop_duplicates(struct dedup *dedup, struct btf_ext *ext)
{
	struct btf *btf = dedup->btf;
	uint32_t *new_ids = dedup->partners; /* reuses an array that is no longer needed */
	uint32_t kept = 0, size = 0;

	for (uint32_t id = 0; id < btf->first_id; id++)
		new_ids[id] = id;
	for (uint32_t id = btf->first_id; id < dedup->count; id++) {
		const struct btf_type *type;
		uint32_t length;

		if (dedup->fates[id] != id)
			continue;
		type = btf_own_type(btf, id);
		length = btf_record_size(type);
		memmove(btf->types.data + size, type, length);
		new_ids[id] = btf->first_id + kept;
		btf->offsets.items[kept++] = size;
		size += length;
	}
	btf->offsets.count = kept;
	btf->types.size = size;
	for (uint32_t id = 0; id < dedup->count; id++)
		new_ids[id] = new_ids[dedup_survivor(dedup, id)];
	btf_renumber(btf, ext, new_ids, 0);
}

/* `one_bucket` makes every hash collide, for testing. That must not change the result. */
static int deduplicate(struct btf *btf, struct btf_ext *ext, bool one_bucket, struct diag *diag)
{
	scoped(dedup_free) struct dedup dedup = { .btf = btf, .count = btf_count(btf) };

	for (const struct btf *base = btf->base; base; base = base->base)
		if (btf_check_kinds_known(base, diag))
			return diag->code;
	if (btf_prepare_renumbering(btf, ext, diag) || dedup_strings(btf, ext, diag))
		return diag->code;

	dedup.hash_mask = one_bucket ? 0 : UINT32_MAX;
	dedup.bucket_count = FIRST_BUCKETS;
	dedup.buckets = calloc((size_t)dedup.count + FIRST_BUCKETS, 3 * sizeof(uint32_t));
	dedup.fates = calloc(dedup.count, sizeof(uint32_t));
	dedup.links = calloc(dedup.count, sizeof(*dedup.links));
	dedup.partners = calloc(dedup.count, sizeof(uint32_t));
	if (!dedup.buckets || !dedup.fates || !dedup.links || !dedup.partners)
		return diag_no_memory(diag);

	pages_fault_in(dedup.fates, dedup.count * sizeof(*dedup.fates));
	pages_fault_in(dedup.partners, dedup.count * sizeof(*dedup.partners));
	if (settle_leaves(&dedup) || settle_composites(&dedup) || settle_declarations(&dedup))
		return diag_no_memory(diag);
	if (settle_referring(&dedup, diag))
		return diag->code;
	drop_duplicates(&dedup, ext);
	return 0;
}

int btf_deduplicate(struct btf *btf, struct btf_ext *ext, struct diag *diag)
{
	return deduplicate(btf, ext, false, diag) ? diag_within(diag, "deduplicating BTF") : 0;
}

int btf__dedup(struct btf *btf, const struct btf_dedup_opts *opts)
{
	struct btf_dedup_opts options;
	DIAG(diag);
	int err = options_read(&options, opts, force_collisions, &diag);

	if (!err)
		err = deduplicate(btf, options.btf_ext, options.force_collisions, &diag);
	return diag_result_within(&diag, err, "deduplicating BTF");
}

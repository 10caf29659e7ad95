/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * btf__relocate(), which moves split BTF from a distilled base (see distill.c) onto a real one.
 * Each distilled type is replaced by the one type of the real base that has its name, and that
 * agrees with it in whatever the split types depend on.
 */
#include "base/arena.h"
#include "btf/find.h"
#include "btf/kinds.h"
#include "btf/store.h"

/* What is known of one type of the distilled base. */
struct outline {
	bool embedded; /* a split type contains it by value, so its size must not change */
	uint32_t real_id;
};

struct relocation {
	struct btf *btf;
	const struct btf *distilled, *base;
	struct outline *outlines; /* by ID */
	struct btf_query *queries; /* by ID */
	struct hash_table names; /* from an offset in the distilled base to one in the real */
	struct arena arena;
};

static void relocation_free(struct relocation *relocation)
{
	hash_table_free(&relocation->names);
	arena_free(&relocation->arena);
}

/* The kinds among which to look, or 0 for one that a distilled base cannot hold. */
static uint32_t kinds_standing_for(const struct btf_type *type)
{
	switch (btf_kind(type)) {
	case BTF_KIND_INT:
	case BTF_KIND_FLOAT:
		return BTF_KINDS(btf_kind(type));
	case BTF_KIND_ENUM:
		return BTF_ENUM_KINDS;
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
	case BTF_KIND_FWD:
		return BTF_COMPOSITE_KINDS | BTF_KINDS(BTF_KIND_FWD);
	default:
		return 0;
	}
}

static int prepare_queries(struct relocation *relocation, struct diag *diag)
{
	for (uint32_t id = 1; id < relocation->btf->first_id; id++) {
		struct btf_query *query = &relocation->queries[id];

		query->name = btf_name_of(relocation->distilled, id);
		query->kinds = kinds_standing_for(btf_type_at(relocation->distilled, id));
		if (!query->kinds || !*query->name)
			return diag_fail(diag, -EINVAL,
					 "its base is not a distilled one: type %u is not a named "
					 "integer, float, enum, struct or union",
					 id);
	}
	relocation->queries[0].name = "";
	return 0;
}

static void mark_if_embedded(struct relocation *relocation, uint32_t id)
{
	for (int steps = 0; steps < BTF_CHAIN_LIMIT; steps++) {
		const struct btf_type *type = btf_skip(relocation->btf, id, &id);

		if (!btf_is_array(type))
			break;
		id = btf_array(type)->type;
	}
	if (id < relocation->btf->first_id)
		relocation->outlines[id].embedded = true;
}

static void mark_embedded(struct relocation *relocation)
{
	const struct btf *btf = relocation->btf;

	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		const struct btf_type *type = btf_own_type(btf, id);

		if (!btf_is_composite(type))
			continue;
		btf_for_each_id(member, type)
			mark_if_embedded(relocation, *member);
	}
}

static bool stands_for(const struct btf_type *outline, const struct btf_type *real, bool by_size)
{
	if (btf_is_fwd(outline) || btf_is_composite(outline))
		return btf_declared_kind(outline) == btf_declared_kind(real) &&
		       (btf_is_fwd(outline) || !by_size || outline->size == real->size);
	if (btf_is_int(outline) && btf_int_encoding(outline) != btf_int_encoding(real))
		return false;
	return outline->size == real->size;
}

/* Narrows the choice by the matches in `level`, which is the real base or one beneath it. */
static int choose(struct relocation *relocation, const struct btf *level, uint32_t id,
		  struct diag *diag)
{
	const struct btf_type *type = btf_type_at(relocation->distilled, id);
	const struct btf_query *query = &relocation->queries[id];
	struct outline *outline = &relocation->outlines[id];
	/*
	 * A struct that is only pointed to may have grown. Its size is then used only to choose
	 * between types of the same name.
	 */
	bool by_size = outline->embedded || query->count > 1;

	/* If the real base also has the forward declaration, use that and no definition. */
	for (uint32_t i = 0; btf_is_fwd(type) && !outline->real_id && i < query->count; i++) {
		if (btf_own_type(level, query->ids[i])->info == type->info) {
			outline->real_id = query->ids[i];
			return 0;
		}
	}
	for (uint32_t i = 0; i < query->count; i++) {
		if (!stands_for(type, btf_own_type(level, query->ids[i]), by_size))
			continue;
		if (outline->real_id)
			return diag_fail(
				diag, -EINVAL,
				"%s '%s' is ambiguous: types %u and %u of the base both fit",
				btf_kind_name(btf_kind(type)), query->name, outline->real_id,
				query->ids[i]);
		outline->real_id = query->ids[i];
	}
	return 0;
}

static int find_real_types(struct relocation *relocation, struct diag *diag)
{
	uint32_t count = relocation->btf->first_id;

	for (const struct btf *level = relocation->base; level; level = level->base) {
		if (btf_find_all(level, relocation->queries, count, &relocation->arena))
			return diag_no_memory(diag);
		for (uint32_t id = 1; id < count; id++) {
			if (choose(relocation, level, id, diag))
				return diag->code;
		}
	}
	for (uint32_t id = 1; id < count; id++) {
		const struct btf_type *type = btf_type_at(relocation->distilled, id);

		if (!relocation->outlines[id].real_id)
			return diag_fail(diag, -EINVAL,
					 "the base lacks %s '%s': none has that name and %u bytes",
					 btf_kind_name(btf_kind(type)),
					 relocation->queries[id].name, type->size);
	}
	return 0;
}

/* Translates a string offset from the distilled base to the real one, or returns -ENOENT. */
static int real_string(const struct relocation *relocation, uint32_t offset)
{
	uint32_t real = 0;

	if (!offset || hash_table_get(&relocation->names, offset, &real))
		return (int)real;
	return btf_find_string(relocation->base, btf_name(relocation->distilled, offset));
}

static int map_strings(struct relocation *relocation, struct diag *diag)
{
	const struct btf *btf = relocation->btf;

	for (uint32_t id = 1; id < btf->first_id; id++) {
		uint32_t real_id = relocation->outlines[id].real_id;

		if (hash_table_put(&relocation->names, btf_type_at(btf, id)->name_off,
				   btf_type_at(relocation->base, real_id)->name_off))
			return diag_no_memory(diag);
	}
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		btf_for_each_string(offset, btf_own_type(btf, id)) {
			if (*offset < btf->first_string && real_string(relocation, *offset) < 0)
				return diag_fail(diag, -ENOENT, "the base lacks the string '%s'",
						 btf_name(btf, *offset));
		}
	}
	return 0;
}

static void move_onto(const struct relocation *relocation, struct btf *base)
{
	struct btf *btf = relocation->btf;
	uint32_t first_id = btf_count(base), first_string = base->first_string + base->strings.size;

	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		btf_for_each_id(field, btf_own_type(btf, id)) {
			*field = *field < btf->first_id ? relocation->outlines[*field].real_id
							: *field - btf->first_id + first_id;
		}
		btf_for_each_string(field, btf_own_type(btf, id)) {
			*field = *field < btf->first_string
					 ? (uint32_t)real_string(relocation, *field)
					 : *field - btf->first_string + first_string;
		}
	}
	if (btf->owns_base)
		btf__free(btf->base);
	btf->owns_base = false;
	btf->base = base;
	btf->first_id = first_id;
	btf->first_string = first_string;
	btf_forget_names(btf);
}

static int relocate(struct btf *btf, struct btf *base, struct diag *diag)
{
	scoped(relocation_free) struct relocation relocation = {
		.btf = btf,
		.distilled = btf->base,
		.base = base,
	};

	if (!btf->base || !base || base == btf->base)
		return diag_fail(diag, -EINVAL, "it must be split BTF, and be given another base");
	for (const struct btf *level = base; level; level = level->base) {
		if (level == btf || level == btf->base)
			return diag_fail(diag, -EINVAL, "the new base is built upon the old one");
	}
	if (btf_check_changeable(btf, diag) || btf_check_kinds_known(btf, diag))
		return diag->code;
	relocation.outlines = arena_new(&relocation.arena, struct outline, btf->first_id);
	relocation.queries = arena_new(&relocation.arena, struct btf_query, btf->first_id);
	if (!relocation.outlines || !relocation.queries)
		return diag_no_memory(diag);

	if (prepare_queries(&relocation, diag))
		return diag->code;
	mark_embedded(&relocation);
	if (find_real_types(&relocation, diag) || map_strings(&relocation, diag) ||
	    btf_make_writable(btf, diag))
		return diag->code;
	move_onto(&relocation, base);
	return 0;
}

int btf_relocate(struct btf *btf, struct btf *base, struct diag *diag)
{
	return relocate(btf, base, diag) ? diag_within(diag, "relocating BTF") : 0;
}

int btf__relocate(struct btf *btf, const struct btf *base_btf)
{
	DIAG(diag);

	return diag_result(&diag, btf_relocate(btf, (struct btf *)base_btf, &diag));
}

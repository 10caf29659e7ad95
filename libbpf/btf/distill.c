/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * btf__distill_base(), which makes split BTF independent of the exact base that it was built on.
 * The named types that it uses go into a small new base, as outlines with only a name and a size.
 * relocate.c uses those to find the types in another build of the kernel. Other types could not be
 * found that way, so they are copied into the split BTF.
 */
#include "btf/edit.h"
#include "btf/open.h"
#include "btf/renumber.h"

enum destination { NOWHERE, NEW_BASE, NEW_SPLIT };

struct distillation {
	const struct btf *source;
	uint8_t *destinations; /* by ID */
	uint32_t *new_ids; /* by ID */
	VECTOR(uint32_t) unvisited;
};

static void distillation_free(struct distillation *distillation)
{
	free(distillation->destinations);
	free(distillation->new_ids);
	vector_free(&distillation->unvisited);
}

static enum destination destination_of(const struct btf_type *type)
{
	switch (btf_kind(type)) {
	case BTF_KIND_INT:
	case BTF_KIND_FLOAT:
	case BTF_KIND_FWD:
		return NEW_BASE;
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		return type->name_off ? NEW_BASE : NEW_SPLIT;
	case BTF_KIND_FUNC:
	case BTF_KIND_VAR:
	case BTF_KIND_DATASEC:
	case BTF_KIND_DECL_TAG:
		return NOWHERE;
	default:
		return NEW_SPLIT;
	}
}

static int require(struct distillation *distillation, uint32_t id, struct diag *diag)
{
	const struct btf_type *type = btf_type_at(distillation->source, id);

	if (!type)
		return diag_fail(diag, -EINVAL, "it refers to type %u, which does not exist", id);
	if (!id || id >= distillation->source->first_id || distillation->destinations[id])
		return 0;
	distillation->destinations[id] = destination_of(type);
	if (!distillation->destinations[id])
		return diag_fail(diag, -EINVAL, "it refers to the base's %s '%s', which is no type",
				 btf_kind_name(btf_kind(type)),
				 btf_name_of(distillation->source, id));
	if (distillation->destinations[id] == NEW_SPLIT &&
	    vector_push(&distillation->unvisited, id))
		return diag_no_memory(diag);
	return 0;
}

static int find_needed(struct distillation *distillation, struct diag *diag)
{
	const struct btf *source = distillation->source;

	for (uint32_t id = source->first_id; id < btf_count(source); id++) {
		distillation->destinations[id] = NEW_SPLIT;
		if (vector_push(&distillation->unvisited, id))
			return diag_no_memory(diag);
	}
	while (distillation->unvisited.count) {
		uint32_t id = distillation->unvisited.items[--distillation->unvisited.count];

		btf_for_each_id(field, btf_type_at(source, id)) {
			if (require(distillation, *field, diag))
				return diag->code;
		}
	}
	return 0;
}

/* Members and enumerators are left out: a name and a size are what must stay the same. */
static int add_outline(struct btf *base, const struct btf *source, const struct btf_type *type,
		       struct diag *diag)
{
	uint32_t kind = btf_is_any_enum(type) ? BTF_KIND_ENUM : btf_kind(type);

	if (kind != BTF_KIND_ENUM && !btf_is_composite(type))
		return btf_add_copy(base, source, type, diag);
	return btf_add_record(base, btf_name(source, type->name_off), btf_info(kind, 0, false),
			      type->size, NULL, diag);
}

/* Copies those types from `first` up to, but not including, `end` whose destination is `btf`. */
static int carry_over(struct distillation *distillation, struct btf *btf, uint32_t first,
		      uint32_t end, struct diag *diag)
{
	const struct btf *source = distillation->source;
	enum destination here = btf->base ? NEW_SPLIT : NEW_BASE;

	for (uint32_t id = first; id < end; id++) {
		int new_id;

		if (distillation->destinations[id] != here)
			continue;
		new_id = here == NEW_BASE
				 ? add_outline(btf, source, btf_type_at(source, id), diag)
				 : btf_add_copy(btf, source, btf_type_at(source, id), diag);
		if (new_id < 0)
			return new_id;
		distillation->new_ids[id] = new_id;
	}
	return 0;
}

static int distill(const struct btf *source, struct btf **new_base, struct btf **new_split,
		   struct diag *diag)
{
	scoped(distillation_free) struct distillation distillation = { .source = source };
	auto_btf struct btf *base = NULL;
	auto_btf struct btf *split = NULL;

	if (!source->base || !new_base || !new_split)
		return diag_fail(diag, -EINVAL, "it takes split BTF, and places for both results");
	distillation.destinations = calloc(btf_count(source), sizeof(uint8_t));
	distillation.new_ids = calloc(btf_count(source), sizeof(uint32_t));
	if (!distillation.destinations || !distillation.new_ids)
		return diag_no_memory(diag);

	if (find_needed(&distillation, diag) || btf_create(NULL, &base, diag))
		return diag->code;
	base->big_endian = source->big_endian;
	if (carry_over(&distillation, base, 1, source->first_id, diag) ||
	    btf_create(base, &split, diag) ||
	    carry_over(&distillation, split, source->first_id, btf_count(source), diag) ||
	    carry_over(&distillation, split, 1, source->first_id, diag))
		return diag->code;
	btf_renumber(split, NULL, distillation.new_ids, 0);
	*new_base = take(base);
	*new_split = take(split);
	return 0;
}

int btf__distill_base(const struct btf *src_btf, struct btf **new_base_btf,
		      struct btf **new_split_btf)
{
	DIAG(diag);

	return diag_result_within(&diag, distill(src_btf, new_base_btf, new_split_btf, &diag),
				  "distilling BTF");
}

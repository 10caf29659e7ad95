/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Rewrites the type IDs in BTF and .BTF.ext, for deduplication and distilling. It also has
 * btf__permute(), which puts the types in an order that the caller chooses.
 */
#include "btf/renumber.h"

#include <string.h>

#include "base/options.h"
#include "btf/kinds.h"
#include "btf/store.h"

struct numbering {
	const uint32_t *new_ids;
	uint32_t first;
};

int btf_prepare_renumbering(struct btf *btf, struct btf_ext *ext, struct diag *diag)
{
	if (ext && !btf_ext_suits(ext, btf))
		return diag_fail(diag, -EINVAL,
				 ".BTF.ext refers to a type or string that the BTF lacks: they "
				 "must come from the same file");
	if (btf_check_changeable(btf, diag) || btf_check_kinds_known(btf, diag))
		return diag->code;
	return btf_check_references(btf, diag) ?: btf_make_writable(btf, diag);
}

static int replace(uint32_t *field, void *context)
{
	const struct numbering *numbering = context;

	if (*field >= numbering->first)
		*field = numbering->new_ids[*field - numbering->first];
	return 0;
}

void btf_renumber(struct btf *btf, struct btf_ext *ext, const uint32_t *new_ids, uint32_t first)
{
	struct numbering numbering = { new_ids, first };

	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		btf_for_each_id(field, btf_own_type(btf, id))
			replace(field, &numbering);
	}
	if (ext)
		btf_ext_visit_ids(ext, replace, &numbering);
	btf_forget_names(btf);
}

/* Inverts the permutation `new_ids` into `old_ids`. Both are indexed by an ID minus `first_id`. */
static int invert(const struct btf *btf, const uint32_t *new_ids, uint32_t *old_ids,
		  struct diag *diag)
{
	for (uint32_t id = btf->first_id; id < btf_count(btf); id++) {
		uint32_t new_id = new_ids[id - btf->first_id];

		if (new_id < btf->first_id || new_id >= btf_count(btf))
			return diag_fail(diag, -EINVAL,
					 "type %u cannot become %u: its IDs are %u to %u", id,
					 new_id, btf->first_id, btf_count(btf) - 1);
		if (old_ids[new_id - btf->first_id])
			return diag_fail(diag, -EINVAL, "types %u and %u would both become %u",
					 old_ids[new_id - btf->first_id], id, new_id);
		old_ids[new_id - btf->first_id] = id;
	}
	return 0;
}

static int reorder(struct btf *btf, const uint32_t *new_ids, struct btf_ext *ext, struct diag *diag)
{
	size_t count = btf->offsets.count;
	auto_free uint32_t *order = calloc(count + 1, sizeof(*order));
	struct btf_store types = {};

	if (!order)
		return diag_no_memory(diag);
	if (invert(btf, new_ids, order, diag) || btf_prepare_renumbering(btf, ext, diag) ||
	    btf_store_reserve(&types, btf->types.size, diag))
		return diag->code;

	/* `order` is reused: each old ID is replaced by the new offset of its record. */
	for (size_t i = 0; i < count; i++) {
		const struct btf_type *type = btf_own_type(btf, order[i]);

		order[i] = types.size;
		memcpy(types.data + types.size, type, btf_record_size(type));
		types.size += btf_record_size(type);
	}
	if (count)
		memcpy(btf->offsets.items, order, count * sizeof(*order));
	btf_store_free(&btf->types);
	btf->types = types;
	btf_outgrow_image(btf);
	btf_renumber(btf, ext, new_ids, btf->first_id);
	return 0;
}

/* For BTF without a base, `id_map` starts with an entry for void, which cannot move. */
static int permute(struct btf *btf, const uint32_t *id_map, uint32_t count,
		   const struct btf_permute_opts *opts, struct diag *diag)
{
	uint32_t voids = btf->base ? 0 : 1;
	struct btf_permute_opts options;

	if (options_read(&options, opts, btf_ext, diag))
		return diag->code;
	if (!id_map || count != btf->offsets.count + voids)
		return diag_fail(diag, -EINVAL, "the map has %u entries: it needs %zu",
				 id_map ? count : 0, btf->offsets.count + voids);
	if (voids && id_map[0])
		return diag_fail(diag, -EINVAL, "void cannot move: the map must start with 0");
	return reorder(btf, id_map + voids, options.btf_ext, diag);
}

int btf__permute(struct btf *btf, __u32 *id_map, __u32 id_map_cnt,
		 const struct btf_permute_opts *opts)
{
	DIAG(diag);

	return diag_result_within(&diag, permute(btf, id_map, id_map_cnt, opts, &diag),
				  "permuting BTF");
}

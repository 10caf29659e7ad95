/* SPDX-License-Identifier: BSD-2-Clause */
/* Following chains of types, and working out sizes and alignments. */
#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "btf/find.h"
#include "btf/kinds.h"
#include "btf/store.h"

enum {
	NO_POINTER_SIZE = UINT8_MAX, /* in `pointer_size`: the BTF has no `long` to tell it */
	NESTING_LIMIT = 256,
	MEMBERS_BEFORE_MEMO = 4096,
};

#define ALIASES                                                                                    \
	(BTF_KINDS(BTF_KIND_TYPEDEF) | BTF_KINDS(BTF_KIND_CONST) | BTF_KINDS(BTF_KIND_VOLATILE) |  \
	 BTF_KINDS(BTF_KIND_RESTRICT) | BTF_KINDS(BTF_KIND_TYPE_TAG))
#define SCALARS (BTF_KINDS(BTF_KIND_INT) | BTF_KINDS(BTF_KIND_FLOAT) | BTF_ENUM_KINDS)

static bool is_one_of(const struct btf_type *type, uint32_t kinds)
{
	return BTF_KINDS(btf_kind(type)) & kinds;
}

static const struct btf_type *skip_kinds(const struct btf *btf, uint32_t id, uint32_t kinds,
					 uint32_t *resolved)
{
	const struct btf_type *type = btf_type_at(btf, id);

	for (int steps = 0; type && is_one_of(type, kinds); steps++) {
		id = type->type;
		type = steps < BTF_CHAIN_LIMIT ? btf_type_at(btf, id) : NULL;
	}
	if (resolved)
		*resolved = type ? id : 0;
	return type ?: &btf_void;
}

const struct btf_type *btf_skip(const struct btf *btf, uint32_t id, uint32_t *resolved)
{
	return skip_kinds(btf, id, ALIASES, resolved);
}

int btf__resolve_type(const struct btf *btf, __u32 type_id)
{
	uint32_t id;
	const struct btf_type *type =
		skip_kinds(btf, type_id, ALIASES | BTF_KINDS(BTF_KIND_VAR), &id);

	return id && !btf_is_fwd(type) ? (int)id : with_errno(-EINVAL);
}

/* Compilers write the words of "unsigned long int" in any order. */
static bool spells_long(const char *name)
{
	int longs = 0;

	while (*name) {
		const char *rest = text_after(name, "long");

		longs += rest != NULL;
		rest = rest ?: text_after(name, "int") ?: text_after(name, "unsigned");
		if (!rest || (*rest && *rest != ' '))
			return false;
		name = *rest ? rest + 1 : rest;
	}
	return longs == 1;
}

static uint8_t size_of_long(const struct btf *btf)
{
	uint32_t first = btf->sorted && !btf->base
				 ? btf_first_not_before(btf, "long", strlen("long"), "")
				 : 1;

	for (const struct btf *base = btf->base; base; base = base->base) {
		uint8_t size = __atomic_load_n(&base->pointer_size, __ATOMIC_RELAXED);

		if (size && size != NO_POINTER_SIZE)
			return size;
	}
	for (uint32_t id = first; id < btf_count(btf); id++) {
		const struct btf_type *type = btf_type_at(btf, id);

		if (btf_is_int(type) && (type->size == 4 || type->size == 8) &&
		    spells_long(btf_name(btf, type->name_off)))
			return type->size;
	}
	return NO_POINTER_SIZE;
}

uint32_t btf_pointer_size(const struct btf *btf)
{
	uint8_t size = __atomic_load_n(&btf->pointer_size, __ATOMIC_RELAXED);

	if (!size) {
		size = size_of_long(btf);
		__atomic_store_n((uint8_t *)&btf->pointer_size, size, __ATOMIC_RELAXED);
	}
	return size == NO_POINTER_SIZE ? 0 : size;
}

static uint32_t assumed_pointer_size(const struct btf *btf)
{
	return btf_pointer_size(btf) ?: sizeof(void *);
}

size_t btf__pointer_size(const struct btf *btf)
{
	return btf_pointer_size(btf);
}

int btf__set_pointer_size(struct btf *btf, size_t ptr_sz)
{
	if (ptr_sz != 4 && ptr_sz != 8)
		return report_failure(-EINVAL, "cannot set the pointer size: %zu is not 4 or 8",
				      ptr_sz);
	btf->pointer_size = ptr_sz;
	return 0;
}

/* `id` is where the walk ended: at a type without a size, or anywhere in a cycle. */
static cold_path int explain_no_size(const struct btf *btf, uint32_t id, struct diag *diag)
{
	const struct btf_type *type = btf_type_at(btf, id);
	const char *name = btf_name_of(btf, id);

	if (!diag)
		return -EINVAL;
	if (!type)
		return diag_fail(diag, -EINVAL, "there is no type %u", id);
	if (!id)
		return diag_fail(diag, -EINVAL, "void has no size");
	if (btf_is_fwd(type))
		return diag_fail(diag, -EINVAL,
				 "%s '%s' is only declared: include the header that defines it",
				 btf_kind_name(btf_declared_kind(type)), name);
	if (btf_is_any_enum(type))
		return diag_fail(diag, -EINVAL, "enum '%s' is only declared", name);
	if (btf_is_func(type) || btf_is_func_proto(type))
		return diag_fail(diag, -EINVAL, "a function has no size");
	if (is_one_of(type, ALIASES | BTF_COMPOSITE_KINDS | BTF_KINDS(BTF_KIND_ARRAY)))
		return diag_fail(diag, -EINVAL, "type %u contains itself, or is nested too deeply",
				 id);
	return diag_fail(diag, -EINVAL, "%s '%s' is not a type of data",
			 btf_kind_name(btf_kind(type)), name);
}

int64_t btf_size_of(const struct btf *btf, uint32_t id, struct diag *diag)
{
	const uint32_t sized = SCALARS | BTF_COMPOSITE_KINDS | BTF_KINDS(BTF_KIND_DATASEC);
	const uint32_t indirect = ALIASES | BTF_KINDS(BTF_KIND_VAR) | BTF_KINDS(BTF_KIND_DECL_TAG);
	uint64_t size = 1;

	for (int steps = 0; steps < BTF_CHAIN_LIMIT; steps++) {
		const struct btf_type *type = btf_type_at(btf, id) ?: &btf_void;

		if (is_one_of(type, indirect)) {
			id = type->type;
			continue;
		}
		if (btf_is_array(type))
			size *= btf_array(type)->nelems;
		else if (btf_is_ptr(type))
			size *= assumed_pointer_size(btf);
		else if (is_one_of(type, sized))
			size *= type->size;
		else
			break;

		if (size > UINT32_MAX)
			return diag ? diag_fail(diag, -E2BIG, "an array takes 4 GiB or more")
				    : -E2BIG;
		if (!btf_is_array(type))
			return (int64_t)size;
		id = btf_array(type)->type;
	}
	return explain_no_size(btf, id, diag);
}

__s64 btf__resolve_size(const struct btf *btf, __u32 type_id)
{
	int64_t size = btf_size_of(btf, type_id, NULL);

	return size < 0 ? with_errno((int)size) : size;
}

struct alignment_walk {
	const struct btf *btf;
	struct diag *diag;
	uint32_t members_seen;
	/*
	 * Caches the alignments of structs once the walk gets long. A few nested structs can add up
	 * to billions of members.
	 */
	struct hash_table memo;
};

static int alignment_at(struct alignment_walk *walk, uint32_t id, int depth);

/* BTF does not record that a struct is packed. A misaligned member or size shows that it is. */
static int composite_alignment(struct alignment_walk *walk, const struct btf_type *type, int depth)
{
	const struct btf_member *members = btf_members(type);
	uint32_t widest = 1;

	walk->members_seen += btf_vlen(type);
	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		int alignment = alignment_at(walk, members[i].type, depth + 1);

		if (alignment < 0)
			return alignment;
		if (!btf_member_bitfield_size(type, i) && members[i].offset % (8U * alignment))
			return 1;
		widest = MAX(widest, (uint32_t)alignment);
	}
	return type->size % widest ? 1 : (int)widest;
}

static int remembered_alignment(struct alignment_walk *walk, uint32_t id, int depth)
{
	uint32_t known;
	int alignment;

	if (hash_table_get(&walk->memo, id, &known))
		return (int)known;
	alignment = composite_alignment(walk, btf_type_at(walk->btf, id), depth);
	if (alignment > 0 && walk->members_seen > MEMBERS_BEFORE_MEMO &&
	    hash_table_put(&walk->memo, id, alignment))
		return walk->diag ? diag_no_memory(walk->diag) : -ENOMEM;
	return alignment;
}

static int alignment_at(struct alignment_walk *walk, uint32_t id, int depth)
{
	const struct btf *btf = walk->btf;

	for (; depth < NESTING_LIMIT; depth++) {
		const struct btf_type *type = btf_type_at(btf, id) ?: &btf_void;

		if (is_one_of(type, SCALARS) && type->size)
			return (int)MIN(type->size, assumed_pointer_size(btf));
		if (btf_is_ptr(type))
			return (int)assumed_pointer_size(btf);
		if (btf_is_composite(type))
			return remembered_alignment(walk, id, depth);
		if (!btf_is_array(type) && !is_one_of(type, ALIASES))
			break;
		id = btf_is_array(type) ? btf_array(type)->type : type->type;
	}
	return explain_no_size(btf, id, walk->diag);
}

int btf_alignment_of(const struct btf *btf, uint32_t id, struct diag *diag)
{
	struct alignment_walk walk = { .btf = btf, .diag = diag };
	int alignment = alignment_at(&walk, id, 0);

	hash_table_free(&walk.memo);
	return alignment;
}

/* Unlike the similar functions, this one returns 0 for a type that has no alignment. */
int btf__align_of(const struct btf *btf, __u32 id)
{
	int alignment = with_errno(btf_alignment_of(btf, id, NULL));

	return alignment == -EINVAL ? 0 : alignment;
}

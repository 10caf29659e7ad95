/* SPDX-License-Identifier: BSD-2-Clause */
/* Compares a type of the object with one of the kernel. compare.h describes the three tests. */
#include "co_re/compare.h"

#include <string.h>

#include "btf/find.h"
#include "btf/kinds.h"

/*
 * Types that share parts can take exponential time even at a small depth, so steps are limited too.
 */
enum { NESTING_LIMIT = 32, COMPARISON_LIMIT = 1 << 24 };

struct comparison {
	const struct btf *own, *target;
	uint32_t effort;
};

/* Two types to compare, and how they were reached. */
struct pair {
	uint32_t own, target;
	unsigned int depth;
	bool behind_pointer;
};

typedef int (*pair_test)(struct comparison *comparison, struct pair pair);

static bool same_name(const char *a, const char *b)
{
	size_t length;

	if (*a != *b)
		return false;
	length = btf_essential_length(a);
	return strncmp(a, b, length) == 0 && btf_essential_length(b) == length;
}

uint32_t co_re_equivalent_kinds(const struct btf_type *type)
{
	return btf_is_any_enum(type) ? BTF_ENUM_KINDS : BTF_KINDS(btf_kind(type));
}

static bool same_kind(const struct btf_type *own, const struct btf_type *target)
{
	return co_re_equivalent_kinds(own) == co_re_equivalent_kinds(target);
}

/* An integer with a bit offset is the oldest way to describe a bit-field, and is not supported. */
static bool are_plain_integers(const struct btf_type *own, const struct btf_type *target)
{
	return !btf_int_offset(own) && !btf_int_offset(target);
}

const char *co_re_enumerator_name(const struct btf *btf, const struct btf_type *type,
				  uint32_t index)
{
	return btf_name(btf, btf_enumerator_name_off(type, index));
}

int co_re_find_enumerator(const struct btf *btf, const struct btf_type *type, const char *name)
{
	for (int i = 0; btf_is_any_enum(type) && i < (int)btf_vlen(type); i++)
		if (same_name(name, co_re_enumerator_name(btf, type, i)))
			return i;
	return -ENOENT;
}

bool co_re_fields_compatible(const struct btf *own, uint32_t own_id, const struct btf *target,
			     uint32_t target_id)
{
	const struct btf_type *a = btf_skip(own, own_id, NULL);
	const struct btf_type *b = btf_skip(target, target_id, NULL);

	for (int depth = 0; btf_is_array(a) && btf_is_array(b) && depth < NESTING_LIMIT; depth++) {
		a = btf_skip(own, btf_array(a)->type, NULL);
		b = btf_skip(target, btf_array(b)->type, NULL);
	}
	if (btf_is_composite(a))
		return btf_is_composite(b);
	if (!same_kind(a, b))
		return false;
	if (btf_is_any_enum(a) || btf_is_fwd(a)) {
		const char *a_name = btf_name(own, a->name_off);
		const char *b_name = btf_name(target, b->name_off);

		return !*a_name || !*b_name || same_name(a_name, b_name);
	}
	return btf_is_int(a) ? are_plain_integers(a, b) : btf_is_ptr(a) || btf_is_float(a);
}

static int descend(struct comparison *comparison, pair_test test, struct pair outer, uint32_t own,
		   uint32_t target)
{
	if (outer.depth >= NESTING_LIMIT || ++comparison->effort > COMPARISON_LIMIT)
		return -EINVAL;
	return test(comparison,
		    (struct pair){ own, target, outer.depth + 1, outer.behind_pointer });
}

static int compare_prototypes(struct comparison *comparison, pair_test test, struct pair pair,
			      const struct btf_type *own, const struct btf_type *target)
{
	int same = btf_vlen(own) == btf_vlen(target);

	for (uint32_t i = 0; same > 0 && i < btf_vlen(own); i++)
		same = descend(comparison, test, pair, btf_params(own)[i].type,
			       btf_params(target)[i].type);
	return same > 0 ? descend(comparison, test, pair, own->type, target->type) : same;
}

static int compatible(struct comparison *comparison, struct pair pair)
{
	const struct btf_type *own = btf_skip(comparison->own, pair.own, NULL);
	const struct btf_type *target = btf_skip(comparison->target, pair.target, NULL);

	if (!same_kind(own, target))
		return 0;
	switch (btf_kind(own)) {
	case BTF_KIND_INT:
		return are_plain_integers(own, target);
	case BTF_KIND_PTR:
		return descend(comparison, compatible, pair, own->type, target->type);
	case BTF_KIND_ARRAY:
		return descend(comparison, compatible, pair, btf_array(own)->type,
			       btf_array(target)->type);
	case BTF_KIND_FUNC_PROTO:
		return compare_prototypes(comparison, compatible, pair, own, target);
	default:
		return 1;
	}
}

static int matches(struct comparison *comparison, struct pair pair);

/* Anonymous members all have the same empty name, so keep searching after a mismatch. */
static int has_member(struct comparison *comparison, struct pair pair,
		      const struct btf_member *wanted, const struct btf_type *target)
{
	const char *name = btf_name(comparison->own, wanted->name_off);
	const struct btf_member *members = btf_members(target);
	int found = 0;

	for (uint32_t i = 0; !found && i < btf_vlen(target); i++) {
		if (++comparison->effort > COMPARISON_LIMIT)
			return -EINVAL;
		if (same_name(name, btf_name(comparison->target, members[i].name_off)))
			found = descend(comparison, matches, pair, wanted->type, members[i].type);
	}
	return found;
}

static int composites_match(struct comparison *comparison, struct pair pair,
			    const struct btf_type *own, const struct btf_type *target)
{
	int same = btf_declared_kind(own) == btf_declared_kind(target);

	if (!same || pair.behind_pointer)
		return same;
	same = same_kind(own, target) && btf_vlen(own) <= btf_vlen(target);
	for (uint32_t i = 0; same > 0 && btf_is_composite(own) && i < btf_vlen(own); i++)
		same = has_member(comparison, pair, &btf_members(own)[i], target);
	return same;
}

static int enums_match(struct comparison *comparison, const struct btf_type *own,
		       const struct btf_type *target)
{
	if (own->size != target->size || btf_vlen(own) > btf_vlen(target))
		return 0;
	for (uint32_t i = 0; i < btf_vlen(own); i++) {
		int index = co_re_find_enumerator(comparison->target, target,
						  co_re_enumerator_name(comparison->own, own, i));

		if (index < 0)
			return 0;
		comparison->effort += index;
		if (comparison->effort > COMPARISON_LIMIT)
			return -EINVAL;
	}
	return 1;
}

static int matches(struct comparison *comparison, struct pair pair)
{
	const struct btf_type *own = btf_skip(comparison->own, pair.own, NULL);
	const struct btf_type *target = btf_skip(comparison->target, pair.target, NULL);

	if (!same_name(btf_name(comparison->own, own->name_off),
		       btf_name(comparison->target, target->name_off)))
		return 0;
	if (btf_is_composite(own) || btf_is_fwd(own))
		return composites_match(comparison, pair, own, target);
	if (!same_kind(own, target))
		return 0;
	switch (btf_kind(own)) {
	case BTF_KIND_INT:
		return own->size == target->size &&
		       !((btf_int_encoding(own) ^ btf_int_encoding(target)) & BTF_INT_SIGNED);
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		return enums_match(comparison, own, target);
	case BTF_KIND_PTR:
		pair.behind_pointer = true;
		return descend(comparison, matches, pair, own->type, target->type);
	case BTF_KIND_ARRAY:
		if (btf_array(own)->nelems != btf_array(target)->nelems)
			return 0;
		return descend(comparison, matches, pair, btf_array(own)->type,
			       btf_array(target)->type);
	case BTF_KIND_FUNC_PROTO:
		return compare_prototypes(comparison, matches, pair, own, target);
	default:
		return own->size == target->size;
	}
}

static int compare(struct comparison comparison, pair_test test, uint32_t own_id,
		   uint32_t target_id, struct diag *diag)
{
	int same = test(&comparison, (struct pair){ .own = own_id, .target = target_id });

	if (same >= 0)
		return same;
	return diag_fail(
		diag, same,
		"cannot compare the types: they are too large, or nested more than %d deep",
		NESTING_LIMIT);
}

int co_re_types_compatible(const struct btf *own, uint32_t own_id, const struct btf *target,
			   uint32_t target_id, struct diag *diag)
{
	return compare((struct comparison){ own, target, 0 }, compatible, own_id, target_id, diag);
}

int co_re_types_match(const struct btf *own, uint32_t own_id, const struct btf *target,
		      uint32_t target_id, struct diag *diag)
{
	return compare((struct comparison){ own, target, 0 }, matches, own_id, target_id, diag);
}

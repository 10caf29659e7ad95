/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks the path of a CO-RE relocation: by index in the object's BTF, by name in the target's. */
#include "co_re/access.h"

#include "base/text.h"
#include "btf/kinds.h"
#include "co_re/compare.h"

static const struct co_re_kind kinds[] = {
	[BPF_CORE_FIELD_BYTE_OFFSET] = { "byte_off", CO_RE_FIELD, false },
	[BPF_CORE_FIELD_BYTE_SIZE] = { "byte_sz", CO_RE_FIELD, false },
	[BPF_CORE_FIELD_EXISTS] = { "field_exists", CO_RE_FIELD, true },
	[BPF_CORE_FIELD_SIGNED] = { "signed", CO_RE_FIELD, false },
	[BPF_CORE_FIELD_LSHIFT_U64] = { "lshift_u64", CO_RE_FIELD, false },
	[BPF_CORE_FIELD_RSHIFT_U64] = { "rshift_u64", CO_RE_FIELD, false },
	[BPF_CORE_TYPE_ID_LOCAL] = { "local_type_id", CO_RE_TYPE, true },
	[BPF_CORE_TYPE_ID_TARGET] = { "target_type_id", CO_RE_TYPE, true },
	[BPF_CORE_TYPE_EXISTS] = { "type_exists", CO_RE_TYPE, true },
	[BPF_CORE_TYPE_SIZE] = { "type_size", CO_RE_TYPE, true },
	[BPF_CORE_ENUMVAL_EXISTS] = { "enumval_exists", CO_RE_ENUMERATOR, true },
	[BPF_CORE_ENUMVAL_VALUE] = { "enumval_value", CO_RE_ENUMERATOR, false },
	[BPF_CORE_TYPE_MATCHES] = { "type_matches", CO_RE_TYPE, true },
};

/* Anonymous members can share types, so a small BTF can make a search take exponential time. */
enum { MEMBER_SEARCH_LIMIT = 1 << 20 };

static int too_deep(struct diag *diag)
{
	return diag_fail(diag, -E2BIG, "the field is nested too deeply: the limit is %d levels",
			 CO_RE_DEPTH_LIMIT);
}

static void enter_member(struct co_re_place *place, const struct btf_type *parent, uint32_t index)
{
	place->type = btf_members(parent)[index].type;
	place->bit_offset += btf_member_bit_offset(parent, index);
	place->bit_size = btf_member_bitfield_size(parent, index);
	place->is_member = true;
	place->is_last_member = index + 1 == btf_vlen(parent);
	place->depth++;
}

static int enter_element(struct co_re_place *place, uint32_t element_type, uint32_t index,
			 struct diag *diag)
{
	int64_t size = index ? btf_size_of(place->btf, element_type, diag) : 0;
	uint64_t distance = (uint64_t)size * index;

	if (size < 0)
		return (int)size;
	if (distance > UINT32_MAX)
		return diag_fail(diag, -E2BIG, "element %u is out of reach: it is beyond 4 GiB",
				 index);
	place->type = element_type;
	place->bit_offset += distance * 8;
	place->bit_size = 0;
	place->is_member = place->is_last_member = false;
	place->depth++;
	return 0;
}

/* Moves to an array's element. Returns 1, or 0 if this is no array or has no such element. */
static int find_element(struct co_re_place *place, uint32_t index, struct diag *diag)
{
	const struct btf_type *type = btf_skip(place->btf, place->type, NULL);
	const struct btf_array *array;

	if (!btf_is_array(type))
		return 0;
	array = btf_array(type);
	/* Any index is allowed in a flexible array, which has length 0 and is the last member. */
	if (index >= array->nelems && (array->nelems || !place->is_last_member))
		return 0;
	if (place->depth >= CO_RE_DEPTH_LIMIT)
		return too_deep(diag);
	return enter_element(place, array->type, index, diag) ?: 1;
}

static int search_members(struct co_re_place *place, const char *name, uint32_t *effort,
			  struct diag *diag)
{
	const struct btf_type *parent = btf_skip(place->btf, place->type, NULL);
	const struct btf_member *members = btf_members(parent);
	uint32_t count = btf_is_composite(parent) ? btf_vlen(parent) : 0;

	*effort += count;
	if (count && (place->depth >= CO_RE_DEPTH_LIMIT || *effort > MEMBER_SEARCH_LIMIT))
		return too_deep(diag);
	for (uint32_t i = 0; i < count; i++) {
		const char *member_name = btf_name(place->btf, members[i].name_off);
		struct co_re_place inner;
		int found;

		if (*member_name && (*member_name != *name || !text_equal(member_name, name)))
			continue;
		inner = *place;
		enter_member(&inner, parent, i);
		found = *member_name ? 1 : search_members(&inner, name, effort, diag);
		if (found > 0)
			*place = inner;
		if (found)
			return found;
	}
	return 0;
}

int co_re_place_find_member(struct co_re_place *place, const char *name, struct diag *diag)
{
	uint32_t effort = 0;

	return search_members(place, name, &effort, diag);
}

static int split_indices(struct co_re_access *access, struct diag *diag)
{
	const char *at = access->indices;

	access->step_count = 0;
	do {
		const char *start = at;
		uint64_t index = 0;

		while (*at >= '0' && *at <= '9' && index <= INT32_MAX)
			index = index * 10 + (*at++ - '0');
		if (at == start || index > INT32_MAX || (*at && *at != ':'))
			return diag_fail(diag, -EINVAL, "'%s' is not a list of indices",
					 access->indices);
		if (access->step_count == CO_RE_DEPTH_LIMIT)
			return too_deep(diag);
		access->steps[access->step_count++] = (struct co_re_step){ .index = index };
	} while (*at++);
	return 0;
}

/* Each read_*() function returns 1, or 0 if the indices do not exist in the type. */
static int read_field(struct co_re_access *access, struct diag *diag)
{
	struct co_re_place *place = &access->place;
	int found = enter_element(place, place->root, access->steps[0].index, diag) ?: 1;

	for (uint32_t i = 1; found > 0 && i < access->step_count; i++) {
		const struct btf_type *type = btf_skip(place->btf, place->type, NULL);
		struct co_re_step *step = &access->steps[i];

		if (btf_is_composite(type) && step->index < btf_vlen(type)) {
			enter_member(place, type, step->index);
			step->name = btf_name(place->btf, btf_members(type)[step->index].name_off);
			step->type = place->type;
		} else {
			found = find_element(place, step->index, diag);
		}
	}
	return found;
}

static int read_enumerator(struct co_re_access *access)
{
	struct co_re_place *place = &access->place;
	const struct btf_type *type = btf_skip(place->btf, place->root, NULL);
	struct co_re_step *step = &access->steps[0];

	if (access->step_count != 1 || !btf_is_any_enum(type) || step->index >= btf_vlen(type))
		return 0;
	step->name = co_re_enumerator_name(place->btf, type, step->index);
	place->enumerator_value = btf_enumerator_value(type, step->index);
	return 1;
}

static int read_subject(struct co_re_access *access, struct diag *diag)
{
	switch (access->kind->subject) {
	case CO_RE_FIELD:
		return read_field(access, diag);
	case CO_RE_ENUMERATOR:
		return read_enumerator(access);
	default:
		return text_equal(access->indices, "0");
	}
}

int co_re_access_read(struct co_re_access *access, const struct btf *btf,
		      const struct bpf_core_relo *record, struct diag *diag)
{
	uint32_t code = record->kind, root = record->type_id;
	const struct btf_type *type = btf_type_at(btf, root);
	int found;

	if (code >= ARRAY_SIZE(kinds))
		return diag_fail(diag, -EINVAL, "its kind, %u, is unknown", code);
	if (!type)
		return diag_fail(diag, -EINVAL, "its type, %u, is not in the object's BTF", root);
	access->code = code;
	access->kind = &kinds[code];
	access->indices = btf_name(btf, record->access_str_off);
	access->place = (struct co_re_place){ .btf = btf, .root = root, .type = root };
	found = split_indices(access, diag) ?: read_subject(access, diag);
	if (found)
		return MIN(found, 0);
	return diag_fail(diag, -EINVAL, "the indices %s lead nowhere in the object's %s '%s'",
			 access->indices, btf_kind_name(btf_kind(type)), btf_name_of(btf, root));
}

static int follow_member(const struct co_re_access *access, const struct co_re_step *step,
			 struct co_re_place *place, struct diag *diag)
{
	struct co_re_place member = *place;
	int found = co_re_place_find_member(&member, step->name, diag);

	if (found <= 0)
		return found;
	if (!co_re_fields_compatible(access->place.btf, step->type, member.btf, member.type))
		return 0;
	*place = member;
	return 1;
}

static int follow_field(const struct co_re_access *access, struct co_re_place *place,
			struct diag *diag)
{
	int err = enter_element(place, place->root, access->steps[0].index, diag);

	if (err)
		return err;
	for (place->steps = 1; place->steps < access->step_count; place->steps++) {
		const struct co_re_step *step = &access->steps[place->steps];
		int found;

		/* Skip anonymous members, since the kernel may group its fields differently. */
		if (step->name && !*step->name)
			continue;
		found = step->name ? follow_member(access, step, place, diag)
				   : find_element(place, step->index, diag);
		if (found <= 0)
			return found;
	}
	return 1;
}

static int follow_enumerator(const struct co_re_access *access, struct co_re_place *place)
{
	const struct btf_type *type = btf_skip(place->btf, place->root, NULL);
	int index = co_re_find_enumerator(place->btf, type, access->steps[0].name);

	if (index < 0)
		return 0;
	place->enumerator_value = btf_enumerator_value(type, index);
	return 1;
}

int co_re_access_follow(const struct co_re_access *access, const struct btf *btf, uint32_t root,
			struct co_re_place *place, struct diag *diag)
{
	const struct co_re_place *own = &access->place;

	*place = (struct co_re_place){ .btf = btf, .root = root, .type = root };
	if (access->kind->subject == CO_RE_FIELD)
		return follow_field(access, place, diag);
	if (access->kind->subject == CO_RE_ENUMERATOR)
		return follow_enumerator(access, place);
	if (access->code == BPF_CORE_TYPE_MATCHES)
		return co_re_types_match(own->btf, own->root, btf, root, diag);
	return co_re_types_compatible(own->btf, own->root, btf, root, diag);
}

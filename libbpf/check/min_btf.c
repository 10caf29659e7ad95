/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Cuts a kernel's BTF down to what CO-RE needs for some objects. A struct keeps its size, but only
 * the members on the paths that relocations follow, so every relocation gives the same result.
 */
#include "btf/edit.h"
#include "btf/open.h"
#include "check/kernel.h"
#include "co_re/access.h"
#include "co_re/compare.h"
#include "co_re/resolve.h"

enum { NESTING_DEPTH = 256 };

/*
 * What to keep of one type. A whole type keeps all of its members, as bpf_core_type_matches()
 * needs.
 */
struct kept_type {
	bool is_kept, is_whole;
	uint32_t new_id;
	bool *members; /* of a struct or union; NULL until one is kept */
};

/* Marks the types to keep, as seen from one part. A module's type IDs continue those of vmlinux. */
struct keeper {
	struct graft_kernel *kernel;
	struct kernel_part *part;
	bool failed;
};

/* Returns NULL for void, for a bad ID, and if memory ran out. */
static struct kept_type *entry_of(struct keeper *keeper, uint32_t id)
{
	struct kernel_part *part =
		id < keeper->part->btf->first_id ? keeper->kernel->parts.items : keeper->part;

	if (!id || id >= btf_count(part->btf))
		return NULL;
	if (!part->kept)
		part->kept = arena_new(&keeper->kernel->arena, struct kept_type,
				       part->btf->offsets.count);
	keeper->failed |= !part->kept;
	return part->kept ? &part->kept[id - part->btf->first_id] : NULL;
}

static void keep_type(struct keeper *keeper, uint32_t id, bool whole, int depth);

static void keep_member(struct keeper *keeper, uint32_t id, uint32_t index, bool whole, int depth)
{
	const struct btf_type *type = btf_type_at(keeper->part->btf, id);
	struct kept_type *entry = entry_of(keeper, id);

	if (entry && !entry->members)
		entry->members = arena_new(&keeper->kernel->arena, bool, btf_vlen(type));
	keeper->failed |= !entry || !entry->members;
	if (keeper->failed)
		return;
	entry->members[index] = true;
	keep_type(keeper, btf_members(type)[index].type, whole, depth + 1);
}

/*
 * Keeps a type and those that it refers to. A struct behind a pointer is not kept whole, because
 * CO-RE compares only its name.
 */
static void keep_type(struct keeper *keeper, uint32_t id, bool whole, int depth)
{
	const struct btf_type *type = btf_type_at(keeper->part->btf, id);
	struct kept_type *entry = entry_of(keeper, id);

	if (!entry || entry->is_whole || (entry->is_kept && !whole) || depth > NESTING_DEPTH)
		return;
	entry->is_kept = true;
	entry->is_whole = whole;
	if (!btf_is_composite(type))
		btf_for_each_id(inner, type)
			keep_type(keeper, *inner, whole && !btf_is_ptr(type), depth + 1);
	for (uint32_t i = 0; btf_is_composite(type) && whole && i < btf_vlen(type); i++)
		keep_member(keeper, id, i, true, depth);
}

/*
 * Keeps the member `name`, and the anonymous members that lead to it. Returns its type, or 0 if
 * there is no such member.
 */
static uint32_t keep_named(struct keeper *keeper, uint32_t id, const char *name, int depth)
{
	const struct btf *btf = keeper->part->btf;
	const struct btf_type *type = btf_skip(btf, id, &id);

	for (uint32_t i = 0;
	     btf_is_composite(type) && depth < CO_RE_DEPTH_LIMIT && i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		const char *own = btf_name(btf, member->name_off);
		uint32_t found = !*own ? keep_named(keeper, member->type, name, depth + 1)
				 : strcmp(own, name) == 0 ? member->type
							  : 0;

		if (found) {
			keep_member(keeper, id, i, false, 0);
			return found;
		}
	}
	return 0;
}

static void keep_access(struct keeper *keeper, const struct co_re_access *access, uint32_t id)
{
	keep_type(keeper, id, access->code == BPF_CORE_TYPE_MATCHES, 0);
	for (uint32_t i = 1; access->kind->subject == CO_RE_FIELD && id && i < access->step_count;
	     i++) {
		const struct btf_type *type = btf_skip(keeper->part->btf, id, NULL);
		const char *name = access->steps[i].name;

		if (!name)
			id = btf_is_array(type) ? btf_array(type)->type : 0;
		else if (*name)
			id = keep_named(keeper, id, name, 0);
	}
}

static int keep_in_part(struct keeper *keeper, const struct description *description,
			struct arena *arena)
{
	struct btf_query *queries = arena_new(arena, struct btf_query, btf_count(description->btf));
	DIAG(ignored);

	if (!queries)
		return -ENOMEM;
	vector_for_each(record, &description->co_re) {
		const struct btf_type *type = btf_type_at(description->btf, record->type_id);

		if (type && type->name_off && co_re_needs_target(record->kind))
			queries[record->type_id] =
				(struct btf_query){ .name = btf_name(description->btf,
								     type->name_off),
						    co_re_equivalent_kinds(type),
						    true };
	}
	if (btf_find_all(keeper->part->btf, queries, btf_count(description->btf), arena))
		return -ENOMEM;
	vector_for_each(record, &description->co_re) {
		struct bpf_core_relo relocation = { 0, record->type_id, record->access,
						    record->kind };
		struct co_re_access access;

		if (!co_re_needs_target(record->kind) ||
		    co_re_access_read(&access, description->btf, &relocation, &ignored))
			continue;
		for (uint32_t i = 0; i < queries[record->type_id].count; i++)
			keep_access(keeper, &access, queries[record->type_id].ids[i]);
	}
	return keeper->failed ? -ENOMEM : 0;
}

int kernel_keep_types(struct graft_kernel *kernel, const struct description *description)
{
	scoped(arena_free) struct arena arena = {};

	vector_for_each(part, &kernel->parts)
		if (description->co_re.count &&
		    keep_in_part(&(struct keeper){ .kernel = kernel, part }, description, &arena))
			return -ENOMEM;
	return 0;
}

static uint32_t new_id_of(struct keeper *keeper, uint32_t id)
{
	const struct kept_type *entry = entry_of(keeper, id);

	return entry ? entry->new_id : 0;
}

static int copy_composite(struct keeper *keeper, uint32_t id, struct btf *result, struct diag *diag)
{
	const struct btf *btf = keeper->part->btf;
	const struct btf_type *type = btf_type_at(btf, id);
	const bool *is_kept = keeper->part->kept[id - btf->first_id].members;

	if (btf_add_record(result, btf_name(btf, type->name_off),
			   btf_info(btf_kind(type), 0, btf_kflag(type)), type->size, NULL,
			   diag) < 0)
		return diag->code;
	for (uint32_t i = 0; is_kept && i < btf_vlen(type); i++) {
		struct btf_member member = btf_members(type)[i];

		member.type = new_id_of(keeper, member.type);
		if (is_kept[i] &&
		    btf_add_item(result, btf_name(btf, member.name_off), &member, diag))
			return diag->code;
	}
	return 0;
}

static int copy_type(struct keeper *keeper, uint32_t id, struct btf *result, struct diag *diag)
{
	const struct btf_type *type = btf_type_at(keeper->part->btf, id);
	int added;

	if (btf_is_composite(type))
		return copy_composite(keeper, id, result, diag);
	added = btf_add_copy(result, keeper->part->btf, type, diag);
	if (added < 0)
		return added;
	btf_for_each_id(inner, btf_edit(result, added))
		*inner = new_id_of(keeper, *inner);
	return 0;
}

/*
 * Always keep `long`. A reader learns the size of a pointer from it, and rejects BTF that has no
 * types at all.
 */
static void keep_long(struct keeper *keeper)
{
	static const char *const names[] = { "long int", "long", "int" };
	int id = -ENOENT;

	for (size_t i = 0; id < 0 && i < ARRAY_SIZE(names); i++)
		id = btf_find(keeper->part->btf, names[i], BTF_KINDS(BTF_KIND_INT));
	keep_type(keeper, MAX(id, 0), false, 0);
}

static int make_min_btf(struct graft_kernel *kernel, struct btf **result, struct diag *diag)
{
	struct keeper keeper = { .kernel = kernel, kernel->parts.items };
	uint32_t count = 0;

	keep_long(&keeper);
	if (btf_create(NULL, result, diag))
		return diag->code;
	(*result)->big_endian = keeper.part->btf->big_endian;
	vector_for_each(part, &kernel->parts)
		for (size_t i = 0; part->kept && i < part->btf->offsets.count; i++)
			part->kept[i].new_id = part->kept[i].is_kept ? ++count : 0;
	vector_for_each(part, &kernel->parts) {
		keeper.part = part;
		for (size_t i = 0; part->kept && i < part->btf->offsets.count; i++)
			if (part->kept[i].is_kept &&
			    copy_type(&keeper, part->btf->first_id + i, *result, diag))
				return diag->code;
	}
	return keeper.failed ? diag_no_memory(diag) : 0;
}

struct btf *graft_kernel__min_btf(struct graft_kernel *kernel)
{
	auto_btf struct btf *result = NULL;
	DIAG(diag);

	if (!kernel)
		diag_fail(&diag, -EINVAL, "cannot cut down a kernel's BTF: the kernel is NULL");
	if (!kernel || make_min_btf(kernel, &result, &diag))
		return diag_report_null(&diag);
	return take(result);
}

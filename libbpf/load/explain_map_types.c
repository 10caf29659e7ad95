/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The part of explaining a refused map that looks at BTF: the types of the key and the value, and
 * special fields such as locks and timers that only some map types can hold.
 */
#include "load/explain_map.h"

#include "base/text.h"
#include "btf/types.h"

static const struct special_field {
	const char *type_name;
	enum map_trait trait;
	const char *holders;
} special_fields[] = {
	{ "bpf_spin_lock", HOLDS_LOCKS, "a plain hash map or array, or local storage" },
	{ "bpf_res_spin_lock", HOLDS_LOCKS, "a plain hash map or array, or local storage" },
	{ "bpf_timer", HOLDS_TIMERS, "a plain or LRU hash map, or a plain array" },
	{ "bpf_wq", HOLDS_TIMERS, "a plain or LRU hash map, or a plain array" },
	{ "bpf_task_work", HOLDS_TIMERS, "a plain or LRU hash map, or a plain array" },
	{ "bpf_list_head", HOLDS_COLLECTIONS, "a plain hash map or array" },
	{ "bpf_rb_root", HOLDS_COLLECTIONS, "a plain hash map or array" },
	{ "bpf_refcount", HOLDS_KPTRS, "a hash map, an array or local storage" },
	{ "kptr", HOLDS_KPTRS, "a hash map, an array or local storage" },
};

/* A search of a value's type. `members` names the first member of each special kind. */
struct field_search {
	const struct btf *btf;
	const char *members[ARRAY_SIZE(special_fields)];
	unsigned int traits;
	/* How many more types may be visited. Types can be cyclic, or be reached in many ways. */
	unsigned int budget;
};

enum { SEARCH_BUDGET = 10000, SEARCH_DEPTH = 32 };

/* A kptr is a pointer with a tag such as "kptr_untrusted" or "percpu_kptr". */
static const char *special_name(const struct btf *btf, const struct btf_type *type)
{
	const struct btf_type *tag = btf_is_ptr(type) ? btf_type_at(btf, type->type) : NULL;

	if (tag && btf_is_type_tag(tag) && strstr(btf_name(btf, tag->name_off), "kptr"))
		return "kptr";
	return btf_is_struct(type) ? btf_name(btf, type->name_off) : "";
}

static void find_special_fields(struct field_search *search, __u32 id, const char *member,
				int depth)
{
	const struct btf *btf = search->btf;
	const struct btf_type *type = btf_skip(btf, id, NULL);

	if (!search->budget || depth > SEARCH_DEPTH)
		return;
	search->budget--;
	for (size_t i = 0; depth && i < ARRAY_SIZE(special_fields); i++) {
		if (text_equal(special_name(btf, type), special_fields[i].type_name)) {
			search->members[i] = search->members[i] ?: member;
			search->traits |= special_fields[i].trait;
			return;
		}
	}
	if (btf_is_array(type))
		find_special_fields(search, btf_array(type)->type, member, depth + 1);
	if (btf_is_var(type))
		find_special_fields(search, type->type, btf_name(btf, type->name_off), depth + 1);
	for (uint32_t i = 0; btf_is_datasec(type) && i < btf_vlen(type); i++)
		find_special_fields(search, btf_var_secinfos(type)[i].type, member, depth + 1);
	for (uint32_t i = 0; btf_is_struct(type) && i < btf_vlen(type); i++)
		find_special_fields(search, btf_members(type)[i].type,
				    btf_name(btf, btf_members(type)[i].name_off), depth + 1);
}

static void check_special_fields(struct refused_map *map)
{
	struct field_search search = { .btf = map->btf, .budget = SEARCH_BUDGET };
	bool restricted = map->opts.map_flags & (BPF_F_RDONLY_PROG | BPF_F_WRONLY_PROG);

	find_special_fields(&search, map->opts.btf_value_type_id, "", 0);
	for (size_t i = 0; i < ARRAY_SIZE(special_fields); i++) {
		const struct special_field *field = &special_fields[i];
		const char *member = search.members[i];

		if (!member)
			continue;
		if (!(map->rules->traits & field->trait))
			map_complain(map, "%s cannot hold the %s '%s': that takes %s",
				     map->rules->title, field->type_name, member, field->holders);
		else if (restricted)
			map_complain(map,
				     "the %s '%s' rules out BPF_F_RDONLY_PROG and "
				     "BPF_F_WRONLY_PROG in map_flags",
				     field->type_name, member);
		else if (field->trait == HOLDS_COLLECTIONS && !(search.traits & HOLDS_LOCKS))
			map_complain(map, "the %s '%s' needs a bpf_spin_lock in the same value",
				     field->type_name, member);
	}
}

static bool is_integer_of(const struct btf *btf, __u32 id, unsigned int bits)
{
	const struct btf_type *type = btf_skip(btf, id, NULL);

	return btf_is_int(type) && btf_int_bits(type) == bits;
}

static bool is_cgroup_key(const struct btf *btf, __u32 id)
{
	const struct btf_type *type = btf_skip(btf, id, NULL);

	if (!btf_is_struct(type))
		return is_integer_of(btf, id, 64);
	return btf_vlen(type) == 2 && is_integer_of(btf, btf_members(type)[0].type, 64) &&
	       is_integer_of(btf, btf_members(type)[1].type, 32);
}

/* Returns what the key's type should be, as words for a message, or NULL if it is right. */
static const char *unmet_key_rule(const struct refused_map *map)
{
	const struct btf *btf = map->btf;
	__u32 id = map->opts.btf_key_type_id;

	switch (map->rules->key_type) {
	case KEY_INTEGER:
		/* Global data is an array with no key type. */
		if (!id && btf_is_datasec(btf_skip(btf, map->opts.btf_value_type_id, NULL)))
			return NULL;
		return is_integer_of(btf, id, 32) ? NULL : "a 32-bit integer as its key type";
	case KEY_STRUCT:
		return btf_is_struct(btf_skip(btf, id, NULL)) ? NULL : "a struct as its key type";
	case KEY_CGROUP:
		return is_cgroup_key(btf, id)
			       ? NULL
			       : "__u64 or struct bpf_cgroup_storage_key as its key type";
	case KEY_NONE:
		return id ? "to have no key type" : NULL;
	case TAKES_NO_BTF:
		return "key_size and value_size in place of key and value types";
	default:
		return id || !map->key_size ? NULL : "a key type to go with its value type";
	}
}

static void check_type_size(struct refused_map *map, const char *part, __u32 id, __u32 size)
{
	int64_t actual = id ? btf_size_of(map->btf, id, NULL) : size;

	if (actual < 0)
		map_complain(map, "its %s type '%s' has no size", part, btf_name_of(map->btf, id));
	else if (actual != size)
		map_complain(map, "%s_size must be %lld, the size of its %s type, not %u", part,
			     (long long)actual, part, size);
}

void map_check_types(struct refused_map *map)
{
	const char *demand;

	if (!map->opts.btf_value_type_id) {
		if (map->opts.btf_key_type_id)
			map_complain(map, "%s needs a value type to go with its key type",
				     map->rules->title);
		return;
	}
	if (!map->btf)
		return;
	check_type_size(map, "key", map->opts.btf_key_type_id, map->key_size);
	check_type_size(map, "value", map->opts.btf_value_type_id, map->value_size);
	demand = unmet_key_rule(map);
	if (demand)
		map_complain(map, "%s needs %s", map->rules->title, demand);
	check_special_fields(map);
}

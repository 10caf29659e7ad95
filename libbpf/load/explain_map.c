/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Explains a refused map. It checks the definition against the rules in explain_map_rules.c, and
 * names each field that breaks one. If none does, it looks at memory, privileges and the kernel's
 * version.
 */
#include "load/explain_map.h"

#include <bpf/libbpf.h>
#include <ctype.h>
#include <stdio.h>

#include "base/error_text.h"
#include "kernel/names.h"
#include "kernel/privileges.h"
#include "kernel/version.h"
#include "sys/bpf.h"

static void check_size(struct refused_map *map, const char *field, __u32 size,
		       const struct size_rule *rule)
{
	char demand[48];

	if (size >= rule->min && size <= rule->max && (!rule->step || size % rule->step == 0))
		return;
	if (rule->min == rule->max)
		snprintf(demand, sizeof(demand), "of %u", rule->min);
	else if (rule->max - rule->min == rule->step)
		snprintf(demand, sizeof(demand), "of %u or %u", rule->min, rule->max);
	else if (size < rule->min)
		snprintf(demand, sizeof(demand), "of at least %u", rule->min);
	else if (size > rule->max)
		snprintf(demand, sizeof(demand), "of at most %u", rule->max);
	else
		snprintf(demand, sizeof(demand), "that is a multiple of %u", rule->step);

	map_complain(map, "%s needs a %s %s", map->rules->title, field, demand);
	if (rule->meaning)
		diag_append(map->diag, " ", "(%s)", rule->meaning);
	diag_append(map->diag, ", ", "not %u", size);
}

static void check_flags(struct refused_map *map)
{
	static const __u32 conflicts[][2] = {
		{ BPF_F_RDONLY, BPF_F_WRONLY },
		{ BPF_F_RDONLY_PROG, BPF_F_WRONLY_PROG },
		{ BPF_F_NO_COMMON_LRU, BPF_F_NUMA_NODE },
	};
	const struct map_rules *rules = map->rules;
	__u32 flags = map->opts.map_flags;
	__u32 known = rules->allowed_flags | rules->required_flags | BPF_F_TOKEN_FD;
	__u32 undefined = 0;

	for (__u32 flag = 1; flag; flag <<= 1) {
		const char *name = map_flag_name(flag).name;

		if (flag & rules->required_flags & ~flags)
			map_complain(map, "%s needs %s in map_flags", rules->title, name);
		else if (flag & flags && !name)
			undefined |= flag;
		else if (flag & flags & ~known)
			map_complain(map, "%s does not take %s in map_flags", rules->title, name);
	}
	if (undefined)
		map_complain(map, "map_flags has bits that stand for no flag: %#x", undefined);
	for (size_t i = 0; i < ARRAY_SIZE(conflicts); i++)
		if (flags & known & conflicts[i][0] && flags & known & conflicts[i][1])
			map_complain(map, "map_flags cannot have both %s and %s",
				     map_flag_name(conflicts[i][0]).name,
				     map_flag_name(conflicts[i][1]).name);
}

/* Only the first 15 characters of the name are passed to the kernel. */
static void check_name(struct refused_map *map)
{
	for (size_t i = 0; i < BPF_OBJ_NAME_LEN - 1 && map->name[i]; i++) {
		unsigned char c = map->name[i];

		if (!(isascii(c) && isalnum(c)) && c != '_' && c != '.') {
			map_complain(map,
				     "its name may have only ASCII letters, digits, '_' and '.'");
			return;
		}
	}
}

/* Node 0 exists even on a kernel without NUMA, which lists no nodes. */
static void check_numa_node(struct refused_map *map)
{
	char path[64];

	if (!(map->opts.map_flags & BPF_F_NUMA_NODE) || !map->opts.numa_node)
		return;
	snprintf(path, sizeof(path), "/sys/devices/system/node/node%u", map->opts.numa_node);
	if (access(path, F_OK))
		map_complain(map, "numa_node must be a node of this machine, and %u is not",
			     map->opts.numa_node);
}

static void check_inner_map(struct refused_map *map)
{
	const struct map_rules *inner;
	struct bpf_map_info info;

	memset(&info, 0, sizeof(info));
	if ((int)map->opts.inner_map_fd <= 0 ||
	    sys_bpf_describe((int)map->opts.inner_map_fd, &info)) {
		map_complain(map,
			     "%s needs an inner map as a template: declare it with "
			     "__array(values, struct ...), or call bpf_map__set_inner_map_fd()",
			     map->rules->title);
		return;
	}
	inner = map_rules_of(info.type);
	if (inner && inner->traits & NEVER_INNER)
		map_complain(map, "%s cannot be an inner map", inner->title);
	else if (!map->complaints && map->diag->code == -KERNEL_ENOTSUPP)
		map_complain(map,
			     "on this kernel an inner map's value cannot hold a bpf_spin_lock");
}

static void check_definition(struct refused_map *map)
{
	const struct map_rules *rules = map->rules;

	check_size(map, "key_size", map->key_size, &rules->key);
	check_size(map, "value_size", map->value_size, &rules->value);
	check_size(map, "max_entries", map->max_entries, &rules->entries);
	check_flags(map);
	check_name(map);
	check_numa_node(map);
	if (map->opts.map_extra && !(rules->traits & TAKES_MAP_EXTRA))
		map_complain(
			map,
			"%s needs a map_extra of 0: only Bloom filters, arenas and resizable hash maps use it",
			rules->title);
	if (map->opts.map_ifindex && !(rules->traits & OFFLOADABLE))
		map_complain(map,
			     "%s needs an ifindex of 0: only arrays and hash maps are offloaded",
			     rules->title);
	if (rules->traits & NEEDS_BTF &&
	    (!map->opts.btf_key_type_id || !map->opts.btf_value_type_id))
		map_complain(map,
			     "%s needs BTF: compile with -g, and declare it with "
			     "__type(key, int) and __type(value, ...)",
			     rules->title);
	if (rules->check)
		rules->check(map);
	if (rules->traits & HOLDS_MAPS)
		check_inner_map(map);
}

/* Probing a type takes privileges. Without them, go by the kernel's version. */
static bool kernel_lacks_type(enum bpf_map_type type)
{
	if (privileges_lacking(privileges_for_map(type, 0) | NEEDS_BPF))
		return kernel_version() < map_type_name(type).since;
	return libbpf_probe_bpf_map_type(type, NULL) == 0;
}

/* Names a flag or an option that is newer than the kernel. Returns false if there is none. */
static bool blame_version(struct refused_map *map)
{
	uint32_t running = kernel_version();

	for (__u32 flag = 1; flag; flag <<= 1) {
		struct kernel_name about = map_flag_name(flag & map->opts.map_flags);

		if (running < about.since)
			return diag_kernel_lacks(map->diag, about.since, "%s", about.name);
	}
	if (map->opts.excl_prog_hash && running < LINUX(6, 18))
		return diag_kernel_lacks(map->diag, LINUX(6, 18), "exclusive maps");
	return false;
}

static int explain_shortage(struct refused_map *map)
{
	bool is_bytes = map->type == BPF_MAP_TYPE_RINGBUF || map->type == BPF_MAP_TYPE_USER_RINGBUF;
	double element = is_bytes ? 1 : (double)map->key_size + map->value_size;
	double mebibytes = element * map->max_entries / (1 << 20);

	if (mebibytes < 1)
		return diag_because(map->diag,
				    "the kernel, or this process's cgroup, is out of memory");
	diag_because(map->diag, "with a max_entries of %u it takes at least %.0f MiB",
		     map->max_entries, mebibytes);
	if (map->rules->allowed_flags & ~map->opts.map_flags & BPF_F_NO_PREALLOC)
		return diag_hint(map->diag,
				 "make it smaller, or add BPF_F_NO_PREALLOC to map_flags");
	return diag_hint(map->diag, "make it smaller, or raise the cgroup's memory limit");
}

/* Explains the refusal of a map whose definition breaks no rule. */
static int explain_circumstances(struct refused_map *map)
{
	struct diag *diag = map->diag;
	int err = diag->code;

	/* Before Linux 5.11, a map of about 4 GiB or more gives E2BIG. */
	if (err == -ENOMEM || (err == -E2BIG && kernel_version() < LINUX(5, 11)))
		return explain_shortage(map);
	if (is_denial(err))
		return diag_privileges(diag, privileges_for_map(map->type, map->opts.map_flags));
	if (blame_version(map))
		return err;
	if (map->opts.map_ifindex)
		return diag_because(diag, "interface %u cannot offload it; set ifindex to 0",
				    map->opts.map_ifindex);
	if (map->type == BPF_MAP_TYPE_STRUCT_OPS && err == -KERNEL_ENOTSUPP)
		return diag_because(diag,
				    "this kernel does not let programs implement that struct");
	if (err == -EINVAL)
		return diag_because(
			diag, "its name, sizes and flags suit %s, and the kernel gives no reason",
			map->rules->title);
	return diag_because_system(diag);
}

static int explain_denial(struct refused_map *map, int err, unsigned int needs)
{
	diag_fail(map->diag, err, "not allowed to create it");
	if (map->opts.token_fd)
		return diag_because(map->diag,
				    "the BPF token does not cover it; add map_create to "
				    "delegate_cmds and %s to delegate_maps",
				    map_type_name(map->type).name);
	diag_privileges(map->diag, needs);
	if (map->opts.map_flags & BPF_F_ZERO_SEED)
		return diag_hint(map->diag, "only BPF_F_ZERO_SEED calls for CAP_SYS_ADMIN");
	return err;
}

int explain_refused_map(struct diag *diag, int err, const char *name,
			const struct map_definition *definition,
			const struct bpf_map_create_opts *opts, const struct btf *btf)
{
	enum bpf_map_type type = definition->type;
	struct refused_map map = {
		.diag = diag,
		.rules = map_rules_of(type),
		.name = name,
		.type = type,
		.key_size = definition->key_size,
		.value_size = definition->value_size,
		.max_entries = definition->max_entries,
		.opts = opts ? *opts : (struct bpf_map_create_opts){},
		.btf = btf,
	};
	unsigned int needs = privileges_for_map(type, map.opts.map_flags);

	if (err == -EMFILE || err == -ENFILE || err == -ENOSYS)
		return diag_system(diag, err, "cannot create it");
	if (map.rules && is_denial(err) && privileges_lacking(needs))
		return explain_denial(&map, err, needs);
	diag_fail(diag, err, "the kernel refused it");
	if (!map.rules)
		return diag_because(diag,
				    "type %u is no map type; give it one, as in "
				    "__uint(type, BPF_MAP_TYPE_HASH)",
				    type);
	if (!is_denial(err) && err != -ENOMEM && kernel_lacks_type(type))
		return diag_kernel_lacks(diag, map_type_name(type).since, "the map type %s",
					 map_type_name(type).name);
	check_definition(&map);
	if (!map.complaints && err != -ENOMEM)
		map_check_types(&map);
	return map.complaints ? diag_negative(err) : explain_circumstances(&map);
}

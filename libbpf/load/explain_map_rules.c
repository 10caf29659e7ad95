/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The table of what the kernel demands of each map type, which explain_map.c checks a refused map
 * against. Rules that do not fit in a row are the check_*() functions above it.
 */
#include "load/explain_map.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

/*
 * Some of the kernel's limits are a round figure minus the size of a header, which differs between
 * versions. These values leave room for the header.
 */
enum {
	MAX_ELEMENT = (4 << 20) - 1024,
	MAX_STORAGE = (64 << 10) - 512,
	MAX_PER_CPU = 32 << 10,
	MAX_BUCKETS = 1 << 27,
	MAX_STACK_KEY = 512,
};

static void check_hash(struct refused_map *map)
{
	if (MAX(map->key_size, map->value_size) <= MAX_ELEMENT &&
	    map->key_size + map->value_size > MAX_ELEMENT)
		map_complain(map, "%s needs key_size and value_size to add up to at most %u",
			     map->rules->title, MAX_ELEMENT);
}

static void check_resizable_hash(struct refused_map *map)
{
	__u32 most = MIN(map->max_entries, UINT16_MAX);

	check_hash(map);
	if (map->opts.map_extra > most)
		map_complain(map, "%s needs a map_extra (its first size) of at most %u, not %llu",
			     map->rules->title, most, (unsigned long long)map->opts.map_extra);
}

static void check_stack_trace(struct refused_map *map)
{
	enum { BUILD_ID_FRAME = 32, ADDRESS_FRAME = 8 };
	bool build_ids = map->opts.map_flags & BPF_F_STACK_BUILD_ID;
	__u32 frame = build_ids ? BUILD_ID_FRAME : ADDRESS_FRAME;
	unsigned long depth;
	char text[32];

	if (build_ids && map->value_size % frame)
		map_complain(map,
			     "with BPF_F_STACK_BUILD_ID, value_size must be a multiple of %u "
			     "(struct bpf_stack_build_id), not %u",
			     frame, map->value_size);
	if (file_read_text("/proc/sys/kernel/perf_event_max_stack", text, sizeof(text)) <= 0)
		return;
	depth = strtoul(text, NULL, 10);
	if (map->value_size / frame > depth)
		map_complain(map,
			     "%s needs a value_size of at most %lu, not %u: "
			     "kernel.perf_event_max_stack allows %lu frames",
			     map->rules->title, depth * frame, map->value_size, depth);
}

static void check_cpumap(struct refused_map *map)
{
	if (map->diag->code == -E2BIG)
		map_complain(map,
			     "%s needs a max_entries of at most the kernel's CONFIG_NR_CPUS, not "
			     "%u; libbpf_num_possible_cpus() is enough",
			     map->rules->title, map->max_entries);
}

static void check_queue(struct refused_map *map)
{
	if (map->value_size && map->max_entries >= UINT32_MAX / map->value_size)
		map_complain(map, "%s needs max_entries times value_size to stay below 4 GiB",
			     map->rules->title);
}

static void check_ring(struct refused_map *map)
{
	__u32 size = map->max_entries, page = getpagesize();

	if (size < page || size & (size - 1))
		map_complain(map,
			     "%s needs a max_entries (its size in bytes) that is a power of two "
			     "and at least %u, not %u",
			     map->rules->title, page, size);
}

static void check_bloom_filter(struct refused_map *map)
{
	enum { MAX_HASHES = 15 };

	if (map->opts.map_extra > MAX_HASHES)
		map_complain(map,
			     "%s needs a map_extra (the number of hash functions) of at most %u, "
			     "not %llu",
			     map->rules->title, MAX_HASHES,
			     (unsigned long long)map->opts.map_extra);
}

static void check_arena(struct refused_map *map)
{
	unsigned long long page = getpagesize(), span = 1ULL << 32;
	unsigned long long start = map->opts.map_extra, size = map->max_entries * page;

	if (start % page)
		map_complain(map,
			     "an arena needs a map_extra (its address) that is a multiple of "
			     "%llu, not %#llx",
			     page, start);
	if (size > span)
		map_complain(map,
			     "an arena needs a max_entries (its pages) of at most %llu, not %u",
			     span / page, map->max_entries);
	else if (start % span + size > span)
		map_complain(map,
			     "an arena must not cross a multiple of 4 GiB, as %u pages from "
			     "map_extra %#llx do",
			     map->max_entries, start);
}

static void check_struct_ops(struct refused_map *map)
{
	if (!map->opts.btf_vmlinux_value_type_id)
		map_complain(map,
			     "a struct_ops map needs a kernel type: define it as a variable in "
			     "SEC(\".struct_ops.link\"), not in SEC(\".maps\")");
}

/* clang-format off */
#define UP_TO(limit)		{ .min = 1, .max = (limit) }
#define ANY			{ .min = 1, .max = UINT32_MAX }
#define NONE			{ .max = 0 }
#define FOUR(what)		{ .min = 4, .max = 4, .meaning = (what) }
#define FOUR_OR_EIGHT(what)	{ 4, 8, 4, what }
#define INDEX			FOUR("a 32-bit index")
#define PER_CPU			{ .min = 1, .max = MAX_PER_CPU, .meaning = "each CPU's copy" }

enum {
	DESCRIPTOR_ACCESS = BPF_F_RDONLY | BPF_F_WRONLY,
	ACCESS = DESCRIPTOR_ACCESS | BPF_F_RDONLY_PROG | BPF_F_WRONLY_PROG,
	PLAIN_FLAGS = BPF_F_NUMA_NODE | ACCESS,
	REFERENCE_FLAGS = BPF_F_NUMA_NODE | DESCRIPTOR_ACCESS,
	HASH_FLAGS = ACCESS | BPF_F_ZERO_SEED,
	HOLDS_ALL = HOLDS_LOCKS | HOLDS_TIMERS | HOLDS_KPTRS | HOLDS_COLLECTIONS,
};

#define HASH(value_rule, flags) \
	ANY, value_rule, UP_TO(MAX_BUCKETS), HASH_FLAGS | (flags), .check = check_hash
#define DESCRIPTOR_ARRAY(what, flags) \
	INDEX, FOUR(what), ANY, REFERENCE_FLAGS | (flags), .key_type = TAKES_NO_BTF
#define CGROUP_STORAGE(limit) \
	{ 8, 16, 8, "a cgroup ID, or struct bpf_cgroup_storage_key" }, UP_TO(limit), NONE, \
	PLAIN_FLAGS, .key_type = KEY_CGROUP
#define LOCAL_STORAGE \
	FOUR("an int"), UP_TO(MAX_STORAGE), NONE, BPF_F_CLONE, BPF_F_NO_PREALLOC, KEY_INTEGER, \
	.traits = NEEDS_BTF | HOLDS_LOCKS | HOLDS_KPTRS
#define QUEUE \
	NONE, UP_TO(MAX_ELEMENT), ANY, PLAIN_FLAGS, .key_type = TAKES_NO_BTF, .check = check_queue
#define RING(flags) \
	NONE, NONE, { .max = UINT32_MAX }, BPF_F_NUMA_NODE | (flags), .key_type = TAKES_NO_BTF, \
	.check = check_ring
#define DEVICE FOUR_OR_EIGHT("an ifindex, or struct bpf_devmap_val")
#define SOCKET FOUR_OR_EIGHT("a socket's descriptor")

/* The columns are: title, key size, value size, entries, allowed flags, required flags. */
static const struct map_rules rules[] = {
	[BPF_MAP_TYPE_HASH] = { "a hash map",
		HASH(UP_TO(MAX_ELEMENT), BPF_F_NO_PREALLOC | BPF_F_NUMA_NODE),
		.traits = HOLDS_ALL | OFFLOADABLE },
	[BPF_MAP_TYPE_PERCPU_HASH] = { "a per-CPU hash map",
		HASH(PER_CPU, BPF_F_NO_PREALLOC), .traits = HOLDS_KPTRS },
	[BPF_MAP_TYPE_LRU_HASH] = { "an LRU hash map",
		HASH(UP_TO(MAX_ELEMENT), BPF_F_NO_COMMON_LRU | BPF_F_NUMA_NODE),
		.traits = HOLDS_ALL & ~HOLDS_LOCKS },
	[BPF_MAP_TYPE_LRU_PERCPU_HASH] = { "a per-CPU LRU hash map",
		HASH(PER_CPU, BPF_F_NO_COMMON_LRU), .traits = HOLDS_KPTRS },
	[BPF_MAP_TYPE_RHASH] = { "a resizable hash map",
		UP_TO(UINT16_MAX), UP_TO(MAX_ELEMENT), UP_TO(1U << 31), PLAIN_FLAGS,
		BPF_F_NO_PREALLOC, .traits = (HOLDS_ALL & ~HOLDS_COLLECTIONS) | TAKES_MAP_EXTRA,
		.check = check_resizable_hash },
	[BPF_MAP_TYPE_HASH_OF_MAPS] = { "a hash of maps",
		HASH(FOUR("a map's descriptor"), BPF_F_NO_PREALLOC | BPF_F_NUMA_NODE),
		.key_type = TAKES_NO_BTF, .traits = HOLDS_MAPS | NEVER_INNER },

	[BPF_MAP_TYPE_ARRAY] = { "an array",
		INDEX, UP_TO(INT_MAX), ANY, PLAIN_FLAGS | BPF_F_MMAPABLE | BPF_F_INNER_MAP,
		.key_type = KEY_INTEGER, .traits = HOLDS_ALL | OFFLOADABLE },
	[BPF_MAP_TYPE_PERCPU_ARRAY] = { "a per-CPU array",
		INDEX, PER_CPU, ANY, ACCESS, .key_type = KEY_INTEGER, .traits = HOLDS_KPTRS },
	[BPF_MAP_TYPE_PROG_ARRAY] = { "a program array",
		DESCRIPTOR_ARRAY("a program's descriptor", 0), .traits = NEVER_INNER },
	[BPF_MAP_TYPE_PERF_EVENT_ARRAY] = { "a perf event array",
		DESCRIPTOR_ARRAY("an event's descriptor, not the record", BPF_F_PRESERVE_ELEMS) },
	[BPF_MAP_TYPE_CGROUP_ARRAY] = { "a cgroup array",
		DESCRIPTOR_ARRAY("a cgroup's descriptor", 0) },
	[BPF_MAP_TYPE_ARRAY_OF_MAPS] = { "an array of maps",
		DESCRIPTOR_ARRAY("a map's descriptor", 0), .traits = HOLDS_MAPS | NEVER_INNER },
	[BPF_MAP_TYPE_INSN_ARRAY] = { "an instruction array",
		INDEX, { 16, 16, 0, "struct bpf_insn_array_value" }, ANY, .traits = NEVER_INNER },

	[BPF_MAP_TYPE_STACK_TRACE] = { "a stack trace map",
		FOUR("a stack's ID"), { 8, UINT32_MAX, 8, "8 bytes a frame" }, UP_TO(1U << 31),
		REFERENCE_FLAGS | BPF_F_STACK_BUILD_ID, .key_type = TAKES_NO_BTF,
		.check = check_stack_trace },
	[BPF_MAP_TYPE_LPM_TRIE] = { "an LPM trie",
		{ 5, 260, 0, "a 32-bit prefix length, then the data" }, UP_TO(MAX_ELEMENT), ANY,
		PLAIN_FLAGS, BPF_F_NO_PREALLOC, .key_type = KEY_STRUCT },
	[BPF_MAP_TYPE_QUEUE] = { "a queue", QUEUE },
	[BPF_MAP_TYPE_STACK] = { "a stack", QUEUE },
	[BPF_MAP_TYPE_BLOOM_FILTER] = { "a Bloom filter",
		NONE, UP_TO(MAX_ELEMENT), ANY, PLAIN_FLAGS | BPF_F_ZERO_SEED, .key_type = KEY_NONE,
		.traits = TAKES_MAP_EXTRA, .check = check_bloom_filter },
	[BPF_MAP_TYPE_RINGBUF] = { "a ring buffer", RING(BPF_F_RB_OVERWRITE) },
	[BPF_MAP_TYPE_USER_RINGBUF] = { "a user ring buffer", RING(0) },
	[BPF_MAP_TYPE_ARENA] = { "an arena",
		NONE, NONE, ANY, BPF_F_SEGV_ON_FAULT | BPF_F_NO_USER_CONV, BPF_F_MMAPABLE,
		.traits = TAKES_MAP_EXTRA, .check = check_arena },
	[BPF_MAP_TYPE_STRUCT_OPS] = { "a struct_ops map",
		INDEX, ANY, UP_TO(1), BPF_F_LINK | BPF_F_VTYPE_BTF_OBJ_FD, .traits = NEVER_INNER,
		.check = check_struct_ops },

	[BPF_MAP_TYPE_DEVMAP] = { "a device map",
		INDEX, DEVICE, ANY, REFERENCE_FLAGS, .key_type = TAKES_NO_BTF },
	[BPF_MAP_TYPE_DEVMAP_HASH] = { "a device hash map",
		FOUR(NULL), DEVICE, UP_TO(1U << 31), REFERENCE_FLAGS, .key_type = TAKES_NO_BTF },
	[BPF_MAP_TYPE_CPUMAP] = { "a CPU map",
		FOUR("a CPU's number"), FOUR_OR_EIGHT("a queue size, or struct bpf_cpumap_val"), ANY,
		BPF_F_NUMA_NODE, .key_type = TAKES_NO_BTF, .check = check_cpumap },
	[BPF_MAP_TYPE_XSKMAP] = { "an XDP socket map", DESCRIPTOR_ARRAY("a socket's descriptor", 0) },
	[BPF_MAP_TYPE_SOCKMAP] = { "a socket map",
		INDEX, SOCKET, UP_TO(INT_MAX), REFERENCE_FLAGS, .key_type = TAKES_NO_BTF },
	[BPF_MAP_TYPE_SOCKHASH] = { "a socket hash map",
		UP_TO(MAX_STACK_KEY), SOCKET, UP_TO(MAX_BUCKETS), REFERENCE_FLAGS,
		.key_type = TAKES_NO_BTF },
	[BPF_MAP_TYPE_REUSEPORT_SOCKARRAY] = { "a reuseport array",
		INDEX, SOCKET, ANY, PLAIN_FLAGS, .key_type = TAKES_NO_BTF },

	[BPF_MAP_TYPE_CGROUP_STORAGE] = { "cgroup storage",
		CGROUP_STORAGE(MAX_STORAGE), .traits = HOLDS_LOCKS | NEVER_INNER },
	[BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE] = { "per-CPU cgroup storage",
		CGROUP_STORAGE(MAX_PER_CPU), .traits = NEVER_INNER },
	[BPF_MAP_TYPE_SK_STORAGE] = { "socket storage", LOCAL_STORAGE },
	[BPF_MAP_TYPE_INODE_STORAGE] = { "inode storage", LOCAL_STORAGE },
	[BPF_MAP_TYPE_TASK_STORAGE] = { "task storage", LOCAL_STORAGE },
	[BPF_MAP_TYPE_CGRP_STORAGE] = { "cgroup-local storage", LOCAL_STORAGE },
};
/* clang-format on */

const struct map_rules *map_rules_of(enum bpf_map_type type)
{
	return (size_t)type < ARRAY_SIZE(rules) && rules[type].title ? &rules[type] : NULL;
}

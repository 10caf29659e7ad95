/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The kernel's rules for each map type, shared by the explain_map*.c files. They are consulted only
 * after the kernel has refused a map, so a rule that a later kernel relaxes never keeps a map from
 * being created.
 */
#pragma once

#include "load/explain.h"

/* A size must lie between `min` and `max`, and be a multiple of `step` unless that is 0. */
struct size_rule {
	__u32 min, max, step;
	const char *meaning; /* what the field holds, for messages; may be NULL */
};

/* The BTF type that a map's key must have. */
enum key_type_rule {
	KEY_ANY,
	KEY_INTEGER,
	KEY_STRUCT,
	KEY_CGROUP, /* a cgroup's ID, or struct bpf_cgroup_storage_key */
	KEY_NONE,
	TAKES_NO_BTF,
};

enum map_trait {
	/* The special fields, managed by the kernel, that a value may contain. */
	HOLDS_LOCKS = 1 << 0,
	HOLDS_TIMERS = 1 << 1,
	HOLDS_KPTRS = 1 << 2,
	HOLDS_COLLECTIONS = 1 << 3,

	HOLDS_MAPS = 1 << 4,
	NEVER_INNER = 1 << 5,
	NEEDS_BTF = 1 << 6,
	TAKES_MAP_EXTRA = 1 << 7,
	OFFLOADABLE = 1 << 8,
};

/* A map that the kernel has refused, and the message that is being built for it. */
struct refused_map {
	struct diag *diag;
	const struct map_rules *rules;
	const char *name;
	enum bpf_map_type type;
	__u32 key_size, value_size, max_entries;
	struct bpf_map_create_opts opts;
	const struct btf *btf;
	/* How many broken rules the message names so far. */
	unsigned int complaints;
};

struct map_rules {
	const char *title; /* with its article: "an LPM trie" */
	struct size_rule key, value, entries;
	__u32 allowed_flags, required_flags;
	enum key_type_rule key_type;
	unsigned int traits;
	void (*check)(struct refused_map *map); /* checks any further rules; may be NULL */
};

/* NULL for a type that this library does not know. */
const struct map_rules *map_rules_of(enum bpf_map_type type);

/* Adds one broken rule to the message. */
#define map_complain(map, ...)                                                                     \
	diag_append((map)->diag, (map)->complaints++ ? "; " : ": ", __VA_ARGS__)

/* Adds a complaint for each rule that the BTF types of the key and the value break. */
void map_check_types(struct refused_map *map);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The parts of `graft run`. Those that return an int give 0, or -1 after saying why not. */
#pragma once

#include "session/session.h"

/* A map with the types that it was declared with, which creating it may drop. */
struct declared_map {
	struct bpf_map *map;
	__u32 key_type_id, value_type_id;
};

/* A struct that records may be. */
struct record_type {
	__u32 id;
	const char *name;
	size_t size;
	size_t least_size, most_size; /* differ if it ends with an array */
	bool is_of_map; /* a map's key or value, which seldom is a record too */
};

struct run {
	struct session session;
	VECTOR(struct declared_map) maps;
	struct btf *record_btf; /* the object's, and the types of its local variables */
	VECTOR(struct record_type) record_types;
	VECTOR(struct buffer *) buffers;
	int statistics_fd; /* while it is open, the kernel counts the programs' runs; or -1 */
	VECTOR(struct network_hook *) hooks;
	VECTOR(int) tags; /* the descriptors that claim its struct_ops maps */
};

/*
 * Applies --set. Before loading, it sets globals and validates the rest; after loading, it sets
 * maps.
 */
int apply_settings(struct run *run, bool loaded);

/* Makes the session read the object's ring buffers, perf event arrays and bpf_printk() texts. */
int read_records(struct run *run);

/* Once everything is detached: adds those that the programs could not emit to the lost events. */
void count_lost_records(struct session *session);

/* Fails if there is nothing to attach. */
int attach_everything(struct run *run);

/* Prints maps, histograms and globals. */
void print_state(const struct run *run);

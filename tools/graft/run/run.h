/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The state of `graft run`, and its steps. A step that returns an int gives 0, or -1 after printing
 * the error.
 */
#pragma once

#include "session/session.h"

/* A map and its declared types. They are saved because creating the map may drop them. */
struct declared_map {
	struct bpf_map *map;
	__u32 key_type_id, value_type_id;
};

/* A struct that a record may be an instance of. */
struct record_type {
	__u32 id;
	const char *name;
	size_t size;
	size_t least_size, most_size; /* these differ if the struct ends with an array */
	bool is_of_map; /* it is a map's key or value, so it is less likely to be a record */
};

struct run {
	struct session session;
	VECTOR(struct declared_map) maps;
	struct btf *record_btf; /* a copy of the object's BTF, plus its local variables' types */
	VECTOR(struct record_type) record_types;
	VECTOR(struct buffer *) buffers;
	int statistics_fd; /* while it is open, the kernel counts the programs' runs; or -1 */
	VECTOR(struct network_hook *) hooks;
	VECTOR(int) tags; /* the descriptors that claim this run's struct_ops maps */
};

/*
 * Applies --set. Before loading, it sets globals and validates the rest; after loading, it sets
 * maps.
 */
int apply_settings(struct run *run, bool loaded);

/* Makes the session read the object's ring buffers, perf event arrays and bpf_printk() texts. */
int read_records(struct run *run);

/*
 * Adds the records that the programs could not emit to the lost events. Call it once everything is
 * detached.
 */
void count_lost_records(struct session *session);

/* Attaches every program and struct_ops map. It fails if there is nothing to attach. */
int attach_everything(struct run *run);

/* Prints maps, histograms and globals. */
void print_state(const struct run *run);

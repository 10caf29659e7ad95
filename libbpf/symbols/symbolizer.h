/* SPDX-License-Identifier: BSD-2-Clause */
/* A symbolizer: what has been read in order to name the frames of call chains. */
#pragma once

#include <bpf/graft.h>

#include "symbols/image.h"

struct listed_symbol {
	uint64_t address;
	const char *name, *module; /* the name is NULL for a bound, at which no function starts */
	uint32_t line; /* of kallsyms */
};

struct known_frame {
	uint64_t address;
	struct graft_frame frame;
};

struct kernel_names {
	VECTOR(struct listed_symbol) symbols; /* by address */
	VECTOR(struct known_frame) known;
	struct hash_table known_index;
	bool is_read;
};

struct mapped_file {
	const char *path; /* that opens it */
	const char *name; /* as its process knows it */
	unsigned char build_id[BPF_BUILD_ID_SIZE]; /* padded with zeros, as the kernel has it */
	struct image *image; /* opened for its first frame */
	bool is_identified, is_readable;
};

struct code_mapping {
	pid_t pid;
	uint32_t file;
	uint64_t start, end, offset;
};

struct user_names {
	VECTOR(struct mapped_file) files;
	struct name_table file_paths;
	struct hash_table opened_ids; /* from build IDs to the files that have an image */
	VECTOR(struct code_mapping) mappings; /* the latest, in a ring */
	size_t mappings_seen;
	pid_t last_read; /* the process whose mappings were last taken from /proc */
};

struct graft_symbolizer {
	struct catalog catalog; /* its arena holds every string */
	struct kernel_names kernel;
	struct user_names user;
};

/* Each of these fails into the catalog's diagnostic, and only for a shortage. */
int kernel_frame_find(struct graft_symbolizer *symbolizer, uint64_t address,
		      struct graft_frame *frame);
int user_frame_find(struct graft_symbolizer *symbolizer, pid_t pid,
		    const struct bpf_stack_build_id *entry, struct graft_frame *frame);
int user_mapping_add(struct graft_symbolizer *symbolizer, struct code_mapping mapping,
		     const char *path, const char *name);

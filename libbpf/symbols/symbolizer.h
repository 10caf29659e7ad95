/* SPDX-License-Identifier: BSD-2-Clause */
/* A symbolizer: what has been read in order to unwind stacks and name the frames of call chains. */
#pragma once

#include <bpf/graft.h>

#include "symbols/chains/code_files.h"
#include "symbols/chains/perf_map.h"
#include "symbols/chains/unwind.h"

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
	uint32_t newest_program; /* when they were */
};

struct known_sources {
	struct code_file *file;
	uint64_t address;
	bool with_lines;
	int count;
	const struct graft_source *sources;
};

struct graft_symbolizer {
	struct catalog catalog; /* its arena holds the strings that no other part does */
	struct kernel_names kernel;

	struct processes processes;
	struct code_files files;
	struct perf_maps perf_maps;
	struct places places;
	VECTOR(struct known_sources) sources;
	struct hash_table source_index;
};

/* Each of these fails into the catalog's diagnostic, and only for a shortage. */
int kernel_frame_find(struct graft_symbolizer *symbolizer, uint64_t address,
		      struct graft_frame *frame);
int user_frame_find(struct graft_symbolizer *symbolizer, pid_t pid,
		    const struct bpf_stack_build_id *entry, struct graft_frame *frame);
int user_sources_find(struct graft_symbolizer *symbolizer, pid_t pid,
		      const struct bpf_stack_build_id *entry, bool with_lines,
		      const struct graft_source **sources);

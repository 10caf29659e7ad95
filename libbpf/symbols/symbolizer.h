/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The internals of struct graft_symbolizer, which caches everything that has been read to unwind
 * stacks and to name the frames of call chains.
 */
#pragma once

#include <bpf/graft.h>

#include "symbols/chains/code_files.h"
#include "symbols/chains/perf_map.h"
#include "symbols/chains/unwind.h"

struct listed_symbol {
	uint64_t address;
	/* `name` is NULL for a symbol that only marks a region's start or end. */
	const char *name, *module;
	uint32_t line; /* its position in kallsyms */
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
	uint32_t newest_program; /* the highest ID of a BPF program when the symbols were read */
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

/* NULL if memory ran out. */
struct graft_symbolizer *symbolizer_new(void);

/* These fail only if memory or descriptors run out, and record that in `catalog.diag`. */
int kernel_frame_find(struct graft_symbolizer *symbolizer, uint64_t address,
		      struct graft_frame *frame);
int user_frame_find(struct graft_symbolizer *symbolizer, pid_t pid,
		    const struct bpf_stack_build_id *entry, struct graft_frame *frame);
int user_sources_find(struct graft_symbolizer *symbolizer, pid_t pid,
		      const struct bpf_stack_build_id *entry, bool with_lines,
		      const struct graft_source **sources);

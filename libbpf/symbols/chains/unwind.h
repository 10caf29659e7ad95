/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns a copy of a thread's registers and stack into its call chain. */
#pragma once

#include <bpf/graft.h>

#include "base/hash.h"
#include "symbols/chains/frame_rule.h"
#include "symbols/chains/stack_copy.h"

/*
 * An instruction that some chain has passed through. A place in a file is shared by all processes.
 */
struct place {
	struct code_file *file; /* NULL for generated code, and for an address with no code */
	pid_t pid; /* set only if there is no file */
	uint64_t offset; /* in the file, or else the address */
	struct frame_rule rule;
};

/* Zeroed, it is empty. */
struct places {
	VECTOR(struct place) all;
	struct hash_table index;
};

enum chain_ending {
	CHAIN_GOES_ON, /* there are more frames than fit */
	CHAIN_IS_WHOLE,
	CHAIN_HAS_NO_WAY, /* no rule says how to find the last frame's caller */
	CHAIN_IS_LOST, /* the rule leads outside the copy, or to an address with no code */
};

struct unwound_frame {
	uint32_t place;
	uint64_t address; /* for a caller, the last byte of its call instruction */
};

struct unwound_chain {
	const struct frame_layout *layout;
	uint64_t address_mask; /* the bits of a saved return address that are the address */
	enum chain_ending ending;
	size_t count;
	struct unwound_frame frames[GRAFT_MAX_FRAMES];
};

/* Fails only if memory or descriptors run out. frame_layout_of_host() must not be NULL. */
int unwind(struct graft_symbolizer *symbolizer, const struct stack_copy *copy,
	   struct unwound_chain *chain, struct diag *diag);

/*
 * Converts a place to the form of the kernel's stack traces, where a caller's entry is its return
 * address.
 */
struct bpf_stack_build_id place_as_entry(const struct place *place, bool is_caller);

void places_free(struct places *places);

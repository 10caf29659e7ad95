/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The library's half of unwinding user stacks, which codegen/unwinding.h describes. An object has
 * an unwinder if one of its programs takes user chains, and the machine allows unwinding.
 */
#pragma once

#include "symbols/chains/unwind.h"
#include "trace/runtime/state.h"

/* The chains that have been unwound, and the tickets that stand for them. Zeroed, it is empty. */
struct chain_store {
	VECTOR(struct known_chain) chains;
	struct hash_table by_number;
	VECTOR(uint32_t) places;
	struct arena lent; /* the frames that samples point to */
	/* When the newer table is full it replaces the older, whose tickets are forgotten. */
	struct ticket_table {
		VECTOR(struct ticket) tickets;
		struct hash_table index;
	} newer, older;
};

/* What is hashed for one frame of a chain. */
uint64_t chain_mark(const struct unwound_chain *chain, size_t index);

/*
 * Adds a chain and its ticket. `*number` receives the chain's number, or CHAIN_UNKNOWN if the store
 * is full. Returns 0 or -ENOMEM.
 */
int chain_store_add(struct chain_store *store, const struct unwound_chain *chain, pid_t pid,
		    uint64_t ticket, uint64_t *number);

/* If `*number` is a ticket, replaces it by its chain's number. False for an unknown ticket. */
bool chain_store_redeem(const struct chain_store *store, uint64_t *number);

/* Copies the chain with this number to `*stack`. Returns false if there is no such chain. */
bool chain_store_read(const struct chain_store *store, const struct places *places, uint64_t number,
		      struct graft_stack *stack);

/*
 * Points a sample at the chain with this number, whose frames then last as long as the store. If
 * there is no such chain, or no memory, the sample's is empty and cut.
 */
void chain_store_lend(struct chain_store *store, const struct places *places, uint64_t number,
		      struct graft_sample *sample);
void chain_store_free(struct chain_store *store);

/* Fills in the offsets that generated code needs. Returns 1, 0 without BTF, or a shortage. */
int task_offsets_find(struct load *load, uint32_t offsets[TASK_OFFSETS]);

/*
 * If the program takes user chains and they can be unwound, adds the maps for that to its recipe.
 */
int need_unwinder(struct load *load, struct resolved_probe *probe, struct prologue_recipe *recipe);
void unwinder_free(struct unwinder *unwinder);

/* Handles every record that programs have written so far. `unwinder` may be NULL. */
int unwinder_catch_up(struct unwinder *unwinder, struct diag *diag);

/*
 * Adds a row to a tally, with its tickets replaced by chain numbers. The stacks of those tickets
 * must have been unwound already. Returns 0 or -ENOMEM.
 */
int unwinder_tally_row(const struct unwinder *unwinder, struct tally *tally, const struct row *row);

/* As chain_store_read() and chain_store_lend(), but `number` may also be a ticket. */
int unwinder_read_chain(struct unwinder *unwinder, uint64_t number, struct graft_stack *stack,
			struct diag *diag);
void unwinder_lend_chain(struct unwinder *unwinder, uint64_t number, struct graft_sample *sample);

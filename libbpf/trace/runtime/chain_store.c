/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Stores each user chain that the library has unwound, under the same number that generated code
 * computes for it, and remembers which chain each ticket stands for. See codegen/unwinding.h.
 */
#include "trace/runtime/unwinder.h"

enum { FRAME_LIMIT = 1 << 24, CHAIN_LIMIT = 1 << 21, TICKET_LIMIT = 1 << 19 };

struct known_chain {
	uint64_t number;
	uint32_t first; /* the index of its first frame in the store's `places` */
	pid_t pid;
	uint8_t count;
	bool is_cut;
	struct bpf_stack_build_id *entries; /* NULL until a sample has the chain */
};

struct ticket {
	uint64_t ticket, number;
};

uint64_t chain_mark(const struct unwound_chain *chain, size_t index)
{
	uint64_t ending = index + 1 == chain->count ? chain->ending : CHAIN_GOES_ON;

	return ending << MARK_ENDING_SHIFT | chain->frames[index].place;
}

static struct known_chain *chain_numbered(const struct chain_store *store, uint64_t number)
{
	hash_table_for_each(match, &store->by_number, (uint32_t)number)
		if (store->chains.items[match.value].number == number)
			return &store->chains.items[match.value];
	return NULL;
}

static int add_chain(struct chain_store *store, const struct unwound_chain *chain, pid_t pid,
		     uint64_t number)
{
	if (vector_reserve(&store->places, chain->count) || vector_reserve(&store->chains, 1) ||
	    hash_table_add(&store->by_number, (uint32_t)number, store->chains.count))
		return -ENOMEM;
	store->chains.items[store->chains.count++] =
		(struct known_chain){ number, store->places.count, pid, chain->count,
				      .is_cut = chain->ending != CHAIN_IS_WHOLE };
	for (size_t i = 0; i < chain->count; i++)
		store->places.items[store->places.count++] = chain->frames[i].place;
	return 0;
}

static void ticket_table_free(struct ticket_table *table)
{
	vector_free(&table->tickets);
	hash_table_free(&table->index);
}

static int add_ticket(struct chain_store *store, struct ticket ticket)
{
	struct ticket_table *table = &store->newer;

	if (table->tickets.count == TICKET_LIMIT) {
		ticket_table_free(&store->older);
		store->older = *table;
		*table = (struct ticket_table){};
	}
	return vector_push(&table->tickets, ticket)
		       ?: hash_table_add(&table->index, (uint32_t)ticket.ticket,
					 table->tickets.count - 1);
}

int chain_store_add(struct chain_store *store, const struct unwound_chain *chain, pid_t pid,
		    uint64_t ticket, uint64_t *number)
{
	uint64_t hash = CHAIN_HASH_FACTOR;

	for (size_t i = 0; i < chain->count; i++)
		hash = chain_hash_add(hash, chain_mark(chain, i));
	*number = hash & ~CHAIN_TICKET;
	if (!chain_numbered(store, *number)) {
		if (!chain->count || store->places.count >= FRAME_LIMIT ||
		    store->chains.count == CHAIN_LIMIT)
			*number = CHAIN_UNKNOWN;
		else if (add_chain(store, chain, pid, *number))
			return -ENOMEM;
	}
	return add_ticket(store, (struct ticket){ ticket, *number });
}

static bool redeem_in(const struct ticket_table *table, uint64_t *number)
{
	hash_table_for_each(match, &table->index, (uint32_t)*number) {
		if (table->tickets.items[match.value].ticket != *number)
			continue;
		*number = table->tickets.items[match.value].number;
		return true;
	}
	return false;
}

bool chain_store_redeem(const struct chain_store *store, uint64_t *number)
{
	return !(*number & CHAIN_TICKET) || redeem_in(&store->newer, number) ||
	       redeem_in(&store->older, number);
}

static void write_entries(const struct chain_store *store, const struct places *places,
			  const struct known_chain *chain, struct bpf_stack_build_id *entries)
{
	for (size_t i = 0; i < chain->count; i++)
		entries[i] = place_as_entry(
			&places->all.items[store->places.items[chain->first + i]], i);
}

bool chain_store_read(const struct chain_store *store, const struct places *places, uint64_t number,
		      struct graft_stack *stack)
{
	const struct known_chain *chain = chain_numbered(store, number);

	stack->cnt = chain ? chain->count : 0;
	stack->pid = chain ? chain->pid : 0;
	stack->cut = chain ? chain->is_cut : number != CHAIN_EMPTY;
	if (chain)
		write_entries(store, places, chain, stack->user);
	return chain || number == CHAIN_EMPTY || number == CHAIN_UNKNOWN;
}

void chain_store_lend(struct chain_store *store, const struct places *places, uint64_t number,
		      struct graft_sample *sample)
{
	struct known_chain *chain = chain_numbered(store, number);

	if (chain && !chain->entries) {
		chain->entries = arena_new(&store->lent, struct bpf_stack_build_id, chain->count);
		if (chain->entries)
			write_entries(store, places, chain, chain->entries);
	}
	sample->user_stack = chain ? chain->entries : NULL;
	sample->user_stack_cnt = sample->user_stack ? chain->count : 0;
	sample->user_stack_cut = sample->user_stack ? chain->is_cut : number != CHAIN_EMPTY;
}

void chain_store_free(struct chain_store *store)
{
	arena_free(&store->lent);
	vector_free(&store->chains);
	hash_table_free(&store->by_number);
	vector_free(&store->places);
	ticket_table_free(&store->newer);
	ticket_table_free(&store->older);
}

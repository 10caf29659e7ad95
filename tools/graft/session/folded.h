/* SPDX-License-Identifier: BSD-2-Clause */
/* Call chains as lines of "KEY;OUTER;...;INNER", added up for --folded and --flame. */
#pragma once

#include "session/values.h"

struct folded_chain {
	char *text; /* printable, with a ';' between its parts and in none of them */
	size_t user_from, kernel_from; /* the indices at which user and kernel frames start */
	int64_t weight;
};

/*
 * These fold a hit, which starts with its task's name, or a total, which starts with its other
 * keys. The caller frees the text.
 */
struct folded_chain fold_hit(const struct graft_sample *sample);
struct folded_chain fold_row(const struct row *row, int64_t weight);

/* A set of distinct chains, each with the sum of its weights. A zeroed set is empty. */
struct chain_set {
	void *tree;
};

typedef VECTOR(const struct folded_chain *) chain_list;

/* Adds a copy of the chain, or adds its weight to that of an equal one. */
void chains_add(struct chain_set *set, const struct folded_chain *chain);

/* Appends the chains, sorted so that those which start with the same parts are adjacent. */
void chains_list(const struct chain_set *set, chain_list *list);

/* Prints a line for each chain, with its text and its weight. */
void chains_print(const struct chain_set *set);
void chains_clear(struct chain_set *set);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Call chains as lines of "KEY;OUTER;...;INNER", added up for --folded and --flame. */
#pragma once

#include "session/values.h"

struct folded_chain {
	char *text; /* printable, with a ';' between its parts and in none of them */
	size_t user_from, kernel_from; /* the first parts that are such frames */
	int64_t weight;
};

/* The caller frees the text. A hit starts with its task's name, and a total with its other keys. */
struct folded_chain fold_hit(const struct graft_sample *sample);
struct folded_chain fold_row(const struct row *row, int64_t weight);

/* Each different text once, with the sum of its weights. A zeroed one is empty. */
struct chain_set {
	void *tree;
};

typedef VECTOR(const struct folded_chain *) chain_list;

/* Copies the chain. */
void chains_add(struct chain_set *set, const struct folded_chain *chain);

/* Appends them in an order in which those that start with the same parts are neighbours. */
void chains_list(const struct chain_set *set, chain_list *list);

/* A line of text and weight for each. */
void chains_print(const struct chain_set *set);
void chains_clear(struct chain_set *set);

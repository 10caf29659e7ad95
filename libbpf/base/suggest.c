/* SPDX-License-Identifier: BSD-2-Clause */
/* Measures how close two names are, by an edit distance that is weighted for typing mistakes. */
#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

/* Swapping two letters is the most likely typo, and a change of case hardly counts as one. */
enum { COST_OF_CASE = 1, COST_OF_SWAP = 3, COST_OF_EDIT = 4 };

struct suggestion suggestion_for(const char *wanted)
{
	size_t length = strlen(wanted);
	/* One edit for every four characters, at least one and at most four. */
	unsigned int edits = MIN(MAX(length / 4, 1), 4);

	return (struct suggestion){ wanted, length, .distance = edits * COST_OF_EDIT + 1 };
}

static unsigned int cost_of_change(unsigned char from, unsigned char to)
{
	if (from == to)
		return 0;
	return tolower(from) == tolower(to) ? COST_OF_CASE : COST_OF_EDIT;
}

/* The edit distance between `a` and `b`. Gives up and returns `limit` once it cannot be lower. */
static unsigned int distance(const char *a, size_t a_length, const char *b, size_t b_length,
			     unsigned int limit)
{
	unsigned int rows[3][SUGGESTION_SIZE];

	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j * COST_OF_EDIT;
	for (size_t i = 1; i <= a_length; i++) {
		unsigned int *row = rows[i % 3], *above = rows[(i + 2) % 3];
		unsigned int *two_above = rows[(i + 1) % 3], least;

		least = row[0] = i * COST_OF_EDIT;
		for (size_t j = 1; j <= b_length; j++) {
			unsigned int cost = MIN(above[j], row[j - 1]) + COST_OF_EDIT;

			cost = MIN(cost, above[j - 1] + cost_of_change(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				cost = MIN(cost, two_above[j - 2] + COST_OF_SWAP);
			row[j] = cost;
			least = MIN(least, cost);
		}
		/*
		 * A swap uses the row before this one and is cheaper than an edit, so allow for it.
		 */
		if (least >= limit + COST_OF_EDIT - COST_OF_SWAP)
			return limit;
	}
	return rows[a_length % 3][b_length];
}

/* The kernel often renames a field or a function by adding or dropping leading underscores. */
static bool differ_in_underscores(const char *a, const char *b)
{
	return (*a == '_' || *b == '_') && !text_equal(a, b) &&
	       text_equal(a + strspn(a, "_"), b + strspn(b, "_"));
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate)
{
	size_t length = strlen(candidate), longer = MAX(length, suggestion->length);
	unsigned int found;

	if (suggestion->distance > COST_OF_EDIT && length < SUGGESTION_SIZE &&
	    differ_in_underscores(suggestion->wanted, candidate)) {
		suggestion->distance = COST_OF_EDIT;
		text_copy(suggestion->best, sizeof(suggestion->best), candidate);
	}
	if (!length || longer >= SUGGESTION_SIZE ||
	    (longer - MIN(length, suggestion->length)) * COST_OF_EDIT >= suggestion->distance)
		return;
	found = distance(suggestion->wanted, suggestion->length, candidate, length,
			 suggestion->distance);
	if (!found || found >= suggestion->distance)
		return;
	suggestion->distance = found;
	text_copy(suggestion->best, sizeof(suggestion->best), candidate);
}

int diag_suggest(struct diag *diag, const struct suggestion *suggestion)
{
	if (!suggestion->best[0])
		return diag->code;
	return diag_hint(diag, "did you mean '%s'?", suggestion->best);
}

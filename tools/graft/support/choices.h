/* SPDX-License-Identifier: BSD-2-Clause */
/* Suggests what the user may have meant by a name that does not exist. */
#pragma once

#include "support/common.h"

/* Collects the names that a misspelt one could have meant. */
struct choices {
	const char *wanted;
	const char *nearest;
	size_t distance, count;
	char listed[160];
};

/* The candidate must stay valid until choices_hint() is called. */
void choices_offer(struct choices *choices, const char *candidate);

/*
 * Returns "; did you mean 'NAME'?", or else a list of the candidates, to be appended to a message.
 */
const char *choices_hint(const struct choices *choices);

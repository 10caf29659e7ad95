/* SPDX-License-Identifier: BSD-2-Clause */
/* What to suggest for a name that is wrong. */
#pragma once

#include "support/common.h"

/* Collects the names that a misspelt one could have meant. */
struct choices {
	const char *wanted;
	const char *nearest;
	size_t distance, count;
	char listed[160];
};

/* The candidate must last until choices_hint() is called. */
void choices_offer(struct choices *choices, const char *candidate);

/* "; did you mean 'NAME'?", or else the names that there are. */
const char *choices_hint(const struct choices *choices);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the real name that a misspelt one most likely meant, among candidates seen one by one. */
#pragma once

#include <stddef.h>

#include "base/diag.h"

enum { SUGGESTION_SIZE = 160 };

struct suggestion {
	const char *wanted;
	size_t length;
	unsigned int distance; /* a candidate must be closer than this */
	char best[SUGGESTION_SIZE]; /* empty until a candidate is near enough */
};

struct suggestion suggestion_for(const char *wanted);
void suggestion_consider(struct suggestion *suggestion, const char *candidate);

/* Appends "; did you mean 'NAME'?" if a candidate was near enough. Returns the recorded code. */
int diag_suggest(struct diag *diag, const struct suggestion *suggestion);

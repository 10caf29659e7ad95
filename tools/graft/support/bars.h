/* SPDX-License-Identifier: BSD-2-Clause */
/* Draws the bars of histograms, for maps and for totals. */
#pragma once

#include <inttypes.h>

#include "support/output.h"

/* In text output, prints a count and its bar. `highest` is the largest count, and at least 1. */
static inline void text_bar(uint64_t count, uint64_t highest)
{
	static const char longest[] = "****************************************";
	int width = sizeof(longest) - 1;

	text_plain(" %10" PRIu64 " |%-*.*s|", count, width,
		   (int)((double)count / (double)highest * width + 0.5), longest);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A frame: the scratch memory of one hit. It holds what a handler gets pointers to, laid out so
 * that its tail is the hit's sample:
 *
 *	owner, length | header | numbers | data of each value | kernel frames | user frames
 */
#pragma once

#include "probe/site.h"

enum { REGISTER_VALUES = 3, ARRAY_VALUES = 12, CHAIN_DEPTH = 127 };

struct sample_header {
	uint64_t time;
	uint64_t ids; /* the process above, the thread below */
	uint32_t site;
	uint32_t failed;
	uint16_t program, cpu;
	uint16_t kernel_chain_size, user_chain_size; /* in bytes */
	char comm[16];
};

struct frame {
	uint64_t owner; /* the thread that holds it, where threads compete for frames; else 0 */
	uint64_t length; /* of the sample */
	struct sample_header header;
	uint64_t numbers[];
};

/* Offsets count from the start of the sample. */
struct sample_layout {
	uint32_t data[GRAFT_MAX_VALUES]; /* 0 for a number */
	uint32_t chains;
};

/* An array is always whole, so that a handler may read all of it. */
static inline struct sample_layout sample_layout_of(const struct graft_site *site, bool has_array)
{
	size_t numbers = MAX(site->value_count, has_array ? ARRAY_VALUES : 0);
	struct sample_layout layout = { .chains = sizeof(struct sample_header) + 8 * numbers };

	for (size_t i = 0; i < site->value_count; i++) {
		if (value_is_data(&site->values[i])) {
			layout.data[i] = layout.chains;
			layout.chains += round_up(site->values[i].size, 8);
		}
	}
	return layout;
}

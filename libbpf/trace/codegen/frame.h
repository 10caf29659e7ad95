/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A frame is the scratch memory of one hit, in a hidden array map. It holds the data that a handler
 * gets pointers to, and is laid out so that everything from the header on is the hit's sample:
 *
 *	owner, length | header | numbers | data of each value | kernel frames | user frames
 *
 * For a handler, each value's data has a slot of a fixed size. Without a handler the sample is
 * packed: what follows a string starts at the next multiple of 8 after its terminator.
 */
#pragma once

#include "trace/resolve/site.h"

enum { CHAIN_DEPTH = GRAFT_MAX_FRAMES };

/* How a handler takes its values. */
enum handler_arguments {
	ARGUMENTS_NONE, /* a plain program takes only its context */
	ARGUMENTS_IN_REGISTERS,
	ARGUMENTS_IN_ARRAY,
	ARGUMENTS_NO_HANDLER, /* every hit is a sample, and its strings are packed */
};

struct sample_header {
	uint64_t time;
	uint64_t ids; /* tgid << 32 | pid */
	uint32_t site;
	uint32_t failed, cut; /* bit i: value i could not be fetched, or was cut short */
	uint32_t undetailed, unused; /* bit i: what pointer i points to could not be read */
	uint16_t program, cpu;
	uint32_t kernel_chain_size, user_chain_size; /* in bytes */
	char comm[16];
};

struct frame {
	uint64_t owner; /* the thread that has claimed the frame, in a preemptible program; or 0 */
	uint64_t length; /* of the sample so far */
	struct sample_header header;
	uint64_t numbers[];
};

/*
 * The offset in a sample of the first value's data. With args=array there are always ARRAY_VALUES
 * numbers before it, since the handler may read all of them.
 */
static inline uint32_t sample_data_start(const struct graft_site *site,
					 enum handler_arguments arguments)
{
	size_t numbers = arguments == ARGUMENTS_IN_ARRAY ? ARRAY_VALUES : site->value_count;

	return sizeof(struct sample_header) + sizeof(uint64_t) * numbers;
}

/*
 * Limits for GRAFT_FORMAT_STRINGS: the number of strings, and the size of each. The last string may
 * start just before the value's size runs out, so the slot has room for one more.
 */
enum { LISTED_STRINGS = 64, LISTED_STRING_SIZE = 1024 };

static inline uint32_t value_slot_size(const struct graft_value *value)
{
	struct graft_value detail = value_detail(value);

	if (value->format == GRAFT_FORMAT_STRINGS)
		return value->size + LISTED_STRING_SIZE + sizeof(uint64_t);
	return value_is_data(value) ? value_room(value)
	       : value->detail_size ? value_room(&detail)
				    : 0;
}

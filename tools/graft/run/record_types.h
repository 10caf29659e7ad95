/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the type with which to print the records of a ring buffer or perf event array. */
#pragma once

#include "run/run.h"

/*
 * Call these before loading. They find the types that records may have, and check --record against
 * them.
 */
void collect_record_types(struct run *run, const char *object_path);
int check_record_types(const struct run *run);

/* What is known of one buffer's records. */
struct record_format {
	const char *buffer;
	__u32 type_id; /* from --record or the map's definition, or 0 */
	bool doubt_told;
};

struct record_format record_format_of(const struct run *run, const struct declared_map *declared);

struct record_size {
	size_t bytes;
	bool is_padded; /* it includes an unknown amount of perf's padding */
};

/*
 * Returns the type that was given, or else the one struct that best fits a record of this size.
 * Returns 0 if none fits, or several fit equally well.
 */
__u32 type_of_record(const struct run *run, struct record_format *format, struct record_size size);

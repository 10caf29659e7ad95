/* SPDX-License-Identifier: BSD-2-Clause */
/* Which type a buffer's records have. */
#pragma once

#include "run/run.h"

/* Before loading: finds the types that records may have, and checks --record against them. */
void collect_record_types(struct run *run, const char *object_path);
int check_record_types(const struct run *run);

/* What is known of one buffer's records. */
struct record_format {
	const char *buffer;
	bool is_padded; /* as perf's records are */
	__u32 type_id; /* that --record or the map's definition gives, or 0 */
	bool doubt_told;
};

struct record_format record_format_of(const struct run *run, const struct declared_map *declared);

/* The given type, else the one struct that a record of this size fits best, else 0. */
__u32 type_of_record(const struct run *run, struct record_format *format, size_t size);

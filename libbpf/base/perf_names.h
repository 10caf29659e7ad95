/* SPDX-License-Identifier: BSD-2-Clause */
/* The generic perf events, by the names that perf gives them. */
#pragma once

#include <stdint.h>

struct perf_name {
	const char *name;
	uint32_t type;
	uint64_t config;
};

/* Ends with a NULL name. */
extern const struct perf_name perf_names[];

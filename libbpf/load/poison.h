/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A reference that cannot be resolved becomes a call of a helper that does not exist, so that it
 * fails the load only if it can be reached. The number says what was missing.
 */
#pragma once

#include "load/load.h"
#include "lowlevel/kernel_log.h"

/* Plus the index of the map, or of the extern. CO-RE has a number of its own. */
enum { POISON_MAP = 2001000000, POISON_KFUNC = 2002000000 };

/* What a rejected program ran into. At most one is set. */
struct poison {
	const struct co_re_record *co_re;
	const struct bpf_map *map;
	const struct extern_description *kfunc;
};

/* If the log ends by rejecting such a call, rewrites those lines to name what was missing. */
struct poison poison_mend_log(struct load *load, const struct linked_code *code,
			      const struct kernel_log *log) cold_path;

/* Appends the fix to the diagnostic. */
void poison_explain(struct load *load, const struct poison *poison) cold_path;

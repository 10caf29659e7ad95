/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Poisoned instructions. A reference that cannot be resolved becomes a call of a helper that does
 * not exist, so the verifier rejects the program only if that instruction can be reached. The
 * helper's number says what was missing.
 */
#pragma once

#include <bpf/graft.h>

#include "load/load.h"
#include "lowlevel/kernel_log.h"

/* The index of the map or the extern is added to these. CO-RE uses CO_RE_POISON. */
enum { POISON_MAP = 2001000000, POISON_KFUNC = 2002000000 };

/* What a poisoned instruction referred to. At most one of the pointers is set. */
struct poison {
	const struct co_re_record *co_re;
	const struct bpf_map *map;
	const struct extern_description *kfunc;
	uint32_t insn;
};

/* Identifies the poison at an instruction. For any other instruction, no pointer is set. */
struct poison poison_at(const struct load *load, const struct linked_code *code, uint32_t insn);

static inline bool is_poison(const struct poison *poison)
{
	return poison->co_re || poison->map || poison->kfunc;
}

/* If the log ends by rejecting such a call, rewrites those lines to name what was missing. */
struct poison poison_mend_log(struct load *load, const struct linked_code *code,
			      const struct kernel_log *log) cold_path;

/* Fills in `problem`, except for its `program` and `where`. Returns 0 or -ENOMEM. */
int poison_explain(struct load *load, const struct poison *poison, struct graft_problem *problem)
	cold_path;

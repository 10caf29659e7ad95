/* SPDX-License-Identifier: BSD-2-Clause */
/* From an access and the target's types of that name to the change that an instruction needs. */
#pragma once

#include "co_re/access.h"

/* The helper that a poisoned instruction calls. None has this number, so it must be dead code. */
enum { CO_RE_POISON = 0xbad2310 };

struct co_re_candidate {
	const struct btf *btf;
	uint32_t id;
};

struct co_re_candidates {
	struct co_re_candidate *items;
	size_t count;
};

/* What a relocation yields in one BTF. */
struct co_re_value {
	uint64_t number;
	bool predictable; /* the compiler must have come to the same number */

	/* For the offset of a field that is no bit-field: what a load or store there accesses. */
	uint32_t access_size;
	enum { CO_RE_FIXED_WIDTH, CO_RE_UNSIGNED, CO_RE_POINTER } access_type;
};

struct co_re_patch {
	struct co_re_value own, target;
	bool missing; /* the target lacks the subject, and the kind has no answer for that */
};

/* Whether the kind involves the target at all. */
static inline bool co_re_needs_target(enum bpf_core_relo_kind code)
{
	return code != BPF_CORE_TYPE_ID_LOCAL;
}

/*
 * If some candidates have the subject, the others are removed from the list: one type of the object
 * stands for one type of the target in all of its relocations.
 */
int co_re_resolve(const struct co_re_access *access, struct co_re_candidates *candidates,
		  struct co_re_patch *patch, struct diag *diag);

enum co_re_outcome { CO_RE_PATCHED, CO_RE_POISONED };

/* `room` counts the instructions from `insn` to its function's end. Returns the outcome. */
int co_re_apply(const struct co_re_patch *patch, struct bpf_insn *insn, size_t room,
		struct diag *diag);

/* Zero extension makes a load of another width mean the same; sign extension would not. */
static inline bool co_re_can_access(const struct co_re_patch *patch)
{
	return patch->own.access_size == patch->target.access_size ||
	       (patch->own.access_type != CO_RE_FIXED_WIDTH &&
		patch->own.access_type == patch->target.access_type);
}

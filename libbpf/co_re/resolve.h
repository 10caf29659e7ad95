/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The two steps of a CO-RE relocation. co_re_resolve() takes an access and the kernel's types of
 * that name (the candidates), and works out a patch. co_re_apply() writes it into an instruction.
 */
#pragma once

#include "co_re/access.h"

/*
 * A poisoned instruction calls this helper. It does not exist, so the verifier accepts the program
 * only if the instruction is dead code.
 */
enum { CO_RE_POISON = 0xbad2310 };

struct co_re_candidate {
	const struct btf *btf;
	uint32_t id;
};

struct co_re_candidates {
	struct co_re_candidate *items;
	size_t count;
};

/* The value of a relocation in one BTF. */
struct co_re_value {
	uint64_t number;
	bool predictable; /* the compiler must have put this same number in the code */

	/* For the offset of a field that is not a bit-field: the size and sort of its value. */
	uint32_t access_size;
	enum { CO_RE_FIXED_WIDTH, CO_RE_UNSIGNED, CO_RE_POINTER } access_type;
};

struct co_re_patch {
	struct co_re_value own, target;
	bool missing; /* the BTF lacks it, and this kind of relocation cannot just give 0 */
};

/* Whether this kind of relocation needs the kernel's BTF at all. */
static inline bool co_re_needs_target(enum bpf_core_relo_kind code)
{
	return code != BPF_CORE_TYPE_ID_LOCAL;
}

/*
 * Computes the patch. Candidates that match must all give the same value, or this fails. If any
 * match, the others are removed from the list, so that one type of the object means the same kernel
 * type in all of its relocations.
 */
int co_re_resolve(const struct co_re_access *access, struct co_re_candidates *candidates,
		  struct co_re_patch *patch, struct diag *diag);

enum co_re_outcome { CO_RE_PATCHED, CO_RE_POISONED };

/* `room` counts the instructions from `insn` to its function's end. Returns the outcome. */
int co_re_apply(const struct co_re_patch *patch, struct bpf_insn *insn, size_t room,
		struct diag *diag);

/*
 * Whether a load or store can be used at the field's size in the kernel. Loads are zero-extended,
 * so resizing keeps the value of an unsigned integer or a pointer, but not of a signed integer.
 */
static inline bool co_re_can_access(const struct co_re_patch *patch)
{
	return patch->own.access_size == patch->target.access_size ||
	       (patch->own.access_type != CO_RE_FIXED_WIDTH &&
		patch->own.access_type == patch->target.access_type);
}

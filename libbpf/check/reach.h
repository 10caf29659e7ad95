/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds which instructions the verifier would reach, without running it. Like the verifier, this
 * follows constants, so the code behind a false bpf_core_field_exists() or constant global is dead.
 * A value that the verifier will know but BTF cannot tell, such as a kconfig option, is called
 * "unsettled".
 */
#pragma once

#include "verifier/listing.h"

/* What the loader knows about an instruction that its encoding does not show. */
struct hint {
	enum {
		HINT_NONE,
		HINT_CONFIGURED, /* its constant depends on the kernel */
		HINT_UNSETTLED, /* its result depends on the kernel, and is not known */
		HINT_PRESENT, /* it loads an address that is not 0 */
		HINT_CONSTANTS, /* it loads the address of `size` constant `bytes` */
		/* a failed relocation replaced it; it would have set register `size` */
		HINT_POISONED,
	} kind;
	uint32_t size;
	const uint8_t *bytes; /* NULL stands for zeros */
};

struct reach {
	const struct listing *listing;
	uint8_t *flags; /* by instruction */
	bool has_unsettled_branch;
};

/*
 * `hints` has one element for each instruction. Returns 0 or -ENOMEM; call reach_release() in
 * either case.
 */
int reach_find(struct reach *reach, const struct listing *listing, const struct hint *hints);
void reach_release(struct reach *reach);

/*
 * Whether the verifier reaches the instruction for some values of what is unsettled, and whether it
 * does for all.
 */
bool may_reach(const struct reach *reach, uint32_t insn);
bool must_reach(struct reach *reach, uint32_t insn);

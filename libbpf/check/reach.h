/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Which instructions the verifier would reach, found without it. Like the verifier, this follows
 * constants, so the code behind a false bpf_core_field_exists() or constant global is dead. A value
 * that the verifier will know but BTF cannot tell, such as a kconfig option, is unsettled.
 */
#pragma once

#include "verifier/listing.h"

/* What the loader knows of an instruction beyond its bits. */
struct hint {
	enum {
		HINT_NONE,
		HINT_CONFIGURED, /* its constant depends on the kernel */
		HINT_UNSETTLED, /* so does its result, which is not known */
		HINT_PRESENT, /* it loads an address that is not 0 */
		HINT_CONSTANTS, /* it loads the address of `size` constant `bytes` */
		HINT_POISONED, /* it stands in for one that sets the register `size` */
	} kind;
	uint32_t size;
	const uint8_t *bytes; /* NULL stands for zeros */
};

struct reach {
	const struct listing *listing;
	uint8_t *flags; /* by instruction */
	bool has_unsettled_branch;
};

/* There is a hint for each instruction. Returns 0 or -ENOMEM; release it in either case. */
int reach_find(struct reach *reach, const struct listing *listing, const struct hint *hints);
void reach_release(struct reach *reach);

/* Whether the verifier gets there for some, and for all, values of what is unsettled. */
bool may_reach(const struct reach *reach, uint32_t insn);
bool must_reach(struct reach *reach, uint32_t insn);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The kernel feature that an instruction or a section needs. The examiners use it to explain an old
 * kernel's refusal, and check/ to predict one.
 */
#pragma once

#include "verifier/finding.h"
#include "verifier/listing.h"

struct feature {
	const char *name; /* NULL if every kernel has the instruction */
	uint32_t since; /* a LINUX() value */
	const char *instead; /* how to do without it, or NULL */
	/* An older kernel rejects the instruction even in dead code. */
	bool counts_when_dead;
	uint32_t helper; /* the helper that the instruction calls or loads a callback for, or 0 */
	/* The compiler or a macro has chosen it, so the source does not show that it is needed. */
	bool is_implicit;
};

struct feature feature_at(const struct listing *listing, uint32_t insn);

/* Returns the newest feature that the program's section needs. Its name is stored in `name`. */
struct feature feature_of_section(const struct listing *listing, struct name *name);

/* Returns the Linux version that first let programs of this kind sleep. */
uint32_t sleepable_since(const struct listing *listing);

/* Makes the finding say that `kernel`, such as "this kernel", lacks the instruction's feature. */
void blame_feature(struct finding *finding, const struct listing *listing, uint32_t insn,
		   const char *kernel);

/* Sets the facts "kernel", "name" and "since". */
void set_lack(struct finding *finding, const char *kernel, const char *name, uint32_t since);

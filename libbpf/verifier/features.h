/* SPDX-License-Identifier: BSD-2-Clause */
/* Which Linux an instruction takes. */
#pragma once

#include "verifier/finding.h"
#include "verifier/listing.h"

struct feature {
	const char *name; /* NULL if every kernel has the instruction */
	uint32_t since; /* a LINUX() value */
	const char *instead; /* how to do without it, or NULL */
	/* An older kernel rejects it before it looks at which code can run. */
	bool counts_when_dead;
	uint32_t helper; /* if it is the call of one, or hands one its callback */
};

struct feature feature_at(const struct listing *listing, uint32_t insn);

/* The newest thing that the program's section stands for. Its name goes into `name`. */
struct feature feature_of_section(const struct listing *listing, struct name *name);

/* The Linux that first let programs of this kind sleep. */
uint32_t sleepable_since(const struct listing *listing);

/* Makes the finding say that `kernel`, such as "this kernel", lacks the instruction's feature. */
void blame_feature(struct finding *finding, const struct listing *listing, uint32_t insn,
		   const char *kernel);

/* Sets the facts "kernel", "name" and "since". */
void set_lack(struct finding *finding, const char *kernel, const char *name, uint32_t since);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the cause of a rejection. The verifier's reason selects a rule of the catalogue, and the
 * rule's examiner, if it has one, walks the failing path to tell the possible causes apart.
 */
#pragma once

#include "verifier/finding.h"
#include "verifier/listing.h"
#include "verifier/log.h"

/*
 * What the diagnosis needs to know about the machine. The caller supplies it, so that this
 * directory makes no system call.
 */
struct host {
	uint32_t version; /* a LINUX() value */
	bool is_locked_down;
	/*
	 * Why the verifier applies its stricter rules to this process, and what lifts them. Both
	 * are NULL if it does not.
	 */
	const char *obstacle, *remedy;
	/* Tells whether a type of program may call a helper. It may be NULL. */
	bool (*may_call)(enum bpf_prog_type type, uint32_t helper);
};

/* Fills in `finding`, whose cause is CAUSE_UNKNOWN if no rule applies. Returns 0 or -ENOMEM. */
int diagnose(const struct verifier_log *log, const struct listing *listing, const struct host *host,
	     struct finding *finding);

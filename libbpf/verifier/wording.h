/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Puts a finding into words. In a phrase, $key stands for a fact, and "[A|B]" for the first of its
 * parts whose facts are all known, or for nothing. $line is the finding's own line and $noted that
 * of its first mark. A note also has its mark's $subject and $amount.
 */
#pragma once

#include "base/arena.h"
#include "verifier/finding.h"
#include "verifier/listing.h"

struct phrase {
	const char *id;
	enum graft_problem_kind kind;
	const char *message, *here, *fix;
};

extern const struct phrase cause_phrases[CAUSE_COUNT];
extern const char *const note_phrases[NOTE_COUNT];

/*
 * Fills in `*problem`, except for its `program` and `verifier`. Its strings are in `arena` or in
 * the listing's BTF. Returns 0 or -ENOMEM.
 */
int word_finding(const struct finding *finding, const struct listing *listing, struct arena *arena,
		 struct graft_problem *problem);

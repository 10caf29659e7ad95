/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The parser of the verifier's log. At level 1 the log holds only the path that failed, with one
 * instruction on each line and register states in between. The reason and the statistics follow.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vector.h"

enum { REGISTER_COUNT = 11, REASON_SIZE = 512 };

/* One instruction on the path. */
struct log_step {
	const char *line;
	uint32_t insn;
};

/* A figure that the log does not give is -1. */
struct log_statistics {
	long processed; /* instructions, counted once for each visit */
	long stack; /* bytes, of the deepest function or chain of calls */
	long microseconds;
};

/* A parsed log. It points into the text, which must outlive it. */
struct verifier_log {
	VECTOR(struct log_step) steps;
	const char *end;
	char reason[REASON_SIZE]; /* the last complaints, joined by "; " */
	char suggestion[REASON_SIZE]; /* from the report that Linux 7.3 adds */
	struct log_statistics statistics;
};

/* Accepts any text. Returns 0 or -ENOMEM; release the log in either case. */
int verifier_log_parse(struct verifier_log *log, const char *text);
void verifier_log_release(struct verifier_log *log);

/*
 * Points each of `states` at what the log says about that register between a step and the next, in
 * the call frame of that depth. Most are NULL, because kernels print only what changed, and before
 * 5.17 only at branches.
 */
void log_states_after(const struct verifier_log *log, size_t step, unsigned int frame,
		      const char *states[REGISTER_COUNT]);

/* What the verifier knew of a register. */
struct register_state {
	char type[64]; /* "scalar", "pkt", "map_value_or_null"...; "" if the log does not say */
	uint64_t most; /* the largest value, as an unsigned number */
	bool is_constant;
};

/* `text` is from log_states_after(), or NULL. */
struct register_state register_state_parse(const char *text);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The verbs and their flags, as one table for both parsing and --help. */
#pragma once

#include "options.h"

enum flag_id {
	FLAG_ALL,
	FLAG_PID,
	FLAG_DURATION,
	FLAG_COUNT,
	FLAG_INTERVAL,
	FLAG_TOP,
	FLAG_TABLE_SIZE,
	FLAG_STACKS,
	FLAG_LINES,
	FLAG_FOLDED,
	FLAG_FLAME,
	FLAG_SET,
	FLAG_HIST,
	FLAG_RECORD,
	FLAG_IFACE,
	FLAG_XDP_MODE,
	FLAG_PROBE_API,
	FLAG_BUFFER,
	FLAG_OFFLINE,
	FLAG_KERNEL,
	FLAG_MIN_BTF,
	FLAG_CLANG_PATH,
	FLAG_CLANG_OPT,
	FLAG_JSON,
	FLAG_VERBOSE,
	FLAG_HELP,
	FLAG_TOTAL,
};

struct flag {
	const char *name; /* with its dashes */
	char letter; /* or 0 */
	unsigned int verbs; /* a bit for each verb that accepts the flag */
	const char *value; /* the name of its value in --help, or NULL if it takes none */
	const char *meaning;
};

struct verb_text {
	const char *name, *operands, *summary, *details;
};

extern const struct flag flags[FLAG_TOTAL];
extern const struct verb_text verbs[VERB_COUNT];

void print_overview(FILE *stream);
void print_verb_help(enum verb verb);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The result of a diagnosis, as data: a cause, named facts for its phrases, and marks on other
 * lines. wording.h turns it into text.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"
#include "verifier/causes.h"
#include "verifier/source_text.h"

#define NO_INSN UINT32_MAX

enum { FACT_LIMIT = 32, FACT_SIZE = 256, MARK_LIMIT = 4 };

struct fact {
	char key[16];
	char text[FACT_SIZE];
};

/* Another instruction that is involved, with the note to show on its line. */
struct mark {
	enum note note;
	uint32_t insn;
	struct name subject;
	int64_t amount;
};

struct finding {
	enum cause cause;
	uint32_t insn; /* or NO_INSN */
	/* If not 0, an addition on an earlier line, before which the missing check belongs. */
	uint32_t sum_insn;
	bool is_moved; /* the compiler has moved the instruction to another statement's line */
	struct fact facts[FACT_LIMIT];
	struct mark marks[MARK_LIMIT]; /* the first is the one that a fix may refer to */
	size_t fact_count, mark_count;
};

/* Adds or replaces a fact. An empty text means that the fact is unknown. */
void finding_set(struct finding *finding, const char *key, const char *format, ...)
	printf_like(3, 4);
void finding_set_number(struct finding *finding, const char *key, int64_t number);

/* These format the fact as 'name' and as name(). An empty or NULL name makes it unknown. */
void finding_set_name(struct finding *finding, const char *key, const char *name);
void finding_set_function(struct finding *finding, const char *key, const char *name);

/* Returns "" if the fact is unknown. */
const char *finding_fact(const struct finding *finding, const char *key);

/*
 * Returns the new mark, so that the caller can set its subject or amount. Beyond MARK_LIMIT, it
 * replaces the last.
 */
struct mark *finding_mark(struct finding *finding, enum note note, uint32_t insn);

/* SPDX-License-Identifier: BSD-2-Clause */
/* What an analysis has found, as data: a cause, the facts that go with it, and other lines. */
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

/* Another instruction that plays a part. */
struct mark {
	enum note note;
	uint32_t insn;
	struct name subject;
	int64_t amount;
};

struct finding {
	enum cause cause;
	uint32_t insn; /* or NO_INSN */
	uint32_t sum_insn; /* if not 0, the addition on an earlier line that a check has to precede
			    */
	bool is_moved; /* the instruction has a line that is not its own */
	struct fact facts[FACT_LIMIT];
	struct mark marks[MARK_LIMIT]; /* the first is the one that a fix may refer to */
	size_t fact_count, mark_count;
};

/* Adds or replaces a fact. An empty text stands for one that is not known. */
void finding_set(struct finding *finding, const char *key, const char *format, ...)
	printf_like(3, 4);
void finding_set_number(struct finding *finding, const char *key, int64_t number);

/* As 'name' and as name(). Each leaves the fact unknown if the name is empty or NULL. */
void finding_set_name(struct finding *finding, const char *key, const char *name);
void finding_set_function(struct finding *finding, const char *key, const char *name);

/* "" if it is not known. */
const char *finding_fact(const struct finding *finding, const char *key);

/* Returns the mark, for its subject or amount to be set. One too many replaces the last. */
struct mark *finding_mark(struct finding *finding, enum note note, uint32_t insn);

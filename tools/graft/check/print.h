/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the result of checking one object on one kernel, as text or as JSON. */
#pragma once

#include "options.h"

struct outcome {
	const char *object, *kernel;
	bool is_foreseen; /* judged by the kernel's BTF, without running the verifier */
	const struct graft_report *report;
};

void print_outcome_as_text(const struct outcome *outcome);
void print_outcome_as_json(const struct outcome *outcome);

/* Returns "FILE:LINE", with the file's base name, or NULL if the line is unknown. */
const char *source_of(const struct graft_line *line);

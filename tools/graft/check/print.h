/* SPDX-License-Identifier: BSD-2-Clause */
/* What `graft check` prints of one object on one kernel. */
#pragma once

#include "options.h"

struct outcome {
	const char *object, *kernel;
	bool is_foreseen; /* from BTF, without the verifier */
	const struct graft_report *report;
};

void print_outcome_as_text(const struct outcome *outcome);
void print_outcome_as_json(const struct outcome *outcome);

/* "FILE:LINE", with the file's base name; NULL if the line is not known. */
const char *source_of(const struct graft_line *line);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Helpers that turn the report of graft_object__check() into text for asserts. */
#pragma once

#include <bpf/graft.h>

#include "base/text.h"
#include "harness/test.h"
#include "support/objects.h"

/* Formats a problem as "ID: MESSAGE @ NOTE | NOTE ... => FIX". */
static inline const char *spelt(const struct graft_problem *problem)
{
	const char *text =
		formatted("%s: %s @ %s", problem->id, problem->message, problem->where.note);

	for (size_t i = 0; i < problem->related_cnt; i++)
		text = formatted("%s | %s", text, problem->related[i].note);
	return formatted("%s => %s", text, problem->fix);
}

/*
 * Returns a program's first problem or, for "", the whole object's. Returns NULL if there is none.
 */
static inline const struct graft_problem *problem_of(const struct graft_report *report,
						     const char *program)
{
	for (size_t i = 0; i < report->problem_cnt; i++)
		if (text_equal(report->problems[i]->program, program))
			return report->problems[i];
	return NULL;
}

static inline const char *told_of(const struct graft_report *report, const char *program)
{
	return problem_of(report, program) ? spelt(problem_of(report, program)) : "no problem";
}

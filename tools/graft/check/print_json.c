/* SPDX-License-Identifier: BSD-2-Clause */
/* The output of `graft check --json`: one line for each problem, and then one for the object. */
#include "check/print.h"

#include "support/output.h"
#include "support/text.h"

const char *source_of(const struct graft_line *line)
{
	return line->file ? lasting_text("%s:%u", basename(line->file), line->line) : NULL;
}

static const char *or_null(const char *text)
{
	return *text ? text : NULL;
}

static void print_problem(const struct outcome *outcome, const struct graft_problem *problem)
{
	static const char *const kinds[] = {
		[GRAFT_PROBLEM_UNKNOWN] = "unknown",   [GRAFT_PROBLEM_MISTAKE] = "mistake",
		[GRAFT_PROBLEM_COMPILER] = "compiler", [GRAFT_PROBLEM_LIMIT] = "limit",
		[GRAFT_PROBLEM_KERNEL] = "kernel",     [GRAFT_PROBLEM_SETUP] = "setup",
	};

	line_begin();
	json_word("problem", problem->id);
	json_word("kind", kinds[problem->kind]);
	json_word("object", outcome->object);
	json_word("kernel", outcome->kernel);
	json_word("program", or_null(problem->program));
	json_word("message", problem->message);
	json_word("fix", problem->fix);
	json_word("source", source_of(&problem->where));
	json_word("note", or_null(problem->where.note));
	json_field("related");
	group_begin(GROUP_ARRAY);
	for (size_t i = 0; i < problem->related_cnt; i++) {
		element();
		group_begin(GROUP_STRUCT);
		json_word("source", source_of(&problem->related[i]));
		json_word("note", problem->related[i].note);
		group_end();
	}
	group_end();
	if (*problem->name)
		json_word("name", problem->name);
	if (*problem->verifier)
		json_word("verifier", problem->verifier);
	line_end();
}

static void print_figure(const char *name, long figure)
{
	if (figure >= 0)
		json_unsigned(name, figure);
}

static void print_verdict(const struct graft_verdict *verdict)
{
	element();
	group_begin(GROUP_STRUCT);
	json_word("name", verdict->program);
	json_field("ok");
	put_bool(verdict->ok);
	print_figure("verified_instructions", verdict->verified_insns);
	print_figure("stack_bytes", verdict->stack_bytes);
	print_figure("verification_us", verdict->verification_us);
	group_end();
}

static void print_remarks(const struct outcome *outcome)
{
	json_field("remarks");
	group_begin(GROUP_ARRAY);
	for (size_t i = 0; i < outcome->report->remark_cnt; i++) {
		element();
		put_word(outcome->report->remarks[i]);
	}
	if (outcome->is_foreseen) {
		element();
		put_word("not checked: the verifier's own verdict");
	}
	group_end();
}

void print_outcome_as_json(const struct outcome *outcome)
{
	const struct graft_report *report = outcome->report;

	for (size_t i = 0; i < report->problem_cnt; i++)
		print_problem(outcome, report->problems[i]);
	line_begin();
	json_word("checked", outcome->object);
	json_word("kernel", outcome->kernel);
	json_field("ok");
	put_bool(!report->problem_cnt);
	json_word("needs", report->needs);
	json_word("needed_for", report->needed_at.note);
	json_word("needed_at", source_of(&report->needed_at));
	json_word("needed_fix", report->needed_fix);
	json_field("programs");
	group_begin(GROUP_ARRAY);
	for (size_t i = 0; i < report->verdict_cnt; i++)
		print_verdict(report->verdicts[i]);
	group_end();
	print_remarks(outcome);
	line_end();
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The text output of `graft check`. It prints a problem as a compiler would, with the message, the
 * source lines involved and the fix.
 */
#include "check/print.h"

#include "support/output.h"
#include "support/text.h"

enum { TAB_WIDTH = 4, INSTRUCTION_LIMIT = 1000000 };

/*
 * Names and source lines come from the object file, so control characters are escaped. Backslashes
 * are not, because they are part of C source.
 */
static void print_foreign(const char *text)
{
	while (*text) {
		auto_free char *piece = text_before(text, "\\");

		text_name(piece, 0);
		text += strlen(piece);
		if (*text)
			text_plain("%c", *text++);
	}
}

static printf_like(1, 2) void print_line(const char *format, ...)
{
	auto_free char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
	va_end(arguments);
	print_foreign(text);
	text_plain("\n");
}

/* Prints the line without its indentation, unless it has just been printed, and then its note. */
static void print_source(const struct graft_line *line, int width, bool is_repeated)
{
	size_t indent = strspn(line->text, " \t"), length = strlen(line->text);
	auto_free char *shown = checked(calloc(length + 1, TAB_WIDTH));
	int used = 0, column = 0;

	for (size_t i = indent; i < length; i++) {
		column = i < line->column ? used : column;
		if (line->text[i] == '\t')
			used += sprintf(shown + used, "%*s", TAB_WIDTH - used % TAB_WIDTH, "");
		else if (line->text[i] != '\r')
			shown[used++] = line->text[i];
	}
	if (!is_repeated)
		print_line("%*u | %s", width, line->line, shown);
	if (*line->note)
		print_line("%*s | %*s%s", width, "", column, "", line->note);
}

static bool is_same_file(const struct graft_line *a, const struct graft_line *b)
{
	return a->file && b->file && text_equal(a->file, b->file);
}

typedef VECTOR(const struct graft_line *) line_list;

/* Sorts the lines to show. Those of the problem's own file come first, by line number. */
static void order_lines(const struct graft_problem *problem, line_list *lines)
{
	for (size_t i = 0; i <= problem->related_cnt; i++) {
		const struct graft_line *line =
			i < problem->related_cnt ? &problem->related[i] : &problem->where;
		size_t at = lines->count;

		if (!line->file)
			continue;
		append(lines, line);
		for (; at && is_same_file(line, &problem->where) &&
		       (!is_same_file(lines->items[at - 1], line) ||
			lines->items[at - 1]->line > line->line);
		     at--)
			lines->items[at] = lines->items[at - 1];
		lines->items[at] = line;
	}
}

static void print_lines(const struct graft_problem *problem, const line_list *lines, int width)
{
	const struct graft_line *previous = NULL;

	vector_for_each(item, lines) {
		const struct graft_line *line = *item;
		bool is_repeated =
			previous && is_same_file(previous, line) && previous->line == line->line;

		if (!is_same_file(previous ?: &problem->where, line))
			print_line("%*s--> %s", width, "", source_of(line));
		print_source(line, width, is_repeated);
		previous = line;
	}
}

static void print_place(const struct outcome *outcome, const struct graft_problem *problem,
			int width)
{
	const char *source = source_of(&problem->where);

	if (!source)
		source = problem->insn < 0 ? outcome->object
					   : lasting_text("%s, instruction %d", outcome->object,
							  problem->insn);
	print_line("%*s--> %s%s%s%s%s%s", width, "", source,
		   *problem->program ? ", in program '" : "", problem->program,
		   *problem->program ? "'" : "", outcome->is_foreseen ? ", on " : "",
		   outcome->is_foreseen ? outcome->kernel : "");
}

static void print_problem(const struct outcome *outcome, const struct graft_problem *problem)
{
	auto_vector line_list lines = {};
	int width = 2;

	order_lines(problem, &lines);
	vector_for_each(line, &lines)
		width = MAX(width, snprintf(NULL, 0, "%u", (*line)->line));
	text_heading("error");
	print_line(": %s [%s]", problem->message, problem->id);
	print_place(outcome, problem, width);
	print_lines(problem, &lines, width);
	if (problem->kind == GRAFT_PROBLEM_COMPILER)
		print_line("%*s = cause: the code that the compiler made, rather than the source",
			   width, "");
	if (problem->kind == GRAFT_PROBLEM_LIMIT)
		print_line("%*s = cause: a limit of the verifier", width, "");
	if (*problem->fix)
		print_line("%*s = fix: %s", width, "", problem->fix);
	if (*problem->verifier)
		print_line("%*s = verifier: %s", width, "", problem->verifier);
	text_plain("\n");
}

static void print_verdict(const struct graft_verdict *verdict)
{
	auto_free char *stack = verdict->stack_bytes < 0
					? NULL
					: format_text(", %ld bytes of stack", verdict->stack_bytes);
	auto_free char *time = verdict->verification_us < 0
				       ? NULL
				       : format_text(", %.2f ms", verdict->verification_us / 1e3);

	if (verdict->ok && verdict->verified_insns >= 0)
		print_line("program '%s' loads: %ld of %d instructions verified%s%s",
			   verdict->program, verdict->verified_insns, INSTRUCTION_LIMIT,
			   stack ?: "", time ?: "");
}

void print_outcome_as_text(const struct outcome *outcome)
{
	const struct graft_report *report = outcome->report;

	for (size_t i = 0; i < report->problem_cnt; i++)
		print_problem(outcome, report->problems[i]);
	for (size_t i = 0; i < report->verdict_cnt; i++)
		print_verdict(report->verdicts[i]);
	for (size_t i = 0; i < report->remark_cnt; i++)
		print_line("note: %s", report->remarks[i]);
	if (report->problem_cnt)
		print_line("%s on %s: %zu problem%s", outcome->object, outcome->kernel,
			   report->problem_cnt, report->problem_cnt == 1 ? "" : "s");
	else
		print_line("%s on %s: ok", outcome->object, outcome->kernel);
}

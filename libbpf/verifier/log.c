/* SPDX-License-Identifier: BSD-2-Clause */
/* Splits a verifier's log into the failing path, the reason and the statistics. */
#include "verifier/log.h"

#include <ctype.h>
#include <stdio.h>

#include "base/text.h"

#define REPORT_TITLE "Verification failed: "

enum { REASON_LINES = 4 };

struct parser {
	struct verifier_log *log;
	const char *reasons[REASON_LINES]; /* the latest last */
	const char *title;
	bool in_suggestion;
};

static const char *next_line(const char *line)
{
	const char *end = strchrnul(line, '\n');

	return *end ? end + 1 : end;
}

static int line_length(const char *line)
{
	return (int)MIN(strcspn(line, "\n"), (size_t)REASON_SIZE);
}

static const char *find_in_line(const char *line, const char *word)
{
	return memmem(line, strcspn(line, "\n"), word, strlen(word));
}

/*
 * Returns 12 for "12: (61) r0 = ...", and for "12: <invalid CO-RE relocation>", which replaces such
 * a line. Returns -1 for any other line.
 */
static long instruction_of(const char *line)
{
	char *rest;
	long index;

	if (!isdigit((unsigned char)*line))
		return -1;
	index = strtol(line, &rest, 10);
	if (index > INT32_MAX || !(text_starts_with(rest, ": (") || text_starts_with(rest, ": <")))
		return -1;
	return index;
}

/* Whether the line holds states, bookkeeping or statistics, as opposed to a complaint. */
static bool is_commentary(const char *line)
{
	/* clang-format off */
	static const char *const openings[] = {
		"\n", " ", "\t", "; ", "from ", "func#", "Func#", "Validating ", "caller:",
		"callee:", "returning from ", "to caller ", "last_idx ", "regs=", "parent ",
		"mark_precise:", "propagating", "cur state:", "old state:", "Live regs ",
		"verification time ", "stack depth ", "processed ", "insns processed ", "subprog ",
		"reg type unsupported for arg#",
		/* Newer kernels add a report, which repeats the reason under these headings. */
		REPORT_TITLE, "Reason:", "At:", "Active lock:", "Causal path:", "Suggestion:",
	};
	/* clang-format on */

	if (isdigit((unsigned char)*line) && line[strspn(line, "0123456789")] == ':')
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(openings); i++)
		if (text_starts_with(line, openings[i]))
			return true;
	return false;
}

/*
 * Returns the largest figure. Older kernels list one for each function, as in "stack depth 8+24".
 */
static long deepest_frame(const char *text)
{
	long deepest = 0;
	char *rest;

	for (text = text_after(text, "max ") ?: text;; text = rest + 1) {
		long depth = strtol(text, &rest, 10);

		deepest = MAX(deepest, depth);
		if (*rest != '+')
			return deepest;
	}
}

static void read_statistics(struct log_statistics *statistics, const char *line)
{
	const char *figure;

	if ((figure = text_after(line, "processed ")))
		statistics->processed = strtol(figure, NULL, 10);
	else if ((figure = text_after(line, "verification time ")))
		statistics->microseconds = strtol(figure, NULL, 10);
	else if ((figure = text_after(line, "stack depth ")))
		statistics->stack = deepest_frame(figure);
}

static void append_line(char text[REASON_SIZE], const char *separator, const char *line, int length)
{
	size_t used = strlen(text);

	snprintf(text + used, REASON_SIZE - used, "%s%.*s", used ? separator : "", length, line);
}

static void read_report(struct parser *parser, const char *line)
{
	if (parser->in_suggestion && *line == ' ') {
		line += strspn(line, " ");
		append_line(parser->log->suggestion, " ", line, line_length(line));
		return;
	}
	parser->in_suggestion = text_starts_with(line, "Suggestion:");
	if (parser->in_suggestion)
		parser->log->suggestion[0] = '\0';
	parser->title = text_after(line, REPORT_TITLE) ?: parser->title;
}

/*
 * At level 2 the log has every path. A line such as "from 7 to 12:" returns to a fork, so drop the
 * steps since then.
 */
static void return_to_fork(struct verifier_log *log, const char *line)
{
	const char *number = text_after(line, "from ");
	unsigned long fork = number ? strtoul(number, NULL, 10) : 0;

	while (number && log->steps.count && log->steps.items[log->steps.count - 1].insn != fork)
		log->steps.count--;
}

static int read_line(struct parser *parser, const char *line)
{
	struct verifier_log *log = parser->log;
	long insn = instruction_of(line);

	if (insn >= 0) {
		memset(parser->reasons, 0, sizeof(parser->reasons));
		return vector_push(&log->steps, (struct log_step){ line, (uint32_t)insn });
	}
	return_to_fork(log, line);
	read_statistics(&log->statistics, line);
	read_report(parser, line);
	if (!is_commentary(line)) {
		memmove(parser->reasons, parser->reasons + 1,
			sizeof(parser->reasons) - sizeof(*parser->reasons));
		parser->reasons[REASON_LINES - 1] = line;
	}
	return 0;
}

/* Some complaints lack their newline, and the statistics follow at once. */
static int reason_length(const char *line)
{
	const char *end =
		find_in_line(line, "verification time ") ?: find_in_line(line, "processed ");

	return end ? (int)MIN(end - line, REASON_SIZE) : line_length(line);
}

/* Joins the last complaints into the reason. If not all fit, the earliest are dropped whole. */
static void join_reasons(struct parser *parser, const char *text)
{
	const char *const *reasons = parser->reasons;
	size_t first = REASON_LINES, length = 0;

	while (first && reasons[first - 1]) {
		length += reason_length(reasons[first - 1]) + strlen("; ");
		/* A remark on the program's own argument often opens the log, and is harmless. */
		if (first < REASON_LINES &&
		    (length > REASON_SIZE || (reasons[first - 1] == text &&
					      text_starts_with(text, "arg#0 reference type"))))
			break;
		first--;
	}
	for (size_t i = first; i < REASON_LINES; i++)
		append_line(parser->log->reason, "; ", reasons[i], reason_length(reasons[i]));
	if (first == REASON_LINES && parser->title)
		append_line(parser->log->reason, "", parser->title, line_length(parser->title));
}

int verifier_log_parse(struct verifier_log *log, const char *text)
{
	struct parser parser = { .log = log };

	*log = (struct verifier_log){ .end = text + strlen(text), .statistics = { -1, -1, -1 } };
	for (const char *line = text; *line; line = next_line(line))
		if (read_line(&parser, line))
			return -ENOMEM;
	join_reasons(&parser, text);
	return 0;
}

void verifier_log_release(struct verifier_log *log)
{
	vector_free(&log->steps);
}

/*
 * Whether the line shows the registers as they are now. Linux 5.10 prints that state on a line of
 * its own after a branch. It also prints older states, before an access to a map and while it
 * tracks precision; in the latter case a line that starts with "parent" follows.
 */
static bool holds_current_state(const char *line, bool follows_branch)
{
	bool stands_alone = text_starts_with(line, " R") || text_starts_with(line, " frame");

	return (isdigit((unsigned char)*line) || text_starts_with(line, "from ") ||
		(stands_alone && follows_branch)) &&
	       !text_starts_with(next_line(line), "parent ");
}

/* A state reads " R1=ctx()" or, with marks of liveness, " R1_w=ctx()". */
static void read_states(const char *line, const char *states[REGISTER_COUNT])
{
	const char *end = strchrnul(line, '\n');

	for (const char *at = line; (at = memmem(at, end - at, " R", 2)); at += 2) {
		char *rest;
		unsigned long number;

		if (!isdigit((unsigned char)at[2]))
			continue;
		number = strtoul(at + 2, &rest, 10);
		rest += strspn(rest, "_rwD");
		if (number < REGISTER_COUNT && *rest == '=')
			states[number] = rest + 1;
	}
}

void log_states_after(const struct verifier_log *log, size_t step, unsigned int frame,
		      const char *states[REGISTER_COUNT])
{
	const char *end = step + 1 < log->steps.count ? log->steps.items[step + 1].line : log->end;
	const char *start = log->steps.items[step].line;

	memset(states, 0, REGISTER_COUNT * sizeof(*states));
	for (const char *line = start; line < end; line = next_line(line)) {
		const char *depth = find_in_line(line, " frame");

		if (line != start && instruction_of(line) >= 0)
			return;
		if (holds_current_state(line, find_in_line(start, " goto ")) &&
		    (depth ? strtoul(depth + strlen(" frame"), NULL, 10) : 0) == frame)
			read_states(line, states);
	}
}

/*
 * Reads "umax_value=31" from older logs. In newer ones, equal bounds share a number, as in
 * "umax=umax32=31".
 */
static uint64_t read_maximum(const char *text)
{
	size_t length = strcspn(text, " \n");
	const char *at = memmem(text, length, "umax=", strlen("umax="))
				 ?: memmem(text, length, "umax_value=", strlen("umax_value="));

	if (!at)
		return UINT64_MAX;
	while (islower((unsigned char)*at)) {
		at += strcspn(at, "= \n");
		at += *at == '=';
	}
	return strtoull(at, NULL, 0);
}

struct register_state register_state_parse(const char *text)
{
	struct register_state state = { .most = UINT64_MAX };
	bool is_number;

	if (!text)
		return state;
	/* Before Linux 5.18 a scalar is "inv". A 'P' marks one whose exact value matters. */
	is_number = text_starts_with(text, "inv");
	text += is_number ? strlen("inv") : 0;
	text += *text == 'P';
	if (isdigit((unsigned char)*text) || *text == '-') {
		is_number = state.is_constant = true;
		state.most = strtoull(text, NULL, 0);
	} else {
		state.most = read_maximum(text);
	}
	if (is_number || text_starts_with(text, "fp"))
		text_copy(state.type, sizeof(state.type), is_number ? "scalar" : "fp");
	else
		text_copy_n(state.type, sizeof(state.type), text, strcspn(text, "( \n"));
	return state;
}

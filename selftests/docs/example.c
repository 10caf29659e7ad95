/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the manual's examples, and replays its terminal sessions. */
#include "docs/example.h"

#include <regex.h>

#include "base/compiler.h"
#include "base/text.h"

const char *example_path(const char *name)
{
	return build_path(formatted("selftests/docs/examples/%s", name));
}

const char *example_message(const char *name, int index)
{
	char *text = contents_of(example_path(name), NULL), *message;

	for (char *at; (at = strstr(text, "\n  "));)
		memmove(at, at + 2, strlen(at + 2) + 1);
	do
		message = strsep(&text, "\n");
	while (index--);
	ck_assert_msg(message && *message, "%s has too few messages", name);
	return message;
}

#define DURATION "[0-9.]+(ns|us|ms|s)\\b"

/* What differs from run to run. Where one of these matches the page, it must match the output. */
static const char *const varying[] = {
	("( *\\[[^\n]*" DURATION "\\) +[0-9]+ \\|[* ]+\\|\n)+"), /* a histogram of times */
	" +[0-9]+ \\[[0-9]+] +[0-9]+\\.[0-9]+", /* a hit's thread ID, CPU and time */
	DURATION,
	"0x[0-9a-f]+",
	"(x86_64|aarch64)",
	" +",
};

/* Returns how much of the start of `text` the pattern matches, or -1. */
static ssize_t matched_length(const char *pattern, const char *text)
{
	regmatch_t match;
	regex_t compiled;

	ck_assert_int_eq(regcomp(&compiled, formatted("^%s", pattern), REG_EXTENDED), 0);
	if (regexec(&compiled, text, 1, &match, 0))
		match.rm_eo = -1;
	regfree(&compiled);
	return match.rm_eo;
}

/* Takes the next piece off a transcript, and returns the pattern that the output needs there. */
static const char *take_piece(char **rest)
{
	char *at = *rest;

	if (text_starts_with(at, "...\n")) {
		*rest += strlen("...");
		return at[-1] == ' ' ? "[^\n]*" : ".*";
	}
	for (size_t i = 0; i < ARRAY_SIZE(varying); i++) {
		ssize_t length = matched_length(varying[i], at);

		if (length > 0) {
			*rest += length;
			return varying[i];
		}
	}
	++*rest;
	return formatted("%s%c", strchr("\\^$.[|()*+?{", *at) ? "\\" : "", *at);
}

static bool is_at_prompt(const char *at)
{
	bool starts_line = !at[-1] || at[-1] == '\n';

	return starts_line && (text_starts_with(at, "# ") || text_starts_with(at, "$ "));
}

/* Takes what a page shows of one command's output. */
static const char *transcript_pattern(char **rest)
{
	const char *pattern = "";

	while (**rest && !is_at_prompt(*rest))
		pattern = formatted("%s%s", pattern, take_piece(rest));
	return pattern;
}

void replay_session(const char *name)
{
	char *rest = contents_of(example_path(name), NULL);

	while (*rest) {
		const char *command = strsep(&rest, "\n") + strlen("# ");
		const char *output =
			shell("PATH='%s':$PATH; { %s; } 2>&1 | cat", build_path("bin"), command);
		const char *pattern = transcript_pattern(&rest);

		if (matched_length(pattern, output) != (ssize_t)strlen(output))
			fail_test("the page shows\n%s\nbut `%s` prints\n%s", pattern, command,
				  output);
	}
}

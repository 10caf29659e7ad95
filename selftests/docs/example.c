/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the manual's examples, and replays its terminal sessions. */
#include "docs/example.h"

#include <ctype.h>
#include <regex.h>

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

static const char *pattern_of(const char *line)
{
	const char *pattern = "";

	for (const char *at = line; *at; at++) {
		if (isdigit((unsigned char)*at)) {
			at += strspn(at, "0123456789") - 1;
			pattern = formatted("%s[0-9]+", pattern);
		} else if (*at == ' ') {
			at += strspn(at, " ") - 1;
			pattern = formatted("%s +", pattern);
		} else {
			pattern = formatted("%s%s%c", pattern,
					    strchr("\\^$.[|()*+?{", *at) ? "\\" : "", *at);
		}
	}
	return formatted("^%s$", pattern);
}

/* The text after the first line that is like the page's. */
static const char *after_line(const char *text, const char *line)
{
	regmatch_t match;
	regex_t expected;
	int mismatch;

	ck_assert_int_eq(regcomp(&expected, pattern_of(line), REG_EXTENDED | REG_NEWLINE), 0);
	mismatch = regexec(&expected, text, 1, &match, 0);
	regfree(&expected);
	if (mismatch)
		fail_test("the page shows\n%s\nwhich is not in\n%s", line, text);
	return text + match.rm_eo;
}

/* The pages show a kernel that counts misses. */
static const char *output_of(const char *command)
{
	return shell("PATH='%s':$PATH; %s 2>&1 | sed 's/misses unknown/0 misses/'",
		     build_path("bin"), command);
}

void replay_session(const char *name)
{
	char *rest = contents_of(example_path(name), NULL);
	const char *output = "";

	while (*rest) {
		const char *line = strsep(&rest, "\n");

		if ((line[0] == '#' || line[0] == '$') && line[1] == ' ')
			output = output_of(line + strlen("# "));
		else if (strcmp(line, "...") != 0)
			output = after_line(output, line);
	}
}

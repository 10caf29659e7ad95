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
		if (strncmp(at, "x86_64", strlen("x86_64")) == 0) {
			at += strlen("x86_64") - 1;
			pattern = formatted("%s%s", pattern, BY_ARCHITECTURE("x86_64", "aarch64"));
		} else if (isdigit((unsigned char)*at)) {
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
	return pattern;
}

/* What a page shows of one command: every line, but for those that "..." stands for. */
static const char *transcript_pattern(char **rest)
{
	const char *pattern = "";

	while (**rest && !((**rest == '#' || **rest == '$') && (*rest)[1] == ' ')) {
		const char *line = strsep(rest, "\n");

		pattern = formatted("%s%s\n", pattern,
				    strcmp(line, "...") ? pattern_of(line) : "([^\n]*\n)*[^\n]*");
	}
	return formatted("^%s$", pattern);
}

void replay_session(const char *name)
{
	char *rest = contents_of(example_path(name), NULL);

	while (*rest) {
		const char *command = strsep(&rest, "\n") + strlen("# ");
		const char *output =
			shell("PATH='%s':$PATH; %s 2>&1 | cat", build_path("bin"), command);
		const char *pattern = transcript_pattern(&rest);
		regex_t expected;
		int mismatch;

		ck_assert_int_eq(regcomp(&expected, pattern, REG_EXTENDED | REG_NOSUB), 0);
		mismatch = regexec(&expected, output, 0, NULL, 0);
		regfree(&expected);
		if (mismatch)
			fail_test("the page shows\n%s\nbut `%s` prints\n%s", pattern, command,
				  output);
	}
}

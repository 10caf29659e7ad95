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

	if (strcmp(line, "...") == 0)
		return "([^\n]*\n)*";
	for (const char *at = line; *at; at++) {
		/* Older kernels do not count misses. */
		if (isdigit((unsigned char)*at)) {
			at += strspn(at, "0123456789") - 1;
			pattern = formatted("%s([0-9]+|unknown)", pattern);
		} else if (*at == ' ') {
			at += strspn(at, " ") - 1;
			pattern = formatted("%s +", pattern);
		} else {
			pattern = formatted("%s%s%c", pattern,
					    strchr("\\^$.[|()*+?{", *at) ? "\\" : "", *at);
		}
	}
	return formatted("%s\n", pattern);
}

static void replay(const char *command, const char *pattern)
{
	const char *script = formatted("PATH='%s':$PATH; %s 2>&1", build_path("bin"), command);
	const char *output = run_program("sh", "-c", script)->out;
	regex_t expected;
	int mismatch;

	ck_assert_int_eq(regcomp(&expected, formatted("^%s$", pattern), REG_EXTENDED), 0);
	mismatch = regexec(&expected, output, 0, NULL, 0);
	regfree(&expected);
	if (mismatch)
		fail_test("the page does not show what `%s` prints:\n%s", command, output);
}

static bool is_command(const char *line)
{
	return (line[0] == '#' || line[0] == '$') && line[1] == ' ';
}

void replay_session(const char *name)
{
	char *rest = contents_of(example_path(name), NULL);

	ck_assert(is_command(rest));
	while (*rest) {
		const char *command = strsep(&rest, "\n") + strlen("# "), *pattern = "";

		while (*rest && !is_command(rest))
			pattern = formatted("%s%s", pattern, pattern_of(strsep(&rest, "\n")));
		replay(command, pattern);
	}
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads lines of KEY = VALUE, as any editor saves them. */
#include "compile/config.h"

#include <ctype.h>

#include "base/choices.h"
#include "base/file.h"
#include "base/list.h"
#include "base/messages.h"
#include "base/text.h"

static char *trimmed(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	return text + strspn(text, " \t");
}

/* Quotes keep the spaces at a value's ends, and a '#' in it. Otherwise " #" starts a comment. */
static const char *value_in(char *text)
{
	char *value = trimmed(text);
	char *closing = *value && strchr("\"'", *value) ? strchr(value + 1, *value) : NULL;

	if (closing) {
		*closing = '\0';
		return value + 1;
	}
	for (char *c = value; *c; c++)
		if (isblank((unsigned char)c[0]) && c[1] && strchr("#;", c[1]))
			c[1] = '\0';
	return trimmed(value);
}

static int read_setting(struct config *config, char *line, const char *path, int number)
{
	char *value = line, *key = trimmed(strsep(&value, "="));
	struct choices keys = { .wanted = key };

	if (*key == '#' || *key == ';' || (!*key && !value))
		return 0;
	if (!value)
		return fail(
			"%s:%d: a line is KEY = VALUE, such as 'clang-path = /usr/bin/clang-19'",
			path, number);
	if (text_equal(key, "clang-path")) {
		const char *given = value_in(value);

		config->clang_path = *given ? lasting_text("%s", given) : NULL;
	} else if (text_equal(key, "clang-opt")) {
		list_add(config->arguments, lasting_text("%s", value_in(value)));
	} else {
		choices_offer(&keys, "clang-path");
		choices_offer(&keys, "clang-opt");
		return fail("%s:%d: there is no setting '%s'%s", path, number, key,
			    choices_hint(&keys));
	}
	return 0;
}

static const char *usual_path(void)
{
	const char *folder = setting_from_environment("XDG_CONFIG_HOME");

	return folder ? lasting_text("%s/graft/config", folder)
		      : lasting_text("%s/.config/graft/config", getenv("HOME") ?: "");
}

int read_config(struct config *config)
{
	const char *given = setting_from_environment("GRAFT_CONFIG"), *path = given ?: usual_path();
	size_t size;
	auto_free char *text = read_file(path, &size);
	char *rest;

	if (!text)
		return given || (errno != ENOENT && errno != ENOTDIR && errno != EACCES)
			       ? fail("cannot read %s: %m", path)
			       : 0;
	if (strlen(text) != size)
		return fail("%s is not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
	/* What is pasted from a web page has no-break spaces. */
	for (char *space = text; (space = strstr(space, "\xc2\xa0"));)
		space[0] = space[1] = ' ';
	rest = (char *)text_after(text, "\xef\xbb\xbf") ?: text;
	for (int number = 1; rest; number++)
		if (read_setting(config, strsep(&rest, strchr(rest, '\n') ? "\n" : "\r"), path,
				 number))
			return -1;
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Parses the config file's lines of KEY = VALUE. It accepts a BOM, any line ending and quoted
 * values.
 */
#include "compile/config.h"

#include <ctype.h>

#include "support/choices.h"
#include "support/file.h"
#include "support/messages.h"
#include "support/text.h"

static char *trimmed(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	return text + strspn(text, " \t");
}

static bool is_quote(char c)
{
	return c == '"' || c == '\'';
}

static bool ends_value(char c)
{
	return !c || c == '#' || c == ';';
}

/*
 * This function and the next append the words that they find. They return NULL, or a description of
 * the mistake.
 */
static const char *read_quoted_words(const char *text, word_list *words)
{
	while (!ends_value(*text)) {
		const char *closing = is_quote(*text) ? strchr(text + 1, *text) : NULL;

		if (!closing && is_quote(*text))
			return "a quote is not closed";
		if (!closing || !(isblank((unsigned char)closing[1]) || ends_value(closing[1])))
			return "text follows a closing quote; quote each argument whole, as in \"-DX\" \"-DY\"";
		if (closing > text + 1)
			append(words, lasting_text("%.*s", (int)(closing - text - 1), text + 1));
		text = closing + 1 + strspn(closing + 1, " \t");
	}
	return NULL;
}

/* An unquoted value keeps its spaces and inner quotes, and ends at a comment (" #" or " ;"). */
static const char *read_bare_word(char *text, word_list *words)
{
	for (char *c = text; *c; c++) {
		const char *next = c + 1 + is_quote(c[1]);

		if (isblank((unsigned char)*c) && ends_value(c[1]))
			c[1] = '\0';
		else if (isblank((unsigned char)*c) && next[0] == '-' &&
			 isgraph((unsigned char)next[1]))
			return "this may be one argument or several; quote each, as in \"-DX\" \"-DY\"";
		else if (*c == '"')
			c = strchr(c + 1, '"') ?: c;
	}
	if (!ends_value(*text))
		append(words, lasting_text("%s", trimmed(text)));
	return NULL;
}

static int read_setting(struct config *config, char *line, const char *path, int number)
{
	char *value = line, *key = trimmed(strsep(&value, "="));
	bool is_path = text_equal(key, "clang-path");
	struct choices keys = { .wanted = key };
	auto_vector word_list paths = {};
	const char *mistake;

	if (*key == '#' || *key == ';' || (!*key && !value))
		return 0;
	if (!value)
		return fail(
			"%s:%d: a line is KEY = VALUE, such as 'clang-path = /usr/bin/clang-19'",
			path, number);
	if (!is_path && !text_equal(key, "clang-opt")) {
		choices_offer(&keys, "clang-path");
		choices_offer(&keys, "clang-opt");
		return fail("%s:%d: there is no setting '%s'%s", path, number, key,
			    choices_hint(&keys));
	}
	value = trimmed(value);
	mistake = is_quote(*value) ? read_quoted_words(value, is_path ? &paths : config->arguments)
				   : read_bare_word(value, is_path ? &paths : config->arguments);
	if (paths.count > 1)
		mistake = "clang-path takes one path; give arguments with clang-opt";
	if (mistake)
		return fail("%s:%d: %s", path, number, mistake);
	if (is_path)
		config->clang_path = paths.count ? paths.items[0] : NULL;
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
	auto_free char *text = read_given_file(path, &size);
	char *rest;

	if (!text)
		return given || (errno != ENOENT && errno != ENOTDIR && errno != EACCES)
			       ? fail("cannot read %s: %s", path, why_unreadable(errno))
			       : 0;
	if (strlen(text) != size)
		return fail("%s is not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
	/* Text that is pasted from a web page may have no-break spaces. */
	for (char *space = text; (space = strstr(space, "\xc2\xa0"));)
		space[0] = space[1] = ' ';
	rest = (char *)text_after(text, "\xef\xbb\xbf") ?: text;
	for (int number = 1; rest; number++)
		if (read_setting(config, strsep(&rest, strchr(rest, '\n') ? "\n" : "\r"), path,
				 number))
			return -1;
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The compiler, and the config file that may name it. */
#include "clang.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "child.h"
#include "messages.h"
#include "signals.h"

/* The first that emits the BTF of map definitions and CO-RE relocations. */
enum { OLDEST_CLANG = 10 };

#define INSTALL_ADVICE                                                                             \
	"install one (on Debian: apt install clang-19), name one with --clang-path, or pass a compiled object"

int run_into(const char *const *argv, const char *output_path)
{
	pid_t pid = fork();
	int status;

	if (pid == 0) {
		int fd = open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

		signals_restore();
		if (dup2(fd, STDOUT_FILENO) >= 0 && dup2(fd, STDERR_FILENO) >= 0)
			execv(argv[0], (char *const *)argv);
		dprintf(STDERR_FILENO, "cannot run '%s': %m\n", argv[0]);
		_exit(126);
	}
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		return fail("cannot run '%s': %m", argv[0]);
	return shell_status(status);
}

/* The N of "clang-N", or 0. */
static int version_in_name(const char *name)
{
	const char *digits = text_after(name, "clang-");

	return digits && !digits[strspn(digits, "0123456789")] ? (int)strtol(digits, NULL, 10) : 0;
}

/* 0 if it does not say. Starting clang is slow, so its name is believed where it has a number. */
static int version_of(const char *path)
{
	auto_free char *real = realpath(path, NULL), *output_path = NULL, *output = NULL;
	int version = version_in_name(basename(path));
	const char *found = real ? strstr(real, "/llvm-") : NULL;
	auto_close int fd = -1;

	if (version || found)
		return version ?: (int)strtol(found + strlen("/llvm-"), NULL, 10);
	fd = memfd_create("version", MFD_CLOEXEC);
	output_path = format_text("/proc/self/fd/%d", fd);
	if (run_into((const char *const[]){ path, "--version", NULL }, output_path) == 0)
		output = read_file(output_path, NULL);
	found = output ? strstr(output, "clang version ") : NULL;
	return found ? (int)strtol(found + strlen("clang version "), NULL, 10) : 0;
}

/* The highest N of any clang-N in PATH's folders, or 0. */
static int newest_numbered(void)
{
	auto_free char *path = checked(strdup(getenv("PATH") ?: "/usr/bin:/bin"));
	int newest = 0;

	for (char *rest = path, *name; (name = strsep(&rest, ":"));) {
		DIR *folder = opendir(*name ? name : ".");

		for (struct dirent *entry; folder && (entry = readdir(folder));)
			if (version_in_name(entry->d_name) > newest &&
			    faccessat(dirfd(folder), entry->d_name, X_OK, 0) == 0)
				newest = version_in_name(entry->d_name);
		if (folder)
			closedir(folder);
	}
	return newest;
}

static const char *newest_on_path(void)
{
	const char *plain = find_program("clang");
	int numbered = newest_numbered();

	if (!numbered || (plain && version_of(plain) > numbered))
		return plain;
	return find_program(lasting_text("clang-%d", numbered));
}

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

struct config {
	const char *clang_path;
	word_list *arguments;
};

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
		config->clang_path = lasting_text("%s", value_in(value));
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

static const char *nonempty(const char *text)
{
	return text && *text ? text : NULL;
}

static int read_config(struct config *config)
{
	const char *given = nonempty(getenv("GRAFT_CONFIG")),
		   *folder = nonempty(getenv("XDG_CONFIG_HOME"));
	const char *path = given ?: lasting_text("%s%s/graft/config", folder ?: getenv("HOME") ?: "", folder ? "" : "/.config");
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

const char *clang_choose(const struct options *options, word_list *arguments)
{
	struct config config = { .arguments = arguments };
	const char *named, *path;
	int version;

	if (read_config(&config))
		return NULL;
	list_for_each(argument, &options->clang_options)
		list_add(arguments, *argument);
	named = options->clang_path ?: nonempty(getenv("CLANG")) ?: nonempty(config.clang_path);
	path = named ? find_program(named) : newest_on_path();
	version = path ? version_of(path) : 0;
	if (!path && named)
		say_failure("there is no compiler '%s'; correct %s", named,
			    options->clang_path		 ? "--clang-path"
			    : named == config.clang_path ? "clang-path in the config file"
							 : "$CLANG");
	else if (!path)
		say_failure("C needs clang, and PATH has none; " INSTALL_ADVICE);
	else if (version && version < OLDEST_CLANG)
		say_failure(
			"%s is clang %d, which is too old: BPF needs %d or later; " INSTALL_ADVICE,
			path, version, OLDEST_CLANG);
	else
		return path;
	return NULL;
}

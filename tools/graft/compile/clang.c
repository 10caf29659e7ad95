/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds clang, and checks that it is recent enough. */
#include "compile/clang.h"

#include <dirent.h>
#include <sys/mman.h>

#include "support/child.h"
#include "support/file.h"
#include "support/messages.h"
#include "support/text.h"
#include "compile/config.h"

/* Clang 10 is the first to emit the BTF of map definitions, and CO-RE relocations. */
enum { OLDEST_CLANG = 10 };

#define INSTALL_ADVICE                                                                             \
	"install one (on Debian: apt install clang-19), name one with --clang-path, or pass a compiled object"

/* Returns the N of "clang-N", or 0 for any other name. */
static int version_in_name(const char *name)
{
	const char *digits = text_after(name, "clang-");

	return digits && !digits[strspn(digits, "0123456789")] ? (int)strtol(digits, NULL, 10) : 0;
}

/* Returns 0 if the version is unknown. Running clang is slow, so trust a number in its path. */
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

/* Returns the highest N of any clang-N on PATH, or 0 if there is none. */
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

const char *clang_choose(const struct options *options, word_list *arguments)
{
	struct config config = { .arguments = arguments };
	const char *named, *path;
	int version;

	if (read_config(&config))
		return NULL;
	vector_for_each(argument, &options->clang_options)
		append(arguments, *argument);
	named = options->clang_path ?: setting_from_environment("CLANG") ?: config.clang_path;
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

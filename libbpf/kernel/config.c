/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the kernel's configuration and splits it into options. */
#include "kernel/config.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <zlib.h>

#include "base/file.h"
#include "base/scope.h"
#include "base/text.h"
#include "kernel/module_files.h"

#define PROC_CONFIG "/proc/config.gz"

/* A walk may end early, so decompress only a little at a time. */
enum { CHUNK_SIZE = 16 << 10 };

DEFINE_SCOPED(close_gzip, struct gzFile_s, gzclose)

struct config_walk {
	config_visitor visit;
	void *context;
	struct diag *diag;
	int result;
};

static int visit_line(char *line, size_t length maybe_unused, void *context)
{
	struct config_walk *walk = context;
	char *value = line;

	if (!text_starts_with(line, "CONFIG_"))
		return 0;
	strsep(&value, "=");
	if (value && *value)
		walk->result = walk->visit(line, value, walk->context);
	else
		walk->result = diag_fail(walk->diag, -EINVAL,
					 "cannot read the option '%s': it has no value", line);
	return walk->result != 0;
}

int config_for_each_in_text(const char *text, config_visitor visit, void *context,
			    struct diag *diag)
{
	struct config_walk walk = { visit, context, diag, 0 };
	auto_free char *copy = strdup(text);

	if (!copy)
		return diag_no_memory(diag);
	for (char *rest = copy; rest && !walk.result;)
		visit_line(strsep(&rest, "\n"), 0, &walk);
	return walk.result;
}

/* zlib reads an uncompressed file unchanged. Damaged data gives -EILSEQ. */
static ssize_t unpack(void *file, void *buffer, size_t size)
{
	int got = gzread(file, buffer, MIN(size, CHUNK_SIZE));
	int cause = errno, status;

	if (got > 0)
		return got;
	gzerror(file, &status);
	if (status == Z_OK)
		return 0;
	if (status == Z_MEM_ERROR)
		return -ENOMEM;
	return status == Z_ERRNO ? -cause : -EILSEQ;
}

/* Takes ownership of `fd`. */
static int visit_file(int fd, const char *path, config_visitor visit, void *context,
		      struct diag *diag)
{
	scoped(close_gzip) gzFile file = gzdopen(fd, "r");
	struct config_walk walk = { visit, context, diag, 0 };
	int result;

	if (!file) {
		close(fd);
		return diag_no_memory(diag);
	}
	result = stream_for_each_line(unpack, file, visit_line, &walk);
	if (result == -EILSEQ || result == -EFBIG)
		return diag_fail(diag, -EINVAL, "cannot read %s: %s", path,
				 result == -EILSEQ ? "its compressed data is damaged"
						   : "a line is too long");
	return result < 0 ? diag_system(diag, result, "cannot read %s", path) : walk.result;
}

int kernel_config_for_each(config_visitor visit, void *context, struct diag *diag)
{
	struct utsname system = {};
	char boot_path[sizeof("/boot/config-") + sizeof(system.release)];
	char beside_modules[PATH_MAX];
	const char *paths[] = { boot_path, PROC_CONFIG, beside_modules };

	uname(&system);
	snprintf(boot_path, sizeof(boot_path), "/boot/config-%s", system.release);
	module_folder_path(beside_modules, "config");
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		int fd = file_open(paths[i], O_RDONLY | O_NONBLOCK);

		if (fd >= 0)
			return visit_file(fd, paths[i], visit, context, diag);
		if (fd != -ENOENT && fd != -EACCES && fd != -ENOTDIR)
			return diag_system(diag, fd, "cannot read %s", paths[i]);
	}
	return diag_fail(diag, -ENOENT, "cannot find the kernel's configuration in %s, %s or %s",
			 boot_path, PROC_CONFIG, beside_modules);
}

static int is_enabled(const char *name, const char *value, void *option)
{
	return text_equal(name, option) && text_equal(value, "y");
}

int kernel_config_enables(const char *option, struct diag *diag)
{
	int result = kernel_config_for_each(is_enabled, (void *)option, diag);

	return is_shortage(result) ? result : result > 0;
}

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
#include "base/vector.h"

#define PROC_CONFIG "/proc/config.gz"

enum { CHUNK_SIZE = 16 << 10, LINE_LIMIT = 1 << 20 };

DEFINE_SCOPED(close_gzip, struct gzFile_s, gzclose)

static int visit_line(char *line, config_visitor visit, void *context, struct diag *diag)
{
	char *equals;

	if (!text_starts_with(line, "CONFIG_"))
		return 0;
	equals = strchr(line, '=');
	if (!equals || !equals[1])
		return diag_fail(diag, -EINVAL, "cannot read the option '%s': it has no value",
				 line);
	*equals = '\0';
	return visit(line, equals + 1, context);
}

/* Visits each line of the text that a newline ends, and leaves `*text` after the last. */
static int visit_lines(char **text, const char *end, config_visitor visit, void *context,
		       struct diag *diag)
{
	char *newline;
	int verdict = 0;

	while (!verdict && (newline = memchr(*text, '\n', end - *text))) {
		*newline = '\0';
		verdict = visit_line(*text, visit, context, diag);
		*text = newline + 1;
	}
	return verdict;
}

int config_for_each_in_text(const char *text, config_visitor visit, void *context,
			    struct diag *diag)
{
	auto_free char *copy = strdup(text);
	char *rest = copy;

	if (!copy)
		return diag_no_memory(diag);
	return visit_lines(&rest, copy + strlen(copy), visit, context, diag)
		       ?: visit_line(rest, visit, context, diag);
}

/* The number of bytes, which is 0 at the end. */
static int read_chunk(gzFile file, const char *path, char *chunk, struct diag *diag)
{
	int size = gzread(file, chunk, CHUNK_SIZE);
	int cause = errno, status;

	if (size > 0)
		return size;
	gzerror(file, &status);
	if (status == Z_OK)
		return 0;
	if (status == Z_MEM_ERROR)
		return diag_no_memory(diag);
	if (status == Z_ERRNO)
		return diag_system(diag, -cause, "cannot read %s", path);
	return diag_fail(diag, -EINVAL, "cannot read %s: its compressed data is damaged", path);
}

/* Takes over `fd`. */
static int visit_file(int fd, const char *path, config_visitor visit, void *context,
		      struct diag *diag)
{
	scoped(close_gzip) gzFile file = gzdopen(fd, "r");
	auto_vector VECTOR(char) text = {};

	if (!file) {
		close(fd);
		return diag_no_memory(diag);
	}
	while (text.count < LINE_LIMIT) {
		char *rest;
		int size, verdict;

		if (vector_reserve(&text, CHUNK_SIZE))
			return diag_no_memory(diag);
		rest = text.items;
		size = read_chunk(file, path, rest + text.count, diag);
		if (size < 0)
			return size;
		if (size == 0) {
			rest[text.count] = '\0';
			return visit_line(rest, visit, context, diag);
		}
		text.count += size;
		verdict = visit_lines(&rest, rest + text.count, visit, context, diag);
		if (verdict)
			return verdict;
		text.count -= rest - text.items;
		memmove(text.items, rest, text.count);
	}
	return diag_fail(diag, -EINVAL, "cannot read %s: a line is longer than %d bytes", path,
			 LINE_LIMIT);
}

int config_for_each_in_file(const char *path, config_visitor visit, void *context,
			    struct diag *diag)
{
	int fd = file_open(path, O_RDONLY);

	if (fd < 0)
		return diag_system(diag, fd, "cannot read %s", path);
	return visit_file(fd, path, visit, context, diag);
}

int kernel_config_for_each(config_visitor visit, void *context, struct diag *diag)
{
	struct utsname system = {};
	char boot_path[sizeof("/boot/config-") + sizeof(system.release)];
	const char *paths[] = { boot_path, PROC_CONFIG };

	uname(&system);
	snprintf(boot_path, sizeof(boot_path), "/boot/config-%s", system.release);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		int fd = file_open(paths[i], O_RDONLY);

		if (fd >= 0)
			return visit_file(fd, paths[i], visit, context, diag);
		if (fd != -ENOENT && fd != -EACCES && fd != -ENOTDIR)
			return diag_system(diag, fd, "cannot read %s", paths[i]);
	}
	return diag_fail(diag, -ENOENT,
			 "cannot find the kernel's configuration: neither %s nor %s can be read",
			 boot_path, PROC_CONFIG);
}

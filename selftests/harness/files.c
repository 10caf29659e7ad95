/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds fixtures, and reads and writes files for tests. */
#include <fcntl.h>
#include <sys/stat.h>

#include "harness/runner.h"
#include "harness/test.h"

/*
 * Returns a script that runs the program under the emulator, since the kernel cannot start another
 * architecture's program. A compiler that the program runs is native, and has only this machine's
 * <asm/types.h>.
 */
static const char *through_emulator(const char *program)
{
	static const char script[] = "#!/bin/sh\n"
				     "export C_INCLUDE_PATH=/usr/include/x86_64-linux-gnu\n"
				     "exec %s '%s' \"$@\"\n";
	const char *path = formatted("%s/%s", test_run.private_folder, basename(program));
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);

	if (fd < 0 && errno == EEXIST)
		return path;
	if (fd < 0 || dprintf(fd, script, getenv("TEST_EMULATOR"), program) < 0)
		fail_test("cannot write %s: %m", path);
	close(fd);
	return path;
}

const char *build_path(const char *relative)
{
	const char *path = formatted("%s/%s", test_run.build_folder, relative);

	return is_emulated() && strncmp(relative, "bin/", 4) == 0 ? through_emulator(path) : path;
}

const char *source_path(const char *relative)
{
	return formatted("%s/%s", test_run.source_folder, relative);
}

static const char *built_for_tests(const char *name, const char *subfolder, const char *suffix)
{
	const char *slash = strchr(name, '/');
	const char *path;

	if (!slash)
		fail_test("'%s' lacks its folder: write \"folder/%s\"", name, name);
	path = build_path(formatted("selftests/%.*s/%s%s%s", (int)(slash - name), name, subfolder,
				    slash, suffix));
	if (access(path, F_OK))
		fail_test("%s was not built; another folder's files need USES in rules.mk", path);
	return path;
}

const char *fixture(const char *name)
{
	return built_for_tests(name, "progs", ".bpf.o");
}

const char *target(const char *name)
{
	return built_for_tests(name, "targets", "");
}

const char *temp_folder(void)
{
	return test_run.temp_folder;
}

const char *temp_path(const char *relative)
{
	return formatted("%s/%s", temp_folder(), relative);
}

static void make_parents(const char *relative)
{
	for (const char *end = strchr(relative, '/'); end; end = strchr(end + 1, '/')) {
		const char *folder = temp_path(formatted("%.*s", (int)(end - relative), relative));

		if (mkdir(folder, 0755) && errno != EEXIST)
			fail_test("cannot create %s: %m", folder);
	}
}

const char *temp_file(const char *relative, const void *bytes, size_t size)
{
	const char *path = temp_path(relative);
	FILE *file;

	make_parents(relative);
	file = fopen(path, "we");
	if (!file || (size && fwrite(bytes, size, 1, file) != 1) || fclose(file))
		fail_test("cannot write %s: %m", path);
	return path;
}

const char *temp_text(const char *relative, const char *text)
{
	return temp_file(relative, text, strlen(text));
}

char *contents_of_fd(int fd, size_t *size)
{
	char chunk[16384];
	char *bytes = NULL;
	size_t length = 0;
	FILE *copy = open_memstream(&bytes, &length);
	ssize_t count;

	if (!copy)
		fail_test("out of memory");
	while ((count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0)
		fwrite(chunk, 1, count, copy);
	if (count < 0 || fclose(copy))
		fail_test("cannot read descriptor %d: %m", fd);
	if (size)
		*size = length;
	return keep_until_end(bytes);
}

char *contents_of(const char *path, size_t *size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *bytes;

	if (fd < 0)
		fail_test("cannot open %s: %m", path);
	bytes = contents_of_fd(fd, size);
	close(fd);
	return bytes;
}

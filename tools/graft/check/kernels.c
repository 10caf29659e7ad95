/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds and opens the BTF files that --kernel names, and writes their minimal BTF for --min-btf. */
#include "check/kernels.h"

#include <bpf/btf.h>
#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/file.h"
#include "support/messages.h"
#include "support/text.h"

static bool is_of_type(const char *path, mode_t type)
{
	struct stat status;

	return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

/* BTF and ELF have a NUL in their headers, and start with a byte that is not printable. */
static bool holds_text(const char *path)
{
	auto_close int fd = file_open(path, O_RDONLY);
	unsigned char start[512];
	ssize_t size = fd < 0 ? 0 : read(fd, start, sizeof(start));

	return size > 0 && (isprint(*start) || isspace(*start)) && !memchr(start, '\0', size);
}

/*
 * Whether an entry of a directory is clearly not meant as a kernel. A file in doubt is taken for
 * one, so that BTF which is empty, damaged, compressed or a broken link fails the check.
 */
static bool is_stray(const char *path)
{
	static const char *const others[] = { "README*", "LICENSE*", "*SUMS", "Thumbs.db",
					      "*.bpf.o", "*.gpg",    "*.md",  "*.pdf",
					      "*.png",	 "*.sig",    "*.txt" };
	const char *name = basename(path);

	if (!is_of_type(path, S_IFREG))
		return access(path, F_OK) == 0;
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (glob_matches(others[i], name))
			return true;
	return !text_ends_with(name, ".btf") && !text_equal(name, "vmlinux") && holds_text(path);
}

static void add_entry(const char *path, word_list *kernels)
{
	if (is_stray(path))
		notice("skipping '%s', which is not a file of BTF", path);
	else
		append(kernels, path);
}

/* Lists the directory's files in version order, so that 6.2 comes before 6.12. */
static int list_directory(const char *directory, word_list *kernels)
{
	auto_free struct dirent **entries = NULL;
	int count = scandir(directory, &entries, NULL, versionsort);
	size_t before = kernels->count;

	if (count < 0)
		return fail("cannot list '%s': %m", directory);
	for (int i = 0; i < count; i++) {
		const char *path =
			lasting_text("%s%s%s", directory, text_ends_with(directory, "/") ? "" : "/",
				     entries[i]->d_name);

		if (entries[i]->d_name[0] != '.')
			add_entry(path, kernels);
		free(entries[i]);
	}
	return kernels->count > before ? 0 : fail("there is no file of BTF in '%s'", directory);
}

/*
 * Finds the end of the first path in "VMLINUX[,MODULE]...". If the whole text names a file, its
 * commas are part of that name.
 */
static const char *end_of_vmlinux(const char *kernel)
{
	return access(kernel, F_OK) ? strchrnul(kernel, ',') : strchr(kernel, '\0');
}

const char *kernel_label(const char *kernel)
{
	return lasting_text("%.*s", (int)(end_of_vmlinux(kernel) - kernel), kernel);
}

static bool is_same_path(const char *a, const char *b)
{
	struct stat first, second;

	return stat(a, &first) == 0 && stat(b, &second) == 0 && is_same_file(&first, &second);
}

/* Refuses a --min-btf whose output would overwrite an input file, or another kernel's output. */
static int check_destinations(const word_list *kernels, const char *directory)
{
	auto_vector word_list names = {};

	vector_for_each(kernel, kernels) {
		const char *label = kernel_label(*kernel);
		auto_free char *destination = format_text("%s/%s", directory, basename(label));

		if (is_same_path(label, destination))
			return fail("--min-btf would overwrite '%s'; name another directory",
				    label);
		vector_for_each(name, &names)
			if (text_equal(*name, basename(label)))
				return fail(
					"--min-btf would write '%s' for two kernels; give their files different names",
					destination);
		append(&names, basename(label));
	}
	return 0;
}

int list_kernels(const struct options *options, word_list *kernels)
{
	vector_for_each(word, &options->kernels) {
		if (!is_of_type(*word, S_IFDIR))
			append(kernels, *word);
		else if (list_directory(*word, kernels))
			return -1;
	}
	return options->min_btf ? check_destinations(kernels, options->min_btf) : 0;
}

struct graft_kernel *open_kernel(const char *kernel)
{
	auto_free char *rest = checked(strdup(end_of_vmlinux(kernel)));
	auto_vector word_list modules = {};
	char *position;

	for (char *path = strtok_r(rest, ",", &position); path;
	     path = strtok_r(NULL, ",", &position))
		append(&modules, path);
	return graft_kernel__open(kernel_label(kernel), modules.items, modules.count);
}

DEFINE_SCOPED(types_free_at, struct btf, btf__free)

int write_min_btf(struct graft_kernel *kernel, const char *label, const char *directory)
{
	auto_free char *path = format_text("%s/%s", directory, basename(label));
	scoped(types_free_at) struct btf *btf = graft_kernel__min_btf(kernel);
	const void *bytes;
	bool is_whole;
	FILE *file;
	__u32 size;

	if (!btf)
		return -1;
	bytes = checked((void *)btf__raw_data(btf, &size));
	if (mkdir(directory, 0777) && errno != EEXIST)
		return fail("cannot make '%s': %m", directory);
	file = fopen(path, "we");
	if (!file)
		return fail("cannot write '%s': %m", path);
	is_whole = fwrite(bytes, 1, size, file) == size;
	return fclose(file) || !is_whole ? fail("cannot write '%s': %m", path) : 0;
}

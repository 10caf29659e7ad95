/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading BTF from files: raw ones, and the .BTF, .BTF.base and .BTF.ext sections of ELF. */
#include <string.h>

#include <bpf/libbpf.h>

#include "base/file.h"
#include "btf/ext.h"
#include "btf/open.h"
#include "btf/store.h"
#include "elf/reader.h"

enum format { FORMAT_RAW = 1, FORMAT_ELF = 2, FORMAT_EITHER = FORMAT_RAW | FORMAT_ELF };

struct request {
	enum format formats;
	struct btf *base;
	struct btf **btf;
	struct btf_ext **ext; /* NULL if it is not wanted */
};

static int read_section(const struct elf_section *section, struct btf *base, struct btf **result,
			struct diag *diag)
{
	if (btf_from_bytes(section->data, section->size, base, result, diag))
		return diag_within(diag, "section '%s'", section->name);
	return 0;
}

/* A module that is built apart from its kernel carries a distilled base, for .BTF to extend. */
static int read_types(const struct elf_file *file, struct btf *base, struct btf **result,
		      struct diag *diag)
{
	const struct elf_section *types = elf_section_named(file, BTF_ELF_SEC);
	const struct elf_section *base_types = elf_section_named(file, BTF_BASE_ELF_SEC);
	auto_btf struct btf *distilled = NULL;
	auto_btf struct btf *btf = NULL;

	if (!types)
		return diag_fail(diag, -ENODATA,
				 "no .BTF section: compile it with -g, or add one "
				 "with pahole -J");
	if (!elf_section_fetch(file, types) || (base_types && !elf_section_fetch(file, base_types)))
		return elf_file_check(file, diag);
	if (base_types && read_section(base_types, NULL, &distilled, diag))
		return diag->code;
	if (read_section(types, distilled ?: base, &btf, diag))
		return diag->code;
	btf->owns_base = take(distilled) != NULL;
	if (btf->owns_base && base && btf_relocate(btf, base, diag))
		return diag->code;
	btf->pointer_size = file->is_64_bit ? 8 : 4;
	*result = take(btf);
	return 0;
}

static int read_elf(const struct elf_file *file, const struct request *request, struct diag *diag)
{
	const struct elf_section *ext = elf_section_named(file, BTF_EXT_ELF_SEC);
	auto_btf struct btf *btf = NULL;

	if (read_types(file, request->base, &btf, diag))
		return diag->code;
	if (ext && request->ext && !elf_section_fetch(file, ext))
		return elf_file_check(file, diag);
	if (ext && request->ext && btf_ext_from_bytes(ext->data, ext->size, request->ext, diag))
		return diag->code;
	*request->btf = take(btf);
	return 0;
}

static bool is_btf_magic(const void *bytes)
{
	uint16_t magic;

	memcpy(&magic, bytes, sizeof(magic));
	return magic == BTF_MAGIC || magic == __builtin_bswap16(BTF_MAGIC);
}

/* Reads an ELF file from `data`, or from `fd` if that is NULL. */
static int read_as_elf(int fd, const void *data, size_t size, const struct request *request,
		       struct diag *diag)
{
	scoped(elf_file_close) struct elf_file file = {};

	if (!(request->formats & FORMAT_ELF))
		return diag_fail(diag, -EPROTO,
				 "not raw BTF: it lacks the magic number; "
				 "btf__parse() also reads ELF files");
	if (data ? elf_file_open_memory(&file, data, size, diag)
		 : elf_file_open_fd(&file, fd, diag))
		return diag->code;
	return read_elf(&file, request, diag);
}

static int read_file(const char *path, const struct request *request, struct diag *diag)
{
	struct stat status;
	auto_close int fd = input_open(path, INPUT_FILE_OR_PIPE, &status, diag);
	auto_free void *data = NULL;
	char magic[2];
	size_t size;
	int err;

	if (fd == -EISDIR || fd == -EMEDIUMTYPE)
		return diag_recode(diag,
				   request->formats == FORMAT_ELF ? -LIBBPF_ERRNO__LIBELF : -EIO);
	if (fd < 0)
		return fd;

	/*
	 * An ELF file can be huge, so check the magic number before reading it all. On a pipe,
	 * pread() fails, and everything is read.
	 */
	if (request->formats == FORMAT_ELF ||
	    (pread(fd, magic, sizeof(magic), 0) == sizeof(magic) && !is_btf_magic(magic)))
		return read_as_elf(fd, NULL, 0, request, diag);

	err = file_read_fd(fd, BTF_STORE_LIMIT, &data, &size);
	if (err == -EFBIG)
		return diag_fail(diag, err, "too large: BTF may have 2 GiB");
	if (err)
		return diag_system(diag, err, "cannot read it");
	if (size < sizeof(magic))
		return diag_fail(diag, -EIO, "not BTF: the file is %s",
				 size ? "one byte long" : "empty");
	if (!is_btf_magic(data))
		return read_as_elf(-1, data, size, request, diag);
	return btf_from_buffer(take(data), size, request->base, request->btf, diag);
}

static int read_path(const char *path, const struct request *request, struct diag *diag)
{
	if (request->ext)
		*request->ext = NULL;
	if (!path)
		return diag_fail(diag, -EINVAL, "cannot read BTF: the path is NULL");
	return read_file(path, request, diag) ? diag_within(diag, "BTF file '%s'", path) : 0;
}

int btf_from_path(const char *path, struct btf *base, struct btf **result, struct diag *diag)
{
	struct request request = { .formats = FORMAT_EITHER, .base = base, .btf = result };

	return read_path(path, &request, diag);
}

static struct btf *parse(const char *path, enum format formats, struct btf *base,
			 struct btf_ext **ext)
{
	struct btf *btf = NULL;
	struct request request = { .formats = formats, .base = base, .btf = &btf, .ext = ext };
	DIAG(diag);

	if (!read_path(path, &request, &diag))
		return btf;

	/* These are no warnings, because callers try one path or format after another. */
	if (diag.code == -ENOENT || diag.code == -EPROTO) {
		diag_report_quietly(&diag);
		return NULL;
	}
	return diag_report_null(&diag);
}

struct btf *btf__parse(const char *path, struct btf_ext **btf_ext)
{
	return parse(path, FORMAT_EITHER, NULL, btf_ext);
}

struct btf *btf__parse_split(const char *path, struct btf *base_btf)
{
	return parse(path, FORMAT_EITHER, base_btf, NULL);
}

struct btf *btf__parse_elf(const char *path, struct btf_ext **btf_ext)
{
	return parse(path, FORMAT_ELF, NULL, btf_ext);
}

struct btf *btf__parse_elf_split(const char *path, struct btf *base_btf)
{
	return parse(path, FORMAT_ELF, base_btf, NULL);
}

struct btf *btf__parse_raw(const char *path)
{
	return parse(path, FORMAT_RAW, NULL, NULL);
}

struct btf *btf__parse_raw_split(const char *path, struct btf *base_btf)
{
	return parse(path, FORMAT_RAW, base_btf, NULL);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Opens ELF files and decodes their sections, symbols and relocations. Opening checks that every
 * section lies inside the file, so later code need not.
 */
#include "elf/reader.h"

#include <libelf.h>
#include <pthread.h>

#include <bpf/libbpf.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/scope.h"
#include "base/text.h"
#include "elf/headers.h"
#include "elf/identify.h"

/* Below this size, one read of the whole file costs less than several of its parts. */
enum { LAZY_THRESHOLD = 256 * 1024 };

enum { PIPE_LIMIT_MIB = 256 };

#define damaged(diag, format, ...)                                                                 \
	diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "damaged ELF file: " format, ##__VA_ARGS__)

static int truncated(const struct elf_file *file, const char *part, struct diag *diag)
{
	return diag_fail(
		diag, -LIBBPF_ERRNO__FORMAT,
		"truncated ELF file: it ends after %zu bytes, before %s; copy or build it again",
		file->image_size, part);
}

struct cursor elf_bytes(const struct elf_file *file, uint64_t offset, uint64_t size)
{
	struct cursor rest = cursor_at(file->memory, file->image_size, file->swapped, offset);

	return cursor_split(&rest,
			    lazy_file_fetch(file->lazy, offset, size) ? MIN(size, rest.left) : 0);
}

bool elf_section_fetch(const struct elf_file *file, const struct elf_section *section)
{
	file->sections[section->index].is_fetched =
		section->is_fetched || lazy_file_fetch(file->lazy, section->offset, section->size);
	return section->is_fetched;
}

static const char *string_at(const struct elf_file *file, size_t table_index, uint32_t offset)
{
	const struct elf_section *table;
	const char *strings;

	if (table_index >= file->section_count)
		return NULL;
	table = &file->sections[table_index];
	if (table->type != SHT_STRTAB || offset >= table->size)
		return NULL;
	strings = table->is_fetched || elf_section_fetch(file, table) ? table->data : NULL;
	return strings && !strings[table->size - 1] ? strings + offset : NULL;
}

static int add_section(struct elf_file *file, Elf64_Shdr header, struct diag *diag)
{
	bool has_bytes = header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL;
	size_t index = file->section_count;

	if (has_bytes && !range_within(header.sh_offset, header.sh_size, file->image_size))
		return truncated(file, "the end of a section", diag);
	file->sections[index] = (struct elf_section){
		.name = "",
		.index = index,
		.type = header.sh_type,
		.link = header.sh_link,
		.info = header.sh_info,
		.flags = header.sh_flags,
		.address = header.sh_addr,
		.offset = header.sh_offset,
		.size = header.sh_type == SHT_NULL ? 0 : header.sh_size,
		.alignment = header.sh_addralign,
		.entry_size = header.sh_entsize,
		.data = has_bytes ? (const char *)file->memory + header.sh_offset : NULL,
		.is_fetched = !has_bytes || !file->lazy,
	};
	file->section_count++;
	return 0;
}

/* Counts and indices that do not fit in the file header are stored in the header of section 0. */
static Elf64_Shdr null_section(const struct elf_file *file)
{
	struct cursor table = elf_section_table(file, file->header.e_shoff ? 1 : 0);

	return elf_next_section(file, &table);
}

static int read_sections(struct elf_file *file, struct diag *diag)
{
	const Elf64_Ehdr *header = &file->header;
	uint64_t count = header->e_shnum ?: null_section(file).sh_size;
	size_t names_index =
		header->e_shstrndx == SHN_XINDEX ? null_section(file).sh_link : header->e_shstrndx;
	struct cursor table = elf_section_table(file, count);
	uint32_t *names;

	if (table.overrun)
		return truncated(file, "its section table", diag);
	file->sections = arena_new(&file->arena, struct elf_section, count);
	names = arena_new(&file->arena, uint32_t, count);
	if (!file->sections || !names)
		return diag_no_memory(diag);
	for (size_t i = 0; i < count; i++) {
		Elf64_Shdr section = elf_next_section(file, &table);

		names[i] = section.sh_name;
		if (add_section(file, section, diag))
			return diag->code;
	}
	for (size_t i = 1; i < count && names_index != SHN_UNDEF; i++) {
		const char *name = string_at(file, names_index, names[i]);

		if (!name)
			return damaged(diag, "section %zu has no readable name", i);
		file->sections[i].name = name;
	}
	return 0;
}

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

int elf_file_open_memory(struct elf_file *file, const void *image, size_t size, struct diag *diag)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	file->memory = image;
	file->image_size = size;
	if (!elf_decode_header(file))
		return explain_not_elf(image, size, diag);
	/* libbpf initialises libelf, so a program that uses libelf too may rely on that. */
	pthread_once(&once, start_libelf);
	return read_sections(file, diag);
}

int elf_file_need_handle(struct elf_file *file, struct diag *diag)
{
	/* libelf's error codes are private, so only errno shows whether memory ran out. */
	errno = 0;
	if (!file->handle)
		file->handle = elf_memory((char *)file->memory, file->image_size);
	if (file->handle)
		return 0;
	return errno == ENOMEM ? diag_no_memory(diag) : damaged(diag, "%s", elf_errmsg(-1));
}

int elf_file_open_lazy(struct elf_file *file, struct lazy_file *part, struct diag *diag)
{
	int err;

	file->lazy = part;
	lazy_file_fetch(part, 0, LAZY_CHUNK_SIZE);
	err = elf_file_open_memory(file, part->bytes, part->size, diag);
	return elf_file_check(file, diag) ?: err;
}

/*
 * Reads the file into `file->copy`. Returns 0, or an error code for which the caller records a
 * message.
 */
static int read_whole(struct elf_file *file, int fd, const struct stat *status, size_t *size)
{
	int err;

	*size = status->st_size;
	if (S_ISREG(status->st_mode) && *size) {
		file->copy = malloc(*size);
		err = file->copy ? file_read_at(fd, 0, file->copy, *size) : -ENOMEM;
		if (err != -ENODATA)
			return err;
		free(take(file->copy));
	}
	/*
	 * Some files report a wrong size, so read to the end. Rewind first, since a caller's
	 * descriptor can be at any position.
	 */
	if (S_ISREG(status->st_mode))
		lseek(fd, 0, SEEK_SET);
	return file_read_fd(fd, (size_t)PIPE_LIMIT_MIB << 20, &file->copy, size);
}

static int open_input(struct elf_file *file, int fd, const struct stat *status, struct diag *diag)
{
	struct lazy_file *whole;
	size_t size;
	int err;

	if (S_ISREG(status->st_mode) && status->st_size >= LAZY_THRESHOLD)
		return lazy_file_open(fd, status, 0, status->st_size, &whole, diag)
			       ?: elf_file_open_lazy(file, whole, diag);
	err = read_whole(file, fd, status, &size);
	if (err == -EFBIG)
		return diag_fail(diag, err, "too large: a pipe may have %d MiB", PIPE_LIMIT_MIB);
	if (err)
		return diag_system(diag, err, "cannot read the file");
	return elf_file_open_memory(file, file->copy, size, diag);
}

/* libbpf's API has its own error codes for a directory and for other files that are not regular. */
static int recode_refusal(struct diag *diag)
{
	if (diag->code == -EISDIR)
		return diag_recode(diag, -LIBBPF_ERRNO__LIBELF);
	return diag->code == -EMEDIUMTYPE ? diag_recode(diag, -LIBBPF_ERRNO__FORMAT) : diag->code;
}

int elf_file_open_fd(struct elf_file *file, int fd, struct diag *diag)
{
	struct stat status;

	if (input_check(fd, &status, diag))
		return recode_refusal(diag);
	return open_input(file, fd, &status, diag);
}

static int open_path(struct elf_file *file, const char *path, enum input_kinds kinds,
		     struct diag *diag)
{
	struct stat status;
	auto_close int fd = input_open(path, kinds, &status, diag);

	return fd < 0 ? recode_refusal(diag) : open_input(file, fd, &status, diag);
}

int elf_file_open(struct elf_file *file, const char *path, struct diag *diag)
{
	return open_path(file, path, INPUT_FILE, diag);
}

int elf_file_open_or_pipe(struct elf_file *file, const char *path, struct diag *diag)
{
	return open_path(file, path, INPUT_FILE_OR_PIPE, diag);
}

int elf_file_check(const struct elf_file *file, struct diag *diag)
{
	return lazy_file_check(file->lazy, diag)
		       ?: lazy_file_check(file->supplement ? file->supplement->lazy : NULL, diag);
}

void elf_file_close(struct elf_file *file)
{
	int saved = errno;

	if (file->handle)
		elf_end(file->handle);
	if (file->supplement)
		elf_file_close(file->supplement);
	arena_free(&file->arena);
	lazy_file_close(file->lazy);
	free(file->copy);
	*file = (struct elf_file){};
	errno = saved;
}

const struct elf_section *elf_section_named(const struct elf_file *file, const char *name)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (text_equal(file->sections[i].name, name))
			return &file->sections[i];
	return NULL;
}

const struct elf_section *elf_section_of_type(const struct elf_file *file, uint32_t type)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (file->sections[i].type == type)
			return &file->sections[i];
	return NULL;
}

static size_t symbol_size(const struct elf_file *file)
{
	return file->is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
}

size_t elf_symbol_count(const struct elf_file *file, const struct elf_section *table)
{
	return table->data ? table->size / symbol_size(file) : 0;
}

int elf_symbol_at(const struct elf_file *file, const struct elf_section *table, size_t index,
		  struct elf_symbol *symbol, struct diag *diag)
{
	struct cursor cursor = elf_section_cursor(file, table, (uint64_t)index * symbol_size(file));
	uint32_t name = cursor_u32(&cursor);
	uint8_t info;

	if (!file->is_64_bit) {
		symbol->value = cursor_u32(&cursor);
		symbol->size = cursor_u32(&cursor);
	}
	info = cursor_u8(&cursor);
	symbol->type = ELF64_ST_TYPE(info);
	symbol->binding = ELF64_ST_BIND(info);
	symbol->visibility = ELF64_ST_VISIBILITY(cursor_u8(&cursor));
	symbol->section = cursor_u16(&cursor);
	if (file->is_64_bit) {
		symbol->value = cursor_u64(&cursor);
		symbol->size = cursor_u64(&cursor);
	}
	if (cursor.overrun)
		return elf_file_check(file, diag) ?: damaged(diag, "there is no symbol %zu", index);
	if (symbol->type == STT_SECTION && !name && symbol->section < file->section_count)
		symbol->name = file->sections[symbol->section].name;
	else
		symbol->name = string_at(file, table->link, name);
	if (symbol->name)
		return 0;
	return elf_file_check(file, diag)
		       ?: damaged(diag, "symbol %zu has no readable name", index);
}

size_t elf_relocation_count(const struct elf_section *table)
{
	return table->data ? table->size / sizeof(Elf64_Rel) : 0;
}

struct elf_relocation elf_relocation_at(const struct elf_file *file,
					const struct elf_section *table, size_t index)
{
	struct cursor cursor = elf_section_cursor(file, table, (uint64_t)index * sizeof(Elf64_Rel));
	uint64_t offset = cursor_u64(&cursor);
	uint64_t info = cursor_u64(&cursor);

	return (struct elf_relocation){ offset, ELF64_R_SYM(info), ELF64_R_TYPE(info) };
}

int elf_segments(struct elf_file *file, const Elf64_Phdr **segments, size_t *count,
		 struct diag *diag)
{
	const Elf64_Ehdr *header = &file->header;
	uint32_t claimed =
		header->e_phnum == PN_XNUM ? null_section(file).sh_info : header->e_phnum;
	struct cursor table;
	Elf64_Phdr *headers;

	*count = header->e_phoff ? claimed : 0;
	table = elf_segment_table(file, *count);
	if (*count && table.overrun)
		return elf_file_check(file, diag) ?: truncated(file, "its program headers", diag);
	headers = arena_new(&file->arena, Elf64_Phdr, *count);
	if (!headers)
		return diag_no_memory(diag);
	for (size_t i = 0; i < *count; i++)
		headers[i] = elf_next_segment(file, &table);
	*segments = headers;
	return 0;
}

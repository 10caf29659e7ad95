/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens an ELF file, and checks once that every section lies inside it. */
#include "elf/reader.h"

#include <fcntl.h>
#include <libelf.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <bpf/libbpf.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/scope.h"
#include "base/text.h"
#include "elf/headers.h"
#include "elf/identify.h"

/* Below this size, copying a file costs less than the page faults of mapping it. */
enum { MAPPING_THRESHOLD = 256 * 1024 };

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

static const char *string_at(const struct elf_file *file, size_t table_index, uint32_t offset)
{
	const struct elf_section *table;
	const char *strings;

	if (table_index >= file->section_count)
		return NULL;
	table = &file->sections[table_index];
	strings = table->data;
	if (table->type != SHT_STRTAB || offset >= table->size || strings[table->size - 1])
		return NULL;
	return strings + offset;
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
		.data = has_bytes ? (const char *)file->image + header.sh_offset : NULL,
	};
	file->section_count++;
	return 0;
}

/* Numbers that are too large for the file's header stand in that of the null section. */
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

	file->image = image;
	file->image_size = size;
	if (!elf_decode_header(file))
		return explain_not_elf(image, size, diag);
	/* A program that uses libelf itself may count on this, as libbpf does it too. */
	pthread_once(&once, start_libelf);
	return read_sections(file, diag);
}

int elf_file_need_handle(struct elf_file *file, struct diag *diag)
{
	/* libelf keeps its codes to itself, so only errno tells a shortage from bad input. */
	errno = 0;
	if (!file->handle)
		file->handle = elf_memory((char *)file->image, file->image_size);
	if (file->handle)
		return 0;
	return errno == ENOMEM ? diag_no_memory(diag) : damaged(diag, "%s", elf_errmsg(-1));
}

int elf_file_open_fd(struct elf_file *file, int fd, struct diag *diag)
{
	void *image = MAP_FAILED;
	struct stat status;
	size_t size;
	int err;

	if (fstat(fd, &status))
		return diag_system(diag, -errno, "cannot read the file");
	if (S_ISDIR(status.st_mode))
		return diag_fail(diag, -LIBBPF_ERRNO__LIBELF, "not an ELF file: it is a directory");
	size = status.st_size;
	if (S_ISREG(status.st_mode) && size >= MAPPING_THRESHOLD && (off_t)size == status.st_size)
		image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (image != MAP_FAILED) {
		file->ownership = ELF_IMAGE_MAPPED;
		return elf_file_open_memory(file, image, size, diag);
	}
	/* A caller's descriptor may stand anywhere in the file. */
	if (S_ISREG(status.st_mode))
		lseek(fd, 0, SEEK_SET);
	err = file_read_fd(fd, (size_t)PIPE_LIMIT_MIB << 20, &image, &size);
	if (err == -EFBIG)
		return diag_fail(diag, err, "too large: what cannot be mapped may have %d MiB",
				 PIPE_LIMIT_MIB);
	if (err)
		return diag_system(diag, err, "cannot read the file");
	file->ownership = ELF_IMAGE_ALLOCATED;
	return elf_file_open_memory(file, image, size, diag);
}

int elf_file_open(struct elf_file *file, const char *path, struct diag *diag)
{
	auto_close int fd = file_open(path, O_RDONLY);

	if (fd < 0)
		return diag_system(diag, fd, "cannot open the file");
	return elf_file_open_fd(file, fd, diag);
}

void elf_file_close(struct elf_file *file)
{
	int saved = errno;

	if (file->handle)
		elf_end(file->handle);
	arena_free(&file->arena);
	if (file->ownership == ELF_IMAGE_MAPPED)
		munmap((void *)file->image, file->image_size);
	else if (file->ownership == ELF_IMAGE_ALLOCATED)
		free((void *)file->image);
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
		return damaged(diag, "there is no symbol %zu", index);
	if (symbol->type == STT_SECTION && !name && symbol->section < file->section_count)
		symbol->name = file->sections[symbol->section].name;
	else
		symbol->name = string_at(file, table->link, name);
	return symbol->name ? 0 : damaged(diag, "symbol %zu has no readable name", index);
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
		return truncated(file, "its program headers", diag);
	headers = arena_new(&file->arena, Elf64_Phdr, *count);
	if (!headers)
		return diag_no_memory(diag);
	for (size_t i = 0; i < *count; i++)
		headers[i] = elf_next_segment(file, &table);
	*segments = headers;
	return 0;
}

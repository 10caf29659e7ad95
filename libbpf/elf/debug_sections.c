/* SPDX-License-Identifier: BSD-2-Clause */
/* Decompresses and relocates DWARF sections. */
#include "elf/debug_sections.h"

#include <gelf.h>
#include <sys/mman.h>

#include <bpf/libbpf.h>

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/file.h"
#include "base/pager.h"
#include "base/text.h"
#include "elf/decompress.h"
#include "elf/relocations.h"

/*
 * Before ELF had SHF_COMPRESSED, a compressed section was marked by its name and its first bytes.
 */
#define OLD_PREFIX ".zdebug_"
#define OLD_MARK "ZLIB"

/* <elf.h> may lack ELFCOMPRESS_ZSTD. */
enum { COMPRESS_ZSTD = 2 };

/* DWARF of at least this size is paged in on demand. Anything smaller is read at once. */
enum { PAGING_THRESHOLD = 16 << 20 };

/* The BPF relocations that LLVM has used in data since version 13. <elf.h> may lack them. */
enum { BPF_ABSOLUTE_64 = 2, BPF_ABSOLUTE_32 = 3 };

/* DWARF refers to code and to its own sections by absolute addresses only. */
static const struct {
	uint16_t machine;
	uint16_t type;
	uint8_t size;
} absolute_relocations[] = {
	{ EM_X86_64, R_X86_64_64, 8 },	    { EM_X86_64, R_X86_64_32, 4 },
	{ EM_X86_64, R_X86_64_32S, 4 },	    { EM_AARCH64, R_AARCH64_ABS64, 8 },
	{ EM_AARCH64, R_AARCH64_ABS32, 4 }, { EM_BPF, BPF_ABSOLUTE_64, 8 },
	{ EM_BPF, BPF_ABSOLUTE_32, 4 },	    { EM_BPF, R_BPF_64_64, 8 },
	{ EM_BPF, R_BPF_64_32, 4 },
};

static bool is_debug_section(const struct elf_section *section)
{
	return section->data && text_starts_with(section->name, ".debug_");
}

bool elf_has_dwarf(const struct elf_file *file)
{
	const struct elf_section *section = elf_section_named(file, ".debug_info")
						    ?: elf_section_named(file, OLD_PREFIX "info");

	return section && section->data && section->size;
}

static bool is_for_libdw(const struct elf_section *section)
{
	return strstr(section->name, "debug") || section->type == SHT_GROUP;
}

static int fetch_dwarf(struct elf_file *file, struct diag *diag)
{
	uint64_t total = 0;

	for (size_t i = 1; i < file->section_count; i++)
		total += is_debug_section(&file->sections[i]) ? file->sections[i].size : 0;
	if (total >= PAGING_THRESHOLD && file->lazy && !file->lazy->pager &&
	    pager_start(file->lazy, diag) < 0)
		return diag->code;
	for (size_t i = 1; i < file->section_count; i++)
		if (is_for_libdw(&file->sections[i]))
			elf_section_fetch(file, &file->sections[i]);
	return elf_file_check(file, diag);
}

static bool has_old_mark(const struct elf_section *section)
{
	return section->size >= strlen(OLD_MARK) &&
	       !memcmp(section->data, OLD_MARK, strlen(OLD_MARK));
}

/* The header of a compressed section, and the data that follows it. */
struct packing {
	uint32_t method; /* 0 if the section is not compressed */
	uint64_t size;
	struct cursor data;
};

static struct packing packing_of(const struct elf_file *file, const struct elf_section *section)
{
	bool is_old_style = text_starts_with(section->name, OLD_PREFIX);
	struct packing packing = {};
	size_t word = elf_word_size(file);

	if (!section->data || !is_for_libdw(section) ||
	    !(is_old_style || section->flags & SHF_COMPRESSED))
		return packing;
	packing.data = elf_section_cursor(file, section, 0);
	if (section->flags & SHF_COMPRESSED) {
		packing.method = cursor_u32(&packing.data) ?: UINT32_MAX;
		cursor_take(&packing.data, word - sizeof(uint32_t));
		packing.size = cursor_word(&packing.data, word);
		cursor_take(&packing.data, word);
	} else if (has_old_mark(section)) {
		packing.method = ELFCOMPRESS_ZLIB;
		packing.data.swapped = !HOST_IS_BIG_ENDIAN;
		cursor_take(&packing.data, strlen(OLD_MARK));
		packing.size = cursor_u64(&packing.data);
	}
	return packing;
}

static int unpack(struct elf_file *file, struct elf_section *section, struct packing packing,
		  struct diag *diag)
{
	const char *old_name = text_after(section->name, OLD_PREFIX);
	void *bytes = arena_alloc(&file->arena, packing.size, 1);
	int err;

	if (!bytes)
		return diag_no_memory(diag);
	if (packing.method == ELFCOMPRESS_ZLIB)
		err = unpack_zlib(packing.data, bytes, packing.size, diag);
	else if (packing.method == COMPRESS_ZSTD)
		err = unpack_zstd(packing.data, bytes, packing.size, diag);
	else
		err = diag_fail(diag, -EOPNOTSUPP, "compressed by an unknown method");
	if (err)
		return err;
	section->data = bytes;
	section->size = packing.size;
	section->flags &= ~(uint64_t)SHF_COMPRESSED;
	if (!old_name)
		return 0;
	/* If the result had the mark too, libdw would decompress it again, with no size limit. */
	if (has_old_mark(section))
		return diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "compressed twice");
	old_name = arena_printf(&file->arena, ".debug_%s", old_name);
	section->name = old_name ?: section->name;
	return old_name ? 0 : diag_no_memory(diag);
}

/* Sections may overlap, so the limit is for all of them together. */
static int check_unpacked_size(const struct elf_file *file, struct diag *diag)
{
	uint64_t packed = 0, unpacked = 0;

	for (size_t i = 1; i < file->section_count; i++) {
		struct packing packing = packing_of(file, &file->sections[i]);

		packed = MIN(packed + packing.data.left, file->image_size);
		unpacked += MIN(packing.size, UINT64_C(1) << 32);
	}
	if (unpacked <= unpacked_limit(packed))
		return 0;
	refuse_unpacking(packed, diag);
	return diag_within(diag, "compressed DWARF");
}

int elf_unpack_debug_sections(struct elf_file *file, struct diag *diag)
{
	if (fetch_dwarf(file, diag) || check_unpacked_size(file, diag))
		return diag->code;
	for (size_t i = 1; i < file->section_count; i++) {
		struct elf_section *section = &file->sections[i];
		struct packing packing = packing_of(file, section);

		if (packing.method && unpack(file, section, packing, diag))
			return elf_file_check(file, diag) ?: diag_within(diag, "%s", section->name);
	}
	return 0;
}

/*
 * libdw would open and mmap the file that this section names, and a mapped file that someone
 * truncates raises SIGBUS. elf_open_supplement() opens it instead.
 */
static bool is_kept_from_libdw(const struct elf_section *section)
{
	return text_equal(section->name, ".gnu_debugaltlink");
}

static bool is_unpacked(const struct elf_file *file, const struct elf_section *section)
{
	return section->data && section->data != (const char *)file->memory + section->offset;
}

bool elf_show_libdw(const struct elf_file *file, const struct elf_section *section,
		    const void *bytes, size_t size)
{
	/*
	 * libelf has a converted and a raw view of a section. Older libdw reads the first, and
	 * newer libdw the second.
	 */
	Elf_Scn *handle = elf_getscn(file->handle, section->index);
	Elf_Data *converted = elf_getdata(handle, NULL);
	Elf_Data *raw = converted ? elf_rawdata(handle, NULL) : NULL;

	if (!raw)
		return false;
	converted->d_buf = raw->d_buf = (void *)bytes;
	converted->d_size = raw->d_size = size;
	return true;
}

static int show_libelf(struct elf_file *file, const struct elf_section *section, struct diag *diag)
{
	Elf_Scn *handle = elf_getscn(file->handle, section->index);
	GElf_Shdr header;

	errno = 0;
	if (is_unpacked(file, section) && gelf_getshdr(handle, &header)) {
		header.sh_flags = section->flags;
		gelf_update_shdr(handle, &header);
	}
	if (elf_show_libdw(file, section, section->data,
			   is_kept_from_libdw(section) ? 0 : section->size))
		return 0;
	if (errno == ENOMEM)
		return diag_no_memory(diag);
	return diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "cannot read %s: %s", section->name,
			 elf_errmsg(-1));
}

int elf_prepare_for_libdw(struct elf_file *file, struct diag *diag)
{
	if (elf_file_need_handle(file, diag) || elf_unpack_debug_sections(file, diag))
		return diag->code;
	for (size_t i = 1; i < file->section_count; i++) {
		const struct elf_section *section = &file->sections[i];

		if ((is_unpacked(file, section) || is_kept_from_libdw(section)) &&
		    show_libelf(file, section, diag))
			return diag->code;
	}
	return 0;
}

/* Writes a section at `offset` of the copy, and corrects its header there. */
static int copy_section(const struct elf_file *file, const struct elf_section *section, int fd,
			uint64_t offset)
{
	size_t word = elf_word_size(file);
	size_t header_size = file->is_64_bit ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
	uint64_t size = is_kept_from_libdw(section) ? 0 : section->size;
	const uint64_t fields[] = { section->flags, section->address, offset, size };
	uint8_t bytes[sizeof(fields)];

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		store_number(bytes + i * word, word, fields[i], file->big_endian);
	if (pwrite(fd, bytes, ARRAY_SIZE(fields) * word,
		   file->header.e_shoff + section->index * header_size +
			   offsetof(Elf64_Shdr, sh_flags)) < 0)
		return -errno;
	return file_write_all(fd, section->data, size);
}

int elf_copy_for_libdw(struct elf_file *file, struct diag *diag)
{
	auto_close int fd = memfd_create("graft-dwarf", MFD_CLOEXEC);
	int err = fd < 0 ? -errno : 0;

	/* A system call cannot read pages that the pager has yet to fetch. */
	elf_bytes(file, 0, file->image_size);
	if (elf_file_check(file, diag))
		return diag->code;
	err = err ?: file_write_all(fd, file->memory, file->image_size);
	if (!err && elf_unpack_debug_sections(file, diag))
		return diag->code;
	for (size_t i = 1; !err && i < file->section_count; i++)
		if (is_unpacked(file, &file->sections[i]) || is_kept_from_libdw(&file->sections[i]))
			err = copy_section(file, &file->sections[i], fd, lseek(fd, 0, SEEK_CUR));
	return err ? diag_system(diag, err, "cannot make a copy in memory") : take_fd(&fd);
}

static size_t relocation_size(const struct elf_file *file, uint32_t type)
{
	for (size_t i = 0; i < ARRAY_SIZE(absolute_relocations); i++)
		if (absolute_relocations[i].machine == file->header.e_machine &&
		    absolute_relocations[i].type == type)
			return absolute_relocations[i].size;
	return 0;
}

static int relocate(const struct section_relocation *relocation, void *context, struct diag *diag)
{
	const struct elf_file *file = context;
	const struct elf_section *target = relocation->section;
	struct cursor in_place = elf_section_cursor(file, target, relocation->offset);
	size_t size = relocation_size(file, relocation->type);
	uint64_t value = relocation->value;

	if (!range_within(relocation->offset, size, target->size))
		return diag_fail(diag, -LIBBPF_ERRNO__FORMAT,
				 "damaged ELF file: a relocation lies outside %s", target->name);
	if (relocation->lacks_addend)
		value += cursor_word(&in_place, size);
	store_number((char *)target->data + relocation->offset, size, value, file->big_endian);
	return 0;
}

int elf_relocate_debug_sections(struct elf_file *file, struct diag *diag)
{
	uint16_t machine = file->header.e_machine;

	if (!file->is_64_bit ||
	    (machine != EM_X86_64 && machine != EM_AARCH64 && machine != EM_BPF))
		return diag_fail(diag, -EOPNOTSUPP, "cannot relocate DWARF of this architecture");
	return elf_for_each_relocation(file, is_debug_section, relocate, file, diag);
}

/*
 * Whether `at` points to paged bytes that still equal those on disk. Relocation changes sections in
 * memory, and decompression moves them out of the image.
 */
static bool is_paged_unchanged(const struct elf_file *file, const uint8_t *at)
{
	return file->lazy && file->lazy->pager && file->header.e_type != ET_REL &&
	       (uintptr_t)at - (uintptr_t)file->lazy->bytes < file->lazy->size;
}

const uint8_t *elf_glance_at(const struct elf_file *file, const uint8_t *at, size_t size,
			     uint8_t *buffer)
{
	return is_paged_unchanged(file, at) &&
			       lazy_file_read(file->lazy, at - file->lazy->bytes, buffer, size)
		       ? buffer
		       : at;
}

void elf_expect_read(const struct elf_file *file, const uint8_t *at, size_t size)
{
	if (is_paged_unchanged(file, at))
		pager_expect(file->lazy, at - file->lazy->bytes, size);
}

void elf_drop_pages(const struct elf_file *file)
{
	if (file->header.e_type == ET_REL)
		return;
	/* Unpacking writes to the section table, and a changed page cannot be read again. */
	for (size_t i = 1; i < file->section_count; i++)
		if (is_unpacked(file, &file->sections[i]))
			return;
	pager_drop_pages(file->lazy);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads an ELF file of either class and byte order, and presents it as 64-bit records in host
 * order. Everything that is returned stays valid until elf_file_close().
 *
 * A large file is read on demand, so any access can fail. A part that could not be read looks
 * absent, and elf_file_check() reports the failure afterwards. libelf is not used for reading. It
 * would either mmap the file, and get SIGBUS if the file shrinks, or read all of a kernel's DWARF
 * into memory, which the `dwarf` benchmark shows to be too costly.
 */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/cursor.h"
#include "base/diag.h"
#include "base/input.h"
#include "base/lazy_file.h"

struct elf_section {
	const char *name;
	uint32_t index;
	uint32_t type, link, info;
	uint64_t flags, address, offset, size, alignment, entry_size;
	/*
	 * The file's own bytes, in its byte order and perhaps unaligned. NULL for SHT_NOBITS.
	 * Unless the file has passed elf_require_bpf_object(), read them through
	 * elf_section_cursor().
	 */
	const void *data;
	bool is_fetched;
};

struct elf_symbol {
	const char *name; /* a section's symbol has the section's name */
	uint64_t value, size;
	uint32_t section; /* an index, or SHN_UNDEF, SHN_ABS and so on */
	uint8_t type, binding, visibility;
};

struct elf_relocation {
	uint64_t offset;
	uint32_t symbol, type;
};

struct elf_file {
	const void *memory; /* a large file is only partly present, so use elf_bytes() */
	size_t image_size;
	Elf64_Ehdr header;
	bool is_64_bit, big_endian;
	bool swapped; /* not in the host's byte order */
	struct elf_section *sections; /* by index, from the null section on */
	size_t section_count;

	const char *path; /* its own path, for finding related files; or NULL */
	struct Elf *handle; /* NULL until elf_file_need_handle() */
	struct elf_file *supplement; /* NULL until elf_open_supplement() finds one */
	struct arena arena;
	struct lazy_file *lazy; /* the owner of `memory` for a large file */
	void *copy; /* the owner of `memory` for a small file or a pipe */
};

/*
 * Each fills a zeroed `*file`, which may be closed whatever the result. A file that is not ELF
 * gives -LIBBPF_ERRNO__FORMAT, with a message that says what it is instead. A buffer is borrowed
 * and must outlive `*file`. A descriptor is not closed.
 */
int elf_file_open(struct elf_file *file, const char *path, struct diag *diag);
int elf_file_open_or_pipe(struct elf_file *file, const char *path, struct diag *diag);
int elf_file_open_fd(struct elf_file *file, int fd, struct diag *diag);
int elf_file_open_memory(struct elf_file *file, const void *image, size_t size, struct diag *diag);
void elf_file_close(struct elf_file *file);

/*
 * Opens an ELF image inside another file, such as a member of an archive. Takes ownership of
 * `part`.
 */
int elf_file_open_lazy(struct elf_file *file, struct lazy_file *part, struct diag *diag);

/*
 * Fails if any part of the file could not be read. Call it before trusting the result of a search,
 * including a result of "not found".
 */
int elf_file_check(const struct elf_file *file, struct diag *diag);

/* The size of an address. */
static inline size_t elf_word_size(const struct elf_file *file)
{
	return file->is_64_bit ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* The `size` bytes at an offset in the file, or as many as it has there. */
struct cursor elf_bytes(const struct elf_file *file, uint64_t offset, uint64_t size);

/* Makes `section->data` readable. False on failure. */
bool elf_section_fetch(const struct elf_file *file, const struct elf_section *section);

/* Sets `file->handle` to a libelf handle for the image. Only libdw needs one. */
int elf_file_need_handle(struct elf_file *file, struct diag *diag);

/* The first such section, or NULL. */
const struct elf_section *elf_section_named(const struct elf_file *file, const char *name);
const struct elf_section *elf_section_of_type(const struct elf_file *file, uint32_t type);

/* Reads a section from `offset` on. One that is NULL, or has no bytes in the file, is empty. */
static inline struct cursor elf_section_cursor(const struct elf_file *file,
					       const struct elf_section *section, uint64_t offset)
{
	const void *data = section && (section->is_fetched || elf_section_fetch(file, section))
				   ? section->data
				   : NULL;

	return cursor_at(data, data ? section->size : 0, file->swapped, offset);
}

/* Symbols are decoded one at a time, as a program's table can be large. */
size_t elf_symbol_count(const struct elf_file *file, const struct elf_section *table);
int elf_symbol_at(const struct elf_file *file, const struct elf_section *table, size_t index,
		  struct elf_symbol *symbol, struct diag *diag);

/* For an SHT_REL section of a 64-bit file. */
size_t elf_relocation_count(const struct elf_section *table);
struct elf_relocation elf_relocation_at(const struct elf_file *file,
					const struct elf_section *table, size_t index);

/* The program headers. */
int elf_segments(struct elf_file *file, const Elf64_Phdr **segments, size_t *count,
		 struct diag *diag);

/*
 * Checks that the file is a BPF object, and reads all of its sections except DWARF. Any other file
 * gives -LIBBPF_ERRNO__FORMAT, with a message that says what it is. An object beyond our limits
 * gives -EFBIG or -E2BIG.
 */
int elf_require_bpf_object(const struct elf_file *file, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An open program or shared library that is to be probed. Symbols and DWARF use link-time
 * addresses, while uprobes take file offsets, so this also converts between the two.
 */
#pragma once

#include <sys/types.h>

#include "base/vector.h"
#include "elf/debug_file.h"

struct binary_location {
	char path[PATH_MAX]; /* what the kernel is to open: for a ZIP member, the archive */
	char name[PATH_MAX]; /* what messages call it */
	const char *member; /* the name of the ZIP member, or NULL */
};

/*
 * Finds a file without opening it. `name` is a path, a bare name for path_search(), or
 * ARCHIVE!/MEMBER.
 */
int binary_locate(struct binary_location *location, const char *name, struct diag *diag);

/*
 * Like binary_locate(), but finds the file that process `pid` uses under that name (see search.h).
 * It falls back to binary_locate() if `pid` is -1 or the process cannot be inspected.
 */
int binary_locate_in_process(struct binary_location *location, const char *name, pid_t pid,
			     struct diag *diag);

typedef VECTOR(struct elf_symbol) elf_symbol_list;

/* The function symbols that survive in a stripped file. kept_symbols.h reads them on first need. */
struct kept_symbols {
	bool is_read;
	struct elf_file mini_debug_info; /* the ELF file that .gnu_debugdata holds */
	elf_symbol_list go_functions;
	const char *fault; /* why they could not be read, or NULL */
};

/* data_marks.h reads these on first need. */
struct data_marks {
	bool are_read;
	VECTOR(uint64_t) addresses;
};

/* Where a function starts, and the address of its entry in .eh_frame. */
struct unwind_row {
	uint64_t start, entry;
};

/* unwind_entries.h makes this, if the linker did not. */
struct unwind_index {
	bool is_made;
	VECTOR(struct unwind_row) rows;
};

/* A pointer that is filled in when the file is loaded. The file itself may have 0 there. */
struct relocated_pointer {
	uint64_t address, value;
};

struct binary {
	struct binary_location location;
	struct elf_file elf;
	uint64_t start; /* the offset of the ELF image in the file; 0 unless it is a ZIP member */
	const Elf64_Phdr *segments;
	size_t segment_count;
	VECTOR(struct relocated_pointer) relocations; /* by address; see module_code.h */

	struct kept_symbols kept;
	struct data_marks data_marks;
	struct unwind_index unwind_index;
	struct debug_file debug;
	/* Set once the IFUNC warning was given, or if nothing will be probed. */
	bool skips_indirect_warning;
};

/* Fills a zeroed `*binary`, which may be closed whatever the result. */
int binary_open(struct binary *binary, const char *name, struct diag *diag);
void binary_close(struct binary *binary);

/* Like binary_open(), when `binary->location` is already filled in. */
int binary_open_located(struct binary *binary, struct diag *diag);

/* Calls elf_file_check() on both the file and its debug file. */
int binary_check(const struct binary *binary, struct diag *diag);

/* The loaded segment that holds a link-time address, or NULL. */
const Elf64_Phdr *binary_segment_at(const struct binary *binary, uint64_t address);

/* Converts a link-time address to a file offset. Returns false if the file has no bytes for it. */
bool binary_file_offset(const struct binary *binary, uint64_t address, uint64_t *offset);

/* Converts a file offset to a link-time address. Returns 0 if no segment loads that offset. */
uint64_t binary_address_at(const struct binary *binary, uint64_t offset);

/* SPDX-License-Identifier: BSD-2-Clause */
/* A program or shared library to be probed. The kernel takes places in it as file offsets. */
#pragma once

#include <sys/types.h>

#include "base/vector.h"
#include "elf/debug_file.h"

struct binary_location {
	char path[PATH_MAX]; /* what the kernel is to open: for a ZIP member, the archive */
	char name[PATH_MAX]; /* what messages call it */
	const char *member; /* or NULL */
};

/* `name` is a path, a bare name for path_search(), or ARCHIVE!/MEMBER. Opens nothing. */
int binary_locate(struct binary_location *location, const char *name, struct diag *diag);

/*
 * The same as path_search_in_process() has it, unless `pid` is -1. A process that cannot be looked
 * into is taken to have our files.
 */
int binary_locate_in_process(struct binary_location *location, const char *name, pid_t pid,
			     struct diag *diag);

typedef VECTOR(struct elf_symbol) elf_symbol_list;

/* What a stripped file still says of its functions, read on first need. */
struct kept_symbols {
	bool is_read;
	struct elf_file mini_debug_info; /* the ELF file that .gnu_debugdata holds */
	elf_symbol_list go_functions;
	const char *fault; /* why they could not be read, or NULL */
};

struct binary {
	struct binary_location location;
	struct elf_file elf;
	uint64_t start; /* of the ELF image within the file */
	const Elf64_Phdr *segments;
	size_t segment_count;

	struct kept_symbols kept;
	struct debug_file debug;
	bool skips_indirect_warning; /* it has been given, or nothing will be probed */
};

/* Fills a zeroed `*binary`, which may be closed whatever the result. */
int binary_open(struct binary *binary, const char *name, struct diag *diag);
void binary_close(struct binary *binary);

/* The same where `binary->location` is filled in already. */
int binary_open_located(struct binary *binary, struct diag *diag);

/* As elf_file_check(), for the file and its debug file. */
int binary_check(const struct binary *binary, struct diag *diag);

/* The loaded segment that holds a link-time address, or NULL. */
const Elf64_Phdr *binary_segment_at(const struct binary *binary, uint64_t address);

/* From a link-time address, as symbols and DWARF give it. False if the file has no bytes there. */
bool binary_file_offset(const struct binary *binary, uint64_t address, uint64_t *offset);

/* The other way round, or 0. */
uint64_t binary_address_at(const struct binary *binary, uint64_t offset);

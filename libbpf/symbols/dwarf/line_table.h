/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads a unit's line table as a stream. libdw keeps every row of every table that it is asked
 * about, which takes hundreds of megabytes for a function that is inlined all over a kernel. It
 * also does not number GCC's location views.
 */
#pragma once

#include <limits.h>

#include "base/cursor.h"
#include "base/vector.h"

struct line_sections {
	struct cursor tables, strings, line_strings;
};

struct source_file {
	const char *name;
	uint64_t folder;
};

/* A zeroed table is empty. One table can be reused for many units. */
struct line_table {
	VECTOR(const char *) folders;
	VECTOR(struct source_file) files; /* by the numbers that rows and entries use */
	struct cursor program;
	const uint8_t *operand_counts;
	uint8_t instruction_size, line_range, first_special;
	int8_t line_base;
	bool starts_as_statement;
};

struct line_row {
	uint64_t address;
	uint32_t view; /* how many rows at this address came before */
	uint32_t file, line, column;
	bool is_statement;
	bool ends_prologue; /* GCC never sets this */
	bool is_first; /* the first row of a sequence, such as a function */
};

/* Returns 1, 0 if there is no readable table at that offset, or -ENOMEM. */
int line_table_read(struct line_table *table, const struct line_sections *sections,
		    uint64_t offset);
void line_table_free(struct line_table *table);

void line_table_path(const struct line_table *table, uint64_t file, char path[PATH_MAX]);

/* Whether the file's path and `path` end alike, in whole components. */
bool line_table_file_is(const struct line_table *table, uint64_t file, const char *path);

/* A result other than 0 ends the walk and is returned. */
typedef int (*line_row_visitor)(const struct line_row *row, void *context);
int line_table_for_each_row(const struct line_table *table, line_row_visitor visit, void *context);

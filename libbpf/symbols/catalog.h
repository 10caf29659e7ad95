/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A catalog holds the images that one task has opened, such as resolving an object's probes, so
 * that each file and the kernel's symbol table are read only once. Callers announce all function
 * names with catalog_expect() before looking any up, so that one pass finds them all.
 */
#pragma once

#include "base/progress.h"
#include "kernel/kallsyms_sieve.h"
#include "kernel/types.h"

struct expected_function {
	/* As it will be passed in `image->name`; NULL for the kernel and its modules. */
	const char *program;
	const char *pattern;
};

struct running_symbol {
	const char *name, *module;
	uint64_t address;
	bool is_static;
};

/* The running kernel's symbols that an expected function matches. */
struct running_symbols {
	VECTOR(struct running_symbol) matches;
	uint64_t text_start, init_start, init_end; /* 0 if the kernel hides addresses */
	bool is_read;
};

/* The caller sets the first group of fields, and zeroes the rest. */
struct catalog {
	struct kernel_types *types;
	struct progress progress;
	struct diag *diag; /* of the call in progress */
	/* Without a PID, bare library names mean this program's; or NULL. */
	const char *lookup_program;
	bool offline; /* use only files, and never ask the running kernel */
	bool only_lists; /* nothing will be probed */

	struct arena arena;
	VECTOR(struct expected_function) expected;
	VECTOR(struct image *) images;
	struct running_symbols running;
};

/* The strings must outlive the catalog. Returns 0 or -ENOMEM. */
int catalog_expect(struct catalog *catalog, const char *program, const char *pattern);

/*
 * Fails if a file changed while it was being read. Nothing that was found in it can then be
 * trusted.
 */
int catalog_check(const struct catalog *catalog, struct diag *diag);

void catalog_release(struct catalog *catalog);

/* Reads `catalog->running`, on first need. */
int running_symbols_read(struct catalog *catalog);

/*
 * Visits at least the running kernel's symbols that match the sieve. It falls back to reading all
 * of kallsyms.
 */
int running_symbols_visit(struct catalog *catalog, const struct symbol_sieve *sieve);

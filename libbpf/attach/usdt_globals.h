/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the global variables that USDT arguments name, as in `total(%rip)`. */
#pragma once

#include "attach/usdt_arguments.h"
#include "attach/usdt_sites.h"
#include "base/hash.h"

struct usdt_symbol {
	uint64_t address, size;
	uint32_t source; /* numbers the source file of a local symbol; 0 for a global one */
	uint32_t namesake; /* 1 + the index of the next variable with the same name, or 0 */
};

/* A file's variables. The caller sets `binary`, and the symbols are read on first need. */
struct usdt_globals {
	struct binary *binary;
	bool is_read;
	VECTOR(struct usdt_symbol) variables, static_functions;
	struct name_table by_name; /* to an index of `variables` */
};

/*
 * Parses a site's arguments, and replaces each symbol with a displacement from a register. That
 * register can be the program counter, so the result is valid only for this site.
 */
int usdt_site_arguments(struct usdt_globals *globals, const struct usdt_site *site,
			struct usdt_arguments *arguments, struct diag *diag);

void usdt_globals_release(struct usdt_globals *globals);

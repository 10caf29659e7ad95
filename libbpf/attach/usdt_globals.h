/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the global variables that USDT arguments name, as in `total(%rip)`. */
#pragma once

#include "attach/usdt_arguments.h"
#include "attach/usdt_sites.h"
#include "base/hash.h"

struct usdt_symbol {
	uint64_t address, size;
	uint32_t source; /* numbers the source file of a local symbol; 0 for a global one */
	uint32_t namesake; /* the index of another variable of its name, plus 1; or 0 */
};

/* The caller sets `binary`. Its symbols are read on first need. */
struct usdt_globals {
	struct binary *binary;
	bool is_read;
	VECTOR(struct usdt_symbol) variables, static_functions;
	struct name_table by_name; /* to an index of `variables` */
};

/*
 * A site's arguments, with each symbol replaced by a distance from a register. That can be the
 * program counter, so the result is good only for this site.
 */
int usdt_site_arguments(struct usdt_globals *globals, const struct usdt_site *site,
			struct usdt_arguments *arguments, struct diag *diag);

void usdt_globals_release(struct usdt_globals *globals);

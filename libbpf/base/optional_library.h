/* SPDX-License-Identifier: BSD-2-Clause */
/* Libraries that are opened on first need, so that link lines stay -lbpf -lelf -lz. */
#pragma once

#include "base/diag.h"

struct optional_library {
	const char *file;
	const char *purpose; /* for "cannot ...", such as "read DWARF" */
	const char *package; /* for "install ..." */
	/*
	 * `names` has the functions' names, each ending in a NUL. `table` is a struct with a
	 * pointer for each of them, in the same order.
	 */
	const char *names;
	void *table;
	void (*start)(void); /* runs once, before any thread can use the table; or NULL */
	bool is_open;
};

/* Fills the table, once for the whole process. A library that is missing gives -EOPNOTSUPP. */
int optional_library_open(struct optional_library *library, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The stubs (the PLT) through which a file calls functions that another file may define. */
#pragma once

#include "symbols/machine_code.h"

/* The symbol that the stub at an address jumps to, or NULL if that cannot be told. */
const char *stub_callee(const struct binary *binary, uint64_t address);

/* The slots that are filled at start-up, by address. imports_read() returns 0 or -ENOMEM. */
typedef VECTOR(struct elf_relocation) import_list;
int imports_read(const struct binary *binary, import_list *imports);

/* The symbol that a call or a jump reaches through any slot, with a stub or without; or NULL. */
const char *imported_callee(const struct binary *binary, const import_list *imports,
			    const struct instruction *step);

/* If the stub jumps to an indirect function of its own file, that symbol's address; else 0. */
uint64_t stub_chooser(const struct binary *binary, uint64_t address);

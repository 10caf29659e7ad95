/* SPDX-License-Identifier: BSD-2-Clause */
/* The stubs (the PLT) through which a file calls functions that another file may define. */
#pragma once

#include "elf/code.h"

/* The symbol that the stub at an address jumps to, or NULL if that cannot be told. */
const char *stub_callee(const struct binary *binary, uint64_t address);

/* If the stub jumps to an indirect function of its own file, that symbol's address; else 0. */
uint64_t stub_chooser(const struct binary *binary, uint64_t address);

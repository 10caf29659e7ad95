/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Checks an unwind table before libdw gets it, since a crafted one could cost unbounded memory or
 * time.
 */
#pragma once

#include "elf/reader.h"

/*
 * Each returns 1 if the table is safe, 0 if it is absent or unsafe, or -ENOMEM. libdw must be open.
 */
int screen_eh_frame(const struct elf_file *file);

/* The file's DWARF must be open. */
int screen_debug_frame(const struct elf_file *file);

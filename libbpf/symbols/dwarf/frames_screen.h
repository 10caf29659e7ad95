/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells whether libdw can be given an unwind table without costing unbounded memory or time. */
#pragma once

#include "elf/reader.h"

/* Each returns 1, 0 if there is none or it is unfit, or -ENOMEM. libdw must be open. */
int screen_eh_frame(const struct elf_file *file);

/* The file's DWARF must be open. */
int screen_debug_frame(const struct elf_file *file);

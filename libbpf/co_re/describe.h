/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns CO-RE relocations into text, for the verifier's log and for error messages. */
#pragma once

#include "co_re/resolve.h"

enum { CO_RE_TEXT_SIZE = 256 };

/*
 * Writes a relocation as "<byte_off> [7] struct task_struct.pid (0:3 @ offset 12)". The kernel's
 * log and disassemblers use this notation, and programs search for it. Text that does not fit is
 * cut.
 */
void co_re_access_describe(const struct co_re_access *access, char *buffer, size_t size);

/*
 * Appends why a relocation with these candidates, of which there is at least one, was poisoned:
 * ": the kernel's struct task_struct has no field 'pdi'; did you mean 'pid'?". Returns the code.
 */
int co_re_access_explain(struct diag *diag, const struct co_re_access *access,
			 struct co_re_candidates *candidates) cold_path;

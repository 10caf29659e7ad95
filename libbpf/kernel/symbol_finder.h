/* SPDX-License-Identifier: BSD-2-Clause */
/* Asks the kernel for the address of one name, which is far quicker than a walk of its symbols. */
#pragma once

#include <stdint.h>

/*
 * Returns a descriptor that the caller closes, or a negative errno. It also fails on kernels where
 * this would be no faster.
 */
int symbol_finder_open(void);

/*
 * Gives the address of the first symbol of that name, in vmlinux or else in a module; or 0 if there
 * is none, the name is very long, or the kernel hides addresses. Returns 0 or a negative errno.
 */
int symbol_finder_look_up(int finder, const char *name, uint64_t *address);

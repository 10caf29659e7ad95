/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Stands for a C library whose debug information is installed: the parameters have glibc's names.
 */
/* flags: -fno-builtin -fno-omit-frame-pointer */
#include <stddef.h>

void *__libc_malloc(size_t bytes); /* NOLINT: it is glibc's name */
void __libc_free(void *mem); /* NOLINT */

void *malloc(size_t bytes)
{
	void *volatile block = __libc_malloc(bytes);

	return block;
}

void free(void *mem)
{
	__libc_free(mem);
}

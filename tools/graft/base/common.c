/* SPDX-License-Identifier: BSD-2-Clause */
/* Checked allocation, and the cleanups of scopes. */
#include "base/common.h"

void *checked(void *memory)
{
	if (memory)
		return memory;
	fputs("graft: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

void free_at(void *address_of_pointer)
{
	free(*(void **)address_of_pointer);
}

void close_at(const int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	errno = saved;
}

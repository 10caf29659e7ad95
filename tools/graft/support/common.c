/* SPDX-License-Identifier: BSD-2-Clause */
/* Allocation that ends the program if it fails. */
#include "support/common.h"

void *checked(void *memory)
{
	if (memory)
		return memory;
	fputs("graft: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

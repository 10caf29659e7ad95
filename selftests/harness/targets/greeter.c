/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells how it was built. */
/* flags: -DSTATUS=3 */
/* variant other: clang -gdwarf-4 */
#include <stdio.h>

int main(void)
{
#ifdef __clang__
	puts("clang");
#else
	puts("gcc");
#endif
	return STATUS;
}

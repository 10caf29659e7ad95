/* SPDX-License-Identifier: BSD-2-Clause */
/* Two libraries that differ only in a name. */
/* flags: -fno-optimize-sibling-calls */
/* variant other: -DNAME=other */
#ifndef NAME
#define NAME first
#endif

__attribute__((noipa)) static void NAME(void (*function)(void))
{
	function();
}

void enter(void (*function)(void))
{
	NAME(function);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* A library with a variable, and a rival that takes the variable over if it is loaded first. */
/* variant rival: -DRIVAL */
#ifdef RIVAL
int level = 7;
#else
int level = 1;
volatile int seen;

__attribute__((constructor)) static void report(void)
{
	seen = level;
}
#endif

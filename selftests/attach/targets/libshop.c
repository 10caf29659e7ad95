/* SPDX-License-Identifier: BSD-2-Clause */
/* A library with a function to probe, and a USDT probe of two sites behind a semaphore. */
/* flags: -Wl,-soname,libshop.so.1 -Wl,--build-id=0x51095109 */
/* variant stripped: -s */
/* variant newer: -DNEWER */
/* variant lld: -fuse-ld=lld */
/* variant lld_gaps: -fuse-ld=lld -Wl,-z,max-page-size=65536 -falign-functions=4096 */
#include "shop.h"

#ifdef NEWER
long refund(long price)
{
	return -3 * price;
}
#endif

static __attribute__((noinline, used)) void count_sale(void)
{
	__asm__ volatile("");
}

long sell(void)
{
	count_sale();
	return announce();
}

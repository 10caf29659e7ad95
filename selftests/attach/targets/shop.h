/* SPDX-License-Identifier: BSD-2-Clause */
/* A USDT probe of two sites behind a semaphore. */
#pragma once

#define _SDT_HAS_SEMAPHORES 1

#include <sys/sdt.h>

#ifndef SEMAPHORE_SECTION
#define SEMAPHORE_SECTION __attribute__((section(".probes")))
#endif

__attribute__((visibility("hidden"))) volatile unsigned short shop_sold_semaphore SEMAPHORE_SECTION;

/* Returns the semaphore. */
static inline long announce(void)
{
	if (shop_sold_semaphore) {
		STAP_PROBE1(shop, sold, 1);
		STAP_PROBE1(shop, sold, 10);
	}
	return shop_sold_semaphore;
}

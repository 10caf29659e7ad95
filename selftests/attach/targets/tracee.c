/* SPDX-License-Identifier: BSD-2-Clause */
/* A program with USDT probes, which calls two versions of one function of libc. */
/* variant fixed: -no-pie */
#define _SDT_HAS_SEMAPHORES 1

#include <limits.h>
#include <stdio.h>
#include <sys/sdt.h>
#include <unistd.h>

#define SEMAPHORE(name) volatile unsigned short name __attribute__((section(".probes")))

SEMAPHORE(shop_sale_semaphore);
SEMAPHORE(shop_guarded_semaphore);
SEMAPHORE(shop_indexed_semaphore);

char *old_realpath(const char *path, char *resolved);
__asm__(".symver old_realpath, realpath@GLIBC_2.2.5");

static short prices[] = { 5, -6, 7 };

int main(int count, char **words)
{
	volatile signed char on_stack = -3;
	char path[PATH_MAX];

	/* Three sites, of which the last two have the same arguments. */
	STAP_PROBE3(shop, sale, count, -20L, on_stack);
	STAP_PROBE1(shop, sale, 100);
	STAP_PROBE1(shop, sale, 100);
	if (shop_guarded_semaphore)
		STAP_PROBE(shop, guarded);
	/* clang-format off */
	__asm__ volatile(STAP_PROBE_ASM(shop, indexed, -2@2(%%rdx,%%rcx,2))
			 : : "d"(prices), "c"((long)count - 1) : "memory");
	/* clang-format on */
	if (count == 1)
		return 0;
	puts(old_realpath(words[1], path));
	fflush(stdout);
	return pause();
}

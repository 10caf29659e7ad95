/* SPDX-License-Identifier: BSD-2-Clause */
/* A program with USDT probes, which calls two versions of one function of libc. */
/* variant fixed: -no-pie */
#define _SDT_HAS_SEMAPHORES 1

#include <stdio.h>
#include <sys/sdt.h>
#include <unistd.h>

#define SEMAPHORE(name) volatile unsigned short name __attribute__((section(".probes")))

SEMAPHORE(shop_sale_semaphore);
SEMAPHORE(shop_guarded_semaphore);
SEMAPHORE(shop_indexed_semaphore);
SEMAPHORE(shop_roomy_semaphore);

FILE *old_fmemopen(void *buffer, size_t size, const char *mode);
#ifdef __x86_64__
__asm__(".symver old_fmemopen, fmemopen@GLIBC_2.2.5");
#else
__asm__(".symver old_fmemopen, fmemopen@GLIBC_2.17");
#endif

static short prices[] = { 5, -6, 7 };

int main(int count, char **words)
{
	volatile signed char on_stack = -3;

	/* Three sites, of which the last two have the same arguments. */
	STAP_PROBE3(shop, sale, count, -20L, on_stack);
	STAP_PROBE1(shop, sale, 100);
	STAP_PROBE1(shop, sale, 100);
	if (shop_guarded_semaphore)
		STAP_PROBE(shop, guarded);
		/* clang-format off */
#ifdef __x86_64__
	__asm__ volatile(STAP_PROBE_ASM(shop, indexed, -2@2(%%rdx,%%rcx,2))
			 : : "d"(prices), "c"((long)count - 1) : "memory");
	/* The probe's own no-op, and then the long one that a kernel can turn into a call. */
	__asm__ volatile(".balign 16\n" STAP_PROBE_ASM(shop, roomy, -4@$9)
			 ".byte 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0" : : : "memory");
#else
	STAP_PROBE1(shop, indexed, prices[count]);
	STAP_PROBE1(shop, roomy, 9);
#endif
	/* clang-format on */
	if (count == 1)
		return 0;
	fclose(old_fmemopen(words[1], 1, "r"));
	puts(words[1]);
	fflush(stdout);
	return pause();
}

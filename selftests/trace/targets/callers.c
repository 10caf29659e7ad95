/* SPDX-License-Identifier: BSD-2-Clause */
/* Calls inner() by two ways. On arm64, outer() signs its return address. */
/* flags: -fomit-frame-pointer -fno-optimize-sibling-calls */
/* variant framed: -fno-omit-frame-pointer */
/* variant anonymous: -Wl,--build-id=none */

#ifdef __aarch64__
#define SIGNED __attribute__((target("branch-protection=pac-ret")))
#else
#define SIGNED
#endif

static volatile int calls;

__attribute__((noipa)) void inner(void)
{
	calls++;
}

SIGNED __attribute__((noipa)) void outer(void)
{
	inner();
}

int main(void)
{
	outer();
	inner();
	return 0;
}

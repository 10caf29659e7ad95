/* SPDX-License-Identifier: BSD-2-Clause */
/* A program that is only ever read, as one for another architecture. */
/* flags: -nostdlib -static */
/* variant arm64: clang --target=aarch64-linux-gnu -fuse-ld=lld */
/* variant arm: clang --target=arm-linux-gnueabihf -fuse-ld=lld -marm */
/* variant thumb: clang --target=armv7-linux-gnueabihf -fuse-ld=lld -mthumb */
/* variant power: clang --target=powerpc64le-linux-gnu -fuse-ld=lld */
/* variant x86: clang --target=x86_64-linux-gnu -fuse-ld=lld */

struct node {
	long key;
	struct node *next;
};

struct large {
	long words[4];
};

volatile long sink;

static inline void visit(const struct node *node, int depth)
{
	sink = node->key + depth;
}

__attribute__((noinline)) long nine(long a, int b, struct large large, long d, long e, long f,
				    long g, long h, int i)
{
	return sink = a + b + large.words[1] + d + e + f + g + h + i;
}

void _start(const struct node *list)
{
	visit(list, 3);
}

enum turn { LEFT = -1, RIGHT = 1 };
enum mask { TOP_BIT = 0x80000000 };

struct route {
	enum turn named, unnamed;
	enum mask mask;
	enum turn narrow : 2;
};

__attribute__((noinline)) void follow(const struct route *route)
{
	sink = route->named;
}

__attribute__((noinline)) void await(const volatile long *flag)
{
	while (*flag)
		;
}

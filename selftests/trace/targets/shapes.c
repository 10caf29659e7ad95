/* SPDX-License-Identifier: BSD-2-Clause */
/* Functions that compilers inline, clone, split and unroll, each called with known values. */
/* variant gcc4: -gdwarf-4 -no-pie */
/* variant clang4: clang -gdwarf-4 */
/* variant clang5: clang -gdwarf-5 */
/* variant plain: -O0 */
/* variant packed: -gz */
/* variant bare: -g0 */
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define apart __attribute__((noinline))

enum colour { RED = 1, GREEN = -2 };

struct item {
	unsigned int low : 3;
	int middle : 7;
	unsigned long wide : 40;
	enum colour colour;
	char label[4];
	const char *text;
	struct item *next;
	union {
		short grid[2][3];
		bool flag;
	};
	struct in_addr address;
	struct in6_addr address6;
};

struct pair {
	long first;
	int second, third;
};

struct large {
	long words[4];
};

volatile long sink;
volatile int one = 1;
int counter = 41;

static inline long scale(int factor, long amount)
{
	sink = amount;
	return factor * sink;
}

long (*volatile scale_pointer)(int, long) = scale;

static inline void tick(int step)
{
	sink = step;
}

apart void unrolled(int base)
{
#pragma GCC unroll 3
	for (int i = 0; i < 3; i++)
		tick(base + i);
}

static apart long blend(int mode, long amount)
{
	sink = amount;
	return mode * sink + sink;
}

int guarded(int level)
{
	if (__builtin_expect(level < 10, 1))
		return 0;
	for (int i = 0; i < one; i++) {
		fprintf(stderr, "%d %ld\n", level, sink);
		fprintf(stderr, "%d %ld %d\n", level, sink, one);
		fprintf(stderr, "%d %ld %d %d\n", level, sink, one, counter);
	}
	return 1;
}

apart int inspect(const struct item *item, signed char small)
{
	sink = item->low + small;
	return -small;
}

apart long mixed(int a, double ratio, struct pair pair, struct large large, long b, long c, long d,
		 short e)
{
	return sink = a + (long)ratio + pair.first + pair.third + large.words[2] + b + c + d + e;
}

static inline void note(long original)
{
	(void)original;
	sink = 7;
}

/* By the time of the inner call, nothing holds `value` any more. */
apart void forget(long value)
{
	srand((unsigned int)value);
	note(value + 1);
}

apart int stepwise(int start)
{
	int doubled = start * 2 * one;

	sink = doubled;
	return doubled + one;
}

int main(int argc, char **argv)
{
	char text[] = "hello";
	struct item tail = { .colour = RED };
	struct item item = { 5,
			     -9,
			     1UL << 39,
			     GREEN,
			     { 'a', 'b', 'c', 'd' },
			     text,
			     &tail,
			     .grid[1][2] = -12,
			     .address = { htonl(0x7f000001) },
			     .address6.s6_addr[15] = 1 };

	if (argc > 1) {
		for (long left = atol(argv[1]); left; left--)
			inspect(&item, (signed char)one);
		return 0;
	}
	sink = scale(3, 100 * one);
	sink = scale(-one, 200);
	sink = scale_pointer(5, 300);
	unrolled(10 * one);
	sink = blend(7, one) + blend(7, 2 * one);
	sink = guarded(one);
	sink = guarded(20 * one);
	sink = inspect(&item, (signed char)(-3 * one));
	mixed(one, one, (struct pair){ 2 * one, 3, 4 }, (struct large){ { 0, 0, 5L * one } },
	      6 * one, 7 * one, 8 * one, (short)(-9 * one));
	forget(500L * one);
	sink = stepwise(21 * one);
	return 0;
}

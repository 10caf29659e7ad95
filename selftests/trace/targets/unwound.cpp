/* SPDX-License-Identifier: BSD-2-Clause */
/* Inlined copies that throw, or that run while an exception passes. Each host is called 4 times. */
/* variant clang: clang-19 */
/* variant split: clang-19 -fsplit-machine-functions -mllvm -mfs-split-ehcode */
/* variant bare: clang-19 -fsplit-machine-functions -mllvm -mfs-split-ehcode -s -rdynamic */
/* variant scattered: clang-19 -Xclang -fbasic-block-sections=all */
/* variant static: -static -fno-pie */
#define apart __attribute__((noinline))
#define inlined static inline __attribute__((always_inline))
#define ON_LEAVING(name, call)                                                                     \
	struct name {                                                                              \
		int x;                                                                             \
		__attribute__((always_inline)) ~name()                                             \
		{                                                                                  \
			call(x);                                                                   \
		}                                                                                  \
	}

volatile long sink;
int cells[16];

apart void consume(long value)
{
	sink = value;
}

apart void throw_if_odd(long value)
{
	if (value & 1)
		throw 1;
}

/* Clang merges the ends of its copies' handlers. */
inlined void rethrows(int x)
{
	cells[11] = x;
	try {
		throw_if_odd(x);
	} catch (int) {
		consume(1);
		throw_if_odd(x);
	}
}

apart void rethrows_host(int x)
{
	rethrows(2 * x);
	consume(x);
	rethrows(x);
}

/* Clang widens the argument once, before the call that may throw. */
inlined void widens(int x)
{
	if (x & 3) {
		cells[8] = x + 5;
		if (cells[x & 7] < 3)
			consume(8);
		sink = x;
	}
	consume(2);
}

ON_LEAVING(widener, widens);

apart void widens_host(int x)
{
	widener guard{ cells[x & 7] };

	cells[12] = x;
	throw_if_odd(x);
}

/* In a handler, its loop ends where the exception goes on. GCC puts that in the cold part. */
inlined void repeats(int x)
{
	for (int i = 0; i < 200; i++)
		consume(8);
	sink = x;
}

ON_LEAVING(repeater, repeats);

apart void repeats_host(int x)
{
	repeater outer{ x };
	{
		repeater inner{ x };

		throw_if_odd(x);
	}
	throw_if_odd(x / 2);
}

/* Only an exception ends the loop around it, which is therefore its host's. */
inlined void polls()
{
	throw_if_odd(++cells[15] % 3 == 0);
}

apart void polls_host(int x)
{
	try {
		for (;;)
			polls();
	} catch (int) {
		consume(x);
	}
}

ON_LEAVING(consumer, consume);

inlined void guards(int x)
{
	consumer guard{ x };

	throw_if_odd(x);
}

/* The copy's handler lies behind a call of which DWARF does not say that it never returns. */
apart void guards_host(int x)
{
	if (x == 3) {
		throw_if_odd(cells[x] | 1);
		__builtin_unreachable();
	}
	guards(x);
}

int main()
{
	static void (*const hosts[])(int) = { rethrows_host, widens_host, repeats_host, polls_host,
					      guards_host };

	for (auto host : hosts)
		for (volatile int x = 0; x < 4; x = x + 1)
			try {
				host(x);
			} catch (int) {
			}
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Lines and inlined copies at which a loop starts. The tests name lines by their distance. */
/* flags: -falign-loops=1 */
/* variant clang: clang-19 */
/* variant plain: -O0 */
/* variant long: clang-19 -DLONG */
/* variant module: -c */
#define apart __attribute__((noinline))
#define inlined static inline __attribute__((always_inline))

volatile long sink;
volatile int three = 3;
int cells[32];

apart void consume(long value)
{
	sink = value;
}

apart void count_on(int last)
{
	int round;

	for (round = 0; round < 40; round++)
		consume(round + last);
}

/* No instruction is left for the start of this loop. */
apart void spin(volatile int *left)
{
	*left = 3;
	while (--*left)
		;
}

/* This line comes first in each round, but the loop is not its own. */
apart int search(int wanted)
{
	for (int i = 0; i < three; i++) {
		if (cells[i] == wanted)
			return i;
		consume(i);
	}
	return -1;
}

#define CONSUME_TWICE(value)                                                                       \
	do {                                                                                       \
		consume(value);                                                                    \
		sink = 2;                                                                          \
	} while (0)

/* The compiler repeats the macro in both arms, to spare the second test. */
apart void thread(int choice)
{
	int is_odd = choice & 1;

	if (is_odd)
		consume(1);
	CONSUME_TWICE(choice);
	if (is_odd)
		consume(3);
}

/* Without `extra`, this starts with its loop. With it, a copy shows that the loop is its own. */
inlined void drain(volatile int *left, int extra)
{
	if (extra)
		*left += extra;
	do
		sink = *left;
	while (--*left);
}

inlined void drain_wrapped(volatile int *left, int extra)
{
	drain(left, extra);
}

inlined void lone_drain(volatile int *left)
{
	do
		sink = *left + 1;
	while (--*left);
}

apart void call_drains(volatile int *left)
{
	*left = 4;
	drain_wrapped(left, 0);
	drain_wrapped(left, 2);
	*left = 5;
	lone_drain(left);
}

#ifdef LONG
inlined void buried(void)
{
	consume(9);
}

apart void long_host(void)
{
	__asm__ volatile(".rept 140000; nop; .endr");
	buried();
	consume(10);
}
#endif

int main(void)
{
	for (int round = 0; round < three; round++) {
		volatile int left;

		count_on(round);
		spin(&left);
		search(7);
		thread(round);
		call_drains(&left);
	}
	return 0;
}

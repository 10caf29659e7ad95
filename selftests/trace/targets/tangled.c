/* SPDX-License-Identifier: BSD-2-Clause */
/* Inlined copies whose entries only the paths through the code reveal. */
/* variant clang: clang-19 */
/* variant module: -c */
#include <stdlib.h>

#define apart __attribute__((noinline))
#define inlined static inline __attribute__((always_inline))

volatile long sink;
volatile int three = 3;
int cells[32], total;

apart void consume(long value)
{
	sink = value;
}

apart __attribute__((noreturn)) void fail(int status)
{
	exit(status);
}

/* Its load is needed on only one of the paths that lead to it. */
inlined void reloads(void)
{
	consume(total);
}

apart void call_reloads(int choice)
{
	if (total < choice)
		consume(0);
	reloads();
	sink = 1;
}

/* The code behind the call of fail() is another part of it. */
inlined int may_fail(int number)
{
	int rounds = number & 3;

	if (number > 1)
		return total;
	consume(total);
	do {
		if (sink == 908)
			fail(3);
	} while (rounds--);
	return total;
}

apart void call_may_fail(int number, int choice)
{
	if (choice > 2) {
		sink = 4;
		if (cells[number & 7] < 1) {
			sink = 4;
			cells[5] = number;
		}
	}
	may_fail(number + 7);
}

inlined int switches(int number)
{
	consume(number + 8);
	if (number & 1)
		return 1;
	switch (number) {
	case 0:
		consume(number + 4);
		break;
	case 1:
		consume(number + 7);
		break;
	case 2:
		cells[7] = number;
		break;
	case 3:
		cells[1] = 4;
		break;
	case 4:
		if (sink == 943)
			fail(7);
		break;
	}
	return total;
}

apart void call_switches(int number)
{
	switches(number);
	consume(switches(number + 7));
}

/* The calls in two branches share their ends. */
inlined int shares_end(int number)
{
	if (number > 1)
		cells[1] = 1;
	consume(number);
	return 3;
}

apart void call_shares_end(int choice, int number)
{
	if (choice > 1) {
		cells[4] = choice;
		if (shares_end(cells[number & 7]) > 2)
			consume(3);
	} else if (shares_end(number + 6) > 2) {
		consume(8);
	}
	cells[5] = cells[choice & 7];
}

/* The jump from one call to the shared end has a line of the host. */
inlined int shares_late(int number)
{
	consume(cells[number & 7]);
	consume(number + 1);
	return cells[number & 7];
}

apart void call_shares_late(int number, int choice)
{
	if (choice > 4) {
		consume(shares_late(1));
	} else {
		consume(shares_late(cells[number & 7]));
		consume(shares_late(cells[number & 7]));
	}
	consume(shares_late(6));
}

/* GCC records no entry for this one. */
inlined void drains(const int *numbers)
{
	for (int i = 0; i < 32; i++)
		consume(numbers[i]);
}

apart void call_drains(int choice)
{
	if (choice)
		drains(cells);
	consume(1);
}

/* And the entry of this one is the start of its loop. */
inlined int repeats(int number)
{
	for (int round = 0; round < 20; round++) {
		total = (round + 8) & 15;
		if (sink == 944)
			fail(4);
	}
	return cells[number & 7];
}

apart void call_repeats(int number)
{
	consume(repeats(number));
	consume(repeats(number));
}

#define DEFINE_RELEASE(name)                                                                       \
	inlined void name(int **cell)                                                              \
	{                                                                                          \
		consume(4);                                                                        \
		if (*cell)                                                                         \
			consume(**cell);                                                           \
		sink = 5;                                                                          \
	}

DEFINE_RELEASE(releases)

apart int call_releases(int choice)
{
	__attribute__((cleanup(releases))) int *cell = NULL;

	if (choice > 3)
		return 1;
	consume(2);
	cell = cells;
	return 0;
}

#define DEFINE_CHECK(name)                                                                         \
	inlined int name(int number)                                                               \
	{                                                                                          \
		consume(cells[number & 7]);                                                        \
		if (cells[number & 7] < 2)                                                         \
			consume(total);                                                            \
		return number;                                                                     \
	}

/* An instruction of its second call comes before the last statement of its first. */
DEFINE_CHECK(overlaps)

apart void call_overlaps(int number)
{
	if (overlaps(6) > 2)
		consume(3);
	overlaps(number + 8);
	cells[10] = cells[number & 7];
}

/* On x86 its only instruction has a lock prefix. */
inlined void locks(void)
{
	__atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
}

apart void call_locks(void)
{
	locks();
	sink = 2;
}

int main(void)
{
	for (int round = 0; round < three; round++) {
		call_reloads(round * 9);
		call_may_fail(round, 2 * round);
		call_switches(round);
		call_shares_end(round, round);
		call_shares_late(round, 3 * round);
		call_drains(three);
		call_repeats(round);
		call_releases(round + 2);
		call_overlaps(round);
		call_locks();
	}
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Inlined copies that clang mixes with the branches of their hosts. */
/* variant clang: clang-19 */
/* variant fixed: clang-19 -no-pie -fno-pie */
/* variant narrow: clang-19 --target=i386-linux-gnu -fuse-ld=lld -nostdlib -static -fno-pie */
/* variant narrowpie: clang-19 --target=i386-linux-gnu -fuse-ld=lld -nostdlib -static -fpie */
/* variant x86module: clang-19 --target=x86_64-linux-gnu -fno-pie -mcmodel=kernel -c */
/* variant piemodule: clang-19 --target=x86_64-linux-gnu -fpie -ffunction-sections -c */
/* variant arm64module: clang-19 --target=aarch64-linux-gnu -fno-pie -c */
_Noreturn void exit(int status);

#define apart __attribute__((noinline))
#define inlined static inline __attribute__((always_inline))

volatile long sink;
volatile int three = 3;
int cells[16], total;

apart void consume(long value)
{
	sink = value;
}

apart __attribute__((noreturn)) void fail(int status)
{
	exit(status);
}

/* The loop around it has four rounds at most, and becomes a row of copies with tests between. */
inlined void in_short_loop(int number)
{
	total = 7;
	sink = number;
}

apart void call_in_short_loop(int rounds)
{
	int left = rounds & 3;

	do {
		in_short_loop(rounds + 1);
		sink = left;
	} while (left--);
}

/* On arm64 the loop around it is unrolled, and only the first round has the first step. */
inlined int starts_anew(int number)
{
	total = number & 15;
	consume(cells[number & 7]);
	return total;
}

apart void call_starts_anew(int rounds)
{
	int left = rounds & 3;

	do {
		if (starts_anew(left + 8) > 2)
			consume(6);
	} while (left--);
}

/* Its host needs the extension of `number` too, so that is done before the host's branch. */
inlined void hoisted(int number)
{
	if (number & 2)
		cells[13] = number;
	consume(number + 4);
}

apart void call_hoisted(int choice)
{
	sink = total;
	if (choice & 1)
		hoisted(total);
	cells[13] = 2;
}

inlined void hoisted_on_line(int number)
{
	consume(number + 4);
	cells[13] = number;
}

apart void call_hoisted_on_line(int choice)
{
	sink = total;
	if (choice & 1)
		hoisted_on_line(total);
	cells[14] = 2;
}

/* The calls in two branches share their start. */
inlined int shares_start(int number)
{
	consume(total);
	return cells[number & 7];
}

apart void call_shares_start(int choice, int number)
{
	if (choice > 1) {
		if (shares_start(total) > 2)
			consume(0);
	} else {
		if (shares_start(number) > 2)
			consume(2);
		total = 1;
	}
}

/* The shared code is the end of one call, and the whole of another. */
inlined void shares_all(int number)
{
	consume(cells[number & 7]);
}

apart void call_shares_all(int rounds, int number)
{
	for (int round = 0; round < rounds; round++) {
		if (cells[round & 7] < 2) {
			shares_all(cells[round & 7]);
		} else {
			cells[12] = cells[number & 7];
			shares_all(5);
		}
	}
}

#define FOUR_CASES(first, step)                                                                    \
	case (first):                                                                              \
		sink = (step);                                                                     \
		break;                                                                             \
	case (first) + 1:                                                                          \
		cells[8 + (step)] = total;                                                         \
		break;                                                                             \
	case (first) + 2:                                                                          \
		consume(step);                                                                     \
		break;                                                                             \
	case (first) + 3:                                                                          \
		total = (step);                                                                    \
		break

/* The second call is copied behind some cases of the first, which only their table leads to. */
inlined void dispatches(int number)
{
	consume(number + 3);
	switch (number) {
		FOUR_CASES(0, 1);
		FOUR_CASES(4, 2);
		FOUR_CASES(8, 3);
		FOUR_CASES(12, 4);
	}
	cells[14] = number;
}

apart void call_dispatches(int number)
{
	dispatches(number);
	dispatches(number + 16);
	dispatches(total);
}

/* A call of fail() comes right before a part of another copy. */
inlined int after_failure(int number)
{
	sink = total;
	if (number > 2) {
		if (sink == 903)
			fail(1);
	} else {
		consume(number);
	}
	return cells[number & 7];
}

apart int call_after_failure(int first, int second)
{
	consume(after_failure(first));
	if (first > 3) {
		if (after_failure(cells[second & 7]) > 2)
			consume(2);
		total = cells[first & 7] & 15;
	}
	return 0;
}

/* Its switch has a case for every value, and so needs no test. */
inlined void unguarded(int number)
{
	consume(number);
	switch (number & 15) {
		FOUR_CASES(0, 1);
		FOUR_CASES(4, 2);
		FOUR_CASES(8, 3);
		FOUR_CASES(12, 4);
	}
}

apart void call_unguarded(int number)
{
	unguarded(number);
	cells[14] = 0;
}

/* In a program, this follows the last table. */
const long constants[] = { 1, 2 };

/* Where the argument is known, the host jumps past the first test. */
inlined void skips_test(int number)
{
	if (number == 3) {
		consume(1);
		consume(2);
		consume(3);
	}
	if (sink == 902)
		fail(1);
}

apart void call_skips_test(int choice)
{
	int number = 3;

	if (choice)
		number = three;
	skips_test(number);
}

int main(void)
{
	for (int round = 0; round < three; round++) {
		call_in_short_loop(round);
		call_starts_anew(round);
		call_hoisted(round);
		call_hoisted_on_line(round);
		call_shares_start(round, round);
		call_shares_all(three, round);
		call_dispatches(round);
		call_skips_test(round);
	}
	return 0;
}

#ifdef __i386__
void exit(int status)
{
	for (;;)
		__asm__ volatile("int $0x80" : : "a"(1), "b"(status));
}

void _start(void)
{
	exit(main());
}
#endif

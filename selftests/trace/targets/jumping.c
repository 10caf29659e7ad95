/* SPDX-License-Identifier: BSD-2-Clause */
/* Inlined copies among computed jumps. */
/* flags: clang-19 */
#define apart __attribute__((noinline))
#define inlined static inline __attribute__((always_inline))

volatile long sink;
volatile int three = 3;
int cells[16], total;

apart void consume(long value)
{
	sink = value;
}

/* Its loop ends in the interpreter's jump, which has no line. */
inlined int spins(int number)
{
	int left = number & 3;

	do
		consume(total);
	while (left--);
	return 3;
}

#define NEXT                                                                                       \
	if (step > last)                                                                           \
		return;                                                                            \
	goto *handlers[(step++ + first) & 3]

apart void interpret(int first, int last)
{
	static const void *const handlers[] = { &&nested, &&constant, &&plain, &&other };
	int step = 0;

	NEXT;
nested:
	consume(spins(cells[first & 7]));
	NEXT;
constant:
	spins(3);
	NEXT;
plain:
	spins(last);
	NEXT;
other:
	cells[12] = total;
	NEXT;
}

/* The call is copied behind the label that only the hidden jump leads to. */
inlined void behind_both(int number)
{
	total = number;
}

inlined void behind_one(int number)
{
	consume(number);
}

apart void hide_jump(int choice)
{
	static void *volatile label;

	label = choice & 1 ? &&other : &&one;
	if (choice > 5)
		goto shared;
	goto *label;
one:
	behind_one(choice);
	goto shared;
other:
	sink = 2;
shared:
	behind_both(choice);
}

/* No known path leads to either of its parts, so they could be two calls or one. */
inlined void beyond_paths(int number)
{
	consume(number);
	__asm__ goto("" : : : : more);
	return;
more:
	total = number;
}

apart void hide_path(int number)
{
	__asm__ goto("" : : : : hidden);
	return;
hidden:
	beyond_paths(number);
	consume(0);
}

int main(void)
{
	for (int round = 0; round < three; round++) {
		interpret(round, three + 4);
		hide_jump(round);
	}
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Inlined copies whose first instruction does not run once for each call. */
/* flags: clang */
#define apart __attribute__((noinline))

volatile long sink;
volatile int three = 3, left;

struct large {
	long words[8];
} source, target;

apart void consume(long value)
{
	sink = value;
}

static inline void unrolled(int step)
{
	sink = step;
}

static inline int vectorised(int number)
{
	return number * number + (number >> 3);
}

static inline void spin(void)
{
	do
		sink++;
	while (--left > 0);
}

static inline void threaded(int choice, long value)
{
	if (choice)
		consume(value);
	else
		sink = value;
}

static inline int rotated(volatile int *count)
{
	return *count * *count;
}

static inline void own_loop(int base)
{
	for (int i = 0; i < 4; i++)
		sink = base + i;
}

static inline void long_copy(struct large *to, const struct large *from)
{
	*to = *from;
}

apart void count_up(int count)
{
	for (int i = 0; i < count; i++)
		unrolled(i);
}

apart void store_thrice(long base)
{
	for (int i = 0; i < 3; i++)
		sink = base + i;
}

apart int sum(const int *numbers, int count)
{
	int total = 0;

	for (int i = 0; i < count; i++)
		total += vectorised(numbers[i]);
	return total;
}

apart void wait_for(int count)
{
	left = count;
	spin();
}

apart void choose(int count)
{
	int choice = count > 3;

	if (choice)
		consume(1);
	else
		left = 2;
	threaded(choice, count);
	left = 0;
}

apart void drain(volatile int *count)
{
	while (rotated(count) > 0)
		consume(--*count);
}

int main(void)
{
	count_up(three);
	store_thrice(three);
	sink = sum((const int *)source.words, three);
	wait_for(three);
	wait_for(three);
	choose(three);
	choose(three + 1);
	left = three;
	drain(&left);
	own_loop(three);
	long_copy(&target, &source);
	return 0;
}

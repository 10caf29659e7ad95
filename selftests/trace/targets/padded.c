/* SPDX-License-Identifier: BSD-2-Clause */
/* clang counts the padding before this loop as part of the function that is inlined in it. */
/* flags: clang -fno-unroll-loops -falign-loops=64 */
volatile long sink;

static inline int square(int number)
{
	sink = number;
	return number * number;
}

__attribute__((noinline)) int total(int count)
{
	int sum = 0;

	for (int i = 0; i < count; i++)
		sum += square(i + 10);
	return sum;
}

int main(int argc, char **argv __attribute__((unused)))
{
	return total(3 * argc) != 365;
}

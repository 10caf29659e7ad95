/* SPDX-License-Identifier: BSD-2-Clause */
/* A function whose cold part jumps back to its start, and one that cold code calls by a jump. */
/* variant stripped: -s -rdynamic -Wl,--build-id=none */
/* variant untabled: -fno-asynchronous-unwind-tables -fno-unwind-tables */
/* variant static: -static */
/* flags: -fno-toplevel-reorder */
#define apart __attribute__((noipa))

volatile int sink;

__attribute__((cold, noinline)) static void complain(void)
{
	sink = 0;
}

apart int retries(volatile int *left)
{
	while (*left > 0) {
		if (sink) {
			*left -= 1;
		} else {
			complain();
			*left -= 2;
		}
	}
	return 7;
}

apart int reports(int number)
{
	return sink + number;
}

/* Stripped, it has the place that a cold part of the function above would have. */
__attribute__((cold)) apart static int reports_rarely(int number)
{
	return reports(number + 1);
}

int main(void)
{
	for (volatile int round = 1; round <= 3; round++) {
		volatile int left = 2 * round;

		retries(&left);
		reports_rarely(round);
	}
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Functions whose cold parts jump back to their starts, and one that cold code calls by a jump. */
/* variant stripped: -s -rdynamic -Wl,--build-id=none */
/* variant fixed: -s -rdynamic -Wl,--build-id=none -fno-pie -no-pie */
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

/* Only its table leads to the cold part. At a fixed address, nothing comes before the loop. */
apart int steps(volatile int *left)
{
	for (;;)
		switch ((*left)--) {
		case 0:
			return 7;
		case 1:
			return sink + 1;
		case 2:
			complain();
			break;
		case 3:
			return sink * 3;
		case 4:
			return sink ^ 9;
		case 5:
			return sink - 4;
		default:
			__builtin_unreachable();
		}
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
		left = 2;
		steps(&left);
		reports_rarely(round);
	}
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Arguments that only a frame holds in a form that a probe can read. */
/* variant plain: -O0 -fstack-protector-all */
/* variant plainclang: clang -O0 */

struct point {
	double x, y;
};

__attribute__((noinline)) int scale(double base, int times, float extra, struct point at, int last)
{
	base = base * times + extra + at.y;
	return (int)base + last;
}

/* Its first statement runs three times in one call. */
__attribute__((noinline, no_stack_protector)) int halve(double rest)
{
	do
		rest /= 2;
	while (rest > 1);
	return (int)rest;
}

int main(void)
{
	volatile int count = 1;

	return scale(1.5 * count, 4, -0.25f, (struct point){ 1, 2.5 }, -8) + halve(8 * count) - 1;
}

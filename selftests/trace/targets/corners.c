/* SPDX-License-Identifier: BSD-2-Clause */
/* Code in which a probe could go wrong in silence. */
/* variant plain: -O0 */
/* variant clang: clang */
/* variant clangplain: clang -O0 */
/* variant clang14: clang-14 */
#include <unistd.h>

#define apart __attribute__((noinline))

volatile long sink;
volatile int one = 1;

apart long first_twin(long left, long right)
{
	sink = left * 3 + right;
	return sink + left * right;
}

apart long second_twin(long top, long bottom)
{
	sink = top * 3 + bottom;
	return sink + top * bottom;
}

static apart int settle(int code)
{
	sink = code;
	return 0;
}

apart int both(int a, int b)
{
	for (int i = 0; i < one; i++)
		sink = i;
	if (a > one && b > one && a != b)
		return 1;
	return 0;
}

struct padded {
	long number __attribute__((aligned(16)));
};

/* The padding takes no register. */
apart long after_padding(struct padded padded, long last)
{
	return sink = padded.number - last;
}

/* Each starts with an instruction that the kernel refuses, or misreads as a jump. */
#ifdef __x86_64__
__asm__(".text\n"
	".type locked, @function; locked: lock incq (%rdi); ret\n"
	".type vector_load, @function; vector_load: vmovdqu (%rdi), %ymm0; ret\n"
	".type vector_store, @function; vector_store: vmovdqu %ymm0, (%rdi); ret\n"
	".type vector_add, @function; vector_add: vaddpd %ymm0, %ymm0, %ymm0; ret\n");
#endif

int main(int argc, char **argv __attribute__((unused)))
{
	if (argc > 1)
		return pause();
	sink = first_twin(one, 2 * one) + second_twin(3 * one, 4 * one);
	sink = settle(one) + both(2 * one, 3 * one);
	return 0;
}

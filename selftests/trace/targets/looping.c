/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Functions whose first instruction starts a loop. Compilers make such code only now and then, so
 * it is written in assembly language. Each counts its argument down to 0, and returns 7.
 */
#if defined(__x86_64__)
#define DECREMENT "dec %rdi"
#define IF_ODD "test $1, %dil; jnz"
#define IF_MORE "test %rdi, %rdi; jnz"
#define IF_DONE "test %rdi, %rdi; jz"
#define ALWAYS "jmp"
#define RETURN "mov $7, %eax; ret"
#elif defined(__aarch64__)
#define DECREMENT "sub x0, x0, 1"
#define IF_ODD "tbnz x0, 0,"
#define IF_MORE "cbnz x0,"
#define IF_DONE "cbz x0,"
#define ALWAYS "b"
#define RETURN "mov x0, 7; ret"
#endif

#ifdef RETURN
#define FUNCTION(name, body)                                                                       \
	long name(long rounds);                                                                    \
	__asm__(".text; .balign 16; .type " #name ", %function\n" #name ":\n1: " DECREMENT         \
		"\n" body "\n2: " RETURN "\n.size " #name ", . - " #name)
#else
#define FUNCTION(name, body)                                                                       \
	static long name(long rounds)                                                              \
	{                                                                                          \
		return 7;                                                                          \
	}
#endif

FUNCTION(by_branch, IF_MORE " 1b");
FUNCTION(by_jump, IF_DONE " 2f\n" ALWAYS " 1b");
FUNCTION(by_two, IF_ODD " 1b\n" IF_MORE " 1b");

int main(void)
{
	/* The calls come from one place, so a mark that one left behind would hide the next. */
	for (volatile long rounds = 1; rounds <= 3; rounds++) {
		by_branch(rounds);
		by_jump(rounds);
		by_two(rounds + 2);
	}
	return 0;
}

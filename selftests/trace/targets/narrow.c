/* SPDX-License-Identifier: BSD-2-Clause */
/* A 32-bit x86 program that needs no C library. rules.mk builds it with GCC too. */
/* variant clang: clang --target=i386-linux-gnu -fuse-ld=lld -nostdlib -static */
/* variant plainclang: clang --target=i386-linux-gnu -fuse-ld=lld -nostdlib -static -O0 */
/* variant bare: clang --target=i386-linux-gnu -fuse-ld=lld -nostdlib -static -g0 */

#ifdef __clang__
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif

#ifdef WITH_USDT
#include <sys/sdt.h>
#else
#define STAP_PROBE2(provider, name, first, second)
#endif

struct node {
	struct node *next;
	const char *name;
	int value;
};

volatile int sink;

KEEP long long mix(int a, long long wide, double rate, struct node *list, const char **words)
{
	STAP_PROBE2(narrow, mix, a, list->value);
	sink = (int)rate;
	__asm__ volatile("" : : "r"(list), "r"(words) : "memory");
	return a + wide + list->next->value;
}

KEEP struct node make(int value)
{
	return (struct node){ .value = sink = value };
}

/* GCC passes this argument in a register. */
static __attribute__((noinline)) int local(int k)
{
	return sink = -k;
}

int main(void)
{
	/* On the stack, since an old kernel cannot read a page that the program has not touched. */
	char name[] = "last", two[] = "two";
	struct node last = { 0, name, 30 }, first = { &last, name, 1 };
	const char *words[] = { name, two, 0 };

	sink = (int)mix(-21, 1LL << 40, 2.5, &first, words);
	sink = make(7).value;
	return local(sink) + 7;
}

#ifdef __i386__
void _start(void)
{
	__asm__ volatile("int $0x80" : : "a"(1), "b"(main()));
}
#endif

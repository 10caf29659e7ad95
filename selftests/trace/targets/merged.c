/* SPDX-License-Identifier: BSD-2-Clause */
/* Functions with identical code. The file is also compiled as C++, which gives a second unit. */
/* flags: -x c++ selftests/trace/targets/merged.c */
/* variant apart: -fno-ipa-icf */
/* variant gold: -fno-ipa-icf -ffunction-sections -fuse-ld=gold -Wl,--icf=all */
/* variant lld: clang -ffunction-sections -fuse-ld=lld -Wl,--icf=all */
#include <stdio.h>

#define apart __attribute__((noinline))

/* Too long to be inlined. */
#define REPORT(text, n)                                                                            \
	for (int i = 0; i < (n); i++) {                                                            \
		printf(text " %d %d\n", n, i);                                                     \
		printf("%d %d " text "\n", n, sink);                                               \
		printf("%d " text " %d\n", sink, i);                                               \
	}

#ifdef __cplusplus
extern "C" volatile int sink;

static apart void far_twin(volatile int *p)
{
	*p *= 5;
}

static apart void shown(int *p)
{
	sink = *p + 7;
}

static apart void shown(unsigned int *p)
{
	sink = (int)(*p + 7);
}

extern "C" void other_unit(int n)
{
	far_twin(&n);
	shown(&n);
	shown((unsigned int *)&n);
}
#else
volatile int sink;

void other_unit(int n);

static apart void near_twin(volatile int *p)
{
	*p *= 5;
}

static apart void static_one(int n)
{
	sink = n * 3;
}

static apart void static_two(int n)
{
	sink = n * 3;
}

void public_one(int n)
{
	REPORT("public", n)
}

void public_two(int n){ REPORT("public", n) }

apart void original(int n)
{
	sink = n * 9;
}

void nickname(int n) __attribute__((alias("original")));

/* GCC makes the second of these a copy of the first, which looks like a twin of original(). */
void relay_one(int n)
{
	original(n);
}

void relay_two(int n)
{
	original(n);
}

void (*volatile pointer)(int) = public_two;

int main(int argc, char **argv __attribute__((unused)))
{
	other_unit(argc);
	static_one(argc);
	static_two(argc);
	static_two(argc + 1);
	public_one(argc - 1);
	public_two(argc - 1);
	pointer(argc - 1);
	nickname(argc);
	near_twin(&argc);
	return 0;
}
#endif

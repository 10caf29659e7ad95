/* SPDX-License-Identifier: BSD-2-Clause */
/* Functions that end their calls in every way that a compiler has. */
/* variant small: clang -Os */
/* variant stripped: -s -rdynamic -Wl,--build-id=none */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __clang__
#define apart __attribute__((noinline))
#else
#define apart __attribute__((noipa))
#endif

volatile int sink;

apart int descend(int levels)
{
	return sink = levels > 1 ? descend(levels - 1) + 1 : 1;
}

apart int last(int number)
{
	return sink = 10 * number;
}

static apart int middle(int number)
{
	return last(number + 1);
}

/* Returns by itself, or through two others. */
apart int first(int number)
{
	return number < 0 ? -1 : middle(number);
}

apart int sibling(int number)
{
	return last(number + 2);
}

apart int imported(int number)
{
	return number ? getsid(-number) : 7;
}

apart void *zero(void *block, size_t size)
{
	return memset(block, 0, size);
}

int (*volatile pointer)(int) = last;

/* Has a jump through a table, which is no exit, and one through a pointer, which is. */
apart int dispatch(int choice)
{
	switch (choice) {
	case 0:
		return sink = 11;
	case 1:
		return sink += 2;
	case 2:
		return sink *= 3;
	case 3:
		return sink -= 4;
	case 4:
		return sink ^= 5;
	case 5:
		return pointer(choice);
	default:
		return -1;
	}
}

__attribute__((cold)) apart void complain(void)
{
	sink = -1;
}

apart int rarely(int number)
{
	if (number == 13) {
		complain();
		return sink - 12;
	}
	return last(number) + 1;
}

apart void endless(void)
{
	exit(0);
}

int main(int argc, char **argv __attribute__((unused)))
{
	sink = descend(200 * argc);
	sink = first(-argc);
	sink = first(argc);
	sink = last(5 * argc);
	sink = sibling(argc);
	sink = imported(argc - 1);
	sink = imported(argc);
	for (int choice = 0; choice < 6 * argc; choice++)
		sink = dispatch(choice);
	sink = rarely(argc);
	sink = rarely(13 * argc);
	endless();
}

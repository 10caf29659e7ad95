/* SPDX-License-Identifier: BSD-2-Clause */
/* Indirect jumps, of which some end a call and some lead to its cold part. */
/* flags: -Wno-dangling-pointer */
/* variant stripped: -s -rdynamic -Wl,--build-id=none */
/* variant gold: -s -rdynamic -Wl,--build-id=none -ffunction-sections -fuse-ld=gold */
/* variant untabled: -fno-asynchronous-unwind-tables -fno-unwind-tables */
/* variant static: -static */
#define apart __attribute__((noipa))

volatile int sink;

__attribute__((cold)) apart int complain(int number)
{
	return sink = number;
}

/* Only its table leads to the cold cases. */
#define CHOOSE(choice)                                                                             \
	switch (choice) {                                                                          \
	case 0:                                                                                    \
		return sink = 10;                                                                  \
	case 1:                                                                                    \
		return sink += 10;                                                                 \
	case 2:                                                                                    \
		complain(0);                                                                       \
		return sink = 30;                                                                  \
	case 3:                                                                                    \
		return sink ^= 54;                                                                 \
	case 4:                                                                                    \
		return complain(50);                                                               \
	case 5:                                                                                    \
		return sink = sink * 2 - 40;                                                       \
	default:                                                                                   \
		__builtin_unreachable();                                                           \
	}

apart int same(int number)
{
	return number;
}

apart int framed(int choice){ CHOOSE(same(choice)) }

apart int frameless(int choice)
{
	CHOOSE(choice)
}

#define GO_THROUGH(pointer, choice)                                                                \
	(pointer) = (choice) ? &&second : &&first;                                                 \
	__asm__ volatile("" ::: "memory");                                                         \
	goto *(pointer);                                                                           \
	first:                                                                                     \
	return sink = 1;                                                                           \
	second:                                                                                    \
	return ++sink

void *label;
_Thread_local void *own_label;

apart int to_label(int choice)
{
	GO_THROUGH(label, choice);
}

apart int to_own_label(int choice)
{
	GO_THROUGH(own_label, choice);
}

int (*hook)(int);
_Thread_local int (*own_hook)(int);

apart int to_hook(int number)
{
	return hook(number + 1);
}

apart int to_own_hook(int number)
{
	return own_hook(number + 1);
}

apart int again(int rounds)
{
	return rounds ? hook(rounds - 1) : 7;
}

#ifdef __x86_64__
/* As with -fcf-protection, where a pointer with the attribute nocf_check gives the second. */
__attribute__((naked)) void marked_switch(void)
{
	__asm__("lea 1f(%rip), %rax; notrack jmp *%rax; 1: ret");
}

__asm__(".text; .type marked_call, @function; marked_call:"
	"test %edi, %edi; jz 1f; notrack jmp *%rsi; 1: ret; .size marked_call, . - marked_call");
#endif

int main(void)
{
	for (int choice = 0; choice < 6; choice++)
		framed(choice);
	for (int choice = 0; choice < 6; choice++)
		frameless(choice);
	to_label(0);
	to_label(1);
	hook = same;
	to_hook(1);
	hook = again;
	again(2);
}

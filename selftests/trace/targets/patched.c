/* SPDX-License-Identifier: BSD-2-Clause */
/* Stands in for a kernel or a module whose inlined copies start with a jump that it patches. */
/* flags: clang-19 -fno-pie -c */
/* variant x86: --target=x86_64-linux-gnu */
/* variant arm64: --target=aarch64-linux-gnu */
#define inlined static inline __attribute__((always_inline))

#ifdef __x86_64__
#define NOP ".byte 0x0f, 0x1f, 0x44, 0, 0"
#define JUMP "jmp %l[other]"
#else
#define NOP "nop"
#define JUMP "b %l[other]"
#endif

#define KEY(code)                                                                                  \
	"1: " code "\n.pushsection __jump_table, \"aw\"\n.balign 8\n"                              \
	".long 1b - ., %l[other] - .\n.quad 0\n.popsection"

#define FEATURE(code, replacement)                                                                 \
	"1: " code "\n.subsection 1\n2: " replacement "\n3: .previous\n"                           \
	".pushsection .altinstructions, \"a\"\n.long 1b - ., 2b - .\n.byte 0, 0, 4, 3b - 2b\n"     \
	".popsection"

volatile long sink;

__attribute__((noinline)) void consume(long value)
{
	sink = value;
}

/* The symbol shows where the copy of NAME starts. */
#define PATCHED(name, code)                                                                        \
	inlined void name(int number)                                                              \
	{                                                                                          \
		__asm__ goto("start_of_" #name ": " code : : : : other);                           \
		consume(number);                                                                   \
		return;                                                                            \
	other:                                                                                     \
		consume(number + 1);                                                               \
		consume(2);                                                                        \
	}                                                                                          \
                                                                                                   \
	void call_##name(int number)                                                               \
	{                                                                                          \
		name(number);                                                                      \
		consume(0);                                                                        \
	}

PATCHED(key_off, KEY(NOP))
PATCHED(key_on, KEY(JUMP))
PATCHED(key_unlisted, NOP)
#ifdef __aarch64__
PATCHED(feature_unlikely, FEATURE(NOP, JUMP))
PATCHED(feature_likely, FEATURE(JUMP, ""))
#endif

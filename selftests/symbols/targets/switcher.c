/* SPDX-License-Identifier: BSD-2-Clause */
/* A switch in a loop, so that the address of its table is loaded long before the jump. */
/* flags: -nostdlib -Wl,-e,switcher */
/* variant fixed: -fno-pie -no-pie */
/* variant clang: clang-19 */
/* variant arm64: clang --target=aarch64-linux-gnu -fuse-ld=lld -fpie -pie */
/* variant x86: clang --target=x86_64-linux-gnu -fuse-ld=lld -fpie -pie */
/* variant i386: clang --target=i386-linux-gnu -fuse-ld=lld -fno-pie -static */
/* variant i386pie: clang --target=i386-linux-gnu -fuse-ld=lld -fpie -pie */
volatile int cells[16], rounds;

/* The empty assembly keeps the cases from being merged. */
#define CASE(number)                                                                               \
	case number:                                                                               \
		cells[number] = 1;                                                                 \
		__asm__ volatile("" : : "i"(number));                                              \
		break
#define FOUR_CASES(first)                                                                          \
	CASE(first);                                                                               \
	CASE((first) + 1);                                                                         \
	CASE((first) + 2);                                                                         \
	CASE((first) + 3)

void switcher(void)
{
	while (rounds--)
		switch (cells[0]) {
			FOUR_CASES(0);
			FOUR_CASES(4);
			FOUR_CASES(8);
			FOUR_CASES(12);
		}
}

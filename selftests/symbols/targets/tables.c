/* SPDX-License-Identifier: BSD-2-Clause */
/* Switches of three cases, in forms that a compiler cannot be asked for. */
/* flags: clang -fuse-ld=lld -nostdlib -static -Wl,-e,0 */
/* variant arm64: --target=aarch64-linux-gnu */
/* variant x86: --target=x86_64-linux-gnu */
/* variant i386: --target=i386-linux-gnu */

/* The label 9 is the table, and 1 to 3 are its cases. */
#define SWITCH(name, code, entries)                                                                \
	__asm__(".text\n.type " #name ", %function\n" #name ":\n" code                             \
		"\n1: ret\n2: ret\n3: ret\n"                                                       \
		".size " #name ", . - " #name "\n.section .rodata\n9: " entries "\n.text")

#ifdef __aarch64__
#define JUMP                                                                                       \
	"adrp x2, 9f\nadd x2, x2, :lo12:9f\nldrb w0, [x2, x0]\nadr x1, 1f\nadd x0, x1, x0, lsl 2\nbr x0"

SWITCH(guard_jumps, "cmp w0, 2\nb.ls 4f\nret\n4: " JUMP, ".byte 0, 1, 2");
SWITCH(other_test, "cmp x3, 0\ncmp x3, x4\nb.hi 1f\n" JUMP, ".byte 0, 1, 2");
#elif defined(__x86_64__)
SWITCH(guard_jumps, "cmp $2, %edi\njbe 4f\nret\n4: jmp *9f(,%rdi,8)", ".quad 1b, 2b, 3b");
#elif defined(__i386__)
SWITCH(adds_entry,
       "add $_GLOBAL_OFFSET_TABLE_, %ebx\ncmp $2, %eax\nja 1f\nmov %ebx, %ecx\n"
       "add 9f@GOTOFF(%ebx,%eax,4), %ecx\njmp *%ecx",
       ".long 1b@GOTOFF, 2b@GOTOFF, 3b@GOTOFF");
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/* A library that is never run. Each function's body is its own label, to be found at its offset. */
/* flags: -nostdlib -Wl,-Ttext-segment=0x200000 */
/* flags: -Wl,--version-script=selftests/elf/targets/marked.map */
/* variant other: -DOTHER_BUILD */
/* variant anonymous: -Wl,--build-id=none */

#define SYMBOL(binding, name, type)                                                                \
	__asm__(".text; " binding " " name "; .type " name ", %" type "; " name ": .asciz \"" name \
		"\"; .size " name ", . - " name)
#define GLOBAL(name) SYMBOL(".globl", name, "function")
#define LOCAL(name) SYMBOL(".local", name, "function")

GLOBAL("exported");
__asm__(".globl exported_alias; .type exported_alias, %function; exported_alias = exported");
GLOBAL("exported_too");
GLOBAL("_ZN5shape4areaEv");
LOCAL("private");
LOCAL("reduced.isra.0");
SYMBOL(".globl", "chooser", "gnu_indirect_function");
SYMBOL(".globl", "table", "object");

GLOBAL("evolved_1");
GLOBAL("evolved_2");
__asm__(".symver evolved_1, evolved@V1; .symver evolved_2, evolved@@V2");

__asm__(".data; .dc.a imported");

#ifdef OTHER_BUILD
LOCAL("addition");
#endif

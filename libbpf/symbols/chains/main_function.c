/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * glibc's _start passes the address of main() to __libc_start_main(). This file recognises the
 * instructions that load that argument.
 */
#include "symbols/chains/main_function.h"

#include "elf/unwind_entries.h"

enum { START_SIZE = 64 };

/*
 * _start begins by clearing the frame pointer, and later has "lea main(%rip), %rdi" or "mov $main,
 * %rdi".
 */
static uint64_t x86_main(struct cursor code, uint64_t entry)
{
	static const uint8_t opening[] = { 0x31, 0xed, 0x49, 0x89, 0xd1 };
	static const uint8_t relative[] = { 0x48, 0x8d, 0x3d }, absolute[] = { 0x48, 0xc7, 0xc7 };
	const uint8_t *found = memmem(code.at, code.left, relative, sizeof(relative));
	bool is_relative = found;
	size_t size = code.left;
	int32_t operand;

	found = found ?: memmem(code.at, code.left, absolute, sizeof(absolute));
	if (!found || !memmem(code.at, found - code.at, opening, sizeof(opening)))
		return 0;
	cursor_take(&code, found - code.at + sizeof(relative));
	operand = (int32_t)cursor_u32(&code);
	return (is_relative ? entry + size - code.left : 0) + operand;
}

/* "adrp x0, PAGE", and then "ldr x0, [x0, #OFFSET]" from the global offset table. */
static uint64_t arm64_main(const struct binary *binary, struct cursor code, uint64_t entry)
{
	for (uint64_t at = entry; code.left; at += sizeof(uint32_t)) {
		uint32_t first = cursor_u32(&code), second;
		struct cursor rest = code;
		int64_t pages;

		second = cursor_u32(&rest);
		if ((first & 0x9f00001f) != 0x90000000 || (second & 0xffc003ff) != 0xf9400000)
			continue;
		pages = (int32_t)((first >> 5 << 2 | (first >> 29 & 3)) << 11) >> 11;
		rest = binary_bytes_at(binary,
				       (at & ~UINT64_C(0xfff)) + pages * 4096 +
					       (second >> 10 & 0xfff) * sizeof(uint64_t),
				       sizeof(uint64_t));
		return cursor_u64(&rest);
	}
	return 0;
}

const char *startup_function_at(const struct binary *binary, uint64_t address, uint64_t *start)
{
	uint64_t entry = binary->elf.header.e_entry, main_address = 0;
	struct code_range opening, function;
	struct cursor code;

	if (!entry || !binary_unwind_range(binary, entry, &opening) || opening.start != entry ||
	    opening.size > START_SIZE || !binary_unwind_range(binary, address, &function))
		return NULL;
	code = binary_bytes_at(binary, entry, opening.size);
	if (code.left && binary->elf.header.e_machine == EM_X86_64)
		main_address = x86_main(code, entry);
	else if (binary->elf.header.e_machine == EM_AARCH64)
		main_address = arm64_main(binary, code, entry);
	*start = function.start;
	if (!main_address)
		return NULL;
	return function.start == entry ? "_start" : function.start == main_address ? "main" : NULL;
}

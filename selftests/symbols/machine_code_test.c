/* SPDX-License-Identifier: BSD-2-Clause */
/* Decoding machine code, compared with objdump, and which instructions the kernel can step over. */
#include "base/scope.h"
#include "elf/functions.h"
#include "elf/unwind_entries.h"
#include "harness/test.h"
#include "symbols/machine_code.h"
#include "symbols/machine_others.h"

static struct instruction decoded(const struct instruction_set *set, const void *bytes, size_t size)
{
	auto_vector instruction_list list = {};
	DIAG(diag);

	ck_assert_int_eq(set->decode(cursor_over(bytes, size, false), 0x1000, true, &list, &diag),
			 1);
	ck_assert_uint_eq(list.count, 1);
	return list.items[0];
}

static struct instruction arm64(uint32_t word)
{
	word = htole32(word);
	return decoded(&arm64_instructions, &word, sizeof(word));
}

#define x86(text) decoded(&x86_instructions, text, sizeof(text) - 1)

TEST(test_arm64_jumps_have_their_targets)
{
	ck_assert_uint_eq(arm64(0x17ffffff).target, 0xffc); /* b .-4 */
	ck_assert_uint_eq(arm64(0x54000041).target, 0x1008); /* b.ne .+8 */
	ck_assert_uint_eq(arm64(0xb4ffffc0).target, 0xff8); /* cbz x0, .-8 */
	ck_assert_uint_eq(arm64(0x37f80060).target, 0x100c); /* tbnz w0, 31, .+12 */
	ck_assert_int_eq(arm64(0xd65f03c0).flow, FLOW_RETURN);
	ck_assert_int_eq(arm64(0xd63f0020).flow, FLOW_CALL);
	ck_assert_int_eq(arm64(0xd61f0200).pointer.base->dwarf, 16); /* br x16 */
}

TEST(test_a_trap_is_known)
{
	ck_assert(x86("\x0f\x0b").is_trap);
	ck_assert(arm64(0xd4200020).is_trap);
	ck_assert(!x86("\x0f\x05").is_trap); /* syscall */
	ck_assert(!arm64(0xd4000001).is_trap); /* svc */
}

TEST(test_the_distance_to_a_page_is_no_part_of_the_operation)
{
	ck_assert_uint_eq(arm64(0x90000008).operation, arm64(0xf0ffffe8).operation); /* adrp */
	ck_assert_uint_ne(arm64(0x90000008).operation, arm64(0x10000008).operation); /* and adr */
}

#define padding(set, text) (set).padding_size(cursor_over(text, sizeof(text) - 1, false))

TEST(test_32_bit_code_has_padding_of_its_own)
{
	ck_assert_uint_eq(padding(i386_instructions, "\x8d\x76\0"), 3);
	ck_assert_uint_eq(padding(i386_instructions, "\x2e\x8d\x74\x26\0"), 5);
	ck_assert_uint_eq(padding(i386_instructions, "\x8d\xbc\x27\0\0\0\0"), 7);
	ck_assert_uint_eq(padding(i386_instructions, "\x89\xf6"), 2);
	ck_assert_uint_eq(padding(i386_instructions, "\x66\x90"), 2);
	ck_assert_uint_eq(padding(i386_instructions, "\x8d\x76\x01"), 0); /* it adds 1 */
	ck_assert_uint_eq(padding(i386_instructions, "\x8d\x74\x06\0"), 0); /* it adds eax */
	ck_assert_uint_eq(padding(i386_instructions, "\x89\x36"), 0); /* it stores */
	ck_assert_uint_eq(padding(x86_instructions, "\x89\xf6"), 0); /* it clears the upper half */
}

struct foreign_jump {
	uint16_t machine;
	char bytes[8];
	int32_t distance;
};

static bool may_jump_by(const struct foreign_jump *jump, int32_t distance)
{
	bool is_swapped = (jump->machine == EM_S390) != HOST_IS_BIG_ENDIAN;

	return other_code_may_jump_to(
		jump->machine, cursor_over(jump->bytes, sizeof(jump->bytes), is_swapped), distance);
}

TEST(test_the_jumps_of_other_machines_have_their_targets)
{
	static const struct foreign_jump jumps[] = {
		{ EM_ARM, "\xc9\xfe\xff\x1a", -1236 }, /* bne */
		{ EM_LOONGARCH, "\xfb\x7f\x29\x51", -1234564 }, /* b */
		{ EM_LOONGARCH, "\x9d\x9c\xca\x44", -734564 }, /* bnez */
		{ EM_LOONGARCH, "\x85\x2c\xfb\x5f", -1236 }, /* bne */
		{ EM_LOONGARCH, "\x85\xd4\x04\x68", 1236 }, /* bltu */
		{ EM_PPC64, "\x7c\x29\xed\x4b", -1234564 }, /* b */
		{ EM_PPC64, "\x2c\xfb\x00\x42", -1236 }, /* bdnz */
		{ EM_RISCV, "\x6f\xc0\xb4\xa9", -734566 }, /* j */
		{ EM_RISCV, "\x63\x65\xb5\xcc", -2870 }, /* bltu */
		{ EM_RISCV, "\x2d\xb6", -1238 }, /* c.j */
		{ EM_RISCV, "\xad\xa6", 874 }, /* c.j */
		{ EM_RISCV, "\x29\xf5", -182 }, /* c.bnez */
		{ EM_RISCV, "\x79\xc9", 214 }, /* c.beqz */
		{ EM_S390, "\xa7\x74\xfd\x95", -1238 }, /* jne */
		{ EM_S390, "\xa7\x17\xfd\x95", -1238 }, /* brctg */
		{ EM_S390, "\x85\x12\xfd\x95", -1238 }, /* brxle */
		{ EM_S390, "\xec\x16\xfd\x95\x03\x7c", -1238 }, /* cgijne */
		{ EM_S390, "\xc0\xf4\xff\xf6\x94\xbd", -1234566 }, /* jg */
		{ EM_S390, "\xcc\x16\xff\xf6\x94\xbd", -1234566 }, /* brcth */
	};

	for (size_t i = 0; i < ARRAY_SIZE(jumps); i++) {
		ck_assert_msg(may_jump_by(&jumps[i], jumps[i].distance), "row %zu", i);
		ck_assert_msg(!may_jump_by(&jumps[i], jumps[i].distance + 4), "row %zu", i);
	}
}

TEST(test_the_calls_of_other_machines_are_no_jumps)
{
	static const struct foreign_jump calls[] = {
		{ EM_ARM, "\xc9\xfe\xff\xeb", -1236 }, /* bl */
		{ EM_LOONGARCH, "\xff\x2f\xfb\x57", -1236 }, /* bl */
		{ EM_PPC64, "\x2d\xfb\xff\x4b", -1236 }, /* bl */
		{ EM_RISCV, "\xef\xf0\xdf\xb2", -1236 }, /* jal */
		{ EM_S390, "\xc0\xe5\xff\xff\xfd\x96", -1236 }, /* brasl */
	};

	for (size_t i = 0; i < ARRAY_SIZE(calls); i++)
		ck_assert_msg(!may_jump_by(&calls[i], calls[i].distance), "row %zu", i);
}

TEST(test_an_unknown_machine_may_jump_anywhere)
{
	ck_assert(may_jump_by(&(struct foreign_jump){ .machine = EM_SPARCV9 }, 0));
}

static bool is_refused_on_arm64(uint32_t word)
{
	word = htole32(word);
	return arm64_instructions.obstacle(cursor_over(&word, sizeof(word), false), true);
}

TEST(test_what_arm64_cannot_step_over_is_known)
{
	/* svc, ldxr, stxr, ldr of a literal, autiasp, retaa, yield */
	static const uint32_t refused[] = { 0xd4000001, 0xc85f7c20, 0xc8027c20, 0x58000040,
					    0xd50323bf, 0xd65f0bff, 0xd503203f };
	/* nop, paciasp, bti c, ret, stp, ldar, mrs from tpidr_el0 */
	static const uint32_t allowed[] = { 0xd503201f, 0xd503233f, 0xd503245f, 0xd65f03c0,
					    0xa9bf7bfd, 0xc8dffc20, 0xd53bd040 };

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++) {
		ck_assert_msg(is_refused_on_arm64(refused[i]), "%x", refused[i]);
		ck_assert_msg(!is_refused_on_arm64(allowed[i]), "%x", allowed[i]);
	}
}

TEST(test_x86_jumps_say_where_they_go)
{
	struct instruction table = x86("\xff\x64\xcb\xf0"); /* jmp *-16(%rbx,%rcx,8) */

	ck_assert(table.flow == FLOW_COMPUTED && table.pointer.in_memory);
	ck_assert_int_eq(table.pointer.base->dwarf, 3);
	ck_assert_int_eq(table.pointer.index->dwarf, 2);
	ck_assert_int_eq(table.pointer.scale, 8);
	ck_assert_int_eq(table.pointer.displacement, -16);
	ck_assert_int_eq(x86("\x3e\xff\xe0").flow, FLOW_SWITCH);
	ck_assert_int_eq(x86("\xf2\xff\x25\x10\0\0\0").flow, FLOW_IMPORTED);
	ck_assert_int_eq(x86("\xf3\xc3").flow, FLOW_RETURN);
	ck_assert_int_eq(x86("\x75\x10").flow, FLOW_BRANCH);
	ck_assert_uint_eq(x86("\xeb\xfe").target, 0x1000);
}

struct census {
	struct binary binary;
	size_t functions, undecoded;
	instruction_list code;
	const char
		*starts; /* one byte for each address: whether objdump has an instruction there */
};

static int check_function(const struct binary_function *function, void *context)
{
	struct census *census = context;
	struct code_range range;
	DIAG(diag);

	if (function->indirect || !binary_unwind_range(&census->binary, function->address, &range))
		return 0;
	census->functions++;
	census->undecoded += code_decode(&census->binary, range, &census->code, &diag) != 1;
	vector_for_each(instruction, &census->code)
		ck_assert_msg(census->starts[instruction->address], "%s at %#lx", function->name,
			      (unsigned long)instruction->address);
	return 0;
}

TEST(test_the_c_librarys_instructions_start_where_objdump_has_them)
{
	const char *path = shell("printf %%s $(gcc -print-file-name=libc.so.6)");
	char *listing =
		(char *)shell("objdump -d --no-show-raw-insn %s | grep -oE '^ +[0-9a-f]+:'", path);
	struct census census = {};
	char *starts;
	DIAG(diag);

	ck_assert_int_eq(binary_open(&census.binary, path, &diag), 0);
	census.starts = starts = keep_until_end(calloc(1, census.binary.elf.image_size));
	while (*listing) {
		starts[strtoul(listing, &listing, 16)] = true;
		listing += strlen(":\n");
	}
	ck_assert_int_eq(binary_for_each_function(&census.binary, SYMBOLS_DYNAMIC, check_function,
						  &census, &diag),
			 0);
	ck_assert_uint_gt(census.functions, 2000);
	ck_assert_uint_eq(census.undecoded, 0);
	vector_free(&census.code);
	binary_close(&census.binary);
}

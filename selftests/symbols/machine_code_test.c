/* SPDX-License-Identifier: BSD-2-Clause */
/* Decoding machine code, compared with objdump, and which instructions the kernel can step over. */
#include "base/scope.h"
#include "elf/functions.h"
#include "harness/test.h"
#include "symbols/machine_code.h"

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

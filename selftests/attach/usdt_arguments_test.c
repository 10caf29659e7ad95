/* SPDX-License-Identifier: BSD-2-Clause */
/* The operands of USDT notes on each architecture, and their layout in the map of specs. */
#include <elf.h>

#include "attach/usdt_arguments.h"
#include "attach/usdt_specs.h"
#include "harness/test.h"

static struct usdt_arguments arguments;
static struct diag diag;

static int parse(uint16_t machine, const char *text)
{
	bool is_64_bit = machine != EM_386 && machine != EM_ARM;

	return usdt_parse_arguments(text, architecture_of_elf(machine, is_64_bit), &arguments,
				    &diag);
}

/* Registers show as "r" and their offset in struct pt_regs. */
static const char *meaning(uint16_t machine, const char *text)
{
	const char *all = "";

	ck_assert_msg(parse(machine, text) == 0, "%s", text_of(&diag));
	for (size_t i = 0; i < arguments.count; i++) {
		const struct usdt_argument *it = &arguments.items[i];
		long long value = (long long)it->value;
		const char *forms[] = {
			[USDT_CONSTANT] = formatted("%lld", value),
			[USDT_REGISTER] = formatted("r%u", it->base),
			[USDT_MEMORY] = formatted("[r%u%+lld]", it->base, value),
			[USDT_INDEXED] = formatted("[r%u+r%u<<%u%+lld]", it->base, it->index,
						   it->scale_shift, value),
		};

		const char *form = it->obstacle ? "?" : forms[it->operand];

		if (it->symbol)
			form = formatted("%.*s%s", (int)it->symbol_length, it->symbol, form);
		all = formatted("%s%s%c%u:%s", all, i ? " " : "",
				it->is_float ? 'f' : "us"[it->is_signed], it -> size, form);
	}
	return all;
}

TEST(test_x86_operands)
{
	assert_text(meaning(EM_X86_64, ""), "");
	assert_text(meaning(EM_X86_64, "-4@$-7 8@%rdi 1@%r8b -2@-12(%rbp) 8@(%rsp)"),
		    "s4:-7 u8:r112 u1:r72 s2:[r32-12] u8:[r152+0]");
	assert_text(meaning(EM_X86_64, "1@-96(%rbp,%rax,8) 4@(%rdx,%rcx)"),
		    "u1:[r32+r80<<3-96] u4:[r96+r88<<0+0]");
	assert_text(meaning(EM_X86_64, "8@$18446744073709551615"), "u8:-1");
	assert_text(meaning(EM_386, "4@%ebx -4@8(%esp)"), "u4:r0 s4:[r60+8]");
}

TEST(test_operands_of_other_architectures)
{
	assert_text(meaning(EM_AARCH64, "-4@5 8@x1 4@w2 8@[sp, 96] 1@[x0]"),
		    "s4:5 u8:r8 u4:r16 u8:[r248+96] u1:[r0+0]");
	assert_text(meaning(EM_ARM, "-4@#5 4@r1 4@[fp, #-8] 4@[sp]"),
		    "s4:5 u4:r4 u4:[r44-8] u4:[r52+0]");
	assert_text(meaning(EM_S390, "-4@71 8@%r2 8@160(%r15)"), "s4:71 u8:r40 u8:[r144+160]");
	assert_text(meaning(EM_RISCV, "-4@5 8@a0 -8@-88(s0)"), "s4:5 u8:r80 s8:[r64-88]");
	assert_text(meaning(EM_PPC64, "-4@i5 8@3 8@-8(31)"), "s4:5 u8:r24 u8:[r248-8]");
	assert_text(meaning(258, "-4@5 8@$r4 8@$r3,16"), "s4:5 u8:r32 u8:[r24+16]");
}

TEST(test_operands_with_symbols)
{
	assert_text(meaning(EM_X86_64, "-4@total(%rip) 8@8+pair(%rip) 8@pair-8(%rip) 8@$n.0+1"),
		    "s4:total[r0+0] u8:pair[r0+8] u8:pair[r0-8] u8:n.01");
	assert_text(meaning(EM_X86_64, "8@table(,%rcx,8) 4@table+4(%rax) 4@total"),
		    "u8:table[r0+r88<<3+0] u4:table[r80+4] u4:total[r0+0]");
	assert_text(meaning(EM_386, "4@4+pair@GOTOFF(%ecx) 4@pair@GOTOFF+4(%ecx,%ebx,4)"),
		    "u4:pair[r4+4] u4:pair[r4+r0<<2+4]");
	assert_text(meaning(EM_AARCH64, "-4@[x6, #:lo12:ext+4]"), "s4:ext[r48+4]");
}

TEST(test_an_operand_that_cannot_be_followed_leaves_the_others_alone)
{
	static const char *const odd[][2] = {
		{ "%xmm0", "a register that a probe cannot see" },
		{ "%fs:count@tpoff", "thread-local" },
		{ "(%rax,%rbx,3)", "unknown form" },
		{ "$1x", "unknown form" },
		{ "a+b(%rip)", "unknown form" },
		{ "8(%rip)", "unknown form" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(odd); i++) {
		assert_text(meaning(EM_X86_64, formatted("4@$1 8@%s 4@$2", odd[i][0])),
			    "u4:1 u8:? u4:2");
		assert_contains(arguments.items[1].obstacle, odd[i][1]);
	}
	assert_text(meaning(EM_X86_64, "24@8(%rsp) 8f@%rax 16@%rax"), "u24:[r152+8] f8:r80 u16:?");
	assert_text(meaning(EM_AARCH64, "8@[x1, x2, lsl 3] 8f@v0 4@x1"), "u8:? f8:? u4:r8");
}

TEST(test_text_that_is_no_list_of_arguments_is_refused)
{
	ck_assert_int_eq(parse(EM_X86_64, "8@"), -EINVAL);
	ck_assert_int_eq(parse(EM_X86_64, "4@$1 %rax"), -EINVAL);
	assert_contains(text_of(&diag), "argument 2 of '4@$1 %rax'");
	ck_assert_int_eq(parse(EM_S390, "1@1 1@2 1@3 1@4 1@5 1@6 1@7 1@8 1@9 1@1 1@2 1@3 1@4"),
			 -E2BIG);
	ck_assert_int_eq(parse(EM_MIPS, "4@$2"), -ENOTSUP);
}

#define FIELD(type, bytes, offset)                                                                 \
	({                                                                                         \
		type value_;                                                                       \
		memcpy(&value_, (bytes) + (offset), sizeof(value_));                               \
		value_;                                                                            \
	})

TEST(test_a_spec_has_the_layout_that_the_size_of_the_map_tells)
{
	uint8_t spec[USDT_SPEC_SIZE];

	ck_assert_int_eq(parse(EM_X86_64, "8@$1 -2@-12(%rbp)"), 0);
	ck_assert_int_eq(usdt_encode_spec(&arguments, 77, spec, USDT_OLD_SPEC_SIZE, &diag), 0);
	ck_assert_int_eq(FIELD(int64_t, spec, 16), -12);
	ck_assert_int_eq(FIELD(uint32_t, spec, 16 + 8), 2);
	ck_assert_int_eq(FIELD(uint16_t, spec, 16 + 12), 32);
	ck_assert(spec[16 + 14] == 1 && spec[16 + 15] == 48);
	ck_assert_int_eq(FIELD(uint64_t, spec, 192), 77);
	ck_assert_int_eq(FIELD(uint16_t, spec, 200), 2);

	ck_assert_int_eq(parse(EM_X86_64, "8@$1 -2@-12(%rbp,%rax,4)"), 0);
	ck_assert_int_eq(usdt_encode_spec(&arguments, 77, spec, USDT_SPEC_SIZE, &diag), 0);
	ck_assert_int_eq(FIELD(int64_t, spec, 24), -12);
	ck_assert_int_eq(FIELD(uint16_t, spec, 24 + 10),
			 HOST_IS_BIG_ENDIAN ? 80 << 4 | 2 : 2 << 12 | 80);
	ck_assert_int_eq(FIELD(uint16_t, spec, 24 + 14), 32);
	ck_assert(spec[24 + 8] == 3 && spec[24 + 16] == 1 && spec[24 + 17] == 48);
	ck_assert_int_eq(FIELD(uint64_t, spec, 288), 77);
	ck_assert_int_eq(FIELD(uint16_t, spec, 296), 2);

	ck_assert_int_eq(usdt_encode_spec(&arguments, 77, spec, USDT_OLD_SPEC_SIZE, &diag),
			 -EINVAL);
	assert_contains(text_of(&diag), "a newer <bpf/usdt.bpf.h>");
}

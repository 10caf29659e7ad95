/* SPDX-License-Identifier: BSD-2-Clause */
/* The expressions that DWARF's location descriptions become on x86-64. libdw is faked. */
#ifndef GRAFT_NO_DWARF
#include "base/scope.h"
#include "symbols/dwarf/location.h"
#include "harness/test.h"
#include "support/limits.h"

enum { MOST_OPERATIONS = 200, OPERATION_SIZE = 3 };

/* A typed operation names its type in `number2`: a size, and these bits. */
enum { SIGNED = 0x100, FLOATING = 0x200 };

#define OP(name, ...) ((Dwarf_Op){ .atom = DW_OP_##name, __VA_ARGS__ })
#define WITH(name, operand) OP(name, .number = (operand))
#define NUMBER(value) WITH(consts, value)
#define AS(type) OP(convert, .number = 1, .number2 = (type))
#define RDI OP(breg5)
#define RSI OP(breg4)
#define OVER(name, operations) WITH(name, OPERATION_SIZE *(operations))

#define location_of(...) compiled((Dwarf_Op[]){ __VA_ARGS__, {} })
#define value_of(...) location_of(__VA_ARGS__, OP(stack_value))

static uint64_t latest_type;

static int played_type(Dwarf_Attribute *attribute maybe_unused, const Dwarf_Op *op,
		       Dwarf_Die *type maybe_unused)
{
	latest_type = op->number2;
	return latest_type ? 0 : -1;
}

static Dwarf_Attribute *played_attribute(Dwarf_Die *die maybe_unused, unsigned int name,
					 Dwarf_Attribute *attribute)
{
	*attribute = (Dwarf_Attribute){ .code = name, .form = DW_FORM_data1 };
	return attribute;
}

static int played_number(Dwarf_Attribute *attribute, Dwarf_Word *number)
{
	if (attribute->code == DW_AT_byte_size)
		*number = latest_type & 0xff;
	else if (latest_type & FLOATING)
		*number = DW_ATE_float;
	else
		*number = latest_type & SIGNED ? DW_ATE_signed : DW_ATE_unsigned;
	return 0;
}

static int played_block(Dwarf_Attribute *attribute maybe_unused, const Dwarf_Op *op,
			Dwarf_Block *block)
{
	static unsigned char bytes[16] = { 1, 2, 3, 4 };

	*block = (Dwarf_Block){ op->number, bytes };
	return 0;
}

/* The pieces, joined by "; ", with the address of one that is in memory after "at ". */
static const char *compiled(Dwarf_Op *ops)
{
	scoped(arena_free) struct arena arena = {};
	struct debug_info info = { .file = &(struct elf_file){} };
	struct variable_query query = { .architecture = architecture_of_elf(EM_X86_64, true),
					.bias = expression_constant(&arena, 0x100),
					.arena = &arena };
	const struct expression *frame = expression_register(&arena, query.architecture, 6);
	struct location_context context = { &info, &query, false, frame, frame };
	struct operations operations = { .items = ops };
	struct variable variable;
	const char *all = "";

	dw = (struct libdw){ .getlocation_die = played_type,
			     .attr_integrate = played_attribute,
			     .formudata = played_number,
			     .getlocation_implicit_value = played_block };
	for (; ops[operations.count].atom; operations.count++)
		ops[operations.count].offset = operations.count * OPERATION_SIZE;
	location_compile(&context, operations, &variable);
	for (size_t i = 0; i < variable.piece_count; i++) {
		const struct piece *piece = &variable.pieces[i];
		bool is_address = piece->in_memory && expression_is_known(piece->expression);
		char text[256];

		expression_describe(piece->expression, query.architecture, text, sizeof(text));
		all = formatted("%s%s%s%s", all, i ? "; " : "", is_address ? "at " : "", text);
	}
	return all;
}

TEST(test_a_variable_lies_in_a_register_in_memory_or_in_pieces)
{
	assert_text(location_of(OP(reg5)), "%rdi");
	assert_text(location_of(WITH(regx, 12)), "%r12");
	assert_text(location_of(WITH(fbreg, -24)), "at %rbp - 24");
	assert_text(location_of(OP(bregx, .number = 4, .number2 = 8), OP(deref), OP(nop)),
		    "at *(u64 *)(%rsi + 8)");
	assert_text(location_of(WITH(addr, 0x400000), WITH(plus_uconst, 4)), "at 0x400104");
	assert_text(location_of(WITH(implicit_value, 3)), "0x30201");
	assert_text(value_of(RDI, WITH(deref_size, 2)), "*(u16 *)%rdi");
	assert_text(location_of(OP(reg5), WITH(piece, 8), WITH(piece, 4), OP(call_frame_cfa),
				WITH(piece, 4)),
		    "%rdi; it was optimised out; at %rbp");
}

TEST(test_arithmetic_is_that_of_signed_numbers)
{
	static const struct {
		uint8_t atom;
		int left, right, result;
	} sums[] = {
		{ DW_OP_plus, -7, 2, -5 }, { DW_OP_minus, 2, 7, -5 }, { DW_OP_mul, -7, 2, -14 },
		{ DW_OP_div, -7, 2, -3 },  { DW_OP_div, -7, -2, 3 },  { DW_OP_mod, 7, 4, 3 },
		{ DW_OP_and, 6, 3, 2 },	   { DW_OP_or, 6, 3, 7 },     { DW_OP_xor, 6, 3, 5 },
		{ DW_OP_shl, 3, 4, 48 },   { DW_OP_shr, -1, 60, 15 }, { DW_OP_shra, -32, 2, -8 },
		{ DW_OP_eq, 3, 3, 1 },	   { DW_OP_ne, 3, 3, 0 },     { DW_OP_lt, -1, 1, 1 },
		{ DW_OP_lt, 1, 1, 0 },	   { DW_OP_le, 1, 1, 1 },     { DW_OP_le, 2, 1, 0 },
		{ DW_OP_gt, 1, -1, 1 },	   { DW_OP_gt, 1, 1, 0 },     { DW_OP_ge, 1, 1, 1 },
		{ DW_OP_ge, -1, 1, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(sums); i++)
		assert_text(value_of(NUMBER(sums[i].left), NUMBER(sums[i].right),
				     (Dwarf_Op){ .atom = sums[i].atom }),
			    formatted("%d", sums[i].result));
	assert_text(value_of(NUMBER(-5), OP(abs)), "5");
	assert_text(value_of(OP(lit5), OP(neg)), "-5");
	assert_text(value_of(OP(lit5), OP(not )), "-6");
}

TEST(test_a_type_gives_a_number_its_width_and_sign)
{
	assert_text(value_of(NUMBER(0x1ff), AS(1)), "255");
	assert_text(value_of(NUMBER(0x1ff), AS(1 | SIGNED)), "-1");
	assert_text(value_of(NUMBER(200), AS(1), NUMBER(100), AS(1), OP(plus)), "44");
	assert_text(value_of(NUMBER(-1), AS(8), OP(lit1), AS(8), OP(lt)), "0");
	assert_text(value_of(NUMBER(-7), AS(4 | SIGNED), OP(lit4), AS(4 | SIGNED), OP(mod)), "-3");
	assert_text(value_of(NUMBER(-2), AS(1), OP(lit2), AS(1), OP(div)), "127");
	assert_text(value_of(NUMBER(-2), AS(2 | SIGNED), OP(lit8), OP(shr)), "255");
	assert_text(value_of(OP(regval_type, .number = 5, .number2 = 4 | SIGNED)), "(s32)%rdi");
	assert_text(value_of(RDI, OP(deref_type, .number = 2, .number2 = 2 | SIGNED)),
		    "(s16)*(u16 *)%rdi");
}

TEST(test_the_stack_can_be_rearranged)
{
	assert_text(value_of(RDI, OP(dup), OP(mul)), "%rdi * %rdi");
	assert_text(value_of(RDI, RSI, OP(drop)), "%rdi");
	assert_text(value_of(RDI, RSI, OP(swap), OP(minus)), "%rsi - %rdi");
	assert_text(value_of(RDI, RSI, OP(over), OP(minus)), "%rsi - %rdi");
	assert_text(value_of(RDI, RSI, OP(lit3), WITH(pick, 2)), "%rdi");
	assert_text(value_of(RDI, RSI, OP(lit3), OP(rot), OP(minus), OP(mul)), "3 * (%rdi - %rsi)");
}

TEST(test_a_branch_becomes_a_choice)
{
	assert_text(value_of(RDI, OVER(bra, 2), RSI, OVER(skip, 1), OP(lit7)), "%rdi ? 7 : %rsi");
	assert_text(value_of(OP(lit0), OVER(bra, 2), RSI, OVER(skip, 1), OP(lit7)), "%rsi");
}

TEST(test_what_cannot_be_worked_out_has_a_reason)
{
	assert_text(value_of(OP(lit1), OP(plus)), "its location is damaged");
	assert_text(value_of(OP(lit1), OP(swap)), "its location is damaged");
	assert_text(value_of(OP(lit1), AS(0)), "its location is damaged");
	assert_text(value_of(RDI, OP(lit0), OP(div)), "it divides by zero");
	assert_text(value_of(RDI, NUMBER(64), OP(shl)), "its location has an undefined operation");
	assert_contains(value_of(RDI, AS(8 | FLOATING)), "not 64-bit integers");
	assert_contains(value_of(RDI, WITH(deref_size, 16)), "more than 64 bits");
	assert_contains(location_of(WITH(implicit_value, 16)), "more than 64 bits");
	assert_contains(location_of(OP(reg17)), "a register that probes do not save");
	assert_contains(location_of(OP(lit8), OP(form_tls_address)), "each thread has its own");
	assert_text(location_of(OP(implicit_pointer)), "it was optimised out");
}

static bool can_repeat(Dwarf_Op op, size_t count)
{
	Dwarf_Op ops[MOST_OPERATIONS] = { RDI };
	const char *text;

	for (size_t i = 1; i <= count; i++)
		ops[i] = op;
	text = compiled(ops);
	if (strncmp(text, "at ", 3) == 0)
		return true;
	assert_text(text, "its location is too complex");
	return false;
}

TEST(test_the_stack_the_jumps_and_the_operations_are_limited)
{
	limit_resources();
	ck_assert(can_repeat(OP(dup), 15) && !can_repeat(OP(dup), 16));
	ck_assert(can_repeat(OVER(skip, 0), 6) && !can_repeat(OVER(skip, 0), 7));
	ck_assert(can_repeat(OP(deref), 119) && !can_repeat(OP(deref), 120));
	ck_assert(!can_repeat(OVER(skip, -1), 1));
}
#endif

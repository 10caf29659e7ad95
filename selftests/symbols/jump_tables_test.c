/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading the tables of switches, as each compiler lays them out. */
#include "base/scope.h"
#include "elf/functions.h"
#include "harness/test.h"
#include "symbols/jump_tables.h"

enum { CASES = 16 };

static int find_switcher(const struct binary_function *function, void *range)
{
	if (!strcmp(function->name, "switcher"))
		*(struct code_range *)range =
			(struct code_range){ function->address, function->size };
	return 0;
}

static const struct instruction *computed_jump(const instruction_list *code)
{
	vector_for_each(step, code)
		if (flow_is_computed(step->flow))
			return step;
	ck_abort_msg("the switch has no table");
	return NULL;
}

/* Each case has code of its own, so no two have one target. */
static void assert_table_is_read(const char *program)
{
	auto_vector instruction_list code = {};
	struct code_range range = {};
	struct jump_table table;
	struct binary binary = {};
	DIAG(diag);

	ck_assert_int_eq(binary_open(&binary, target(program), &diag), 0);
	ck_assert_int_eq(
		binary_for_each_function(&binary, SYMBOLS_STATIC, find_switcher, &range, &diag), 0);
	ck_assert_int_eq(code_decode(&binary, range, &code, &diag), 1);
	ck_assert_msg(jump_table_find(&binary, &code, computed_jump(&code), &table), "%s", program);
	ck_assert_uint_eq(table.count, CASES);
	for (uint32_t i = 0; i < CASES; i++) {
		uint64_t start = jump_table_target(&binary, &table, i);

		ck_assert_msg(instruction_at(&code, start), "%s: case %u", program, i);
		for (uint32_t earlier = 0; earlier < i; earlier++)
			ck_assert_uint_ne(jump_table_target(&binary, &table, earlier), start);
	}
	binary_close(&binary);
}

TEST(test_a_table_of_another_machine_leads_to_each_case)
{
	assert_table_is_read("symbols/switcher.arm64");
	assert_table_is_read("symbols/switcher.x86");
}

KERNEL_TEST(test_a_table_of_each_compiler_leads_to_each_case)
{
	assert_table_is_read("symbols/switcher");
	assert_table_is_read("symbols/switcher.fixed");
	assert_table_is_read("symbols/switcher.clang");
}

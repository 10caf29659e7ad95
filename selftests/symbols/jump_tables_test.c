/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading the tables of switches, as each compiler lays them out. */
#include "base/scope.h"
#include "elf/functions.h"
#include "harness/test.h"
#include "symbols/jump_tables.h"

enum { CASES = 16 };

struct wanted {
	const char *name;
	struct code_range range;
};

static int find_function(const struct binary_function *function, void *context)
{
	struct wanted *wanted = context;

	if (!strcmp(function->name, wanted->name))
		wanted->range = (struct code_range){ function->address, function->size };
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

/* The length of the function's table. Each case has code of its own, so no two have one target. */
static uint32_t cases_in(const char *program, const char *function)
{
	auto_vector instruction_list code = {};
	struct wanted wanted = { .name = function };
	struct jump_table table;
	struct binary binary = {};
	DIAG(diag);

	ck_assert_int_eq(binary_open(&binary, target(formatted("symbols/%s", program)), &diag), 0);
	ck_assert_int_eq(
		binary_for_each_function(&binary, SYMBOLS_STATIC, find_function, &wanted, &diag),
		0);
	ck_assert_int_eq(code_decode(&binary, wanted.range, &code, &diag), 1);
	ck_assert_msg(jump_table_find(&binary, &code, computed_jump(&code), &table), "%s", program);
	for (uint32_t i = 0; i < table.count; i++) {
		uint64_t start = jump_table_target(&binary, &table, i);

		ck_assert_msg(instruction_at(&code, start), "%s: case %u", program, i);
		for (uint32_t earlier = 0; earlier < i; earlier++)
			ck_assert_uint_ne(jump_table_target(&binary, &table, earlier), start);
	}
	binary_close(&binary);
	return table.count;
}

TEST(test_a_table_of_another_machine_leads_to_each_case)
{
	ck_assert_uint_eq(cases_in("switcher.arm64", "switcher"), CASES);
	ck_assert_uint_eq(cases_in("switcher.x86", "switcher"), CASES);
	ck_assert_uint_eq(cases_in("switcher.i386", "switcher"), CASES);
	ck_assert_uint_eq(cases_in("switcher.i386pie", "switcher"), CASES);
	ck_assert_uint_eq(cases_in("tables.i386", "adds_entry"), 3);
}

TEST(test_the_test_of_the_index_may_jump_to_the_switch)
{
	ck_assert_uint_eq(cases_in("tables.arm64", "guard_jumps"), 3);
	ck_assert_uint_eq(cases_in("tables.x86", "guard_jumps"), 3);
}

TEST(test_a_comparison_that_does_not_decide_gives_no_length)
{
	ck_assert_uint_eq(cases_in("tables.arm64", "other_test"), 0);
}

KERNEL_TEST(test_a_table_of_each_compiler_leads_to_each_case)
{
	ck_assert_uint_eq(cases_in("switcher", "switcher"), CASES);
	ck_assert_uint_eq(cases_in("switcher.fixed", "switcher"), CASES);
	ck_assert_uint_eq(cases_in("switcher.clang", "switcher"), CASES);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Streaming the kernel's symbols. */
#include <inttypes.h>

#include "harness/test.h"
#include "kernel/kallsyms.h"

static const char symbols[] = "ffffffff81000000 T _text\n"
			      "c0008000 d table.llvm.1\n"
			      "ffffffffc0a01b2e t dummy_xmit\t[dummy]";

static int record_symbol(const struct kernel_symbol *symbol, void *context)
{
	const char **seen = context;

	ck_assert_uint_eq(symbol->name_length, strlen(symbol->name));
	*seen = formatted("%s%s:%s:%c:%" PRIx64 " ", *seen, symbol->module ?: "-", symbol->name,
			  symbol->type, symbol->address);
	return 0;
}

static int stop_at_data(const struct kernel_symbol *symbol, void *context)
{
	++*(int *)context;
	return symbol->type == 'd' ? -EDOM : 0;
}

TEST(test_symbols_come_with_their_types_and_modules)
{
	const char *seen = "";
	DIAG(diag);

	ck_assert_int_eq(kallsyms_for_each(temp_text("list", symbols), record_symbol, &seen, &diag),
			 0);
	assert_text(seen, "-:_text:T:ffffffff81000000 -:table.llvm.1:d:c0008000 "
			  "dummy:dummy_xmit:t:ffffffffc0a01b2e ");
}

TEST(test_a_visitor_ends_the_walk_over_symbols_with_its_own_result)
{
	int count = 0;
	DIAG(diag);

	ck_assert_int_eq(kallsyms_for_each(temp_text("list", symbols), stop_at_data, &count, &diag),
			 -EDOM);
	ck_assert_int_eq(count, 2);
	ck_assert_int_eq(diag.code, 0);
}

TEST(test_a_line_that_is_no_symbol_is_named)
{
	static const char *const lines[] = { "", "ffff", "ffff T ", "xyz T name", "ffff T name]" };
	const char *seen = "";
	DIAG(diag);

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		const char *path = temp_text("list", formatted("10 T fine\n%s\n", lines[i]));

		ck_assert_int_eq(kallsyms_for_each(path, record_symbol, &seen, &diag), -EINVAL);
		assert_contains(text_of(&diag), "line 2");
	}
	ck_assert_int_eq(kallsyms_for_each(temp_path("none"), record_symbol, &seen, &diag),
			 -ENOENT);
	assert_contains(text_of(&diag), "CONFIG_KALLSYMS");
}

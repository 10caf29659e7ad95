/* SPDX-License-Identifier: BSD-2-Clause */
/* A lookup by name agrees with /proc/kallsyms. */
#include "kernel/symbol_finder.h"

#include "base/scope.h"
#include "harness/test.h"
#include "kernel/kallsyms.h"

static int note_address(const struct kernel_symbol *symbol, void *address)
{
	if (strcmp(symbol->name, "vfs_read") == 0)
		*(uint64_t *)address = symbol->address;
	return 0;
}

static uint64_t address_of(int finder, const char *name)
{
	uint64_t address = 1;

	ck_assert_int_eq(symbol_finder_look_up(finder, name, &address), 0);
	return address;
}

KERNEL_TEST(test_a_name_gives_its_address_where_the_kernel_sorts_its_names)
{
	auto_close int finder = symbol_finder_open();
	uint64_t listed = 0;
	DIAG(diag);

	if (!kernel_at_least(6, 2)) {
		ck_assert_int_eq(finder, -EOPNOTSUPP);
		return;
	}
	ck_assert_int_ge(finder, 0);
	ck_assert_int_eq(kallsyms_for_each(KALLSYMS_PATH, note_address, &listed, &diag), 0);
	ck_assert_uint_ne(listed, 0);
	ck_assert_uint_eq(address_of(finder, "vfs_read"), listed);
	ck_assert_uint_eq(address_of(finder, "vfs_rea"), 0);
	ck_assert_uint_eq(address_of(finder, formatted("vfs_read%200s", "")), 0);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests probing programs as distributions ship them: stripped, and with indirect functions. */
#include "trace/rig.h"

TEST(test_a_stripped_program_s_dwarf_comes_from_its_debug_file)
{
	const char *stripped = temp_path("shapes");
	const char *spec = formatted("exec=%s;scale factor", stripped);

	shell("cd '%s' && objcopy --only-keep-debug '%s' shapes.debug && "
	      "objcopy --strip-all --add-gnu-debuglink=shapes.debug '%s' shapes",
	      temp_folder(), target("trace/shapes"), target("trace/shapes"));
	assert_text(sites_of(spec), sites_of(in("shapes", "scale factor")));
	ck_assert_int_eq(unlink(temp_path("shapes.debug")), 0);
	assert_contains(refusal_of(spec, ENOENT), "scale");
}

TEST(test_an_indirect_function_is_probed_where_its_calls_go)
{
	const char *sites;

	if (is_emulated())
		skip_test("the C library that is probed is not the one that runs");
	sites = sites_of("exec=libc.so.6;inlines=no;strnlen");
	assert_matches(sites, "^function skipped: ");
	assert_matches(sites, "^function$");
}

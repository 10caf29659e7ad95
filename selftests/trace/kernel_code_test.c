/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests how inlined copies are checked in a kernel or a module, for which a program stands in. */
#include <sys/utsname.h>

#include "trace/rig.h"

static const struct graft_probe_opts offline = { sizeof(offline), .offline = true };

static const char *program_of(const char *name)
{
	return target(formatted("trace/%s", name));
}

/* "PROBED MISSED", as numbers of sites. */
static const char *tally(const char *file, const char *point)
{
	const struct bpf_program *program =
		resolved(formatted("vmlinux=%s;%s", file, point), &offline);
	LIBBPF_OPTS(graft_left_out, left_out);

	ck_assert_int_eq(graft_program__left_out(program, &left_out), 0);
	return formatted("%llu %llu", graft_program__site_cnt(program) - left_out.sites,
			 left_out.sites);
}

static const char *release(void)
{
	struct utsname system;

	ck_assert_int_eq(uname(&system), 0);
	return formatted("%s", system.release);
}

static const char *without_code(const char *file)
{
	shell("objcopy --only-keep-debug %s %s", file, temp_path("debug"));
	return temp_path("debug");
}

TEST(test_a_copy_whose_calls_cannot_be_told_apart_is_skipped_and_counted)
{
	assert_matches(tally(program_of("branched.clang"), "shares_all"), "^[1-9] 1$");
	assert_matches(logged_notices(), "skipping call_shares_all.*: .* merged parts [^;]*$");
	assert_text(tally(program_of("rounds"), "*drain"), "2 1");
	assert_matches(logged_notices(), "skipping call_drains.*: .* starts with a loop[^;]*$");
}

TEST(test_the_paths_are_followed_in_a_module_too)
{
	assert_text(tally(program_of("rounds.module"), "*drain"), "2 1");
	assert_text(tally(program_of("tangled.module"), "releases"), "2 0");
}

TEST(test_a_module_may_have_any_number_of_sections)
{
	const char *padding =
		"__asm__(\".macro more; .section .text.\\\\@, \\\"ax\\\"; nop; .endm; \""
		"\".rept 500; more; .endr; .text\");\n";

	shell("gcc -O2 -g -falign-loops=1 -ffunction-sections -include %s -c %s -o %s",
	      temp_text("padding.h", padding), source_path("selftests/trace/targets/rounds.c"),
	      temp_path("many.ko"));
	assert_text(tally(temp_path("many.ko"), "*drain"), "2 1");
}

TEST(test_code_that_a_debug_file_lacks_comes_from_the_installed_kernel)
{
	const char *debug = without_code(program_of("rounds"));
	const char *const *specs = SPECS(formatted("vmlinux=%s;*drain", debug));

	redirect_path(formatted("/boot/vmlinuz-%s", release()), temp_path("installed"));
	ck_assert_int_lt(try_resolving(specs, &offline), 0);
	assert_warning("lacks the machine code");
	shell("gzip <%s >%s", program_of("rounds.plain"), temp_path("installed"));
	ck_assert_int_lt(try_resolving(specs, &offline), 0);
	assert_warning("of another build");
	shell("gzip <%s >%s", program_of("rounds"), temp_path("installed"));
	assert_text(tally(debug, "*drain"), "2 1");
	ck_assert_int_gt(sweep_resolving(specs, &offline), 10);
}

TEST(test_code_that_a_debug_file_lacks_comes_from_the_installed_module)
{
	const char *module = temp_path("some-rounds.ko"), *debug;

	shell("ld -r --build-id %s -o %s", program_of("rounds.module"), module);
	debug = without_code(module);
	shell("strip --strip-debug %s && xz %s", module, module);
	temp_text("modules.dep", "other.ko:\nsome-rounds.ko.xz: other.ko\n");
	redirect_path(formatted("/lib/modules/%s", release()), temp_folder());
	assert_text(tally(debug, "module=some_rounds;*drain"), "2 1");
}

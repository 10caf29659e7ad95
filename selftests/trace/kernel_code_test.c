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

static const char *places(const char *file, const char *point)
{
	return verdicts_of(resolved(formatted("vmlinux=%s;%s", file, point), &offline));
}

/* As in vmlinux, only symbols mark the table of static keys. */
static const char *linked(const char *module)
{
	const char *script = temp_text(
		"script",
		"SECTIONS { . = 0x10000; .text : { *(.text*) } .rodata : { *(.rodata*) "
		". = ALIGN(8); __start___jump_table = .; *(__jump_table) __stop___jump_table = .; } }");

	shell("ld.lld -e 0 --defsym=exit=0 -T %s %s -o %s", script, module, temp_path("vmlinux"));
	return temp_path("vmlinux");
}

TEST(test_the_switches_of_a_module_are_followed_as_in_vmlinux)
{
	static const char *const modules[] = { "branched.x86module", "branched.piemodule",
					       "branched.arm64module" };

	for (size_t i = 0; i < sizeof(modules) / sizeof(*modules); i++) {
		const char *found = places(program_of(modules[i]), "dispatches");

		assert_matches(found, "^(call_dispatches\\+[0-9]+ probed\n){3,}$");
		assert_text(found, places(linked(program_of(modules[i])), "dispatches"));
	}
}

static void assert_starts_at_its_jump(const char *module, const char *function)
{
	const char *offset = shell(
		"nm -td %s | awk '/ start_of_%s$/ { n += $1 } / call_%s$/ { n -= $1 } END { printf \"%%d\", n }'",
		program_of(module), function, function);
	const char *expected = formatted("call_%s+%s probed\n", function, offset);

	assert_text(places(program_of(module), function), expected);
	assert_text(places(linked(program_of(module)), function), expected);
}

TEST(test_a_copy_that_starts_with_a_patched_jump_is_entered_there)
{
	assert_starts_at_its_jump("patched.x86", "key_off");
	assert_starts_at_its_jump("patched.x86", "key_on");
	assert_starts_at_its_jump("patched.arm64", "key_off");
	assert_starts_at_its_jump("patched.arm64", "key_on");
	assert_starts_at_its_jump("patched.arm64", "feature_unlikely");
	assert_starts_at_its_jump("patched.arm64", "feature_likely");
}

TEST(test_a_copy_with_a_way_in_that_no_table_lists_is_skipped)
{
	assert_matches(places(program_of("patched.x86"), "key_*"), "call_key_unlisted.* skipped");
	assert_contains(logged_notices(), "targets are unknown");
}

TEST(test_following_a_module_s_paths_survives_every_failed_allocation)
{
	const char *const *specs =
		SPECS(formatted("vmlinux=%s;key_on,feature_likely", program_of("patched.arm64")));

	ck_assert_int_gt(sweep_resolving(specs, &offline), 10);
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

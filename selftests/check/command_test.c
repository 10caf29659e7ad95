/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests the output and the exit status of `graft check`. */
#include <unistd.h>

#include "base/compiler.h"
#include "command/graft.h"

#define OLD fixture("check/kernel")

/*
 * Makes a directory with the BTF of two kernels. Under their own names, which end in .o, they would
 * be taken for objects to check.
 */
static const char *kernels(void)
{
	size_t size;
	const char *bytes = contents_of(OLD, &size);

	ck_assert_int_eq(mkdir(temp_path("kernels"), 0700), 0);
	temp_file("kernels/5.9.btf", bytes, size);
	bytes = contents_of(fixture("check/kernel.new"), &size);
	temp_file("kernels/5.17.btf", bytes, size);
	ck_assert_int_eq(chdir(temp_folder()), 0);
	return "kernels";
}

#define BARE realpath_of("check/portable.bare")

static const char *realpath_of(const char *name)
{
	char *path = realpath(fixture(name), NULL);

	at_test_end(free, path);
	return path;
}

TEST(test_several_kernels_end_in_a_table_and_the_oldest_linux)
{
	const char *bare = BARE, *guarded = realpath_of("check/portable");
	const char *out = ended_with(1, graft("check", bare, guarded, "--kernel", kernels()))->out;

	assert_matches(
		out,
		"^error: the kernel's struct task_struct has no field '__state' \\[missing-field\\]$");
	assert_matches(
		out,
		"--> portable.bpf.c:[0-9]+, in program 'field_after_a_guard', on kernels/5.9.btf$");
	assert_matches(out, "^ +kernels/5.9.btf  kernels/5.17.btf$");
	assert_matches(out, "portable.bare.bpf.o  6 problems +ok$");
	assert_matches(out, "portable.bpf.o +ok +ok$");
	assert_contains(out, "not checked: the verifier's own verdict");
	assert_matches(
		out,
		"portable.bpf.o needs Linux 5.2, for global variables at portable.bpf.c:[0-9]+$");
}

TEST(test_json_has_a_line_for_each_problem_and_one_for_the_object)
{
	const char *bare = BARE, *kernel = formatted("%s/5.9.btf", kernels());
	const char *out = ended_with(1, graft("check", "--json", "--kernel", kernel, bare))->out;

	ck_assert_int_eq(occurrences(out, "\n"), 7);
	assert_matches(
		out,
		"^\\{\"problem\":\"missing-helper\",.*\"program\":\"callback_in_dead_code\",.*"
		"\"source\":\"portable.bpf.c:[0-9]+\",.*\"related\":\\[\\],\"name\":\"bpf_loop\"\\}$");
	assert_matches(
		out,
		"^\\{\"checked\":.*\"kernel\":\"kernels/5.9.btf\",\"ok\":false,\"needs\":\"5.16\",");
}

TEST(test_a_setting_changes_what_can_run_and_min_btf_overwrites_no_kernel)
{
	const char *guarded = realpath_of("check/portable"), *directory = kernels();

	ended_with(1, graft("check", guarded, "--set", "wants_state=1", "--kernel", directory));
	ended_with(0, graft("check", guarded, "--kernel", directory, "--min-btf", "small"));
	ck_assert_int_eq(access("small/5.9.btf", R_OK) || access("small/5.17.btf", R_OK), 0);
	assert_contains(ended_with(1, graft("check", guarded, "--kernel", directory, "--min-btf",
					    directory))
				->err,
			"would overwrite 'kernels/5.9.btf'");
}

TEST(test_a_need_that_can_be_avoided_is_followed_by_the_way)
{
	const char *object = realpath_of("check/implicit");
	const char *kernel = formatted("%s/5.17.btf", kernels());

	assert_matches(
		graft("check", object, "--kernel", kernel)->out,
		"format at implicit.bpf.c:[0-9]+\n   = for an older kernel: compile with -DBPF_NO_GLOBAL_DATA$");
	assert_matches(
		graft("check", "--json", object, "--kernel", kernel)->out,
		"format\",\"needed_at\":\"[^\"]+\",\"needed_fix\":\"compile with -DBPF_NO_GLOBAL_DATA\"");
}

TEST(test_stray_files_among_kernels_are_skipped_with_a_notice)
{
	const char *guarded = realpath_of("check/portable"), *directory = kernels();
	struct process *check;

	temp_text("kernels/README", "");
	temp_text("kernels/5.9.btf.sha256", "0123  5.9.btf\n");
	temp_file("kernels/5.9.btf.sig", "\x89\0\1", 3);
	temp_file("kernels/.DS_Store", "\0\0\0\1", 4);
	check = ended_with(0, graft("check", guarded, "--kernel", directory));
	ck_assert_int_eq(occurrences(check->err, "skipping 'kernels/"), 3);
	assert_matches(check->out, "^ +kernels/5.9.btf  kernels/5.17.btf$");
}

static void assert_is_refused(const char *object, const char *kernel)
{
	const char *said = ended_with(1, graft("check", object, "--kernel", "kernels"))->err;

	assert_contains(said, formatted("BTF file 'kernels/%s'", basename(kernel)));
	assert_lacks(said, "clang");
	ck_assert_int_eq(unlink(kernel), 0);
}

TEST(test_a_damaged_kernel_in_a_directory_is_an_error)
{
	const char *guarded = realpath_of("check/portable");

	kernels();
	assert_is_refused(guarded, temp_text("kernels/6.1.btf", "404 Not Found\n"));
	assert_is_refused(guarded, temp_text("kernels/empty", ""));
	assert_is_refused(guarded, temp_file("kernels/cut", "\x9f\xeb\1", 3));
	assert_is_refused(guarded, temp_file("kernels/overwritten", "XX\1\0\30\0\0\0", 8));
	assert_is_refused(guarded, temp_file("kernels/6.1.btf.tar.xz", "\3757zXZ\0", 6));
	ck_assert_int_eq(symlink("gone", "kernels/link"), 0);
	assert_is_refused(guarded, "kernels/link");
}

static const char *source_that_does(const char *statement)
{
	return temp_text(
		"count.c",
		formatted("int n;\nSEC(\"raw_tp\") int count(void *ctx) { %s; return 0; }\n",
			  statement));
}

TEST(test_c_is_compiled_with_the_oldest_instructions_that_will_do)
{
	const char *directory = kernels(),
		   *source = source_that_does("__sync_fetch_and_add(&n, 1)");
	struct process *check;

	if (HOST_IS_BIG_ENDIAN && is_emulated())
		skip_test("clang is this machine's, and writes another byte order");
	isolate();
	check = ended_with(0, graft("check", source, "--kernel", directory));
	assert_matches(check->err, "compiled '.*count.c' with clang.* -mcpu=v2;");
	check = graft("check", source, "--clang-opt", "-mcpu=v1", "--kernel", directory);
	assert_contains(check->err, " -mcpu=v1;");

	source = source_that_does("return __sync_fetch_and_add(&n, 1)");
	check = ended_with(1, graft("check", source, "--kernel", directory));
	assert_contains(check->out, "lacks atomic additions that fetch the old value");
	assert_contains(check->err, " -mcpu=v3;");
	ck_assert_int_eq(occurrences(check->err, "\n"), 1);
	ck_assert_int_eq(rmdir(temp_path("tmp")), 0);
}

TEST(test_bad_input_gets_one_error)
{
	const char *guarded = realpath_of("check/portable");

	assert_contains(ended_with(2, graft("check"))->err, "needs a file");
	assert_contains(ended_with(2, graft("check", guarded, "--min-btf", "small"))->err,
			"needs --kernel");
	assert_contains(ended_with(1, graft("check", guarded, "--kernel", temp_folder()))->err,
			"no file of BTF");
	ck_assert_int_eq(
		occurrences(ended_with(1, graft("check", "none.o", "--kernel", kernels()))->err,
			    "\n"),
		1);
}

KERNEL_TEST(test_a_rejection_is_shown_with_its_lines)
{
	assert_matches(ended_with(1, graft("check", fixture("check/packets")))->out,
		       "^error: 'ip' may point past the end of the packet \\[packet-bounds\\]\n"
		       "  --> packets.bpf.c:26, in program 'check_too_short'\n"
		       "24 \\| if .data . sizeof.struct ethhdr. > end.\n"
		       "   \\| +this check covers 14 bytes\n"
		       "26 \\| return ip->protocol == 6; .*\n"
		       "   \\| +this reads byte 23\n"
		       "   = fix: compare 'ip . 1' with data_end before line 26\n"
		       "   = verifier: invalid access to packet, off=23 size=1");
	assert_matches(
		ended_with(0, graft("check", fixture("check/sound")))->out,
		"^program 'uses_map' loads: [0-9]+ of 1000000 instructions verified, (8|16) bytes of stack, [0-9.]+ ms$");
	assert_contains(
		ended_with(1, graft("check", fixture("check/sound"), "--set", "slot=9"))->out,
		"can be up to 9, but 'slots' has only 4 elements");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The harness keeps the promises that other tests rely on. */
#include <elf.h>
#include <fcntl.h>
#include <signal.h>

#include "base/diag.h"
#include "base/compiler.h"
#include "harness/test.h"

static bool has_btf(const char *path)
{
	size_t size;
	const char *bytes = contents_of(path, &size);

	return memmem(bytes, size, ".BTF", 4) != NULL;
}

TEST(test_a_comment_in_a_fixture_adds_a_variant)
{
	ck_assert_int_eq(contents_of(fixture("harness/answer"), NULL)[EI_DATA],
			 HOST_IS_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB);
	ck_assert_int_eq(contents_of(fixture("harness/answer.big"), NULL)[EI_DATA], ELFDATA2MSB);
	ck_assert(has_btf(fixture("harness/answer")));
	ck_assert(!has_btf(fixture("harness/answer.bare")));
}

TEST(test_a_comment_in_a_target_chooses_its_compiler_and_flags)
{
	const struct process *plain = run_program(target("harness/greeter"));
	const struct process *other = run_program(target("harness/greeter.other"));

	assert_text(plain->out, "gcc\n");
	assert_text(other->out, "clang\n");
	ck_assert_int_eq(other->status, 3);
}

KERNEL_TEST(test_targets_in_other_languages_run_in_a_guest)
{
	assert_text(run_program(target("harness/thrower"))->out, "C++\n");
	assert_text(run_program(target("harness/gopher"))->err, "Go\n");
	assert_text(run_program(target("harness/gopher.other"))->err, "other\n");
}

TEST(test_unit_tests_and_their_children_have_no_privileges)
{
	const char *none = "^CapEff:\t0+[02]$";

	assert_matches(contents_of("/proc/self/status", NULL), none);
	assert_matches(shell("cat /proc/self/status"), none);
}

TEST(test_a_program_can_be_watched_and_stopped)
{
	struct process *sleeper = start_program("sh", "-c", "echo ready >&2; exec sleep 100");

	await_output(sleeper, "ready");
	ck_assert_int_eq(stop_program(sleeper, SIGTERM)->status, 128 + SIGTERM);
	assert_text(sleeper->err, "ready\n");
}

TEST(test_temporary_files_get_their_folders)
{
	const char *path = temp_text("a/b/c", "text");

	assert_text(path, temp_path("a/b/c"));
	assert_text(contents_of(path, NULL), "text");
}

TEST(test_descriptors_are_counted)
{
	int before = open_descriptors();
	int fd = open("/dev/null", O_RDONLY);

	assert_descriptors(before + 1);
	close(fd);
	assert_descriptors(before);
}

TEST(test_the_log_is_captured)
{
	assert_fails(report_failure(-ENOENT, "no such thing"), ENOENT);
	assert_warning("no such thing", "ENOENT");
	assert_no_warning();
}

KERNEL_TEST(test_a_guest_has_what_kernel_tests_need)
{
	ck_assert_int_eq(geteuid(), 0);
	ck_assert(kernel_at_least(5, 10) && !kernel_at_least(7, 4));
	assert_contains(contents_of("/sys/kernel/security/lsm", NULL), "bpf");
	ck_assert(kernel_has_option("BPF_LSM") && !kernel_has_option("BPF_LS"));
	shell("ip link add probe0 type dummy && tc qdisc add dev probe0 clsact");
	assert_contains(shell("tc qdisc show dev probe0; ip link delete probe0"), "clsact");
}

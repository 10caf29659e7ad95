/* SPDX-License-Identifier: BSD-2-Clause */
/* The library's calls can be watched, answered and failed, and the test's own are left alone. */
#include <fcntl.h>

#include "base/file.h"
#include "harness/test.h"

static int read_whole(void *path)
{
	void *data;
	size_t size;
	int err = file_read(path, 1 << 20, &data, &size);

	if (!err)
		free(data);
	return err;
}

static bool note_open_flags(struct system_call *call, void *flags)
{
	if (strcmp(call->name, "open") == 0)
		*(int *)flags = (int)call->arguments[1];
	return false;
}

TEST(test_a_hook_sees_the_arguments)
{
	int flags = 0;

	intercept_calls(note_open_flags, &flags);
	ck_assert_int_ge(file_open("/dev/null", O_WRONLY), 0);
	ck_assert_int_eq(flags, O_WRONLY | O_CLOEXEC);
}

TEST(test_an_answer_holds_for_the_library_only)
{
	answer_call("open", -EACCES);
	ck_assert_int_eq(file_open("/dev/null", O_RDONLY), -EACCES);
	ck_assert_int_ge(open("/dev/null", O_RDONLY), 0);
	stop_intercepting();
	ck_assert_int_ge(file_open("/dev/null", O_RDONLY), 0);
}

TEST(test_a_folder_can_be_redirected)
{
	char text[16];

	temp_text("kernel/version", "made up\n");
	redirect_path("/proc/sys", temp_folder());
	ck_assert_int_eq(file_read_text("/proc/sys/kernel/version", text, sizeof(text)), 7);
	assert_text(text, "made up");
}

TEST(test_only_the_chosen_call_fails)
{
	fail_nth_call("open", 2, EMFILE);
	ck_assert_int_ge(file_open("/dev/null", O_RDONLY), 0);
	ck_assert(!fault_was_injected());
	ck_assert_int_eq(file_open("/dev/null", O_RDONLY), -EMFILE);
	ck_assert(fault_was_injected());
	ck_assert_int_ge(file_open("/dev/null", O_RDONLY), 0);
}

TEST(test_a_sweep_fails_each_step_in_turn)
{
	void *path = (void *)temp_text("file", "text");

	ck_assert_int_ge(sweep_allocations(read_whole, path), 1);
	ck_assert_int_eq(sweep_calls("open", EMFILE, read_whole, path), 1);
	ck_assert_int_ge(sweep_calls(NULL, EIO, read_whole, path), 2);
}

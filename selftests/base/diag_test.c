/* SPDX-License-Identifier: BSD-2-Clause */
/* Diagnostics, error texts and logging. */
#include <pthread.h>

#include <bpf/graft.h>

#include "base/diag.h"
#include "base/log.h"
#include "base/suggest.h"
#include "harness/test.h"

TEST(test_a_message_has_subject_code_cause_and_fix)
{
	DIAG(diag);

	ck_assert_int_eq(diag_fail(&diag, -EINVAL, "the kernel refused %s", "it"), -EINVAL);
	diag_because(&diag, "too %s", "big");
	diag_hint(&diag, "shrink it");
	diag_within(&diag, "map '%s'", "nets");
	assert_fails(diag_report(&diag), EINVAL);
	assert_text(logged_warnings(),
		    "libbpf: map 'nets': the kernel refused it (EINVAL): too big; shrink it\n");
	assert_text(graft_last_error(),
		    "map 'nets': the kernel refused it (EINVAL): too big; shrink it");
}

TEST(test_the_code_goes_by_the_format_and_not_by_its_arguments)
{
	DIAG(diag);

	diag_fail(&diag, -LIBBPF_ERRNO__FORMAT, "cannot probe '%s': no such thing", "a: %s");
	assert_text(text_of(&diag), "cannot probe 'a: %s' (LIBBPF_ERRNO__FORMAT): no such thing");
	ck_assert_int_eq(diag_recode(&diag, -524), -524);
	assert_text(text_of(&diag), "cannot probe 'a: %s' (ENOTSUPP): no such thing");
	diag_system(&diag, -EMFILE, "cannot open");
	assert_text(text_of(&diag),
		    "cannot open (EMFILE): Too many open files; raise the limit with 'ulimit -n'");
	diag_fail(&diag, -3000, "odd");
	assert_text(text_of(&diag), "odd (error 3000)");
}

TEST(test_the_parts_stay_apart_whatever_their_arguments_hold)
{
	DIAG(diag);

	diag_fail(&diag, -ENOENT, "cannot find '%s': %s is empty; try %d", "a: b; c", "d; e", 7);
	diag_because(&diag, "it was %s; refill it", "drained");
	diag_within(&diag, "prog '%s'", "p");
	diag.column = 3;
	assert_text(diag.subject, "prog 'p'");
	assert_text(diag.failure, "cannot find 'a: b; c'");
	assert_text(diag.cause, "d; e is empty: it was drained");
	assert_text(diag.fix, "try 7; refill it");
	assert_text(diag_reason(&diag).text, "prog 'p': cannot find 'a: b; c' at column 3: d; e is "
					     "empty: it was drained; try 7; refill it");
}

TEST(test_a_huge_subject_leaves_the_cause)
{
	DIAG(diag);

	diag_fail(&diag, -ENOENT, "gone");
	diag_within(&diag, "%5000s", "name");
	assert_contains(text_of(&diag), ": gone (ENOENT)");
	diag_because(&diag, "%5000s", "more");
	ck_assert_uint_eq(strlen(text_of(&diag)), DIAG_TEXT_SIZE - 1);
}

TEST(test_control_characters_do_not_reach_the_terminal)
{
	assert_fails(report_failure(-EINVAL, "name '%s'", "\x1b[2J"), EINVAL);
	assert_warning("name '?[2J' (EINVAL)");
}

static void *fail_in_thread(void *unused)
{
	assert_text(graft_last_error(), "");
	report_failure(-E2BIG, "second");
	return unused;
}

TEST(test_each_thread_has_its_own_last_error)
{
	pthread_t thread;

	report_failure(-EINVAL, "first");
	ck_assert_int_eq(pthread_create(&thread, NULL, fail_in_thread, NULL), 0);
	ck_assert_int_eq(pthread_join(thread, NULL), 0);
	assert_text(graft_last_error(), "first (EINVAL)");
}

static int clobber_errno(enum libbpf_print_level level maybe_unused,
			 const char *format maybe_unused, va_list arguments maybe_unused)
{
	errno = EDOM;
	return 0;
}

TEST(test_logging_keeps_errno_and_can_be_silenced)
{
	libbpf_set_print(clobber_errno);
	errno = EBUSY;
	log_warn("anything");
	ck_assert_int_eq(errno, EBUSY);
	ck_assert(log_enabled(LIBBPF_DEBUG));
	ck_assert(libbpf_set_print(NULL) == clobber_errno);
	ck_assert(!log_enabled(LIBBPF_WARN));
}

static const char *printed_at_level(const char *level)
{
	const char *path = temp_path("stderr");

	ck_assert_int_eq(setenv("LIBBPF_LOG_LEVEL", level, 1), 0);
	ck_assert_ptr_nonnull(freopen(path, "w", stderr));
	stop_log_capture();
	log_warn("one");
	log_info("two");
	log_debug("three");
	fflush(stderr);
	return contents_of(path, NULL);
}

TEST(test_the_environment_sets_the_default_loggers_level)
{
	assert_text(printed_at_level("WARN"), "libbpf: one\n");
}

TEST(test_an_unknown_level_is_pointed_out_and_ignored)
{
	assert_text(
		printed_at_level("loud"),
		"libbpf: ignoring LIBBPF_LOG_LEVEL=loud: use warn, info or debug\nlibbpf: one\nlibbpf: two\n");
}

TEST(test_strerror_knows_system_and_library_codes_of_either_sign)
{
	char text[64];

	ck_assert_int_eq(libbpf_strerror(-ENOENT, text, sizeof(text)), 0);
	assert_text(text, "No such file or directory");
	ck_assert_int_eq(libbpf_strerror(LIBBPF_ERRNO__ENDIAN, text, sizeof(text)), 0);
	assert_text(text, "The object has the other byte order");
	assert_fails(libbpf_strerror(LIBBPF_ERRNO__ENDIAN, text, 4), ERANGE);
	assert_text(text, "The");
	assert_fails(libbpf_strerror(__LIBBPF_ERRNO__END, text, sizeof(text)), ENOENT);
	assert_fails(libbpf_strerror(ENOENT, NULL, 1), EINVAL);
}

TEST(test_get_error_reads_errno_for_null)
{
	errno = ESRCH;
	ck_assert_int_eq(libbpf_get_error(NULL), -ESRCH);
	ck_assert_int_eq(libbpf_get_error("fine"), 0);
	assert_fails(libbpf_get_error((void *)(long)-EBUSY), EBUSY);
}

TEST(test_the_version_is_that_of_the_interface)
{
	assert_text(libbpf_version_string(), "v1.8");
	ck_assert_uint_eq(libbpf_major_version(), 1);
	ck_assert_uint_eq(libbpf_minor_version(), 8);
	ck_assert_int_eq(libbpf_set_strict_mode(LIBBPF_STRICT_ALL), 0);
}

static const char *nearest(const char *wanted)
{
	static const char *const names[] = { "vfs_read", "vfs_writev", "vfs_write", "tcp_sendmsg",
					     "pid" };
	struct suggestion suggestion = suggestion_for(wanted);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		suggestion_consider(&suggestion, names[i]);
	return formatted("%s", suggestion.best);
}

TEST(test_the_nearest_name_is_suggested_only_if_it_is_near)
{
	assert_text(nearest("vfs_wirte"), "vfs_write");
	assert_text(nearest("TCP_sendmsg"), "tcp_sendmsg");
	assert_text(nearest("tcp_send_msg"), "tcp_sendmsg");
	assert_text(nearest("pdi"), "pid");
	assert_text(nearest("udp_recvmsg"), "");
	assert_text(nearest(""), "");
}

TEST(test_many_subjects_do_not_push_the_cause_out)
{
	DIAG(diag);

	diag_record(&diag, -EINVAL, "it differs: the cause");
	for (int i = 0; i < 500; i++)
		diag_prepend(&diag, "level %d", i);
	assert_matches(text_of(&diag), "^level 499: level 498: [^.]*\\.\\.\\.[^.]*: level 0: "
				       "it differs \\(EINVAL\\): the cause$");
}

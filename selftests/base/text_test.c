/* SPDX-License-Identifier: BSD-2-Clause */
/* Strings, globs, files and digests. */
#include <fcntl.h>

#include "base/file.h"
#include "base/sha256.h"
#include "base/text.h"
#include "harness/test.h"

TEST(test_globs_match_whole_names)
{
	ck_assert(glob_matches("tcp_*", "tcp_"));
	ck_assert(glob_matches("*_v?_*", "tcp_v4_rcv"));
	ck_assert(glob_matches("a*b*c", "abbbcbc"));
	ck_assert(!glob_matches("tcp_?", "tcp_"));
	ck_assert(!glob_matches("cp*", "tcp"));
	ck_assert(!glob_matches("*a*a*a*a*a*a*a*a*a*a*b", formatted("%0999d", 0)));
}

TEST(test_part_of_a_text_is_copied_as_far_as_it_fits)
{
	char part[4];

	text_copy_n(part, sizeof(part), "abcdef", 2);
	assert_text(part, "ab");
	text_copy_n(part, sizeof(part), "abcdef", SIZE_MAX);
	assert_text(part, "abc");
}

TEST(test_a_writer_stops_at_the_end_of_its_buffer)
{
	char text[6];
	struct text_writer writer = { text, sizeof(text) };

	for (int i = 10; i < 14; i++)
		text_put(&writer, "%d", i);
	assert_text(text, "10111");
}

TEST(test_a_splice_cuts_what_no_longer_fits)
{
	char buffer[10] = "abc def";

	text_splice(buffer, sizeof(buffer), 3, "x");
	assert_text(buffer, "x def");
	text_splice(buffer, sizeof(buffer), 1, "1234567");
	assert_text(buffer, "1234567 d");
	text_splice(buffer, sizeof(buffer), 0, "a very long text");
	assert_text(buffer, "a very lo");
}

static int join_lengths(char *line, size_t length, void *context)
{
	char **joined = context;

	*joined = formatted("%s%zu,", *joined, length);
	return text_equal(line, "stop") ? 7 : 0;
}

static const char *line_lengths(const char *text, int expected)
{
	char *joined = formatted("%s", "");

	ck_assert_int_eq(file_for_each_line(temp_text("lines", text), join_lengths, &joined),
			 expected);
	return joined;
}

TEST(test_lines_may_be_empty_long_or_unfinished)
{
	assert_text(line_lengths(formatted("a\n\n%0200000d\nend", 0), 0), "1,0,200000,3,");
	assert_text(line_lengths("a\nstop\nunseen\n", 7), "1,4,");
	assert_text(line_lengths("", 0), "");
}

TEST(test_a_file_is_read_whole_up_to_a_limit)
{
	const char *path = temp_text("file", "twelve bytes");
	char line[32];
	void *data;
	size_t size;

	ck_assert_int_eq(file_read(path, 12, &data, &size), 0);
	assert_text(keep_until_end(data), "twelve bytes");
	ck_assert_uint_eq(size, 12);
	ck_assert_int_eq(file_read(path, 11, &data, &size), -EFBIG);
	ck_assert_int_eq(file_read("/dev/zero", 100000, &data, &size), -EFBIG);
	ck_assert_int_eq(file_read_text(temp_text("short", "0-3 \n"), line, sizeof(line)), 3);
	ck_assert_int_eq(file_read_text(temp_path("absent"), line, sizeof(line)), -ENOENT);
}

TEST(test_a_standard_descriptor_is_moved_up)
{
	int fd;

	close(STDIN_FILENO);
	fd = fd_above_stdio(open("/dev/null", O_RDONLY));
	ck_assert_int_gt(fd, STDERR_FILENO);
	ck_assert_int_eq(fcntl(fd, F_GETFD), FD_CLOEXEC);
	ck_assert_int_eq(fcntl(STDIN_FILENO, F_GETFD), -1);
}

static const char *digest_of(const char *text)
{
	uint8_t digest[SHA256_SIZE];
	char *hex = formatted("%s", "");

	sha256(text, strlen(text), digest);
	for (size_t i = 0; i < sizeof(digest); i++)
		hex = formatted("%s%02x", hex, digest[i]);
	return hex;
}

TEST(test_sha256_pads_on_both_sides_of_a_block)
{
	assert_text(digest_of(""),
		    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
	assert_text(digest_of(formatted("%055d", 0)),
		    "9f8ef876f51f5313c91cc3f6b8119af09d8bbdd72098fa149b2780eb3591d6be");
	assert_text(digest_of(formatted("%056d", 0)),
		    "bd03ac1428f0ea86f4b83a731ffc7967bb82866d8545322f888d2f6e857ffc18");
	assert_text(digest_of(formatted("%0200d", 0)),
		    "78246f3b1d07021b73191cd78c60ce61c79fd3f6fe81ddcafefd2d58c14f6806");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The linker's calls: where inputs come from, where the output goes, and what a failure leaves. */
#include "linked.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

static void assert_is_halves(const void *bytes, size_t size)
{
	const struct linked *expected = link_halves();

	ck_assert_uint_eq(size, expected->elf.image_size);
	ck_assert_mem_eq(bytes, expected->elf.memory, size);
}

static void assert_file_is_halves(const char *path)
{
	size_t size;
	const char *bytes = contents_of(path, &size);

	assert_is_halves(bytes, size);
}

TEST(test_descriptors_and_buffers_link_like_files_and_stay_the_callers)
{
	int output = memfd_create("output", 0), input = open(fixture("linker/first"), O_RDONLY);
	struct bpf_linker *linker = bpf_linker__new_fd(output, NULL);
	size_t size;
	char *bytes = contents_of(fixture("linker/second"), &size);

	ck_assert_int_eq(ftruncate(output, 1 << 20), 0);
	ck_assert_int_eq(lseek(output, 100, SEEK_SET), 100);
	ck_assert_int_eq(bpf_linker__add_fd(linker, input, NULL), 0);
	ck_assert_int_eq(close(input), 0);
	ck_assert_int_eq(bpf_linker__add_buf(linker, bytes, size, NULL), 0);
	memset(bytes, 0xff, size);
	ck_assert_int_eq(bpf_linker__finalize(linker), 0);
	bpf_linker__free(linker);

	ck_assert_int_eq(lseek(output, 0, SEEK_SET), 0);
	bytes = contents_of_fd(output, &size);
	assert_is_halves(bytes, size);
}

TEST(test_the_output_may_be_a_pipe)
{
	struct bpf_linker *linker;
	const char *bytes;
	int ends[2];
	size_t size;

	ck_assert_int_eq(pipe(ends), 0);
	linker = bpf_linker__new_fd(ends[1], NULL);
	ck_assert_int_eq(bpf_linker__add_file(linker, fixture("linker/first"), NULL), 0);
	ck_assert_int_eq(bpf_linker__add_file(linker, fixture("linker/second"), NULL), 0);
	ck_assert_int_eq(bpf_linker__finalize(linker), 0);
	bpf_linker__free(linker);
	close(ends[1]);
	bytes = contents_of_fd(ends[0], &size);
	assert_is_halves(bytes, size);
}

TEST(test_a_named_output_is_readable_by_all)
{
	struct stat status;

	umask(0);
	ck_assert_int_eq(stat(link_halves()->path, &status), 0);
	ck_assert_int_eq(status.st_mode & 0777, 0644);
}

TEST(test_the_old_output_survives_a_failure_and_may_be_an_input)
{
	size_t size;
	const char *bytes = contents_of(fixture("linker/first"), &size);
	const char *path = temp_file("both.o", bytes, size);

	assert_fails(try_link(path, path, "/no/such.o"), ENOENT);
	assert_warning("/no/such.o");
	ck_assert_int_eq(try_link(path, path, fixture("linker/second")), 0);
	assert_file_is_halves(path);
}

TEST(test_no_inputs_make_an_empty_object)
{
	const struct linked *linked = link_all((const char *const[]){ NULL });

	ck_assert_uint_eq(linked->elf.section_count, 3);
	ck_assert_int_eq(linked->elf.header.e_machine, EM_BPF);
	ck_assert_uint_eq(link_objects(linked->path)->elf.section_count, 3);
}

TEST(test_a_refused_input_leaves_no_trace)
{
	struct bpf_linker *linker = bpf_linker__new(temp_path("out.o"), NULL);

	ck_assert_int_eq(bpf_linker__add_file(linker, fixture("linker/first"), NULL), 0);
	assert_fails(bpf_linker__add_file(linker, fixture("linker/first"), NULL), EINVAL);
	ck_assert_int_eq(bpf_linker__add_file(linker, fixture("linker/second"), NULL), 0);
	assert_fails(bpf_linker__add_file(linker, fixture("linker/second"), NULL), EINVAL);
	ck_assert_int_eq(bpf_linker__finalize(linker), 0);
	bpf_linker__free(linker);
	assert_file_is_halves(temp_path("out.o"));
}

TEST(test_wrong_files_are_named_for_what_they_are)
{
	const char *output = temp_path("out.o");

	assert_fails(try_link(output, temp_text("a.c", "#include <stdio.h>\n")), EINVAL);
	assert_warning("a.c'", "not an ELF file");
	assert_fails(try_link(output, temp_folder()), EINVAL);
	assert_warning("directory");
	assert_fails(try_link(output, "/proc/self/exe"), EOPNOTSUPP);
	assert_warning("not a BPF object");
	assert_fails(try_link("/no/such/folder.o", fixture("linker/first")), ENOENT);
	assert_warning("cannot create", "/no/such/folder.o");
	assert_fails(try_link("/dev/full", fixture("linker/first")), ENOSPC);
	assert_warning("cannot write", "/dev/full");
}

TEST(test_wrong_arguments_and_calls_after_finalizing_are_refused)
{
	struct bpf_linker *linker = bpf_linker__new(temp_path("out.o"), NULL);
	struct bpf_linker_file_opts file_options = { .sz = 1 };
	struct bpf_linker_opts options = { .sz = 1 };
	int descriptors = open_descriptors();

	assert_fails_null(bpf_linker__new(NULL, NULL), EINVAL);
	assert_fails_null(bpf_linker__new(temp_path("never.o"), &options), EINVAL);
	ck_assert_int_eq(access(temp_path("never.o"), F_OK), -1);
	assert_fails_null(bpf_linker__new_fd(-1, NULL), EINVAL);
	assert_fails_null(bpf_linker__new_fd(1, &options), EINVAL);
	assert_fails(bpf_linker__add_file(linker, fixture("linker/first"), &file_options), EINVAL);
	assert_fails(bpf_linker__add_file(linker, NULL, NULL), EINVAL);
	assert_fails(bpf_linker__add_fd(linker, -1, NULL), EINVAL);
	assert_fails(bpf_linker__add_buf(linker, NULL, 8, NULL), EINVAL);
	ck_assert_int_eq(bpf_linker__finalize(linker), 0);
	assert_descriptors(descriptors - 1);

	clear_log();
	assert_fails(bpf_linker__add_file(linker, fixture("linker/first"), NULL), EINVAL);
	assert_warning("has been finalized");
	assert_fails(bpf_linker__finalize(linker), EINVAL);
	bpf_linker__free(linker);
	bpf_linker__free(NULL);
}

/* Makes each call that fails once more, and returns the first failure. */
static int link_with_retries(void *unused)
{
	const char *inputs[] = { fixture("linker/first"), fixture("linker/second") };
	struct bpf_linker *linker = bpf_linker__new(temp_path("out.o"), NULL);
	int failure = 0, err;

	(void)unused;
	if (!linker)
		return -errno;
	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
		err = bpf_linker__add_file(linker, inputs[i], NULL);
		if (err)
			ck_assert_int_eq(bpf_linker__add_file(linker, inputs[i], NULL), 0);
		failure = failure ?: err;
	}
	err = bpf_linker__finalize(linker);
	if (err)
		ck_assert_int_eq(bpf_linker__finalize(linker), 0);
	bpf_linker__free(linker);
	shell("cmp '%s' '%s'", temp_path("out.o"), temp_path("expected.o"));
	return failure ?: err;
}

TEST(test_after_any_failed_allocation_or_call_a_retry_gives_the_same_output)
{
	ck_assert_int_eq(rename(link_halves()->path, temp_path("expected.o")), 0);
	ck_assert_int_gt(sweep_allocations(link_with_retries, NULL), 30);
	ck_assert_int_gt(sweep_calls(NULL, EIO, link_with_retries, NULL), 4);
}

TEST(test_a_damaged_input_is_refused_in_one_warning_or_linked)
{
	const struct linked *sound = link_objects(fixture("linker/second"));
	size_t size, refused = 0;
	uint8_t *bytes = (uint8_t *)contents_of(sound->path, &size);
	int output = memfd_create("output", 0);

	for (size_t at = 0; at < size; at++) {
		struct bpf_linker *linker = bpf_linker__new_fd(output, NULL);
		uint8_t change = at % 3 ? 0x81 : 0x04;
		int err;

		bytes[at] ^= change;
		err = bpf_linker__add_buf(linker, bytes, size, NULL)
			      ?: bpf_linker__add_file(linker, fixture("linker/first"), NULL)
				 ?: bpf_linker__finalize(linker);
		bytes[at] ^= change;
		bpf_linker__free(linker);
		ck_assert_msg(logged_warning_count() == (err != 0), "byte %zu", at);
		clear_log();
		refused += err != 0;
	}
	ck_assert_uint_gt(refused, size / 10);
}

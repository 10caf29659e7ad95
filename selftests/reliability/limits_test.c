/* SPDX-License-Identifier: BSD-2-Clause */
/* Small inputs that claim to be vast are refused, with the reason, in little memory. */
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/scope.h"
#include "base/compiler.h"
#include "reliability/rounds.h"

/* As `ulimit -v 1000000`. A sanitizer or an emulator needs more for itself. */
static void limit_address_space(void)
{
	const rlim_t limit = (rlim_t)1000000 * 1024;

	if (!HEAP_IS_SANITIZED && !is_emulated())
		ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){ limit, limit }), 0);
}

/* An object of the host's byte order, assembled from this text. */
static const char *assembled(const char *text)
{
	const char *path = temp_path("vast.o");

	shell("clang -target %s -c '%s' -o '%s'", HOST_IS_BIG_ENDIAN ? "bpfeb" : "bpfel",
	      temp_text("vast.s", text), path);
	return path;
}

static const char *with_zeros(const char *size)
{
	return assembled(formatted(".bss\n.type zeros,@object\nzeros: .zero %s\n"
				   ".size zeros, 8\n",
				   size));
}

TEST(test_a_section_of_over_four_gibibytes_is_refused)
{
	const char *path = with_zeros("0x100000001");

	limit_address_space();
	assert_fails_null(bpf_object__open(path), E2BIG);
	assert_warning("section '.bss' is too large");
}

TEST(test_gibibytes_of_zeros_take_no_memory_to_open_load_and_link)
{
	struct played_round round = played_round_of("load/calls");
	struct bpf_linker *linker = bpf_linker__new(temp_path("linked.o"), NULL);

	round.path = with_zeros("0xc0000000");
	limit_address_space();
	ck_assert_int_eq(play_round(&round), 0);
	ck_assert_int_eq(bpf_linker__add_file(linker, round.path, NULL), 0);
	ck_assert_int_eq(bpf_linker__finalize(linker), 0);
	bpf_linker__free(linker);
}

TEST(test_a_function_may_have_sixty_four_names)
{
	const char *text = ".section xdp,\"ax\"\n";

	for (int i = 0; i < 65; i++)
		text = formatted("%s.globl f%d\n.type f%d,@function\n.size f%d, 8\nf%d:\n", text, i,
				 i, i, i);
	text = assembled(formatted("%sexit\n", text));
	limit_address_space();
	assert_fails_null(bpf_object__open(text), E2BIG);
	assert_warning("more than 64 names");
}

TEST(test_an_endless_file_is_refused)
{
	limit_address_space();
	assert_fails_null(bpf_object__open("/dev/zero"), EFBIG);
	assert_warning("may have 256 MiB");
}

/* Every size, count and offset of the format is one of these words. */
TEST(test_no_word_of_an_object_can_claim_much_memory)
{
	static const uint32_t claims[] = { 0x7ffffff8, 0xffffffff };
	struct played_round round = played_round_of("reliability/everything");
	size_t size, refused = 0;
	uint32_t *words = (void *)contents_of(round.path, &size);
	auto_close int fd = memfd_create("object", MFD_CLOEXEC);

	round.path = formatted("/proc/self/fd/%d", fd);
	ck_assert_int_eq(write(fd, words, size), size);
	limit_address_space();
	for (size_t i = 0; i < size / 4; i++) {
		for (size_t j = 0; j < ARRAY_SIZE(claims); j++) {
			int err;

			ck_assert_int_eq(pwrite(fd, &claims[j], 4, 4 * i), 4);
			clear_log();
			err = play_round(&round);
			if (err == -ENOMEM || (err && !logged_warning_count()))
				fail_test("%#x at byte %zu gives %d: %s", claims[j], 4 * i, err,
					  logged_warnings());
			refused += err != 0;
		}
		ck_assert_int_eq(pwrite(fd, &words[i], 4, 4 * i), 4);
	}
	ck_assert_uint_gt(refused, 100);
}

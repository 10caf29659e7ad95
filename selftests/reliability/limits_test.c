/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests that objects which are beyond a limit, or claim to be, are refused with the reason and use
 * little memory.
 */
#include <elf.h>
#include <sys/mman.h>

#include "base/scope.h"
#include "base/compiler.h"
#include "reliability/rounds.h"
#include "support/limits.h"
#include "support/types.h"

/* An object of the host's byte order, assembled from this text. */
static const char *assembled(const char *text)
{
	static int count;
	const char *path = temp_path(formatted("vast%d.o", ++count));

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

	limit_resources();
	assert_fails_null(bpf_object__open(path), E2BIG);
	assert_warning("section '.bss' is too large");
}

TEST(test_gibibytes_of_zeros_take_no_memory_to_open_load_and_link)
{
	struct played_round round = played_round_of("load/calls");
	struct bpf_linker *linker = bpf_linker__new(temp_path("linked.o"), NULL);

	round.path = with_zeros("0xc0000000");
	limit_resources();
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
	limit_resources();
	assert_fails_null(bpf_object__open(text), E2BIG);
	assert_warning("more than 64 names");
}

/*
 * Enlarges the first non-empty section of a type to `size` zeros, which take no room on the disk.
 */
static const char *stretched(const char *path, uint32_t type, uint64_t size)
{
	size_t length;
	char *image = contents_of(path, &length);
	Elf64_Shdr *section = (void *)(image + ((Elf64_Ehdr *)image)->e_shoff);

	while (section->sh_type != type || !section->sh_size)
		section++;
	section->sh_offset = length;
	section->sh_size = size;
	path = temp_file("stretched.o", image, length);
	ck_assert_int_eq(truncate(path, (off_t)(length + size)), 0);
	return path;
}

static int link_files(const char *first, const char *second)
{
	struct bpf_linker *linker = bpf_linker__new(temp_path("linked.o"), NULL);
	int err = bpf_linker__add_file(linker, first, NULL)
			  ?: bpf_linker__add_file(linker, second, NULL)
				     ?: bpf_linker__finalize(linker);

	bpf_linker__free(linker);
	return err;
}

static void assert_too_big(const char *path, int code, const char *reason)
{
	assert_fails_null(bpf_object__open(path), code);
	assert_warning(reason);
	ck_assert_int_eq(link_files(path, path), -code);
	assert_warning(reason);
}

TEST(test_a_file_may_have_four_gibibytes)
{
	const char *path = stretched(assembled("exit\n"), SHT_PROGBITS, 1ULL << 32);

	if (sizeof(void *) == 8)
		assert_too_big(path, EFBIG, "an object may have 4 GiB");
	limit_resources();
	assert_too_big(path, EFBIG, "too large");
}

TEST(test_an_object_may_have_four_million_symbols)
{
	const char *path = stretched(with_zeros("8"), SHT_SYMTAB, 4194305 * sizeof(Elf64_Sym));

	limit_resources();
	assert_too_big(path, E2BIG, "it has 4194305, and the limit is 4194304");
}

/* Appends sections of one byte, which are named by their numbers from `first` on. */
static const char *with_sections(int first, int count)
{
	const char *path = with_zeros("8");
	size_t length;
	Elf64_Ehdr *header = (void *)contents_of(path, &length);
	Elf64_Shdr *sections = (void *)((char *)header + header->e_shoff);
	Elf64_Shdr *names = &sections[header->e_shstrndx];
	Elf64_Shdr added = { names->sh_size, SHT_NOBITS, SHF_ALLOC, .sh_size = 1 };
	FILE *file = fopen(path, "r+e");

	ck_assert(file && fseek(file, 0, SEEK_END) == 0);
	fwrite((char *)header + names->sh_offset, 1, names->sh_size, file);
	names->sh_offset = length;
	for (int i = 0; i < count; i++)
		names->sh_size += fprintf(file, "%07d%c", first + i, '\0');
	header->e_shoff = round_up(length + names->sh_size, 8);
	fseek(file, (long)header->e_shoff, SEEK_SET);
	fwrite(sections, sizeof(*sections), header->e_shnum, file);
	for (int i = 0; i < count; i++, added.sh_name += 8)
		fwrite(&added, sizeof(added), 1, file);
	header->e_shnum += count;
	rewind(file);
	fwrite(header, sizeof(*header), 1, file);
	ck_assert_int_eq(fclose(file), 0);
	return path;
}

TEST(test_an_object_may_have_as_many_sections_as_a_symbol_can_name)
{
	const char *whole = with_sections(0, 65280);
	const char *halves[] = { with_sections(0, 32640), with_sections(32640, 32640) };

	limit_resources();
	assert_too_big(whole, E2BIG, "the limit is 65279");
	ck_assert_int_eq(link_files(halves[0], halves[1]), -E2BIG);
	assert_warning("too many sections", "65279 can be numbered");
}

TEST(test_a_linked_section_stays_below_four_gibibytes)
{
	const char *path = with_zeros("0xc0000000");

	limit_resources();
	ck_assert_int_eq(link_files(path, path), -E2BIG);
	assert_warning("section '.bss'", "4 GiB");
}

TEST(test_a_program_may_have_sixteen_million_instructions)
{
	struct played_round round = played_round_of("load/calls");

	round.path = stretched(assembled(".section xdp,\"ax\"\n.globl vast\n.type vast,@function\n"
					 "vast: exit\n.size vast, 0x8000008\n"),
			       SHT_PROGBITS, 0x8000008);
	limit_resources();
	ck_assert_int_eq(play_round(&round), -E2BIG);
	assert_warning("prog 'vast'", "over 16777216 instructions");
}

static const char *compiled(const char *source)
{
	static int count;
	const char *path = temp_path(formatted("compiled%d.o", ++count));

	shell("clang -target %s -O2 -g -c '%s' -o '%s'", HOST_IS_BIG_ENDIAN ? "bpfeb" : "bpfel",
	      temp_text("source.c",
			formatted("#define SEC(name) __attribute__((section(name)))\n%s", source)),
	      path);
	return path;
}

static const char *repeated(const char *text, int count)
{
	const char *all = "";

	while (count--)
		all = formatted("%s%s", all, text);
	return all;
}

TEST(test_kconfig_externs_may_take_two_gibibytes_together)
{
	const char *path =
		compiled("extern char CONFIG_A[1 << 30] SEC(\".kconfig\");\n"
			 "extern char CONFIG_B[1 << 30] SEC(\".kconfig\");\n"
			 "SEC(\"xdp\") int both(void) { return *CONFIG_A + *CONFIG_B; }");

	limit_resources();
	assert_fails_null(bpf_object__open(path), E2BIG);
	assert_warning("extern 'CONFIG_B' is too large");
}

TEST(test_a_vast_kconfig_string_is_never_copied)
{
	struct played_round round = played_round_of("load/calls");

	round.path = compiled("extern char CONFIG_TEXT[1 << 29] SEC(\".kconfig\");\n"
			      "SEC(\"xdp\") int first(void) { return *CONFIG_TEXT; }");
	limit_resources();
	ck_assert_int_eq(play_round(&round), 0);
}

/* Loads into a simulated kernel that has the object's own types. */
static int load_against_itself(const char *path)
{
	struct played_round round = { path, .vmlinux = kept(btf__parse(path, NULL)) };

	return play_round(&round);
}

/* The pointer and the member are a level each. */
static const char *with_access_of(int levels)
{
	return compiled(formatted("struct deep { int cells%s; };\n"
				  "SEC(\"xdp\") int reach(struct deep *deep) {\n"
				  "return __builtin_preserve_access_index(deep->cells%s); }",
				  repeated("[1]", levels - 2), repeated("[0]", levels - 2)));
}

TEST(test_a_co_re_access_may_have_sixty_four_levels)
{
	const char *path = with_access_of(65);

	limit_resources();
	ck_assert_int_eq(load_against_itself(path), -E2BIG);
	assert_warning("prog 'reach'", "the limit is 64 levels");
}

static const char *asking_for_pointers(int levels)
{
	return compiled(formatted("typedef int %s deep;\nSEC(\"xdp\") int ask(void) {\n"
				  "return __builtin_preserve_type_info(*(deep *)0, 0); }",
				  repeated("*", levels)));
}

TEST(test_co_re_compares_types_thirty_two_deep)
{
	const char *within = asking_for_pointers(31), *beyond = asking_for_pointers(33);

	limit_resources();
	ck_assert_int_eq(load_against_itself(within), 0);
	ck_assert_int_eq(load_against_itself(beyond), -EINVAL);
	assert_warning("prog 'ask'", "nest");
}

static const char *with_weak_pointer(int levels)
{
	return compiled(formatted("__attribute__((weak)) int %s deep;", repeated("*", levels)));
}

TEST(test_the_linker_compares_types_256_deep)
{
	const char *within = with_weak_pointer(254), *beyond = with_weak_pointer(257);

	limit_resources();
	ck_assert_int_eq(link_files(within, within), 0);
	ck_assert_int_eq(link_files(beyond, beyond), -EINVAL);
	assert_warning("'deep'", "nests too deeply");
}

TEST(test_a_light_skeleton_may_have_64_maps_and_4096_programs)
{
	const char *paths[] = {
		assembled(".macro one\n.section .data.m\\@,\"aw\"\nm\\@: .byte 1\n.endm\n"
			  ".rept 65\none\n.endr\n"),
		assembled(".macro one\n.globl p\\@\n.type p\\@,@function\np\\@: exit\n"
			  ".size p\\@, 8\n.endm\n.section xdp,\"ax\"\n.rept 4097\none\n.endr\n"),
	};
	const char *reasons[] = { "it has 65, and the limit is 64",
				  "it has 4097, and the limit is 4096" };

	limit_resources();
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		LIBBPF_OPTS(gen_loader_opts, loader);
		struct bpf_object *object = bpf_object__open(paths[i]);

		ck_assert_int_eq(bpf_object__gen_loader(object, &loader), 0);
		assert_fails(bpf_object__load(object), E2BIG);
		assert_warning(reasons[i]);
		bpf_object__close(object);
	}
}

TEST(test_a_light_skeleton_may_have_half_a_gibibyte_of_data)
{
	LIBBPF_OPTS(gen_loader_opts, loader);
	struct bpf_object *object = bpf_object__open(with_zeros("0x20000000"));

	limit_resources();
	ck_assert_int_eq(bpf_object__gen_loader(object, &loader), 0);
	assert_fails(bpf_object__load(object), E2BIG);
	assert_warning("bytes of variables", "the limit is 536870911", "ordinary skeleton");
	bpf_object__close(object);
}

TEST(test_an_endless_pipe_is_refused)
{
	static const char zeros[1 << 16];
	int ends[2];

	ck_assert_int_eq(pipe(ends), 0);
	if (fork() == 0) {
		close(ends[0]);
		while (write(ends[1], zeros, sizeof(zeros)) > 0)
			;
		_exit(0);
	}
	limit_resources();
	assert_fails_null(bpf_object__open(formatted("/proc/self/fd/%d", ends[0])), EFBIG);
	close(ends[0]);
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
	limit_resources();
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

/* SPDX-License-Identifier: BSD-2-Clause */
/* DWARF that is compressed, and that of a relocatable file such as a kernel module. */
#include <bpf/graft.h>

#include "base/scope.h"
#include "elf/debug_sections.h"
#include "harness/test.h"
#include "elf/lookups.h"

static struct diag diag;

/* The zeros make the section worth compressing. */
static void open_assembled(struct elf_file *file, const char *flags)
{
	const char *source = temp_text("module.s", ".text\n.zero 16\n.globl f\nf: .zero 4\n"
						   ".section .debug_info\n"
						   ".quad f + 2\n.long f\n.long 7\n.zero 1000\n");

	shell("clang %s -c '%s' -o '%s'", flags, source, temp_path("module.o"));
	ck_assert_int_eq(elf_file_open(file, temp_path("module.o"), &diag), 0);
	ck_assert(elf_has_dwarf(file));
	ck_assert_int_eq(elf_unpack_debug_sections(file, &diag), 0);
}

TEST(test_addresses_follow_the_place_of_their_section)
{
	static const char *const flags[] = { "-target x86_64-linux", "-target aarch64-linux",
					     "-target x86_64-linux -gz" };

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		scoped(elf_file_close) struct elf_file file = {};

		open_assembled(&file, flags[i]);
		file.sections[elf_section_named(&file, ".text")->index].address = 0x100005000;
		ck_assert_int_eq(elf_relocate_debug_sections(&file, &diag), 0);
		ck_assert_mem_eq(elf_section_named(&file, ".debug_info")->data,
				 "\x12\x50\0\0\1\0\0\0\x10\x50\0\0\7\0\0\0", 16);
	}
}

TEST(test_a_relocation_outside_its_section_is_refused)
{
	scoped(elf_file_close) struct elf_file file = {};

	open_assembled(&file, "-target x86_64-linux");
	file.sections[elf_section_named(&file, ".debug_info")->index].size = 10;
	ck_assert_int_lt(elf_relocate_debug_sections(&file, &diag), 0);
	assert_contains(text_of(&diag), "a relocation lies outside .debug_info");
}

TEST(test_another_architecture_s_relocations_are_not_guessed_at)
{
	scoped(elf_file_close) struct elf_file file = {};

	open_assembled(&file, "-target s390x-linux");
	ck_assert_int_eq(elf_relocate_debug_sections(&file, &diag), -EOPNOTSUPP);
}

static const char *compressed(const char *original, const char *method)
{
	shell("objcopy --compress-debug-sections=%s %s %s", method, original, temp_path(method));
	return temp_path(method);
}

static int find_value(const char *path)
{
	return resolve_spec(formatted("exec=%s;inner pair->second", path), NULL);
}

static const char *const methods[] = { "zlib", "zstd", "zlib-gnu" };

TEST(test_each_kind_of_compression_gives_the_same_dwarf)
{
	scoped(elf_file_close) struct elf_file plain = {};
	const struct elf_section *wanted, *got;

	ck_assert_int_eq(elf_file_open(&plain, target("elf/pairs"), &diag), 0);
	wanted = elf_section_named(&plain, ".debug_abbrev");
	for (size_t i = 0; i < ARRAY_SIZE(methods); i++) {
		const char *path = compressed(target("elf/pairs"), methods[i]);
		scoped(elf_file_close) struct elf_file file = {};

		ck_assert_int_eq(elf_file_open(&file, path, &diag), 0);
		got = &file.sections[wanted->index];
		ck_assert_uint_lt(got->size, wanted->size);
		ck_assert_int_eq(elf_unpack_debug_sections(&file, &diag), 0);
		ck_assert_uint_eq(got->size, wanted->size);
		ck_assert_mem_eq(got->data, wanted->data, wanted->size);
		ck_assert_int_eq(find_value(path), 0);
	}
}

TEST(test_dwarf_that_would_unpack_beyond_reason_is_refused)
{
	shell("cd %s && truncate -s 32M zeros && objcopy --add-section .debug_zeros=zeros %s padded",
	      temp_folder(), target("elf/pairs"));
	for (size_t i = 0; i < ARRAY_SIZE(methods); i++) {
		ck_assert_int_lt(find_value(compressed(temp_path("padded"), methods[i])), 0);
		assert_warning("compressed DWARF: too large");
	}
}

TEST(test_damaged_compressed_dwarf_is_named)
{
	for (size_t i = 0; i < 2; i++) {
		const char *path = compressed(target("elf/pairs"), methods[i]);
		scoped(elf_file_close) struct elf_file file = {};
		size_t size;
		char *bytes = contents_of(path, &size);

		ck_assert_int_eq(elf_file_open(&file, path, &diag), 0);
		bytes[elf_section_named(&file, ".debug_abbrev")->offset + sizeof(Elf64_Chdr)]++;
		ck_assert_int_lt(find_value(temp_file("damaged", bytes, size)), 0);
		assert_warning(formatted(".debug_abbrev: damaged %s data", methods[i]));
	}
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Small programs that are crafted to cost their reader far more than their size. */
#include <sys/resource.h>

#include <bpf/graft.h>

#include "elf/reader.h"
#include "harness/test.h"
#include "elf/lookups.h"

static int resolve(const char *path, const char *point)
{
	return resolve_spec(formatted("exec=%s;%s", path, point), NULL);
}

/* A library with a function `f`, and whatever else the assembly adds. */
static const char *assembled(const char *more)
{
	temp_text(
		"crafted.s",
		formatted(".text; .globl f; .type f, %%function; f: nop; .size f, 1\n%s\n", more));
	shell("cd %s && gcc -shared -nostdlib crafted.s -o crafted.so", temp_folder());
	return temp_path("crafted.so");
}

/* The bytes of a program, and the header of its symbol table among them. */
static char *bytes;
static size_t size;

static Elf64_Shdr *symbol_table_of(const char *path)
{
	Elf64_Shdr *section;

	if (HOST_IS_BIG_ENDIAN)
		skip_test("the program has another byte order");
	bytes = contents_of(path, &size);
	section = (void *)(bytes + ((Elf64_Ehdr *)bytes)->e_shoff);
	while (section->sh_type != SHT_SYMTAB)
		section++;
	return section;
}

TEST(test_a_table_that_is_a_hole_in_the_file_is_not_read)
{
	Elf64_Shdr *table = symbol_table_of(assembled(""));
	const char *path;

	table->sh_offset = 1 << 20;
	table->sh_size = 1 << 29;
	path = temp_file("hollow", bytes, size);
	ck_assert_int_eq(truncate(path, 1 << 30), 0);
	ck_assert_int_eq(resolve(path, "f"), -EFBIG);
	assert_warning("mostly holes");
}

TEST(test_symbols_that_all_share_one_long_name_are_refused)
{
	const char *name = memset(formatted("%100000s", ""), 'a', 100000);
	Elf64_Shdr *table = symbol_table_of(assembled(
		formatted("%s:\n.macro one\nname\\@:\n.endm\n.rept 100\none\n.endr", name)));
	Elf64_Sym *symbols = (void *)(bytes + table->sh_offset);
	const char *strings = bytes + table[1].sh_offset;
	const char *longest = memmem(strings, table[1].sh_size, name, strlen(name));

	for (size_t i = 1; i < table->sh_size / sizeof(*symbols); i++)
		symbols[i].st_name = longest - strings;
	ck_assert_int_eq(resolve(temp_file("wordy", bytes, size), "f"), -E2BIG);
	assert_warning("names are too long");
}

TEST(test_units_that_all_share_a_long_table_of_abbreviations_are_refused)
{
	const char *path = assembled(".section .debug_abbrev\n"
				     "code = 1\n"
				     ".rept 16000\n.uleb128 code\n.byte 0x11, 0, 0, 0\n"
				     "code = code + 1\n.endr\n.byte 0\n"
				     ".section .debug_info\n"
				     ".rept 500\n.long 9\n.short 4\n.long 0\n.byte 8\n"
				     ".uleb128 16000\n.endr");

	ck_assert_int_eq(resolve(path, "f count"), -ENODATA);
	assert_warning("far more memory than its size explains");
}

/* Each unit has the same ranges, and each range of each unit is listed. */
static const char *with_shared_ranges(void)
{
	return assembled(".section .debug_abbrev\n"
			 ".byte 1, 0x11, 0, 0x11, 0x01, 0x55, 0x17, 0, 0, 0\n"
			 ".section .debug_ranges\n"
			 ".rept 5000\n.quad 1, 2\n.endr\n.quad 0, 0\n"
			 ".section .debug_info\n"
			 ".rept 5000\n.long 20\n.short 4\n.long 0\n.byte 8, 1\n.quad 0\n.long 0\n"
			 ".endr");
}

TEST(test_dwarf_that_takes_far_more_memory_than_its_size_is_given_up)
{
	ck_assert_int_eq(resolve(with_shared_ranges(), "f"), -E2BIG);
	assert_warning("far more memory than its size explains");
}

static bool add_a_minute(struct system_call *call, void *minutes)
{
	if (strcmp(call->name, "getrusage") != 0)
		return false;
	*(struct rusage *)call->arguments[1] =
		(struct rusage){ .ru_utime.tv_sec = 60 * ++*(long *)minutes };
	return true;
}

TEST(test_dwarf_that_takes_far_more_time_than_its_size_is_given_up)
{
	const char *path = with_shared_ranges();
	long minutes = 0;

	intercept_calls(add_a_minute, &minutes);
	ck_assert_int_eq(resolve(path, "f"), -E2BIG);
	assert_warning("far more time");
}

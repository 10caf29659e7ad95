/* SPDX-License-Identifier: BSD-2-Clause */
/* What a stripped file keeps of its symbols: MiniDebugInfo, and Go's tables. */
#include <bpf/graft.h>

#include "elf/code.h"
#include "elf/functions.h"
#include "elf/go_types.h"
#include "harness/test.h"
#include "elf/lookups.h"

static struct diag diag;

static uint64_t offset_of(const char *path, const char *name)
{
	uint64_t offset = 0;

	ck_assert_msg(find_offset(path, name, &offset, &diag) == 0, "%s", text_of(&diag));
	return offset;
}

static const char *refusal(const char *path, const char *name)
{
	uint64_t offset;

	ck_assert_int_eq(find_offset(path, name, &offset, &diag), -ENOENT);
	return text_of(&diag);
}

static const char *library(void)
{
	return target("elf/libmarked.so");
}

/* A stripped copy of the library, with what the command prints as its .gnu_debugdata. */
static const char *with_debugdata(const char *command)
{
	shell("cd %s && objcopy --only-keep-debug %s mini && objcopy -S -K private mini && %s >packed && "
	      "objcopy -S --add-section .gnu_debugdata=packed %s stripped.so",
	      temp_folder(), library(), command, library());
	return temp_path("stripped.so");
}

TEST(test_mini_debug_info_completes_the_dynamic_symbols)
{
	const char *path = with_debugdata("xz <mini");
	scoped(binary_close) struct binary binary = {};
	auto_vector offset_list offsets = {};

	ck_assert_uint_eq(offset_of(path, "private"), offset_of(library(), "private"));
	assert_contains(refusal(path, "privat"), "did you mean 'private'?");

	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	ck_assert_int_eq(binary_match_functions(&binary, "*p*te*", &offsets, &diag), 0);
	ck_assert_uint_eq(offsets.count, 3); /* private, exported and exported_too */
}

TEST(test_mini_debug_info_that_is_of_no_use_is_named_as_the_cause)
{
	static const char *const faults[][2] = {
		{ "xz <mini | head -c 100", "its .gnu_debugdata: damaged xz data" },
		{ "echo text | xz", "its .gnu_debugdata: not an ELF file" },
		{ "head -c 20M /dev/zero | xz -0", "its .gnu_debugdata: too large" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		const char *path = with_debugdata(faults[i][0]);

		assert_contains(refusal(path, "private"), faults[i][1]);
		ck_assert_uint_eq(offset_of(path, "exported"), offset_of(library(), "exported"));
	}
}

static int find_private(void *path)
{
	uint64_t offset;

	return find_offset(path, "private", &offset, &diag);
}

TEST(test_a_shortage_is_never_taken_for_missing_mini_debug_info)
{
	ck_assert_int_ge(sweep_allocations(find_private, (void *)with_debugdata("xz <mini")), 5);
}

struct comparison {
	struct binary *whole;
	size_t count;
};

/*
 * Checks only a sample of the functions, since each takes a search. The symbol table also has
 * ".abi0" on functions whose wrapper is never called, and so was left out.
 */
static int compare_with_symbol(const struct binary_function *function, void *context)
{
	struct comparison *comparison = context;
	const char *name = function->name;
	uint64_t offset = 0;

	if (!strstr(name, "runtime.m") && !strstr(name, "runtime.a") && !strstr(name, "main."))
		return 0;
	if (strpbrk(name, "[:"))
		return 0;
	if (binary_find_functions(comparison->whole, &name, 1, -1, &offset, &diag)) {
		name = formatted("%s.abi0", name);
		binary_find_functions(comparison->whole, &name, 1, -1, &offset, &diag);
	}
	ck_assert_msg(offset == function->offset, "%s is misplaced", function->name);
	comparison->count++;
	return 0;
}

TEST(test_go_s_table_agrees_with_the_symbols_that_were_stripped)
{
	const char *const programs[] = { target("elf/stepper"), target("elf/stepper.pie") };

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		scoped(binary_close) struct binary whole = {}, stripped = {};
		struct comparison comparison = { &whole, 0 };

		shell("objcopy -S %s %s", programs[i], temp_path("stripped"));
		ck_assert_int_eq(binary_open(&whole, programs[i], &diag), 0);
		ck_assert_int_eq(binary_open(&stripped, temp_path("stripped"), &diag), 0);
		ck_assert_int_eq(binary_for_each_function(&stripped, SYMBOLS_KEPT,
							  compare_with_symbol, &comparison, &diag),
				 0);
		ck_assert_uint_ge(comparison.count, 50);
	}
}

TEST(test_a_go_function_is_found_without_symbols)
{
	const char *path = target("elf/stepper.stripped"), *name = "main.(*counter).step";

	ck_assert_uint_eq(offset_of(path, name), offset_of(target("elf/stepper"), name));
	assert_contains(refusal(path, "main.mian"), "did you mean 'main.main'?");
}

TEST(test_a_go_table_of_an_unknown_version_is_named_as_the_cause)
{
	scoped(binary_close) struct binary binary = {};
	size_t size;
	char *bytes = contents_of(target("elf/stepper.stripped"), &size);

	ck_assert_int_eq(binary_open(&binary, target("elf/stepper.stripped"), &diag), 0);
	bytes[elf_section_named(&binary.elf, ".gopclntab")->offset] = 1;
	assert_contains(refusal(temp_file("later", bytes, size), "main.main"),
			"Go's function table is damaged, or of an unknown version");
}

static int goroutine_id_in(const char *path)
{
	scoped(binary_close) struct binary binary = {};

	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	return go_goroutine_id_offset(&binary);
}

/* A copy of a PIE with 0 in each pointer that is relocated, as lld would leave it. */
static const char *without_pointers(const char *path)
{
	scoped(binary_close) struct binary binary = {};
	size_t size;
	char *bytes = contents_of(path, &size);
	struct cursor table;
	uint64_t offset;

	ck_assert_int_eq(binary_open(&binary, path, &diag), 0);
	table = binary_relocated_pointers(&binary);
	ck_assert_uint_gt(table.left, 0);
	for (struct relocated_pointer pointer; binary_next_pointer(&binary, &table, &pointer);)
		if (binary_file_offset(&binary, pointer.address, &offset))
			memset(bytes + offset, 0, sizeof(uint64_t));
	return temp_file("unrelocated", bytes, size);
}

TEST(test_go_s_types_have_the_place_of_a_goroutine_s_id_that_dwarf_has)
{
	const char *expected = shell(
		"readelf -wi %s | sed -n '/: runtime.g$/,$p' | grep -m1 -A2 ': goid$' | sed -n 's/.*location: //p'",
		target("elf/stepper"));
	const char *const programs[] = { target("elf/stepper.stripped"), target("elf/stepper.pie"),
					 without_pointers(target("elf/stepper.pie")) };

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++)
		assert_text(formatted("%d\n", goroutine_id_in(programs[i])), expected);
	ck_assert_int_eq(goroutine_id_in(target("elf/pairs")), 0);
}

/* The name of a frame at that function of the file, in a process that has gone. */
static const char *frame_at(const char *path, const char *function)
{
	enum { GONE = (1 << 22) + 1, START = 0x10000000 };
	struct graft_symbolizer *symbolizer = graft_symbolizer__new();
	struct bpf_stack_build_id entry = { BPF_STACK_BUILD_ID_IP,
					    .ip = START + offset_of(path, function) + 1 };
	LIBBPF_OPTS(graft_frame, frame);
	const char *name;

	ck_assert_int_eq(graft_symbolizer__add_mapping(symbolizer, GONE, START, START, 0, path), 0);
	ck_assert_int_eq(graft_symbolizer__user_frame(symbolizer, GONE, &entry, &frame), 0);
	name = formatted("%s", frame.function ?: "");
	graft_symbolizer__free(symbolizer);
	return name;
}

TEST(test_frames_are_named_by_what_a_stripped_file_has_kept)
{
	assert_text(frame_at(with_debugdata("xz <mini"), "private"), "private");
	assert_text(frame_at(target("elf/stepper.stripped"), "main.main"), "main.main");
}

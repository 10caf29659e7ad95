/* SPDX-License-Identifier: BSD-2-Clause */
/* What is read from an object file, in either byte order, and what is said of a faulty one. */
#include <bpf/btf.h>
#include <bpf/graft.h>

#include "base/text.h"
#include "harness/test.h"
#include "insn/insn.h"
#include "object/object.h"
#include "support/objects.h"

static const struct description *parts(const char *variant)
{
	return &opened_fixture(formatted("parse/parts.%s", variant), NULL)->description;
}

static const struct map_description *described_map(const struct description *description,
						   const char *name)
{
	vector_for_each(map, &description->maps)
		if (text_equal(map->name, name))
			return map;
	fail_test("no map '%s'", name);
}

static void check_maps(const struct description *description)
{
	const struct map_description *pairs = described_map(description, "pairs");
	const struct map_description *nest = described_map(description, "nest");
	const struct map_definition *bloom = &described_map(description, "bloom")->definition;
	const struct map_definition *old = &described_map(description, "old")->definition;

	ck_assert_uint_eq(pairs->definition.key_size, 2);
	ck_assert_uint_eq(pairs->definition.value_size, 8);
	ck_assert_uint_eq(pairs->definition.max_entries, 9);
	ck_assert_uint_eq(pairs->definition.map_flags, BPF_F_NO_PREALLOC);
	ck_assert_mem_eq(nest->inner, &pairs->definition, sizeof(*nest->inner));
	ck_assert_uint_eq(nest->definition.value_size, 4);
	ck_assert_uint_eq(nest->slots.count, 1);
	ck_assert_uint_eq(nest->slots.items[0].index, 2);
	ck_assert_ptr_eq(&description->maps.items[nest->slots.items[0].target], pairs);
	ck_assert_uint_eq(bloom->map_extra, 0x100000003);
	ck_assert_uint_eq(bloom->numa_node, 1);
	ck_assert_uint_eq(bloom->pinning, PINNING_BY_NAME);
	ck_assert_uint_eq(old->type, BPF_MAP_TYPE_RINGBUF);
	ck_assert_uint_eq(old->max_entries, 131072);
}

static void check_functions(const struct description *description)
{
	const struct function *functions = description->functions.items, *one = &functions[1];

	ck_assert_uint_eq(description->functions.count, 4);
	assert_text(functions[0].name, "helper");
	ck_assert(!functions[0].is_program && !functions[0].is_global);
	assert_text(functions[2].name, "two");
	ck_assert_uint_eq(functions[2].start, one->insn_count);
	ck_assert_uint_eq(*(const uint32_t *)functions[2].records[LINE_RECORDS].items, 0);
	assert_text(functions[3].section_name, "kprobe/vfs_write");
	ck_assert(functions[3].on_request);
	ck_assert_int_eq(functions[3].insns[0].imm, 3);
	ck_assert(insn_is_exit(&functions[3].insns[1]));

	ck_assert_uint_eq(one->references.count, 2);
	ck_assert_int_eq(one->references.items[0].kind, REFERENCE_DATA);
	assert_text(description->maps.items[one->references.items[0].target].name, ".data");
	ck_assert_uint_eq(one->references.items[0].offset, 4);
	ck_assert_uint_eq(one->insns[one->references.items[0].insn].dst_reg, BPF_REG_1);
	ck_assert_int_eq(one->references.items[1].kind, REFERENCE_CALL);
	ck_assert_uint_eq(one->references.items[1].target, 0);
}

TEST(test_both_byte_orders_describe_the_same_object)
{
	const struct description *both[] = { parts("little"), parts("big") };

	for (size_t big = 0; big < ARRAY_SIZE(both); big++) {
		ck_assert_int_eq(both[big]->big_endian, big);
		assert_text(both[big]->license, "Dual BSD/GPL");
		ck_assert_uint_eq(both[big]->kernel_version, 0x060102);
		check_maps(both[big]);
		check_functions(both[big]);
	}
	ck_assert_mem_eq(described_map(both[0], ".data")->contents, "\x44\x33\x22\x11", 4);
	ck_assert_mem_eq(described_map(both[1], ".data")->contents, "\x11\x22\x33\x44", 4);
}

TEST(test_only_data_with_a_visible_variable_is_mappable)
{
	const struct description *description = parts("little");

	ck_assert_uint_eq(described_map(description, ".data")->definition.map_flags,
			  BPF_F_MMAPABLE);
	ck_assert_uint_eq(described_map(description, ".rodata")->definition.map_flags,
			  BPF_F_MMAPABLE | BPF_F_RDONLY_PROG);
	ck_assert_uint_eq(described_map(description, ".bss")->definition.map_flags, 0);
	ck_assert_uint_eq(described_map(description, ".data.extra")->definition.map_flags, 0);
}

TEST(test_a_datasec_gets_its_size_and_offsets_from_the_file)
{
	const struct btf *btf = parts("big")->btf;
	const struct btf_type *data =
		btf__type_by_id(btf, btf__find_by_name_kind(btf, ".data", BTF_KIND_DATASEC));

	ck_assert_uint_eq(data->size, 8);
	ck_assert_uint_eq(btf_var_secinfos(data)[1].offset, 4);
	ck_assert_uint_eq(btf__pointer_size(btf), 8);
}

TEST(test_opening_makes_no_bpf_call_and_keeps_no_descriptor)
{
	int descriptors = open_descriptors();

	parts("little");
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD) + bpf_call_count(BPF_MAP_CREATE), 0);
	assert_descriptors(descriptors);
}

TEST(test_each_mistake_is_named_with_its_fix)
{
	static const struct {
		const char *variant;
		int code;
		const char *cause, *fix;
	} mistakes[] = {
		{ "no_btf", ENOENT, "has no BTF", "compile it with -g" },
		{ "misspelt", ENOTSUP, "map 'table': unknown field",
		  "did you mean 'max_entries'?" },
		{ "declared", EINVAL, "map 'table': value: ", "'connection' is only declared" },
		{ "sizes", EINVAL, "'key_size' makes the size 8", "made it 4" },
		{ "pinning", EINVAL, "pinning is 2", "LIBBPF_PIN_BY_NAME" },
		{ "values", ENOTSUP, "only maps of maps", "__type(value, TYPE)" },
		{ "plain", EINVAL, "'max_entries' is no number", "__uint(max_entries, NUMBER)" },
		{ "typeless", EINVAL, "no type", "__uint(type, BPF_MAP_TYPE_...)" },
		{ "dotless", EINVAL, "all zeros", "SEC(\".maps\")" },
		{ "sixth", ENOTSUP, "fields after the fifth", "define it in .maps" },
		{ "static", ENOTSUP, "'other' in section 'tc' is static", "drop 'static'" },
		{ "calls_program", LIBBPF_ERRNO__RELOC, "function 'entry': cannot reach 'other'",
		  "tail call" },
		{ "own_section", LIBBPF_ERRNO__RELOC, "section 'counters' is not loaded",
		  ".data.NAME" },
		{ "near_section", LIBBPF_ERRNO__RELOC, "section '.dtaa' is not loaded",
		  "did you mean '.data'?" },
		{ "sizeless", ENOENT, "section '.data.nothing' is empty", "give them one" },
		{ "version", LIBBPF_ERRNO__FORMAT, "has 8 bytes", "__u32" },
		{ "nested", ENOTSUP, "map 'outer': inner map: ", "nest only once" },
		{ "arenas", EINVAL, "'left' and 'right' are both arenas", "can have one" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		assert_fails_null(bpf_object__open(fixture(
					  formatted("parse/mistakes.%s", mistakes[i].variant))),
				  mistakes[i].code);
		assert_warning(mistakes[i].cause, mistakes[i].fix);
	}
}

TEST(test_code_or_maps_in_two_sections_of_one_name_are_refused)
{
	assert_fails_null(bpf_object__open(fixture("parse/namesakes.code")), LIBBPF_ERRNO__FORMAT);
	assert_warning("several sections are named '.text'", "-fno-unique-section-names");
	assert_fails_null(bpf_object__open(fixture("parse/namesakes.maps")), LIBBPF_ERRNO__FORMAT);
	assert_warning("several sections are named '.maps'", "'retain'");
}

TEST(test_data_in_two_sections_of_one_name_goes_without_types)
{
	const struct description *description =
		&opened_fixture("parse/namesakes.data", NULL)->description;
	const struct map_description *maps = description->maps.items;

	assert_warning("several sections are named '.data'", "without their types");
	ck_assert_uint_eq(description->maps.count, 3);
	ck_assert_uint_eq(maps[1].definition.value_size, 4);
	ck_assert_uint_eq(maps[1].definition.value_type_id, 0);
	ck_assert_uint_eq(maps[2].definition.value_size, 8);
}

TEST(test_an_empty_section_does_not_hide_its_namesake)
{
	const struct function *sum =
		opened_fixture("parse/namesakes.text", NULL)->description.functions.items;

	assert_text(sum->name, "sum");
	ck_assert_uint_eq(sum->records[FUNCTION_RECORDS].count, 1);
	assert_no_warning();
}

TEST(test_variables_in_sections_that_are_not_loaded_do_not_stop_the_open)
{
	opened_fixture("parse/mistakes.harmless", NULL);
	assert_no_warning();
	assert_contains(logged_notices(), "section 'licence'; did you mean 'license'?");
	assert_contains(logged_notices(), "section 'license' holds a pointer");
}

TEST(test_relaxed_maps_skips_an_unknown_field)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .relaxed_maps = true);

	ck_assert_uint_eq(bpf_map__key_size(map_in(
				  opened_fixture("parse/mistakes.misspelt", &options), "table")),
			  4);
}

TEST(test_a_file_that_is_no_object_is_said_to_be_what_it_is)
{
	size_t size;
	const char *object = contents_of(fixture("parse/parts"), &size);
	const struct {
		const char *path;
		int code;
		const char *cause;
	} files[] = {
		{ temp_path("absent.o"), ENOENT, "No such file" },
		{ temp_folder(), LIBBPF_ERRNO__LIBELF, "directory" },
		{ temp_text("empty.o", ""), LIBBPF_ERRNO__FORMAT, "empty" },
		{ temp_text("source.o", "int x;\n"), LIBBPF_ERRNO__FORMAT, "clang -target bpf" },
		{ temp_text("packed.o", "\x1f\x8b\x08"), LIBBPF_ERRNO__FORMAT, "gunzip" },
		{ temp_text("bitcode.o", "BC\xc0\xde"), LIBBPF_ERRNO__FORMAT, "-emit-llvm" },
		{ temp_file("head.o", object, 20), LIBBPF_ERRNO__FORMAT, "truncated" },
		{ temp_file("half.o", object, size / 2), LIBBPF_ERRNO__FORMAT, "truncated" },
		{ "/bin/sh", LIBBPF_ERRNO__FORMAT, "linked program" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		assert_fails_null(bpf_object__open(files[i].path), files[i].code);
		assert_warning(files[i].path, files[i].cause);
	}
}

TEST(test_an_object_opens_from_a_pipe_and_from_unaligned_memory)
{
	size_t size;
	const char *bytes = contents_of(fixture("parse/parts"), &size);
	char *shifted = keep_until_end(malloc(size + 1));
	struct bpf_object *piped, *copied;
	int ends[2];

	ck_assert_int_eq(pipe(ends), 0);
	ck_assert_int_eq(write(ends[1], bytes, size), size);
	close(ends[1]);
	piped = bpf_object__open(formatted("/proc/self/fd/%d", ends[0]));
	copied = bpf_object__open_mem(memcpy(shifted + 1, bytes, size), size, NULL);
	memset(shifted, 0, size + 1);
	ck_assert(piped && copied);
	check_maps(&piped->description);
	check_functions(&copied->description);
	bpf_object__close(piped);
	bpf_object__close(copied);
}

TEST(test_any_damaged_byte_gives_an_object_or_one_warning)
{
	size_t size;
	char *bytes = contents_of(fixture("parse/parts"), &size);
	int refused = 0;

	for (size_t at = 0; at < size; at++) {
		struct bpf_object *object;

		bytes[at] ^= (char)0xa5;
		object = bpf_object__open_mem(bytes, size, NULL);
		bytes[at] ^= (char)0xa5;
		if (!object && logged_warning_count() != 1)
			fail_test("byte %zu: %s", at, logged_warnings());
		refused += !object;
		bpf_object__close(object);
		clear_log();
	}
	ck_assert_int_gt(refused, 500);
}

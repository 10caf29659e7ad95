/* SPDX-License-Identifier: BSD-2-Clause */
/* How sections, their relocations and their records are joined. */
#include "linked.h"

#include "base/cursor.h"
#include "btf/ext.h"

static struct cursor linked_at(const struct linked *linked, const char *name, size_t offset)
{
	const struct elf_section *section = linked_section(linked, name);
	struct cursor cursor = cursor_over(section->data, section->size, linked->elf.swapped);

	ck_assert_ptr_nonnull(cursor_take(&cursor, offset));
	return cursor;
}

static uint64_t word_at(const struct linked *linked, const char *name, size_t offset)
{
	struct cursor cursor = linked_at(linked, name, offset);

	return cursor_u64(&cursor);
}

/* The immediate of the instruction that the section's last relocation applies to. */
static int32_t last_relocated(const struct linked *linked, const char *name)
{
	const struct elf_section *table = linked_section(linked, formatted(".rel%s", name));
	size_t last = elf_relocation_count(table) - 1;
	struct cursor cursor =
		linked_at(linked, name, elf_relocation_at(&linked->elf, table, last).offset + 4);

	return (int32_t)cursor_u32(&cursor);
}

static const char *const byte_orders[] = { "-target bpfel", "-target bpfeb" };

TEST(test_sections_of_one_name_are_joined_with_alignment)
{
	const struct linked *linked = link_objects(
		compiled("char a = 1; char z;"),
		compiled("long b = 2; static volatile long c SEC(\".data\") = 3; int y[1000];"));

	assert_text(linked_variables(linked, ".data"), "a 0 1\nb 8 8\nc 16 8\n");
	assert_text(linked_variables(linked, ".bss"), "z 0 1\ny 4 4000\n");
	ck_assert_uint_eq(word_at(linked, ".data", 8), 2);
	ck_assert_uint_eq(word_at(linked, ".data", 16), 3);
	ck_assert_uint_eq(linked_section(linked, ".data")->alignment, 8);
	ck_assert_int_eq(btf__resolve_size(linked->btf, btf__find_by_name(linked->btf, ".bss")),
			 4004);
	ck_assert_uint_lt(linked->elf.image_size, 4000);
}

TEST(test_references_to_static_things_move_with_them_in_both_byte_orders)
{
	static const char source[] =
		"static long v SEC(\".data\") = 1; static long *p SEC(\".data.p\") = &v; USE(v)"
		"static __attribute__((noinline)) int f(int *a) { return *a; }"
		"SEC(\"calls\") static int g(int *a) { return f(a); }";

	for (size_t i = 0; i < ARRAY_SIZE(byte_orders); i++) {
		const char *object = compiled_with(byte_orders[i], source);
		const struct linked *linked = link_objects(object, object, object);

		ck_assert_int_eq(linked->elf.big_endian, i);
		ck_assert_int_eq(btf__endianness(linked->btf),
				 i ? BTF_BIG_ENDIAN : BTF_LITTLE_ENDIAN);
		ck_assert_int_eq(last_relocated(linked, "uses"), 16);
		ck_assert_int_eq(last_relocated(linked, "calls"),
				 linked_symbol(linked, "f").value / 8 - 1);
		ck_assert_uint_eq(linked_symbol(linked, "f").value, 32);
		ck_assert_uint_eq(word_at(linked, ".data.p", 16), 16);
	}
}

TEST(test_jump_tables_follow_their_code_and_keep_apart)
{
	/* As clang writes them: one global name in every object, and no relocations for entries. */
	static const char source[] = "asm(\".section code,\\\"ax\\\"; r1 = BPF.JT.0.0 ll;"
				     "r1 = BPF.JT.0.0 ll; exit; exit;"
				     ".section .jumptables; .globl BPF.JT.0.0;"
				     "BPF.JT.0.0: .quad 32, 40; .size BPF.JT.0.0, 16\");";

	for (size_t i = 0; i < ARRAY_SIZE(byte_orders); i++) {
		const char *object = compiled_with(byte_orders[i], source);
		const struct linked *linked = link_objects(object, object);
		static const uint64_t entries[] = { 32, 40, 48 + 32, 48 + 40 };

		for (size_t entry = 0; entry < ARRAY_SIZE(entries); entry++)
			ck_assert_uint_eq(word_at(linked, ".jumptables", 8 * entry),
					  entries[entry]);
		ck_assert_uint_eq(linked_symbol(linked, "BPF.JT.0.0").value, 16);
		ck_assert_uint_eq(linked_symbol(linked, "BPF.JT.0.0").size, 16);
	}
}

TEST(test_arena_globals_are_joined_like_other_data)
{
	const struct linked *linked = link_objects(compiled("int a SEC(\".addr_space.1\") = 1;"),
						   compiled("long b SEC(\".addr_space.1\") = 2;"));

	assert_text(linked_variables(linked, ".addr_space.1"), "a 0 4\nb 8 8\n");
}

TEST(test_an_extern_map_is_listed_where_it_is_defined_even_by_a_later_link)
{
	const char *user = compiled("struct m { int (*type)[1]; }; struct m a SEC(\".maps\");"
				    "extern struct m b SEC(\".maps\"); USE(b)");
	const char *owner = compiled("struct m { int (*type)[1]; } b SEC(\".maps\");");

	assert_text(linked_variables(link_objects(user, owner), ".maps"), "a 0 8\nb 8 8\n");
	assert_text(linked_variables(link_objects(link_objects(user)->path, owner), ".maps"),
		    "a 0 8\nb 8 8\n");
}

TEST(test_the_licence_is_kept_once_and_must_be_the_same)
{
	const char *gpl = compiled("char a[] SEC(\"license\") = \"GPL\";");
	const char *mit = compiled("char b[] SEC(\"license\") = \"MIT\";");
	const struct linked *linked = link_objects(gpl, gpl);

	ck_assert_uint_eq(linked_section(linked, "license")->size, 4);
	assert_text(linked_variables(linked, "license"), "a 0 4\n");
	assert_fails(try_link(temp_path("out.o"), gpl, mit), EINVAL);
	assert_warning("section 'license'", "\"MIT\" here and \"GPL\" there");
}

TEST(test_sections_that_cannot_be_joined_are_refused)
{
	const char *output = temp_path("out.o"), *writable = compiled("int x SEC(\"s\") = 1;");
	const char *huge = compiled("static char x[3u << 30] SEC(\".bss\");");
	const char *little = compiled_with("-target bpfel", "");

	assert_fails(try_link(output, writable, compiled("const int y SEC(\"s\") = 1;")), EINVAL);
	assert_warning("section 's'", "constant data here and writable data there");
	assert_fails(try_link(output, little, compiled_with("-target bpfeb", "")), EOPNOTSUPP);
	assert_warning("it is big-endian", "the same -target");
	assert_fails(try_link(output, huge, huge), E2BIG);
	assert_warning("section '.bss'", "4 GiB");
}

TEST(test_the_output_has_no_dwarf_and_its_local_symbols_first)
{
	const struct linked *linked = link_halves();
	const struct elf_section *table = linked_section(linked, ".symtab");
	struct elf_symbol symbol;
	DIAG(diag);

	for (size_t i = 0; i < linked->elf.section_count; i++)
		assert_lacks(linked->elf.sections[i].name, "debug");
	for (size_t i = 0; i < elf_symbol_count(&linked->elf, table); i++) {
		ck_assert_int_eq(elf_symbol_at(&linked->elf, table, i, &symbol, &diag), 0);
		ck_assert_int_eq(symbol.binding == STB_LOCAL, i < table->info);
	}
}

static const struct btf_ext_block *block_of(const struct linked *linked, enum btf_ext_part part,
					    const char *section)
{
	vector_for_each(block, &linked->ext->tables[part])
		if (strcmp(btf_name(linked->btf, block->section_name), section) == 0)
			return block;
	fail_test("section '%s' has no records", section);
}

static void assert_records_of_halves(const struct linked *linked)
{
	const struct btf_ext_block *functions = block_of(linked, BTF_EXT_FUNCTIONS, "syscall");
	const struct btf_ext_block *relocations = block_of(linked, BTF_EXT_CO_RE, "syscall");
	const struct btf_ext_block *lines = block_of(linked, BTF_EXT_LINES, "syscall");
	const struct bpf_func_info *function = (struct bpf_func_info *)functions->records + 1;
	const struct bpf_core_relo *relocation = (struct bpf_core_relo *)relocations->records + 1;
	const struct bpf_line_info *line =
		(struct bpf_line_info *)lines->records + lines->count - 1;
	uint32_t start = linked_symbol(linked, "second").value;

	ck_assert_uint_eq(functions->count, 2);
	ck_assert_uint_eq(function->insn_off, start);
	assert_text(btf_name_of(linked->btf, function->type_id), "second");
	ck_assert_uint_eq(relocations->count, 2);
	ck_assert_uint_gt(relocation->insn_off, start);
	ck_assert_uint_eq(relocation->type_id, relocation[-1].type_id);
	assert_text(btf_name_of(linked->btf, relocation->type_id), "task_struct");
	assert_text(btf_name(linked->btf, relocation->access_str_off), "0:1");
	ck_assert_uint_gt(line->insn_off, start);
	assert_contains(btf_name(linked->btf, line->file_name_off), "second.bpf.c");
}

TEST(test_function_line_and_co_re_records_follow_their_code)
{
	assert_records_of_halves(link_halves());
	assert_records_of_halves(
		link_objects(fixture("linker/first.big"), fixture("linker/second.big")));
}

TEST(test_linking_the_output_again_changes_nothing)
{
	const struct linked *twice = link_objects(link_halves()->path);
	const struct linked *thrice = link_objects(twice->path);

	assert_records_of_halves(twice);
	ck_assert_uint_eq(twice->elf.image_size, thrice->elf.image_size);
	ck_assert_mem_eq(twice->elf.memory, thrice->elf.memory, twice->elf.image_size);
}

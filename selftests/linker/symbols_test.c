/* SPDX-License-Identifier: BSD-2-Clause */
/* Which definition a name comes to mean, and when two objects disagree about it. */
#include "linked.h"

#include "btf/types.h"

static const struct btf_type *type_named(const struct linked *linked, const char *name, int kind)
{
	int id = btf__find_by_name_kind(linked->btf, name, kind);

	ck_assert_int_gt(id, 0);
	for (uint32_t later = id + 1; later < btf__type_cnt(linked->btf); later++)
		ck_assert_str_ne(btf_name_of(linked->btf, later), name);
	return btf__type_by_id(linked->btf, id);
}

TEST(test_externs_take_the_place_and_type_of_their_definitions)
{
	const struct linked *linked = link_objects(
		compiled("int a = 1; extern int x[]; extern int f(int); USE(x) USE(f)"),
		compiled("int x[3] = { 2 }; int f(int named) { return named; }"));
	const struct btf_type *function = type_named(linked, "f", BTF_KIND_FUNC);
	const struct btf_type *prototype = btf__type_by_id(linked->btf, function->type);

	ck_assert_uint_eq(linked_symbol(linked, "x").value, 4);
	ck_assert_uint_eq(linked_symbol(linked, "x").size, 12);
	assert_text(linked_variables(linked, ".data"), "a 0 4\nx 4 12\n");
	ck_assert_int_eq(btf_var(type_named(linked, "x", BTF_KIND_VAR))->linkage,
			 BTF_VAR_GLOBAL_ALLOCATED);
	ck_assert_int_eq(btf_vlen(function), BTF_FUNC_GLOBAL);
	assert_text(btf_name(linked->btf, btf_params(prototype)->name_off), "named");
}

TEST(test_unresolved_externs_remain_and_are_listed_once)
{
	const char *source =
		"extern int k SEC(\".kconfig\") WEAK; extern int f(void) SEC(\".ksyms\");"
		"USE(k) USE(f)";
	const struct linked *linked = link_objects(compiled(source), compiled(source));

	ck_assert_uint_eq(linked_symbol(linked, "k").section, SHN_UNDEF);
	ck_assert_int_eq(linked_symbol(linked, "k").binding, STB_WEAK);
	ck_assert_int_eq(btf_vlen(type_named(linked, "f", BTF_KIND_FUNC)), BTF_FUNC_EXTERN);
	assert_text(linked_variables(linked, ".kconfig"), "k 0 4\n");
	assert_text(linked_variables(linked, ".ksyms"), "f 0 0\n");
	ck_assert_ptr_null(elf_section_named(&linked->elf, ".kconfig"));
}

TEST(test_a_resolved_extern_leaves_the_section_that_declared_it)
{
	const struct linked *linked =
		link_objects(compiled("extern int f(void) SEC(\".ksyms\"); USE(f)"),
			     compiled("int f(void) { return 1; }"));

	assert_text(linked_variables(linked, ".ksyms"), "");
}

TEST(test_the_first_weak_definition_wins_unless_there_is_a_strong_one)
{
	const char *weak = compiled("WEAK int x = 1;"), *strong = compiled("int x = 2;");
	const struct linked *linked = link_objects(weak, weak);

	assert_text(linked_variables(linked, ".data"), "x 0 4\n");
	ck_assert_int_eq(linked_symbol(linked, "x").binding, STB_WEAK);
	ck_assert_uint_eq(linked_section(linked, ".data")->size, 8);

	linked = link_objects(weak, strong, weak);
	assert_text(linked_variables(linked, ".data"), "x 4 4\n");
	ck_assert_uint_eq(linked_symbol(linked, "x").value, 4);
	ck_assert_int_eq(linked_symbol(linked, "x").binding, STB_GLOBAL);
}

TEST(test_a_strong_definition_may_be_in_another_section_and_follow_a_strong_reference)
{
	const struct linked *linked = link_objects(
		compiled("WEAK int x;"), compiled("extern int x; USE(x)"), compiled("int x = 1;"));

	assert_text(linked_variables(linked, ".bss"), "");
	assert_text(linked_variables(linked, ".data"), "x 0 4\n");
	ck_assert_uint_eq(linked_symbol(linked, "x").section,
			  linked_section(linked, ".data")->index);
}

TEST(test_one_hidden_mention_hides_a_symbol)
{
	const char *hidden =
		compiled("extern __attribute__((visibility(\"hidden\"))) int x; USE(x)");
	const char *plain = compiled("int x;");

	ck_assert_int_eq(linked_symbol(link_objects(hidden, plain), "x").visibility, STV_HIDDEN);
	ck_assert_int_eq(linked_symbol(link_objects(plain, hidden), "x").visibility, STV_HIDDEN);
	ck_assert_int_eq(linked_symbol(link_objects(plain), "x").visibility, STV_DEFAULT);
}

TEST(test_two_strong_definitions_are_refused_with_both_files_named)
{
	const char *one = compiled("int x;"), *two = compiled("int x = 1;");

	assert_fails(try_link(temp_path("out.o"), one, two), EINVAL);
	assert_warning("2.o': symbol 'x': defined twice", "1.o' defines it too", "static, weak");
}

#define MAP(fields) "struct { int (*type)[1]; " fields " } x SEC(\".maps\")"
#define OUTER(fields)                                                                              \
	"struct { int (*type)[12]; struct { int (*type)[1]; " fields " } *values[]; } x "          \
	"SEC(\".maps\")"

struct pair {
	const char *declaration, *definition, *complaint;
};

static int link_pair(const struct pair *pair)
{
	const char *declared = compiled(formatted("extern %s; USE(x)", pair->declaration));

	return try_link(temp_path("out.o"), declared, compiled(formatted("%s;", pair->definition)));
}

TEST(test_declarations_may_differ_where_the_layout_does_not)
{
	static const struct pair pairs[] = {
		{ "const unsigned x", "typedef int number; number x", NULL },
		{ "struct a *x", "struct a { int i; } *x", NULL },
		{ "struct a { char j; } *x", "struct a { int i; } *x", NULL },
		{ "enum e { A } x", "enum e { B, C } x", NULL },
		{ "struct a { int i: 3; float f[2]; } x", "struct a { int i: 3; float f[2]; } x",
		  NULL },
		{ MAP("int *key; int (*max_entries)[2];"),
		  MAP("int (*max_entries)[2]; unsigned *key;"), NULL },
		{ MAP(""), MAP("int (*map_extra)[3];"), NULL },
		{ MAP("enum { THREE = 3 } map_extra;"), MAP("int (*map_extra)[3];"), NULL },
		{ OUTER("int *key;"), OUTER("int *key;"), NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++)
		ck_assert_msg(link_pair(&pairs[i]) == 0, "%s", pairs[i].declaration);
}

static void assert_all_refused(const struct pair *pairs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		assert_fails(link_pair(&pairs[i]), EINVAL);
		assert_warning("symbol 'x'", pairs[i].complaint);
	}
}

TEST(test_a_type_that_differs_is_refused_with_the_place_named)
{
	static const struct pair pairs[] = {
		{ "long x", "int x", "it is 'int' here and 'long' there" },
		{ "int x", "int x(void) { return 0; }", "a function here and a variable there" },
		{ "int x[2]", "char *x[2]", "its element: does not agree" },
		{ "int *x", "int x[2]", "an array here and a pointer there" },
		{ "union a *x", "struct a *x", "'struct a' here and 'union a' there" },
		{ "struct a x", "struct a { int i; } x", "'a' is only declared there" },
		{ "struct a { int i; } x", "struct b { int i; } x",
		  "'struct b' here and 'struct a'" },
		{ "struct a { int i; } x", "struct a { int j; } x",
		  "member 1 is 'j' here and 'i'" },
		{ "struct a { int i; } x", "struct a { int i, j; } x", "members is 2 here and 1" },
		{ "struct a { int i; } x", "struct a { char i; } x", "member 'i': does not agree" },
		{ "struct a { int i: 2; } x", "struct a { int i: 3; } x",
		  "another offset or width" },
		{ "enum e { A } x", "enum f { A } x", "'enum f' here and 'enum e' there" },
		{ "enum e { A } x", "enum __attribute__((packed)) e { A } x",
		  "size is 1 here and 4" },
		{ "int x(int)", "int x(long a) { return 0; }", "parameter 1: does not agree" },
		{ "int x(int)", "int x(void) { return 0; }", "parameters is 0 here and 1 there" },
		{ "int x(void)", "void x(void) {}", "its result: does not agree" },
		{ "int x SEC(\".ksyms\")", "extern int x SEC(\".kconfig\"); USE(x)",
		  "'.kconfig' here and of '.ksyms' there" },
	};

	assert_all_refused(pairs, ARRAY_SIZE(pairs));
}

TEST(test_a_map_that_differs_is_refused_with_the_field_named)
{
	static const struct pair pairs[] = {
		{ MAP("int (*max_entries)[2];"), MAP("int (*max_entries)[3];"),
		  "max_entries is 3 here and 2 there" },
		{ MAP("int (*map_extra)[2];"), MAP(""), "map_extra is 0 here and 2 there" },
		{ OUTER("int (*map_extra)[2];"), OUTER("int (*map_extra)[3];"),
		  "map_extra is 3 here and 2 there" },
		{ MAP("int (*key_size)[4];"), MAP("int *key;"), "its key has a type only here" },
		{ MAP("int *value;"), MAP("float *value;"), "its value: does not agree" },
		{ MAP("int (*colour)[1];"), MAP(""), "colour" },
		{ MAP(""), MAP("int (*colour)[1];"), "colour" },
		{ OUTER("int *key;"), OUTER("long *key;"), "its inner map: does not agree" },
	};

	assert_all_refused(pairs, ARRAY_SIZE(pairs));
}

TEST(test_a_symbol_that_cannot_be_linked_is_refused_with_the_fix)
{
	static const struct {
		const char *flags, *source;
		int code;
		const char *fix;
	} cases[] = {
		{ "-g0", "int x;", EINVAL, "compile with -g" },
		{ "-fcommon", "int x;", ENOENT, "-fno-common" },
		{ "", "int y; asm(\".data; .globl x; x: .long 1\");", ENOENT, "define it in C" },
		{ "", "void f(void) { asm(\"call x\"); }", ENOENT, "refer to it from C" },
		{ "", "__attribute__((visibility(\"protected\"))) int x;", EINVAL, "\"hidden\"" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *object = compiled_with(cases[i].flags, cases[i].source);

		assert_fails(try_link(temp_path("out.o"), object), cases[i].code);
		assert_warning("'x'", cases[i].fix);
	}
}

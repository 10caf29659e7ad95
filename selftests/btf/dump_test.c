/* SPDX-License-Identifier: BSD-2-Clause */
/* Printing types as C. */
#include "dumping.h"
#include "support/limits.h"

/* The source defines `struct root`, and is written just as the dumper should print it. */
static void assert_comes_back(const char *source)
{
	struct btf *btf = btf_of_source(formatted("%sstruct root variable;", source));

	ck_assert_int_eq(btf_dump__dump_type(collecting_dumper(btf), id_in(btf, "root")), 0);
	assert_text(collected_text(), source);
}

TEST(test_declarators_come_back_as_they_were_written)
{
	assert_comes_back("struct root {\n"
			  "\tconst char *text;\n"
			  "\tvoid * const *fixed;\n"
			  "\tint * restrict only;\n"
			  "\tvolatile short grid[2][3];\n"
			  "\tchar *words[4];\n"
			  "\tchar (*row)[4];\n"
			  "\tfloat *(*rows[2])[4];\n"
			  "\tint (*print)(const char *, ...);\n"
			  "\tvoid (* const handlers[2])(void);\n"
			  "\tchar * (* (*maker)(int))(double, int (*)(void));\n"
			  "\tunsigned int flag: 1;\n"
			  "\tunion {\n"
			  "\t\tstruct {} nothing;\n"
			  "\t\tenum {\n"
			  "\t\t\tONLY = 7,\n"
			  "\t\t} choice;\n"
			  "\t};\n"
			  "};\n\n");
}

TEST(test_a_type_is_spelt_alike_each_time_wherever_a_piece_ends)
{
	const char *members = "";

	for (int i = 0; i < 60; i++)
		members = formatted(
			"%s\tconst char *text%d;\n\tint (*f%d)(const char *, long);\n\tlong n%d;\n",
			members, i, i, i);
	assert_comes_back(formatted("struct root {\n%s};\n\n", members));
}

TEST(test_a_percent_sign_in_a_name_is_no_conversion)
{
	struct btf *btf = btf_of_source("int variable;");
	int id = btf__add_fwd(btf, "a%s%n", BTF_FWD_STRUCT);

	ck_assert_int_eq(btf_dump__dump_type(collecting_dumper(btf), id), 0);
	assert_text(collected_text(), "struct a%s%n;\n\n");
}

TEST(test_each_type_follows_what_it_needs_and_cycles_are_broken_by_declarations)
{
	assert_comes_back("union unknown;\n\n"
			  "struct root;\n\n"
			  "typedef struct root root_t;\n\n"
			  "struct link {\n"
			  "\tstruct link *next;\n"
			  "\troot_t *owner;\n"
			  "\tunion unknown *more;\n"
			  "};\n\n"
			  "struct cell {\n"
			  "\tchar mark;\n"
			  "};\n\n"
			  "struct root {\n"
			  "\tstruct link link;\n"
			  "\tstruct cell (*cells)[2];\n"
			  "};\n\n");
}

TEST(test_gaps_and_packing_come_back)
{
	assert_comes_back("struct tight {\n"
			  "\tchar a;\n"
			  "\tint b;\n"
			  "\tlong: 0;\n"
			  "\tlong: 64;\n"
			  "\tchar c;\n"
			  "} __attribute__((packed));\n\n"
			  "struct root {\n"
			  "\tstruct tight tight;\n"
			  "\tshort: 0;\n"
			  "\tchar: 8;\n"
			  "\tchar a;\n"
			  "\tint b: 3;\n"
			  "\tshort: 13;\n"
			  "\tint c: 3;\n"
			  "\tlong: 64;\n"
			  "};\n\n");
}

TEST(test_enums_keep_their_sign_and_size)
{
	struct btf *btf = btf_with_int();

	btf__add_enum(btf, "small", 1);
	btf__add_enum_value(btf, "MINUS", -1);
	btf__add_enum(btf, "plain", 4);
	btf__add_enum_value(btf, "TOP", UINT32_MAX);
	btf__add_enum64(btf, "forced", 8, false);
	btf__add_enum64_value(btf, "ONE", 1);
	btf__add_enum64(btf, "wide", 8, true);
	btf__add_enum64_value(btf, "LOWEST", UINT64_C(1) << 63);
	btf__add_fwd(btf, "later", BTF_FWD_ENUM);
	assert_text(all_types_as_c(btf),
		    "enum small {\n\tMINUS = -1,\n} __attribute__((mode(byte)));\n\n"
		    "enum plain {\n\tTOP = 4294967295,\n};\n\n"
		    "enum forced {\n\tONE = 1ULL,\n} __attribute__((mode(word)));\n\n"
		    "enum wide {\n\tLOWEST = -9223372036854775808LL,\n};\n\n"
		    "enum later;\n\n");
}

TEST(test_clashing_names_are_numbered_within_their_name_space)
{
	struct btf *btf = btf_with_int();

	btf__add_fwd(btf, "x", BTF_FWD_STRUCT);
	btf__add_struct(btf, "x", 0);
	btf__add_typedef(btf, "x", btf__add_union(btf, "x", 0));
	btf__add_enum(btf, "x", 4);
	btf__add_enum_value(btf, "x", 0);
	assert_text(all_types_as_c(btf),
		    "struct x;\n\nstruct x {};\n\nunion x___2 {};\n\n"
		    "typedef union x___2 x;\n\nenum x___3 {\n\tx___2 = 0,\n};\n\n");
}

TEST(test_compilers_own_types_are_neither_redefined_nor_missing)
{
	struct btf *btf = btf_with_int();

	btf__add_typedef(btf, "list", btf__add_typedef(btf, "__builtin_va_list", 1));
	btf__add_typedef(btf, "__gnuc_va_list", 0);
	btf__add_typedef(btf, "poly", btf__add_int(btf, "__Poly8_t", 1, 0));
	assert_text(all_types_as_c(btf),
		    "typedef __builtin_va_list list;\n\n"
		    "typedef __builtin_va_list __gnuc_va_list;\n\n"
		    "typedef unsigned char __Poly8_t;\n\ntypedef __Poly8_t poly;\n\n");
}

TEST(test_types_added_between_calls_are_printed_once_under_fresh_names)
{
	struct btf *btf = btf_with_int();
	struct btf_dump *dump = collecting_dumper(btf);
	int first = btf__add_struct(btf, "s", 0), second;

	ck_assert_int_eq(btf_dump__dump_type(dump, first), 0);
	assert_text(collected_text(), "struct s {};\n\n");
	for (int i = 0; i < 1000; i++)
		btf__add_struct(btf, formatted("moves_the_strings_%d", i), 0);
	second = btf__add_struct(btf, "s", 0);
	btf__add_field(btf, "old", first, 0, 0);
	ck_assert_int_eq(btf_dump__dump_type(dump, second), 0);
	ck_assert_int_eq(btf_dump__dump_type(dump, second), 0);
	assert_text(collected_text(), "struct s___2 {\n\tstruct s old;\n};\n\n");
}

static const char *declared(const struct btf *btf, int id, const char *name, int level, bool bare)
{
	LIBBPF_OPTS(btf_dump_emit_type_decl_opts, options, .field_name = name,
		    .indent_level = level, .strip_mods = bare);

	ck_assert_int_eq(btf_dump__emit_type_decl(collecting_dumper(btf), id, &options), 0);
	return collected_text();
}

TEST(test_a_declaration_may_be_named_indented_and_stripped)
{
	struct btf *btf = btf_with_int();
	int tagged = btf__add_ptr(btf, btf__add_type_tag(btf, "user", btf__add_const(btf, 1)));
	int attributed = btf__add_type_attr(btf, "address_space(1)", 1);
	int row = btf__add_ptr(btf, btf__add_array(btf, 1, 1, 2));
	int anonymous = btf__add_struct(btf, NULL, 4);

	btf__add_field(btf, "a", 1, 0, 0);
	assert_text(declared(btf, tagged, "p", 0, false),
		    "const int __attribute__((btf_type_tag(\"user\"))) *p");
	assert_text(declared(btf, tagged, "p", 0, true), "int *p");
	assert_text(declared(btf, attributed, "", 0, false),
		    "int __attribute__((address_space(1)))");
	assert_text(declared(btf, row, NULL, 0, false), "int(*)[2]");
	assert_text(declared(btf, anonymous, "s", 2, false), "struct {\n\t\t\tint a;\n\t\t} s");
	assert_text(declared(btf, 0, "", 0, false), "void");
	assert_text(declared(btf, btf__add_var(btf, "v", 0, 1), "v", 0, false), "");
}

TEST(test_wrong_arguments_are_refused)
{
	struct btf_dump_emit_type_decl_opts short_options = { .sz = 1 };
	struct btf *btf = btf_with_int();
	struct btf_dump *dump = collecting_dumper(btf);

	assert_fails_null(btf_dump__new(btf, NULL, NULL, NULL), EINVAL);
	assert_warning("no print function");
	assert_fails(btf_dump__dump_type(dump, 2), EINVAL);
	assert_warning("type 2", "the last type is 1");
	assert_fails(btf_dump__dump_type(dump, btf__add_typedef(btf, "dangling", 99)), EINVAL);
	assert_warning("'dangling'", "type 99");
	assert_fails(btf_dump__emit_type_decl(dump, 1, &short_options), EINVAL);
	btf_dump__free(NULL);
}

TEST(test_cycles_are_refused_each_time_and_spoil_nothing_else)
{
	struct btf *btf = btf_with_int();
	struct btf_dump *dump = collecting_dumper(btf);
	int pointer = btf__add_ptr(btf, 2), qualifier = btf__add_const(btf, 3);
	int name = btf__add_typedef(btf, "name", 4), array = btf__add_array(btf, 1, 5, 1);
	int whole = btf__add_struct(btf, "whole", 4);

	btf__add_field(btf, "part", whole, 0, 0);
	for (int round = 0; round < 2; round++) {
		assert_fails(btf_dump__dump_type(dump, whole), ELOOP);
		assert_warning("struct 'whole' (type 6) contains itself");
	}
	assert_fails(btf_dump__dump_type(dump, pointer), ELOOP);
	assert_fails(btf_dump__dump_type(dump, name), ELOOP);
	assert_fails(btf_dump__dump_type(dump, array), ELOOP);
	assert_fails(btf_dump__emit_type_decl(dump, pointer, NULL), ELOOP);
	assert_fails(btf_dump__emit_type_decl(dump, qualifier, NULL), ELOOP);
	ck_assert_int_eq(btf_dump__dump_type(dump, btf__add_typedef(btf, "sound", 1)), 0);
	assert_text(collected_text(), "typedef int sound;\n\n");
}

TEST(test_nesting_is_followed_a_thousand_deep_and_no_further)
{
	struct btf *btf = btf_with_int();
	int id = 1;

	limit_resources();
	for (int level = 0; level < 100000; level++) {
		int outer = btf__add_struct(btf, "level", 4);

		btf__add_field(btf, "inner", id, 0, 0);
		id = outer;
	}
	assert_fails(btf_dump__dump_type(collecting_dumper(btf), id), ELOOP);
	assert_warning("nest more than 1024 deep");
	ck_assert_int_eq(btf_dump__dump_type(collecting_dumper(btf), 1001), 0);
	assert_contains(collected_text(), "struct level___1000 {\n\tstruct level___999 inner;\n};");
}

TEST(test_a_few_types_that_stand_for_endless_text_are_refused)
{
	struct btf *btf = btf_with_int();
	int id = 1;

	limit_resources();
	for (int level = 0; level < 60; level++) {
		int outer = btf__add_union(btf, NULL, 4);

		btf__add_field(btf, "a", id, 0, 0);
		btf__add_field(btf, "b", id, 0, 0);
		id = outer;
	}
	assert_fails(btf_dump__dump_type(collecting_dumper(btf), btf__add_typedef(btf, "t", id)),
		     E2BIG);
	assert_warning("'t'", "millions of lines");
}

TEST(test_a_vast_gap_is_refused_before_it_is_filled)
{
	struct btf *btf = btf_with_int();
	int id = btf__add_struct(btf, "hollow", 1U << 31);

	assert_fails(btf_dump__dump_type(collecting_dumper(btf), id), E2BIG);
	assert_warning("'hollow'", "millions of lines");
	assert_text(collected_text(), "struct hollow {");
}

static int dump_with_retry(void *btf)
{
	struct btf_dump *dump = collecting_dumper(btf);
	int failure;

	if (!dump)
		return -errno;
	failure = btf_dump__dump_type(dump, id_in(btf, "s"));
	ck_assert_int_eq(btf_dump__dump_type(dump, id_in(btf, "s")), 0);
	assert_text(collected_text(), "enum e {\n\tA = 0,\n};\n\nstruct s {\n\tenum e e;\n};\n\n");
	return failure;
}

TEST(test_after_any_failed_allocation_a_retry_prints_the_same)
{
	struct btf *btf = btf_of_source("enum e { A }; struct s { enum e e; } v;");

	ck_assert_int_ge(sweep_allocations(dump_with_retry, btf), 4);
}

TEST(test_a_kernels_types_compile_and_arrive_in_small_pieces)
{
	struct btf *btf = btf__parse(build_path("kernel/6.12.btf"), NULL);
	int size = (int)btf__resolve_size(
		btf, btf__find_by_name_kind(btf, "task_struct", BTF_KIND_STRUCT));
	const char *source = formatted("%s_Static_assert(sizeof(struct task_struct) == %d, \"\");",
				       all_types_as_c(btf), size);

	shell("clang -target bpf -w -fsyntax-only '%s'", temp_text("vmlinux.c", source));
	ck_assert_uint_lt(largest_piece(), 256);
	btf__free(btf);
}

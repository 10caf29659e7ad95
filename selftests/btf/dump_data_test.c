/* SPDX-License-Identifier: BSD-2-Clause */
/* Printing values. */
#include "dumping.h"

#include "base/compiler.h"

/* Each type is declared here for the test's own use, and compiled to BTF from the same words. */
#define WITH_TEXT(name, ...)                                                                       \
	__VA_ARGS__                                                                                \
	static const char name[] = #__VA_ARGS__

/* clang-format off */
WITH_TEXT(declarations,
	enum colour { RED, GREEN };
	struct point { int x, y; };
	struct shape { enum colour colour; struct point corners[2]; union { short id; }; };
	struct task { char name[6]; unsigned char state; int arguments[4]; };
	struct flags { unsigned low: 3; enum colour colour: 2; unsigned long long wide: 50; };
);
/* clang-format on */

static struct btf *declared_types(void)
{
	return btf_of_source(formatted("%s struct shape s; struct task t; static struct flags f "
				       "__attribute__((used, section(\"own\")));",
				       declarations));
}

#define OPTIONS(...)                                                                               \
	(&(struct btf_dump_type_data_opts){ .sz = sizeof(struct btf_dump_type_data_opts),          \
					    __VA_ARGS__ })
#define COMPACT(...) OPTIONS(.compact = true, __VA_ARGS__)

static const char *printed(const struct btf *btf, int id, const void *data, size_t size,
			   const struct btf_dump_type_data_opts *given)
{
	struct btf_dump_type_data_opts options = *given;

	ck_assert_int_eq(btf_dump__dump_type_data(collecting_dumper(btf), id, data, size, &options),
			 size);
	return collected_text();
}

#define printed_struct(btf, name, value, options)                                                  \
	printed(btf, id_in(btf, name), &(value), sizeof(value), options)

TEST(test_numbers_are_printed_by_their_size_and_sign)
{
	struct btf *btf = btf_with_int();
	uint64_t halves[2] = { 1, 1 }, all = UINT64_MAX;
	int signed_enum = btf__add_enum64(btf, NULL, 8, true);

	assert_text(printed(btf, 1, &(int){ -5 }, 4, COMPACT()), "(int)-5");
	assert_text(printed(btf, 1, &(int){ 0 }, 4, COMPACT(.skip_names = true)), "0");
	assert_text(printed(btf, signed_enum, &all, 8, COMPACT()), "(enum )-1LL");
	assert_text(printed(btf, btf__add_int(btf, "u64", 8, 0), &all, 8, COMPACT()),
		    "(u64)18446744073709551615");
	assert_text(printed(btf, btf__add_int(btf, "s8", 1, BTF_INT_SIGNED), &all, 1, COMPACT()),
		    "(s8)-1");
	assert_text(printed(btf, btf__add_int(btf, "u128", 16, 0), halves, 16, COMPACT()),
		    "(u128)0x10000000000000001");
	assert_text(printed(btf, btf__add_float(btf, "f", 4), &(float){ 1.5F }, 4, COMPACT()),
		    "(f)1.500000");
	assert_text(printed(btf, btf__add_float(btf, "d", 8), &(double){ -2.25 }, 8, COMPACT()),
		    "(d)-2.250000");
	assert_text(printed(btf, btf__add_ptr(btf, btf__add_const(btf, 1)), halves, 8, COMPACT()),
		    "(int *)0x1");
}

TEST(test_a_struct_is_printed_in_each_style)
{
	struct shape shape = { .corners = { { 0, 2 } }, .id = 7 };
	struct btf *btf = declared_types();

	assert_text(
		printed_struct(btf, "shape", shape, COMPACT()),
		"(struct shape){.corners = (struct point[2])[{.x = 0,.y = 2,},{.x = 0,.y = 0,},],"
		"(union){.id = (short)7,},}");
	assert_text(printed_struct(btf, "shape", shape,
				   COMPACT(.skip_names = true, .emit_zeroes = true)),
		    "{RED,[{0,2,},{0,0,},],{7,},}");
	assert_text(printed_struct(btf, "point", shape.corners[0], OPTIONS()),
		    "(struct point){\n\t.y = (int)2,\n}");
	assert_text(printed_struct(btf, "point", shape.corners[0],
				   OPTIONS(.indent_str = "__", .indent_level = 1)),
		    "__(struct point){\n____.y = (int)2,\n__}");
}

TEST(test_characters_are_listed_or_printed_as_a_string)
{
	struct task task = { .name = "a\tb", .state = 'R', .arguments = { 0, 5 } };
	struct task full = { .name = { 'a', 'b', 'c', 'd', 'e', 'f' } };
	struct btf *btf = declared_types();

	assert_text(printed_struct(btf, "task", task, COMPACT(.skip_names = true)),
		    "{['a',9,'b',],'R',[0,5,],}");
	assert_text(
		printed_struct(btf, "task", task, COMPACT(.skip_names = true, .emit_zeroes = true)),
		"{['a',9,'b','\\0',],'R',[0,5,0,0,],}");
	assert_text(printed_struct(btf, "task", task, COMPACT(.emit_strings = true)),
		    "(struct task){.name = (char[6])\"a\\x09b\",.state = (unsigned char)82,"
		    ".arguments = (int[4])[0,5,0,0,],}");
	assert_text(printed_struct(btf, "task", full,
				   COMPACT(.skip_names = true, .emit_strings = true)),
		    "{['a','b','c','d','e','f',],}");
	full.name[0] = '\0';
	assert_text(printed_struct(btf, "task", full, COMPACT()), "(struct task){}");
}

TEST(test_bit_fields_are_read_from_unaligned_data)
{
	struct flags flags = { .low = 5, .colour = GREEN, .wide = 0x23456789abcde };
	struct btf *btf = declared_types();
	char bytes[1 + sizeof(flags)];

	memcpy(bytes + 1, &flags, sizeof(flags));
	assert_text(printed(btf, id_in(btf, "flags"), bytes + 1, sizeof(flags),
			    COMPACT(.skip_names = true)),
		    "{0x5,GREEN,0x23456789abcde,}");
}

TEST(test_variables_and_sections_are_printed_as_definitions)
{
	struct btf *btf = btf_with_int();
	int hidden = btf__add_var(btf, "a", BTF_VAR_STATIC, 1);
	int outside = btf__add_var(btf, "b", BTF_VAR_GLOBAL_EXTERN, 1);
	int section = btf__add_datasec(btf, ".data", 8), values[] = { 1, 2 };

	btf__add_datasec_var_info(btf, hidden, 0, 4);
	btf__add_datasec_var_info(btf, outside, 4, 4);
	assert_text(printed(btf, section, values, 8, COMPACT()),
		    "SEC(\".data\") static int a = (int)1;extern int b = (int)2;");
}

TEST(test_data_that_ends_early_is_printed_as_far_as_it_goes_and_never_overrun)
{
	const struct task task = { .name = "abc", .state = 1, .arguments = { 1, 2, 3, 4 } };
	struct btf *btf = declared_types();
	struct btf_dump *dump = collecting_dumper(btf);
	struct btf_dump_type_data_opts options = *COMPACT(.skip_names = true, .emit_strings = true);
	const char *text = "";

	for (size_t size = 1; size < sizeof(task); size++) {
		void *start = memcpy(keep_until_end(malloc(size)), &task, size);

		assert_fails(
			btf_dump__dump_type_data(dump, id_in(btf, "task"), start, size, &options),
			E2BIG);
		text = collected_text();
	}
	assert_text(text, "{\"abc\",1,[1,2,3,]");
	assert_no_warning();
}

TEST(test_what_has_no_value_is_refused)
{
	struct btf *btf = btf_with_int();
	struct btf_dump *dump = collecting_dumper(btf);
	int declared = btf__add_fwd(btf, "later", BTF_FWD_STRUCT),
	    tag = btf__add_decl_tag(btf, "t", 1, -1);
	int hollow = btf__add_array(btf, 1, btf__add_struct(btf, "empty", 0), 2);
	int half = btf__add_float(btf, "half", 2), whole = btf__add_struct(btf, "whole", 4),
	    data = 1;

	btf__add_field(btf, "part", whole, 0, 0);
	assert_fails(btf_dump__dump_type_data(dump, declared, &data, 4, NULL), EINVAL);
	assert_warning("struct 'later' is only declared");
	assert_fails(btf_dump__dump_type_data(dump, half, &data, 4, NULL), EINVAL);
	assert_warning("float 'half' has 2 bytes");
	assert_fails(btf_dump__dump_type_data(dump, hollow, &data, 4, NULL), EINVAL);
	assert_fails(btf_dump__dump_type_data(dump, tag, &data, 4, NULL), EOPNOTSUPP);
	assert_fails(btf_dump__dump_type_data(dump, whole, &data, 4, NULL), ELOOP);
	assert_fails(btf_dump__dump_type_data(dump, whole + 1, &data, 4, NULL), ENOENT);
}

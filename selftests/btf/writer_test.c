/* SPDX-License-Identifier: BSD-2-Clause */
/* Adding types and strings. */
#include "btf/edit.h"
#include "listing.h"
#include "support/limits.h"

TEST(test_every_kind_can_be_written)
{
	struct btf *btf = empty_btf(NULL);

	ck_assert_int_eq(add_int(btf), 1);
	btf__add_float(btf, "long double", 12);
	btf__add_ptr(btf, 4);
	btf__add_const(btf, 5);
	btf__add_volatile(btf, 6);
	btf__add_restrict(btf, 0);
	btf__add_array(btf, 1, 2, 7);
	btf__add_struct(btf, "s", 8);
	btf__add_field(btf, "whole", 1, 0, 0);
	btf__add_field(btf, "bits", 1, 33, 3);
	btf__add_union(btf, NULL, 4);
	btf__add_field(btf, NULL, 8, 0, 0);
	btf__add_enum(btf, "e", 4);
	btf__add_enum_value(btf, "minus", -2);
	btf__add_enum64(btf, "wide", 8, false);
	btf__add_enum64_value(btf, "big", 0x100000002);
	btf__add_fwd(btf, "fs", BTF_FWD_STRUCT);
	btf__add_fwd(btf, "fu", BTF_FWD_UNION);
	btf__add_fwd(btf, "fe", BTF_FWD_ENUM);
	btf__add_typedef(btf, "t", 8);
	btf__add_func_proto(btf, 1);
	btf__add_func_param(btf, "p", 3);
	btf__add_func(btf, "f", BTF_FUNC_GLOBAL, 16);
	btf__add_var(btf, "v", BTF_VAR_GLOBAL_EXTERN, 1);
	btf__add_datasec(btf, ".data", 8);
	btf__add_datasec_var_info(btf, 18, 4, 4);
	btf__add_decl_tag(btf, "tag", 17, 0);
	btf__add_decl_attr(btf, "attribute", 17, -1);
	btf__add_type_tag(btf, "user", 1);
	ck_assert_int_eq(btf__add_type_attr(btf, "aligned", 1), 23);

	assert_listing(reparsed(btf), "1 int int 4\n"
				      "2 float long double 12\n"
				      "3 ptr ->4\n"
				      "4 const ->5\n"
				      "5 volatile ->6\n"
				      "6 restrict ->0\n"
				      "7 array ->2 [7]\n"
				      "8 struct! s 8 {whole:1 bits:1@33/3}\n"
				      "9 union 4 {:8}\n"
				      "10 enum! e 4 {minus=-2}\n"
				      "11 enum64 wide 8 {big=0x1:2}\n"
				      "12 fwd fs\n"
				      "13 fwd! fu\n"
				      "14 enum fe 4\n"
				      "15 typedef t ->8\n"
				      "16 func_proto ->1 {p:3}\n"
				      "17 func f ->16 linkage 1\n"
				      "18 var v ->1 linkage 2\n"
				      "19 datasec .data 8 {18@4+4}\n"
				      "20 decl_tag tag ->17 part 0\n"
				      "21 decl_tag! attribute ->17 part -1\n"
				      "22 type_tag user ->1\n"
				      "23 type_tag! aligned ->1\n");
	assert_no_warning();
}

#define assert_refused(call, code, reason)                                                         \
	do {                                                                                       \
		assert_fails(call, code);                                                          \
		assert_warning(reason);                                                            \
	} while (0)

TEST(test_a_bad_type_is_refused_with_its_rule)
{
	struct btf *btf = empty_btf(NULL);

	assert_refused(btf__add_int(btf, "", 4, 0), EINVAL, "needs a name");
	assert_refused(btf__add_int(btf, "i", 3, 0), EINVAL, "not 1, 2, 4, 8 or 16");
	assert_refused(btf__add_int(btf, "i", 4, 8), EINVAL, "not an encoding");
	assert_refused(btf__add_float(btf, "f", 1), EINVAL, "not 2, 4, 8, 12 or 16");
	assert_refused(btf__add_ptr(btf, -EINVAL), EINVAL, "-22 is not a type ID");
	assert_refused(btf__add_array(btf, 1, -1, 1), EINVAL, "-1 is not a type ID");
	assert_refused(btf__add_enum(btf, "e", 16), EINVAL, "not 1, 2, 4 or 8");
	assert_refused(btf__add_fwd(btf, "f", 3), EINVAL, "not a btf_fwd_kind");
	assert_refused(btf__add_fwd(btf, NULL, BTF_FWD_ENUM), EINVAL, "needs a name");
	assert_refused(btf__add_func(btf, "f", 3, 1), EINVAL, "not a linkage");
	assert_refused(btf__add_var(btf, "v", -1, 1), EINVAL, "not a linkage");
	assert_refused(btf__add_decl_tag(btf, "t", 1, -2), EINVAL, "not a component");
	assert_listing(btf, "");
	assert_text(strings_of(btf), "|");
}

TEST(test_an_item_must_suit_the_last_type)
{
	struct btf *btf = empty_btf(NULL);

	assert_refused(btf__add_field(btf, "m", 1, 0, 0), EINVAL, "not a struct or union");
	btf__add_union(btf, "u", 4);
	assert_refused(btf__add_field(btf, "m", 1, 8, 0), EINVAL, "offset must be 0");
	assert_refused(btf__add_enum_value(btf, "v", 1), EINVAL, "not an enum");
	assert_refused(btf__add_func_param(btf, "p", 1), EINVAL, "not a prototype");
	assert_refused(btf__add_datasec_var_info(btf, 1, 0, 4), EINVAL, "not a datasec");
	btf__add_struct(btf, "s", 4);
	assert_refused(btf__add_field(btf, "m", 1, 3, 0), EINVAL, "only a bit-field");
	assert_refused(btf__add_field(btf, "m", 1, 0, 256), EINVAL, "at most 255 bits");
	btf__add_enum(btf, "e", 4);
	assert_refused(btf__add_enum_value(btf, "v", 1LL << 32), E2BIG, "needs an enum64");
	assert_refused(btf__add_enum_value(btf, NULL, 1), EINVAL, "needs a name");
	assert_refused(btf__add_enum64_value(btf, "v", 1), EINVAL, "not an enum64");
	assert_refused(btf__add_enum_value(empty_btf(btf), "v", 1), EINVAL, "not an enum");
	assert_listing(btf, "1 union u 4\n2 struct s 4\n3 enum e 4\n");
}

TEST(test_a_full_type_takes_no_more_items)
{
	struct btf *btf = empty_btf(NULL);
	enum { OVER_16_BITS = 70000 };
	struct btf_type *type;
	int err = 0;

	limit_resources();
	btf__add_struct(btf, "s", 4);
	for (int i = 0; i < OVER_16_BITS; i++)
		err |= btf__add_field(btf, NULL, 0, 0, 0);
	ck_assert_int_eq(err, 0);
	ck_assert_uint_eq(btf_vlen(btf__type_by_id(reparsed(btf), 1)), OVER_16_BITS);

	/* The rest of the way would take 200 MB. */
	type = (struct btf_type *)btf__type_by_id(btf, 1);
	type->info |= BTF_MAX_VLEN;
	assert_refused(btf__add_field(btf, NULL, 0, 0, 0), ENOSPC, "struct 's' is full");
}

TEST(test_a_string_is_stored_once_before_and_after_indexing)
{
	struct btf *base = empty_btf(NULL), *split;

	ck_assert_int_eq(btf__add_str(base, "prefix"), 1);
	ck_assert_int_eq(btf__add_str(base, "fix"), 8);
	split = empty_btf(base);
	for (int round = 0; round < 100; round++) {
		ck_assert_int_eq(btf__add_str(split, ""), 0);
		ck_assert_int_eq(btf__add_str(split, "fix"), 8);
		ck_assert_int_eq(btf__add_str(split, formatted("%03d", round)), 12 + 4 * round);
		ck_assert_int_eq(btf__find_str(split, formatted("%03d", round / 2)),
				 12 + 4 * (round / 2));
		assert_fails(btf__find_str(split, "ix"), ENOENT);
	}
	assert_text(strings_of(base), "|prefix|fix|");
}

TEST(test_an_addition_may_come_from_the_same_handle)
{
	struct btf *btf = empty_btf(NULL);
	char *name = formatted("%0200d", 1);

	add_wrapper(btf, name, 1);
	for (int i = 1; i < 200; i++) {
		int offset = btf__add_str(btf, btf__str_by_offset(btf, 1 + i));

		assert_text(btf__str_by_offset(btf, offset), name + i);
		ck_assert_int_eq(btf__add_type(btf, btf, btf__type_by_id(btf, i)), i + 1);
	}
	ck_assert_int_eq(btf__add_btf(btf, btf), 201);
	assert_contains(listing(btf), formatted("\n400 struct %s 8 {m:201}\n", name));
}

TEST(test_appended_btf_is_renumbered)
{
	struct btf *btf = empty_btf(NULL), *other = empty_btf(NULL), *split, *sibling;

	add_int(btf);
	btf__add_ptr(other, 0);
	add_wrapper(other, "int", 1);
	ck_assert_int_eq(btf__add_btf(btf, other), 2);
	assert_listing(btf, "1 int int 4\n2 ptr ->0\n3 struct int 8 {m:2}\n");
	assert_text(strings_of(btf), "|int|m|");

	split = empty_btf(btf);
	btf__add_ptr(split, 1);
	btf__add_const(split, 4);
	assert_refused(btf__add_btf(other, split), EOPNOTSUPP, "same base");
	sibling = empty_btf(btf);
	btf__add_ptr(sibling, 3);
	ck_assert_int_eq(btf__add_btf(sibling, split), 5);
	assert_listing(sibling, "4 ptr ->3\n5 ptr ->1\n6 const ->5\n");
}

TEST(test_appended_names_are_found_in_runs_and_out_of_them)
{
	static const char *const names[] = { "c", "d", "a", "b", "e", "d", "bb", "c" };
	struct btf *btf = empty_btf(NULL), *other = empty_btf(NULL);

	for (const char *letter = "abcd"; *letter; letter++)
		btf__add_fwd(btf, formatted("%c", *letter), BTF_FWD_STRUCT);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		btf__add_fwd(other, names[i], BTF_FWD_STRUCT);
	for (int copy = 0; copy < 2; copy++) {
		int first = btf__add_btf(btf, other);

		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			ck_assert_int_eq(btf__type_by_id(btf, first + i)->name_off,
					 btf__find_str(btf, names[i]));
	}
	assert_text(strings_of(btf), "|a|b|c|d|e|bb|");
}

TEST(test_indexed_strings_are_repacked_unless_all_are_in_order_of_use)
{
	static const char *const cases[][3] = {
		{ "ab", "cd", "|ab|cd|" },
		{ "cd", "ab", "|cd|ab|" },
		{ "ab", "ab", "|ab|" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct btf *btf = empty_btf(NULL);

		/* So many searches make an index. */
		for (int search = 0; search < 100; search++)
			btf__add_str(btf, search ? "cd" : "ab");
		btf__add_fwd(btf, cases[i][0], BTF_FWD_STRUCT);
		btf__add_fwd(btf, cases[i][1], BTF_FWD_UNION);
		ck_assert_int_eq(btf__dedup(btf, NULL), 0);
		assert_text(strings_of(btf), cases[i][2]);
	}
}

TEST(test_a_damaged_source_adds_no_type)
{
	struct btf *btf = empty_btf(NULL), *other = empty_btf(NULL);

	add_int(other);
	btf_edit(other, add_int(other))->name_off = 99;
	assert_refused(btf__add_btf(btf, other), EINVAL, "past the strings");
	assert_refused(btf__add_type(btf, other, btf__type_by_id(other, 0)), EINVAL, "kind 0");
	assert_listing(reparsed(btf), "");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Sizes, alignments and chains of types. */
#include "btf/types.h"
#include "listing.h"

static const char *why_no_size(const struct btf *btf, int id)
{
	DIAG(diag);

	ck_assert_int_lt(btf_size_of(btf, id, &diag), 0);
	return text_of(&diag);
}

TEST(test_sizes_follow_typedefs_and_arrays)
{
	struct btf *btf = empty_btf(NULL);
	int pointer = btf__add_ptr(btf, add_int(btf));
	int row = btf__add_typedef(btf, "row", btf__add_array(btf, 1, pointer, 3));
	int variable =
		btf__add_var(btf, "v", 0, btf__add_array(btf, 1, btf__add_const(btf, row), 5));

	ck_assert_int_eq(btf__set_pointer_size(btf, 4), 0);
	ck_assert_int_eq(btf__resolve_size(btf, variable), 60);
	ck_assert_int_eq(btf__align_of(btf, row), 4);
	ck_assert_int_eq(btf__resolve_type(btf, variable), variable - 1);
	assert_fails(btf__resolve_size(btf, btf__add_array(btf, 1, row, 1 << 30)), E2BIG);
	assert_fails(btf__set_pointer_size(btf, 2), EINVAL);
}

TEST(test_a_type_without_a_size_is_named)
{
	struct btf *btf = empty_btf(NULL);
	int alias = btf__add_typedef(btf, "alias", btf__add_fwd(btf, "hidden", BTF_FWD_UNION));

	assert_contains(why_no_size(btf, alias), "union 'hidden' is only declared");
	assert_contains(why_no_size(btf, btf__add_const(btf, 0)), "void has no size");
	assert_contains(why_no_size(btf, btf__add_func_proto(btf, 0)), "function has no size");
	assert_contains(why_no_size(btf, 99), "no type 99");
	assert_fails(btf__resolve_size(btf, alias), EINVAL);
	assert_fails(btf__resolve_type(btf, alias), EINVAL);
	ck_assert_int_eq(btf__align_of(btf, alias), 0);
	assert_no_warning();
}

TEST(test_cycles_end)
{
	struct btf *btf = empty_btf(NULL);
	uint32_t id = 1;

	btf__add_typedef(btf, "loop", 1);
	btf__add_array(btf, 0, 2, 1);
	add_wrapper(btf, "self", 3);
	ck_assert_ptr_eq(btf_skip(btf, 1, &id), btf__type_by_id(btf, 0));
	ck_assert_uint_eq(id, 0);
	assert_contains(why_no_size(btf, 2), "contains itself");
	ck_assert_int_eq(btf__align_of(btf, 3), 0);
}

TEST(test_a_packed_struct_is_recognised)
{
	static const struct {
		uint32_t size, offset, width;
		int alignment;
	} layouts[] = { { 8, 32, 0, 4 }, { 8, 8, 0, 1 }, { 9, 32, 0, 1 }, { 4, 8, 3, 4 } };
	struct btf *btf = empty_btf(NULL);

	add_int(btf);
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		int id = btf__add_struct(btf, NULL, layouts[i].size);

		btf__add_field(btf, "m", 1, layouts[i].offset, layouts[i].width);
		ck_assert_int_eq(btf__align_of(btf, id), layouts[i].alignment);
	}
}

TEST(test_alignment_does_not_visit_every_path)
{
	struct btf *btf = empty_btf(NULL);
	int id = add_int(btf);

	for (int level = 0; level < 100; level++) {
		id = btf__add_union(btf, NULL, 4);
		btf__add_field(btf, "a", id - 1, 0, 0);
		btf__add_field(btf, "b", id - 1, 0, 0);
	}
	ck_assert_int_eq(btf__align_of(btf, id), 4);
}

TEST(test_long_gives_the_pointer_size)
{
	struct btf *btf = empty_btf(NULL);

	btf__add_int(btf, "long long int", 8, 0);
	btf__add_int(btf, "longer", 8, 0);
	ck_assert_uint_eq(btf__pointer_size(reparsed(btf)), 0);
	btf__add_int(btf, "long unsigned int", 4, 0);
	ck_assert_uint_eq(btf__pointer_size(reparsed(btf)), 4);
	ck_assert_uint_eq(btf__pointer_size(reparsed(empty_btf(reparsed(btf)))), 4);
}

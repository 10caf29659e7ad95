/* SPDX-License-Identifier: BSD-2-Clause */
/* Downgrades for older kernels, and names from other languages. */
#include "btf/adapt.h"
#include "btf/edit.h"
#include "btf/open.h"
#include "listing.h"

#define EVERY_FEATURE (2 * BTF_HAS_ENUM64 - 1)

static struct btf *modern_types(void)
{
	struct btf *btf = empty_btf(NULL);

	btf__add_var(btf, "v", BTF_VAR_GLOBAL_ALLOCATED, add_int(btf));
	btf__add_datasec(btf, "?.data", 8);
	btf__add_datasec_var_info(btf, 2, 4, 4);
	btf__add_func_proto(btf, 1);
	btf__add_func_param(btf, "p", 1);
	btf__add_func(btf, "f", BTF_FUNC_GLOBAL, 4);
	btf__add_float(btf, "long double", 16);
	btf__add_decl_tag(btf, "tag", 5, -1);
	btf__add_type_tag(btf, "user", 1);
	btf__add_enum(btf, "e", 4);
	btf__add_enum_value(btf, "minus", -1);
	btf__add_enum64(btf, "wide", 8, true);
	btf__add_enum64_value(btf, "big", 1ULL << 40);
	return btf;
}

static struct btf *downgraded(uint32_t missing)
{
	struct btf *original = modern_types(), *copy;
	DIAG(diag);

	ck_assert_int_eq(btf_clone(original, &copy, &diag), 0);
	ck_assert_int_eq(btf_downgrade(kept(copy), missing, &diag), 0);
	assert_same_bytes(original, modern_types());
	return copy;
}

TEST(test_the_oldest_kernel_gets_only_the_first_kinds)
{
	assert_listing(downgraded(EVERY_FEATURE), "1 int int 4\n"
						  "2 int v 1\n"
						  "3 struct __data 8 {v:2@32}\n"
						  "4 enum 4 {p=1}\n"
						  "5 typedef f ->4\n"
						  "6 struct 16\n"
						  "7 int tag 1\n"
						  "8 const ->1\n"
						  "9 enum e 4 {minus=-1}\n"
						  "10 union wide 8 {big:11}\n"
						  "11 int enum64_placeholder 1\n");
}

TEST(test_a_downgrade_removes_just_what_is_missing)
{
	ck_assert_uint_eq(btf_features_used(modern_types()), EVERY_FEATURE);
	for (uint32_t feature = 1; feature < EVERY_FEATURE; feature *= 2) {
		uint32_t implied = feature & (BTF_HAS_FUNC | BTF_HAS_DATASEC) ? feature * 2 : 0;

		ck_assert_uint_eq(btf_features_used(downgraded(feature)),
				  EVERY_FEATURE & ~feature & ~implied);
	}
	assert_contains(listing(downgraded(BTF_HAS_QUESTION_MARK)), "datasec _.data");
	assert_contains(listing(downgraded(BTF_HAS_GLOBAL_FUNC)), "func f ->4 linkage 0");
}

static struct btf *foreign_types(void)
{
	struct btf *btf = empty_btf(NULL);
	DIAG(diag);

	btf__add_int(btf, "()", 4, 0);
	btf_add_record(btf, "&mut u32", btf_info(BTF_KIND_PTR, 0, false), 1, NULL, &diag);
	btf__add_struct(btf, "Option<u32>", 8);
	btf__add_field(btf, "0", 2, 0, 0);
	btf__add_enum(btf, "größe", 4);
	btf__add_enum_value(btf, "a::b", 0);
	btf__add_func_proto(btf, 1);
	btf__add_func_param(btf, NULL, 1);
	btf__add_func(btf, "{closure#0}", BTF_FUNC_STATIC, 5);
	btf__add_typedef(btf, formatted("t%0600d", 0), 1);
	return btf;
}

TEST(test_foreign_names_become_identifiers)
{
	struct btf *btf = foreign_types();
	DIAG(diag);

	ck_assert(btf_has_foreign_names(btf));
	ck_assert_int_eq(btf_mend_names(btf, &diag), 0);
	ck_assert(!btf_has_foreign_names(btf));
	assert_listing(btf, formatted("1 int () 4\n"
				      "2 ptr ->1\n"
				      "3 struct Option_u32_ 8 {_0:2}\n"
				      "4 enum gr____e 4 {a__b=0}\n"
				      "5 func_proto ->1 {_:1}\n"
				      "6 func _closure_0_ ->5 linkage 0\n"
				      "7 typedef t%0126d ->1\n",
				      0));
}

TEST(test_names_that_are_fine_stay)
{
	struct btf *btf = modern_types();
	DIAG(diag);

	ck_assert(!btf_has_foreign_names(btf));
	ck_assert_int_eq(btf_mend_names(btf, &diag), 0);
	assert_same_bytes(btf, modern_types());
}

TEST(test_only_names_that_are_too_long_for_older_kernels_are_shortened)
{
	struct btf *btf = empty_btf(NULL);
	DIAG(diag);

	btf__add_int(btf, formatted("i%0200d", 0), 4, 0);
	btf__add_struct(btf, formatted("s%0127d", 0), 4);
	btf__add_field(btf, formatted("m%0128d", 0), 1, 0, 0);
	btf__add_typedef(btf, formatted("t%0200d", 0), 2);
	ck_assert_int_eq(btf_shorten_names(btf, &diag), 2);
	assert_listing(btf, formatted("1 int i%0200d 4\n"
				      "2 struct s%0127d 4 {m%0126d:1}\n"
				      "3 typedef t%0126d ->2\n",
				      0, 0, 0, 0));
	ck_assert_int_eq(btf_shorten_names(btf, &diag), 0);
}

KERNEL_TEST(test_the_kernel_takes_mended_and_downgraded_btf)
{
	struct btf *btf = foreign_types();
	DIAG(diag);

	assert_fails(btf__load_into_kernel(btf), EINVAL);
	ck_assert_int_eq(btf_mend_names(btf, &diag), 0);
	ck_assert_int_eq(btf__load_into_kernel(btf), 0);
	if (kernel_at_least(6, 0))
		ck_assert_int_eq(btf__load_into_kernel(downgraded(BTF_HAS_QUESTION_MARK)), 0);
	ck_assert_int_eq(btf__load_into_kernel(downgraded(EVERY_FEATURE)), 0);
}

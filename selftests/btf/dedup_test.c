/* SPDX-License-Identifier: BSD-2-Clause */
/* Deduplication and permutation. */
#include "btf/ext.h"
#include "listing.h"
#include "support/limits.h"

/* Also with every hash colliding, which must make no difference. */
static void assert_deduplicated(struct btf *btf, const char *expected)
{
	LIBBPF_OPTS(btf_dedup_opts, colliding, .force_collisions = true);
	struct btf *copy = reparsed(btf);

	ck_assert_int_eq(btf__dedup(btf, NULL), 0);
	assert_listing(btf, expected);
	ck_assert_int_eq(btf__dedup(copy, &colliding), 0);
	assert_same_bytes(btf, copy);
}

/* struct NAME { TARGET *m; }, where the target is the type that is added next. */
static void add_pointing_on(struct btf *btf, const char *name)
{
	int id = (int)btf__type_cnt(btf);

	add_wrapper(btf, name, id + 1);
	btf__add_ptr(btf, id + 2);
}

TEST(test_equal_types_merge_but_variables_do_not)
{
	struct btf *btf = empty_btf(NULL);

	btf__add_str(btf, "unused");
	for (int unit = 0; unit < 2; unit++) {
		int list = add_wrapper(btf, "list", (int)btf__type_cnt(btf) + 1);

		btf__add_var(btf, "head", 0, btf__add_ptr(btf, list));
		btf__add_int(btf, "int", 4 << unit, 0);
	}
	assert_deduplicated(btf, "1 struct list 8 {m:2}\n"
				 "2 ptr ->1\n"
				 "3 var head ->2 linkage 0\n"
				 "4 int int 4\n"
				 "5 var head ->2 linkage 0\n"
				 "6 int int 8\n");
	assert_text(strings_of(btf), "|list|m|head|int|");
}

TEST(test_the_first_reference_to_be_reached_survives)
{
	struct btf *btf = empty_btf(NULL);

	btf__add_ptr(btf, 4);
	btf__add_const(btf, 3);
	add_int(btf);
	btf__add_const(btf, 3);
	assert_deduplicated(btf, "1 ptr ->3\n2 int int 4\n3 const ->2\n");
}

TEST(test_structs_that_differ_far_away_stay_apart)
{
	struct btf *btf = empty_btf(NULL);

	for (int unit = 0; unit < 2; unit++) {
		add_pointing_on(btf, "outer");
		btf__add_struct(btf, "inner", unit);
	}
	assert_deduplicated(btf, listing(btf));
}

TEST(test_a_declaration_takes_the_definition_that_its_context_has)
{
	struct btf *btf = empty_btf(NULL);

	add_pointing_on(btf, "outer");
	btf__add_fwd(btf, "inner", BTF_FWD_STRUCT);
	btf__add_struct(btf, "inner", 1);
	add_pointing_on(btf, "outer");
	btf__add_struct(btf, "inner", 2);
	assert_deduplicated(
		btf, "1 struct outer 8 {m:2}\n2 ptr ->4\n3 struct inner 1\n4 struct inner 2\n");
}

TEST(test_a_lone_declaration_needs_one_definition_of_its_kind)
{
	struct btf *btf = empty_btf(NULL);

	btf__add_ptr(btf, btf__add_fwd(btf, "one", BTF_FWD_STRUCT));
	btf__add_fwd(btf, "one", BTF_FWD_UNION);
	btf__add_fwd(btf, "two", BTF_FWD_STRUCT);
	btf__add_struct(btf, "one", 1);
	btf__add_struct(btf, "two", 1);
	btf__add_struct(btf, "two", 2);
	assert_deduplicated(btf, "1 ptr ->4\n2 fwd! one\n3 fwd two\n4 struct one 1\n"
				 "5 struct two 1\n6 struct two 2\n");
}

TEST(test_an_enum_declaration_takes_a_definition_of_any_width)
{
	struct btf *btf = empty_btf(NULL);

	btf__add_ptr(btf, btf__add_fwd(btf, "e", BTF_FWD_ENUM));
	btf__add_enum64(btf, "e", 8, false);
	btf__add_enum64_value(btf, "v", 1);
	btf__add_const(btf, btf__add_fwd(btf, "e", BTF_FWD_ENUM));
	assert_deduplicated(btf, "1 ptr ->2\n2 enum64 e 8 {v=0:1}\n3 const ->2\n");
}

TEST(test_twins_within_a_unit_do_not_keep_units_apart)
{
	struct btf *btf = empty_btf(NULL);

	for (int unit = 0; unit < 2; unit++) {
		int integer = add_int(btf);
		int first = add_wrapper(btf, NULL, btf__add_array(btf, integer, integer, 2));
		int second = add_wrapper(btf, NULL, btf__add_array(btf, integer, integer, 2));

		add_wrapper(btf, "pair", first);
		btf__add_field(btf, "n", unit ? second : first, 0, 0);
	}
	assert_deduplicated(btf, "1 int int 4\n2 array ->1 [2]\n3 struct 8 {m:2}\n"
				 "4 struct pair 8 {m:3 n:3}\n");
}

TEST(test_split_btf_keeps_only_what_its_base_lacks)
{
	struct btf *base = empty_btf(NULL), *split;
	const char *before;

	add_pointing_on(base, "outer");
	btf__add_fwd(base, "inner", BTF_FWD_STRUCT);
	add_wrapper(base, "box", add_int(base));
	before = listing(base);

	split = empty_btf(base);
	btf__add_typedef(split, "box_t", add_wrapper(split, "box", add_int(split)));
	add_pointing_on(split, "outer");
	btf__add_struct(split, "inner", 1);
	assert_deduplicated(split, "6 typedef box_t ->5\n7 struct outer 8 {m:8}\n8 ptr ->9\n"
				   "9 struct inner 1\n");
	assert_text(strings_of(split), "box_t|");
	assert_listing(base, before);
}

TEST(test_a_cycle_needs_a_struct_or_a_typedef)
{
	struct btf *btf = empty_btf(NULL);

	for (int unit = 0; unit < 2; unit++)
		btf__add_typedef(btf, "link", btf__add_ptr(btf, (int)btf__type_cnt(btf) + 1));
	assert_deduplicated(btf, "1 ptr ->2\n2 typedef link ->1\n");

	btf__add_ptr(btf, 3);
	assert_fails(btf__dedup(btf, NULL), ELOOP);
	assert_warning("type 3", "cycle");
	btf__add_ptr(btf, 99);
	assert_fails(btf__dedup(btf, NULL), EINVAL);
	assert_warning("refers to type 99");
}

TEST(test_long_chains_need_no_deep_stack)
{
	enum { LENGTH = 200000 };
	struct btf *btf = empty_btf(NULL);

	for (int unit = 0; unit < 2; unit++) {
		int first = add_wrapper(btf, "chain", (int)btf__type_cnt(btf) + 1);

		for (int i = 1; i <= LENGTH; i++)
			btf__add_ptr(btf, i < LENGTH ? first + i + 1 : first);
	}
	ck_assert_int_eq(btf__dedup(btf, NULL), 0);
	ck_assert_uint_eq(btf__type_cnt(btf), LENGTH + 2);
}

TEST(test_overlapping_names_cannot_explode)
{
	struct btf *btf = empty_btf(NULL);

	limit_resources();
	btf__add_str(btf, formatted("%010000d", 1));
	for (int i = 1; i < 10000; i++)
		btf_own_type(btf, btf__add_struct(btf, NULL, 0))->name_off = i;
	assert_fails(btf__dedup(btf, NULL), E2BIG);
	assert_warning("overlap");
	assert_fails(btf__add_btf(empty_btf(NULL), btf), E2BIG);
	assert_warning("overlap");
}

static void assert_records_fit(const struct btf *btf, struct btf_ext *original)
{
	uint32_t size;
	const void *data = btf_ext__raw_data(original, &size);
	auto_btf_ext struct btf_ext *ext = btf_ext__new(data, size);
	const struct btf_ext_block *block = &ext->tables[BTF_EXT_FUNCTIONS].items[1];
	const struct bpf_func_info *function = block->records;
	const struct bpf_line_info *line = ext->tables[BTF_EXT_LINES].items[1].records;
	const struct bpf_core_relo *relocation = ext->tables[BTF_EXT_CO_RE].items[1].records;

	assert_text(btf_name(btf, block->section_name), "second");
	assert_text(btf_name_of(btf, function->type_id), "read_mark");
	assert_contains(btf_name(btf, line->file_name_off), "records.bpf.c");
	assert_text(btf_name_of(btf, relocation->type_id), "packet");
	assert_text(btf_name(btf, relocation->access_str_off), "0:1");
}

TEST(test_records_follow_their_types_and_strings)
{
	auto_btf_ext struct btf_ext *ext = NULL;
	struct btf *btf = kept(btf__parse(fixture("btf/records"), &ext));
	LIBBPF_OPTS(btf_dedup_opts, dedup, .btf_ext = ext);
	LIBBPF_OPTS(btf_permute_opts, permute, .btf_ext = ext);
	uint32_t reversal[] = { 0, 6, 5, 4, 3, 2, 1 };

	ck_assert_int_eq(btf__dedup(btf, &dedup), 0);
	assert_records_fit(btf, ext);
	ck_assert_int_eq(btf__permute(btf, reversal, ARRAY_SIZE(reversal), &permute), 0);
	assert_records_fit(btf, ext);
	assert_fails(btf__dedup(empty_btf(NULL), &dedup), EINVAL);
	assert_warning("same file");
}

TEST(test_permuting_moves_types_and_references)
{
	struct btf *btf = empty_btf(NULL), *split;

	add_wrapper(btf, "box", btf__add_ptr(btf, add_int(btf)));
	ck_assert_int_eq(btf__permute(btf, (uint32_t[]){ 0, 2, 3, 1 }, 4, NULL), 0);
	assert_listing(reparsed(btf), "1 struct box 8 {m:3}\n2 int int 4\n3 ptr ->2\n");

	split = empty_btf(btf);
	btf__add_const(split, btf__add_ptr(split, 1));
	ck_assert_int_eq(btf__permute(split, (uint32_t[]){ 5, 4 }, 2, NULL), 0);
	assert_listing(split, "4 const ->5\n5 ptr ->1\n");
}

TEST(test_a_map_that_is_no_permutation_changes_nothing)
{
	struct btf *btf = empty_btf(NULL);

	btf__add_ptr(btf, add_int(btf));
	assert_fails(btf__permute(btf, (uint32_t[]){ 2, 1 }, 2, NULL), EINVAL);
	assert_warning("it needs 3");
	assert_fails(btf__permute(btf, (uint32_t[]){ 1, 0, 2 }, 3, NULL), EINVAL);
	assert_warning("void cannot move");
	assert_fails(btf__permute(btf, (uint32_t[]){ 0, 2, 2 }, 3, NULL), EINVAL);
	assert_warning("both become 2");
	assert_fails(btf__permute(btf, (uint32_t[]){ 0, 1, 3 }, 3, NULL), EINVAL);
	assert_warning("cannot become 3");
	assert_listing(btf, "1 int int 4\n2 ptr ->1\n");
}

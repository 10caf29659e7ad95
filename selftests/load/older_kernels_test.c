/* SPDX-License-Identifier: BSD-2-Clause */
/* What reaches a kernel that lacks a feature. */
#include "btf/adapt.h"
#include "harness/test.h"
#include "insn/insn.h"
#include "load/poison.h"
#include "support/objects.h"
#include "support/recording.h"
#include "support/types.h"

static struct recording *load_without(enum kernel_feature feature)
{
	struct bpf_object *object = opened_fixture("load/modern", NULL);
	struct recording *recording = record_loading(object);

	recording->lacks[feature] = true;
	ck_assert_int_eq(bpf_object__load(object), 0);
	return recording;
}

static const char *helpers_called(const struct recorded_program *program)
{
	const char *helpers = "";

	for (size_t i = 0; i < program->insn_count; i++)
		if (insn_is_helper_call(&program->insns[i]))
			helpers = formatted("%s%d ", helpers, program->insns[i].imm);
	return helpers;
}

TEST(test_each_missing_btf_feature_is_replaced_alone_and_keeps_the_ids)
{
	static const struct {
		enum kernel_feature feature;
		uint32_t lost;
	} features[] = {
		{ FEATURE_BTF_ENUM64, BTF_HAS_ENUM64 },
		{ FEATURE_BTF_TYPE_TAG, BTF_HAS_TYPE_TAG },
		{ FEATURE_BTF_DECL_TAG, BTF_HAS_DECL_TAG },
		{ FEATURE_BTF_FLOAT, BTF_HAS_FLOAT },
		{ FEATURE_BTF_GLOBAL_FUNC, BTF_HAS_GLOBAL_FUNC },
		{ FEATURE_BTF_DATASEC, BTF_HAS_DATASEC },
		{ FEATURE_BTF_FUNC, BTF_HAS_FUNC | BTF_HAS_GLOBAL_FUNC },
	};
	const struct btf *whole = bpf_object__btf(opened_fixture("load/modern", NULL));
	uint32_t used = btf_features_used(whole);

	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		const struct btf *loaded = load_without(features[i].feature)->btf;

		ck_assert_uint_eq(used & features[i].lost, features[i].lost);
		ck_assert_uint_eq(btf_features_used(loaded), used & ~features[i].lost);
		ck_assert_int_eq(btf__find_by_name(loaded, "sample"),
				 btf__find_by_name(whole, "sample"));
	}
}

TEST(test_programs_go_without_records_where_btf_or_its_functions_are_missing)
{
	ck_assert_uint_eq(
		recorded_program(load_without(FEATURE_NAMES), "by_tag")->options.func_info_cnt, 2);
	ck_assert_uint_eq(
		recorded_program(load_without(FEATURE_BTF_FUNC), "by_tag")->options.func_info_cnt,
		0);
	ck_assert_uint_eq(
		recorded_program(load_without(FEATURE_BTF), "by_tag")->options.line_info_cnt, 0);
	ck_assert_uint_eq(
		recorded_map(load_without(FEATURE_BTF), "samples")->options.btf_key_type_id, 0);
	assert_no_warning();
}

TEST(test_refused_btf_is_a_warning_and_a_shortage_a_failure)
{
	struct bpf_object *object = opened_fixture("load/modern", NULL);
	struct recording *recording = record_loading(object);

	recording->btf_error = -EINVAL;
	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_warning("object 'modern'", "going on without types");
	ck_assert_uint_eq(recorded_program(recording, "by_tag")->options.prog_btf_fd, 0);

	object = opened_fixture("load/modern", NULL);
	record_loading(object)->btf_error = -EMFILE;
	assert_fails(bpf_object__load(object), EMFILE);
}

/* Rust's mangled names are often this long. The fixture "tables" also has a name to be mended. */
KERNEL_TEST(test_a_long_name_is_shortened_only_for_a_kernel_that_refuses_it)
{
	static const char *const fixtures[] = { "load/calls", "load/tables" };
	const char *name = formatted("t%0200d", 0);

	for (size_t i = 0; i < ARRAY_SIZE(fixtures); i++) {
		struct bpf_object *object = opened_fixture(fixtures[i], NULL);
		int id = btf__add_typedef(bpf_object__btf(object), name, 0);
		struct bpf_btf_info info = {};
		const struct btf *loaded;

		ck_assert_int_eq(bpf_object__prepare(object), 0);
		assert_no_warning();
		ck_assert_int_eq(bpf_btf_get_info_by_fd(bpf_object__btf_fd(object), &info,
							&(__u32){ sizeof(info) }),
				 0);
		loaded = kept(btf__load_from_kernel_by_id(info.id));
		ck_assert_uint_eq(strlen(btf_name_of(loaded, id)),
				  kernel_at_least(6, 1) ? 201 : 127);
		assert_text(btf_name_of(bpf_object__btf(object), id), name);
	}
}

TEST(test_reads_go_to_the_plain_helpers_where_there_are_no_others)
{
	assert_text(helpers_called(recorded_program(load_without(FEATURE_NAMES), "reads")),
		    "113 114 ");
	assert_text(
		helpers_called(recorded_program(load_without(FEATURE_PROBE_READ_KERNEL), "reads")),
		"4 45 ");
}

TEST(test_an_optional_attach_type_is_left_out)
{
	ck_assert_int_eq(recorded_program(load_without(FEATURE_EXPECTED_ATTACH_TYPE), "reads")
				 ->options.expected_attach_type,
			 0);
}

TEST(test_data_maps_are_unmappable_or_absent)
{
	struct bpf_object *object = opened_fixture("load/modern", NULL);
	struct recording *recording = record_loading(object);
	int poison = POISON_MAP + (int)map_in(object, ".data")->index;

	ck_assert_uint_eq(recorded_map(load_without(FEATURE_MMAPABLE_ARRAYS), "modern.rodata")
				  ->options.map_flags,
			  BPF_F_RDONLY_PROG);
	recording->lacks[FEATURE_MMAPABLE_ARRAYS] = recording->lacks[FEATURE_GLOBAL_DATA] = true;
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(recording->maps.count, 1);
	assert_text(helpers_called(recorded_program(recording, "reads")),
		    formatted("113 114 %d %d ", poison, poison));
}

static const char *first_parameters_target(const struct recording *recording)
{
	const struct bpf_func_info *records =
		recorded_program(recording, "by_tag")->options.func_info;
	const struct btf *btf = recording->btf;
	const struct btf_type *prototype =
		btf_type_at(btf, btf_type_at(btf, records[1].type_id)->type);

	return btf_name_of(btf, btf_type_at(btf, btf_params(prototype)->type)->type);
}

TEST(test_a_tagged_argument_is_retyped_only_where_the_tag_is_ignored)
{
	assert_text(first_parameters_target(load_without(FEATURE_NAMES)), "");
	assert_text(first_parameters_target(load_without(FEATURE_ARG_CTX_TAG)), "__sk_buff");
}

static void load_by_tag_after_prepare(struct bpf_object *object)
{
	bpf_program__set_autoload(program_in(object, "by_tag"), false);
	ck_assert_int_eq(bpf_object__prepare(object), 0);
	bpf_program__set_autoload(program_in(object, "by_tag"), true);
	ck_assert_int_eq(bpf_object__load(object), 0);
}

TEST(test_a_tagged_argument_is_retyped_in_a_program_enabled_after_prepare)
{
	struct bpf_object *object = opened_fixture("load/modern", NULL);
	struct recording *recording = record_loading(object);
	int descriptors = open_descriptors();

	recording->lacks[FEATURE_ARG_CTX_TAG] = true;
	load_by_tag_after_prepare(object);
	assert_text(first_parameters_target(recording), "__sk_buff");
	ck_assert_int_eq(recorded_program(recording, "by_tag")->options.prog_btf_fd,
			 bpf_object__btf_fd(object));
	/* The maps, the programs and one BTF. */
	assert_descriptors(descriptors + (int)(recording->maps.count + recording->programs.count) +
			   1);
}

KERNEL_TEST(test_a_tagged_argument_is_the_context_on_any_kernel)
{
	struct bpf_object *late = opened_fixture("load/modern", NULL);

	ck_assert_uint_eq(result_of(loaded_fixture("load/modern"), "by_tag"), 64);
	load_by_tag_after_prepare(late);
	ck_assert_uint_eq(result_of(late, "by_tag"), 64);
}

TEST(test_only_the_features_that_an_object_needs_are_asked_for)
{
	struct bpf_object *object = opened_fixture("load/calls.bare", NULL);
	struct recording *recording = record_loading(object);

	ck_assert_int_eq(bpf_object__load(object), 0);
	for (int feature = 0; feature < FEATURE_COUNT; feature++)
		ck_assert_int_eq(recording->asked[feature], feature == FEATURE_GLOBAL_DATA);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Laying programs out and completing their references. */
#include <bpf/btf.h>

#include "base/sha256.h"
#include "harness/test.h"
#include "insn/insn.h"
#include "support/objects.h"
#include "support/recording.h"

static struct bpf_object *opened_without_callback(void)
{
	struct bpf_object *object = opened_fixture("load/calls", NULL);

	enable_only(object, "tree");
	return object;
}

KERNEL_TEST(test_a_callback_runs_or_is_named_as_what_the_kernel_lacks)
{
	struct bpf_object *object = opened_fixture("load/calls", NULL);

	if (kernel_at_least(5, 17)) {
		ck_assert_int_eq(bpf_object__load(object), 0);
		ck_assert_uint_eq(result_of(object, "loop"), 10);
	} else {
		assert_fails(bpf_object__load(object), EINVAL);
		assert_contains(logged_warnings(), formatted("%s lacks", this_kernel()));
	}
}

KERNEL_TEST(test_calls_callbacks_and_globals_work_in_any_layout)
{
	static const char *const variants[] = { "", ".sections", ".unoptimised" };

	ck_assert_uint_eq(result_of(loaded_fixture("load/calls.bare"), "tree"), 409);
	need_kernel(5, 17, "bpf_loop()");
	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		struct bpf_object *object = loaded_fixture(formatted("load/calls%s", variants[i]));

		ck_assert_uint_eq(result_of(object, "tree"), 409);
		ck_assert_uint_eq(result_of(object, "loop"), 10);
	}
	assert_no_warning();
}

KERNEL_TEST(test_a_program_enabled_after_prepare_is_linked_too)
{
	struct bpf_object *object = opened_without_callback();

	ck_assert_int_eq(bpf_object__prepare(object), 0);
	assert_fails(bpf_object__prepare(object), EINVAL);
	ck_assert_int_eq(bpf_program__set_autoload(program_in(object, "late"), true), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	assert_fails(bpf_object__load(object), EINVAL);
	ck_assert_uint_eq(result_of(object, "late"), 6);
}

static const char *function_names(const struct bpf_object *object, const char *program_name)
{
	const struct bpf_program *program = program_in(object, program_name);
	const struct btf *btf = bpf_object__btf(object);
	const char *names = "";

	for (__u32 i = 0; i < bpf_program__func_info_cnt(program); i++) {
		const struct btf_type *type =
			btf__type_by_id(btf, bpf_program__func_info(program)[i].type_id);

		names = formatted("%s%s%s ", names, btf__name_by_offset(btf, type->name_off),
				  btf_vlen(type) == BTF_FUNC_STATIC ? "(static)" : "");
	}
	return names;
}

TEST(test_subprograms_follow_depth_first_and_only_if_reached)
{
	struct bpf_object *object = opened_fixture("load/calls", NULL);
	struct bpf_program *tree = program_in(object, "tree");
	size_t own = bpf_program__insn_cnt(tree);

	assert_fails_null(bpf_program__line_info(tree), EOPNOTSUPP);
	record_loading(object);
	ck_assert_int_eq(bpf_object__prepare(object), 0);
	assert_text(function_names(object, "tree"), "tree left(static) leaf(static) right ");
	assert_text(function_names(object, "loop"), "loop add(static) leaf(static) ");
	ck_assert_uint_eq(bpf_program__func_info(tree)[1].insn_off, own);
	ck_assert_uint_gt(bpf_program__insn_cnt(tree), own);
	ck_assert_uint_gt(
		bpf_program__line_info(tree)[bpf_program__line_info_cnt(tree) - 1].insn_off, own);
}

KERNEL_TEST(test_a_prologue_runs_first_in_its_own_variant)
{
	struct bpf_object *object = opened_without_callback();
	struct bpf_program *tree = program_in(object, "tree");
	struct bpf_insn insns[] = { insn_wide_load(BPF_REG_2, 0, 0), insn_wide_rest(0),
				    insn_store_imm(BPF_W, BPF_REG_2, 0, 2) };
	struct reference to_one = { 0, REFERENCE_DATA, map_in(object, ".data")->index, 4 };
	struct function prologue = { .insns = insns,
				     .insn_count = ARRAY_SIZE(insns),
				     .references = { &to_one, 1 } };
	LIBBPF_OPTS(bpf_test_run_opts, run);

	ck_assert_int_eq(program_set_variants(tree, 2), 0);
	tree->variants.items[1].prologue = &prologue;
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "tree"), 409);
	ck_assert_int_eq(bpf_prog_test_run_opts(tree->variants.items[1].fd, &run), 0);
	ck_assert_uint_eq(run.retval, 812);
}

KERNEL_TEST(test_a_body_can_be_replaced_before_linking)
{
	struct bpf_object *object = opened_fixture("load/calls.bare", NULL);
	struct bpf_insn insns[] = { insn_mov_imm(BPF_REG_0, 31), insn_exit() };

	ck_assert_int_eq(bpf_program__set_insns(program_in(object, "tree"), insns, 2), 0);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "tree"), 31);
}

TEST(test_a_call_that_leads_nowhere_is_refused)
{
	struct bpf_object *object = opened_fixture("load/calls.bare", NULL);
	struct bpf_insn insns[] = { insn_call_subprogram(9999), insn_exit() };

	record_loading(object);
	bpf_program__set_insns(program_in(object, "tree"), insns, 2);
	assert_fails(bpf_object__load(object), LIBBPF_ERRNO__RELOC);
	assert_warning("prog 'tree'", "no subprogram");
}

TEST(test_the_other_byte_order_opens_but_does_not_load)
{
	struct bpf_object *object =
		opened_fixture(HOST_IS_BIG_ENDIAN ? "load/calls.little" : "load/calls.big", NULL);

	assert_fails(bpf_object__prepare(object), LIBBPF_ERRNO__ENDIAN);
	assert_warning("byte order", "-target bpfe");
	assert_fails(bpf_object__load(object), LIBBPF_ERRNO__ENDIAN);
}

TEST(test_only_reading_a_global_that_holds_an_address_fails)
{
	struct bpf_object *object = opened_fixture("load/modern", NULL);

	record_loading(object);
	enable_only(object, "reads_pointer");
	assert_fails(bpf_object__load(object), LIBBPF_ERRNO__RELOC);
	assert_warning("prog 'reads_pointer'", "global 'pointer'", "initialised with a pointer");

	object = opened_fixture("load/modern", NULL);
	record_loading(object);
	enable_only(object, "reads_pointer");
	memset(bpf_map__initial_value(map_in(object, ".data"), NULL), 1, sizeof(__u64));
	ck_assert_int_eq(bpf_object__load(object), 0);
}

TEST(test_an_exclusive_map_gets_the_hash_of_its_program)
{
	struct bpf_object *object = opened_fixture("load/modern", NULL);
	struct bpf_program *program = enable_only(object, "uses_map");
	struct bpf_map *samples = map_in(object, "samples");
	struct recording *recording = record_loading(object);
	const struct recorded_program *loaded;
	uint8_t digest[SHA256_SIZE];

	assert_fails(bpf_map__set_exclusive_program(
			     samples, program_in(opened_fixture("load/modern", NULL), "uses_map")),
		     EINVAL);
	ck_assert_int_eq(bpf_map__set_exclusive_program(samples, program), 0);
	ck_assert_ptr_eq(bpf_map__exclusive_program(samples), program);
	ck_assert_int_eq(bpf_object__load(object), 0);
	loaded = recorded_program(recording, "uses_map");
	for (size_t i = 0; i < loaded->insn_count; i++)
		if (insn_is_wide_load(&loaded->insns[i]))
			loaded->insns[i].imm = loaded->insns[i + 1].imm = 0;
	sha256(loaded->insns, loaded->insn_count * INSN_SIZE, digest);
	ck_assert_uint_eq(recorded_map(recording, "samples")->options.excl_prog_hash_size, 32);
	ck_assert_mem_eq(recorded_map(recording, "samples")->options.excl_prog_hash, digest, 32);
}

/* With a kernel that has no types, so that the weak kfunc stays unresolved. */
static struct recording *record_recent(struct bpf_object *object, const char *program)
{
	struct recording *recording = record_loading(object);

	enable_only(object, program);
	kernel_types_use(&recording->backend.types,
			 bpf_object__btf(opened_fixture("load/calls", NULL)));
	return recording;
}

TEST(test_a_jump_table_becomes_one_frozen_hidden_map)
{
	struct bpf_object *object = opened_fixture("load/recent", NULL);
	size_t start = bpf_program__insn_cnt(program_in(object, "jumps"));
	struct recording *recording = record_recent(object, "jumps");
	const struct recorded_map *table;
	const struct bpf_insn *insns;

	ck_assert_int_eq(bpf_object__load(object), 0);
	table = recorded_map(recording, ".jumptables");
	insns = recorded_program(recording, "jumps")->insns + start;
	ck_assert_uint_eq(recording->maps.count, 2);
	ck_assert_uint_eq(table->definition.type, BPF_MAP_TYPE_INSN_ARRAY);
	ck_assert(table->frozen && table->elements.count == 2);
	ck_assert_uint_eq(*(const uint32_t *)table->elements.items[0].value, start + 6);
	ck_assert_uint_eq(*(const uint32_t *)table->elements.items[1].value, start + 8);
	ck_assert(insns[0].src_reg == BPF_PSEUDO_MAP_VALUE && insns[0].imm == table->fd &&
		  insns[2].imm == table->fd);
	ck_assert_ptr_eq(bpf_object__prev_map(object, NULL), map_in(object, "arena"));
}

TEST(test_arena_variables_lie_at_the_end_where_the_kernel_can_reach_that)
{
	for (int at_end = 0; at_end <= 1; at_end++) {
		struct bpf_object *object = opened_fixture("load/recent", NULL);
		struct recording *recording = record_recent(object, "count_in_arena");

		recording->lacks[FEATURE_LARGE_VALUE_OFFSETS] = !at_end;
		ck_assert_int_eq(bpf_object__load(object), 0);
		ck_assert_int_eq(recorded_program(recording, "count_in_arena")->insns[1].imm,
				 at_end ? 3 * getpagesize() : 0);
	}
}

KERNEL_TEST(test_arena_variables_and_exception_callbacks_run)
{
	struct bpf_object *object = opened_fixture("load/recent", NULL);
	struct bpf_map *arena = map_in(object, "arena");
	size_t size;

	ck_assert_int_eq(bpf_map__set_initial_value(arena, &(int){ 50 }, sizeof(int)), 0);
	assert_fails(bpf_map__set_value_size(arena, 8), EOPNOTSUPP);
	clear_log();
	enable_only(object, "count_in_arena");
	bpf_program__set_autoload(program_in(object, "throws"), true);
	if (!kernel_at_least(6, 9)) {
		assert_fails(bpf_object__load(object), EINVAL);
		assert_warning("map 'arena'", "6.9");
		return;
	}
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "count_in_arena"), 51);
	ck_assert_int_eq(
		*(int *)((char *)bpf_map__initial_value(arena, &size) + arena->globals_offset), 51);
	ck_assert_uint_eq(size, sizeof(int));
	ck_assert_uint_eq(result_of(object, "throws"), 17);
}

KERNEL_TEST(test_a_reused_arena_stays_where_its_creator_mapped_it)
{
	struct bpf_object *first = opened_fixture("load/recent", NULL);
	struct bpf_object *second = opened_fixture("load/recent", NULL);
	unsigned int count;

	enable_only(first, "count_in_arena");
	enable_only(second, "count_in_arena");
	if (!kernel_at_least(6, 9)) {
		assert_fails(bpf_object__load(first), EINVAL);
		return;
	}
	ck_assert_int_eq(bpf_object__load(first), 0);
	count = result_of(first, "count_in_arena");
	ck_assert_int_eq(
		bpf_map__reuse_fd(map_in(second, "arena"), bpf_map__fd(map_in(first, "arena"))), 0);
	ck_assert_int_eq(bpf_object__load(second), 0);
	ck_assert_uint_eq(result_of(second, "count_in_arena"), count + 1);
}

TEST(test_a_misspelt_exception_callback_gets_the_nearest_function)
{
	struct bpf_object *object = opened_fixture("load/recent", NULL);

	record_recent(object, "throws_nowhere");
	assert_fails(bpf_object__load(object), ENOENT);
	assert_warning("prog 'throws_nowhere'", "did you mean 'caught'?");
}

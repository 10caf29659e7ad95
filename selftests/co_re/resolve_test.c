/* SPDX-License-Identifier: BSD-2-Clause */
/* CO-RE between the types of progs/shapes.bpf.c, with no object and no kernel. */
#include <bpf/btf.h>

#include "btf/find.h"
#include "co_re/compare.h"
#include "co_re/describe.h"
#include "harness/test.h"
#include "insn/insn.h"

#define OWN_TASK "task___own"

enum { MISSING = -1000 };

static struct btf *btf;
static struct co_re_access access_read;
static struct co_re_candidate candidate_items[2];
static struct co_re_candidates candidates = { candidate_items, 0 };
static struct co_re_patch patch;
static struct diag diag;

static void free_btf(void *unused maybe_unused)
{
	btf__free(btf);
}

static void need_btf(void)
{
	if (btf)
		return;
	btf = btf__parse(fixture("co_re/shapes"), NULL);
	ck_assert_ptr_nonnull(btf);
	at_test_end(free_btf, NULL);
}

static uint32_t id_of(const char *name)
{
	int id;

	need_btf();
	id = btf_find(btf, name, BTF_ANY_KIND);
	ck_assert_msg(id > 0, "no type %s", name);
	return id;
}

static void aim_at(const char *first, const char *second)
{
	need_btf();
	candidates.count = 0;
	if (first)
		candidate_items[candidates.count++] = (struct co_re_candidate){ btf, id_of(first) };
	if (second)
		candidate_items[candidates.count++] =
			(struct co_re_candidate){ btf, id_of(second) };
}

/* The target's number, MISSING, or an error. */
static int64_t resolve(unsigned int kind, const char *type, const char *indices)
{
	struct bpf_core_relo record = { .type_id = id_of(type), .kind = kind };
	int err;

	record.access_str_off = btf__add_str(btf, indices);
	err = co_re_access_read(&access_read, btf, &record, &diag)
		      ?: co_re_resolve(&access_read, &candidates, &patch, &diag);
	if (err)
		return err;
	return patch.missing ? MISSING : (int64_t)patch.target.number;
}

static int64_t offset_of(const char *indices)
{
	return resolve(BPF_CORE_FIELD_BYTE_OFFSET, OWN_TASK, indices);
}

static const char *explanation(void)
{
	diag_record(&diag, -EINVAL, "poisoned");
	co_re_access_explain(&diag, &access_read, &candidates);
	return text_of(&diag);
}

static const char *description(void)
{
	static char text[CO_RE_TEXT_SIZE];

	co_re_access_describe(&access_read, text, sizeof(text));
	return text;
}

TEST(test_fields_are_found_by_name_through_anonymous_members_on_either_side)
{
	aim_at("task", NULL);
	ck_assert_int_eq(offset_of("0:0"), 20);
	ck_assert_int_eq(offset_of("0:4:0"), 40);
	ck_assert_int_eq(offset_of("0:7"), 100);
	ck_assert_int_eq(offset_of("0:11"), 120);
}

TEST(test_elements_are_spaced_as_in_the_target)
{
	aim_at("task", NULL);
	ck_assert_int_eq(offset_of("0:5:1:0"), 48 + 24 + 16);
	ck_assert_int_eq(offset_of("2:0"), 2 * 128 + 20);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_BYTE_SIZE, OWN_TASK, "0:5:1"), 24);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_SIGNED, OWN_TASK, "0:3:1"), -EINVAL);
}

TEST(test_only_a_trailing_array_is_open_ended)
{
	aim_at("task", NULL);
	ck_assert_int_eq(offset_of("0:13:50"), 178);
	ck_assert_int_eq(offset_of("0:3:2"), MISSING);
	assert_contains(explanation(), "the kernel's struct task.name has no element 2");
	aim_at("task___far", NULL);
	ck_assert_int_eq(offset_of("0:13:50"), MISSING);
}

TEST(test_a_field_of_another_sort_does_not_exist)
{
	aim_at("task", NULL);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_EXISTS, OWN_TASK, "0:0"), 1);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_EXISTS, OWN_TASK, "0:8"), 0);
	ck_assert_int_eq(offset_of("0:8"), MISSING);
	assert_contains(explanation(),
			"task.parent is a pointer, but the object declares an integer");
	ck_assert_int_eq(offset_of("0:10"), MISSING);
	assert_contains(explanation(), "declares an enum of another type");
}

TEST(test_a_misspelt_field_gets_the_nearest_real_one)
{
	aim_at("task___same", "task");
	ck_assert_int_eq(offset_of("0:5:0:0"), 64);
	ck_assert_int_eq(offset_of("0:9"), MISSING);
	assert_contains(explanation(), "struct task has no field 'stak'; did you mean 'stack'?");
	aim_at("task___same", NULL);
	ck_assert_int_eq(offset_of("0:7"), MISSING);
	assert_contains(explanation(), "test bpf_core_field_exists() first");
}

TEST(test_a_bit_field_is_read_through_its_declared_type)
{
	aim_at("task", NULL);
	ck_assert_int_eq(offset_of("0:6"), 96);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_BYTE_SIZE, OWN_TASK, "0:6"), 1);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_SIGNED, OWN_TASK, "0:6"), 1);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_SIGNED, OWN_TASK, "0:12"), 0);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_RSHIFT_U64, OWN_TASK, "0:6"), 59);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_LSHIFT_U64, OWN_TASK, "0:6"),
			 HOST_IS_BIG_ENDIAN ? 58 : 57);
}

TEST(test_a_straddling_bit_field_takes_a_wider_load_of_up_to_eight_bytes)
{
	aim_at("task___straddling", NULL);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_BYTE_SIZE, OWN_TASK, "0:6"), 2);
	ck_assert_int_eq(offset_of("0:12"), -E2BIG);
	assert_contains(text_of(&diag), "60 bits at bit 10");
}

TEST(test_candidates_must_agree)
{
	aim_at("task", "task___same");
	ck_assert_int_eq(offset_of("0:0"), 20);
	ck_assert_uint_eq(candidates.count, 2);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_BYTE_SIZE, OWN_TASK, "0:1"), -EINVAL);
	assert_contains(text_of(&diag), "ambiguous");
	assert_contains(text_of(&diag), "'task___same'");
}

TEST(test_a_match_drops_the_other_candidates_and_a_miss_drops_none)
{
	aim_at("task___same", "task");
	ck_assert_int_eq(offset_of("0:9"), MISSING);
	ck_assert_uint_eq(candidates.count, 2);
	ck_assert_int_eq(offset_of("0:2"), 28);
	ck_assert_int_eq(resolve(BPF_CORE_FIELD_BYTE_SIZE, OWN_TASK, "0:1"), 4);
}

TEST(test_a_type_has_the_size_and_id_of_the_target_or_zero)
{
	aim_at("task", NULL);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_EXISTS, OWN_TASK, "0"), 1);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_SIZE, OWN_TASK, "0"), 128);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_ID_TARGET, OWN_TASK, "0"), id_of("task"));
	aim_at(NULL, NULL);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_EXISTS, OWN_TASK, "0"), 0);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_MATCHES, OWN_TASK, "0"), 0);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_SIZE, OWN_TASK, "0"), 0);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_ID_TARGET, OWN_TASK, "0"), 0);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_ID_LOCAL, OWN_TASK, "0"), id_of(OWN_TASK));
}

TEST(test_a_typedef_exists_if_its_kinds_agree)
{
	aim_at("handler_t", NULL);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_EXISTS, "handler_t___alike", "0"), 1);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_MATCHES, "handler_t___alike", "0"), 0);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_EXISTS, "handler_t___no_result", "0"), 0);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_EXISTS, "handler_t___by_value", "0"), 0);
}

TEST(test_a_type_matches_if_the_target_has_all_of_it)
{
	static const char *const different[] = {
		"unknown_member",   "longer_array",	"unsigned_array", "union_pointer",
		"fewer_parameters", "more_enumerators", "wider_enum",
	};

	aim_at("node", NULL);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_MATCHES, "node", "0"), 1);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_MATCHES, "node___subset", "0"), 1);
	for (size_t i = 0; i < ARRAY_SIZE(different); i++) {
		const char *name = formatted("node___%s", different[i]);

		ck_assert_int_eq(resolve(BPF_CORE_TYPE_EXISTS, name, "0"), 1);
		ck_assert_msg(resolve(BPF_CORE_TYPE_MATCHES, name, "0") == 0, "%s matches", name);
	}
}

TEST(test_enumerators_are_found_without_their_flavours)
{
	aim_at("colour", NULL);
	ck_assert_int_eq(resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "0"), 5);
	ck_assert_int_eq(resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "1"), -2);
	ck_assert_int_eq(resolve(BPF_CORE_ENUMVAL_EXISTS, "colour___own", "1"), 1);
	ck_assert_int_eq(resolve(BPF_CORE_ENUMVAL_EXISTS, "colour___own", "2"), 0);
	ck_assert_int_eq(resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "2"), MISSING);
	assert_contains(explanation(), "no enumerator 'GREN'; did you mean 'GREEN'?");
	ck_assert_int_eq(resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "3"), MISSING);
	assert_contains(explanation(), "test bpf_core_enum_value_exists() first");
	aim_at("colour___wide", NULL);
	ck_assert_int_eq(resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "0"), 0x500000000);
}

TEST(test_malformed_relocations_are_refused)
{
	static const char *const bad[] = { "",	   "0:",   ":0",    "0:x",
					   "-1",   "0:14", "0:0:0", "0:99999999999",
					   "0:3:4" };
	char deep[2 * (CO_RE_DEPTH_LIMIT + 1)];

	aim_at("task", NULL);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		ck_assert_msg(offset_of(bad[i]) == -EINVAL, "'%s' is accepted", bad[i]);
	for (size_t i = 0; i < sizeof(deep); i++)
		deep[i] = i % 2 ? ':' : '0';
	deep[sizeof(deep) - 1] = '\0';
	ck_assert_int_eq(offset_of(deep), -E2BIG);
	ck_assert_int_eq(offset_of("2000000000:0"), -E2BIG);
	ck_assert_int_eq(resolve(BPF_CORE_TYPE_SIZE, OWN_TASK, "0:0"), -EINVAL);
	ck_assert_int_eq(resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "4"), -EINVAL);
	ck_assert_int_eq(resolve(13, OWN_TASK, "0"), -EINVAL);
}

TEST(test_cyclic_types_end_in_an_error)
{
	int pointer, knot;

	need_btf();
	pointer = btf__add_ptr(btf, (int)btf__type_cnt(btf));
	ck_assert_int_eq(co_re_types_compatible(btf, pointer, btf, pointer, &diag), -EINVAL);
	ck_assert_int_eq(co_re_types_match(btf, pointer, btf, pointer, &diag), -EINVAL);

	knot = btf__add_union(btf, "knot", 4);
	ck_assert_int_eq(btf__add_field(btf, NULL, knot, 0, 0), 0);
	aim_at("knot", NULL);
	ck_assert_int_eq(offset_of("0:0"), -E2BIG);
}

TEST(test_types_that_share_their_parts_do_not_take_exponential_time)
{
	int level = (int)id_of("int");

	for (int i = 0; i < 60; i++) {
		int outer = btf__add_union(btf, i == 59 ? "lattice" : NULL, 4);

		ck_assert_int_eq(btf__add_field(btf, NULL, level, 0, 0), 0);
		ck_assert_int_eq(btf__add_field(btf, NULL, level, 0, 0), 0);
		level = outer;
	}
	aim_at("lattice", NULL);
	ck_assert_int_eq(offset_of("0:0"), -E2BIG);
}

TEST(test_relocations_are_described_as_the_kernel_does)
{
	uint32_t task = id_of(OWN_TASK);
	char cut[8];

	offset_of("0:5:1:1");
	assert_text(
		description(),
		formatted("<byte_off> [%u] struct task___own.ranges[1].last (0:5:1:1 @ offset 52)",
			  task));
	resolve(BPF_CORE_FIELD_EXISTS, OWN_TASK, "1:4:0");
	assert_contains(description(), "struct task___own[1].<anon 4>.stack (1:4:0 @ offset 128)");
	resolve(BPF_CORE_FIELD_SIGNED, "task___straddling", "0:1");
	assert_contains(description(), ".state (0:1 @ offset 0.6)");
	resolve(BPF_CORE_TYPE_SIZE, OWN_TASK, "0");
	assert_text(description(), formatted("<type_size> [%u] struct task___own", task));
	resolve(BPF_CORE_ENUMVAL_VALUE, "colour", "2");
	assert_contains(description(), "enum colour::BLUE = -2");
	co_re_access_describe(&access_read, cut, sizeof(cut));
	assert_text(cut, "<enumva");
}

#define assert_insn(actual, expected)                                                              \
	ck_assert_mem_eq(&(actual), (struct bpf_insn[]){ expected }, sizeof(struct bpf_insn))

TEST(test_immediates_and_offsets_are_patched)
{
	struct bpf_insn add = insn_alu_imm(BPF_ADD, 1, 0), store = insn_store(BPF_W, 1, 0, 2);
	struct bpf_insn wide[] = { insn_wide_load(1, 0, 1), insn_wide_rest(0) };

	aim_at("task", NULL);
	offset_of("0:0");
	ck_assert_int_eq(co_re_apply(&patch, &add, 1, &diag), CO_RE_PATCHED);
	assert_insn(add, insn_alu_imm(BPF_ADD, 1, 20));
	ck_assert_int_eq(co_re_apply(&patch, &store, 1, &diag), CO_RE_PATCHED);
	assert_insn(store, insn_store(BPF_W, 1, 20, 2));

	aim_at("colour___wide", NULL);
	resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "0");
	ck_assert_int_eq(co_re_apply(&patch, wide, 1, &diag), -EINVAL);
	ck_assert_int_eq(co_re_apply(&patch, wide, 2, &diag), CO_RE_PATCHED);
	assert_insn(wide[0], insn_wide_load(1, 0, 0));
	assert_insn(wide[1], insn_wide_rest(5));
}

TEST(test_an_instruction_must_hold_what_the_object_s_btf_says)
{
	struct bpf_insn wrong[] = { insn_mov_imm(1, 4), insn_load(BPF_W, 1, 1, 4), insn_mov(1, 2),
				    insn_exit() };

	aim_at("task", NULL);
	offset_of("0:0");
	for (size_t i = 0; i < ARRAY_SIZE(wrong); i++)
		ck_assert_int_eq(co_re_apply(&patch, &wrong[i], 1, &diag), -EINVAL);
	offset_of("0:6");
	ck_assert_int_eq(co_re_apply(&patch, &wrong[0], 1, &diag), CO_RE_PATCHED);
}

TEST(test_only_unsigned_accesses_are_resized)
{
	struct bpf_insn flags = insn_load(BPF_DW, 1, 2, 8), part = insn_load(BPF_B, 1, 2, 8);
	struct bpf_insn priority = insn_load(BPF_DW, 1, 2, 16),
			running = insn_load(BPF_W, 1, 2, 88);

	aim_at("task", NULL);
	offset_of("0:1");
	ck_assert_int_eq(co_re_apply(&patch, &flags, 1, &diag), CO_RE_PATCHED);
	assert_insn(flags, insn_load(BPF_W, 1, 2, 24));
	ck_assert_int_eq(co_re_apply(&patch, &part, 1, &diag), -EINVAL);

	offset_of("0:2");
	ck_assert_int_eq(co_re_apply(&patch, &priority, 1, &diag), CO_RE_POISONED);
	assert_insn(priority, insn_call_helper(195896080));
	assert_contains(explanation(), "8 bytes in the object and 4 in the kernel");

	offset_of("0:12");
	ck_assert_int_eq(co_re_apply(&patch, &running, 1, &diag), CO_RE_POISONED);
	assert_contains(explanation(), "a bit-field only in the kernel");
}

TEST(test_a_load_cannot_reach_beyond_its_16_bit_offset)
{
	struct bpf_insn load = insn_load(BPF_W, 1, 2, 0);

	aim_at("task___far", NULL);
	ck_assert_int_eq(offset_of("0:0"), 40000);
	ck_assert_int_eq(co_re_apply(&patch, &load, 1, &diag), -ERANGE);
}

TEST(test_both_halves_of_a_wide_load_are_poisoned)
{
	struct bpf_insn wide[] = { insn_wide_load(1, 0, 3), insn_wide_rest(0) };

	aim_at("colour", NULL);
	resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "2");
	ck_assert_int_eq(co_re_apply(&patch, wide, 2, &diag), CO_RE_POISONED);
	assert_insn(wide[0], insn_call_helper(195896080));
	assert_insn(wide[1], insn_call_helper(195896080));
}

TEST(test_an_unsuitable_instruction_is_refused_even_where_it_would_be_poisoned)
{
	struct bpf_insn half = insn_wide_load(1, 0, 3), leave = insn_exit(), copy = insn_mov(1, 2);

	aim_at("colour", NULL);
	resolve(BPF_CORE_ENUMVAL_VALUE, "colour___own", "2");
	ck_assert_int_eq(co_re_apply(&patch, &half, 1, &diag), -EINVAL);
	ck_assert_int_eq(co_re_apply(&patch, &leave, 1, &diag), -EINVAL);
	ck_assert_int_eq(co_re_apply(&patch, &copy, 1, &diag), -EINVAL);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* What must hold for any BTF, tried on seeded random programs, and with each allocation failing. */
#include "base/hash.h"
#include "btf/adapt.h"
#include "btf/ext.h"
#include "btf/kinds.h"
#include "btf/open.h"
#include "listing.h"

enum { SEEDS = 150, STRUCTS = 8, UNITS = 4, UNFOLDED_DEPTH = 7 };

static uint32_t draw(uint64_t *state, uint32_t limit)
{
	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (uint32_t)(*state >> 33) % limit;
}

/* Adds a type made of one of the IDs from `first` on, and returns it. */
static int add_derived(struct btf *btf, uint64_t *state, int first, int kind)
{
	int target = first + (int)draw(state, STRUCTS + 1), id;

	switch (kind) {
	case 0:
		return btf__add_array(btf, first, target, 1 + draw(state, 2));
	case 1:
		return btf__add_typedef(btf, "alias", target);
	case 2:
		return btf__add_type_tag(btf, "user", target);
	case 3:
		id = btf__add_enum64(btf, "wide", 8, false);
		btf__add_enum64_value(btf, "big", 1ULL << (30 + draw(state, 3)));
		return id;
	default:
		id = btf__add_func_proto(btf, first);
		btf__add_func_param(btf, "p", target);
		return id;
	}
}

/*
 * One unit of the program that `seed` stands for: structs that lead to one another, of which those
 * in the mask are only declared, and a variable for each, which deduplication never merges.
 */
static void add_unit(struct btf *btf, uint64_t seed, uint32_t declared)
{
	int first = add_int(btf), structs = first + STRUCTS + 6;
	uint64_t state = seed;

	for (int i = 0; i < STRUCTS; i++)
		btf__add_ptr(btf, structs + i);
	for (int kind = 0; kind < 5; kind++)
		add_derived(btf, &state, first, kind);
	for (int i = 0; i < STRUCTS; i++) {
		char name[] = { 's', (char)('0' + i), '\0' };

		state = seed * STRUCTS + i;
		if (declared >> i & 1) {
			btf__add_fwd(btf, name, BTF_FWD_STRUCT);
			continue;
		}
		btf__add_struct(btf, name, 32);
		for (uint32_t member = draw(&state, 3); member < 3; member++)
			btf__add_field(btf, "m", first + (int)draw(&state, STRUCTS + 6),
				       member * 64, 0);
	}
	for (int i = 0; i < STRUCTS; i++)
		btf__add_var(btf, "v", BTF_VAR_STATIC, structs + i);
}

/* Units of a few different programs, whose structs share names but not always members. */
static struct btf *mixed_units(uint64_t seed)
{
	struct btf *btf = empty_btf(NULL);
	uint64_t state = seed;

	for (int unit = 0; unit < UNITS; unit++)
		add_unit(btf, seed + draw(&state, 2), 0);
	return btf;
}

/* A hash of a type as a tree, cut off at some depth, in which IDs and offsets play no part. */
static uint32_t unfold(const struct btf *btf, uint32_t id, int depth)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	uint32_t size = btf_record_size(type), copy[32] = {};
	struct btf_type *record = memcpy(copy, type, size);

	if (!id || !depth)
		return 0;
	btf_for_each_string(field, record)
		*field = hash_string(btf_name(btf, *field));
	btf_for_each_id(field, record)
		*field = unfold(btf, *field, depth - 1);
	return hash_bytes(record, size);
}

static const char *meanings(const struct btf *btf)
{
	const char *text = "";

	for (uint32_t id = 1; id < btf__type_cnt(btf); id++) {
		if (btf_is_var(btf__type_by_id(btf, id)))
			text = formatted("%s %x", text, unfold(btf, id, UNFOLDED_DEPTH));
	}
	return text;
}

TEST(test_btf_survives_a_round_trip_in_both_byte_orders)
{
	for (int seed = 0; seed < SEEDS; seed++) {
		struct btf *btf = mixed_units(seed), *copy = btf;

		for (int order = BTF_LITTLE_ENDIAN; order <= BTF_BIG_ENDIAN; order++) {
			uint32_t size;

			ck_assert_int_eq(btf__set_endianness(copy, order), 0);
			ck_assert_uint_eq(*(uint8_t *)raw_copy(copy, &size), order ? 0xeb : 0x9f);
			copy = reparsed(copy);
			ck_assert_int_eq(btf__endianness(copy), order);
		}
		btf__set_endianness(btf, BTF_BIG_ENDIAN);
		assert_same_bytes(copy, btf);
	}
}

TEST(test_deduplication_keeps_meanings_and_is_idempotent)
{
	for (int seed = 0; seed < SEEDS; seed++) {
		struct btf *btf = mixed_units(seed), *again;
		const char *before = meanings(btf);

		ck_assert_int_eq(btf__dedup(btf, NULL), 0);
		assert_text(meanings(btf), before);
		ck_assert_uint_le(btf__type_cnt(btf), UNITS * STRUCTS + 2 * (2 * STRUCTS + 6));
		again = reparsed(btf);
		ck_assert_int_eq(btf__dedup(again, NULL), 0);
		assert_same_bytes(again, btf);
	}
}

TEST(test_units_that_declare_come_out_like_units_that_define)
{
	for (int seed = 0; seed < SEEDS; seed++) {
		struct btf *partial = empty_btf(NULL), *whole = empty_btf(NULL);
		uint64_t state = seed;

		for (int unit = 0; unit < UNITS; unit++) {
			add_unit(partial, seed,
				 unit == seed % UNITS ? 0 : draw(&state, 1 << STRUCTS));
			add_unit(whole, seed, 0);
		}
		ck_assert_int_eq(btf__dedup(partial, NULL), 0);
		ck_assert_int_eq(btf__dedup(whole, NULL), 0);
		assert_text(meanings(partial), meanings(whole));
		ck_assert_uint_eq(btf__type_cnt(partial), btf__type_cnt(whole));
	}
}

struct inputs {
	struct btf *units, *expected;
	const char *object;
};

/* Deduplicates, and after a failure again: the handle must have lost nothing. */
static int merge_units(void *context)
{
	const struct inputs *inputs = context;
	auto_btf struct btf *btf = btf__new_empty();
	int err;

	if (!btf || btf__add_btf(btf, inputs->units) < 0)
		return -errno;
	err = btf__dedup(btf, NULL);
	if (err)
		ck_assert_int_eq(btf__dedup(btf, NULL), 0);
	assert_text(listing(btf), listing(inputs->expected));
	return err;
}

static int rework_object(void *context)
{
	const struct inputs *inputs = context;
	auto_btf_ext struct btf_ext *ext = NULL;
	auto_btf struct btf *btf = btf__parse(inputs->object, &ext);
	auto_btf struct btf *copy = NULL;
	LIBBPF_OPTS(btf_dedup_opts, options, .btf_ext = ext);
	uint32_t size;
	DIAG(diag);

	if (!btf || btf__dedup(btf, &options) ||
	    btf__permute(btf, (uint32_t[]){ 0, 2, 1, 3, 4, 5, 6 }, 7, NULL) ||
	    btf__add_enum64(btf, "a<b>", 8, false) < 0 || !btf__raw_data(btf, &size) ||
	    !btf_ext__raw_data(ext, &size))
		return -errno;
	return btf_clone(btf, &copy, &diag) ?: btf_downgrade(copy, BTF_HAS_ENUM64, &diag) ?: btf_mend_names(copy, &diag);
}

static int move_module(void *context)
{
	const struct inputs *inputs = context;
	auto_btf struct btf *module = btf__new_empty_split(inputs->expected);
	auto_btf struct btf *base = NULL;
	auto_btf struct btf *split = NULL;

	if (!module || btf__add_typedef(module, "handle", 2) < 0 ||
	    btf__distill_base(module, &base, &split))
		return -errno;
	return btf__relocate(split, inputs->expected);
}

TEST(test_any_allocation_may_fail)
{
	struct inputs inputs = { .units = empty_btf(NULL), .object = fixture("btf/records.big") };

	for (uint32_t unit = 0; unit < UNITS; unit++)
		add_unit(inputs.units, 1, 0x11 << unit | 0x80);
	inputs.expected = reparsed(inputs.units);
	ck_assert_int_eq(btf__dedup(inputs.expected, NULL), 0);

	ck_assert_int_gt(sweep_allocations(merge_units, &inputs), 10);
	ck_assert_int_gt(sweep_allocations(rework_object, &inputs), 10);
	ck_assert_int_gt(sweep_allocations(move_module, &inputs), 10);
}

static int read_kernel(void *unused maybe_unused)
{
	auto_btf struct btf *btf = btf__load_vmlinux_btf();

	return btf ? 0 : -errno;
}

TEST(test_a_shortage_is_not_taken_for_a_kernel_without_btf)
{
	uint32_t size;
	const void *data = raw_copy(mixed_units(0), &size);

	redirect_path("/sys/kernel/btf/vmlinux", temp_file("vmlinux", data, size));
	ck_assert_int_eq(sweep_calls("open", EMFILE, read_kernel, NULL), 1);
	ck_assert_int_eq(sweep_allocations(read_kernel, NULL), 2);
	ck_assert_int_ge(sweep_calls(NULL, ENOMEM, read_kernel, NULL), 2);
}

struct file_of_types {
	const char *path, *expected;
};

static int read_file(void *context)
{
	const struct file_of_types *file = context;
	auto_btf struct btf *btf = btf__parse(file->path, NULL);
	int err = btf ? 0 : -errno;

	ck_assert_int_eq(logged_warning_count(), err != 0);
	if (btf)
		assert_text(listing(btf), file->expected);
	return err;
}

TEST(test_any_call_may_fail_while_a_file_is_read)
{
	uint32_t size;
	const void *data = raw_copy(mixed_units(0), &size);
	const char *paths[] = { temp_file("raw", data, size), fixture("btf/records") };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		auto_btf struct btf *btf = btf__parse(paths[i], NULL);
		struct file_of_types file = { paths[i], listing(btf) };

		ck_assert_int_ge(sweep_calls(NULL, ENOMEM, read_file, &file), 3);
		ck_assert_int_eq(sweep_calls("open", EMFILE, read_file, &file), 1);
	}
}

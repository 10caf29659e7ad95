/* SPDX-License-Identifier: BSD-2-Clause */
/* Arenas, vectors, tables, cursors and options structs. */
#include "base/arena.h"
#include "base/bytes.h"
#include "base/cursor.h"
#include "base/hash.h"
#include "base/options.h"
#include "harness/test.h"

TEST(test_an_arena_gives_zeroed_aligned_pieces_that_stay_put)
{
	scoped(arena_free) struct arena arena = {};
	char *first = arena_printf(&arena, "%s-%d", "first", 1);

	for (size_t size = 0; size < 20000; size += 333) {
		char *piece = arena_alloc(&arena, size, 1);

		ck_assert_ptr_nonnull(piece);
		ck_assert_uint_eq((uintptr_t)piece % 8, 0);
		ck_assert(all_zero(piece, size));
		memset(piece, 0xff, size);
	}
	assert_text(first, "first-1");
	assert_text(arena_copy(&arena, "abcdef", 3), "abc");
	ck_assert_ptr_null(arena_alloc(&arena, SIZE_MAX / 2, 4));
}

TEST(test_a_vector_that_cannot_grow_keeps_its_items)
{
	auto_vector VECTOR(int) numbers = {};
	int sum = 0;

	for (int i = 1; i <= 100; i++)
		ck_assert_int_eq(vector_push(&numbers, i), 0);
	ck_assert_int_eq(vector_reserve(&numbers, SIZE_MAX - 5), -ENOMEM);
	fail_nth_allocation(1);
	ck_assert_ptr_null(vector_extend(&numbers, 1000));
	vector_for_each(number, &numbers)
		sum += *number;
	ck_assert_int_eq(sum, 5050);
	ck_assert_uint_eq(PARTITION_POINT(i, numbers.count, numbers.items[i] < 42), 41);
	ck_assert_uint_eq(PARTITION_POINT(i, numbers.count, numbers.items[i] < 999), 100);
}

TEST(test_a_name_table_finds_each_name_and_keeps_the_first_value)
{
	scoped(name_table_free) struct name_table table = {};

	ck_assert_ptr_null(name_table_find(&table, "absent"));
	for (uint32_t i = 0; i < 3000; i++)
		ck_assert_int_eq(name_table_add(&table, formatted("n%u", i % 2000), i), 0);
	for (uint32_t i = 0; i < 2000; i++)
		ck_assert_uint_eq(*name_table_find(&table, formatted("n%u", i)), i);
	ck_assert_uint_eq(*name_table_find_n(&table, "n1234", 3), 12);
	ck_assert_ptr_null(name_table_find(&table, "n2000"));
}

TEST(test_values_may_share_a_hash)
{
	scoped(hash_table_free) struct hash_table table = {};
	uint32_t sum = 0;

	for (uint32_t value = 0; value < 100; value++)
		ck_assert_int_eq(hash_table_add(&table, value % 2, value), 0);
	hash_table_for_each(match, &table, 1)
		sum += match.value;
	ck_assert_uint_eq(sum, 2500);
}

TEST(test_a_cursor_yields_zeros_once_it_has_overrun)
{
	static const uint8_t bytes[] = { 1, 2, 3, 4, 'h', 'i', 0, 9, 9 };
	struct cursor cursor = cursor_over(bytes, sizeof(bytes), !HOST_IS_BIG_ENDIAN);

	ck_assert_uint_eq(cursor_u32(&cursor), 0x01020304);
	assert_text(cursor_string(&cursor), "hi");
	ck_assert(!cursor.overrun);
	ck_assert_uint_eq(cursor_u32(&cursor), 0);
	ck_assert_uint_eq(cursor_u8(&cursor), 0);
	ck_assert(cursor.overrun);
	ck_assert(!range_within(2, UINT64_MAX, 9));
}

struct sample_opts {
	size_t sz;
	uint32_t first, second;
	uint8_t last;
};

TEST(test_options_of_an_older_release_leave_later_fields_alone)
{
	struct sample_opts given = { offsetof(struct sample_opts, second), 1, 2, 3 }, local;
	struct sample_opts *callers = &given;
	DIAG(diag);

	ck_assert_int_eq(options_read(&local, &given, last, &diag), 0);
	ck_assert_uint_eq(local.first, 1);
	ck_assert_uint_eq(local.second, 0);
	options_write(callers, first, 7);
	options_write(callers, second, 8);
	ck_assert_uint_eq(given.first, 7);
	ck_assert_uint_eq(given.second, 2);
}

TEST(test_options_are_refused_for_a_set_byte_after_the_last_field)
{
	union {
		struct sample_opts opts;
		uint8_t bytes[64];
	} given;
	struct sample_opts local;
	DIAG(diag);

	memset(&given, 0, sizeof(given));
	ck_assert_int_eq(options_read(&local, &given.opts, last, &diag), -EINVAL);
	given.opts.sz = sizeof(given);
	ck_assert_int_eq(options_read(&local, &given.opts, last, &diag), 0);
	given.bytes[FIELD_END(struct sample_opts, last)] = 1;
	ck_assert_int_eq(options_read(&local, &given.opts, last, &diag), -EINVAL);
}

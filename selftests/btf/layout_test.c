/* SPDX-License-Identifier: BSD-2-Clause */
/* The layout section, and the records of unknown kinds that it lets a reader pass over. */
#include "btf/adapt.h"
#include "btf/open.h"
#include "listing.h"

enum { LATER_KIND = 40 };

static struct btf *with_layout(void)
{
	LIBBPF_OPTS(btf_new_opts, options, .add_layout = true);

	return kept(btf__new_empty_opts(&options));
}

static const struct btf_header *header_of(const struct btf *btf)
{
	return raw_copy(btf, &(uint32_t){ 0 });
}

/* Raw BTF of an int, a type "later" of LATER_KIND with two 8-byte items, and a typedef "after". */
static void *with_later_kind(struct btf *base, struct btf_layout entry, uint32_t *size)
{
	struct btf *btf = empty_btf(base);
	int id;

	add_int(btf);
	id = btf__add_enum(btf, "later", 4);
	btf__add_enum_value(btf, "a", 1);
	btf__add_enum_value(btf, "b", 2);
	btf__add_typedef(btf, "after", 1);
	((struct btf_type *)btf__type_by_id(btf, id))->info = LATER_KIND << 24 | 2;
	if (!base) {
		ck_assert_ptr_nonnull(vector_extend(&btf->layout, LATER_KIND + 1));
		btf->layout.items[LATER_KIND] = entry;
	}
	return raw_copy(btf, size);
}

static struct btf *parsed_with_later_kind(struct btf *base)
{
	uint32_t size;
	void *data = with_later_kind(base, (struct btf_layout){ .elem_sz = 8 }, &size);

	return kept(btf__new_split(data, size, base));
}

TEST(test_a_new_layout_sizes_every_kind_and_survives_changes)
{
	struct btf *btf = with_layout();
	const struct btf_header *header;
	const struct btf_layout *layout;
	const char *sizes = "";

	add_int(btf);
	add_int(btf);
	ck_assert_int_eq(btf__dedup(btf, NULL), 0);
	header = header_of(reparsed(btf));
	ck_assert_uint_eq(header->layout_off, 16);
	ck_assert_uint_eq(header->layout_len, 20 * sizeof(*layout));
	ck_assert_uint_eq(header->str_off, 16 + header->layout_len);
	layout = (const void *)((const char *)(header + 1) + header->layout_off);
	for (int kind = 0; kind < 20; kind++)
		if (layout[kind].info_sz || layout[kind].elem_sz)
			sizes = formatted("%s %d:%d+%dn", sizes, kind, layout[kind].info_sz,
					  layout[kind].elem_sz);
	assert_text(
		sizes,
		" 1:4+0n 3:12+0n 4:0+12n 5:0+12n 6:0+8n 13:0+8n 14:4+0n 15:0+12n 17:4+0n 19:0+12n");
	ck_assert_uint_eq(header_of(empty_btf(NULL))->layout_len, 0);
}

TEST(test_the_flags_of_a_layout_follow_the_byte_order)
{
	struct btf *btf = with_layout();

	btf->layout.items[0].flags = 0x102;
	btf__set_endianness(btf, BTF_BIG_ENDIAN);
	ck_assert_mem_eq(header_of(btf) + 1, "\0\0\1\2", 4);
	ck_assert_uint_eq(reparsed(btf)->layout.items[0].flags, 0x102);
}

TEST(test_an_unknown_kind_is_found_and_passed_over)
{
	struct btf *base = parsed_with_later_kind(NULL), *split = parsed_with_later_kind(base);

	ck_assert_int_eq(btf__find_by_name(base, "later"), 2);
	ck_assert_int_eq(btf__find_by_name_kind(split, "later", LATER_KIND), 2);
	assert_fails(btf__find_by_name_kind(split, "later", LATER_KIND + 1), ENOENT);
	ck_assert_int_eq(btf__find_by_name_kind_own(split, "later", LATER_KIND), 5);
	ck_assert_int_eq(btf__find_by_name_kind(split, "after", BTF_KIND_TYPEDEF), 3);
	ck_assert_int_eq(btf__find_by_name_kind_own(split, "after", BTF_KIND_TYPEDEF), 6);
	assert_fails(btf__find_by_name_kind_own(empty_btf(base), "after", BTF_KIND_TYPEDEF),
		     ENOENT);
	ck_assert_int_eq(btf__add_ptr(base, 3), 4);
	ck_assert_uint_eq(btf__type_cnt(reparsed(base)), 5);
}

TEST(test_an_unknown_kind_cannot_be_copied_moved_or_swapped)
{
	struct btf *btf = parsed_with_later_kind(NULL);
	uint32_t size;

	assert_fails(btf__add_type(empty_btf(NULL), btf, btf__type_by_id(btf, 2)), EINVAL);
	assert_fails(btf__add_btf(empty_btf(NULL), btf), EINVAL);
	assert_fails(btf__dedup(btf, NULL), EINVAL);
	assert_fails(btf__dedup(empty_btf(btf), NULL), EINVAL);
	assert_fails(btf__permute(btf, (__u32[]){ 0, 3, 2, 1 }, 4, NULL), EINVAL);
	btf__set_endianness(btf, !btf__endianness(btf));
	clear_log();
	assert_fails_null(btf__raw_data(btf, &size), EINVAL);
	assert_warning("type 2 is of kind 40");
}

TEST(test_an_unknown_kind_needs_a_sound_entry)
{
	uint32_t size;
	void *data =
		with_later_kind(NULL, (struct btf_layout){ .info_sz = 2, .elem_sz = 7 }, &size);
	struct btf *base = with_layout();

	assert_fails_null(btf__new(data, size), EINVAL);
	assert_warning("kind 40, which is unknown");
	data = with_later_kind(NULL, (struct btf_layout){ .elem_sz = 200 }, &size);
	assert_fails_null(btf__new(data, size), EINVAL);
	assert_warning("type 2 is cut short");
	data = with_later_kind(base, (struct btf_layout){}, &size);
	assert_fails_null(btf__new_split(data, size, base), EINVAL);
	assert_warning("kind 40, which is unknown");
}

KERNEL_TEST(test_a_kernel_takes_the_layout_or_else_the_copy_without_it)
{
	struct btf *btf = with_layout(), *copy;
	DIAG(diag);

	add_int(btf);
	ck_assert_uint_eq(btf_features_used(btf), BTF_HAS_LAYOUT);
	ck_assert_int_eq(btf_clone(btf, &copy, &diag), 0);
	ck_assert_int_eq(btf_downgrade(kept(copy), BTF_HAS_LAYOUT, &diag), 0);
	ck_assert(!header_of(copy)->layout_off && !header_of(copy)->layout_len);
	ck_assert_int_eq(btf__load_into_kernel(copy), 0);
	ck_assert_int_eq(btf__load_into_kernel(btf) == 0, kernel_at_least(7, 1));
}

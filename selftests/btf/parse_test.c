/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading BTF and .BTF.ext from memory and from files, whole and damaged. */
#include "btf/ext.h"
#include "btf/open.h"
#include "listing.h"

#define SAMPLE "1 int int 4\n2 struct box 8 {m:1}\n3 func_proto ->0\n4 func f ->3 linkage 0\n"

/* Words of the raw sample. */
enum {
	HEADER_LENGTH = 1,
	TYPE_OFFSET,
	TYPE_LENGTH,
	STRING_OFFSET,
	STRING_LENGTH,
	LAYOUT_OFFSET,
	LAYOUT_LENGTH,
	INT_NAME,
	INT_INFO,
	BOX_INFO = 13,
	MEMBER_TYPE = 16,
	FUNCTION_TYPE = 23
};

static struct btf *sample(void)
{
	struct btf *btf = empty_btf(NULL);

	add_wrapper(btf, "box", add_int(btf));
	btf__add_func(btf, "f", BTF_FUNC_STATIC, btf__add_func_proto(btf, 0));
	return btf;
}

static const char *raw_file(const char *name, const struct btf *btf)
{
	uint32_t size;
	const void *data = raw_copy(btf, &size);

	return temp_file(name, data, size);
}

TEST(test_each_kind_of_damage_is_named)
{
	static const struct {
		uint32_t word, value;
		const char *reason;
	} damages[] = {
		{ 0, 0, "magic number" },
		{ HEADER_LENGTH, 8, "header claims 8" },
		{ HEADER_LENGTH, 4096, "header claims 4096" },
		{ TYPE_OFFSET, UINT32_MAX, "do not end before its strings" },
		{ TYPE_LENGTH, 60, "type 4 is cut short" },
		{ STRING_LENGTH, 4096, "cut short" },
		{ STRING_LENGTH, 3, "last string has no end" },
		{ STRING_LENGTH, 0, "needs its base" },
		{ LAYOUT_LENGTH, 2, "layout is not aligned" },
		{ LAYOUT_LENGTH, 4, "layout does not lie between" },
		{ INT_NAME, 13, "type 1 has a name at 13" },
		{ INT_INFO, 20 << 24, "kind 20" },
		{ BOX_INFO, BTF_KIND_STRUCT << 24 | 0xffff, "type 2 is cut short" },
		{ MEMBER_TYPE, 5, "type 2 refers to type 5" },
		{ FUNCTION_TYPE, 1, "function 'f' is not a prototype" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(damages); i++) {
		uint32_t size, *words = raw_copy(sample(), &size);

		words[damages[i].word] = damages[i].value;
		assert_fails_null(btf__new(words, size), EINVAL);
		assert_warning(damages[i].reason);
	}
}

TEST(test_btf_that_is_cut_anywhere_is_refused)
{
	uint32_t size;
	const void *data = raw_copy(sample(), &size);

	while (size--)
		assert_fails_null(btf__new(data, size), EINVAL);
}

TEST(test_input_is_copied_and_need_not_be_aligned)
{
	uint32_t size;
	const void *data = raw_copy(sample(), &size);
	char *odd = (char *)keep_until_end(malloc(size + 1)) + 1;
	struct btf *btf = kept(btf__new(memcpy(odd, data, size), size));

	memset(odd, 0, size);
	assert_listing(btf, SAMPLE);
	assert_fails_null(btf__type_by_id(btf, 5), EINVAL);
	assert_fails_null(btf__name_by_offset(btf, 13), EINVAL);
	ck_assert_uint_eq(btf__type_by_id(btf, 0)->info, 0);
}

/* The sample with a header of `length` bytes, whose last word is `last` if that is not 0. */
static struct btf *with_header(uint32_t length, uint32_t last, enum btf_endianness order)
{
	struct btf *btf = sample();
	bool swapped = order != btf__endianness(btf);
	uint32_t size, *old, *words;

	btf__set_endianness(btf, order);
	old = raw_copy(btf, &size);
	words = keep_until_end(calloc(size, 2));
	memcpy(words, old, 24);
	memcpy(words + length / 4, old + 8, size - 32);
	words[HEADER_LENGTH] = swapped ? __builtin_bswap32(length) : length;
	if (last)
		words[length / 4 - 1] = last;
	return kept(btf__new(words, size - 32 + length));
}

TEST(test_a_header_keeps_its_length_in_either_byte_order)
{
	for (uint32_t length = 24; length <= 40; length += 4) {
		for (int order = BTF_LITTLE_ENDIAN; order <= BTF_BIG_ENDIAN; order++) {
			struct btf *btf = with_header(length, 0, order);

			btf__add_ptr(btf, 1);
			assert_listing(reparsed(btf), SAMPLE "5 ptr ->1\n");
			ck_assert_uint_eq(reparsed(btf)->header_size, length);
		}
	}
}

TEST(test_btf_with_a_header_of_a_later_format_can_only_be_read)
{
	struct btf *btf = with_header(40, 1, btf__endianness(sample()));

	ck_assert_int_eq(btf__find_by_name(btf, "box"), 2);
	assert_fails(btf__find_str(btf, "box"), EOPNOTSUPP);
	assert_fails(btf__add_str(btf, "box"), EOPNOTSUPP);
	assert_fails(btf__add_ptr(btf, 1), EOPNOTSUPP);
	assert_fails(btf__add_btf(btf, sample()), EOPNOTSUPP);
	assert_fails(btf__dedup(btf, NULL), EOPNOTSUPP);
	assert_listing(btf, SAMPLE);
}

TEST(test_raw_data_shows_a_change_in_place)
{
	struct btf *btf = reparsed(sample());

	((struct btf_type *)btf__type_by_id(btf, 2))->size = 16;
	assert_contains(listing(reparsed(btf)), "struct box 16");
}

TEST(test_split_btf_continues_its_base)
{
	struct btf *base = sample(), *split = empty_btf(base), *read;

	assert_listing(reparsed(split), "");
	add_wrapper(split, "outer", 2);
	read = kept(btf__parse_raw_split(raw_file("split", split), base));
	ck_assert_ptr_eq(btf__base_btf(read), base);
	ck_assert_uint_eq(btf__type_cnt(read), 6);
	assert_listing(read, "5 struct outer 8 {m:2}\n");
	assert_text(strings_of(read), "outer|");
	assert_fails_null(btf__parse(temp_path("split"), NULL), EINVAL);
	assert_warning("split BTF", "needs its base");
}

TEST(test_a_wrong_file_gives_its_own_code)
{
	const char *raw = raw_file("raw", sample()), *object = fixture("btf/records");

	assert_listing(kept(btf__parse(raw, NULL)), SAMPLE);
	assert_fails_null(btf__parse(temp_path("absent"), NULL), ENOENT);
	assert_fails_null(btf__parse_raw(object), EPROTO);
	assert_no_warning();
	assert_fails_null(btf__parse_elf(raw, NULL), LIBBPF_ERRNO__FORMAT);
	assert_warning(raw);
	assert_fails_null(btf__parse(temp_text("empty", ""), NULL), EIO);
	assert_warning("empty");
	assert_fails_null(btf__parse(temp_folder(), NULL), EIO);
	assert_warning("directory");
	assert_fails_null(btf__parse(fixture("btf/records.bare"), NULL), ENODATA);
	assert_warning("no .BTF section", "-g");
}

TEST(test_an_object_can_come_through_a_pipe)
{
	size_t size;
	const char *object = contents_of(fixture("btf/records"), &size);
	int ends[2];

	ck_assert_int_eq(pipe(ends), 0);
	ck_assert_int_eq(write(ends[1], object, size), size);
	close(ends[1]);
	assert_same_bytes(kept(btf__parse(formatted("/dev/fd/%d", ends[0]), NULL)),
			  kept(btf__parse_elf(fixture("btf/records"), NULL)));
}

TEST(test_freeing_closes_the_descriptor)
{
	int descriptors = open_descriptors();
	struct btf *btf = btf__new_empty();

	ck_assert_int_eq(btf__fd(btf), -1);
	btf__set_fd(btf, dup(0));
	btf__free(btf);
	btf__free((struct btf *)-EINVAL);
	assert_descriptors(descriptors);
}

static void assert_records(const char *name, enum btf_endianness order)
{
	auto_btf_ext struct btf_ext *ext = NULL;
	struct btf *btf = kept(btf__parse(fixture(name), &ext));
	const struct btf_ext_table *functions = &ext->tables[BTF_EXT_FUNCTIONS];
	const struct btf_ext_table *relocations = &ext->tables[BTF_EXT_CO_RE];
	const struct bpf_func_info *function = functions->items[1].records;
	const struct bpf_core_relo *relocation = relocations->items[1].records;

	ck_assert_int_eq(btf__endianness(btf), order);
	ck_assert_int_eq(btf_ext__endianness(ext), order);
	ck_assert_uint_eq(btf__pointer_size(btf), 8);
	ck_assert_uint_eq(functions->count, 2);
	assert_text(btf_name(btf, functions->items[1].section_name), "second");
	assert_text(btf_name_of(btf, function->type_id), "read_mark");
	assert_text(btf_name_of(btf, relocation->type_id), "packet");
	assert_text(btf_name(btf, relocation->access_str_off), "0:1");
}

TEST(test_records_are_in_host_order_whatever_the_file)
{
	assert_records("btf/records", HOST_IS_BIG_ENDIAN ? BTF_BIG_ENDIAN : BTF_LITTLE_ENDIAN);
	assert_records("btf/records.big", BTF_BIG_ENDIAN);
}

static uint32_t *raw_records(uint32_t *size)
{
	auto_btf_ext struct btf_ext *ext = NULL;
	const void *data;

	kept(btf__parse(fixture("btf/records"), &ext));
	btf_ext__set_endianness(ext, HOST_IS_BIG_ENDIAN ? BTF_BIG_ENDIAN : BTF_LITTLE_ENDIAN);
	data = btf_ext__raw_data(ext, size);
	return memcpy(keep_until_end(malloc(*size)), data, *size);
}

TEST(test_records_survive_the_other_order_and_rebuilding)
{
	uint32_t size, new_size, *words = raw_records(&size);
	auto_btf_ext struct btf_ext *ext = btf_ext__new((void *)words, size);
	auto_btf_ext struct btf_ext *swapped = NULL;
	auto_btf_ext struct btf_ext *rebuilt = NULL;
	const uint32_t *data;
	DIAG(diag);

	assert_fails(btf_ext__set_endianness(ext, 2), EINVAL);
	ck_assert_int_eq(btf_ext__set_endianness(ext, !btf_ext__endianness(ext)), 0);
	data = btf_ext__raw_data(ext, &new_size);
	ck_assert_uint_eq(data[HEADER_LENGTH], __builtin_bswap32(32));
	swapped = btf_ext__new((const void *)data, new_size);
	ck_assert_int_eq(btf_ext_from_tables(swapped->tables, &rebuilt, &diag), 0);
	data = btf_ext__raw_data(rebuilt, &new_size);
	ck_assert_uint_eq(new_size, size);
	ck_assert_int_eq(memcmp(data, words, size), 0);
}

TEST(test_damaged_records_are_refused)
{
	static const struct {
		uint32_t word, value;
		const char *reason;
	} damages[] = {
		{ 0, 0, "magic number" },
		{ HEADER_LENGTH, 12, "header claims 12" },
		{ 2, 2, "function records are out of bounds or not aligned" },
		{ 3, UINT32_MAX, "function records are out of bounds" },
		{ 4, 0, "line records overlap" },
		{ 8, 4, "function record cannot have 4 bytes" },
		{ 10, 0, "function records are missing" },
		{ 10, UINT32_MAX, "cut short" },
	};
	uint32_t size, *words;

	for (size_t i = 0; i < ARRAY_SIZE(damages); i++) {
		words = raw_records(&size);
		words[damages[i].word] = damages[i].value;
		assert_fails_null(btf_ext__new((void *)words, size), EINVAL);
		assert_warning(damages[i].reason);
	}
	words = raw_records(&size);
	for (uint32_t cut = 0; cut < size; cut++)
		assert_fails_null(btf_ext__new((void *)words, cut), EINVAL);
	((uint8_t *)words)[2] = 2;
	assert_fails_null(btf_ext__new((void *)words, size), EOPNOTSUPP);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Source lines by instruction and by address. */
#include <bpf/libbpf.h>

#include "base/compiler.h"
#include "harness/test.h"

/* Two functions, the second at a lower address. `line_col` numbers the records. */
static const struct bpf_line_info records[] = {
	{ .insn_off = 0, .line_col = 1 }, { .insn_off = 2, .line_col = 2 },
	{ .insn_off = 5, .line_col = 3 }, { .insn_off = 8, .line_col = 4 },
	{ .insn_off = 9, .line_col = 5 },
};
static __u64 addresses[] = { 0x2000, 0x2010, 0x2020, 0x1000, 0x1008 };
static const __u64 starts[] = { 0x2000, 0x1000 };
static const __u32 lengths[] = { 0x30, 0x10 };

static struct bpf_prog_info described(void)
{
	return (struct bpf_prog_info){
		.line_info = pointer_to_u64(records),
		.nr_line_info = ARRAY_SIZE(records),
		.line_info_rec_size = sizeof(records[0]),
		.jited_line_info = pointer_to_u64(addresses),
		.nr_jited_line_info = ARRAY_SIZE(addresses),
		.jited_line_info_rec_size = sizeof(addresses[0]),
		.jited_ksyms = pointer_to_u64(starts),
		.nr_jited_ksyms = 2,
		.jited_func_lens = pointer_to_u64(lengths),
		.nr_jited_func_lens = 2,
	};
}

TEST(test_a_place_belongs_to_the_last_record_before_it)
{
	struct bpf_prog_info info = described();
	struct bpf_prog_linfo *lines = bpf_prog_linfo__new(&info);

	ck_assert_uint_eq(bpf_prog_linfo__lfind(lines, 0, 0)->line_col, 1);
	ck_assert_uint_eq(bpf_prog_linfo__lfind(lines, 4, 0)->line_col, 2);
	ck_assert_uint_eq(bpf_prog_linfo__lfind(lines, 99, 2)->line_col, 5);
	assert_fails_null(bpf_prog_linfo__lfind(lines, 4, 2), ENOENT);
	assert_fails_null(bpf_prog_linfo__lfind(lines, 99, 5), ENOENT);

	ck_assert_uint_eq(bpf_prog_linfo__lfind_addr_func(lines, 0x201f, 0, 0)->line_col, 2);
	ck_assert_uint_eq(bpf_prog_linfo__lfind_addr_func(lines, 0x1008, 1, 1)->line_col, 5);
	assert_fails_null(bpf_prog_linfo__lfind_addr_func(lines, 0x1008, 0, 0), ENOENT);
	assert_fails_null(bpf_prog_linfo__lfind_addr_func(lines, 0x1008, 1, UINT32_MAX), ENOENT);
	assert_fails_null(bpf_prog_linfo__lfind_addr_func(lines, 0x1008, 2, 0), ENOENT);
	bpf_prog_linfo__free(lines);
}

TEST(test_lines_need_no_addresses)
{
	struct bpf_prog_info info = described();
	struct bpf_prog_linfo *lines;

	info.jited_line_info = 0;
	lines = bpf_prog_linfo__new(&info);
	ck_assert_uint_eq(bpf_prog_linfo__lfind(lines, 8, 0)->line_col, 4);
	assert_fails_null(bpf_prog_linfo__lfind_addr_func(lines, 0x2000, 0, 0), ENOENT);
	bpf_prog_linfo__free(lines);
	bpf_prog_linfo__free(NULL);
}

TEST(test_inconsistent_line_information_is_refused)
{
	struct bpf_prog_info info = described();

	addresses[2] = 0x2030;
	assert_fails_null(bpf_prog_linfo__new(&info), EINVAL);
	addresses[2] = 0x2010;
	assert_fails_null(bpf_prog_linfo__new(&info), EINVAL);
	info.nr_line_info = 0;
	assert_fails_null(bpf_prog_linfo__new(&info), EINVAL);
}

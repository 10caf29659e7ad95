/* SPDX-License-Identifier: BSD-2-Clause */
/* BTF at its limits and just beyond, in little memory. */
#include "listing.h"
#include "support/limits.h"

TEST(test_a_file_may_have_two_gibibytes)
{
	uint32_t size;
	const void *raw = btf__raw_data(empty_btf(NULL), &size);
	const char *path = temp_file("vast.btf", raw, size);

	ck_assert_int_eq(truncate(path, 1LL << 31), 0);
	limit_resources();
	assert_fails_null(btf__parse(path, NULL), EFBIG);
	assert_warning("vast.btf", "may have 2 GiB");
}

TEST(test_a_size_is_sought_through_sixty_four_types)
{
	struct btf *btf = empty_btf(NULL);
	int id = add_int(btf);

	limit_resources();
	while (id < 64)
		id = btf__add_typedef(btf, "alias", id);
	ck_assert_int_eq(btf__resolve_size(btf, id), 4);
	assert_fails(btf__resolve_size(btf, btf__add_const(btf, btf__add_const(btf, id))), EINVAL);
}

TEST(test_an_alignment_is_sought_256_structs_deep)
{
	struct btf *btf = empty_btf(NULL);
	int id = add_int(btf);

	limit_resources();
	while (id < 100000)
		id = add_wrapper(btf, "level", id);
	ck_assert_int_eq(btf__align_of(btf, id), 0);
	ck_assert_int_eq(btf__align_of(btf, 256), 4);
}

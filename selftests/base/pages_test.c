/* SPDX-License-Identifier: BSD-2-Clause */
/* Memory that is fetched from the kernel in bulk. */
#include <sys/mman.h>

#include "base/pages.h"
#include "harness/test.h"

enum { HUGE_PAGE_SIZE = 2 << 20, ODD_SIZE = 2 * HUGE_PAGE_SIZE + 5 };

TEST(test_pages_start_where_a_huge_page_can_and_are_writable_to_the_end)
{
	char *pages = pages_allocate(ODD_SIZE);

	ck_assert_ptr_nonnull(pages);
	ck_assert_uint_eq((uintptr_t)pages % HUGE_PAGE_SIZE, 0);
	ck_assert_int_eq(++pages[0] + ++pages[ODD_SIZE - 1], 2);
	ck_assert_int_eq(munmap(pages, ODD_SIZE), 0);
}

static bool is_resident(char *page)
{
	unsigned char state;

	ck_assert_int_eq(mincore(page, 1, &state), 0);
	return state & 1;
}

KERNEL_TEST(test_only_the_small_pages_are_fetched_ahead)
{
	char *pages = pages_allocate(HUGE_PAGE_SIZE + HUGE_PAGE_SIZE / 2);

	need_kernel(5, 14, "MADV_POPULATE_WRITE");
	ck_assert(!is_resident(pages));
	ck_assert(is_resident(pages + HUGE_PAGE_SIZE));
	ck_assert(is_resident(pages + HUGE_PAGE_SIZE + HUGE_PAGE_SIZE / 4));
}

TEST(test_a_shortage_of_pages_gives_null)
{
	answer_call("mmap", -ENOMEM);
	ck_assert_ptr_null(pages_allocate(ODD_SIZE));
}

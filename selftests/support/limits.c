/* SPDX-License-Identifier: BSD-2-Clause */
/* Limits the memory and CPU time of the test's process. */
#include "support/limits.h"

#include <sys/resource.h>

#include "harness/test.h"

void limit_resources(void)
{
	const rlim_t bytes = (rlim_t)1000000 * 1024, seconds = 30;

	if (HEAP_IS_SANITIZED || is_emulated())
		return;
	ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){ bytes, bytes }), 0);
	ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){ seconds, seconds }), 0);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libbpf's options structs start with their own size, so that they can grow. A caller may have been
 * compiled with a shorter or a longer struct than ours, and these macros handle both.
 */
#pragma once

#include "base/diag.h"

/*
 * Copies the caller's struct `given` (NULL means defaults) to `*local`, and zeroes the fields that
 * it lacks. `last` names the last field that we know; if any byte after that is set, the result is
 * -EINVAL. The `1 ? :` only makes the compiler check that the two types agree.
 */
#define options_read(local, given, last, diag)                                                     \
	options_copy(local, sizeof(*(local)), 1 ? (given) : (local),                               \
		     FIELD_END(__typeof__(*(local)), last), diag)

/* Whether the caller's struct is long enough to hold `field`. */
#define options_have(given, field)                                                                 \
	((given) && (given)->sz >= FIELD_END(__typeof__(*(given)), field))

/* Writes a result back, if the caller's struct has room for it. */
#define options_write(given, field, value)                                                         \
	do {                                                                                       \
		if (options_have(given, field))                                                    \
			(given)->field = (value);                                                  \
	} while (0)

int options_copy(void *local, size_t local_size, const void *given, size_t known_size,
		 struct diag *diag);

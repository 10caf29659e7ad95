/* SPDX-License-Identifier: BSD-2-Clause */
/* Size-prefixed options structs, which callers built against any release may pass. */
#pragma once

#include "base/diag.h"

/*
 * Validates `given` (NULL means defaults) and copies it to the zeroed, full-size `*local`.
 * `last` names the struct's last field. Returns 0 or -EINVAL.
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

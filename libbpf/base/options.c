/* SPDX-License-Identifier: BSD-2-Clause */
/* Validates and copies a caller's options struct. */
#include "base/options.h"

#include <string.h>

#include "base/bytes.h"

int options_copy(void *local, size_t local_size, const void *given, size_t known_size,
		 struct diag *diag)
{
	size_t size = 0;

	memset(local, 0, local_size);
	if (given) {
		memcpy(&size, given, sizeof(size));
		if (size < sizeof(size))
			return diag_fail(diag, -EINVAL,
					 "bad options: sz is %zu; declare them with LIBBPF_OPTS",
					 size);
		if (size > known_size &&
		    !all_zero((const char *)given + known_size, size - known_size))
			return diag_fail(
				diag, -EINVAL,
				"bad options: a byte past the %zu that this library knows is set; "
				"zero the struct with LIBBPF_OPTS, or upgrade the library",
				known_size);
		memcpy(local, given, MIN(size, known_size));
	}
	memcpy(local, &local_size, sizeof(local_size));
	return 0;
}

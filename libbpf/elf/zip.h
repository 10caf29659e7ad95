/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a member of a ZIP archive. Android runs libraries from inside their package. */
#pragma once

#include <stddef.h>

#include "base/diag.h"

struct zip_member {
	size_t offset, size; /* of its bytes in the archive */
};

/*
 * What is no archive gives -EINVAL, and a missing member -ENOENT. Damage, and a member that is
 * compressed or encrypted and so cannot be mapped, give -LIBBPF_ERRNO__FORMAT.
 */
int zip_find_member(const void *archive, size_t size, const char *name, struct zip_member *member,
		    struct diag *diag);

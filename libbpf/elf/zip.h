/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a member of a ZIP archive. Android runs libraries from inside their package. */
#pragma once

#include <stddef.h>

#include "base/lazy_file.h"

struct zip_archive {
	const void *bytes;
	size_t size;
	struct lazy_file *lazy; /* that owns the bytes, or NULL if all are there */
};

struct zip_member {
	size_t offset, size; /* of its bytes in the archive */
};

/*
 * What is no archive gives -EINVAL, and a missing member -ENOENT. Damage, and a member that is
 * compressed or encrypted and so cannot be mapped, give -LIBBPF_ERRNO__FORMAT.
 */
int zip_find_member(const struct zip_archive *archive, const char *name, struct zip_member *member,
		    struct diag *diag);

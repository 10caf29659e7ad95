/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a member of a ZIP archive. Android runs libraries from inside their package. */
#pragma once

#include <stddef.h>

#include "base/lazy_file.h"

struct zip_archive {
	const void *bytes;
	size_t size;
	struct lazy_file *lazy; /* the owner of `bytes`, or NULL if they are all in memory */
};

struct zip_member {
	size_t offset, size; /* of its bytes in the archive */
};

/*
 * A file that is not an archive gives -EINVAL, and a missing member -ENOENT. A damaged archive
 * gives -LIBBPF_ERRNO__FORMAT, and so does a compressed or encrypted member, which cannot be
 * mapped.
 */
int zip_find_member(const struct zip_archive *archive, const char *name, struct zip_member *member,
		    struct diag *diag);

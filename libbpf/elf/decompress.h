/* SPDX-License-Identifier: BSD-2-Clause */
/* Decompresses the zlib, zstd and xz data in ELF files, with a limit on the size of the result. */
#pragma once

#include "base/cursor.h"
#include "base/diag.h"

/*
 * The most that `packed_size` bytes may unpack to. DWARF and symbols shrink to a tenth or so, and a
 * crafted file could otherwise turn a megabyte into all of the machine's memory.
 */
uint64_t unpacked_limit(uint64_t packed_size);

/* Each fills exactly `size` bytes. Without libzstd, the second gives -EOPNOTSUPP. */
int unpack_zlib(struct cursor packed, void *bytes, size_t size, struct diag *diag);
int unpack_zstd(struct cursor packed, void *bytes, size_t size, struct diag *diag);

/* The caller frees `*bytes`, whatever the result. Without liblzma, gives -EOPNOTSUPP. */
int unpack_xz(struct cursor packed, void **bytes, size_t *size, struct diag *diag);

/* Records -EFBIG for data that would exceed unpacked_limit(). */
int refuse_unpacking(uint64_t packed_size, struct diag *diag) cold_path;

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Unpacks zlib, zstd and xz. Debian 12's libelf knows only the first, and sets no useful limit.
 * libzstd and liblzma are opened on first need. The calls used here take no structs, so building
 * needs neither's headers.
 */
#include "elf/decompress.h"

#include <zlib.h>

#include <bpf/libbpf.h>

#include "base/optional_library.h"
#include "base/scope.h"

enum { RATIO_LIMIT = 100, ALWAYS_ALLOWED = 16 << 20 };

#define SIZE_LIMIT ((uint64_t)UINT32_MAX)

/* Twice what the dictionary of `xz -9` takes. */
enum { XZ_MEMORY_LIMIT = 128 << 20 };

/* The values of liblzma's lzma_ret that matter here. */
enum { XZ_OK = 0, XZ_NO_MEMORY = 5, XZ_BUFFER_FULL = 10 };

static struct {
	size_t (*decompress)(void *out, size_t room, const void *in, size_t size);
} zstd;

static struct {
	int (*decode)(uint64_t *memory_limit, uint32_t flags, const void *allocator,
		      const uint8_t *in, size_t *in_used, size_t in_size, uint8_t *out,
		      size_t *out_used, size_t room);
} xz;

uint64_t unpacked_limit(uint64_t packed_size)
{
	return MIN(ALWAYS_ALLOWED + RATIO_LIMIT * MIN(packed_size, SIZE_LIMIT), SIZE_LIMIT);
}

int refuse_unpacking(uint64_t packed_size, struct diag *diag)
{
	return diag_fail(diag, -EFBIG, "too large: %llu bytes may unpack to at most %llu MiB",
			 (unsigned long long)packed_size,
			 (unsigned long long)unpacked_limit(packed_size) >> 20);
}

static int damaged(const char *method, struct diag *diag)
{
	return diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "damaged %s data", method);
}

int unpack_zlib(struct cursor packed, void *bytes, size_t size, struct diag *diag)
{
	uLongf filled = size;
	int result = uncompress(bytes, &filled, packed.at, packed.left);

	if (result == Z_MEM_ERROR)
		return diag_no_memory(diag);
	return result == Z_OK && filled == size ? 0 : damaged("zlib", diag);
}

int unpack_zstd(struct cursor packed, void *bytes, size_t size, struct diag *diag)
{
	static struct optional_library libzstd = { "libzstd.so.1", "unpack zstd",
						   "libzstd (libzstd1)", "ZSTD_decompress\0",
						   .table = &zstd };

	if (optional_library_open(&libzstd, diag))
		return diag->code;
	errno = 0;
	if (zstd.decompress(bytes, size, packed.at, packed.left) == size)
		return 0;
	return errno == ENOMEM ? diag_no_memory(diag) : damaged("zstd", diag);
}

/* liblzma 5.4 also reports a full buffer for a stream that was cut short. */
static bool has_xz_footer(struct cursor packed)
{
	return packed.left >= 2 && !memcmp(packed.at + packed.left - 2, "YZ", 2);
}

int unpack_xz(struct cursor packed, void **bytes, size_t *size, struct diag *diag)
{
	static struct optional_library liblzma = { "liblzma.so.5", "unpack xz",
						   "liblzma (liblzma5 or xz-libs)",
						   "lzma_stream_buffer_decode\0", .table = &xz };
	uint64_t limit = unpacked_limit(packed.left), room = packed.left;
	int result = XZ_BUFFER_FULL;

	if (optional_library_open(&liblzma, diag))
		return diag->code;
	/*
	 * The size is unknown, so retry with ever larger buffers. Pages that are never touched cost
	 * nothing.
	 */
	while (result == XZ_BUFFER_FULL) {
		uint64_t memory_limit = XZ_MEMORY_LIMIT;
		size_t used = 0;

		if (room >= limit)
			return has_xz_footer(packed) ? refuse_unpacking(packed.left, diag)
						     : damaged("xz", diag);
		room = MIN(16 * (room + 1), limit);
		free(*bytes);
		*bytes = malloc(room);
		*size = 0;
		result = *bytes ? xz.decode(&memory_limit, 0, NULL, packed.at, &used, packed.left,
					    *bytes, size, room)
				: XZ_NO_MEMORY;
	}
	if (result == XZ_NO_MEMORY)
		return diag_no_memory(diag);
	return result == XZ_OK ? 0 : damaged("xz", diag);
}

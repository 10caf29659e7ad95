/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libdwfl takes only whole ELF files, and reads whatever it likes in them. So it gets a file that
 * we make in memory, which has nothing but an unwind table that has been screened.
 */
#pragma once

#include "elf/reader.h"

/* A section of the real file, and its bytes. */
struct table_part {
	const struct elf_section *section;
	struct cursor bytes;
};

/*
 * Returns an ELF image for the same machine as `file`, with copies of the parts at their own
 * addresses. The caller frees it. NULL if memory ran out.
 */
char *table_image_make(const struct elf_file *file, const struct table_part *parts, size_t count,
		       size_t *size);

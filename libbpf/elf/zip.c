/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a member of a ZIP archive through the directory at the archive's end. */
#include "elf/zip.h"

#include <bpf/libbpf.h>

#include "base/cursor.h"

enum {
	ZIP_LOCAL_MAGIC = 0x04034b50,
	ZIP_ENTRY_MAGIC = 0x02014b50,
	ZIP_END_MAGIC = 0x06054b50,
	ZIP_LOCAL_SIZE = 30,
	ZIP_END_SIZE = 22,
	ZIP_STORED = 0,
	ZIP_ENCRYPTED = 1 << 0,
};

struct zip_entry {
	const char *name;
	uint16_t name_length, flags, method;
	uint32_t size, header_offset;
};

/* Returns a cursor at `offset`, after fetching the `wanted` bytes there. ZIP is little-endian. */
static struct cursor archive_at(const struct zip_archive *archive, uint64_t offset, uint64_t wanted)
{
	lazy_file_fetch(archive->lazy, offset, wanted);
	return cursor_at(archive->bytes, archive->size, HOST_IS_BIG_ENDIAN, offset);
}

static int damaged(struct diag *diag)
{
	return diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "the ZIP archive is damaged");
}

/* The end record is followed only by a comment, whose length it gives. */
static int find_directory(const struct zip_archive *archive, struct cursor *directory,
			  struct diag *diag)
{
	for (size_t comment = 0; comment <= UINT16_MAX && comment + ZIP_END_SIZE <= archive->size;
	     comment++) {
		struct cursor end =
			archive_at(archive, archive->size - ZIP_END_SIZE - comment, ZIP_END_SIZE);
		uint32_t length, offset;

		if (cursor_u32(&end) != ZIP_END_MAGIC)
			continue;
		cursor_take(&end, 8); /* disk numbers and entry counts */
		length = cursor_u32(&end);
		offset = cursor_u32(&end);
		if (cursor_u16(&end) != comment)
			continue;
		if (offset == UINT32_MAX)
			return diag_fail(diag, -ENOTSUP, "ZIP64 archives are not supported");
		end = archive_at(archive, offset, length);
		*directory = cursor_split(&end, length);
		return directory->overrun ? damaged(diag) : 0;
	}
	return diag_fail(diag, -EINVAL, "not a ZIP archive");
}

static bool read_entry(struct cursor *directory, struct zip_entry *entry)
{
	uint32_t magic = cursor_u32(directory), trailer;

	cursor_take(directory, 4); /* versions */
	entry->flags = cursor_u16(directory);
	entry->method = cursor_u16(directory);
	cursor_take(directory, 8); /* time and checksum */
	entry->size = cursor_u32(directory);
	cursor_take(directory, 4); /* size when unpacked */
	entry->name_length = cursor_u16(directory);
	trailer = cursor_u16(directory);
	trailer += cursor_u16(directory);
	cursor_take(directory, 8); /* disk number and attributes */
	entry->header_offset = cursor_u32(directory);
	entry->name = cursor_take(directory, entry->name_length);
	cursor_take(directory, trailer);
	return magic == ZIP_ENTRY_MAGIC && !directory->overrun;
}

/*
 * The member's local header must be read too, because its extra field can have another length than
 * the one in the directory.
 */
static int locate_data(const struct zip_archive *archive, const struct zip_entry *entry,
		       struct zip_member *member, struct diag *diag)
{
	struct cursor header = archive_at(archive, entry->header_offset, ZIP_LOCAL_SIZE);
	uint32_t magic = cursor_u32(&header), trailer;

	if (entry->method != ZIP_STORED || entry->flags & ZIP_ENCRYPTED)
		return diag_fail(
			diag, -LIBBPF_ERRNO__FORMAT,
			"the member is %s: only one that is stored as it is (zip -0) can run",
			entry->flags & ZIP_ENCRYPTED ? "encrypted" : "compressed");
	cursor_take(&header, 22); /* fields that the directory has too */
	trailer = cursor_u16(&header);
	trailer += cursor_u16(&header);
	cursor_take(&header, trailer);
	if (magic != ZIP_LOCAL_MAGIC || header.overrun || entry->size > header.left)
		return damaged(diag);
	*member = (struct zip_member){ .offset = archive->size - header.left, .size = entry->size };
	return 0;
}

int zip_find_member(const struct zip_archive *archive, const char *name, struct zip_member *member,
		    struct diag *diag)
{
	size_t length = strlen(name);
	struct cursor directory = {};
	struct zip_entry entry;
	int err = find_directory(archive, &directory, diag);

	if (err)
		return err;
	while (directory.left) {
		if (!read_entry(&directory, &entry))
			return damaged(diag);
		if (entry.name_length == length && memcmp(entry.name, name, length) == 0)
			return locate_data(archive, &entry, member, diag);
	}
	return diag_fail(diag, -ENOENT, "the archive has no member '%s'", name);
}

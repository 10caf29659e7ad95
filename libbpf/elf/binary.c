/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a program or shared library, which may be a member of a ZIP archive. */
#include "elf/binary.h"

#include <bpf/libbpf.h>

#include "base/scope.h"
#include "base/text.h"
#include "elf/search.h"
#include "elf/zip.h"

/* The kernel does not execute a file with more program headers than this. */
enum { SEGMENT_LIMIT = 65536 / sizeof(Elf32_Phdr) };

/*
 * Sets `member` and `name` from `path`, and cuts a path of the form ARCHIVE!/MEMBER down to
 * ARCHIVE.
 */
static int complete_location(struct binary_location *location)
{
	char *separator = strstr(location->path, "!/"), buffer[PATH_MAX];

	location->member = separator ? separator + 2 : NULL;
	if (separator)
		*separator = '\0';
	text_copy(location->name, sizeof(location->name), path_known_name(location->path, buffer));
	return 0;
}

int binary_locate(struct binary_location *location, const char *name, struct diag *diag)
{
	return path_search(name, location->path, diag) ?: complete_location(location);
}

int binary_locate_in_process(struct binary_location *location, const char *name, pid_t pid,
			     struct diag *diag)
{
	scoped(process_view_close) struct process_view view = {};
	int err = pid < 0 || path_is_settled(name) ? -ESRCH : process_view_open(&view, pid, diag);

	if (err)
		return is_shortage(err) ? err : binary_locate(location, name, diag);
	return path_search_mapped(name, &view, location->path, diag) ?: complete_location(location);
}

static int find_member(int fd, const struct stat *status, const char *name,
		       struct zip_member *member, struct diag *diag)
{
	scoped(lazy_file_close_at) struct lazy_file *file = NULL;
	int err;

	if (!status->st_size)
		return diag_fail(diag, -EINVAL, "not a ZIP archive");
	if (lazy_file_open(fd, status, 0, status->st_size, &file, diag))
		return diag->code;
	err = zip_find_member(&(struct zip_archive){ file->bytes, file->size, file }, name, member,
			      diag);
	return lazy_file_check(file, diag) ?: err;
}

static int open_member(struct binary *binary, struct diag *diag)
{
	struct zip_member member = {};
	struct lazy_file *part;
	struct stat status;
	auto_close int fd = input_open(binary->location.path, INPUT_FILE, &status, diag);

	if (fd < 0)
		return fd == -EISDIR || fd == -EMEDIUMTYPE ? diag_recode(diag, -EINVAL) : fd;
	if (find_member(fd, &status, binary->location.member, &member, diag))
		return diag->code;
	binary->start = member.offset;
	if (!member.size)
		return elf_file_open_memory(&binary->elf, "", 0, diag);
	return lazy_file_open(fd, &status, member.offset, member.size, &part, diag)
		       ?: elf_file_open_lazy(&binary->elf, part, diag);
}

static int read_segments(struct binary *binary, struct diag *diag)
{
	int err = elf_segments(&binary->elf, &binary->segments, &binary->segment_count, diag);

	if (!err && binary->segment_count > SEGMENT_LIMIT)
		return diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "%zu segments are too many",
				 binary->segment_count);
	return err;
}

int binary_open(struct binary *binary, const char *name, struct diag *diag)
{
	return binary_locate(&binary->location, name, diag) ?: binary_open_located(binary, diag);
}

int binary_open_located(struct binary *binary, struct diag *diag)
{
	int err;

	if (binary->location.member)
		err = open_member(binary, diag);
	else
		err = elf_file_open(&binary->elf, binary->location.path, diag);
	if (err == -LIBBPF_ERRNO__LIBELF)
		diag_recode(diag, -LIBBPF_ERRNO__FORMAT);
	if (err || read_segments(binary, diag))
		return diag_within(diag, "'%s'", binary->location.name);
	binary->elf.path = binary->location.path;
	return 0;
}

void binary_close(struct binary *binary)
{
	int saved = errno;

	debug_file_close(&binary->debug);
	elf_file_close(&binary->kept.mini_debug_info);
	vector_free(&binary->kept.go_functions);
	vector_free(&binary->data_marks.addresses);
	vector_free(&binary->unwind_index.rows);
	vector_free(&binary->relocations);
	elf_file_close(&binary->elf);
	binary->segment_count = 0;
	errno = saved;
}

int binary_check(const struct binary *binary, struct diag *diag)
{
	if (elf_file_check(&binary->elf, diag))
		return diag_within(diag, "'%s'", binary->location.name);
	if (elf_file_check(&binary->debug.elf, diag))
		return diag_within(diag, "'%s'", binary->debug.path);
	return 0;
}

const Elf64_Phdr *binary_segment_at(const struct binary *binary, uint64_t address)
{
	const Elf64_Phdr *all = binary->segments;
	size_t first = 0;

	/* A module's are in order, and there may be one for each function. */
	if (binary->elf.header.e_type == ET_REL)
		first = PARTITION_POINT(i, binary->segment_count,
					all[i].p_vaddr + all[i].p_memsz <= address);
	for (size_t i = first; i < binary->segment_count; i++) {
		const Elf64_Phdr *segment = &all[i];

		if (segment->p_type == PT_LOAD && address >= segment->p_vaddr &&
		    address - segment->p_vaddr < segment->p_memsz)
			return segment;
	}
	return NULL;
}

bool binary_file_offset(const struct binary *binary, uint64_t address, uint64_t *offset)
{
	const Elf64_Phdr *segment = binary_segment_at(binary, address);

	if (!segment || address - segment->p_vaddr >= segment->p_filesz)
		return false;
	*offset = binary->start + segment->p_offset + (address - segment->p_vaddr);
	return true;
}

uint64_t binary_address_at(const struct binary *binary, uint64_t offset)
{
	for (size_t i = 0; i < binary->segment_count; i++) {
		const Elf64_Phdr *segment = &binary->segments[i];
		uint64_t within = offset - binary->start - segment->p_offset;

		if (segment->p_type == PT_LOAD && within < segment->p_filesz)
			return segment->p_vaddr + within;
	}
	return 0;
}

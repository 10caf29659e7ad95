/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Builds the object in memory and then writes it out. The file has, in this order, the header, the
 * given sections, their relocations, the symbols, one string table for all names, and the section
 * headers.
 */
#include "elf/writer.h"

#include <string.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/hash.h"

/* The file is never loaded as segments, so offsets only need the alignment of the widest field. */
enum { FILE_ALIGNMENT = 8 };

struct bytes {
	VECTOR(uint8_t) store;
	bool big_endian;
	bool exhausted; /* memory ran out at some point */
};

struct writer {
	const struct elf_new_object *object;
	struct bytes file, headers, names;
	struct name_table name_offsets;
	uint32_t *symbol_places; /* where each symbol comes in the file's table */
	uint32_t local_count;
	uint32_t symbols_index, names_index; /* of those sections */
};

static void writer_release(struct writer *writer)
{
	vector_free(&writer->file.store);
	vector_free(&writer->headers.store);
	vector_free(&writer->names.store);
	name_table_free(&writer->name_offsets);
	free(writer->symbol_places);
}

/* Appends `size` bytes, which are zeros if `data` is NULL. */
static void put(struct bytes *bytes, const void *data, size_t size)
{
	if (size && vector_append(&bytes->store, data, size))
		bytes->exhausted = true;
}

static void put_number(struct bytes *bytes, uint64_t number, size_t size)
{
	uint8_t digits[sizeof(number)];

	store_number(digits, size, number, bytes->big_endian);
	put(bytes, digits, size);
}

/* Adds padding, and returns the aligned offset. */
static size_t align(struct bytes *bytes)
{
	put(bytes, NULL, -bytes->store.count % FILE_ALIGNMENT);
	return bytes->store.count;
}

static uint32_t add_name(struct writer *writer, const char *prefix, const char *name)
{
	uint32_t offset = writer->names.store.count;

	put(&writer->names, prefix, strlen(prefix));
	put(&writer->names, name, strlen(name) + 1);
	return offset;
}

static uint32_t share_name(struct writer *writer, const char *name)
{
	const uint32_t *known = name_table_find(&writer->name_offsets, name);

	if (known)
		return *known;
	if (name_table_add(&writer->name_offsets, name, writer->names.store.count))
		writer->names.exhausted = true;
	return add_name(writer, "", name);
}

static void put_section_header(struct writer *writer, uint32_t name, struct elf_section section)
{
	struct bytes *headers = &writer->headers;

	put_number(headers, name, 4);
	put_number(headers, section.type, 4);
	put_number(headers, section.flags, 8);
	put_number(headers, 0, 8); /* the address */
	put_number(headers, section.offset, 8);
	put_number(headers, section.size, 8);
	put_number(headers, section.link, 4);
	put_number(headers, section.info, 4);
	put_number(headers, section.alignment, 8);
	put_number(headers, section.entry_size, 8);
}

static void put_section(struct writer *writer, struct elf_section section)
{
	section.link = section.info = 0;
	section.offset = align(&writer->file);
	if (section.type != SHT_NOBITS)
		put(&writer->file, section.data, section.size);
	put_section_header(writer, share_name(writer, section.name), section);
}

static void put_relocations(struct writer *writer, uint32_t index)
{
	const struct elf_new_section *section = &writer->object->sections[index];
	struct elf_section table = { .type = SHT_REL,
				     .flags = SHF_INFO_LINK,
				     .link = writer->symbols_index,
				     .info = index,
				     .offset = align(&writer->file),
				     .size = section->relocation_count * sizeof(Elf64_Rel),
				     .alignment = FILE_ALIGNMENT,
				     .entry_size = sizeof(Elf64_Rel) };

	for (size_t i = 0; i < section->relocation_count; i++) {
		const struct elf_relocation *relocation = &section->relocations[i];
		uint32_t symbol = writer->symbol_places[relocation->symbol];

		put_number(&writer->file, relocation->offset, 8);
		put_number(&writer->file, ELF64_R_INFO(symbol, relocation->type), 8);
	}
	put_section_header(writer, add_name(writer, ".rel", section->header.name), table);
}

/* ELF wants the local symbols before all others. */
static int place_symbols(struct writer *writer)
{
	const struct elf_new_object *object = writer->object;
	uint32_t next = 0;

	writer->symbol_places = calloc(object->symbol_count, sizeof(uint32_t));
	if (!writer->symbol_places)
		return -ENOMEM;
	for (size_t i = 0; i < object->symbol_count; i++)
		if (object->symbols[i].binding == STB_LOCAL)
			writer->symbol_places[i] = next++;
	writer->local_count = next;
	for (size_t i = 0; i < object->symbol_count; i++)
		if (object->symbols[i].binding != STB_LOCAL)
			writer->symbol_places[i] = next++;
	return 0;
}

static void put_symbol(struct writer *writer, const struct elf_symbol *symbol)
{
	struct bytes *file = &writer->file;

	put_number(file, symbol->type == STT_SECTION ? 0 : share_name(writer, symbol->name), 4);
	put_number(file, ELF64_ST_INFO(symbol->binding, symbol->type), 1);
	put_number(file, symbol->visibility, 1);
	put_number(file, symbol->section, 2);
	put_number(file, symbol->value, 8);
	put_number(file, symbol->size, 8);
}

static void put_symbols(struct writer *writer)
{
	const struct elf_new_object *object = writer->object;
	struct elf_section table = { .type = SHT_SYMTAB,
				     .link = writer->names_index,
				     .info = writer->local_count,
				     .offset = align(&writer->file),
				     .size = object->symbol_count * sizeof(Elf64_Sym),
				     .alignment = FILE_ALIGNMENT,
				     .entry_size = sizeof(Elf64_Sym) };

	for (size_t i = 0; i < object->symbol_count; i++)
		if (object->symbols[i].binding == STB_LOCAL)
			put_symbol(writer, &object->symbols[i]);
	for (size_t i = 0; i < object->symbol_count; i++)
		if (object->symbols[i].binding != STB_LOCAL)
			put_symbol(writer, &object->symbols[i]);
	put_section_header(writer, share_name(writer, ".symtab"), table);
}

static void put_names(struct writer *writer)
{
	struct elf_section table = { .name = ".strtab", .type = SHT_STRTAB, .alignment = 1 };

	/* The table holds its own name. */
	share_name(writer, table.name);
	table.data = writer->names.store.items;
	table.size = writer->names.store.count;
	if (!writer->names.exhausted)
		put_section(writer, table);
}

/* Writes the file header into the space that was reserved at the start. */
static void put_file_header(struct writer *writer, uint64_t headers_offset)
{
	struct bytes *file = &writer->file;
	size_t size = file->store.count;

	file->store.count = 0;
	put(file, ELFMAG, SELFMAG);
	put_number(file, ELFCLASS64, 1);
	put_number(file, file->big_endian ? ELFDATA2MSB : ELFDATA2LSB, 1);
	put_number(file, EV_CURRENT, 1);
	put(file, NULL, EI_NIDENT - EI_OSABI);
	put_number(file, ET_REL, 2);
	put_number(file, EM_BPF, 2);
	put_number(file, EV_CURRENT, 4);
	put(file, NULL, 16); /* no entry point, and no program headers */
	put_number(file, headers_offset, 8);
	put_number(file, 0, 4); /* flags */
	put_number(file, sizeof(Elf64_Ehdr), 2);
	put(file, NULL, 4); /* the size and number of program headers */
	put_number(file, sizeof(Elf64_Shdr), 2);
	put_number(file, writer->names_index + 1, 2);
	put_number(file, writer->names_index, 2);
	file->store.count = size;
}

static int make_file(struct writer *writer, struct diag *diag)
{
	const struct elf_new_object *object = writer->object;
	size_t count = object->section_count, headers_offset;

	for (size_t i = 1; i < object->section_count; i++)
		count += object->sections[i].relocation_count != 0;
	if (count + 2 >= SHN_LORESERVE)
		return diag_fail(diag, -E2BIG,
				 "too many sections: there are %zu, and %d can be numbered",
				 count + 2, SHN_LORESERVE - 1);
	writer->symbols_index = count;
	writer->names_index = count + 1;
	if (place_symbols(writer))
		return diag_no_memory(diag);

	put(&writer->file, NULL, sizeof(Elf64_Ehdr));
	put_section_header(writer, share_name(writer, ""), (struct elf_section){});
	for (size_t i = 1; i < object->section_count; i++)
		put_section(writer, object->sections[i].header);
	for (size_t i = 1; i < object->section_count; i++)
		if (object->sections[i].relocation_count)
			put_relocations(writer, i);
	put_symbols(writer);
	put_names(writer);
	headers_offset = align(&writer->file);
	put(&writer->file, writer->headers.store.items, writer->headers.store.count);
	if (writer->file.exhausted || writer->headers.exhausted || writer->names.exhausted)
		return diag_no_memory(diag);
	put_file_header(writer, headers_offset);
	return 0;
}

static int replace_contents(int fd, const void *data, size_t size)
{
	struct stat status;

	if (fstat(fd, &status))
		return -errno;
	if (S_ISREG(status.st_mode) && lseek(fd, 0, SEEK_SET) < 0)
		return -errno;
	if (S_ISREG(status.st_mode) && status.st_size && ftruncate(fd, 0))
		return -errno;
	return file_write_all(fd, data, size);
}

int elf_write_object(int fd, const struct elf_new_object *object, struct diag *diag)
{
	scoped(writer_release) struct writer writer = {
		.object = object,
		.file.big_endian = object->big_endian,
		.headers.big_endian = object->big_endian,
	};
	int err = make_file(&writer, diag);

	if (err)
		return err;
	err = replace_contents(fd, writer.file.store.items, writer.file.store.count);
	return err ? diag_system(diag, err, "cannot write the file") : 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The headers of every class and byte order, compared with libelf. */
#include <bpf/libbpf.h>
#include <gelf.h>

#include "base/scope.h"
#include "elf/reader.h"
#include "harness/test.h"

static struct diag diag;

struct image {
	char *bytes;
	size_t size;
};

/*
 * An image with two segments, two sections and the null one, and a different value in each field.
 */
static struct image written_by_libelf(int bits, int order)
{
	static char names[] = "\0.names\0.zeros";
	const GElf_Shdr sections[] = {
		{ 1, SHT_STRTAB, SHF_ALLOC, 0x1100, 400, sizeof(names), 2, 7, 1, 0 },
		{ 8, SHT_NOBITS, SHF_WRITE, 0x2200, 416, 0x3300, 1, 9, 16, 4 },
	};
	FILE *output = fopen(temp_path("written"), "w");
	struct image image;
	GElf_Ehdr header;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fileno(output), ELF_C_WRITE, NULL);
	ck_assert(gelf_newehdr(elf, bits) && gelf_newphdr(elf, 2) && gelf_getehdr(elf, &header));
	header.e_ident[EI_DATA] = order;
	header.e_type = ET_DYN;
	header.e_machine = EM_PPC;
	header.e_version = EV_CURRENT;
	header.e_entry = 0x1234;
	header.e_flags = 0x56;
	header.e_phoff = 64;
	header.e_shoff = 512;
	header.e_shstrndx = 1;
	ck_assert(gelf_update_ehdr(elf, &header));
	for (int i = 0; i < 2; i++) {
		GElf_Phdr segment = { PT_LOAD + i, PF_R + i, 10, 20 + i, 30, 40, 50, 64 };
		GElf_Shdr section = sections[i];

		ck_assert(gelf_update_phdr(elf, i, &segment));
		ck_assert(gelf_update_shdr(elf_newscn(elf), &section));
	}
	*elf_newdata(elf_getscn(elf, 1)) = (Elf_Data){
		.d_buf = names, .d_size = sizeof(names), .d_align = 1, .d_version = EV_CURRENT
	};
	elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT);
	ck_assert_msg(elf_update(elf, ELF_C_WRITE) > 0, "%s", elf_errmsg(-1));
	elf_end(elf);
	fclose(output);
	image.bytes = contents_of(temp_path("written"), &image.size);
	return image;
}

static struct image native_image(void)
{
	return written_by_libelf(ELFCLASS64, HOST_IS_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB);
}

static void assert_same_section(const struct elf_file *file, size_t index)
{
	const struct elf_section *ours = &file->sections[index];
	GElf_Shdr theirs;

	ck_assert(gelf_getshdr(elf_getscn(file->handle, index), &theirs));
	ck_assert(ours->type == theirs.sh_type && ours->flags == theirs.sh_flags);
	ck_assert(ours->address == theirs.sh_addr && ours->offset == theirs.sh_offset);
	ck_assert(ours->size == theirs.sh_size && ours->entry_size == theirs.sh_entsize);
	ck_assert(ours->link == theirs.sh_link && ours->info == theirs.sh_info);
	ck_assert(ours->alignment == theirs.sh_addralign);
}

static void assert_read_as_by_libelf(struct image image)
{
	scoped(elf_file_close) struct elf_file file = {};
	const Elf64_Phdr *segments;
	size_t count;

	ck_assert_int_eq(elf_file_open_memory(&file, image.bytes, image.size, &diag), 0);
	ck_assert_ptr_null(file.handle);
	ck_assert_int_eq(elf_file_need_handle(&file, &diag), 0);
	ck_assert_mem_eq(&file.header, gelf_getehdr(file.handle, &(GElf_Ehdr){}),
			 sizeof(file.header));
	ck_assert_uint_eq(file.section_count, 3);
	assert_text(file.sections[2].name, ".zeros");
	ck_assert_int_eq(elf_segments(&file, &segments, &count, &diag), 0);
	ck_assert_uint_eq(count, 2);
	for (int i = 0; i < 2; i++) {
		assert_same_section(&file, i + 1);
		ck_assert_mem_eq(&segments[i], gelf_getphdr(file.handle, i, &(GElf_Phdr){}),
				 sizeof(*segments));
	}
}

TEST(test_each_class_and_byte_order_is_read_as_libelf_reads_it)
{
	for (int bits = ELFCLASS32; bits <= ELFCLASS64; bits++)
		for (int order = ELFDATA2LSB; order <= ELFDATA2MSB; order++)
			assert_read_as_by_libelf(written_by_libelf(bits, order));
}

TEST(test_large_numbers_are_taken_from_the_null_section)
{
	struct image image = native_image();
	Elf64_Ehdr *header = (Elf64_Ehdr *)image.bytes;

	*(Elf64_Shdr *)(image.bytes + header->e_shoff) =
		(Elf64_Shdr){ .sh_size = 3, .sh_link = 1, .sh_info = 2 };
	header->e_shnum = 0;
	header->e_shstrndx = SHN_XINDEX;
	header->e_phnum = PN_XNUM;
	assert_read_as_by_libelf(image);
}

static const char *refusal_of(struct image image)
{
	scoped(elf_file_close) struct elf_file file = {};
	const Elf64_Phdr *segments;
	size_t count;

	ck_assert_int_eq(elf_file_open_memory(&file, image.bytes, image.size, &diag)
				 ?: elf_segments(&file, &segments, &count, &diag),
			 -LIBBPF_ERRNO__FORMAT);
	return text_of(&diag);
}

TEST(test_an_unknown_class_order_or_version_is_refused)
{
	for (int field = EI_CLASS; field <= EI_VERSION; field++) {
		struct image image = native_image();

		image.bytes[field] = 3;
		assert_contains(refusal_of(image), "its header is damaged");
	}
}

TEST(test_a_table_that_leaves_the_file_is_refused)
{
	struct image image = native_image();
	Elf64_Ehdr *header = (Elf64_Ehdr *)image.bytes;

	header->e_phnum = 100;
	assert_contains(refusal_of(image), "before its program headers");
	header->e_shnum = 4;
	assert_contains(refusal_of(image), "before its section table");

	/*
	 * Multiplied by the size of an entry, this count wraps around to the size of three entries.
	 */
	header->e_shnum = 0;
	((Elf64_Shdr *)(image.bytes + header->e_shoff))->sh_size = (UINT64_C(1) << 58) + 3;
	assert_contains(refusal_of(image), "before its section table");
}

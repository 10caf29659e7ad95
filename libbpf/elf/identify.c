/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Checks that a file is a BPF object within our limits, and recognises the files that people pass
 * in place of one, so that the error can say what to do.
 */
#include "elf/identify.h"

#include <ctype.h>
#include <string.h>

#include <bpf/libbpf.h>

#include "base/text.h"
#include "elf/early_gcc.h"

#define SIGNATURE(bytes, advice)                                                                   \
	{                                                                                          \
		bytes, sizeof(bytes) - 1, advice                                                   \
	}

static const struct signature {
	const char *bytes;
	size_t size;
	const char *advice;
} signatures[] = {
	SIGNATURE("BC\xc0\xde", "LLVM bitcode; compile without -emit-llvm and -flto"),
	SIGNATURE("\xde\xc0\x17\x0b", "LLVM bitcode; compile without -emit-llvm and -flto"),
	SIGNATURE("\x1f\x8b", "compressed with gzip; unpack it with gunzip"),
	SIGNATURE("\xfd"
		  "7zXZ",
		  "compressed with xz; unpack it with unxz"),
	SIGNATURE("\x28\xb5\x2f\xfd", "compressed with zstd; unpack it with unzstd"),
	SIGNATURE("BZh", "compressed with bzip2; unpack it with bunzip2"),
	SIGNATURE("PK\x03\x04", "a ZIP archive; take the file out of it"),
	SIGNATURE("!<arch>\n", "an ar archive; take the file out of it with 'ar x'"),
	SIGNATURE("\x9f\xeb", "raw BTF, which has types but no code"),
	SIGNATURE("\xeb\x9f", "raw BTF, which has types but no code"),
	SIGNATURE("\xcf\xfa\xed\xfe", "a Mach-O file; compile with 'clang -target bpf'"),
	SIGNATURE("#!", "a script, which is a text file"),
	SIGNATURE("version https://git-lfs", "a Git LFS pointer; fetch it with 'git lfs pull'"),
};

static bool looks_like_text(const unsigned char *bytes, size_t size)
{
	for (size_t i = 0; i < MIN(size, 512); i++)
		if (bytes[i] < ' ' && !isspace(bytes[i]))
			return false;
	return true;
}

int explain_not_elf(const void *image, size_t size, struct diag *diag)
{
	int err = diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "not an ELF file");

	if (!size)
		return diag_because(diag, "it is empty");
	if (memcmp(image, ELFMAG, MIN(size, SELFMAG)) == 0)
		return diag_because(diag, "its header is %s",
				    size < sizeof(Elf64_Ehdr) ? "truncated" : "damaged");
	for (size_t i = 0; i < ARRAY_SIZE(signatures); i++)
		if (size >= signatures[i].size &&
		    memcmp(image, signatures[i].bytes, signatures[i].size) == 0)
			return diag_because(diag, "it is %s", signatures[i].advice);
	if (looks_like_text(image, size))
		return diag_because(diag, "it is a text file; if it is BPF source, compile it with "
					  "'clang -target bpf -O2 -g -c'");
	return err;
}

static const char *machine_name(unsigned int machine)
{
	static const struct {
		uint16_t machine;
		char name[14];
	} names[] = {
		{ EM_X86_64, "x86-64" },   { EM_386, "32-bit x86" }, { EM_AARCH64, "aarch64" },
		{ EM_ARM, "32-bit arm" },  { EM_S390, "s390" },	     { EM_PPC, "powerpc" },
		{ EM_PPC64, "powerpc64" }, { EM_RISCV, "RISC-V" },   { EM_MIPS, "MIPS" },
		{ EM_BPF, "BPF" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].machine == machine)
			return names[i].name;
	return "another processor";
}

static int check_count(size_t count, size_t limit, const char *what, struct diag *diag)
{
	if (count <= limit)
		return 0;
	return diag_fail(diag, -E2BIG, "too many %s: it has %zu, and the limit is %zu; split it",
			 what, count, limit);
}

/*
 * A symbol has only 16 bits for its section, which limits the sections. Every map, program, global
 * and extern has a symbol, so the limit on symbols bounds those too.
 */
static int check_object_limits(const struct elf_file *file, struct diag *diag)
{
	enum { SIZE_LIMIT_GIB = 4, SECTION_LIMIT = SHN_LORESERVE - 1, SYMBOL_LIMIT = 1 << 22 };
	const struct elf_section *symbols = elf_section_of_type(file, SHT_SYMTAB);
	uint64_t size = file->image_size;

	if (size > (uint64_t)SIZE_LIMIT_GIB << 30)
		return diag_fail(diag, -EFBIG, "too large: an object may have %d GiB",
				 SIZE_LIMIT_GIB);
	if (check_count(file->section_count, SECTION_LIMIT, "sections", diag))
		return diag->code;
	return symbols ? check_count(elf_symbol_count(file, symbols), SYMBOL_LIMIT, "symbols", diag)
		       : 0;
}

static bool is_dwarf(const struct elf_section *section)
{
	return section->type == SHT_PROGBITS && !(section->flags & SHF_ALLOC) &&
	       text_starts_with(section->name, ".debug_");
}

/*
 * Reads all sections except DWARF, which is often most of an object and which neither the loader
 * nor the linker uses.
 */
static int fetch_object(const struct elf_file *file, struct diag *diag)
{
	for (size_t i = 1; file->lazy && i < file->section_count; i++) {
		const struct elf_section *section = &file->sections[i];
		bool relocates = section->type == SHT_REL && section->info < file->section_count;

		if (!is_dwarf(relocates ? &file->sections[section->info] : section))
			elf_section_fetch(file, section);
	}
	lazy_file_finish(file->lazy);
	return elf_file_check(file, diag);
}

int elf_require_bpf_object(const struct elf_file *file, struct diag *diag)
{
	const Elf64_Ehdr *header = &file->header;
	/* Early LLVM releases left the machine unset. */
	bool for_bpf = header->e_machine == EM_BPF || header->e_machine == EM_NONE;

	if (for_bpf && file->is_64_bit && header->e_type == ET_REL)
		return check_object_limits(file, diag) ?: fetch_object(file, diag) ?: elf_refuse_early_gcc(file, diag);
	diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "not a BPF object");
	if (header->e_type != ET_REL)
		return diag_because(diag,
				    "it is a linked program or library for %s; pass the file that "
				    "'clang -target bpf -c' wrote",
				    machine_name(header->e_machine));
	if (!for_bpf)
		return diag_because(diag,
				    "it was compiled for %s; compile with 'clang -target bpf'",
				    machine_name(header->e_machine));
	return diag_because(diag, "it is a 32-bit ELF file");
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Distilling a base, and relocating onto another. */
#include <elf.h>

#include "btf/types.h"
#include "listing.h"

#define DISTILLED                                                                                  \
	"5 ptr ->2\n6 struct driver 8 {m:3}\n7 typedef mode_t ->4\n8 const ->9\n9 struct 8 {m:1}\n"
#define RELOCATED                                                                                  \
	"7 ptr ->4\n8 struct driver 8 {m:3}\n9 typedef mode_t ->2\n10 const ->11\n"                \
	"11 struct 8 {m:6}\n"

/* A module that points to one struct of its kernel, embeds another, and uses an anonymous one. */
static struct btf *distilled_module(void)
{
	struct btf *kernel = empty_btf(NULL), *module, *base, *split;

	add_wrapper(kernel, "unused", add_int(kernel));
	add_wrapper(kernel, "pointed", 2);
	add_wrapper(kernel, "embedded", 2);
	add_wrapper(kernel, NULL, 1);
	btf__add_enum64(kernel, "mode", 8, true);
	btf__add_enum64_value(kernel, "on", 1);

	module = empty_btf(kernel);
	btf__add_ptr(module, 3);
	add_wrapper(module, "driver", 4);
	btf__add_typedef(module, "mode_t", 6);
	btf__add_const(module, 5);
	ck_assert_int_eq(btf__distill_base(module, &base, &split), 0);
	kept(base);
	return kept(split);
}

static struct btf *other_kernel(uint32_t embedded_size)
{
	struct btf *kernel = empty_btf(NULL);

	btf__add_typedef(kernel, "pointed", 0);
	btf__add_enum64(kernel, "mode", 8, true);
	btf__add_struct(kernel, "embedded", embedded_size);
	btf__add_struct(kernel, "pointed", 64);
	btf__add_int(kernel, "int", 4, 0);
	add_int(kernel);
	return kernel;
}

TEST(test_a_distilled_base_has_outlines_of_named_types)
{
	struct btf *module = distilled_module();

	assert_listing(btf__base_btf(module),
		       "1 int int 4\n2 struct pointed 8\n3 struct embedded 8\n4 enum mode 8\n");
	assert_listing(module, DISTILLED);
}

TEST(test_relocation_finds_the_types_in_another_kernel)
{
	struct btf *module = distilled_module(), *kernel = other_kernel(8);

	assert_listing(reparsed(module), DISTILLED);
	ck_assert_int_eq(btf__relocate(module, kernel), 0);
	ck_assert_ptr_eq(btf__base_btf(module), kernel);
	assert_listing(reparsed(module), RELOCATED);
}

TEST(test_a_failed_relocation_names_the_type_and_changes_nothing)
{
	struct btf *module = distilled_module(), *twice = other_kernel(8);

	assert_fails(btf__relocate(module, other_kernel(16)), EINVAL);
	assert_warning("lacks struct 'embedded'", "8 bytes");
	btf__add_struct(twice, "embedded", 8);
	assert_fails(btf__relocate(module, twice), EINVAL);
	assert_warning("struct 'embedded' is ambiguous");
	assert_fails(btf__relocate(module, btf__base_btf(module)), EINVAL);
	assert_warning("another base");
	assert_fails(btf__relocate(empty_btf(twice), other_kernel(8)), EINVAL);
	assert_warning("not a distilled one");
	assert_listing(module, DISTILLED);
}

TEST(test_size_tells_namesakes_apart)
{
	struct btf *module = distilled_module(), *kernel = other_kernel(8);

	btf__add_struct(kernel, "pointed", 8);
	ck_assert_int_eq(btf__relocate(module, kernel), 0);
	assert_contains(listing(module), "8 ptr ->7\n");
}

TEST(test_a_declaration_finds_a_definition_or_stays_one)
{
	struct btf *base = empty_btf(NULL), *kernel = empty_btf(NULL), *module;

	btf__add_fwd(base, "defined", BTF_FWD_UNION);
	btf__add_fwd(base, "declared", BTF_FWD_STRUCT);
	module = empty_btf(base);
	btf__add_ptr(module, 1);
	btf__add_ptr(module, 2);
	btf__add_struct(kernel, "defined", 1);
	btf__add_union(kernel, "defined", 1);
	btf__add_struct(kernel, "declared", 1);
	btf__add_struct(kernel, "declared", 2);
	btf__add_fwd(kernel, "declared", BTF_FWD_STRUCT);
	ck_assert_int_eq(btf__relocate(module, kernel), 0);
	assert_listing(module, "6 ptr ->2\n7 ptr ->5\n");
}

TEST(test_only_types_of_a_base_can_be_distilled)
{
	struct btf *kernel = empty_btf(NULL), *module, *base, *split;

	btf__add_var(kernel, "jiffies", 0, add_int(kernel));
	assert_fails(btf__distill_base(kernel, &base, &split), EINVAL);
	assert_warning("takes split BTF");
	module = empty_btf(kernel);
	btf__add_decl_tag(module, "tag", 2, -1);
	assert_fails(btf__distill_base(module, &base, &split), EINVAL);
	assert_warning("var 'jiffies'");
}

/* An ELF file with the split BTF in .BTF and its base in .BTF.base. */
static const char *module_file(const struct btf *module)
{
	struct image {
		Elf64_Ehdr header;
		Elf64_Shdr sections[4];
		char names[32], types[2][512];
	} image = {
		.header = { .e_ident = { ELFMAG0, 'E', 'L', 'F', ELFCLASS64,
					 HOST_IS_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB,
					 EV_CURRENT },
			    .e_type = ET_REL,
			    .e_version = EV_CURRENT,
			    .e_shoff = offsetof(struct image, sections),
			    .e_ehsize = sizeof(Elf64_Ehdr),
			    .e_shentsize = sizeof(Elf64_Shdr),
			    .e_shnum = 4,
			    .e_shstrndx = 3 },
		.sections[3] = { .sh_type = SHT_STRTAB,
				 .sh_offset = offsetof(struct image, names),
				 .sh_size = sizeof(image.names) },
		.names = "\0.BTF\0.BTF.base",
	};

	for (int i = 0; i < 2; i++) {
		uint32_t size;
		const void *data = raw_copy(i ? btf__base_btf(module) : module, &size);

		memcpy(image.types[i], data, size);
		image.sections[1 + i] = (Elf64_Shdr){ .sh_name = i ? 6 : 1,
						      .sh_type = SHT_PROGBITS,
						      .sh_offset = image.types[i] - (char *)&image,
						      .sh_size = size };
	}
	return temp_file("module.ko", &image, sizeof(image));
}

TEST(test_a_module_file_brings_its_base_or_moves_to_the_callers)
{
	const char *path = module_file(distilled_module());

	assert_listing(kept(btf__parse(path, NULL)), DISTILLED);
	assert_listing(kept(btf__parse_split(path, other_kernel(8))), RELOCATED);
	assert_fails_null(btf__parse_elf_split(path, other_kernel(4)), EINVAL);
	assert_warning("module.ko", "embedded");
}

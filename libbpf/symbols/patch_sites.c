/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the tables on first need. Their addresses count from the fields that hold them. */
#include "symbols/patch_sites.h"

#include "symbols/jump_tables.h"
#include "symbols/machine_arm64.h"

/* The kernel's struct jump_entry ends in a word, and this is the struct alt_instr of arm64. */
enum { SITE_AT = 0, TARGET_AT = 4, KEY_AT = 8 };
enum { REPLACEMENT_AT = 4, SIZE_AT = 10, ALTERNATIVE_SIZE = 12 };

static uint64_t address_in(const struct image *image, uint64_t field)
{
	struct jump_table lone = { field, field, .entry_size = sizeof(int32_t), .is_signed = true };

	return jump_table_target(&image->binary, &lone, 0);
}

/* As much of a table as the file has. In vmlinux only symbols mark that of the static keys. */
static struct code_range table_named(const struct image *image, const char *name,
				     struct code_range otherwise)
{
	const struct elf_section *section = elf_section_named(&image->file, name);
	struct code_range table =
		section ? (struct code_range){ section->address, section->size } : otherwise;

	table.size = binary_bytes_at(&image->binary, table.start, table.size).left;
	return table;
}

static int add_static_keys(struct image *image, struct diag *diag)
{
	struct code_range table = table_named(image, "__jump_table", image->static_keys);
	size_t entry_size = KEY_AT + elf_word_size(&image->file);

	for (uint64_t at = table.start; code_range_holds(table, at); at += entry_size)
		if (vector_push(&image->patch_sites,
				(struct patch_site){ address_in(image, at + SITE_AT),
						     address_in(image, at + TARGET_AT) }))
			return diag_no_memory(diag);
	return 0;
}

/* Where the instruction at an address jumps to, or 0 if it is no jump. */
static uint64_t arm64_jump_target(const struct image *image, uint64_t address)
{
	struct cursor code = binary_bytes_at(&image->binary, address, sizeof(uint32_t));
	struct instruction step = arm64_decode_word(arm64_take_word(&code), address);

	return step.flow == FLOW_JUMP ? step.target : 0;
}

/* A replacement of no size is made by a function of the kernel, which writes no-ops for a jump. */
static int add_alternatives(struct image *image, struct diag *diag)
{
	struct code_range table = table_named(image, ".altinstructions", (struct code_range){});

	for (uint64_t at = table.start; code_range_holds(table, at); at += ALTERNATIVE_SIZE) {
		struct cursor sizes = binary_bytes_at(&image->binary, at + SIZE_AT, 2);
		struct patch_site site = { .address = address_in(image, at + SITE_AT) };

		if (cursor_u8(&sizes) != sizeof(uint32_t))
			continue;
		site.target = arm64_jump_target(image, site.address);
		if (!site.target && cursor_u8(&sizes))
			site.target =
				arm64_jump_target(image, address_in(image, at + REPLACEMENT_AT));
		if (site.target && vector_push(&image->patch_sites, site))
			return diag_no_memory(diag);
	}
	return 0;
}

static int read_sites(struct image *image, struct diag *diag)
{
	image->patch_sites.count = 0;
	if (add_static_keys(image, diag) ||
	    (image->file.header.e_machine == EM_AARCH64 && add_alternatives(image, diag)))
		return diag->code;
	vector_sort(&image->patch_sites, compare_u64);
	image->has_patch_sites = true;
	return 0;
}

int patch_sites_apply(struct image *image, instruction_list *code, struct diag *diag)
{
	if (!image->has_patch_sites && read_sites(image, diag))
		return diag->code;
	vector_for_each(step, code) {
		const struct patch_site *sites = image->patch_sites.items;
		size_t count = image->patch_sites.count;
		size_t index = PARTITION_POINT(i, count, sites[i].address < step->address);

		if (index == count || sites[index].address != step->address)
			continue;
		step->flow = FLOW_BRANCH;
		step->target = sites[index].target;
		step->is_patched = true;
	}
	return 0;
}

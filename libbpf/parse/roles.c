/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decides what each ELF section holds (programs, data, maps and so on), by its name and flags. Also
 * reads the two sections that are plain values: "license" and "version".
 */
#include "parse/parser.h"

#include "base/cursor.h"
#include "base/log.h"
#include "base/text.h"

static const struct named_role {
	char name[20];
	bool dotted; /* a dot and more text may follow */
	enum section_role role;
} named_roles[] = {
	{ ".data", true, ROLE_DATA },
	{ ".rodata", true, ROLE_DATA },
	{ ".bss", true, ROLE_DATA },
	{ ".percpu", true, ROLE_DATA },
	{ ".maps", false, ROLE_MAPS },
	{ "maps", false, ROLE_LEGACY_MAPS },
	{ ".addr_space.1", false, ROLE_ARENA_DATA },
	{ ".jumptables", false, ROLE_JUMP_TABLES },
	{ ".struct_ops", false, ROLE_STRUCT_OPS },
	{ ".struct_ops.link", false, ROLE_STRUCT_OPS },
	{ "?.struct_ops", false, ROLE_STRUCT_OPS },
	{ "?.struct_ops.link", false, ROLE_STRUCT_OPS },
};

/* Sections that compilers add to any object, and that are skipped without a notice. */
static const char unremarkable_prefixes[][12] = {
	".BTF", ".debug_", ".comment", ".eh_frame", ".note", ".gnu", ".llvm",
};

static bool is_named(const char *name, const char *base, bool dotted)
{
	const char *rest = text_after(name, base);

	return rest && (!*rest || (dotted && *rest == '.'));
}

static enum section_role role_of(const struct elf_section *section)
{
	if (section->data && (section->flags & SHF_EXECINSTR))
		return is_named(section->name, ".text", true) ? ROLE_SUBPROGRAMS : ROLE_PROGRAMS;
	for (size_t i = 0; i < ARRAY_SIZE(named_roles); i++)
		if (is_named(section->name, named_roles[i].name, named_roles[i].dotted))
			return named_roles[i].role;
	return ROLE_NONE;
}

static bool is_unremarkable(const struct elf_section *section)
{
	if (section->flags & (SHF_EXECINSTR | SHF_WRITE))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(unremarkable_prefixes); i++)
		if (text_starts_with(section->name, unremarkable_prefixes[i]))
			return true;
	return false;
}

struct suggestion nearest_known_section(const char *name)
{
	struct suggestion suggestion = suggestion_for(name);

	suggestion_consider(&suggestion, "license");
	suggestion_consider(&suggestion, "version");
	for (size_t i = 0; i < ARRAY_SIZE(named_roles); i++)
		suggestion_consider(&suggestion, named_roles[i].name);
	return suggestion;
}

static cold_path void tell_of_skipping(const char *name)
{
	struct suggestion nearest = nearest_known_section(name);

	if (nearest.best[0])
		log_info("skipping unknown section '%s'; did you mean '%s'?", name, nearest.best);
	else
		log_info("skipping section '%s', which holds no code, maps or data", name);
}

static int read_license(struct parser *parser, const struct elf_section *section)
{
	if (!section->data)
		return malformed(parser, "the 'license' section has no contents");
	memcpy(parser->description->license, section->data, MIN(section->size, LICENSE_SIZE - 1));
	return 0;
}

static int read_version(struct parser *parser, const struct elf_section *section)
{
	struct cursor cursor = elf_section_cursor(parser->file, section, 0);

	if (!section->data || section->size != sizeof(uint32_t))
		return malformed(parser,
				 "the 'version' section has %llu bytes, not 4; declare it as __u32",
				 (unsigned long long)section->size);
	parser->description->has_kernel_version = true;
	parser->description->kernel_version = cursor_u32(&cursor);
	return 0;
}

static int classify(struct parser *parser, const struct elf_section *section)
{
	enum section_role role;

	if (is_unremarkable(section))
		return 0;
	if (text_equal(section->name, "license"))
		return read_license(parser, section);
	if (text_equal(section->name, "version"))
		return read_version(parser, section);
	if (!section->size)
		return 0;
	if (section->size > UINT32_MAX)
		return diag_fail(parser->diag, -E2BIG,
				 "section '%s' is too large: it exceeds 4 GiB", section->name);
	role = role_of(section);
	if (role == ROLE_NONE && log_enabled(LIBBPF_INFO))
		tell_of_skipping(section->name);
	parser->sections[section->index].role = role;
	return 0;
}

static int note_relocations(struct parser *parser, const struct elf_section *section)
{
	if (section->info >= parser->file->section_count ||
	    section->entry_size != sizeof(Elf64_Rel))
		return malformed(parser, "section '%s' is no table of relocations", section->name);
	parser->sections[section->info].relocations = section;
	if (text_equal(parser->file->sections[section->info].name, "license"))
		log_info("section 'license' holds a pointer, not the text; declare an array: "
			 "char LICENSE[] SEC(\"license\")");
	return 0;
}

static int note_name(struct parser *parser, const struct elf_section *section)
{
	uint32_t *first = name_table_find(&parser->section_names, section->name);

	if (!first)
		return name_table_add(&parser->section_names, section->name, section->index);
	if (!parser->file->sections[*first].size)
		*first = section->index;
	else if (section->size)
		parser->sections[*first].has_namesake = true;
	return 0;
}

int parser_refuse_namesakes(struct parser *parser, const char *name)
{
	diag_fail(parser->diag, -LIBBPF_ERRNO__FORMAT,
		  "several sections are named '%s': BTF cannot tell them apart", name);
	return diag_hint(parser->diag, "compile without -fno-unique-section-names, and give the "
				       "'retain' attribute to all of a section or to none");
}

int parse_roles(struct parser *parser)
{
	const struct elf_file *file = parser->file;
	int err = 0;

	/* One extra entry lets section 0 (SHN_UNDEF) be indexed even in a file without sections. */
	parser->sections =
		arena_new(&parser->scratch, struct parsed_section, file->section_count + 1);
	if (!parser->sections || name_table_reserve(&parser->section_names, file->section_count))
		return diag_no_memory(parser->diag);
	for (size_t i = 1; !err && i < file->section_count; i++) {
		const struct elf_section *section = &file->sections[i];

		if (section->type == SHT_REL)
			err = note_relocations(parser, section);
		else if (note_name(parser, section))
			err = diag_no_memory(parser->diag);
		else if (section->type == SHT_PROGBITS || section->type == SHT_NOBITS)
			err = classify(parser, section);
	}
	return err;
}

enum section_role parser_role(const struct parser *parser, uint32_t section)
{
	if (section >= parser->file->section_count || section >= SHN_LORESERVE)
		return ROLE_NONE;
	return parser->sections[section].role;
}

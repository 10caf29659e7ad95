/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns the ELF relocations of code into references to maps, data, functions and externs. */
#include "parse/parser.h"

#include "base/cursor.h"
#include "insn/insn.h"

/* One ELF relocation, with the instruction that it applies to. */
struct site {
	struct parser *parser;
	const struct bpf_insn *insn;
	const struct elf_symbol *symbol;
	uint32_t symbol_index;
	struct reference *reference;
};

#define unrelocatable(site, format, ...)                                                           \
	diag_fail((site)->parser->diag, -LIBBPF_ERRNO__RELOC, format, ##__VA_ARGS__)

/* For a static variable, the relocation names its section, and the offset is in the instruction. */
static uint64_t address_of(const struct site *site)
{
	return site->symbol->value + (int64_t)site->insn->imm;
}

static int refer(const struct site *site, enum reference_kind kind, uint32_t target,
		 uint32_t offset)
{
	site->reference->kind = kind;
	site->reference->target = target;
	site->reference->offset = offset;
	return 0;
}

static int refer_to_extern(const struct site *site, uint32_t index)
{
	const struct extern_description *external =
		&site->parser->description->externs.items[index];

	if (insn_is_call(site->insn) && external->kind != EXTERN_FUNCTION)
		return unrelocatable(site, "cannot call '%s': it is a variable", external->name);
	if (insn_is_call(site->insn))
		return refer(site, REFERENCE_EXTERN_CALL, index, 0);
	if (external->kind == EXTERN_KCONFIG)
		return refer(site, REFERENCE_DATA, site->parser->kconfig_map,
			     external->offset + site->insn->imm);
	return refer(site, REFERENCE_EXTERN, index, 0);
}

static int refer_to_function(const struct site *site)
{
	const struct elf_symbol *symbol = site->symbol;
	bool is_call = insn_is_call(site->insn);
	/* A call's immediate counts instructions, and is one less than the distance. */
	uint64_t address = is_call ? symbol->value + ((int64_t)site->insn->imm + 1) * INSN_SIZE
				   : address_of(site);

	if (is_call && !insn_is_subprogram_call(site->insn))
		return unrelocatable(site, "cannot call '%s': the instruction calls a helper",
				     symbol->name);
	if (address % INSN_SIZE)
		return unrelocatable(site,
				     "cannot reach '%s': its address is inside an instruction",
				     symbol->name);
	return refer(site, is_call ? REFERENCE_CALL : REFERENCE_CALLBACK,
		     description_function_at(site->parser->description, symbol->section,
					     address / INSN_SIZE),
		     0);
}

static int refer_to_map(const struct site *site)
{
	const struct elf_symbol *symbol = site->symbol;
	uint64_t address = symbol->type == STT_SECTION ? address_of(site) : symbol->value;
	uint32_t map = parser_map_at(site->parser, symbol->section, address);

	if (map == NO_INDEX)
		return unrelocatable(site, "cannot reach '%s': no map is defined there",
				     symbol->name);
	return refer(site, REFERENCE_MAP, map, 0);
}

/* Reads a jump table, whose entries are the byte offsets of instructions in the code's section. */
static int read_jump_table(struct parser *parser, const struct elf_symbol *table)
{
	const struct elf_section *section = &parser->file->sections[table->section];
	struct description *description = parser->description;
	uint32_t count = table->size / sizeof(uint64_t), *targets;
	struct cursor cursor;

	if (!section->data || !range_within(table->value, table->size, section->size) ||
	    table->size % sizeof(uint64_t))
		return malformed(parser, "jump table '%s' is not whole entries", table->name);
	/* Overlapping tables could make a small file demand a huge amount of memory. */
	parser->jump_table_bytes += table->size;
	if (parser->jump_table_bytes > parser->file->image_size)
		return malformed(parser, "jump table '%s' overlaps others", table->name);
	cursor = elf_section_cursor(parser->file, section, table->value);
	targets = arena_new(&description->arena, uint32_t, count);
	if (!targets ||
	    vector_push(&description->jump_tables, (struct jump_table){ targets, count }))
		return diag_no_memory(parser->diag);
	for (uint32_t i = 0; i < count; i++) {
		uint64_t insn = cursor_u64(&cursor) / INSN_SIZE;

		targets[i] = MIN(insn, UINT32_MAX);
	}
	return 0;
}

static int refer_to_jump_table(const struct site *site)
{
	struct parser *parser = site->parser;
	const struct elf_symbol *table = site->symbol;
	uint32_t symbol, index = parser->description->jump_tables.count;

	if (table->type == STT_SECTION)
		table = parser_variable_at(parser, table->section, address_of(site));
	if (!table || !table->size)
		return unrelocatable(site,
				     "cannot reach a jump table: it has no symbol with a size");
	symbol = table - parser->symbols.items;
	if (hash_table_get(&parser->jump_tables, symbol, &index))
		return refer(site, REFERENCE_JUMP_TABLE, index, 0);
	if (hash_table_put(&parser->jump_tables, symbol, index))
		return diag_no_memory(parser->diag);
	return read_jump_table(parser, table) ?: refer(site, REFERENCE_JUMP_TABLE, index, 0);
}

static int explain_unloaded(const struct elf_section *section, struct diag *diag)
{
	struct suggestion nearest = nearest_known_section(section->name);

	if (!section->size)
		return diag_because(diag, "its section '%s' is empty; give it a size",
				    section->name);
	diag_because(diag, "its section '%s' is not loaded", section->name);
	if (nearest.best[0])
		return diag_suggest(diag, &nearest);
	return diag_hint(diag, "variables belong in .data, .rodata or .bss (or .data.NAME and the "
			       "like), and maps in .maps");
}

static int explain_unreachable(const struct site *site)
{
	const struct elf_file *file = site->parser->file;
	const struct elf_symbol *symbol = site->symbol;

	unrelocatable(site, "cannot reach '%s'", symbol->name);
	if (symbol->section == SHN_COMMON)
		return diag_because(site->parser->diag,
				    "it is a common symbol; compile with -fno-common");
	if (symbol->section == SHN_UNDEF || symbol->section >= file->section_count)
		return diag_because(site->parser->diag, "it is undefined");
	if (parser_role(site->parser, symbol->section) == ROLE_PROGRAMS)
		return diag_because(site->parser->diag,
				    "it is a program, in section '%s'; move the shared code to a "
				    "function without SEC(), or use a tail call",
				    file->sections[symbol->section].name);
	if (insn_is_call(site->insn))
		return diag_because(site->parser->diag, "it is called, but is no function");
	return explain_unloaded(&file->sections[symbol->section], site->parser->diag);
}

static int resolve(const struct site *site)
{
	const struct parser *parser = site->parser;
	enum section_role role = parser_role(parser, site->symbol->section);

	if (parser->extern_of_symbol[site->symbol_index] != NO_INDEX)
		return refer_to_extern(site, parser->extern_of_symbol[site->symbol_index]);
	if (role == ROLE_SUBPROGRAMS)
		return refer_to_function(site);
	if (insn_is_call(site->insn))
		return explain_unreachable(site);
	switch (role) {
	case ROLE_MAPS:
	case ROLE_LEGACY_MAPS:
		return refer_to_map(site);
	case ROLE_DATA:
	case ROLE_ARENA_DATA:
		return refer(site, REFERENCE_DATA,
			     parser->sections[site->symbol->section].first_map, address_of(site));
	case ROLE_JUMP_TABLES:
		return refer_to_jump_table(site);
	default:
		return explain_unreachable(site);
	}
}

/* Returns 1 if it filled `*reference`, and 0 for a relocation that lies in no function. */
static int read_reference(struct parser *parser, const struct elf_section *section,
			  struct elf_relocation relocation, struct reference *reference)
{
	struct site site = { .parser = parser,
			     .symbol_index = relocation.symbol,
			     .reference = reference };
	const struct function *function;
	uint32_t index, at;

	if (relocation.offset % INSN_SIZE || relocation.offset >= section->size)
		return malformed(parser, "a relocation misses the instructions of '%s'",
				 section->name);
	reference->insn = relocation.offset / INSN_SIZE;
	index = description_function_at(parser->description, section->index, reference->insn);
	if (index == NO_INDEX)
		return 0;
	function = &parser->description->functions.items[index];
	at = reference->insn - function->start;
	site.insn = &function->insns[at];
	site.symbol = parser_symbol(parser, relocation.symbol);
	if (!site.symbol)
		return parser->diag->code;
	if (!insn_is_call(site.insn) &&
	    !(insn_is_wide_load(site.insn) && at + 1 < function->insn_count))
		unrelocatable(&site,
			      "cannot reach '%s': instruction %u is neither a call nor a wide load",
			      site.symbol->name, at);
	else if (resolve(&site) == 0)
		return 1;
	return diag_within(parser->diag, "function '%s'", function->name);
}

static int give_references(struct function *function, void *run, uint32_t count,
			   void *context maybe_unused)
{
	function->references.items = run;
	function->references.count = count;
	return 0;
}

static int read_references(struct parser *parser, const struct elf_section *section,
			   const struct elf_section *table)
{
	size_t total = elf_relocation_count(table), count = 0;
	struct reference *references =
		arena_new(&parser->description->arena, struct reference, total);

	if (!references)
		return diag_no_memory(parser->diag);
	for (size_t i = 0; i < total; i++) {
		int found =
			read_reference(parser, section, elf_relocation_at(parser->file, table, i),
				       &references[count]);

		if (found < 0)
			return found;
		count += found;
	}
	return parser_distribute(parser, section->index, references, count, sizeof(*references),
				 give_references, NULL);
}

int parse_references(struct parser *parser)
{
	for (size_t i = 0; i < parser->file->section_count; i++) {
		const struct parsed_section *section = &parser->sections[i];

		if (section->functions.count && section->relocations &&
		    read_references(parser, &parser->file->sections[i], section->relocations))
			return parser->diag->code;
	}
	return 0;
}

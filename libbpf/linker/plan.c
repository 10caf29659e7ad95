/* SPDX-License-Identifier: BSD-2-Clause */
/* Adds an input to the plan: checks that it fits the others, and gives each section its offset. */
#include "linker/plan.h"

#include <inttypes.h>

static const char *nature_of(const struct elf_section *section)
{
	if (section->flags & SHF_EXECINSTR)
		return "code";
	if (section->type == SHT_NOBITS)
		return "zeroed data";
	return section->flags & SHF_WRITE ? "writable data" : "constant data";
}

static int check_same_nature(const struct output_section *output, const struct elf_section *piece,
			     struct diag *diag)
{
	const struct elf_section *first = &output->header;

	if (first->type == piece->type && first->flags == piece->flags &&
	    first->entry_size == piece->entry_size)
		return 0;
	diag_fail(diag, -EINVAL, "differs from that of '%s'", output->origin->name);
	if (!text_equal(nature_of(first), nature_of(piece)))
		diag_because(diag, "it holds %s here and %s there", nature_of(piece),
			     nature_of(first));
	else
		diag_because(diag,
			     "its flags and entry size are %#" PRIx64 " and %" PRIu64
			     " here, and %#" PRIx64 " and %" PRIu64 " there",
			     piece->flags, piece->entry_size, first->flags, first->entry_size);
	return diag_hint(diag, "declare their contents alike, or rename one of them");
}

/* These sections hold one value for the whole object, so they are not concatenated. */
static bool is_single(const char *name)
{
	return text_equal(name, "license") || text_equal(name, "version");
}

static int check_same_value(const struct output_section *output, const struct elf_section *piece,
			    struct diag *diag)
{
	const struct elf_section *first = &output->header;

	if (first->size == piece->size &&
	    (!piece->data || memcmp(first->data, piece->data, piece->size) == 0))
		return 0;
	diag_fail(diag, -EINVAL, "differs from that of '%s'", output->origin->name);
	if (piece->data && text_equal(piece->name, "license"))
		diag_because(diag, "it says \"%.63s\" here and \"%.63s\" there",
			     (const char *)piece->data, (const char *)first->data);
	return diag_hint(diag, "an object has one %s, so make them equal or keep only one",
			 piece->name);
}

static int start_section(struct linker_plan *plan, const struct linker_input *input,
			 struct input_section *section, struct diag *diag)
{
	struct output_section output = { .header = section->header, .origin = input };

	output.header.size = 0;
	section->output = plan->sections.count;
	if (vector_push(&plan->sections, output) ||
	    name_table_add(&plan->section_names, output.header.name, section->output))
		return diag_no_memory(diag);
	return 0;
}

static int append_piece(struct output_section *output, struct input_section *section,
			struct diag *diag)
{
	const struct elf_section *piece = &section->header;
	uint64_t alignment = MAX(output->header.alignment, MAX(piece->alignment, 1U));
	uint64_t offset = round_up(output->header.size, alignment);

	if (offset > LINKER_SECTION_LIMIT || piece->size > LINKER_SECTION_LIMIT - offset)
		return diag_fail(diag, -E2BIG, "too large: a linked section stays below 4 GiB");
	section->offset = offset;
	output->header.size = offset + piece->size;
	output->header.alignment = alignment;
	output->relocation_count += section->relocation_count;
	return 0;
}

static int place_section(struct linker_plan *plan, const struct linker_input *input,
			 struct input_section *section, struct diag *diag)
{
	const uint32_t *known = name_table_find(&plan->section_names, section->header.name);
	struct output_section *output;

	section->offset = 0;
	section->repeated = known && is_single(section->header.name);
	if (known)
		section->output = *known;
	else if (start_section(plan, input, section, diag))
		return diag->code;
	output = &plan->sections.items[section->output];
	if (check_same_nature(output, &section->header, diag))
		return diag->code;
	return section->repeated ? check_same_value(output, &section->header, diag)
				 : append_piece(output, section, diag);
}

static int check_byte_order(struct linker_plan *plan, const struct linker_input *input,
			    struct diag *diag)
{
	if (!plan->inputs.count)
		plan->big_endian = input->big_endian;
	if (input->big_endian == plan->big_endian)
		return 0;
	return diag_fail(diag, -EOPNOTSUPP,
			 "the byte order differs: it is %s-endian and '%s' is not; "
			 "compile all with the same -target",
			 input->big_endian ? "big" : "little", plan->inputs.items[0]->name);
}

static int check_record_sizes(struct linker_plan *plan, const struct btf_ext *ext,
			      struct diag *diag)
{
	for (int part = 0; ext && part < BTF_EXT_PARTS; part++) {
		const struct btf_ext_table *table = &ext->tables[part];
		uint32_t *size = &plan->record_sizes[part];

		if (!table->count)
			continue;
		if (*size && *size != table->record_size)
			return diag_fail(
				diag, -EINVAL,
				".BTF.ext differs from that of earlier inputs: its records have "
				"%u bytes, not %u; compile all with the same compiler",
				table->record_size, *size);
		*size = table->record_size;
	}
	return 0;
}

int linker_plan_start(struct linker_plan *plan, struct diag *diag)
{
	plan->big_endian = HOST_IS_BIG_ENDIAN;
	if (vector_push(&plan->sections, (struct output_section){}) ||
	    vector_push(&plan->symbols, (struct elf_symbol){ .name = "" }))
		return diag_no_memory(diag);
	return 0;
}

int linker_plan_add(struct linker_plan *plan, struct linker_input *input, struct diag *diag)
{
	if (check_byte_order(plan, input, diag) || check_record_sizes(plan, input->ext, diag))
		return diag->code;
	for (size_t i = 1; i < input->section_count; i++) {
		struct input_section *section = &input->sections[i];

		if (section_is_kept(section) && place_section(plan, input, section, diag))
			return diag_within(diag, "section '%s'", section->header.name);
	}
	if (linker_plan_symbols(plan, input, diag))
		return diag->code;
	return vector_push(&plan->inputs, input) ? diag_no_memory(diag) : 0;
}

void linker_plan_free(struct linker_plan *plan)
{
	vector_free(&plan->inputs);
	vector_free(&plan->sections);
	vector_free(&plan->symbols);
	vector_free(&plan->globals);
	name_table_free(&plan->section_names);
	name_table_free(&plan->global_names);
	*plan = (struct linker_plan){};
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Making the output's DATASECs. A compiler leaves their sizes and the offsets of global variables
 * at 0; here both are filled in. Those that list only externs (.kconfig, .ksyms) have no ELF
 * section.
 */
#include "linker/output.h"

#include "btf/edit.h"

/* The entries of one DATASEC of the output. */
struct listing {
	const char *name;
	bool describes_data; /* some input has both a DATASEC and an ELF section of this name */
	VECTOR(struct btf_var_secinfo) entries;
};

struct lister {
	const struct linker_plan *plan;
	VECTOR(struct listing) listings; /* in order of first mention */
	struct name_table names;
	VECTOR(bool) listed; /* for each global of the plan, whether it has an entry yet */
};

static void lister_release(struct lister *lister)
{
	vector_for_each(listing, &lister->listings)
		vector_free(&listing->entries);
	vector_free(&lister->listings);
	name_table_free(&lister->names);
	vector_free(&lister->listed);
}

/* NULL if memory ran out. */
static struct listing *listing_named(struct lister *lister, const char *name)
{
	const uint32_t *index = name_table_find(&lister->names, name);

	if (index)
		return &lister->listings.items[*index];
	if (name_table_add(&lister->names, name, lister->listings.count) ||
	    vector_push(&lister->listings, (struct listing){ .name = name }))
		return NULL;
	return &lister->listings.items[lister->listings.count - 1];
}

/* A global is listed once: by the input whose definition prevails, or the first to declare it. */
static bool takes_entry(struct lister *lister, const struct linker_global *global,
			const struct linker_input *input)
{
	bool *listed = &lister->listed.items[global - lister->plan->globals.items];

	if (*listed || (symbol_is_defined(global->source) && global->input != input))
		return false;
	*listed = true;
	return true;
}

static int list_entries(struct lister *lister, const struct linker_input *input,
			const struct btf_type *type, const uint32_t *ids)
{
	const char *name = btf_name(input->btf, type->name_off);
	const struct input_section *section = input_section_named(input, name);
	struct listing *listing = listing_named(lister, name);

	if (!listing)
		return -ENOMEM;
	listing->describes_data |= section != NULL;
	if (section && section->repeated)
		return 0;
	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		struct btf_var_secinfo entry = btf_var_secinfos(type)[i];
		const struct linker_global *global =
			linker_global_of(lister->plan, input, entry.type);

		if (global && !takes_entry(lister, global, input))
			continue;
		if (global && symbol_is_defined(global->source))
			entry.offset = lister->plan->symbols.items[global->symbol].value;
		else if (section)
			entry.offset += section->offset;
		entry.type = ids[entry.type];
		if (vector_push(&listing->entries, entry))
			return -ENOMEM;
	}
	return 0;
}

static int list_input(struct lister *lister, const struct linker_input *input, const uint32_t *ids)
{
	/* DATASECs come in the order of the sections that they describe. */
	for (size_t i = 1; i < input->section_count; i++)
		if (section_is_kept(&input->sections[i]) &&
		    !listing_named(lister, input->sections[i].header.name))
			return -ENOMEM;
	for (uint32_t id = 1; input->btf && id < btf_count(input->btf); id++) {
		const struct btf_type *type = btf_type_at(input->btf, id);

		if (btf_is_datasec(type) && list_entries(lister, input, type, ids))
			return -ENOMEM;
	}
	return 0;
}

static int add_data_section(const struct linker_plan *plan, const struct listing *listing,
			    struct btf *btf, struct diag *diag)
{
	const uint32_t *index = name_table_find(&plan->section_names, listing->name);
	uint32_t size = index ? plan->sections.items[*index].header.size : 0;

	if (listing->entries.count > UINT16_MAX)
		return diag_fail(diag, -E2BIG,
				 "section '%s' has too many variables: there are %zu, and BTF can "
				 "list %u; move some to a section of another name",
				 listing->name, listing->entries.count, UINT16_MAX);
	return btf_add_record(btf, listing->name,
			      btf_info(BTF_KIND_DATASEC, listing->entries.count, false), size,
			      listing->entries.items, diag);
}

int linker_data_sections(const struct linker_plan *plan, linker_id_maps ids, struct btf *btf,
			 struct diag *diag)
{
	scoped(lister_release) struct lister lister = { .plan = plan };

	if (!vector_extend(&lister.listed, plan->globals.count))
		return diag_no_memory(diag);
	for (size_t i = 0; i < plan->inputs.count; i++)
		if (list_input(&lister, plan->inputs.items[i], ids[i]))
			return diag_no_memory(diag);
	vector_for_each(listing, &lister.listings)
		if ((listing->entries.count || listing->describes_data) &&
		    add_data_section(plan, listing, btf, diag) < 0)
			return diag->code;
	return 0;
}

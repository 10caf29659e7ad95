/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the addresses of ksyms that have no type, all in one walk over kallsyms. */
#include <inttypes.h>

#include "load/externs.h"

struct address_search {
	struct load *load;
	struct name_table names; /* maps each name to its extern's index */
	const char *hidden; /* the name of an extern whose address read as 0 */
	bool sees_addresses;
};

static void address_search_free(struct address_search *search)
{
	name_table_free(&search->names);
}

/* The walk cannot end early, since a later symbol may have the same name. */
static int visit_symbol(const struct kernel_symbol *symbol, void *context)
{
	struct address_search *search = context;
	struct load *load = search->load;
	/* Link-time optimisation adds a suffix to the static variables that it exposes. */
	const char *suffix = symbol->type == 'd' ? strstr(symbol->name, ".llvm.") : NULL;
	size_t length = suffix ? (size_t)(suffix - symbol->name) : symbol->name_length;
	const uint32_t *index = name_table_find_n(&search->names, symbol->name, length);
	struct extern_value *value;
	const char *name;

	search->sees_addresses |= symbol->address != 0;
	if (!index)
		return 0;
	value = &load->externs[*index];
	name = load->description->externs.items[*index].name;
	if (value->found && value->address != symbol->address) {
		diag_fail(load->diag, -EINVAL,
			  "it is ambiguous: the kernel has such symbols at %#" PRIx64
			  " and %#" PRIx64,
			  value->address, symbol->address);
		return diag_within(load->diag, "extern '%s'", name);
	}
	*value = (struct extern_value){ .found = true, .address = symbol->address };
	if (!symbol->address)
		search->hidden = name;
	return 0;
}

int resolve_addresses(struct load *load)
{
	scoped(address_search_free) struct address_search search = { .load = load };
	const struct description *description = load->description;
	struct backend *backend = load->backend;

	for (uint32_t i = 0; i < description->externs.count; i++)
		if (description->externs.items[i].kind == EXTERN_ADDRESS &&
		    name_table_add(&search.names, description->externs.items[i].name, i))
			return diag_no_memory(load->diag);
	if (!search.names.entries.count)
		return 0;
	if (backend->operations->for_each_symbol(backend, visit_symbol, &search, load->diag) < 0)
		return extern_failure(load->diag);
	/*
	 * kallsyms shows every address as 0 to a process that may not see them. A single 0 proves
	 * nothing, because a per-CPU symbol can really be at 0.
	 */
	if (search.hidden && !search.sees_addresses)
		return diag_fail(
			load->diag, -EPERM,
			"cannot find the address of extern '%s': seeing addresses takes CAP_SYSLOG, and kernel.kptr_restrict below 2",
			search.hidden);
	return 0;
}

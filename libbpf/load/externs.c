/* SPDX-License-Identifier: BSD-2-Clause */
/* Resolves externs, and refuses an object that cannot do without one that is missing. */
#include "load/externs.h"

#include "base/suggest.h"

static int offer_option(const char *name, const char *value maybe_unused, void *suggestion)
{
	suggestion_consider(suggestion, name);
	return 0;
}

static int offer_symbol(const struct kernel_symbol *symbol, void *suggestion)
{
	suggestion_consider(suggestion, symbol->name);
	return 0;
}

static cold_path int explain_missing(struct load *load, const struct extern_description *item)
{
	struct suggestion suggestion = suggestion_for(item->name);
	struct backend *backend = load->backend;
	char module[MODULE_NAME_SIZE];
	DIAG(ignored);

	if (item->kind == EXTERN_KCONFIG) {
		diag_fail(load->diag, -ESRCH,
			  "cannot resolve it: the kernel's configuration does not set it");
		diag_within(load->diag, "extern '%s'", item->name);
		backend->operations->for_each_config(backend, offer_option, &suggestion, &ignored);
	} else {
		diag_fail(load->diag, -ESRCH, "cannot resolve it: the kernel has no such symbol");
		diag_within(load->diag, "extern '%s'", item->name);
		if (!backend->types.given && module_find_unloaded(item->name, module))
			return diag_hint(load->diag,
					 "it is in a module that is not loaded: modprobe %s",
					 module);
		backend->operations->for_each_symbol(backend, offer_symbol, &suggestion, &ignored);
	}
	diag_hint(load->diag, "declare it __weak to have it read as 0");
	return diag_suggest(load->diag, &suggestion);
}

static int refuse_missing(struct load *load)
{
	vector_for_each(item, &load->description->externs) {
		bool settled = item->kind == EXTERN_KCONFIG || !load->backend->deferred;

		if (settled && !item->weak && !extern_value_of(load, item)->found)
			return explain_missing(load, item);
	}
	return 0;
}

int resolve_externs(struct load *load)
{
	size_t count = load->description->externs.count;
	int err;

	if (!count)
		return 0;
	load->externs = arena_new(&load->arena, struct extern_value, count);
	if (!load->externs)
		return diag_no_memory(load->diag);
	err = resolve_options(load);
	if (!err && !load->backend->deferred)
		err = resolve_addresses(load) ?: resolve_typed_symbols(load);
	return err ?: refuse_missing(load);
}

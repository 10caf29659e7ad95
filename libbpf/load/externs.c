/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The load stage that resolves externs. The externs_*.c files find the values. This file calls
 * them, and fails the load if an extern that is not weak is still missing.
 */
#include "load/externs.h"

#include "base/log.h"
#include "base/suggest.h"

static int offer_option(const char *name, const char *value maybe_unused, void *suggestion)
{
	suggestion_consider(suggestion, name);
	return 0;
}

static cold_path int explain_missing_option(struct load *load, const char *name)
{
	struct suggestion suggestion = suggestion_for(name);
	DIAG(ignored);

	diag_fail(load->diag, -ESRCH,
		  "cannot resolve it: the kernel's configuration does not set it");
	diag_hint(load->diag, "declare it __weak to have it read as 0");
	load->backend->operations->for_each_config(load->backend, offer_option, &suggestion,
						   &ignored);
	return diag_suggest(load->diag, &suggestion);
}

struct symbol_survey {
	struct suggestion suggestion;
	bool has_variables;
};

static int survey_symbol(const struct kernel_symbol *symbol, void *context)
{
	struct symbol_survey *survey = context;

	suggestion_consider(&survey->suggestion, symbol->name);
	survey->has_variables |= symbol->type == 'b' && !symbol->module;
	return 0;
}

static cold_path int explain_missing_address(struct load *load, const char *name)
{
	struct symbol_survey survey = { .suggestion = suggestion_for(name) };
	char module[MODULE_NAME_SIZE];
	DIAG(ignored);

	diag_fail(load->diag, -ESRCH, "cannot resolve it: kallsyms has no such symbol");
	if (!load->backend->types.given && module_find_unloaded(name, module))
		return diag_hint(load->diag, "it is in a module that is not loaded: modprobe %s",
				 module);
	load->backend->operations->for_each_symbol(load->backend, survey_symbol, &survey, &ignored);
	if (!survey.has_variables)
		diag_hint(load->diag, "it lists variables only with CONFIG_KALLSYMS_ALL");
	diag_hint(load->diag, "declare it __weak to have it read as 0");
	return diag_suggest(load->diag, &survey.suggestion);
}

static int refuse_missing(struct load *load)
{
	vector_for_each(item, &load->description->externs) {
		bool settled = item->kind == EXTERN_KCONFIG || !load->backend->deferred;

		/* resolve_typed_symbols() has already reported the typed ones. */
		if (item->kind == EXTERN_VARIABLE || item->kind == EXTERN_FUNCTION)
			continue;
		if (!settled || item->weak || extern_value_of(load, item)->found)
			continue;
		if (item->kind == EXTERN_KCONFIG)
			explain_missing_option(load, item->name);
		else
			explain_missing_address(load, item->name);
		if (load_settle_extern(load, item))
			return load->diag->code;
	}
	return 0;
}

/* externs_kconfig.c logs the options that have a value, as only it has their text. */
static void log_outcomes(const struct load *load)
{
	vector_for_each(item, &load->description->externs) {
		const struct extern_value *value = extern_value_of(load, item);

		if (!value->found && item->weak)
			log_debug("extern '%s': not found, and weak, so it reads as 0", item->name);
		else if (value->found && item->kind == EXTERN_ADDRESS)
			log_debug("extern '%s': resolved to its address in kallsyms", item->name);
		else if (value->found && item->kind != EXTERN_KCONFIG)
			log_debug("extern '%s': resolved to type %u in the BTF of %s", item->name,
				  value->btf_id, value->btf_fd ? "a module" : "vmlinux");
	}
}

static int allocate_values(struct load *load)
{
	load->externs =
		arena_new(&load->arena, struct extern_value, load->description->externs.count);
	return load->externs ? 0 : diag_no_memory(load->diag);
}

int resolve_externs(struct load *load)
{
	int err;

	if (!load->description->externs.count)
		return 0;
	err = allocate_values(load) ?: resolve_options(load);
	if (!err && !load->backend->deferred)
		err = resolve_addresses(load) ?: resolve_typed_symbols(load);
	if (!err && !load->backend->deferred)
		log_outcomes(load);
	return err ?: refuse_missing(load);
}

int resolve_kernel_externs(struct load *load)
{
	if (!load->description->externs.count)
		return 0;
	return allocate_values(load) ?: expect_externs(load) ?: resolve_addresses(load) ?: resolve_typed_symbols(load);
}

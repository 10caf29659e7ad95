/* SPDX-License-Identifier: BSD-2-Clause */
/* Looks for a name that BTF lacks among the kernel's symbols and modules, and for near misses. */
#include "kernel/explain_type.h"

#include <stdio.h>

#include "base/text.h"
#include "kernel/kallsyms.h"
#include "kernel/traceable.h"

/* What kallsyms has under a name. */
struct sighting {
	const char *name;
	char type; /* 0 if it has no such symbol */
	char module[MODULE_NAME_SIZE];
	char clone[SUGGESTION_SIZE];
};

static int look_for_symbol(const struct kernel_symbol *symbol, void *context)
{
	struct sighting *sighting = context;
	const char *suffix = text_after(symbol->name, sighting->name);

	if (suffix && *suffix == '.' && !*sighting->clone && !text_ends_with(suffix, ".cold"))
		text_copy(sighting->clone, sizeof(sighting->clone), symbol->name);
	if (!suffix || *suffix)
		return 0;
	sighting->type = symbol->type;
	text_copy(sighting->module, sizeof(sighting->module), symbol->module ?: "vmlinux");
	return 1;
}

static bool explain_by_symbol(struct diag *diag, const struct kernel_types *types,
			      const struct sought_type *sought)
{
	bool wants_code = sought->kinds == BTF_KINDS(BTF_KIND_FUNC);
	struct sighting sighting = { .name = sought->name };
	DIAG(ignored);

	kallsyms_for_each(KALLSYMS_PATH, look_for_symbol, &sighting, &ignored);
	if (!sighting.type) {
		if (!wants_code || !*sighting.clone)
			return false;
		diag_hint(diag,
			  "the compiler left only the clone '%s', which SEC(\"e=%s\") can probe",
			  sighting.clone, sought->name);
	} else if (sought->module && !text_equal(sought->module, sighting.module)) {
		diag_hint(diag, "it is in '%s'", sighting.module);
	} else if (wants_code != kernel_symbol_is_code(sighting.type)) {
		diag_hint(diag, "the symbol of that name is a %s",
			  wants_code ? "variable" : "function");
	} else if (kernel_types_modules_hidden(types) && !text_equal(sighting.module, "vmlinux")) {
		diag_hint(diag, "it is in module '%s', whose BTF takes CAP_SYS_ADMIN to read",
			  sighting.module);
	} else {
		diag_hint(diag, "'%s' has the symbol but no BTF for it: %s", sighting.module,
			  wants_code ? "a kprobe needs none"
				     : "declare it `extern const void` for its address");
	}
	return true;
}

static bool explain_by_module(struct diag *diag, const struct kernel_types *types,
			      const char *module)
{
	if (text_equal(module, "vmlinux") || kernel_types_has_module(types, module))
		return false;
	if (!module_is_loaded(module))
		diag_hint(diag,
			  module_is_installed(module) ? "the module is not loaded: modprobe %s"
						      : "there is no module '%s'",
			  module);
	else if (kernel_types_modules_hidden(types))
		diag_hint(diag, "reading a module's BTF takes CAP_SYS_ADMIN");
	else
		diag_hint(diag, "module '%s' has no BTF: that takes CONFIG_DEBUG_INFO_BTF_MODULES",
			  module);
	return true;
}

static bool explain_by_unloaded(struct diag *diag, const char *prefix, const char *name)
{
	char symbol[SUGGESTION_SIZE], module[MODULE_NAME_SIZE];

	snprintf(symbol, sizeof(symbol), "%s%s", prefix, name);
	if (!module_find_unloaded(symbol, module))
		return false;
	diag_hint(diag, "it is in a module that is not loaded: modprobe %s", module);
	return true;
}

static bool explain_by_running_kernel(struct diag *diag, const struct kernel_types *types,
				      const struct sought_type *sought)
{
	uint32_t symbol_kinds = BTF_KINDS(BTF_KIND_FUNC) | BTF_KINDS(BTF_KIND_VAR);

	if (sought->module && explain_by_module(diag, types, sought->module))
		return true;
	if (text_equal(sought->prefix, "btf_trace_"))
		return explain_by_unloaded(diag, "__tracepoint_", sought->name);
	if (*sought->prefix || !(sought->kinds & symbol_kinds))
		return false;
	return explain_by_symbol(diag, types, sought) ||
	       explain_by_unloaded(diag, "", sought->name);
}

bool kernel_type_explain(struct diag *diag, const struct kernel_types *types,
			 const struct sought_type *sought)
{
	struct suggestion suggestion = suggestion_for(sought->name);

	if (!types->given && explain_by_running_kernel(diag, types, sought))
		return true;
	kernel_types_suggest(types, sought->prefix, sought->kinds, &suggestion);
	if (*suggestion.best)
		diag_suggest(diag, &suggestion);
	else if (kernel_types_modules_hidden(types))
		diag_hint(diag, "modules were not searched, as that takes CAP_SYS_ADMIN");
	else
		return false;
	return true;
}

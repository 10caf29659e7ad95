/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out why a kernel function cannot be probed, from kallsyms and the kernel's lists. */
#include "kernel/explain_function.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

#include "base/hash.h"
#include "base/suggest.h"
#include "base/text.h"
#include "kernel/features.h"
#include "kernel/kallsyms.h"
#include "kernel/module_files.h"
#include "kernel/traceable.h"

enum { SYMBOL_SIZE = 512, EXPLANATIONS_PER_MINUTE = 20 };

bool explanation_is_affordable(void)
{
	static atomic_uint period_start, spent;
	struct timespec now = {};

	clock_gettime(CLOCK_MONOTONIC, &now);
	if ((unsigned int)now.tv_sec - atomic_load(&period_start) >= 60) {
		atomic_store(&period_start, now.tv_sec);
		atomic_store(&spent, 0);
	}
	return atomic_fetch_add(&spent, 1) < EXPLANATIONS_PER_MINUTE;
}

struct function_clues {
	const char *name;
	char module[MODULE_NAME_SIZE]; /* the MODULE of MODULE:NAME, or "" */
	char syscall[SYMBOL_SIZE]; /* the wrapper, if the name is that of a system call */
	struct suggestion nearest;

	size_t count;
	uint64_t addresses[2];
	char clone[SYMBOL_SIZE], other_module[MODULE_NAME_SIZE];
	uint64_t init_start, init_end;
	bool is_data, is_syscall;
	bool offers_more; /* whether to suggest a probe specification for inlined copies */
};

/* The padding before a function and its .cold part have symbols, but are not function entries. */
static bool is_entry(const struct kernel_symbol *symbol)
{
	return kernel_symbol_is_code(symbol->type) && !text_starts_with(symbol->name, "__pfx_") &&
	       !text_starts_with(symbol->name, "__cfi_") && !strstr(symbol->name, ".cold");
}

static void note_namesake(struct function_clues *clues, const struct kernel_symbol *symbol)
{
	const char *module = symbol->module ?: "vmlinux";

	if (!kernel_symbol_is_code(symbol->type))
		clues->is_data = true;
	else if (clues->module[0] && !text_equal(clues->module, module))
		text_copy(clues->other_module, sizeof(clues->other_module), module);
	else if (clues->count++ < ARRAY_SIZE(clues->addresses))
		clues->addresses[clues->count - 1] = symbol->address;
}

static int gather(const struct kernel_symbol *symbol, void *context)
{
	struct function_clues *clues = context;
	const char *rest = text_after(symbol->name, clues->name);

	if (rest && !*rest)
		note_namesake(clues, symbol);
	else if (text_equal(symbol->name, "_sinittext"))
		clues->init_start = symbol->address;
	else if (text_equal(symbol->name, "_einittext"))
		clues->init_end = symbol->address;
	else if (!is_entry(symbol))
		return 0;
	else if (rest && *rest == '.')
		text_copy(clues->clone, sizeof(clues->clone), symbol->name);
	else if (text_equal(symbol->name, clues->syscall))
		clues->is_syscall = true;
	else if (!clues->count)
		suggestion_consider(&clues->nearest, symbol->name);
	return 0;
}

static const char *without_syscall_prefix(const char *name)
{
	return text_after(name, "sys_") ?: text_after(name, "SyS_") ?: name;
}

static int explain_unknown(struct diag *diag, const struct function_clues *clues)
{
	char module[MODULE_NAME_SIZE];
	enum module_evidence evidence = module_guess_unloaded(clues->name, clues->name, module);

	if (evidence == MODULE_CERTAIN)
		return diag_because(
			diag, "it is in the module '%s', which is not loaded; run 'modprobe %s'",
			module, module);
	diag_because(diag, "the kernel has no such function");
	diag_suggest(diag, &clues->nearest);
	if (evidence == MODULE_LIKELY)
		return diag_hint(
			diag,
			"it may be in the module '%s', which is not loaded; run 'modprobe %s'",
			module, module);
	if (!clues->nearest.best[0] && clues->offers_more)
		diag_hint(diag, "if it is inlined, SEC(\"e=%s\") finds the copies", clues->name);
	return diag->code;
}

static int explain_absent(struct diag *diag, const struct function_clues *clues)
{
	const char *module = clues->module;

	if (clues->other_module[0])
		return diag_because(diag, "that function is in '%s', not in '%s'",
				    clues->other_module, module);
	if (*module && !module_is_loaded(module) && module_is_installed(module))
		return diag_because(diag, "the module '%s' is not loaded; run 'modprobe %s'",
				    module, module);
	if (clues->clone[0])
		return diag_because(
			diag, "the compiler left only the clone '%s'; SEC(\"e=%s\") follows clones",
			clues->clone, clues->name);
	if (clues->is_syscall)
		return diag_because(
			diag,
			"that system call's function is '%s' here; SEC(\"ksyscall/%s\") finds it anywhere",
			clues->syscall, without_syscall_prefix(clues->name));
	if (clues->is_data)
		return diag_because(diag, "that symbol is data, not a function");
	return explain_unknown(diag, clues);
}

static int is_named(const struct traceable_function *function, void *name)
{
	return text_equal(function->name, name);
}

static bool explain_forbidden(struct diag *diag, const char *name, uint64_t address)
{
	scoped(kprobe_blacklist_free) struct kprobe_blacklist blacklist = {};
	DIAG(ignored);

	kprobe_blacklist_read(&blacklist, &ignored);
	if (kprobe_blacklist_has(&blacklist, address))
		diag_because(diag, "'%s' is on the kernel's kprobe blacklist", name);
	else if (traceable_for_each(is_named, (void *)name, &ignored) == 0)
		diag_because(diag, "'%s' is a notrace function, which the kernel keeps from probes",
			     name);
	else
		return false;
	diag_hint(diag, "probe a function that calls it or that it calls");
	return true;
}

static bool explain_function(struct diag *diag, const char *name, bool offers_more)
{
	const char *colon = strchr(name, ':');
	struct function_clues clues = { .name = colon ? colon + 1 : name,
					.offers_more = offers_more };
	DIAG(ignored);

	if (colon)
		text_copy_n(clues.module, sizeof(clues.module), name, colon - name);
	snprintf(clues.syscall, sizeof(clues.syscall), "%s%s",
		 kernel_syscall_prefix() ?: "__se_sys_", without_syscall_prefix(clues.name));
	clues.nearest = suggestion_for(clues.name);
	if (kallsyms_for_each(KALLSYMS_PATH, gather, &clues, &ignored))
		return false;

	if (!clues.count) {
		explain_absent(diag, &clues);
	} else if (clues.count > 1) {
		diag_because(diag, "the kernel has %zu functions of that name", clues.count);
		diag_hint(diag, "SEC(\"e=%s\") probes them all", clues.name);
		if (clues.addresses[0])
			diag_hint(diag, "or attach by address (%#" PRIx64 ", %#" PRIx64 "%s)",
				  clues.addresses[0], clues.addresses[1],
				  clues.count > 2 ? ", ..." : "");
	} else if (clues.addresses[0] >= clues.init_start && clues.addresses[0] < clues.init_end) {
		diag_because(diag, "it ran only while the kernel booted, and its code is gone");
	} else {
		return explain_forbidden(diag, clues.name, clues.addresses[0]);
	}
	return true;
}

bool kernel_function_explain(struct diag *diag, const char *name)
{
	return explain_function(diag, name, true);
}

bool kernel_symbol_explain(struct diag *diag, const char *name)
{
	return explain_function(diag, name, false);
}

static int mark_traceable(const struct traceable_function *function, void *names)
{
	uint32_t *seen = name_table_find(names, function->name);

	if (seen)
		++*seen;
	return 0;
}

const char *kernel_function_at_fault(const char *const *names, size_t count)
{
	scoped(name_table_free) struct name_table seen = {};
	DIAG(ignored);

	if (count == 1)
		return names[0];
	for (size_t i = 0; i < count; i++)
		if (!names[i] || name_table_add(&seen, names[i], 0))
			return NULL;
	if (traceable_for_each(mark_traceable, &seen, &ignored))
		return NULL;
	vector_for_each(entry, &seen.entries)
		if (entry->value != 1)
			return entry->name;
	return NULL;
}

struct address_clues {
	uint64_t address;
	uint64_t start; /* of the nearest symbol at or below it */
	char name[SYMBOL_SIZE];
	bool is_code, has_symbol_above;
};

static int track_nearest(const struct kernel_symbol *symbol, void *context)
{
	struct address_clues *clues = context;

	if (symbol->address > clues->address) {
		clues->has_symbol_above = true;
	} else if (symbol->address > clues->start) {
		clues->start = symbol->address;
		clues->is_code = kernel_symbol_is_code(symbol->type);
		text_copy(clues->name, sizeof(clues->name), symbol->name);
	}
	return 0;
}

bool kernel_address_explain(struct diag *diag, uint64_t address)
{
	struct address_clues clues = { .address = address };
	DIAG(ignored);

	if (kallsyms_for_each(KALLSYMS_PATH, track_nearest, &clues, &ignored) ||
	    (!clues.start && !clues.has_symbol_above))
		return false;
	if (clues.is_code && clues.has_symbol_above)
		return explain_forbidden(diag, clues.name, address);
	diag_because(diag, "the kernel has no code there; addresses change with every boot");
	return true;
}

struct syscall_clues {
	const char *prefix;
	struct suggestion nearest;
	bool exists;
};

static int consider_syscall(const struct kernel_symbol *symbol, void *context)
{
	struct syscall_clues *clues = context;
	const char *name = text_after(symbol->name, clues->prefix);

	if (name) {
		clues->exists |= text_equal(name, clues->nearest.wanted);
		suggestion_consider(&clues->nearest, name);
	}
	return 0;
}

bool kernel_syscall_explain(struct diag *diag, const char *prefix, const char *name)
{
	const char *bare = text_after(name, prefix) ?: without_syscall_prefix(name);
	struct syscall_clues clues = { .prefix = prefix, .nearest = suggestion_for(bare) };
	DIAG(ignored);

	if (kallsyms_for_each(KALLSYMS_PATH, consider_syscall, &clues, &ignored) ||
	    (clues.exists && bare == name))
		return false;
	diag_because(diag, "the kernel has no such system call");
	if (clues.exists)
		diag_hint(diag, "did you mean '%s'?", bare);
	else
		diag_suggest(diag, &clues.nearest);
	return true;
}

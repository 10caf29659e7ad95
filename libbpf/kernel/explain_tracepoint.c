/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out why the kernel has no tracepoint of some name. */
#include "kernel/tracepoints.h"

#include <stdio.h>

#include "base/suggest.h"
#include "base/text.h"
#include "kernel/explain_function.h"
#include "kernel/kallsyms.h"
#include "kernel/module_files.h"

struct event_clues {
	const char *group;
	struct suggestion in_group, anywhere;
	char group_of_nearest[SUGGESTION_SIZE], group_of_namesake[SUGGESTION_SIZE];
	bool group_exists;
};

static int consider_event(const char *group, const char *name, void *context)
{
	struct event_clues *clues = context;
	unsigned int distance = clues->anywhere.distance;

	if (text_equal(group, clues->group)) {
		clues->group_exists = true;
		suggestion_consider(&clues->in_group, name);
	}
	if (text_equal(name, clues->anywhere.wanted))
		text_copy(clues->group_of_namesake, SUGGESTION_SIZE, group);
	suggestion_consider(&clues->anywhere, name);
	if (clues->anywhere.distance < distance)
		text_copy(clues->group_of_nearest, SUGGESTION_SIZE, group);
	return 0;
}

static int explain_event(struct diag *diag, const char *group, const char *name)
{
	struct event_clues clues = { .group = group,
				     .in_group = suggestion_for(name),
				     .anywhere = suggestion_for(name) };
	DIAG(ignored);

	tracepoint_for_each(consider_event, &clues, &ignored);
	if (!clues.group_exists && !module_is_loaded(group) && module_is_installed(group))
		return diag_because(diag, "the module '%s' is not loaded; run 'modprobe %s'", group,
				    group);
	diag_because(diag, "the kernel has no such tracepoint");
	if (clues.group_of_namesake[0])
		return diag_hint(diag, "did you mean '%s/%s'?", clues.group_of_namesake, name);
	if (clues.in_group.best[0])
		return diag_hint(diag, "did you mean '%s/%s'?", group, clues.in_group.best);
	if (clues.anywhere.best[0])
		return diag_hint(diag, "did you mean '%s/%s'?", clues.group_of_nearest,
				 clues.anywhere.best);
	return diag_hint(diag, "available_events in tracefs lists them");
}

/* Every tracepoint has a __traceiter_ function, even one that tracefs does not show. */
static int consider_symbol(const struct kernel_symbol *symbol, void *nearest)
{
	const char *name = text_after(symbol->name, "__traceiter_");

	if (name)
		suggestion_consider(nearest, name);
	return 0;
}

static int explain_raw(struct diag *diag, const char *name)
{
	struct suggestion nearest = suggestion_for(name);
	const char *separator = strpbrk(name, "/:");
	char symbol[SUGGESTION_SIZE], module[MODULE_NAME_SIZE];
	bool on_entry = text_starts_with(name, "sys_enter_");
	DIAG(ignored);

	if (separator)
		return diag_because(diag, "a raw tracepoint has no category; did you mean '%s'?",
				    separator + 1);
	if (on_entry || text_starts_with(name, "sys_exit_"))
		return diag_because(
			diag,
			"system calls share the raw tracepoint '%s'; use that, or SEC(\"tp/syscalls/%s\")",
			on_entry ? "sys_enter" : "sys_exit", name);
	diag_because(diag, "the kernel has no such tracepoint");
	if (!explanation_is_affordable())
		return diag->code;
	kallsyms_for_each(KALLSYMS_PATH, consider_symbol, &nearest, &ignored);
	diag_suggest(diag, &nearest);
	snprintf(symbol, sizeof(symbol), "__traceiter_%s", name);
	if (module_guess_unloaded(symbol, name, module) != MODULE_NOT_FOUND)
		diag_hint(diag, "it may be in the module '%s', which is not loaded", module);
	return diag->code;
}

int tracepoint_explain_missing(struct diag *diag, const char *group, const char *name)
{
	return group ? explain_event(diag, group, name) : explain_raw(diag, name);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the sites that the kernel will not probe, and those that ftrace can hook. */
#include "base/text.h"
#include "kernel/config.h"
#include "kernel/ftrace_hook.h"
#include "probe/spot.h"
#include "probe/plan.h"

#define SKIP_BLACKLIST "it is on the kernel's kprobe blacklist"
#define SKIP_NOTRACE "it lies in a notrace function"

/* ftrace's hook can follow a landing pad, or be the second of two instructions. */
enum { HOOK_REACH = 8 };

/* Among more sites, wrong guesses would cost more than ftrace's list does. */
enum { GUESS_LIMIT = 2000 };

struct list_reader {
	struct kernel_limits *limits;
	struct diag *diag;
};

static int note_traceable(const struct traceable_function *function, void *context)
{
	struct list_reader *reader = context;
	struct kernel_limits *limits = reader->limits;
	const char *name = arena_strdup(&limits->names, function->name);

	if (!name || name_table_add(&limits->traceable_names, name, 0) ||
	    (function->address && vector_push(&limits->traceable_addresses, function->address)))
		return diag_no_memory(reader->diag);
	return 0;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const unsigned long *)a, *(const unsigned long *)b);
}

/* Without tracefs or the right to read it the list stays empty, and attaching will tell. */
static int read_traceable(struct kernel_limits *limits, struct diag *diag)
{
	int err;

	if (limits->traceable_read)
		return 0;
	err = traceable_for_each(note_traceable, &(struct list_reader){ limits, diag }, diag);
	if (err) {
		name_table_free(&limits->traceable_names);
		vector_free(&limits->traceable_addresses);
	}
	if (is_shortage(err))
		return err;
	sort_items(limits->traceable_addresses.items, limits->traceable_addresses.count,
		   sizeof(unsigned long), compare_addresses);
	limits->traceable_read = true;
	return 0;
}

static int compare_entry_to_hook(const void *entry, const void *hook)
{
	unsigned long start = *(const unsigned long *)entry, at = *(const unsigned long *)hook;

	return start > at ? 1 : at - start <= HOOK_REACH ? 0 : -1;
}

static bool has_hook(const struct kernel_limits *limits, const struct spot *spot)
{
	const struct image *image = spot->image;
	const struct code_symbol *alias = spot->symbol;
	unsigned long entry = alias->address + image->slide;

	if (limits->traceable_addresses.count && !image->is_unplaced)
		return bsearch(&entry, limits->traceable_addresses.items,
			       limits->traceable_addresses.count, sizeof(entry),
			       compare_entry_to_hook);
	while (alias > image->symbols.items && alias[-1].address == alias->address)
		alias--;
	for (; alias < image->symbols.items + image->symbols.count &&
	       alias->address == spot->symbol->address;
	     alias++)
		if (name_table_find(&limits->traceable_names, alias->name))
			return true;
	return false;
}

/* The kernel lets a piece such as NAME.cold pass if NAME itself can be traced. */
static bool belongs_to_traceable(const struct kernel_limits *limits, const char *symbol)
{
	const char *dot = strchr(symbol, '.');

	return dot && name_table_find_n(&limits->traceable_names, symbol, dot - symbol);
}

static int check_blacklist(struct resolver *resolver, size_t *remaining, bool *any_inside)
{
	struct kernel_limits *limits = &resolver->limits;

	if (!limits->blacklist_read && kprobe_blacklist_read(&limits->blacklist, resolver->diag))
		return resolver->diag->code;
	limits->blacklist_read = true;
	vector_for_each(spot, &resolver->spots) {
		if (!spot->skip_reason && !spot->image->is_unplaced &&
		    kprobe_blacklist_has(&limits->blacklist, spot->address + spot->image->slide))
			spot->skip_reason = SKIP_BLACKLIST;
		*remaining += !spot->skip_reason;
		*any_inside |= !spot->skip_reason && spot->kind == GRAFT_SITE_INLINED;
	}
	return 0;
}

static int is_notrace_option(const char *name, const char *value, void *context maybe_unused)
{
	return text_equal(name, "CONFIG_KPROBE_EVENTS_ON_NOTRACE") && text_equal(value, "y");
}

/* Returns 1, 0 or a shortage. */
static int probes_notrace(struct resolver *resolver)
{
	struct kernel_limits *limits = &resolver->limits;
	int result;

	if (limits->config_read)
		return limits->probes_notrace;
	result = kernel_config_for_each(is_notrace_option, NULL, resolver->diag);
	limits->config_read = !is_shortage(result);
	limits->probes_notrace = result > 0;
	return is_shortage(result) ? result : result > 0;
}

/*
 * Marks the entries that look hooked, and returns 1 if there is any, else 0 or a shortage. The rest
 * become plain kprobes, which the kernel refuses if it must.
 */
static int guess_hooks(struct resolver *resolver)
{
	auto_close int finder = hook_finder_open();
	int result = finder;
	bool any = false;

	vector_for_each(spot, &resolver->spots) {
		if (result < 0 || spot->skip_reason || spot->image->is_unplaced ||
		    spot->address != spot->symbol->address)
			continue;
		result = hook_finder_check(finder, spot->address + spot->image->slide);
		spot->is_ftrace_entry = result > 0;
		any |= spot->is_ftrace_entry;
	}
	if (is_shortage(result))
		return diag_system(resolver->diag, result, "cannot read the kernel's code");
	return any && result >= 0;
}

static int look_hooks_up(struct resolver *resolver)
{
	struct kernel_limits *limits = &resolver->limits;

	if (read_traceable(limits, resolver->diag))
		return resolver->diag->code;
	vector_for_each(spot, &resolver->spots) {
		int allowed;

		if (spot->skip_reason || !limits->traceable_names.entries.count)
			continue;
		if (has_hook(limits, spot)) {
			spot->is_ftrace_entry = spot->address == spot->symbol->address;
			continue;
		}
		if (belongs_to_traceable(limits, spot->symbol->name))
			continue;
		allowed = probes_notrace(resolver);
		if (allowed < 0)
			return allowed;
		if (!allowed)
			spot->skip_reason = SKIP_NOTRACE;
	}
	return 0;
}

int spots_check_with_kernel(struct resolver *resolver)
{
	bool needs_certainty = resolver->lists_sites;
	size_t remaining = 0;
	int guessed;

	if (check_blacklist(resolver, &remaining, &needs_certainty))
		return resolver->diag->code;
	if (!remaining || (remaining < MANY_SITES && !needs_certainty))
		return 0;
	guessed = needs_certainty || remaining > GUESS_LIMIT ? 0 : guess_hooks(resolver);
	return guessed ? MIN(guessed, 0) : look_hooks_up(resolver);
}

void kernel_limits_free(struct kernel_limits *limits)
{
	kprobe_blacklist_free(&limits->blacklist);
	arena_free(&limits->names);
	name_table_free(&limits->traceable_names);
	vector_free(&limits->traceable_addresses);
}

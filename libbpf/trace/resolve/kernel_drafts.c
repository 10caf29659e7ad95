/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Checks kernel drafts before anything is attached. It skips those that the kernel would refuse
 * (blacklisted and notrace functions), and notes which are ftrace hooks, as only those can join a
 * multi-kprobe link or use fentry.
 */
#include "base/text.h"
#include "kernel/config.h"
#include "kernel/ftrace_hook.h"
#include "trace/resolve/draft.h"

#define SKIP_BLACKLIST "it is on the kernel's kprobe blacklist"
#define SKIP_NOTRACE "it lies in a notrace function"

/*
 * How far into a function its ftrace hook can be. The hook may follow a landing pad such as
 * ENDBR64, or be the second of two instructions.
 */
enum { HOOK_REACH = 8 };

/* With more functions than this, reading ftrace's list is faster than reading their code. */
enum { READING_LIMIT = 2000 };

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

/*
 * Reads ftrace's list of functions, once. If tracefs is absent or closed to this user, the list
 * stays empty, and a forbidden site is found only when it is attached.
 */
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
	vector_sort(&limits->traceable_addresses, compare_addresses);
	limits->traceable_read = true;
	return 0;
}

static int compare_entry_to_hook(const void *entry, const void *hook)
{
	unsigned long start = *(const unsigned long *)entry, at = *(const unsigned long *)hook;

	return start > at ? 1 : at - start <= HOOK_REACH ? 0 : -1;
}

/* Looks the function up in ftrace's list: by address if it has those, else by each alias. */
static bool has_hook(const struct kernel_limits *limits, const struct draft *draft)
{
	const struct image *image = draft->image;
	const struct code_symbol *alias = draft->symbol;
	unsigned long entry = alias->address + image->slide;

	if (limits->traceable_addresses.count && !image->is_unplaced)
		return bsearch(&entry, limits->traceable_addresses.items,
			       limits->traceable_addresses.count, sizeof(entry),
			       compare_entry_to_hook);
	while (alias > image->symbols.items && alias[-1].address == alias->address)
		alias--;
	for (; alias < image->symbols.items + image->symbols.count &&
	       alias->address == draft->symbol->address;
	     alias++)
		if (name_table_find(&limits->traceable_names, alias->name))
			return true;
	return false;
}

/* The kernel allows a probe in a piece such as NAME.cold if NAME itself can be traced. */
static bool belongs_to_traceable(const struct kernel_limits *limits, const char *symbol)
{
	const char *dot = strchr(symbol, '.');

	return dot && name_table_find_n(&limits->traceable_names, symbol, dot - symbol);
}

static int check_blacklist(struct search *search, size_t *remaining)
{
	struct kernel_limits *limits = &search->resolver->limits;

	if (!limits->blacklist_read && kprobe_blacklist_read(&limits->blacklist, search->diag))
		return search->diag->code;
	limits->blacklist_read = true;
	vector_for_each(draft, &search->drafts) {
		if (!draft->skip_reason && !draft->image->is_unplaced &&
		    kprobe_blacklist_has(&limits->blacklist, draft->address + draft->image->slide))
			draft->skip_reason = SKIP_BLACKLIST;
		*remaining += !draft->skip_reason;
	}
	return 0;
}

/*
 * The kernel refuses to probe a function that ftrace cannot hook, unless it was built with
 * CONFIG_KPROBE_EVENTS_ON_NOTRACE.
 */
static int note_hook(struct search *search, struct draft *draft, bool is_hooked)
{
	struct kernel_limits *limits = &search->resolver->limits;

	draft->can_join_link = is_hooked && draft->address == draft->symbol->address;
	if (!is_hooked && !limits->config_read) {
		int enabled =
			kernel_config_enables("CONFIG_KPROBE_EVENTS_ON_NOTRACE", search->diag);

		if (enabled < 0)
			return enabled;
		limits->probes_notrace = enabled;
		limits->config_read = true;
	}
	if (!is_hooked && !limits->probes_notrace)
		draft->skip_reason = SKIP_NOTRACE;
	return 0;
}

static int read_opening(int finder, const struct draft *draft)
{
	int opening;

	if (draft->image->is_unplaced)
		return OPENING_UNCLEAR;
	opening = hook_finder_check(finder, draft->symbol->address + draft->image->slide);
	return opening == OPENING_PLAIN && strchr(draft->symbol->name, '.') ? OPENING_UNCLEAR
									    : opening;
}

/*
 * The fast way: reads each function's first instruction to see whether it is an ftrace hook.
 * Returns 1 if that settles every draft, 0 if ftrace's list is needed, or a negative errno.
 */
static int read_hooks(struct search *search)
{
	auto_free bool *is_hooked = calloc(search->drafts.count, sizeof(*is_hooked));
	auto_close int finder = is_hooked ? hook_finder_open() : -ENOMEM;
	int opening = MIN(finder, OPENING_PLAIN);
	bool any = false; /* with no hook at all, the kernel may simply lack ftrace */

	for (size_t i = 0; opening >= 0 && opening != OPENING_UNCLEAR && i < search->drafts.count;
	     i++) {
		if (search->drafts.items[i].skip_reason)
			continue;
		opening = read_opening(finder, &search->drafts.items[i]);
		any |= is_hooked[i] = opening == OPENING_HOOK;
	}
	if (is_shortage(opening))
		return diag_system(search->diag, opening, "cannot read the kernel's code");
	if (!any || opening < 0 || opening == OPENING_UNCLEAR)
		return 0;
	vector_for_each(draft, &search->drafts)
		if (!draft->skip_reason &&
		    note_hook(search, draft, is_hooked[draft - search->drafts.items]))
			return search->diag->code;
	return 1;
}

static int look_hooks_up(struct search *search)
{
	struct kernel_limits *limits = &search->resolver->limits;

	if (read_traceable(limits, search->diag))
		return search->diag->code;
	vector_for_each(draft, &search->drafts) {
		bool is_hooked;

		if (draft->skip_reason || !limits->traceable_names.entries.count)
			continue;
		is_hooked = has_hook(limits, draft);
		if ((is_hooked || !belongs_to_traceable(limits, draft->symbol->name)) &&
		    note_hook(search, draft, is_hooked))
			return search->diag->code;
	}
	return 0;
}

int drafts_check_with_kernel(struct search *search)
{
	size_t remaining = 0;
	int settled;

	if (check_blacklist(search, &remaining))
		return search->diag->code;
	if (!remaining)
		return 0;
	settled = remaining > READING_LIMIT ? 0 : read_hooks(search);
	return settled ? MIN(settled, 0) : look_hooks_up(search);
}

void kernel_limits_free(struct kernel_limits *limits)
{
	kprobe_blacklist_free(&limits->blacklist);
	arena_free(&limits->names);
	name_table_free(&limits->traceable_names);
	vector_free(&limits->traceable_addresses);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads ftrace's list of functions from tracefs, and the kprobe blacklist from debugfs. */
#include "kernel/traceable.h"

#include "base/arena.h"
#include "base/distinct.h"
#include "base/hash.h"
#include "base/text.h"
#include "kernel/kallsyms.h"
#include "kernel/privileges.h"
#include "kernel/tracefs.h"

#define BLACKLIST_PATH "/sys/kernel/debug/kprobes/blacklist"

struct traceable_walk {
	traceable_visitor visit;
	void *context;
	bool has_addresses;
	int result;
};

/* "[ADDRESS ]NAME[ [MODULE]]" */
static int visit_line(char *line, size_t length maybe_unused, void *context)
{
	struct traceable_walk *walk = context;
	struct traceable_function function = {};

	if (walk->has_addresses)
		function.address = strtoull(strsep(&line, " "), NULL, 16);
	function.name = strsep(&line, " ");
	/* ftrace lists a weak function that was overridden under this name. */
	if (!function.name || text_starts_with(function.name, "__ftrace_invalid_address__"))
		return 0;
	if (line && *line++ == '[')
		function.module = strsep(&line, "]");
	walk->result = walk->visit(&function, walk->context);
	return walk->result != 0;
}

int traceable_for_each(traceable_visitor visit, void *context, struct diag *diag)
{
	struct traceable_walk walk = { visit, context, .has_addresses = true };
	int result =
		tracefs_for_each_line("available_filter_functions_addrs", visit_line, &walk, diag);

	if (result == -ENOENT) {
		walk.has_addresses = false;
		result = tracefs_for_each_line("available_filter_functions", visit_line, &walk,
					       diag);
	}
	return result < 0 ? result : walk.result;
}

struct pattern_match {
	const char *pattern;
	address_list *addresses;
	struct name_table unplaced; /* matches whose address has to come from kallsyms */
	struct arena names;
	struct diag *diag;
};

static void pattern_match_release(struct pattern_match *match)
{
	name_table_free(&match->unplaced);
	arena_free(&match->names);
}

static int collect_function(const struct traceable_function *function, void *context)
{
	struct pattern_match *match = context;
	const char *name;

	if (!glob_matches(match->pattern, function->name))
		return 0;
	if (function->address)
		return vector_push(match->addresses, function->address)
			       ? diag_no_memory(match->diag)
			       : 0;
	name = arena_strdup(&match->names, function->name);
	return !name || name_table_add(&match->unplaced, name, 0) ? diag_no_memory(match->diag) : 0;
}

static int place_symbol(const struct kernel_symbol *symbol, void *context)
{
	struct pattern_match *match = context;
	const char *suffix = strstr(symbol->name, ".llvm.");

	/* On some kernels built with clang's LTO, ftrace's list lacks this suffix. */
	if (!kernel_symbol_is_code(symbol->type) ||
	    (!name_table_find(&match->unplaced, symbol->name) &&
	     (!suffix ||
	      !name_table_find_n(&match->unplaced, symbol->name, suffix - symbol->name))))
		return 0;
	if (!symbol->address) {
		diag_fail(match->diag, -EPERM, "the kernel hides the addresses of its functions");
		return diag_privileges(match->diag, NEEDS_SYSLOG);
	}
	return vector_push(match->addresses, symbol->address) ? diag_no_memory(match->diag) : 0;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const unsigned long *)a, *(const unsigned long *)b);
}

int traceable_match(const char *pattern, address_list *addresses, struct diag *diag)
{
	scoped(pattern_match_release) struct pattern_match match = { pattern, addresses,
								     .diag = diag };
	int err = traceable_for_each(collect_function, &match, diag);

	if (!err && match.unplaced.entries.count)
		err = kallsyms_for_each(KALLSYMS_PATH, place_symbol, &match, diag);
	addresses->count = sort_distinct(addresses->items, addresses->count, sizeof(unsigned long),
					 compare_addresses);
	return err;
}

/* "0xSTART-0xEND NAME" */
static int add_range(char *line, size_t length maybe_unused, void *context)
{
	struct kprobe_blacklist *blacklist = context;
	struct forbidden_range range = { .start = strtoull(line, &line, 16) };

	range.end = *line == '-' ? strtoull(line + 1, NULL, 16) : 0;
	return range.end > range.start ? vector_push(&blacklist->ranges, range) : 0;
}

static int compare_ranges(const void *a, const void *b)
{
	const struct forbidden_range *first = a, *second = b;

	return COMPARE(first->start, second->start);
}

/* Bisecting needs ranges that do not overlap. */
static void merge_ranges(struct kprobe_blacklist *blacklist)
{
	struct forbidden_range *ranges = blacklist->ranges.items;
	size_t kept = 0;

	sort_items(ranges, blacklist->ranges.count, sizeof(*ranges), compare_ranges);
	vector_for_each(range, &blacklist->ranges) {
		if (kept && range->start <= ranges[kept - 1].end)
			ranges[kept - 1].end = MAX(ranges[kept - 1].end, range->end);
		else
			ranges[kept++] = *range;
	}
	blacklist->ranges.count = kept;
}

int kprobe_blacklist_read(struct kprobe_blacklist *blacklist, struct diag *diag)
{
	int err = file_for_each_line(BLACKLIST_PATH, add_range, blacklist);

	merge_ranges(blacklist);
	return is_shortage(err) ? diag_system(diag, err, "cannot read " BLACKLIST_PATH) : 0;
}

static int compare_address_to_range(const void *key, const void *item)
{
	const struct forbidden_range *range = item;
	uint64_t address = *(const uint64_t *)key;

	return address < range->start ? -1 : address >= range->end;
}

bool kprobe_blacklist_has(const struct kprobe_blacklist *blacklist, uint64_t address)
{
	return blacklist->ranges.count &&
	       bsearch(&address, blacklist->ranges.items, blacklist->ranges.count,
		       sizeof(struct forbidden_range), compare_address_to_range);
}

void kprobe_blacklist_free(struct kprobe_blacklist *blacklist)
{
	vector_free(&blacklist->ranges);
}

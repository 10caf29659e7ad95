/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Chooses the kernel modules in which a point is looked for. A module's symbols show the functions
 * that it has, but only its DWARF shows those that it has inlined from a header.
 */
#include "base/file.h"
#include "base/text.h"
#include "kernel/module_files.h"
#include "trace/resolve/explain.h"

#define MODULE_LIST "/proc/modules"

static int search_module(struct search *search, const char *name)
{
	struct image *image;

	return drafts_find_in(search, (struct image){ IMAGE_MODULE, .name = name }, &image);
}

static int search_by_symbols(struct search *search, const char *pattern)
{
	vector_for_each(match, &search->catalog->running.matches) {
		if (text_equal(match->module, "vmlinux") || !symbol_matches(pattern, match->name) ||
		    name_table_find(&search->modules, match->module))
			continue;
		if (name_table_add(&search->modules, match->module, 0))
			return diag_no_memory(search->diag);
		if (search_module(search, match->module))
			return search->diag->code;
	}
	return 0;
}

static bool drafts_come_from_header(const struct search *search)
{
	vector_for_each(draft, &search->drafts)
		if (draft_has_scope(draft) &&
		    debug_is_from_header(draft->image->debug, &draft->dwarf))
			return true;
	return false;
}

/* To be asked once vmlinux has been searched. Most functions are defined in one of its C files. */
static bool may_be_inlined_in_modules(const struct search *search)
{
	const struct specification *specification = search->resolution->specification;
	const struct point *point = &specification->point;

	if (!specification->inlines || !search->image->debug || search->catalog->only_lists ||
	    point->kind == POINT_RETURN || point->kind == POINT_OFFSET)
		return false;
	if (point->file)
		return !text_ends_with(point->file, ".c");
	return !search->drafts.count || name_is_glob(point->function) ||
	       drafts_come_from_header(search);
}

static int note_module(char *line, size_t length maybe_unused, void *context)
{
	struct search *search = context;
	const char *name = arena_copy(&search->catalog->arena, line, strcspn(line, " "));

	return name ? vector_push(&search->loaded_modules, name) : -ENOMEM;
}

static int search_by_dwarf(struct search *search)
{
	const struct specification *specification = search->resolution->specification;
	struct name_pattern pattern;
	int err;

	search->loaded_modules.count = 0;
	err = file_for_each_line(MODULE_LIST, note_module, search);
	if (err && err != -ENOENT)
		return diag_system(search->diag, err, "cannot read " MODULE_LIST);
	name_pattern_init(&pattern, specification->point.function ?: "");
	vector_for_each(name, &search->loaded_modules) {
		struct image key = { IMAGE_MODULE, *name, .vmlinux = specification->vmlinux };
		int mention;

		if (name_table_find(&search->modules, *name))
			continue;
		mention = module_mentions(search->catalog, key, pattern.word);
		if (mention < 0 || (mention == MENTION_POSSIBLE && search_module(search, *name)))
			return search->diag->code;
		if (mention == MENTION_UNKNOWN)
			search->unsearched_module = *name;
	}
	return 0;
}

int drafts_find_in_modules(struct search *search)
{
	const char *function = search->resolution->specification->point.function;
	bool needs_dwarf = may_be_inlined_in_modules(search);
	int err = 0;

	name_table_free(&search->modules);
	if (function && search_by_symbols(search, function))
		return search->diag->code;
	if (needs_dwarf && search->catalog->offline)
		search->unsearched_module = "";
	else if (needs_dwarf)
		err = search_by_dwarf(search);
	if (!err && search->unsearched_module && !drafts_come_from_header(search))
		search->unsearched_module = NULL;
	return err;
}

/* A module's file name may have '-' where the kernel's name for it has '_'. Both are accepted. */
int drafts_find_in_module(struct search *search, const char *given)
{
	char *name = arena_strdup(&search->catalog->arena, given);

	if (!name)
		return diag_no_memory(search->diag);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	if (!search->catalog->offline && (strchr(name, '/') || !module_is_loaded(name)))
		return explain_missing_module(name, search->diag);
	return drafts_find_in(search, (struct image){ IMAGE_MODULE, .name = name }, &search->image);
}

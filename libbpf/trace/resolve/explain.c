/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Words the errors and notices of resolving: why a point has no site, and which hits or values its
 * sites will miss.
 */
#include "trace/resolve/explain.h"

#include <stdio.h>

#include "base/log.h"
#include "base/text.h"
#include "elf/functions.h"
#include "kernel/explain_function.h"
#include "kernel/module_files.h"

static bool leaves_calls_out(const struct graft_site *site)
{
	return site->skip_reason && site->role == SITE_REPORTS &&
	       !text_equal(site->skip_reason, SKIP_SPLIT) &&
	       !text_equal(site->skip_reason, SKIP_WRAPPER) &&
	       !text_equal(site->skip_reason, SKIP_CHOOSER);
}

size_t sites_missed(const struct site_list *sites)
{
	size_t count = 0;

	vector_for_each(site, sites)
		count += leaves_calls_out(site) && !text_equal(site->skip_reason, SKIP_INIT);
	return count;
}

int explain_missing_module(const char *name, struct diag *diag)
{
	if (!strchr(name, '/') && module_is_installed(name))
		return diag_fail(diag, -ENOENT, "the module '%s' is not loaded: run 'modprobe %s'",
				 name, name);
	return diag_fail(diag, -ENOENT,
			 "there is no module '%s': lsmod lists those that are loaded", name);
}

static int explain_all_skipped(const struct resolution *resolution, struct diag *diag)
{
	const char *point = resolution->specification->point_text;
	const struct graft_site *first = resolution->sites.items;

	vector_for_each(site, &resolution->sites)
		if (!leaves_calls_out(first))
			first = site;
	if (resolution->sites.count == 1)
		return diag_fail(diag, -EINVAL, "cannot probe '%s': %s", point, first->skip_reason);
	return diag_fail(diag, -EINVAL,
			 "cannot probe '%s': all %zu sites are skipped, as at %s: %s", point,
			 resolution->sites.count, first->name, first->skip_reason);
}

/* Offers a C++ or Rust name as a suggestion with each number of scopes: "a::b::c", "b::c", "c". */
static void consider_name(struct suggestion *suggestion, const char *name)
{
	for (; name; name = strstr(name, "::")) {
		name += strspn(name, ":");
		suggestion_consider(suggestion, name);
	}
}

static int suggest_symbol(struct image *image, const char *wanted, struct diag *diag)
{
	struct suggestion suggestion = suggestion_for(wanted);
	struct source_name name;

	vector_for_each(symbol, &image->symbols) {
		size_t length;

		symbol_role(symbol->name, &length);
		if (is_mangled(wanted) ||
		    demangle(&image->demangler, symbol->name, length, &name) <= 0) {
			suggestion_consider(&suggestion, symbol->name);
			continue;
		}
		if (!strchr(wanted, '('))
			name.text[name.length] = '\0';
		consider_name(&suggestion, name.text);
	}
	diag_because(diag, "'%s' has no such function", image->name);
	if (image->demangler.lacks_library)
		return diag_hint(diag, "reading the names of C++ takes libstdc++.so.6; install it");
	return diag_suggest(diag, &suggestion);
}

static bool explain_kernel_function(const struct specification *specification, struct diag *diag)
{
	const char *module = specification->module;
	char name[DIAG_TEXT_SIZE];

	snprintf(name, sizeof(name), "%s%s%s", module ?: "", module ? ":" : "",
		 specification->point.function);
	return kernel_symbol_explain(diag, name);
}

int explain_no_site(const struct resolution *resolution, struct image *image, bool offline,
		    struct diag *diag)
{
	const struct specification *specification = resolution->specification;
	const struct point *point = &specification->point;
	bool needs_debug = point->file || point->kind == POINT_LINE;
	const char *absence = image_debug_absence(image, 0);
	bool lacks_debug = needs_debug && (!image->debug || absence);

	if (resolution->sites.count)
		return explain_all_skipped(resolution, diag);
	diag_fail(diag, lacks_debug ? -ENODATA : -ENOENT, "cannot probe '%s'",
		  specification->point_text);
	if (lacks_debug)
		return diag_because(diag, "that takes DWARF: %s", absence ?: "");
	if (point->kind == POINT_LINE)
		return diag_because(diag, "no code in '%s' starts at that line; try one nearby",
				    image->name);
	if (point->file)
		return diag_because(diag, "no such function of '%s' is defined in '%s'",
				    image->name, point->file);
	if (name_is_glob(point->function))
		diag_because(diag, "no function of '%s' matches", image->name);
	else if (image->kind == IMAGE_USER || offline ||
		 !explain_kernel_function(specification, diag))
		suggest_symbol(image, point->function, diag);
	if (!specification->inlines)
		return diag_hint(diag, "inlines=no leaves inlined copies out");
	if (image->kind != IMAGE_USER && !*diag->fix && !specification->module &&
	    !specification->vmlinux)
		return diag_hint(
			diag, "for a function of a program, write 'exec=PROGRAM;%s'%s%s",
			specification->point_text,
			absence ? "; to find one that the kernel inlines everywhere takes DWARF: "
				: "",
			absence ?: "");
	if (absence && !*diag->fix)
		return diag_hint(diag, "if it is inlined everywhere, finding it takes DWARF: %s",
				 absence);
	return diag->code;
}

void tell_skipped_sites(const char *subject, size_t count, const struct graft_site *first)
{
	if (count == 1)
		log_info("%s: skipping %s: %s", subject, first->name, first->skip_reason);
	else
		log_info("%s: skipping %zu sites, such as %s: %s", subject, count, first->name,
			 first->skip_reason);
}

static void tell_skipped(const struct resolution *resolution)
{
	const struct graft_site *first = NULL;
	size_t count = 0;

	vector_for_each(site, &resolution->sites)
		if (leaves_calls_out(site) && !count++)
			first = site;
	if (first)
		tell_skipped_sites(resolution->subject, count, first);
}

/* Logs one notice about the values that cannot be fetched at some sites. */
static void tell_flagged(const struct resolution *resolution)
{
	const struct graft_value *first_value = NULL;
	const struct graft_site *first = NULL;
	size_t count = 0;

	vector_for_each(site, &resolution->sites) {
		for (size_t i = 0; i < site->fetch_count; i++) {
			if (expression_is_known(site->values[i].expression))
				continue;
			if (!count++) {
				first = site;
				first_value = &site->values[i];
			}
			break;
		}
	}
	if (first)
		log_info("%s: a value is missing at %zu of %zu sites, as is '%s' at %s: %s",
			 resolution->subject, count, sites_probed(&resolution->sites),
			 first_value->name, first->name, first_value->location);
}

static void tell_doubts(const struct resolution *resolution, const draft_list *drafts)
{
	size_t count = 0, first = 0;

	for (size_t i = 0; i < drafts->count; i++)
		if (drafts->items[i].doubt && !resolution->sites.items[i].skip_reason && !count++)
			first = i;
	if (count)
		log_info("%s: hits or values may be wrong at %zu of %zu sites, such as %s: %s",
			 resolution->subject, count, sites_probed(&resolution->sites),
			 resolution->sites.items[first].name, drafts->items[first].doubt);
}

/*
 * Returns why inlined copies may be missed, "" if they are not, or NULL if memory ran out. A file
 * that lacks DWARF gets only one notice, however many specifications use it.
 */
static const char *find_caveat(const struct search *search)
{
	struct resolution *resolution = search->resolution;
	struct arena *arena = search->resolver->results;
	const struct specification *specification = resolution->specification;
	bool is_described = false;

	vector_for_each(draft, &search->drafts) {
		struct image *image = draft->image;
		const char *absence = image_debug_absence(image, 0);

		is_described |= draft->dwarf.unit != NULL;
		if (!absence)
			continue;
		resolution->tells_caveat &= !image->absence_was_told;
		image->absence_was_told = true;
		return arena_printf(arena, "inlined copies are not covered: %s", absence);
	}
	if (specification->exec && !is_described)
		return "inlined copies are not covered: the DWARF leaves this function out; build its "
		       "source file with -g";
	if (!search->unsearched_module)
		return "";
	if (!*search->unsearched_module)
		return "copies that modules have inlined are not covered; name one with module=NAME";
	return arena_printf(
		arena,
		"inlined copies are not covered in modules that have no DWARF, such as '%s'; install their debug files",
		search->unsearched_module);
}

int tell_gaps(const struct search *search)
{
	struct resolution *resolution = search->resolution;
	const struct specification *specification = resolution->specification;
	enum point_kind kind = specification->point.kind;
	const char *caveat =
		specification->inlines && kind != POINT_OFFSET ? find_caveat(search) : "";

	tell_skipped(resolution);
	tell_flagged(resolution);
	tell_doubts(resolution, &search->drafts);
	if (!caveat)
		return -ENOMEM;
	resolution->caveat = *caveat ? caveat : NULL;
	if (*caveat && resolution->tells_caveat)
		log_info("%s: %s", resolution->subject, caveat);
	return 0;
}

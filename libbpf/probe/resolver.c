/* SPDX-License-Identifier: BSD-2-Clause */
/* Takes a specification through its images and their spots to sites with values. */
#include <inttypes.h>

#include "base/distinct.h"
#include "base/text.h"
#include "btf/types.h"
#include "kernel/module_files.h"
#include "probe/explain.h"
#include "probe/values.h"

/* As many as one link of the kernel's takes. */
enum { SITE_LIMIT = 1 << 20 };

struct attempt {
	struct resolver *resolver;
	struct resolution *resolution;
	bool with_debug;
	struct image *image; /* the user program, the module that was named, or vmlinux */
};

int resolver_expect(struct resolver *resolver, const struct specification *specification)
{
	return vector_push(&resolver->expected, specification);
}

static int search_image(struct attempt *attempt, struct image key, struct image **image)
{
	const struct specification *specification = attempt->resolution->specification;

	key.vmlinux = specification->vmlinux;
	key.wants_debug = attempt->with_debug;
	return image_get(attempt->resolver, &key, image)
		       ?: spots_find(attempt->resolver, *image, specification);
}

/* Without module=, a module is searched if one of its symbols matches. */
static int search_modules(struct attempt *attempt, const char *pattern)
{
	struct image key = { .kind = IMAGE_MODULE, .name = "vmlinux" }, *image;

	vector_for_each(match, &attempt->resolver->running.matches) {
		if (text_equal(match->module, key.name) || !symbol_matches(pattern, match->name))
			continue;
		key.name = match->module;
		if (search_image(attempt, key, &image))
			return attempt->resolver->diag->code;
	}
	return 0;
}

/* The kernel writes '_' where a module's file, and so its users, may have '-'. */
static int search_named_module(struct attempt *attempt, const char *given)
{
	struct resolver *resolver = attempt->resolver;
	char *name = arena_strdup(&resolver->arena, given);

	if (!name)
		return diag_no_memory(resolver->diag);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	if (!resolver->offline && (strchr(name, '/') || !module_is_loaded(name)))
		return explain_missing_module(name, resolver->diag);
	return search_image(attempt, (struct image){ IMAGE_MODULE, .name = name }, &attempt->image);
}

/* Gives the spots that cannot be probed their reasons. */
static int check_spots(const struct attempt *attempt)
{
	struct resolver *resolver = attempt->resolver;

	if (attempt->image->kind == IMAGE_USER)
		return spots_fit_to_code(resolver);
	return resolver->offline ? 0 : spots_check_with_kernel(resolver);
}

static int find_spots(struct attempt *attempt)
{
	const struct specification *specification = attempt->resolution->specification;
	const char *module = specification->module, *function = specification->point.function;
	struct image key = { IMAGE_KERNEL, .name = "vmlinux" };
	int err;

	attempt->resolver->spots.count = 0;
	if (specification->exec)
		key = (struct image){ IMAGE_USER, specification->exec,
				      .pid = specification->pid ?: attempt->resolver->lookup_pid };
	if (module && !text_equal(module, "vmlinux"))
		err = search_named_module(attempt, module);
	else
		err = search_image(attempt, key, &attempt->image);
	if (!err && !specification->exec && !module && function)
		err = search_modules(attempt, function);
	return err ?: check_spots(attempt);
}

/* Copies a string into the results. A failure is noted in `*failed`. */
static const char *keep(struct resolver *resolver, const char *text, bool *failed)
{
	const char *copy = text ? arena_strdup(resolver->results, text) : NULL;

	*failed |= text && !copy;
	return copy;
}

static int make_site(struct resolver *resolver, const struct spot *spot, struct graft_site *site)
{
	const struct image *image = spot->image;
	const char *symbol = spot->symbol->name;
	struct arena *results = resolver->results;
	bool is_user = image->kind == IMAGE_USER, failed = false;

	*site = (struct graft_site){
		.function = keep(resolver, spot->function, &failed),
		.binary = keep(resolver, is_user ? image->binary.location.path : image->name,
			       &failed),
		.source = keep(resolver, spot->place.unit, &failed),
		.skip_reason = keep(resolver, spot->skip_reason, &failed),
		.kind = spot->kind,
		.role = spot->marks_calls ? SITE_MARKS_CALL : SITE_REPORTS,
		.is_in_process = is_user,
		.memory = is_user ? MEMORY_USER : MEMORY_EITHER,
		.is_foreign = image->architecture != architecture_of_host(),
		.offset = spot->address - spot->symbol->address,
		.is_ftrace_entry = spot->is_ftrace_entry && !image->is_unplaced,
	};
	/* An indirect function's choice need have no symbol of its own. */
	if (spot->symbol->chosen == spot->address)
		site->offset = 0;
	if (spot->kind == GRAFT_SITE_RETURN)
		site->name = arena_printf(results, "%s%%return", symbol);
	else
		site->name = arena_printf(results, "%s+%" PRIu64, symbol, site->offset);
	site->symbol = image->kind == IMAGE_MODULE
			       ? arena_printf(results, "%s:%s", image->name, symbol)
			       : arena_strdup(results, symbol);
	if (!is_user && (!image->is_unplaced || resolver->offline))
		site->address = spot->address + image->slide;
	if (is_user && !binary_file_offset(&image->binary, spot->address, &site->address))
		site->skip_reason = site->skip_reason ?: "the file has no code there";
	if (site->kind == GRAFT_SITE_RETURN && is_user && !site->skip_reason)
		failed |= spot_describe_exit(spot, results, &site->exit) != 0;
	return failed || !site->name || !site->symbol ? diag_no_memory(resolver->diag) : 0;
}

/* The specification's point, with the spot's own function in place of a pattern. */
static const char *point_of(struct arena *arena, const struct specification *specification,
			    const struct spot *spot)
{
	const char *pattern = specification->point.function;

	if (!pattern || !is_glob(pattern))
		return specification->point_text;
	return arena_printf(arena, "%s%s", spot->function,
			    specification->point_text + strlen(pattern));
}

/* A multi link saves only the registers that pass arguments. */
static bool names_registers(const struct specification *specification)
{
	for (size_t i = 0; i < specification->value_count; i++)
		if (specification->values[i].source == VALUE_REGISTER)
			return true;
	return false;
}

/* Lets one pass over the kernel's BTF serve every match of a glob. */
static int expect_types(struct resolver *resolver)
{
	vector_for_each(spot, &resolver->spots)
		if (spot->image->kind != IMAGE_USER && !spot->skip_reason &&
		    !spot_has_scope(spot) &&
		    kernel_types_expect(resolver->types, spot->symbol->name, BTF_KIND_FUNC))
			return diag_no_memory(resolver->diag);
	return 0;
}

static int add_site(struct attempt *attempt, const struct spot *spot,
		    struct value_outcomes *outcomes)
{
	struct resolution *resolution = attempt->resolution;
	const struct specification *specification = resolution->specification;
	struct resolver *resolver = attempt->resolver;
	struct value_source source = { &spot_values, resolver, .spot = spot,
				       .data_limit = resolution->data_limit };
	struct graft_site *site = vector_extend(&resolution->sites, 1);

	if (!site || make_site(resolver, spot, site) ||
	    !(site->point = point_of(resolver->results, specification, spot)))
		return diag_no_memory(resolver->diag);
	site->is_ftrace_entry &= !names_registers(specification);
	if (!site->skip_reason && site->role == SITE_REPORTS &&
	    site_fill_values(&source, resolution, site, outcomes))
		return resolver->diag->code;
	if (spot->image->debug && specification->value_count)
		debug_done_with(spot->image->debug, &spot->place);
	return 0;
}

static int make_sites(struct attempt *attempt)
{
	struct resolution *resolution = attempt->resolution;
	struct resolver *resolver = attempt->resolver;
	struct value_outcomes outcomes = {};

	if (resolver->spots.count > SITE_LIMIT)
		return diag_fail(
			resolver->diag, -E2BIG,
			"too many sites: there are %zu, and the limit is %d; narrow the pattern",
			resolver->spots.count, SITE_LIMIT);
	if (resolution->specification->value_count &&
	    (expect_types(resolver) || spots_check_prototypes(resolver)))
		return resolver->diag->code;
	vector_for_each(spot, &resolver->spots)
		if (add_site(attempt, spot, &outcomes))
			return resolver->diag->code;
	if (!sites_probed(&resolution->sites))
		return explain_no_site(resolution, attempt->image, resolver->offline,
				       resolver->diag);
	return values_check(resolution->specification, &outcomes, resolver->diag);
}

static int compare_entries(const void *a, const void *b)
{
	const struct spot *left = a, *right = b;

	return COMPARE((uintptr_t)left->image, (uintptr_t)right->image)
		       ?: COMPARE(left->address, right->address);
}

/* Replaces the spots by the entries of the functions whose arguments their sites need. */
static void keep_needed_entries(spot_list *spots, const struct site_list *sites)
{
	size_t count = 0;

	for (size_t i = 0; i < spots->count; i++) {
		struct spot entry = { .image = spots->items[i].image };

		if (!site_needs_entry(&sites->items[i]))
			continue;
		entry.address = debug_frame_entry(&spots->items[i].place);
		entry.symbol = image_symbol_at(entry.image, entry.address);
		if (entry.symbol)
			spots->items[count++] = entry;
	}
	spots->count = sort_distinct(spots->items, count, sizeof(struct spot), compare_entries);
}

static int add_saving_sites(void *context)
{
	struct attempt *attempt = context;
	struct resolver *resolver = attempt->resolver;
	struct site_list *sites = &attempt->resolution->sites;

	keep_needed_entries(&resolver->spots, sites);
	if (resolver->spots.count && check_spots(attempt))
		return resolver->diag->code;
	vector_for_each(spot, &resolver->spots) {
		struct graft_site *site = vector_extend(sites, 1);

		if (site ? make_site(resolver, spot, site) : diag_no_memory(resolver->diag))
			return resolver->diag->code;
		site->role = SITE_SAVES_ARGUMENTS;
	}
	return 0;
}

static int attempt_resolution(void *context)
{
	struct attempt *attempt = context;

	attempt->resolution->sites.count = 0;
	return find_spots(attempt) ?: make_sites(attempt);
}

static bool has_every_value(const struct site_list *sites)
{
	vector_for_each(site, sites)
		for (size_t i = 0; i < site->value_count; i++)
			if (!expression_is_known(site->values[i].expression))
				return false;
	return true;
}

/* A handler's code is the same at every site, so what is data at one must be at all. */
static void align_flagged_values(struct site_list *sites, const struct specification *specification)
{
	for (size_t i = 0; i < specification->value_count; i++) {
		const struct graft_value *model = NULL;

		if (specification->values[i].source == VALUE_PARAMETERS)
			return;
		vector_for_each(site, sites)
			if (!model && i < site->value_count && value_is_data(&site->values[i]))
				model = &site->values[i];
		vector_for_each(site, sites) {
			if (!model || i >= site->value_count ||
			    expression_is_known(site->values[i].expression))
				continue;
			site->values[i].format = model->format;
			site->values[i].size = model->size;
			site->values[i].exceeds_size = model->exceeds_size;
		}
	}
}

int resolver_resolve(struct resolver *resolver, struct resolution *resolution, struct diag *diag)
{
	const struct specification *specification = resolution->specification;
	const struct point *point = &specification->point;
	struct attempt attempt = { .resolver = resolver, .resolution = resolution };
	int err;

	resolver->diag = diag;
	if (point->kind == POINT_TRACEPOINT)
		return tracepoint_resolve(resolver, resolution);
	/* With inlines=no, DWARF is read only for what symbols and BTF leave open. */
	attempt.with_debug = specification->inlines || specification->vmlinux ||
			     resolver->offline || point->file || point->kind == POINT_LINE;
	err = debug_guard(attempt_resolution, &attempt, diag);
	if (!attempt.with_debug &&
	    (err == -ENODATA || err == -ENOENT || (!err && !has_every_value(&resolution->sites)))) {
		attempt.with_debug = true;
		err = debug_guard(attempt_resolution, &attempt, diag);
	}
	if (err)
		return err;
	align_flagged_values(&resolution->sites, specification);
	if (tell_gaps(resolution, &resolver->spots, resolver->results))
		return diag_no_memory(diag);
	return debug_guard(add_saving_sites, &attempt, diag);
}

void resolver_release(struct resolver *resolver)
{
	vector_for_each(image, &resolver->images)
		image_close(*image);
	vector_free(&resolver->images);
	vector_free(&resolver->expected);
	vector_free(&resolver->running.matches);
	vector_free(&resolver->places);
	vector_free(&resolver->spots);
	name_table_free(&resolver->names);
	kernel_limits_free(&resolver->limits);
	arena_free(&resolver->arena);
}

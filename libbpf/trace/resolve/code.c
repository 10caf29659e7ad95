/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves a point in the code of the kernel or of a user program, in three steps:
 *
 *	1. Find the drafts (draft.h) in each image that the point can be in.
 *	2. Check them against what the kernel, or the program's machine code, allows.
 *	3. Make a site of each, and work out how its values are fetched.
 *
 * Hidden sites are then added at the entries of functions whose arguments the others need.
 */
#include <inttypes.h>

#include "base/distinct.h"
#include "base/text.h"
#include "btf/types.h"
#include "symbols/go_arguments.h"
#include "trace/resolve/explain.h"
#include "trace/resolve/values.h"

/* This is the most probes that the kernel accepts in one multi link. */
enum { SITE_LIMIT = 1 << 20 };

int code_expect(struct resolver *resolver, const struct specification *specification)
{
	const char *function = specification->point.function;

	return function ? catalog_expect(&resolver->catalog, specification->exec, function) : 0;
}

/* Sets `skip_reason` in each draft that cannot be probed. */
static int check_drafts(struct search *search)
{
	if (search->image->kind == IMAGE_USER)
		return drafts_fit_to_code(search);
	return search->catalog->offline ? 0 : drafts_check_with_kernel(search);
}

/*
 * Probing the other sites of a function with a flawed one would give a wrong count. So a pattern
 * skips that function altogether, and any other point is refused.
 */
static int refuse_flaws(struct search *search)
{
	const struct specification *specification = search->resolution->specification;
	struct draft *drafts = search->drafts.items;

	name_table_free(&search->names);
	vector_for_each(draft, &search->drafts) {
		if (!draft->flaw)
			continue;
		if (!name_is_glob(specification->point.function ?: ""))
			return diag_fail(search->diag, -EINVAL, "cannot probe '%s': %s",
					 specification->point_text, draft->flaw);
		if (name_table_add(&search->names, draft->function, draft - drafts))
			return diag_no_memory(search->diag);
	}
	vector_for_each(draft, &search->drafts) {
		const uint32_t *flawed = name_table_find(&search->names, draft->function);

		if (flawed)
			draft->skip_reason = drafts[*flawed].flaw;
	}
	return 0;
}

static int find_drafts(struct search *search)
{
	const struct specification *specification = search->resolution->specification;
	const char *module = specification->module;
	struct image key = { IMAGE_KERNEL, .name = "vmlinux" };
	int err;

	search->drafts.count = 0;
	if (specification->exec)
		key = (struct image){ IMAGE_USER, specification->exec,
				      .pid = specification->pid ?: search->resolver->lookup_pid };
	if (module && !text_equal(module, "vmlinux"))
		err = drafts_find_in_module(search, module);
	else
		err = drafts_find_in(search, key, &search->image);
	if (!err && !specification->exec && !module)
		err = drafts_find_in_modules(search);
	if (!err && specification->exec)
		err = drafts_skip_wrappers(search);
	return err ?: drafts_check_guesses(search) ?: check_drafts(search) ?: refuse_flaws(search);
}

/* Copies a string into the results. A failure is noted in `*failed`. */
static const char *keep(struct search *search, const char *text, bool *failed)
{
	const char *copy = text ? arena_strdup(search->resolver->results, text) : NULL;

	*failed |= text && !copy;
	return copy;
}

static int make_site(struct search *search, const struct draft *draft, struct graft_site *site)
{
	const struct image *image = draft->image;
	const char *symbol = draft->symbol->name;
	const char *name = image_source_name(search->catalog, draft->image, draft->symbol);
	struct arena *results = search->resolver->results;
	bool is_user = image->kind == IMAGE_USER, failed = false;

	if (!name)
		return diag_no_memory(search->diag);
	*site = (struct graft_site){
		.function = keep(search, draft->owners ?: draft->function, &failed),
		.binary =
			keep(search, is_user ? image->binary.location.path : image->name, &failed),
		.source = keep(search, draft->dwarf.unit, &failed),
		.skip_reason = keep(search, draft->skip_reason, &failed),
		.kind = draft->kind,
		.role = draft->marks_calls ? SITE_MARKS_CALL : SITE_REPORTS,
		.is_in_process = is_user,
		.memory = is_user ? MEMORY_USER : MEMORY_EITHER,
		.is_foreign = !architecture_runs_here(image->architecture),
		.is_32_bit = image->architecture && image->architecture->word_size == 4,
		.image_address = draft->address,
		.offset = draft->address - draft->symbol->address,
		.can_join_link = is_user || (draft->can_join_link && !image->is_unplaced),
	};
	/* The code that an indirect function (IFUNC) chooses may have no symbol of its own. */
	if (draft->symbol->chosen == draft->address)
		site->offset = 0;
	if (draft->kind == GRAFT_SITE_RETURN)
		site->name = arena_printf(results, "%s%%return", name);
	else
		site->name = arena_printf(results, "%s+%" PRIu64, name, site->offset);
	site->symbol = image->kind == IMAGE_MODULE
			       ? arena_printf(results, "%s:%s", image->name, symbol)
			       : arena_strdup(results, symbol);
	if (!is_user && (!image->is_unplaced || search->catalog->offline))
		site->address = draft->address + image->slide;
	if (is_user && !binary_file_offset(&image->binary, draft->address, &site->address))
		site->skip_reason = site->skip_reason ?: "the file has no code there";
	if (site->kind == GRAFT_SITE_RETURN && is_user && !site->skip_reason)
		failed |= draft_describe_exit(draft, results, site) != 0;
	return failed || !site->name || !site->symbol ? diag_no_memory(search->diag) : 0;
}

/* The text of the specification's point, with a glob replaced by the draft's function. */
static const char *point_of(struct arena *arena, const struct specification *specification,
			    const struct draft *draft)
{
	const char *pattern = specification->point.function;

	if (!pattern || !name_is_glob(pattern))
		return specification->point_text;
	return arena_printf(arena, "%s%s", draft->owners ?: draft->function,
			    specification->point_text + strlen(pattern));
}

/* Announces each function's name, so that one pass over the kernel's BTF finds them all. */
static int expect_types(struct search *search)
{
	vector_for_each(draft, &search->drafts)
		if (draft->image->kind != IMAGE_USER && !draft->skip_reason &&
		    !draft_has_scope(draft) &&
		    kernel_types_expect(search->catalog->types, draft->symbol->name, BTF_KIND_FUNC))
			return diag_no_memory(search->diag);
	return 0;
}

/*
 * The address of the call's frame, which is the stack pointer from before the call. A kretprobe
 * fires after the return address has been popped, so there nothing is added for it.
 */
static const struct expression *frame_at(const struct search *search, const struct draft *draft)
{
	const struct architecture *machine = draft->image->architecture;
	bool has_returned = draft->kind == GRAFT_SITE_RETURN && draft->image->kind != IMAGE_USER;
	struct arena *arena = search->resolver->results;

	if (draft->dwarf.body)
		return debug_frame_address(
			draft->image->debug,
			&(struct variable_query){ &draft->dwarf, .architecture = machine,
						  .bias = expression_constant(arena, 0),
						  .arena = arena });
	return expression_with(arena, EXPRESSION_ADD,
			       expression_register(arena, machine, machine->calls->stack_pointer),
			       has_returned ? 0 : machine->calls->entry_frame_size);
}

/*
 * Sets the expressions by which a call's entry and its return recognise each other: usually the
 * frame's address. Go moves goroutines between threads, and moves their stacks too, so there it is
 * the goroutine and the frame's depth in its stack. Returns false if memory ran out.
 */
static bool identify_call(const struct search *search, const struct draft *draft,
			  struct graft_site *site)
{
	const struct architecture *machine = draft->image->architecture;
	struct arena *arena = search->resolver->results;

	site->frame = frame_at(search, draft);
	if (draft_go_convention(draft)) {
		site->goroutine = go_routine(machine, arena);
		site->frame = expression_binary(arena, EXPRESSION_SUBTRACT,
						go_stack_limit(machine, true, arena), site->frame);
	}
	return expression_is_known(site->frame) && site->goroutine != &expression_out_of_memory;
}

/*
 * Adds the hidden site at a function's entry that saves values for `exit`. The exits of one
 * function are consecutive and share one such site.
 */
static int pair_with_entry(struct search *search, const struct draft *entry, uint64_t function,
			   const struct call_values *call, struct graft_site *exit)
{
	struct graft_site *site =
		search->entries.count ? &search->entries.items[search->entries.count - 1] : NULL;

	exit->facts.function = function;
	if (site && site->facts.function == function && text_equal(site->binary, exit->binary))
		return 0;
	site = vector_extend(&search->entries, 1);
	if (!site || make_site(search, entry, site))
		return diag_no_memory(search->diag);
	site->point = exit->point;
	site->role = SITE_ENTERS_CALL;
	site->has_own_prototype = exit->has_own_prototype;
	site->can_join_link = exit->can_join_link;
	site->facts.function = function;
	site->value_count = site->fetch_count = call->count;
	site->values = arena_copy(search->resolver->results, call->values,
				  call->count * sizeof(*call->values));
	return site->values && identify_call(search, entry, site) ? 0
								  : diag_no_memory(search->diag);
}

static int fill_values(struct search *search, const struct draft *draft, struct graft_site *site,
		       struct value_outcomes *outcomes)
{
	const struct image *image = draft->image;
	struct value_source source = { &draft_values, search->resolver, .draft = draft };
	struct draft entry = *draft;
	struct value_source at_entry = { &draft_values,
					 search->resolver,
					 &entry,
					 .site = site,
					 .data_limit = HANDLER_DATA_LIMIT,
					 .destination = TO_ROW };
	struct call_values call = { .entry = &at_entry };

	if (draft->kind != GRAFT_SITE_RETURN)
		return site_fill_values(&source, search->resolution, site, outcomes);
	entry.kind = draft->role == ROLE_FUNCTION ? GRAFT_SITE_FUNCTION : GRAFT_SITE_CLONE;
	entry.address = draft->entry ?: draft->address;
	entry.exit = (struct exit){};
	if (!image->architecture || !image->architecture->calls)
		call.obstacle = "that is known only for x86 and arm64";
	else if (draft_is_go(draft) && !draft_go_convention(draft))
		call.obstacle =
			"Go moves its stacks, and this function has no register for its goroutine";
	else if (draft_pass_prologue(search, &entry))
		return search->diag->code;
	if (entry.dwarf.body && !expression_is_known(frame_at(search, &entry)))
		call.obstacle = "the file does not describe the function's stack frame";
	source.call = &call;
	if (site_fill_values(&source, search->resolution, site, outcomes))
		return search->diag->code;
	if (!call.is_needed)
		return 0;
	if (!identify_call(search, draft, site))
		return diag_no_memory(search->diag);
	return pair_with_entry(search, &entry, draft->entry ?: draft->address, &call, site);
}

static int add_site(struct search *search, const struct draft *draft,
		    struct value_outcomes *outcomes)
{
	struct resolution *resolution = search->resolution;
	const struct specification *specification = resolution->specification;
	struct graft_site *site = vector_extend(&resolution->sites, 1);

	if (!site || make_site(search, draft, site) ||
	    !(site->point = point_of(search->resolver->results, specification, draft)))
		return diag_no_memory(search->diag);
	/* A multi-kprobe link saves only the registers that pass arguments. */
	site->can_join_link &= site->is_in_process || !specification->names_registers;
	site->has_own_prototype =
		search->drafts.count < resolution->shortcut_limit && draft->role == ROLE_FUNCTION &&
		!draft->has_namesake && !specification->point.file &&
		(draft->kind == GRAFT_SITE_FUNCTION || draft->kind == GRAFT_SITE_RETURN);
	if (!site->skip_reason && site->role == SITE_REPORTS &&
	    fill_values(search, draft, site, outcomes))
		return search->diag->code;
	if (draft->image->debug && specification->value_count)
		debug_done_with(draft->image->debug, &draft->dwarf);
	return 0;
}

static int make_sites(struct search *search)
{
	struct resolution *resolution = search->resolution;
	struct value_outcomes outcomes = {};

	if (search->drafts.count > SITE_LIMIT)
		return diag_fail(
			search->diag, -E2BIG,
			"too many sites: there are %zu, and the limit is %d; narrow the pattern",
			search->drafts.count, SITE_LIMIT);
	if ((resolution->specification->value_count && expect_types(search)) ||
	    drafts_check_prototypes(search))
		return search->diag->code;
	vector_for_each(draft, &search->drafts)
		if (add_site(search, draft, &outcomes))
			return search->diag->code;
	if (sites_guard_copies(search) || sites_guard_loops(search, 0))
		return search->diag->code;
	if (!sites_probed(&resolution->sites))
		return explain_no_site(resolution, search->image, search->catalog->offline,
				       search->diag);
	return values_check(resolution->specification, &outcomes, search->diag);
}

static int compare_entries(const void *a, const void *b)
{
	const struct draft *left = a, *right = b;

	return COMPARE((uintptr_t)left->image, (uintptr_t)right->image)
		       ?: COMPARE(left->address, right->address);
}

/*
 * Replaces the drafts by one for the entry of each function in which a site needs a register's
 * value from the entry. Draft i belongs to site i.
 */
static void keep_needed_entries(draft_list *drafts, const struct site_list *sites)
{
	size_t count = 0;

	for (size_t i = 0; i < drafts->count; i++) {
		struct draft entry = { .image = drafts->items[i].image };

		if (!site_needs_entry(&sites->items[i]))
			continue;
		entry.address = debug_frame_entry(entry.image->debug, &drafts->items[i].dwarf);
		entry.symbol = image_symbol_at(entry.image, entry.address);
		if (entry.symbol)
			drafts->items[count++] = entry;
	}
	drafts->count = sort_distinct(drafts->items, count, sizeof(struct draft), compare_entries);
}

/* Appends the hidden sites that save arguments, and those that pair returns with entries. */
static int add_saving_sites(void *context)
{
	struct search *search = context;
	struct site_list *sites = &search->resolution->sites;
	size_t first = sites->count;

	keep_needed_entries(&search->drafts, sites);
	if (search->drafts.count && check_drafts(search))
		return search->diag->code;
	vector_for_each(draft, &search->drafts) {
		struct graft_site *site = vector_extend(sites, 1);

		if (site ? make_site(search, draft, site) : diag_no_memory(search->diag))
			return search->diag->code;
		site->role = SITE_SAVES_ARGUMENTS;
		site->point = site->name;
	}
	if (search->entries.count &&
	    vector_append(sites, search->entries.items, search->entries.count))
		return diag_no_memory(search->diag);
	return sites_guard_loops(search, first);
}

static int attempt_resolution(void *context)
{
	struct search *search = context;

	search->resolution->sites.count = search->entries.count = 0;
	return find_drafts(search) ?: make_sites(search);
}

static bool has_every_value(const struct site_list *sites)
{
	vector_for_each(site, sites)
		site_for_each_value(value, site)
			if (!expression_is_known(value->expression))
				return false;
	return true;
}

/*
 * The same handler runs at every site, so a value that is a pointer to data at one site must be one
 * at all of them. This gives the format of the data to the sites that lack the value.
 */
static void align_flagged_values(struct site_list *sites, const struct specification *specification)
{
	for (size_t i = 0; i < specification->value_count; i++) {
		const struct graft_value *model = NULL;

		if (specification->values[i].operand->kind == NODE_PARAMETERS)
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

static void search_free(struct search *search)
{
	vector_free(&search->drafts);
	vector_free(&search->entries);
	vector_free(&search->found);
	vector_free(&search->checked);
	vector_free(&search->neighbours);
	vector_free(&search->code);
	vector_free(&search->imports);
	flow_graph_free(&search->graph);
	name_table_free(&search->names);
	name_table_free(&search->modules);
	vector_free(&search->loaded_modules);
}

int code_resolve(struct resolver *resolver, struct resolution *resolution)
{
	const struct specification *specification = resolution->specification;
	const struct point *point = &specification->point;
	struct diag *diag = resolver->catalog.diag;
	scoped(search_free) struct search search = { resolver, resolution, &resolver->catalog,
						     .diag = diag };
	int err;

	/*
	 * DWARF is slow to read. With inlines=no, the first attempt uses only symbols and BTF, and
	 * a second one adds DWARF if a function or a value is missing.
	 */
	search.with_debug = specification->inlines || specification->vmlinux ||
			    search.catalog->offline || point->file || point->kind == POINT_LINE;
	err = debug_guard(attempt_resolution, &search, diag);
	if (!search.with_debug &&
	    (err == -ENODATA || err == -ENOENT || (!err && !has_every_value(&resolution->sites)))) {
		search.with_debug = true;
		err = debug_guard(attempt_resolution, &search, diag);
	}
	if (err)
		return err;
	align_flagged_values(&resolution->sites, specification);
	if (tell_gaps(&search))
		return diag_no_memory(diag);
	return debug_guard(add_saving_sites, &search, diag);
}

struct draft_walk {
	struct search *search;
	draft_visitor visit;
	void *context;
};

static int walk_drafts(void *context)
{
	struct draft_walk *walk = context;
	struct search *search = walk->search;

	if (find_drafts(search) || expect_types(search) || drafts_check_prototypes(search))
		return search->diag->code;
	vector_for_each(draft, &search->drafts)
		if (!draft->skip_reason && walk->visit(draft, walk->context))
			return search->diag->code;
	return 0;
}

int code_for_each_draft(struct resolver *resolver, struct resolution *resolution,
			draft_visitor visit, void *context)
{
	const struct specification *specification = resolution->specification;
	scoped(search_free) struct search search = { resolver, resolution, &resolver->catalog,
						     .diag = resolver->catalog.diag };

	search.with_debug = specification->exec || specification->vmlinux;
	return debug_guard(walk_drafts, &(struct draft_walk){ &search, visit, context },
			   search.diag);
}

void resolver_release(struct resolver *resolver)
{
	catalog_release(&resolver->catalog);
	kernel_limits_free(&resolver->limits);
}

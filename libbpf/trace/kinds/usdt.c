/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * USDTs. These are uprobes at the addresses in a program's ELF notes, which also describe where
 * each argument is. A USDT's semaphore, if it has one, is raised while it is attached.
 */
#include <inttypes.h>

#include "attach/usdt_globals.h"
#include "attach/usdt_semaphores.h"
#include "trace/kinds/breakpoints.h"
#include "trace/resolve/values.h"

static bool claims(const struct specification *specification)
{
	return specification->exec && specification->point.kind == POINT_TRACEPOINT;
}

/* The argument's value or, if the argument is in memory, its address. */
static const struct expression *operand_value(const struct usdt_argument *argument,
					      struct arena *arena)
{
	const struct expression *value = expression_field(arena, argument->base, sizeof(long));

	if (argument->obstacle)
		return expression_unknown(arena, "%s", argument->obstacle);
	if (argument->operand == USDT_CONSTANT)
		return expression_constant(arena, argument->value);
	if (argument->operand == USDT_INDEXED)
		value = expression_binary(
			arena, EXPRESSION_ADD, value,
			expression_with(arena, EXPRESSION_SHIFT_LEFT,
					expression_field(arena, argument->index, sizeof(long)),
					argument->scale_shift));
	return expression_with(arena, EXPRESSION_ADD, value, argument->value);
}

/* A note gives only the size of a struct argument, so its type becomes an array of bytes. */
static int type_of(const struct value_source *source, const struct usdt_argument *argument,
		   struct source_type *type, struct diag *diag)
{
	struct type_facts facts = { TYPE_FLOAT, argument->size == 4 ? "float" : "double",
				    .size = argument->size };

	if (usdt_is_scalar(argument) && !argument->is_float)
		return integer_type(source, argument->size, argument->is_signed, type, diag);
	if (!usdt_is_scalar(argument)) {
		facts = (struct type_facts){ TYPE_ARRAY, .length = argument->size };
		if (integer_type(source, 1, false, &facts.target, diag))
			return diag->code;
	}
	return type_new(source, facts, type, diag);
}

static int locate(const struct value_source *source, const struct node *origin,
		  struct variable *variable, struct diag *diag)
{
	const struct usdt_arguments *arguments = source->record;
	const struct usdt_argument *argument;

	if (origin->kind != NODE_ARGUMENT)
		return diag_fail(diag, -ENOENT,
				 "a USDT has no '%s': its arguments are $1, $2 and so on",
				 origin->name);
	if (origin->number > arguments->count)
		return diag_fail(diag, -ENOENT, "'%s' has no $%s: it has %zu arguments",
				 source->site->point, origin->name, arguments->count);
	argument = &arguments->items[origin->number - 1];
	variable_set(variable, usdt_is_in_memory(argument),
		     operand_value(argument, source->resolver->results));
	return type_of(source, argument, &variable->type, diag);
}

static int for_each_argument(const struct value_source *source, type_part_visitor visit,
			     void *context, struct diag *diag maybe_unused)
{
	static const char names[USDT_ARGUMENT_LIMIT][3] = { "1", "2", "3", "4",	 "5",  "6",
							    "7", "8", "9", "10", "11", "12" };
	const struct usdt_arguments *arguments = source->record;
	int result = 0;

	for (size_t i = 0; !result && i < arguments->count; i++)
		result = visit(&(struct type_part){ .name = names[i] }, context);
	return result;
}

static int add_site(struct resolver *resolver, struct resolution *resolution, struct image *image,
		    const struct usdt_site *found, const struct usdt_arguments *arguments,
		    struct value_outcomes *outcomes)
{
	static const struct value_operations operations = { locate, for_each_argument };
	const struct point *point = &resolution->specification->point;
	const struct code_symbol *symbol = image_symbol_at(image, found->address);
	struct value_source source = { &operations, resolver, .record = arguments };
	struct graft_site site = {
		.name = point->text,
		.point = point->text,
		.binary = arena_strdup(resolver->results, image->binary.location.path),
		.kind = GRAFT_SITE_USDT,
		.address = found->offset,
		.symbol = point->function,
		.group = point->group,
		.semaphore = found->semaphore,
		.is_in_process = true,
		.is_foreign = !architecture_runs_here(image->architecture),
		.is_32_bit = image->architecture && image->architecture->word_size == 4,
		.can_join_link = true,
		.memory = MEMORY_USER
	};

	if (symbol) {
		const char *name = image_source_name(&resolver->catalog, image, symbol);

		site.name = name ? arena_printf(resolver->results, "%s+%" PRIu64, name,
						found->address - symbol->address)
				 : NULL;
	}
	if (!site.name || !site.binary)
		return diag_no_memory(resolver->catalog.diag);
	if (site_fill_values(&source, resolution, &site, outcomes))
		return resolver->catalog.diag->code;
	return vector_push(&resolution->sites, site) ? diag_no_memory(resolver->catalog.diag) : 0;
}

static int resolve(struct resolver *resolver, struct resolution *resolution)
{
	const struct specification *specification = resolution->specification;
	struct image key = { IMAGE_USER, specification->exec,
			     .pid = specification->pid ?: resolver->lookup_pid },
		     *image;
	struct diag *diag = resolver->catalog.diag;
	struct value_outcomes outcomes = {};
	auto_vector usdt_site_list found = {};
	scoped(usdt_globals_release) struct usdt_globals globals = {};
	struct usdt_arguments arguments;

	if (image_get(&resolver->catalog, &key, &image))
		return diag->code;
	if (usdt_find_sites(&image->binary, specification->point.group,
			    specification->point.function, &found, diag))
		return diag_within(diag, "USDT '%s' in '%s'", specification->point_text,
				   image->binary.location.name);
	globals.binary = &image->binary;
	vector_for_each(site, &found)
		if (usdt_site_arguments(&globals, site, &arguments, diag) ||
		    add_site(resolver, resolution, image, site, &arguments, &outcomes))
			return diag->code;
	return values_check(specification, &outcomes, diag);
}

static int raise_semaphores(const struct attachment *work)
{
	const struct graft_site *site = attachment_site(work, 0);
	scoped(binary_close) struct binary binary = {};
	auto_vector usdt_site_list sites = {};

	if (!site->semaphore)
		return 0;
	if (binary_open(&binary, site->binary, work->diag) ||
	    usdt_find_sites(&binary, site->group, site->symbol, &sites, work->diag) ||
	    usdt_secure_semaphores(work->link, work->how, work->process, &binary, &sites,
				   work->diag))
		return diag_within(work->diag, "USDT '%s'", site->point);
	return 0;
}

const struct probe_kind usdt_kind = {
	.claims = claims,
	.resolve = resolve,
	.program_type = BPF_PROG_TYPE_KPROBE,
	.is_in_process = true,
	.cannot_miss = true,
	.begin = raise_semaphores,
	.ways = { breakpoint_attach, breakpoints_attach_as_event, breakpoints_attach_as_link },
	.multi_feature = FEATURE_UPROBE_MULTI,
	.multi_type = BPF_TRACE_UPROBE_MULTI,
};

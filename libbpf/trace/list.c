/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Lists the functions, tracepoints and USDTs that match a pattern, for graft_list_points().
 *
 * Functions are found by the same code that resolves a specification. The list therefore leaves out
 * what a probe would skip, and shows no prototype that a probe would distrust.
 */
#include "attach/usdt_arguments.h"
#include "attach/usdt_sites.h"
#include "base/log.h"
#include "base/text.h"
#include "kernel/tracepoints.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

struct listing {
	const char *pattern; /* without its settings */
	struct specification specification;
	struct kernel_types types;
	struct resolver resolver;
	struct arena arena;
	VECTOR(struct graft_point) points;
	VECTOR(struct graft_parameter) parameters; /* those of the point that is being added */
	const struct image *program; /* the user program that exec= names */
	struct diag *diag;
};

static void listing_free(struct listing *listing)
{
	resolver_release(&listing->resolver);
	kernel_types_release(&listing->types);
	arena_free(&listing->arena);
	vector_free(&listing->points);
	vector_free(&listing->parameters);
}

/* Both strings must be in the listing's arena. NULL means that allocating one has failed. */
static int add_parameter(struct listing *listing, const char *name, const char *type_name)
{
	if (!name || !type_name ||
	    vector_push(&listing->parameters, (struct graft_parameter){ name, type_name }))
		return diag_no_memory(listing->diag);
	return 0;
}

/* Adds a point, and gives it the parameters that were added since the previous point. */
static int add_point(struct listing *listing, struct graft_point point)
{
	point.parameter_cnt = listing->parameters.count;
	point.parameters = arena_copy(&listing->arena, listing->parameters.items,
				      point.parameter_cnt * sizeof(*point.parameters));
	listing->parameters.count = 0;
	if (!point.name || !point.parameters || vector_push(&listing->points, point))
		return diag_no_memory(listing->diag);
	return 0;
}

static int add_declared(const struct type_part *parameter, void *context)
{
	struct listing *listing = context;
	char type[TYPE_NAME_SIZE];

	if (!*parameter->name)
		return 0;
	return add_parameter(listing, arena_strdup(&listing->arena, parameter->name),
			     arena_strdup(&listing->arena, type_spell(parameter->type, type)));
}

static const char *binary_of(const struct image *image)
{
	return image->kind == IMAGE_USER ? image->binary.location.path : image->name;
}

static int add_function(const struct draft *draft, void *context)
{
	struct listing *listing = context;
	struct value_source source = { &draft_values, &listing->resolver, .draft = draft };
	int err = draft_values.for_each_parameter(&source, add_declared, listing, listing->diag);

	if (is_shortage(err))
		return err;
	return add_point(listing,
			 (struct graft_point){ arena_strdup(&listing->arena, draft->function),
					       GRAFT_SITE_FUNCTION, binary_of(draft->image),
					       .parameters_known = !err });
}

static int list_functions(struct listing *listing)
{
	struct resolution resolution = { &listing->specification, .subject = listing->pattern };

	if (code_expect(&listing->resolver, &listing->specification))
		return diag_no_memory(listing->diag);
	return code_for_each_draft(&listing->resolver, &resolution, add_function, listing);
}

/* The pattern may match either GROUP:NAME or the name alone. */
static bool matches(const struct listing *listing, const char *group, const char *name)
{
	char whole[KERNEL_NAME_SIZE];

	snprintf(whole, sizeof(whole), "%s:%s", group, name);
	return glob_matches(listing->pattern, whole) || glob_matches(listing->pattern, name);
}

static int add_tracepoint(const char *group, const char *name, void *context)
{
	struct listing *listing = context;
	struct arena *arena = &listing->arena;
	struct tracepoint_format format = {};
	int err;

	if (!matches(listing, group, name))
		return 0;
	err = tracepoint_format_read(group, name, arena, &format, listing->diag);
	if (is_shortage(err))
		return err;
	for (size_t i = 0; !err && i < format.field_count; i++) {
		const struct tracepoint_field *field = &format.fields[i];
		bool is_scalar = field->storage == TRACEPOINT_SCALAR;

		/*
		 * The kernel copies a system call's strings into the record only after BPF programs
		 * have run.
		 */
		if (field->is_common || (!is_scalar && text_equal(group, "syscalls")))
			continue;
		if (add_parameter(listing, field->name,
				  arena_printf(arena, "%s%s", field->type, is_scalar ? "" : "[]")))
			return -ENOMEM;
	}
	return add_point(listing, (struct graft_point){ arena_printf(arena, "%s:%s", group, name),
							GRAFT_SITE_TRACEPOINT, "vmlinux",
							.parameters_known = !err });
}

/* If tracefs is absent or closed to this user, the functions that were found are still listed. */
static int list_tracepoints(struct listing *listing)
{
	int err = tracepoint_for_each(add_tracepoint, listing, listing->diag);

	if (!err || is_shortage(err) || !listing->points.count)
		return err;
	log_info("tracepoints are not listed: %s", diag_reason(listing->diag).text);
	return 0;
}

static const char *usdt_type_name(const struct usdt_argument *argument, struct arena *arena)
{
	if (!usdt_is_scalar(argument))
		return arena_printf(arena, "u8[%u]", argument->size);
	if (argument->is_float)
		return argument->size == 4 ? "float" : "double";
	return arena_printf(arena, "%c%u", argument->is_signed ? 's' : 'u', 8 * argument->size);
}

static int add_usdt(const char *provider, const char *name, const char *operands, void *context)
{
	struct listing *listing = context;
	const struct image *program = listing->program;
	struct arena *arena = &listing->arena;
	struct usdt_arguments arguments;
	bool is_known;

	if (!matches(listing, provider, name))
		return 0;
	is_known = program->architecture && !usdt_parse_arguments(operands, program->architecture,
								  &arguments, listing->diag);
	for (size_t i = 0; is_known && i < arguments.count; i++)
		if (add_parameter(listing, arena_printf(arena, "$%zu", i + 1),
				  usdt_type_name(&arguments.items[i], arena)))
			return -ENOMEM;
	return add_point(listing,
			 (struct graft_point){ arena_printf(arena, "%s:%s", provider, name),
					       GRAFT_SITE_USDT, binary_of(program),
					       .parameters_known = is_known });
}

static int list_usdts(struct listing *listing)
{
	const struct specification *specification = &listing->specification;
	struct image key = { IMAGE_USER, specification->exec, .pid = specification->pid }, *image;

	if (image_get(&listing->resolver.catalog, &key, &image))
		return listing->diag->code;
	listing->program = image;
	return usdt_for_each_probe(&image->binary, add_usdt, listing, listing->diag);
}

/*
 * Splits "SETTING;...PATTERN". The settings are the same as a specification's, so that parser reads
 * them, in front of a placeholder point.
 */
static int parse_pattern(struct listing *listing, const char *text)
{
	struct specification *specification = &listing->specification;
	const char *last = strrchr(text, ';'), *pattern = last ? last + 1 : text;
	const char *whole =
		arena_printf(&listing->arena, "%.*s* $params", (int)(pattern - text), text);

	if (!whole)
		return diag_no_memory(listing->diag);
	if (specification_parse(specification, whole, &listing->arena, listing->diag))
		return listing->diag->code;
	pattern += strspn(pattern, " ");
	specification->point.function = listing->pattern = *pattern ? pattern : "*";
	return 0;
}

static int compare_names(const struct graft_point *left, const struct graft_point *right)
{
	return COMPARE(left->kind, right->kind)
		       ?: strcmp(left->name, right->name) ?: strcmp(left->binary, right->binary);
}

static int compare_parameters(const struct graft_point *left, const struct graft_point *right)
{
	int order = COMPARE(left->parameter_cnt, right->parameter_cnt);

	for (size_t i = 0; !order && i < left->parameter_cnt; i++)
		order = strcmp(left->parameters[i].type_name, right->parameters[i].type_name);
	return order;
}

static int compare_points(const void *a, const void *b)
{
	const struct graft_point *left = a, *right = b;

	return compare_names(left, right)
		       ?: COMPARE(right->parameters_known, left->parameters_known)
				  ?: compare_parameters(left, right);
}

/*
 * Whether `point` adds nothing to the one before it in sorted order. Among the copies of a
 * function, one with known parameters stands for all, but overloads are each listed.
 */
static bool repeats(const struct graft_point *point, const struct graft_point *last)
{
	return !compare_names(last, point) &&
	       (!point->parameters_known || !compare_parameters(last, point));
}

static int find_points(struct listing *listing, const char *text)
{
	const struct specification *specification = &listing->specification;
	struct diag *diag = listing->diag;

	if (parse_pattern(listing, text) ||
	    (!*name_skip(listing->pattern, ":") && list_functions(listing)))
		return diag->code;
	if (specification->exec ? list_usdts(listing)
				: !specification->module && list_tracepoints(listing))
		return diag->code;
	if (catalog_check(&listing->resolver.catalog, diag))
		return diag->code;
	vector_sort(&listing->points, compare_points);
	if (listing->points.count)
		return 0;
	diag_fail(diag, -ENOENT, "nothing that can be probed matches '%s'", listing->pattern);
	return name_is_glob(listing->pattern) ? -ENOENT
					      : diag_hint(diag, "try '*%s*'", listing->pattern);
}

int graft_list_points(const char *pattern, graft_point_fn fn, void *ctx)
{
	DIAG(diag);
	scoped(listing_free) struct listing listing = { .diag = &diag };
	int result = 0;

	listing.resolver =
		(struct resolver){ .catalog = { &listing.types, .diag = &diag, .only_lists = true },
				   .results = &listing.arena };
	if (find_points(&listing, pattern ?: ""))
		return diag_report(&diag);
	vector_for_each(point, &listing.points)
		if (!result && (point == listing.points.items || !repeats(point, point - 1)))
			result = fn(ctx, point);
	return result;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out a site's values, one request after another. */
#include "trace/resolve/values.h"

#include "base/text.h"

enum { LOCATION_SIZE = 400 };

struct filler {
	const struct value_source *source;
	const struct resolution *resolution;
	struct value_outcomes *outcomes;
	enum memory_space memory; /* of the site */
	size_t request; /* the index of the one in hand */
	struct graft_value values[GRAFT_MAX_VALUES];
	size_t count;
	struct diag mistake;
};

static int derive(const struct value_source *source, const struct value_request *request,
		  struct graft_value *value, struct diag *diag)
{
	struct operand operand = {};

	return operand_find(source, request->operand, &operand, diag)
		       ?: value_from_operand(source, &operand, request->cast, value, diag);
}

/* Makes a value that always fails, out of a request that means nothing at this site. */
static int note_mistake(struct filler *filler, const struct cast *cast, struct graft_value *value)
{
	struct resolver *resolver = filler->source->resolver;
	__auto_type outcome = &filler->outcomes->of[filler->request];

	if (is_shortage(filler->mistake.code) || filler->mistake.code == -ECANCELED) {
		*resolver->catalog.diag = filler->mistake;
		return filler->mistake.code;
	}
	*value = (struct graft_value){ .type_name = cast ? cast->name : "unknown",
				       .format = cast ? cast->format : GRAFT_FORMAT_HEX,
				       .size = cast && cast->size ? cast->size : 8,
				       .expression = expression_unknown(
					       resolver->results, "%s",
					       diag_reason(&filler->mistake).text) };
	if (!outcome->mistake)
		outcome->mistake = arena_copy(&resolver->catalog.arena, &filler->mistake,
					      sizeof(filler->mistake));
	return outcome->mistake ? 0 : diag_no_memory(resolver->catalog.diag);
}

static int too_many(const struct resolution *resolution, struct diag *diag)
{
	diag_fail(diag, -E2BIG, "too many values: at most %zu can be passed",
		  resolution->value_limit);
	if (resolution->value_limit < ARRAY_VALUES)
		return diag_hint(diag, "with 'args=array;' the handler gets a pointer to up to %d",
				 ARRAY_VALUES);
	return -E2BIG;
}

static int append(struct filler *filler, const char *name, struct graft_value value)
{
	const struct draft *draft = filler->source->draft;
	struct resolver *resolver = filler->source->resolver;
	char location[LOCATION_SIZE];

	if (filler->count == filler->resolution->value_limit)
		return too_many(filler->resolution, resolver->catalog.diag);
	expression_describe(value.expression, draft ? draft->image->architecture : NULL, location,
			    sizeof(location));
	value.name = arena_strdup(resolver->results, name);
	value.location = arena_printf(
		resolver->results, "%s%s",
		value_is_data(&value) && expression_is_known(value.expression) ? "at " : "",
		location);
	if (!value.name || !value.location || value.expression == &expression_out_of_memory)
		return diag_no_memory(resolver->catalog.diag);
	filler->values[filler->count++] = value;
	return 0;
}

static int add_value(struct filler *filler, const struct value_request *request)
{
	struct graft_value value = {};

	if (!derive(filler->source, request, &value, &filler->mistake))
		filler->outcomes->of[filler->request].understood = true;
	else if (note_mistake(filler, request->cast, &value))
		return filler->source->resolver->catalog.diag->code;
	value.memory =
		request->cast && request->cast->in_user_memory ? MEMORY_USER : filler->memory;
	return append(filler, request->name, value);
}

/* Stops the walk after a failure, which is the resolver's by then. */
static int add_parameter(const struct type_part *parameter, void *context)
{
	struct node variable = { NODE_VARIABLE, .name = parameter->name };
	struct value_request request = { .name = parameter->name, .operand = &variable };

	return *parameter->name && add_value(context, &request);
}

static int add_parameters(struct filler *filler)
{
	const struct value_source *source = filler->source;
	struct graft_value value;
	int result = source->operations->for_each_parameter(source, add_parameter, filler,
							    &filler->mistake);

	if (result > 0)
		return source->resolver->catalog.diag->code;
	if (result < 0)
		return note_mistake(filler, NULL, &value) ?: append(filler, "params", value);
	filler->outcomes->of[filler->request].understood = true;
	return 0;
}

int site_fill_values(const struct value_source *source, const struct resolution *resolution,
		     struct graft_site *site, struct value_outcomes *outcomes)
{
	const struct specification *specification = resolution->specification;
	struct filler filler = { source, resolution, outcomes, site->memory, .request = 0 };

	for (; filler.request < specification->value_count; filler.request++) {
		const struct value_request *request = &specification->values[filler.request];
		int err = request->operand->kind == NODE_PARAMETERS ? add_parameters(&filler)
								    : add_value(&filler, request);

		if (err)
			return err;
	}
	site->value_count = filler.count;
	site->values = arena_copy(source->resolver->results, filler.values,
				  filler.count * sizeof(*filler.values));
	return site->values ? 0 : diag_no_memory(source->resolver->catalog.diag);
}

int values_check(const struct specification *specification, const struct value_outcomes *outcomes,
		 struct diag *diag)
{
	for (size_t i = 0; i < specification->value_count; i++) {
		if (outcomes->of[i].understood || !outcomes->of[i].mistake)
			continue;
		*diag = *outcomes->of[i].mistake;
		return diag_within(diag, "cannot fetch '%s'", specification->values[i].text);
	}
	return 0;
}

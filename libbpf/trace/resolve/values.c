/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Works out all the values of one site, one request after another. A request that fails at this
 * site becomes a value that is unknown there; values_check() reports one that fails at every site.
 */
#include "trace/resolve/values.h"

#include "base/text.h"

enum { LOCATION_SIZE = 400 };

struct filler {
	struct value_source *source;
	const struct resolution *resolution;
	struct value_outcomes *outcomes;
	size_t request; /* the index of the request that is being worked out */
	struct graft_value values[FETCH_LIMIT];
	size_t count, shown_count;
	struct diag mistake;
};

/* Derives an aggregated value, a span's key or a condition, each of which must be a number. */
static int derive_number(const struct value_source *source, const struct value_request *request,
			 struct graft_value *value, struct diag *diag)
{
	struct node whole = { NODE_VALUE, request->operand->column, .value = request };
	struct operand operand = {};
	struct number number = {};

	if (operand_find(source, &whole, &operand, diag) ||
	    number_from_operand(source, &operand, &number, diag))
		return diag_negative(diag->code);
	*value = (struct graft_value){ .type_name = "",
				       .format = number.is_signed ? GRAFT_FORMAT_SIGNED
								  : GRAFT_FORMAT_UNSIGNED,
				       .size = number.size,
				       .expression = number.value };
	if (request->usage == USED_IN_AGGREGATE)
		value->expression = number_magnitude(&number, source->resolver->results);
	if (number.pointer.reader)
		value->format = GRAFT_FORMAT_HEX;
	else if (operand.model && operand.model->format == GRAFT_FORMAT_DURATION)
		value->format = GRAFT_FORMAT_DURATION;
	if (request->usage == USED_AS_SPAN_KEY && request->operand->kind != NODE_GO_FACT)
		return go_steady_key(source, value, diag);
	return 0;
}

/* Gives a $start() the type that it has at the span's starts, or none if they disagree. */
static void note_type(struct saved_value *saved, const struct graft_value *value,
		      struct source_type type)
{
	if (!saved->is_typed)
		*saved = (struct saved_value){ *value, type,
					       expression_is_known(value->expression) };
	else if (expression_is_known(value->expression) &&
		 !text_equal(saved->value.type_name, value->type_name))
		saved->type = (struct source_type){};
}

static int derive(struct filler *filler, const struct value_request *request,
		  struct graft_value *value)
{
	const struct resolution *resolution = filler->resolution;
	struct value_source *source = filler->source;
	struct source_type type;

	/*
	 * The keys at a span's end are needed to find its start, so they cannot use what that
	 * saved.
	 */
	source->started = resolution->span == SPAN_ENDS && request->usage != USED_AS_SPAN_KEY
				  ? resolution->saved
				  : NULL;
	if (request->usage != USED_AS_VALUE)
		return derive_number(source, request, value, &filler->mistake);
	if (value_find(source, request, value, &type, &filler->mistake))
		return filler->mistake.code;
	if (resolution->span == SPAN_STARTS && resolution->specification->saved_count)
		note_type(&resolution->saved[filler->request], value, type);
	return 0;
}

/* Records why a request failed at this site, and makes `*value` an unknown with that reason. */
static int note_mistake(struct filler *filler, const struct cast *cast, struct graft_value *value)
{
	struct resolver *resolver = filler->source->resolver;
	__auto_type outcome = &filler->outcomes->of[filler->request];

	if (is_shortage(filler->mistake.code) || filler->mistake.code == -ECANCELED) {
		*resolver->catalog.diag = filler->mistake;
		return filler->mistake.code;
	}
	if (!outcome->mistake)
		outcome->mistake = arena_copy(&resolver->catalog.arena, &filler->mistake,
					      sizeof(filler->mistake));
	filler->mistake.column = 0;
	*value = (struct graft_value){
		.type_name = cast ? cast->name : "unknown",
		.format = cast && cast->format != GRAFT_FORMAT_STRINGS ? cast->format
								       : GRAFT_FORMAT_HEX,
		.size = cast && cast->size ? cast->size : 8,
		.expression = expression_unknown(resolver->results, "%s",
						 diag_reason(&filler->mistake).text)
	};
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

	if (value.usage == USED_AS_VALUE &&
	    filler->shown_count++ == filler->resolution->value_limit)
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

/*
 * Returns false, and records a mistake, if a key, an aggregated value or a condition is unknown
 * here. Unlike a value that is only shown, one that is unknown everywhere would drop every hit.
 */
static bool check_known(struct filler *filler, const struct value_request *request,
			struct graft_value *value)
{
	const struct expression *expression = value->expression;

	if (request->usage == USED_AS_VALUE || expression_is_known(expression) ||
	    expression == &expression_out_of_memory)
		return true;
	diag_fail(&filler->mistake, -ENODATA, "%s", expression->reason);
	if (note_mistake(filler, NULL, value))
		value->expression = &expression_out_of_memory;
	return false;
}

static int add_value(struct filler *filler, const struct value_request *request)
{
	struct graft_value value = {};

	if (!derive(filler, request, &value))
		filler->outcomes->of[filler->request].understood |=
			check_known(filler, request, &value);
	else if (note_mistake(filler, request->cast, &value))
		return filler->source->resolver->catalog.diag->code;
	value.usage = request->usage;
	value.slot = 0;
	return append(filler, request->name, value);
}

/* Returns 1 to stop the walk after a failure, which is already in the catalog's diag. */
static int add_parameter(const struct type_part *parameter, void *context)
{
	struct node variable = { NODE_VARIABLE, .name = parameter->name,
				 .number = strtoul(parameter->name, NULL, 10) };
	struct value_request request = { .name = parameter->name, .operand = &variable };

	variable.kind = variable.number ? NODE_ARGUMENT : NODE_VARIABLE;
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
	struct value_source own = *source;
	struct filler filler = { &own, resolution, outcomes, .request = 0 };

	own.site = site;
	own.data_limit = resolution->data_limit;
	own.destination = resolution->destination;
	for (; filler.request < specification->value_count; filler.request++) {
		const struct value_request *request = &specification->values[filler.request];
		int err = request->operand->kind == NODE_PARAMETERS ? add_parameters(&filler)
								    : add_value(&filler, request);

		if (err)
			return err;
	}
	site->value_count = filler.shown_count;
	site->fetch_count = filler.count;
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

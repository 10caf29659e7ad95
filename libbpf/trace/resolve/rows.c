/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Lays out rows (see site.h). All sites of a query write to the same tables, so each value must
 * have the same slot, size and format at all of them. This file also numbers functions for
 * $function.
 */
#include "base/hash.h"
#include "trace/resolve/resolver.h"

static bool writes_row(const struct graft_site *site)
{
	return !site->skip_reason && site->role == SITE_REPORTS;
}

/* Whether two values can share a slot. Integers of any format can; floats and data must match. */
static bool mean_the_same(const struct graft_value *a, const struct graft_value *b)
{
	return a->format == b->format ||
	       (!value_is_data(a) && !value_is_data(b) && a->format != GRAFT_FORMAT_FLOAT &&
		b->format != GRAFT_FORMAT_FLOAT);
}

/* The model of a value is its form at the first site that has it, made as large as the largest. */
static struct graft_value model_of(const struct site_list *sites, size_t index)
{
	struct graft_value model = {};

	vector_for_each(site, sites) {
		const struct graft_value *value = writes_row(site) ? &site->values[index] : NULL;

		if (value && (!model.expression || !expression_is_known(model.expression)))
			model = *value;
		if (value && value_is_data(value) && mean_the_same(value, &model)) {
			model.size = MAX(model.size, value->size);
			model.exceeds_size |= value->exceeds_size;
		}
		if (value && model.format <= GRAFT_FORMAT_SIGNED &&
		    value->format <= GRAFT_FORMAT_SIGNED)
			model.size = MAX(model.size, value->size);
	}
	return model;
}

static uint32_t place_all(struct graft_value *models, size_t count, uint32_t data_limit)
{
	uint32_t size = sizeof(struct row);

	for (struct graft_value *model = models; model < models + count; model++) {
		if (value_is_data(model))
			value_limit_size(model, data_limit);
		model->slot = size;
		size += value_room(model);
	}
	return size;
}

uint32_t rows_lay_out(struct site_list *sites, struct graft_value *models, size_t count,
		      uint32_t limit)
{
	static const struct expression differs = { .reason =
							   "it is of another kind at other sites" };
	uint32_t size, data_limit = HANDLER_DATA_LIMIT;

	for (size_t i = 0; i < count; i++)
		models[i] = model_of(sites, i);
	/* Shorten strings and other data until the row fits. */
	while ((size = place_all(models, count, data_limit)) > limit)
		data_limit -= sizeof(uint64_t);
	vector_for_each(site, sites) {
		for (size_t i = 0; writes_row(site) && i < count; i++) {
			struct graft_value *value = &site->values[i];

			value->slot = models[i].slot;
			if (expression_is_known(value->expression) &&
			    !mean_the_same(value, &models[i]))
				value->expression = &differs;
			if (value_is_data(value))
				value_limit_size(value, MIN(models[i].size, data_limit));
		}
	}
	return size;
}

int sites_number_functions(struct site_list *sites, struct arena *arena)
{
	scoped(name_table_free) struct name_table numbers = {};
	struct enumerator *names;

	if (!(sites_use(sites) & USES_FUNCTION))
		return 0;
	names = arena_new(arena, struct enumerator, sites->count);
	vector_for_each(site, sites) {
		const char *name = site_function_name(site);

		if (!names || name_table_add(&numbers, name, numbers.entries.count))
			return -ENOMEM;
		site->facts.name = *name_table_find(&numbers, name);
		names[site->facts.name] = (struct enumerator){ name, site->facts.name };
	}
	vector_for_each(site, sites) {
		site_for_each_value(value, site) {
			value->enumerators = value->names_function ? names : value->enumerators;
			value->enumerator_count = value->names_function ? numbers.entries.count
									: value->enumerator_count;
		}
	}
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves a whole specification, which may have several points of different kinds.
 *
 * A kind resolves one point at a time. So each point is turned into a specification of its own, a
 * "leg", whose values are all that its sites must fetch, in the order of enum usage. The sites of
 * all legs are then joined, and given a common layout for their totals.
 */
#include "trace/kinds/query.h"

/* Older kernels refuse a hash map whose key is longer than this. */
enum { KEY_SIZE_LIMIT = 512 };

struct leg {
	struct specification specification;
	struct value_request requests[FETCH_LIMIT];
	enum span_end span;
	bool reports;
};

static struct specification at_point(const struct specification *whole, size_t index)
{
	struct specification part = *whole;

	part.point = whole->points[index];
	part.point_text = part.point.text;
	return part;
}

const struct probe_kind *leading_kind_of(const struct specification *specification)
{
	for (size_t i = 0; specification && i < specification->point_count; i++) {
		struct specification part = at_point(specification, i);

		if (kind_of(&part)->ways[DELIVERY_EVENT])
			return kind_of(&part);
	}
	return kind_of(specification);
}

int query_expect(struct resolver *resolver, const struct specification *specification)
{
	for (size_t i = 0; i < specification->point_count; i++) {
		struct specification part = at_point(specification, i);

		if (kind_of(&part)->expect && kind_of(&part)->expect(resolver, &part))
			return -ENOMEM;
	}
	return 0;
}

static void add_requests(struct leg *leg, const struct value_request *requests, size_t count)
{
	for (size_t i = 0; i < count; i++)
		leg->requests[leg->specification.value_count++] = requests[i];
}

static void make_leg(struct leg *leg, const struct specification *whole, size_t index)
{
	static const struct node all = { .kind = NODE_PARAMETERS };
	static const struct value_request fields = { "$params", .operand = &all,
						     .is_implied = true };
	const struct point *point = &whole->points[index];

	leg->specification = at_point(whole, index);
	leg->specification.values = leg->requests;
	leg->specification.value_count = 0;
	leg->span = !whole->is_span ? SPAN_NONE : index ? SPAN_ENDS : SPAN_STARTS;
	leg->reports = leg->span != (whole->unfinished ? SPAN_ENDS : SPAN_STARTS);
	if (leg->reports) {
		add_requests(leg, whole->values, whole->value_count);
		add_requests(leg, &fields,
			     !whole->value_count && !whole->aggregate_count &&
				     point->kind == POINT_TRACEPOINT);
		for (size_t i = 0; i < whole->aggregate_count; i++)
			add_requests(leg, &whole->aggregates[i].value, 1);
	} else {
		add_requests(leg, whole->saved, whole->saved_count);
	}
	add_requests(leg, point->keys, point->key_count);
	add_requests(leg, whole->condition, leg->reports && whole->condition);
}

/* Lays out the row that a span's start saves, and tells the span's end where each value is. */
static void lay_out_start(struct resolution *start)
{
	size_t count = start->specification->saved_count;
	struct graft_value models[SAVED_LIMIT];

	rows_lay_out(&start->sites, models, count, ROW_LIMIT);
	for (size_t i = 0; i < count; i++)
		start->saved[i].value = models[i];
}

static int resolve_leg(struct resolver *resolver, struct resolution *whole, size_t index)
{
	struct resolution part = *whole;
	const struct probe_kind *kind;
	struct leg leg;
	int err;

	make_leg(&leg, whole->specification, index);
	kind = kind_of(&leg.specification);
	part.specification = &leg.specification;
	part.span = leg.span;
	part.sites = (struct site_list){};
	if (!leg.reports || leg.specification.aggregate_count) {
		part.destination = TO_ROW;
		part.data_limit = HANDLER_DATA_LIMIT;
		part.value_limit = GRAFT_MAX_VALUES;
	}
	err = kind->resolve(resolver, &part);
	if (!err && !leg.reports)
		lay_out_start(&part);
	vector_for_each(site, &part.sites) {
		site->probe_kind = kind;
		site->is_solitary = !kind->ways[DELIVERY_EVENT];
		site->span = site->role == SITE_REPORTS ? leg.span : SPAN_NONE;
		site->serves_end = leg.span == SPAN_ENDS;
		site->role =
			site->role == SITE_REPORTS && !leg.reports ? SITE_KEEPS_SPANS : site->role;
	}
	whole->caveat = whole->caveat ?: part.caveat;
	if (part.sites.count && vector_append(&whole->sites, part.sites.items, part.sites.count))
		err = diag_no_memory(resolver->catalog.diag);
	vector_free(&part.sites);
	return err;
}

/* Moves the hidden sites to the end, keeping the order otherwise. Returns 0 or -ENOMEM. */
static int put_hidden_last(struct site_list *sites)
{
	auto_vector struct site_list hidden = {};
	size_t shown = 0;

	vector_for_each(site, sites) {
		if (site->role == SITE_REPORTS)
			sites->items[shown++] = *site;
		else if (vector_push(&hidden, *site))
			return -ENOMEM;
	}
	vector_for_each(site, &hidden)
		sites->items[shown++] = *site;
	return 0;
}

/* Gives each aggregated value its slot. An aggregate is signed if its value is at any site. */
static void describe_measures(struct site_list *sites, struct query_shape *shape)
{
	shape->row_size = shape->key_size + sizeof(uint64_t) * shape->aggregate_count;
	vector_for_each(site, sites) {
		for (size_t i = 0;
		     site->role == SITE_REPORTS && site->fetch_count && i < shape->aggregate_count;
		     i++) {
			struct graft_value *measure = &site->values[site->value_count + i];

			measure->slot = shape->key_size + sizeof(uint64_t) * i;
			if (measure->format == GRAFT_FORMAT_SIGNED ||
			    measure->format == GRAFT_FORMAT_DURATION)
				shape->formats[i] = measure->format;
		}
	}
}

/* A user address identifies a span only within its process, so the PID must join such a key. */
static bool has_address_as_key(const struct graft_site *site)
{
	site_for_each_value(value, site)
		if (value->usage == USED_AS_SPAN_KEY && value->format == GRAFT_FORMAT_HEX)
			return site->span == SPAN_STARTS && site->is_in_process;
	return false;
}

int query_resolve(struct resolver *resolver, struct resolution *resolution,
		  struct query_shape *shape)
{
	const struct specification *specification = resolution->specification;
	struct site_list *sites = &resolution->sites;
	int err = 0;

	resolution->saved =
		arena_new(&resolver->catalog.arena, struct saved_value, specification->saved_count);
	if (!resolution->saved)
		return diag_no_memory(resolver->catalog.diag);
	for (size_t i = 0; !err && i < specification->point_count; i++)
		err = resolve_leg(resolver, resolution, i);
	if (put_hidden_last(sites) || (!err && sites_number_functions(sites, resolver->results)))
		return diag_no_memory(resolver->catalog.diag);
	*shape = (struct query_shape){ specification->aggregates, specification->aggregate_count,
				       .is_unfinished = specification->unfinished,
				       .spans_are_per_process =
					       !err && any_site(sites, has_address_as_key) };
	if (err || !shape->aggregate_count)
		return err;
	shape->key_count = specification->value_count;
	shape->keys = arena_new(resolver->results, struct graft_value, shape->key_count);
	if (!shape->keys)
		return diag_no_memory(resolver->catalog.diag);
	shape->key_size = rows_lay_out(sites, shape->keys, shape->key_count, KEY_SIZE_LIMIT);
	describe_measures(sites, shape);
	return 0;
}

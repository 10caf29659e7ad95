/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves a whole specification, which may have several points of different kinds.
 *
 * A kind resolves one point at a time. So each point is turned into a specification of its own, a
 * "leg", whose values are all that its sites must fetch, in the order of enum usage. The sites of
 * all legs are then joined, and given a common layout for their totals.
 */
#include "trace/kinds/query.h"

#include "base/text.h"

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

/* The index of the key that is plain $pid, or the number of keys if there is none. */
static size_t find_process_key(const struct specification *whole)
{
	size_t i = 0;

	for (; i < whole->value_count; i++) {
		const struct node *node = whole->values[i].operand;

		if (node->kind == NODE_BUILTIN && text_equal(node->name, "pid") &&
		    !whole->values[i].cast)
			break;
	}
	return i;
}

/*
 * An address in a program means something only in its process, so a total that has one as a key
 * needs $pid too. Types are not known yet, so it is added to all, and settle_keys() may drop it.
 */
static bool implies_process_key(const struct specification *whole)
{
	return whole->exec && whole->aggregate_count &&
	       find_process_key(whole) == whole->value_count;
}

static void add_process_key(struct leg *leg, const struct specification *whole)
{
	static const struct node process = { NODE_BUILTIN, .name = "pid" };
	struct value_request key = { "$pid", "pid", .operand = &process };

	for (size_t i = 0; i < whole->value_count; i++)
		if (text_equal(whole->values[i].name, process.name))
			key.name = key.text;
	add_requests(leg, &key, implies_process_key(whole));
}

static enum span_end silent_side(const struct specification *whole)
{
	return whole->unfinished ? SPAN_ENDS : SPAN_STARTS;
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
	leg->span = !whole->is_span		 ? SPAN_NONE
		    : index < whole->start_count ? SPAN_STARTS
						 : SPAN_ENDS;
	leg->reports = leg->span != silent_side(whole);
	if (leg->reports) {
		add_requests(leg, whole->values, whole->value_count);
		add_process_key(leg, whole);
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

/* Lays out the row that a span's starts save, and tells its ends where each value is. */
static void lay_out_start(struct resolution *start)
{
	size_t count = start->specification->saved_count;
	struct graft_value models[SAVED_LIMIT];

	rows_lay_out(&start->sites, models, count, ROW_LIMIT);
	for (size_t i = 0; i < count; i++)
		start->saved[i].value = models[i];
}

/* Whether the point is a return that both ends and starts unfinished spans, as realloc's does. */
static bool renews_spans(const struct specification *whole, size_t index)
{
	const struct point *end = &whole->points[index];

	if (!whole->unfinished || index < whole->start_count || end->kind != POINT_RETURN)
		return false;
	for (size_t i = 0; i < whole->start_count; i++)
		if (text_equal(whole->points[i].text, end->text))
			return true;
	return false;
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
	vector_for_each(site, &part.sites) {
		site->probe_kind = kind;
		site->is_solitary = !kind->ways[DELIVERY_EVENT];
		site->span = site->role == SITE_REPORTS ? leg.span : SPAN_NONE;
		site->serves_end = leg.span == SPAN_ENDS;
		site->spares_newer_spans =
			site->span && site->frame && renews_spans(whole->specification, index);
		/* Two points may be one function's return. Each pairs and marks its own calls. */
		site->facts.function ^= (uint64_t)index << 56;
	}
	whole->caveat = whole->caveat ?: part.caveat;
	if (part.sites.count && vector_append(&whole->sites, part.sites.items, part.sites.count))
		err = diag_no_memory(resolver->catalog.diag);
	vector_free(&part.sites);
	return err;
}

static int resolve_legs(struct resolver *resolver, struct resolution *whole)
{
	const struct specification *specification = whole->specification;
	int err = 0;

	for (size_t i = 0; !err && i < specification->point_count; i++) {
		err = resolve_leg(resolver, whole, i);
		if (!err && i + 1 == specification->start_count)
			lay_out_start(whole);
	}
	vector_for_each(site, &whole->sites)
		if (site->span == silent_side(specification))
			site->role = SITE_KEEPS_SPANS;
	return err;
}

/* The default key is the goroutine at a Go site. If any site is not Go's, all must use its $tid. */
static void settle_default_key(struct site_list *sites)
{
	const struct graft_value *thread = NULL;

	vector_for_each(site, sites)
		site_for_each_value(value, site)
			if (value->usage == USED_AS_SPAN_KEY && value->format != GRAFT_FORMAT_HEX)
				thread = value;
	vector_for_each(site, sites)
		site_for_each_value(value, site)
			if (thread && value->usage == USED_AS_SPAN_KEY)
				*value = *thread;
}

static bool shows_code_address(const struct graft_site *site)
{
	for (size_t i = 0; site->role == SITE_REPORTS && i < site->value_count; i++) {
		enum graft_format format = graft_value__human_format(&site->values[i]);

		if (format == GRAFT_FORMAT_SYMBOL || format == GRAFT_FORMAT_RETURN_ADDRESS)
			return true;
	}
	return false;
}

/* Keeps the $pid that add_process_key() put after the user's keys only if one of those needs it. */
static void settle_keys(const struct specification *whole, struct site_list *sites,
			struct query_shape *shape)
{
	size_t last = whole->value_count;

	shape->process_key = find_process_key(whole);
	shape->key_count =
		last + (implies_process_key(whole) && any_site(sites, shows_code_address));
	if (!implies_process_key(whole) || shape->key_count > last)
		return;
	vector_for_each(site, sites) {
		if (site->role != SITE_REPORTS || !site->fetch_count)
			continue;
		site->value_count--;
		site->fetch_count--;
		memmove(&site->values[last], &site->values[last + 1],
			(site->fetch_count - last) * sizeof(*site->values));
	}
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
	int err;

	resolution->saved =
		arena_new(&resolver->catalog.arena, struct saved_value, specification->saved_count);
	if (!resolution->saved)
		return diag_no_memory(resolver->catalog.diag);
	err = resolve_legs(resolver, resolution);
	if (specification->is_span && specification->point.keys->operand->kind == NODE_GO_FACT)
		settle_default_key(sites);
	if (put_hidden_last(sites) || (!err && sites_number_functions(sites, resolver->results)))
		return diag_no_memory(resolver->catalog.diag);
	*shape = (struct query_shape){ specification->aggregates, specification->aggregate_count,
				       .is_unfinished = specification->unfinished,
				       .spans_are_per_process =
					       !err && any_site(sites, has_address_as_key) };
	if (err || !shape->aggregate_count)
		return err;
	settle_keys(specification, sites, shape);
	shape->keys = arena_new(resolver->results, struct graft_value, shape->key_count);
	if (!shape->keys)
		return diag_no_memory(resolver->catalog.diag);
	shape->key_size = rows_lay_out(sites, shape->keys, shape->key_count, KEY_SIZE_LIMIT);
	describe_measures(sites, shape);
	return 0;
}

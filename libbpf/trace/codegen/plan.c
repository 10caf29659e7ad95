/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Makes the plan of plan.h: groups sites by how their values are fetched, and splits each group
 * into batches that can be attached in one step.
 */
#include "trace/codegen/plan.h"

#include <string.h>

#include "base/hash.h"

/* A site that is being sorted into a batch. */
struct entry {
	uint32_t site, group;
	uint64_t key; /* its address, or part of it, which must be unique within a batch */
	/* The number of earlier sites in its group with that key. Each rank becomes a batch. */
	uint32_t rank;
};

typedef VECTOR(struct entry) entry_list;

static uint32_t hash_fetches(const struct graft_site *site)
{
	uint32_t hash = 0;

	site_for_each_value(value, site)
		hash = hash_combine(hash, value->expression->hash);
	return hash;
}

static enum delivery delivery_of(const struct graft_site *site, const struct plan_options *options,
				 bool is_one_of_many)
{
	if (site->is_solitary || options->api == GRAFT_PROBE_API_PMU)
		return DELIVERY_EACH;
	if (options->api == GRAFT_PROBE_API_TRACEFS)
		return DELIVERY_EVENT;
	/* A multi-kprobe link does not save the stack pointer, which is needed to pair calls. */
	if (options->has_multi && (site->is_in_process || !site->frame) &&
	    (is_one_of_many || options->prefers_multi) && site->can_join_link)
		return DELIVERY_MULTI;
	return is_one_of_many && options->has_tracefs && site->address ? DELIVERY_EVENT
								       : DELIVERY_EACH;
}

/* Returns the group's index, or -ENOMEM. */
static int join_group(struct plan *plan, struct hash_table *index, const struct site_list *sites,
		      uint32_t site, enum delivery delivery)
{
	uint32_t hash = hash_fetches(&sites->items[site]);

	hash_table_for_each(match, index, hash) {
		struct site_group *group = &plan->groups.items[match.value];

		if (group->delivery == delivery &&
		    sites_run_alike(&sites->items[group->first_site], &sites->items[site])) {
			group->site_count++;
			return (int)match.value;
		}
	}
	if (hash_table_add(index, hash, plan->groups.count) ||
	    vector_push(&plan->groups, (struct site_group){ delivery, site, .site_count = 1 }))
		return -ENOMEM;
	return (int)plan->groups.count - 1;
}

static uint64_t address_mask(const struct site_list *sites, const struct plan_options *options)
{
	const struct architecture *host = architecture_of_host();

	/*
	 * A kretprobe needs bpf_get_func_ip() to find its site, which came with cookies in Linux
	 * 5.15.
	 */
	if (!host || !host->calls || (any_site(sites, site_is_kretprobe) && !options->has_cookies))
		return 0;
	return sites->items->is_in_process ? SMALLEST_PAGE - 1 : UINT64_MAX;
}

static bool goes_by_address(enum delivery delivery, const struct plan_options *options)
{
	return options->needs_site && (delivery == DELIVERY_EVENT || !options->has_cookies);
}

/*
 * A multi link or a tracefs event fires only once at an address, but several inlined calls can
 * start there. Sites with the same key therefore go into different batches.
 */
static uint64_t key_of(const struct plan *plan, const struct graft_site *site,
		       enum delivery delivery, const struct plan_options *options)
{
	uint64_t address = site->address;

	if (!site->is_in_process && address && site->offset == LANDING_PAD_SIZE)
		address -= LANDING_PAD_SIZE;
	return goes_by_address(delivery, options) ? address & plan->address_mask : address;
}

static int compare_keys(const void *a, const void *b)
{
	const struct entry *left = a, *right = b;

	return COMPARE(left->group, right->group)
		       ?: COMPARE(left->key, right->key) ?: COMPARE(left->site, right->site);
}

static int compare_ranks(const void *a, const void *b)
{
	const struct entry *left = a, *right = b;

	return COMPARE(left->group, right->group)
		       ?: COMPARE(left->rank, right->rank) ?: COMPARE(left->site, right->site);
}

static int make_batches(struct plan *plan, entry_list *entries, struct arena *arena)
{
	uint32_t *sites = arena_new(arena, uint32_t, entries->count);
	struct entry *all = entries->items;

	if (!sites)
		return -ENOMEM;
	sort_items(all, entries->count, sizeof(*all), compare_keys);
	for (size_t i = 1; i < entries->count; i++)
		if (all[i].group == all[i - 1].group && all[i].key == all[i - 1].key)
			all[i].rank = all[i - 1].rank + 1;
	sort_items(all, entries->count, sizeof(*all), compare_ranks);
	for (size_t i = 0; i < entries->count; i++) {
		bool is_new =
			!i || all[i].group != all[i - 1].group || all[i].rank != all[i - 1].rank;
		struct batch batch = { plan->batches.count, all[i].group, &sites[i], 0 };

		if (is_new && vector_push(&plan->batches, batch))
			return -ENOMEM;
		sites[i] = all[i].site;
		plan->batches.items[plan->batches.count - 1].count++;
	}
	return 0;
}

/* Without cookies a program cannot tell batches apart, so each gets a program of its own. */
static int give_each_batch_a_group(struct plan *plan)
{
	auto_vector __typeof__(plan->groups) shared = plan->groups;

	memset(&plan->groups, 0, sizeof(plan->groups));
	vector_for_each(batch, &plan->batches) {
		struct site_group group = { shared.items[batch->group].delivery, batch->sites[0],
					    .site_count = batch->count };

		batch->group = batch->number;
		if (vector_push(&plan->groups, group))
			return -ENOMEM;
	}
	return 0;
}

static void finish_group(const struct plan *plan, struct site_group *group,
			 const struct plan_options *options)
{
	/*
	 * A tracefs event for one site gains nothing, and would be left behind if we are killed.
	 * Nor is an event of any use if its sites cannot be told apart.
	 */
	if (options->api == GRAFT_PROBE_API_AUTO && group->delivery == DELIVERY_EVENT &&
	    (group->site_count == 1 || (options->needs_site && !plan->address_mask)))
		group->delivery = DELIVERY_EACH;
	if (group->site_count == 1 || !options->needs_site)
		group->identity = SITE_IS_FIXED;
	else if (!goes_by_address(group->delivery, options))
		group->identity = SITE_BY_COOKIE;
	else
		group->identity =
			options->has_cookies ? SITE_BY_COOKIE_AND_ADDRESS : SITE_BY_ADDRESS;
}

int plan_make(struct plan *plan, const struct site_list *sites, const struct plan_options *options,
	      struct arena *arena)
{
	scoped(hash_table_free) struct hash_table index = {};
	bool many = sites_probed(sites) >= MANY_SITES;
	auto_vector entry_list entries = {};

	plan->address_mask = address_mask(sites, options);
	for (uint32_t i = 0; i < sites->count; i++) {
		const struct graft_site *site = &sites->items[i];
		enum delivery delivery = delivery_of(site, options, many);
		int group;

		if (site->skip_reason)
			continue;
		group = join_group(plan, &index, sites, i, delivery);
		if (group < 0 ||
		    vector_push(
			    &entries,
			    (struct entry){ i, group, key_of(plan, site, delivery, options), 0 }))
			return -ENOMEM;
	}
	if (make_batches(plan, &entries, arena) ||
	    (options->needs_site && !options->has_cookies && give_each_batch_a_group(plan)))
		return -ENOMEM;
	vector_for_each(group, &plan->groups)
		finish_group(plan, group, options);
	return 0;
}

void plan_free(struct plan *plan)
{
	vector_free(&plan->groups);
	vector_free(&plan->batches);
}

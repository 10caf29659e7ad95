/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the sites of a specification that a shortcut, such as fentry, can serve (see kinds/kind.h).
 */
#include "base/text.h"
#include "trace/runtime/state.h"

/*
 * Each shortcut is one more program to verify. Sites beyond this many are attached the usual way.
 */
enum { SHORTCUT_LIMIT = 8 };

/*
 * A shortcut's program can interrupt another of the same query, which a kprobe's cannot. Without
 * compare-and-exchange, one of the two could then overwrite the other's minimum or maximum.
 */
bool shortcut_may_lose_update(const struct specification *specification, uint32_t version)
{
	for (size_t i = 0; version < HAS_EXCHANGE && i < specification->aggregate_count; i++)
		if (aggregate_is_extreme(&specification->aggregates[i]))
			return true;
	return false;
}

int find_shortcut_limit(struct load *load, const struct resolved_probe *probe, size_t *limit)
{
	const struct object_probes *probes = probes_if_any(load->object);
	const struct graft_probe_opts *options = &probes->options;
	const struct specification *specification = &probe->specification;
	int has_multi;

	/*
	 * A shortcut has another context, so it is ruled out by a user's handler, which expects
	 * that of its own kind, and by call chains, which are taken from a kprobe's registers.
	 */
	*limit = 0;
	if (!probes->is_ready_made || options->api != GRAFT_PROBE_API_AUTO ||
	    options->kernel_stack || options->user_stack || options->offline ||
	    specification->is_span || specification->exec ||
	    shortcut_may_lose_update(specification, kernel_version()))
		return 0;
	has_multi = is_glob(specification->point_text) ? load_has(load, FEATURE_TRACING_MULTI) : 0;
	*limit = has_multi > 0 ? SIZE_MAX : MANY_SITES;
	return is_shortage(has_multi) ? has_multi : 0;
}

/*
 * Adds a site to a shortcut that can share it, or to a new one. Returns 1, 0 if full, or -ENOMEM.
 */
static int join_or_add(struct resolved_probe *probe, const struct shortcut *offer, uint32_t site)
{
	struct shortcut *shortcut = NULL;

	vector_for_each(known, &probe->shortcuts)
		if (offer->delivery == DELIVERY_MULTI && known->kind == offer->kind &&
		    sites_run_alike(&known->view, &offer->view))
			shortcut = known;
	if (!shortcut && probe->shortcuts.count == SHORTCUT_LIMIT)
		return 0;
	if (!shortcut && vector_push(&probe->shortcuts, *offer))
		return -ENOMEM;
	shortcut = shortcut ?: &probe->shortcuts.items[probe->shortcuts.count - 1];
	probe->sites.items[site].type_id = offer->view.type_id;
	return vector_push(&shortcut->sites, site) ?: 1;
}

static void drop_shortcuts(struct resolved_probe *probe)
{
	vector_for_each(shortcut, &probe->shortcuts)
		vector_free(&shortcut->sites);
	probe->shortcuts.count = 0;
}

static int offer_sites(struct load *load, struct resolved_probe *probe,
		       const struct probe_kind *kind, enum delivery delivery)
{
	vector_for_each(site, &probe->sites) {
		struct shortcut offer = { kind, delivery, .view = *site };
		int found;

		if (site->skip_reason || site->role == SITE_SAVES_ARGUMENTS)
			continue;
		found = kind->offer_shortcut(&offer, &load->backend->types,
					     &probes_if_any(load->object)->arena, load->diag);
		if (found < 0)
			return found;
		found = found ? join_or_add(probe, &offer, site - probe->sites.items) : 0;
		if (found < 0)
			return diag_no_memory(load->diag);
		/*
		 * A call's entry and return can be paired only if both use the same kind of probe.
		 */
		if (!found && site->frame) {
			drop_shortcuts(probe);
			break;
		}
	}
	return 0;
}

static bool site_has_own_prototype(const struct graft_site *site)
{
	return site->has_own_prototype;
}

int find_shortcuts(struct load *load, struct resolved_probe *probe)
{
	size_t limit = 0;

	if (!any_site(&probe->sites, site_has_own_prototype))
		return 0;
	if (find_shortcut_limit(load, probe, &limit))
		return load->diag->code;
	for (const struct probe_kind *const *kind = probe_kinds; *kind && !probe->shortcuts.count;
	     kind++) {
		bool are_many = limit > MANY_SITES && sites_probed(&probe->sites) >= MANY_SITES;
		int is_usable = (*kind)->offer_shortcut ? (*kind)->is_usable(load->diag) : 0;

		if (is_usable < 0 ||
		    (is_usable &&
		     offer_sites(load, probe, *kind, are_many ? DELIVERY_MULTI : DELIVERY_EACH)))
			return load->diag->code;
	}
	return 0;
}

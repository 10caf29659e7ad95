/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches a loaded program to the sites of its specification. Shortcuts are tried first, and the
 * remaining sites follow batch by batch, as codegen/plan.h has planned. A site that the kernel
 * forbids is skipped with a notice; any other failure ends the attach.
 */
#include "trace/runtime/link.h"

#include <bpf/bpf.h>

#include "base/log.h"
#include "base/progress.h"
#include "trace/runtime/state.h"

#define STEP "attaching probes"

/* The state of attaching one link. */
struct job {
	struct bpf_link *link;
	struct probe_link *state;
	const struct bpf_program *prog;
	struct resolved_probe *probe;
	struct object_probes *probes;
	struct diag *diag;
	struct progress progress;
	size_t done, total;
	size_t refused;
	const struct graft_site *first_refused;
	int first_refusal;
};

static struct graft_site *site_in(const struct job *job, const struct batch *batch, size_t i)
{
	return &job->probe->sites.items[batch->sites[i]];
}

static const struct site_group *group_of(const struct job *job, const struct batch *batch)
{
	return &job->probe->plan.groups.items[batch->group];
}

static struct attachment attachment_for(const struct job *job, size_t variant,
					const uint32_t *sites, size_t count)
{
	struct attachment work = { job->link,
				   job->probe->sites.items,
				   sites,
				   count,
				   .how = perf_attachment_for(job->prog, 0),
				   .process = job->probe->specification.pid ?: -1,
				   .is_ready_made = job->probes->is_ready_made,
				   .diag = job->diag };

	work.how.prog_fd = job->prog->variants.items[variant].fd;
	work.how.pid = job->probe->attach_pid;
	return work;
}

/*
 * Attaches the shortcuts. If one fails, its sites are left for their usual program. The list is
 * walked backwards, so that the hidden entries at its end are attached before their returns. An
 * entry and its return must use the same kind of probe, so if either fails, all shortcuts are
 * undone.
 */
static int take_shortcuts(struct job *job)
{
	for (size_t i = job->probe->shortcuts.count; i--;) {
		const struct shortcut *shortcut = &job->probe->shortcuts.items[i];
		struct attachment work =
			attachment_for(job, job->probe->plan.groups.count + i,
				       shortcut->sites.items, shortcut->sites.count);
		int err = work.how.prog_fd < 0 ? -EBADF
					       : shortcut->kind->ways[shortcut->delivery](&work);

		if (is_shortage(err))
			return err;
		if (err)
			log_debug("no shortcut to %s: %s", shortcut->view.name,
				  work.how.prog_fd < 0 ? "the kernel refused its program"
						       : diag_message(job->diag).text);
		if (!err) {
			vector_for_each(site, &shortcut->sites)
				probe_link_note(job->state, job->link, *site);
		} else if (shortcut->view.frame) {
			probe_link_start_again(job->state, job->link);
			break;
		}
	}
	return 0;
}

static int begin_points(const struct job *job)
{
	const struct graft_site *sites = job->probe->sites.items;

	for (uint32_t i = 0; i < job->probe->sites.count; i++) {
		struct attachment work = attachment_for(job, 0, &i, 1);

		if (sites[i].probe_kind->begin && (!i || sites[i].point != sites[i - 1].point) &&
		    sites[i].probe_kind->begin(&work))
			return job->diag->code;
	}
	return 0;
}

static const char *reason_for(const struct graft_site *site, int code)
{
	return site->probe_kind->refusal ? site->probe_kind->refusal(site, code) : NULL;
}

/* Records the result of attaching one site. Returns an error unless the site can be skipped. */
static int settle(struct job *job, const struct batch *batch, size_t i, int result)
{
	struct graft_site *site = site_in(job, batch, i);

	if (!result) {
		probe_link_note(job->state, job->link, batch->sites[i]);
		return 0;
	}
	site->skip_reason = reason_for(site, result);
	if (!site->skip_reason)
		return result;
	if ((site->role == SITE_REPORTS || site->role == SITE_KEEPS_SPANS) && !job->refused++) {
		job->first_refused = site;
		job->first_refusal = result;
	}
	return 0;
}

/* Has the sites' kind attach a whole batch. `refusals` may be NULL for DELIVERY_EACH. */
static int deliver(const struct job *job, const struct batch *batch, int *refusals)
{
	struct attachment work = attachment_for(job, batch->group, batch->sites, batch->count);
	const struct site_group *group = group_of(job, batch);

	work.refusals = refusals;
	if (group->identity == SITE_BY_COOKIE)
		work.how.cookie = batch->sites[0];
	else if (group->identity == SITE_BY_COOKIE_AND_ADDRESS)
		work.how.cookie = batch->number;
	if (job->probes->options.api == GRAFT_PROBE_API_PMU &&
	    choose_pmu_mode(&work.how, job->diag))
		return job->diag->code;
	return site_in(job, batch, 0)->probe_kind->ways[group->delivery](&work);
}

static int attach_each(struct job *job, const struct batch *batch)
{
	for (size_t i = 0; i < batch->count; i++) {
		struct batch one = { batch->number, batch->group, &batch->sites[i], 1 };

		if (settle(job, &one, 0, deliver(job, &one, NULL)))
			return diag_within(job->diag, "site %s", site_in(job, &one, 0)->name);
		if (i + 1 < batch->count &&
		    progress_tell(&job->progress, STEP, job->done + i + 1, job->total, job->diag))
			return job->diag->code;
	}
	return 0;
}

static int attach_as_one(struct job *job, const struct batch *batch)
{
	auto_free int *refusals = calloc(batch->count, sizeof(*refusals));
	int err;

	if (!refusals)
		return diag_no_memory(job->diag);
	err = deliver(job, batch, refusals);
	for (size_t i = 0; i < batch->count; i++)
		if (err && !refusals[i])
			return err;
	for (size_t i = 0; i < batch->count; i++)
		if (settle(job, batch, i, refusals[i]))
			return diag_system(job->diag, refusals[i], "cannot probe %s",
					   site_in(job, batch, i)->name);
	return 0;
}

/* The kernel refuses a whole link or event because of one site, so we bisect to find that site. */
static int attach_together(struct job *job, const struct batch *batch)
{
	struct batch first = *batch, second = *batch;
	int err = attach_as_one(job, batch);

	if (!err || !reason_for(site_in(job, batch, 0), err))
		return err;
	if (batch->count == 1)
		return settle(job, batch, 0, err);
	first.count /= 2;
	second.sites += first.count;
	second.count -= first.count;
	return attach_together(job, &first) ?: attach_together(job, &second);
}

static int list_address(struct job *job, const struct batch *batch, size_t i, uint64_t shift)
{
	struct address_key key = {
		batch->number,
		(site_in(job, batch, i)->address + shift) & job->probe->plan.address_mask,
	};
	int err = bpf_map_update_elem(job->probe->addresses->fd, &key, &batch->sites[i], BPF_ANY);

	return err ? diag_system(job->diag, err, "cannot list the sites' addresses") : 0;
}

/*
 * Fills the map by which a hit finds its site from its address. The kernel may move a probe at a
 * function's start past a landing pad, so both addresses are entered.
 */
static int list_addresses(struct job *job, const struct batch *batch)
{
	for (size_t i = 0; group_needs_addresses(group_of(job, batch)) && i < batch->count; i++) {
		const struct graft_site *site = site_in(job, batch, i);
		bool may_move = !site->is_in_process && !site->offset;

		if (list_address(job, batch, i, 0) ||
		    (may_move && list_address(job, batch, i, LANDING_PAD_SIZE)))
			return job->diag->code;
	}
	return 0;
}

/* Attaches a batch, except for the sites that a shortcut has served already. */
static int attach_batch(struct job *job, const struct batch *planned)
{
	auto_free uint32_t *sites = calloc(planned->count, sizeof(*sites));
	struct batch batch = { planned->number, planned->group, sites, 0 };

	if (!sites)
		return diag_no_memory(job->diag);
	for (size_t i = 0; i < planned->count; i++)
		if (!job->state->sites[planned->sites[i]].is_attached)
			sites[batch.count++] = planned->sites[i];
	if (!batch.count)
		return 0;
	if (list_addresses(job, &batch))
		return job->diag->code;
	return group_of(job, &batch)->delivery == DELIVERY_EACH ? attach_each(job, &batch)
								: attach_together(job, &batch);
}

static int list_facts(const struct resolved_probe *probe, struct diag *diag)
{
	for (uint32_t i = 0; probe->facts && i < probe->sites.count; i++) {
		int err = bpf_map_update_elem(probe->facts->fd, &i, &probe->sites.items[i].facts,
					      BPF_ANY);

		if (err)
			return diag_system(diag, err, "cannot describe the sites");
	}
	return 0;
}

static int tell_refusals(const struct job *job)
{
	const struct graft_site *site = job->first_refused;
	char subject[SUBJECT_SIZE];

	if (sites_probed(&job->probe->sites)) {
		tell_skipped_sites(program_subject(job->prog, subject), job->refused, site);
		return 0;
	}
	diag_fail(job->diag, job->first_refusal, "cannot probe '%s'",
		  job->probe->specification.point_text);
	if (site->probe_kind->explain && site->probe_kind->explain(site, job->diag))
		return job->first_refusal;
	return diag_because(job->diag, "%s", site->skip_reason);
}

/*
 * Empties a map that an earlier link has used. Otherwise, a call that began while nothing was
 * attached could find the stale entry of an earlier call.
 */
static void forget_calls(const struct bpf_map *map)
{
	union {
		struct entry_key entry;
		struct call_mark mark;
		struct call_key call;
		struct span_key span;
	} key;

	for (uint32_t i = 0;
	     map && i < map->definition.max_entries && !bpf_map_get_next_key(map->fd, NULL, &key);
	     i++)
		bpf_map_delete_elem(map->fd, &key);
}

enum { TURNS = 3 };

static int free_seats(const struct bpf_map *map, struct diag *diag)
{
	auto_free void *zeros = calloc(1, SEATS_SIZE);
	int err = zeros ? bpf_map_update_elem(map->fd, &(uint32_t){ 0 }, zeros, BPF_ANY) : -ENOMEM;

	return err ? diag_system(diag, err, "cannot forget the calls of an earlier link") : 0;
}

/*
 * The order of attaching. Sites that save values come before those that read them. A span's end
 * should come before its start, so that no span is left open by mistake. But where one site is
 * both, the end must run first, so the start is attached first if the kernel runs the newest
 * program first. With unfinished=yes, the end always comes first.
 */
static int turn_of(const struct job *job, const struct graft_site *site)
{
	bool starts_first =
		!site->probe_kind->runs_oldest_first && !job->probe->shape.is_unfinished;

	if (site->role != SITE_REPORTS && site->role != SITE_KEEPS_SPANS)
		return 0;
	return site->span == (starts_first ? SPAN_ENDS : SPAN_STARTS) ? 2 : 1;
}

static int attach_batches(struct job *job)
{
	for (int turn = 0; turn < TURNS; turn++) {
		vector_for_each(batch, &job->probe->plan.batches) {
			if (turn_of(job, site_in(job, batch, 0)) != turn)
				continue;
			if (progress_tell(&job->progress, STEP, job->done, job->total, job->diag) ||
			    attach_batch(job, batch))
				return job->diag->code;
			job->done += batch->count;
		}
	}
	return 0;
}

int attach_specification(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag)
{
	struct object_probes *probes = probes_if_any(prog->object);
	struct resolved_probe *probe = probe_if_any(prog);
	struct job job = { link,
			   probe_link_new(link, probe->sites.count, diag),
			   prog,
			   probe,
			   probes,
			   diag,
			   .progress = { probes->options.progress,
					 .context = probes->options.progress_ctx } };

	if (!job.state || probe_link_start_counting(job.state, prog, diag))
		return diag->code;
	if (probe->was_attached) {
		forget_calls(probe->entries);
		forget_calls(probe->marks);
		forget_calls(probe->calls);
		forget_calls(probe->spans);
		if (probe->seats && free_seats(probe->seats, diag))
			return diag->code;
	} else if (list_facts(probe, diag)) {
		return diag->code;
	}
	probe->was_attached = true;
	job.state->shown_count = sites_shown(&probe->sites);
	probe_events_sweep();
	vector_for_each(batch, &probe->plan.batches)
		job.total += batch->count;
	if (begin_points(&job) || take_shortcuts(&job) || attach_batches(&job))
		return diag->code;
	return progress_tell(&job.progress, STEP, job.total, job.total, diag)
		       ?: (job.refused ? tell_refusals(&job) : 0);
}

int graft_program__add_cpu(const struct bpf_program *prog, struct bpf_link *link, int cpu)
{
	DIAG(diag);
	struct job job = { link,
			   probe_link_of(link),
			   prog,
			   probe_if_any(prog),
			   probes_if_any(prog->object),
			   .diag = &diag };
	struct attachment work;
	uint32_t only_site = 0;

	if (!job.state || !job.probe || !job.probe->was_attached || !job.probe->kind->add_cpu)
		return report_failure(-EINVAL,
				      "cannot add a CPU: that takes a profile and its link");
	work = attachment_for(&job, 0, &only_site, 1);
	return diag_result(&diag, job.probe->kind->add_cpu(&work, cpu));
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Attaches a program to the sites of its specification, batch by batch as they were planned. */
#include "attach/probe.h"

#include <bpf/bpf.h>

#include "attach/multi.h"
#include "attach/perf.h"
#include "base/error_text.h"
#include "base/progress.h"
#include "kernel/explain_function.h"
#include "load/probes.h"
#include "probe/machine_code.h"

#define STEP "attaching probes"

struct attachment {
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

static struct graft_site *site_in(const struct attachment *work, const struct batch *batch,
				  size_t i)
{
	return &work->probe->sites.items[batch->sites[i]];
}

/* By address if that is known: a name can be several functions', and costs the kernel a search. */
static struct probe_site point_of(const struct attachment *work, const struct graft_site *site)
{
	struct probe_site point = { .offset = site->address,
				    .user = work->probe->domain == DOMAIN_USER,
				    .on_return = site_is_kretprobe(site) };

	if (point.user) {
		point.name = site->binary;
	} else if (!site->address) {
		point.name = site->symbol;
		point.offset = site->offset;
	}
	return point;
}

static const struct site_group *group_of(const struct attachment *work, const struct batch *batch)
{
	return &work->probe->plan.groups.items[batch->group];
}

/* `site` is the one that is being attached alone, if any. */
static struct perf_attachment attachment_of(const struct attachment *work,
					    const struct batch *batch, uint32_t site)
{
	enum site_identity identity = group_of(work, batch)->identity;
	struct perf_attachment how = perf_attachment_for(work->prog, 0);

	if (identity == SITE_BY_COOKIE || identity == SITE_BY_COOKIE_AND_ADDRESS)
		how.cookie = identity == SITE_BY_COOKIE ? site : batch->number;
	how.prog_fd = work->prog->variants.items[batch->group].fd;
	how.pid = work->probe->attach_pid;
	return how;
}

/* What the kernel says of a place that it will not probe, where no list could have told. */
static const char *reason_for(const struct attachment *work, const struct graft_site *site,
			      int code)
{
	if (work->probe->domain == DOMAIN_USER) {
		bool is_refused = code == -KERNEL_ENOTSUPP || code == -EOPNOTSUPP ||
				  code == -ENOEXEC || code == -EINVAL;

		return is_refused ? SKIP_OPCODE : NULL;
	}
	if (code == -EILSEQ)
		return "no instruction that the kernel can probe starts there";
	/* Newer kernels' multi links say ENOENT of a function that ftrace cannot hook. */
	if (code != -EINVAL && (code != -ENOENT || !site->is_ftrace_entry))
		return NULL;
	return site->offset
		       ? "the kernel forbids probes there: it patches that instruction itself, or "
			 "the function is notrace or on the kprobe blacklist"
		       : "the kernel forbids probes there: the function is notrace or on the "
			 "kprobe blacklist";
}

/* A forbidden site is skipped. Any other failure ends the attach. */
static int settle(struct attachment *work, const struct batch *batch, size_t i, int result)
{
	struct graft_site *site = site_in(work, batch, i);

	if (!result) {
		probe_link_note(work->state, work->link, batch->sites[i]);
		return 0;
	}
	site->skip_reason = reason_for(work, site, result);
	if (!site->skip_reason)
		return result;
	if (site->role == SITE_REPORTS && !work->refused++) {
		work->first_refused = site;
		work->first_refusal = result;
	}
	return 0;
}

static int attach_each(struct attachment *work, const struct batch *batch)
{
	for (size_t i = 0; i < batch->count; i++) {
		struct perf_attachment how = attachment_of(work, batch, batch->sites[i]);
		struct probe_site point = point_of(work, site_in(work, batch, i));

		if (work->probes->options.api == GRAFT_PROBE_API_PMU &&
		    choose_pmu_mode(&how, work->diag))
			return work->diag->code;
		if (settle(work, batch, i,
			   attach_point_tersely(work->link, &how, &point, work->diag)))
			return diag_within(work->diag, "site %s", site_in(work, batch, i)->name);
		if (i + 1 < batch->count && progress_tell(&work->progress, STEP, work->done + i + 1,
							  work->total, work->diag))
			return work->diag->code;
	}
	return 0;
}

static int list_address(struct attachment *work, const struct batch *batch, size_t i,
			uint64_t shift)
{
	struct address_key key = {
		batch->number,
		(site_in(work, batch, i)->address + shift) & work->probe->plan.address_mask,
	};
	int err = bpf_map_update_elem(work->probe->addresses->fd, &key, &batch->sites[i], BPF_ANY);

	return err ? diag_system(work->diag, err, "cannot list the sites' addresses") : 0;
}

static int list_addresses(struct attachment *work, const struct batch *batch)
{
	if (!group_needs_addresses(group_of(work, batch)))
		return 0;
	for (size_t i = 0; i < batch->count; i++) {
		bool may_move =
			work->probe->domain == DOMAIN_KERNEL && !site_in(work, batch, i)->offset;

		if (list_address(work, batch, i, 0) ||
		    (may_move && list_address(work, batch, i, LANDING_PAD_SIZE)))
			return work->diag->code;
	}
	return 0;
}

static int attach_event(struct attachment *work, const struct batch *batch)
{
	struct perf_attachment how = attachment_of(work, batch, 0);
	auto_free struct probe_site *points = calloc(batch->count, sizeof(*points));
	auto_free int *refusals = calloc(batch->count, sizeof(*refusals));
	int err;

	if (!points || !refusals)
		return diag_no_memory(work->diag);
	for (size_t i = 0; i < batch->count; i++)
		points[i] = point_of(work, site_in(work, batch, i));
	err = attach_points_as_event(work->link, &how, points, batch->count, refusals, work->diag);
	for (size_t i = 0; i < batch->count; i++)
		if (err && !refusals[i])
			return err;
	for (size_t i = 0; i < batch->count; i++)
		if (settle(work, batch, i, refusals[i]))
			return diag_system(work->diag, refusals[i], "cannot probe %s",
					   site_in(work, batch, i)->name);
	return 0;
}

static int attach_as_one_link(struct attachment *work, const struct batch *batch)
{
	const struct graft_site *first = site_in(work, batch, 0);
	auto_free unsigned long *addresses = calloc(batch->count, sizeof(*addresses));
	auto_free __u64 *cookies = calloc(batch->count, sizeof(*cookies));
	struct multi_attachment how = { .prog_fd = work->prog->variants.items[batch->group].fd,
					.count = batch->count,
					.cookies = cookies,
					.on_return = site_is_kretprobe(first) };
	struct uprobe_sites places = { first->binary, addresses, .pid = work->probe->attach_pid };

	if (!addresses || !cookies)
		return diag_no_memory(work->diag);
	for (size_t i = 0; i < batch->count; i++) {
		addresses[i] = site_in(work, batch, i)->address;
		cookies[i] = batch->sites[i];
	}
	if (work->probe->domain == DOMAIN_USER
		    ? attach_uprobe_multi(work->link, &how, &places, work->diag)
		    : attach_kprobe_multi(work->link, &how, NULL, addresses, work->diag))
		return work->diag->code;
	for (size_t i = 0; i < batch->count; i++)
		probe_link_note(work->state, work->link, batch->sites[i]);
	return 0;
}

/* The kernel refuses a whole link or event for one site, so halving finds that one. */
static int attach_together(struct attachment *work, const struct batch *batch)
{
	bool as_event = group_of(work, batch)->delivery == DELIVERY_EVENT;
	int err = as_event ? attach_event(work, batch) : attach_as_one_link(work, batch);
	struct batch first = *batch, second = *batch;

	if (!err || !reason_for(work, site_in(work, batch, 0), err))
		return err;
	if (batch->count == 1)
		return settle(work, batch, 0, err);
	first.count /= 2;
	second.sites += first.count;
	second.count -= first.count;
	return attach_together(work, &first) ?: attach_together(work, &second);
}

static int attach_batch(struct attachment *work, const struct batch *batch)
{
	const struct point *point = &work->probe->specification.point;
	struct perf_attachment how = attachment_of(work, batch, 0);

	if (point->kind == POINT_TRACEPOINT) {
		/* Its program runs regardless, and nobody reads the records that the event would
		 * make. */
		how.stay_disabled = work->probes->is_ready_made;
		return attach_tracepoint(work->link, &how, point->group, point->function,
					 work->diag)
			       ?: settle(work, batch, 0, 0);
	}
	if (list_addresses(work, batch))
		return work->diag->code;
	return group_of(work, batch)->delivery == DELIVERY_EACH ? attach_each(work, batch)
								: attach_together(work, batch);
}

static int list_facts(const struct resolved_probe *probe, struct diag *diag)
{
	for (uint32_t i = 0; probe->facts && i < probe->sites.count; i++) {
		int err = bpf_map_update_elem(probe->facts->fd, &i,
					      &probe->sites.items[i].exit.facts, BPF_ANY);

		if (err)
			return diag_system(diag, err, "cannot describe the sites");
	}
	return 0;
}

static int tell_refusals(const struct attachment *work)
{
	const struct graft_site *site = work->first_refused;
	char subject[SUBJECT_SIZE];

	if (sites_probed(&work->probe->sites)) {
		tell_skipped_sites(program_subject(work->prog, subject), work->refused, site);
		return 0;
	}
	diag_fail(work->diag, work->first_refusal, "cannot probe '%s'",
		  work->probe->specification.point_text);
	if (work->probe->domain == DOMAIN_KERNEL && !site->offset && site->address &&
	    kernel_address_explain(work->diag, site->address))
		return work->first_refusal;
	return diag_because(work->diag, "%s", site->skip_reason);
}

/* A call that began while nothing was attached must not find what an earlier one left. */
static void forget_calls(const struct bpf_map *map)
{
	union {
		struct entry_key entry;
		struct call_mark mark;
	} key;

	for (uint32_t i = 0;
	     map && i < map->definition.max_entries && !bpf_map_get_next_key(map->fd, NULL, &key);
	     i++)
		bpf_map_delete_elem(map->fd, &key);
}

int attach_specification(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag)
{
	struct object_probes *probes = probes_if_any(prog->object);
	struct resolved_probe *probe = prog->probe;
	struct attachment work = { link,
				   probe_link_new(link, probe->sites.count, diag),
				   prog,
				   probe,
				   probes,
				   diag,
				   .progress = { probes->options.progress,
						 probes->options.progress_ctx } };

	if (!work.state || probe_link_start_counting(work.state, prog, diag))
		return diag->code;
	if (probe->was_attached) {
		forget_calls(probe->entries);
		forget_calls(probe->marks);
	} else if (list_facts(probe, diag)) {
		return diag->code;
	}
	probe->was_attached = true;
	work.state->shown_count = sites_shown(&probe->sites);
	probe_events_sweep();
	vector_for_each(batch, &probe->plan.batches)
		work.total += batch->count;
	/* Backward, so that arguments are being saved by the time that a site needs them. */
	for (size_t i = probe->plan.batches.count; i--;) {
		const struct batch *batch = &probe->plan.batches.items[i];

		if (progress_tell(&work.progress, STEP, work.done, work.total, diag) ||
		    attach_batch(&work, batch))
			return diag->code;
		work.done += batch->count;
	}
	return progress_tell(&work.progress, STEP, work.total, work.total, diag)
		       ?: (work.refused ? tell_refusals(&work) : 0);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Profiles, such as profile:99hz. A profile has one site, which is attached as a sampling perf
 * event on each online CPU. It has no variables, only built-in values.
 */
#include "base/perf_names.h"
#include "base/text.h"
#include "kernel/cpus.h"
#include "sys/perf.h"
#include "trace/kinds/kind.h"
#include "trace/resolve/values.h"

static bool claims(const struct specification *specification)
{
	return specification->point.kind == POINT_PROFILE;
}

static const struct perf_name *event_named(const char *name, struct diag *diag)
{
	struct suggestion suggestion = suggestion_for(name);

	for (const struct perf_name *event = perf_names; event->name; event++) {
		if (text_equal(event->name, name))
			return event;
		suggestion_consider(&suggestion, event->name);
	}
	diag_fail(diag, -ENOENT, "there is no perf event '%s'", name);
	diag_suggest(diag, &suggestion);
	return NULL;
}

static int locate(const struct value_source *source maybe_unused, const struct node *origin,
		  struct variable *variable maybe_unused, struct diag *diag)
{
	return diag_fail(
		diag, -ENOENT,
		"a profile has no '%s': it has only built-in values, such as $comm and $ustack",
		origin->name);
}

static int has_no_parameters(const struct value_source *source maybe_unused,
			     type_part_visitor visit maybe_unused, void *context maybe_unused,
			     struct diag *diag maybe_unused)
{
	return 0;
}

static int resolve(struct resolver *resolver, struct resolution *resolution)
{
	static const struct value_operations operations = { locate, has_no_parameters };
	const struct point *point = &resolution->specification->point;
	struct value_source source = { &operations, .resolver = resolver };
	struct graft_site site = { .name = point->text,
				   .point = point->text,
				   .binary = "vmlinux",
				   .kind = GRAFT_SITE_PROFILE,
				   .symbol = point->function,
				   .frequency = point->frequency,
				   .period = point->period };
	struct diag *diag = resolver->catalog.diag;
	struct value_outcomes outcomes = {};

	if (!event_named(point->function, diag) ||
	    site_fill_values(&source, resolution, &site, &outcomes) ||
	    values_check(resolution->specification, &outcomes, diag))
		return diag->code;
	return vector_push(&resolution->sites, site) ? diag_no_memory(diag) : 0;
}

static cold_path int explain(const struct graft_site *site, int code, struct diag *diag)
{
	diag_fail(diag, code, "cannot sample '%s'", site->symbol);
	if (code == -ENOENT || code == -EOPNOTSUPP)
		return diag_because(
			diag,
			"this processor or virtual machine has no such counter; try profile:99hz");
	if (code == -EINVAL && site->frequency)
		return diag_because(diag,
				    "the rate may be above kernel.perf_event_max_sample_rate");
	return diag_because_system(diag);
}

static int add_cpu(const struct attachment *work, int cpu)
{
	const struct graft_site *site = attachment_site(work, 0);
	const struct perf_name *event = event_named(site->symbol, work->diag);
	struct perf_event_attr attr = { .size = sizeof(attr),
					.sample_period = site->frequency ?: site->period,
					.disabled = true,
					.freq = site->frequency != 0 };
	int fd;

	if (!event)
		return work->diag->code;
	attr.type = event->type;
	attr.config = event->config;
	fd = sys_perf_event_open(&attr, -1, cpu);
	return fd < 0 ? explain(site, fd, work->diag)
		      : attach_open_event(work->link, &work->how, fd, work->diag);
}

static int attach(const struct attachment *work)
{
	auto_vector cpu_list cpus = {};

	if (cpus_online(&cpus, work->diag))
		return work->diag->code;
	vector_for_each(cpu, &cpus)
		if (add_cpu(work, *cpu))
			return work->diag->code;
	return 0;
}

const struct probe_kind profile_kind = {
	.claims = claims,
	.resolve = resolve,
	.program_type = BPF_PROG_TYPE_PERF_EVENT,
	.ways = { attach },
	.add_cpu = add_cpu,
};

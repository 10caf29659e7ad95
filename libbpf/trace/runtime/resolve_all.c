/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the sites of all of an object's specifications. They share one resolver, and all their
 * names are announced before any is resolved, so that symbols and debug files are read only once.
 */
#include <signal.h>

#include "base/log.h"
#include "trace/runtime/state.h"

static bool awaits_sites(const struct bpf_program *program)
{
	const struct resolved_probe *probe = probe_if_any(program);

	return program->autoload && program->claim &&
	       !(probe && probe->text == graft_program__spec(program) &&
		 sites_probed(&probe->sites));
}

static int announce(struct load *load, struct resolver *resolver, struct bpf_program *program)
{
	struct resolved_probe *probe = probe_of(program, load->diag);

	if (!probe)
		return load->diag->code;
	if (load->backend->deferred)
		return diag_fail(load->diag, -EOPNOTSUPP,
				 "a light skeleton cannot hold a probe specification: its sites "
				 "depend on the kernel that runs it");
	if (query_expect(resolver, &probe->specification))
		return diag_no_memory(load->diag);
	return 0;
}

static int resolve(struct load *load, struct resolver *resolver, struct bpf_program *program)
{
	struct resolved_probe *probe = probe_if_any(program);
	const struct specification *specification = &probe->specification;
	struct resolution resolution = { specification, .value_limit = REGISTER_VALUES,
					 .data_limit = HANDLER_DATA_LIMIT };
	bool is_ready_made = probes_if_any(load->object)->is_ready_made;
	char subject[SUBJECT_SIZE];
	int err;

	if (specification->pid && kill(specification->pid, 0) && errno == ESRCH)
		return diag_fail(load->diag, -ESRCH, "there is no process %d", specification->pid);
	if (specification->aggregate_count && !is_ready_made)
		return diag_fail(
			load->diag, -EINVAL,
			"a handler cannot have totals: those are for graft_object__open_specs() and graft trace");
	if (is_ready_made) {
		resolution.value_limit = GRAFT_MAX_VALUES;
		resolution.data_limit = SAMPLE_DATA_LIMIT;
		resolution.destination = TO_SAMPLE;
	} else if (specification->array) {
		resolution.value_limit = ARRAY_VALUES;
	}
	resolution.subject = program_subject(program, subject);
	/*
	 * Most kernels have no DWARF, so for a ready-made object the caller decides when the caveat
	 * is worth showing.
	 */
	resolution.tells_caveat = !is_ready_made;
	if (find_shortcut_limit(load, probe, &resolution.shortcut_limit))
		return load->diag->code;
	err = query_resolve(resolver, &resolution, &probe->shape);
	if (catalog_check(&resolver->catalog, load->diag)) {
		vector_free(&resolution.sites);
		err = load->diag->code;
	}
	vector_free(&probe->sites);
	/* If every site is skipped, the caller may still want to list why. */
	if (err && (is_shortage(err) || sites_probed(&resolution.sites)))
		vector_free(&resolution.sites);
	probe->sites = resolution.sites;
	probe->caveat = resolution.caveat;
	return err;
}

static bool has_other_program(const struct bpf_program *program)
{
	vector_for_each(other, &program->object->programs)
		if (other != program && other->autoload)
			return true;
	return false;
}

/*
 * Decides what a program's failure means for the load. A cancellation ends it. With
 * `skip_unprobeable`, a program whose sites are all skipped is only disabled.
 */
static int settle(struct load *load, struct bpf_program *program, int err)
{
	const struct object_probes *probes = probes_if_any(load->object);

	if (err == -ECANCELED)
		return err;
	/* After a failure, a program has sites only if all of them are skipped. */
	if (!err || !probe_if_any(program) || !probe_if_any(program)->sites.count ||
	    !probes->options.skip_unprobeable || !has_other_program(program))
		return load_settle_program(load, program, err);
	log_info("%s; going on without it", diag_message(load->diag).text);
	program->autoload = false;
	return 0;
}

int resolve_sites(struct load *load)
{
	scoped(resolver_release) struct resolver resolver = { .catalog = { &load->backend->types,
									   .diag = load->diag } };
	struct object_probes *probes;

	vector_for_each(program, &load->object->programs)
		if (awaits_sites(program) &&
		    settle(load, program, announce(load, &resolver, program)))
			return load->diag->code;
	probes = probes_if_any(load->object);
	if (!probes)
		return 0;
	resolver.results = &probes->arena;
	resolver.catalog.lookup_program = probes->options.lookup_program;
	resolver.lookup_pid = probes->options.lookup_pid;
	resolver.catalog.offline = probes->options.offline;
	resolver.catalog.progress = (struct progress){ probes->options.progress,
						       .context = probes->options.progress_ctx };
	vector_for_each(program, &load->object->programs) {
		if (!awaits_sites(program))
			continue;
		if (settle(load, program, resolve(load, &resolver, program)))
			return load->diag->code;
		probes->is_resolved = true;
	}
	return 0;
}

int graft_object__resolve(struct bpf_object *obj)
{
	DIAG(diag);
	struct load *load;

	if (obj->state != OBJECT_OPEN)
		return 0;
	load = load_of(obj, &diag);
	return diag_result(&diag, load ? resolve_sites(load) : diag_no_memory(&diag));
}

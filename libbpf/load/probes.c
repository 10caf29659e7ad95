/* SPDX-License-Identifier: BSD-2-Clause */
/* The load stage that gives programs their prologues, and the hidden maps that those use. */
#include "load/probes.h"

#include <fcntl.h>

#include "insn/insn.h"
#include "kernel/tracefs.h"

enum { DEFAULT_BUFFER_SIZE = 4 << 20, SAVED_CALLS = 8192 };

/* The work on one program. */
struct preparation {
	struct load *load;
	struct object_probes *probes;
	struct bpf_program *program;
	struct resolved_probe *probe;
	struct prologue_recipe recipe;
	bool counts, samples;
};

int can_use_tracefs(bool user, struct diag *diag)
{
	auto_close int fd =
		tracefs_open(user ? "uprobe_events" : "kprobe_events", O_WRONLY | O_APPEND, diag);

	return is_shortage(fd) ? fd : fd >= 0;
}

static int make_plan(struct preparation *work)
{
	struct resolved_probe *probe = work->probe;
	struct plan_options options = { probe->domain, work->probes->options.api,
					.needs_site = work->counts || work->samples };
	bool user = probe->domain == DOMAIN_USER;
	int has_multi, has_tracefs;

	if (options.api == GRAFT_PROBE_API_AUTO && sites_probed(&probe->sites) >= MANY_SITES) {
		has_multi =
			load_has(work->load, user ? FEATURE_UPROBE_MULTI : FEATURE_KPROBE_MULTI);
		has_tracefs = has_multi < 0 ? has_multi : can_use_tracefs(user, work->load->diag);
		if (has_tracefs < 0)
			return has_tracefs;
		options.has_multi = has_multi;
		options.has_tracefs = has_tracefs;
	}
	if (probe->domain == DOMAIN_SECTION)
		options.api = GRAFT_PROBE_API_PMU;
	if (plan_make(&probe->plan, &probe->sites, &options, &work->probes->arena) ||
	    program_set_variants(work->program, probe->plan.groups.count))
		return diag_no_memory(work->load->diag);
	return 0;
}

/* Makes `*map` unless it is there, and stores its index. */
static int need_map(struct preparation *work, struct bpf_map **map, uint32_t *index,
		    const char *name, struct map_definition definition)
{
	if (!*map)
		*map = object_add_hidden_map(work->load->object, name, &definition);
	if (!*map)
		return diag_no_memory(work->load->diag);
	*index = (*map)->index;
	return 0;
}

static struct map_definition array_of(uint32_t type, size_t count, size_t size)
{
	return (struct map_definition){
		.type = type, .key_size = sizeof(uint32_t), .value_size = size, .max_entries = count
	};
}

static int need_tallies(struct preparation *work)
{
	return need_map(work, &work->probes->tallies, &work->recipe.tallies_map, "graft.tallies",
			array_of(BPF_MAP_TYPE_ARRAY, 1,
				 tally_offset_of_program(work->load->object->programs.count)));
}

static int need_sample_maps(struct preparation *work)
{
	size_t size = work->probes->options.buffer_size ?: DEFAULT_BUFFER_SIZE;
	struct map_definition ring = { .type = BPF_MAP_TYPE_RINGBUF };

	ring.max_entries = map_fitting_entries(ring.type, size);
	return need_tallies(work)
		       ?: need_map(work, &work->probes->samples, &work->recipe.samples_map,
				   "graft.samples", ring);
}

static bool finds_site_by_address(const struct preparation *work, const struct site_group *group)
{
	return (work->counts || work->samples) && group->delivery == DELIVERY_EVENT &&
	       group->site_count > 1;
}

static int add_maps(struct preparation *work)
{
	struct prologue_recipe *recipe = &work->recipe;
	struct resolved_probe *probe = work->probe;
	struct map_definition addresses = { .type = BPF_MAP_TYPE_HASH,
					    .key_size = sizeof(struct address_key),
					    .value_size = sizeof(uint32_t) };
	const struct map_definition entries = { .type = BPF_MAP_TYPE_LRU_HASH,
						.key_size = sizeof(struct entry_key),
						.value_size = sizeof(struct entry_arguments),
						.max_entries = SAVED_CALLS };
	uint32_t frame_size = 0;
	int err = work->samples ? need_sample_maps(work) : 0;

	vector_for_each(group, &probe->plan.groups) {
		recipe->site = &probe->sites.items[group->first_site];
		frame_size = MAX(frame_size, prologue_frame_size(recipe, work->samples));
		/* An entry may or may not turn out to lie past a landing pad. */
		addresses.max_entries +=
			finds_site_by_address(work, group) ? 2 * group->site_count : 0;
	}
	if (!err && frame_size)
		err = need_map(work, &probe->frames, &recipe->frames_map, "graft.frames",
			       array_of(BPF_MAP_TYPE_PERCPU_ARRAY,
					recipe->in_process ? CONTESTED_FRAMES : 1, frame_size));
	if (!err && frame_size && recipe->in_process)
		err = need_tallies(work);
	if (!err && work->counts)
		err = need_map(
			work, &probe->counts, &recipe->counts_map, "graft.counts",
			array_of(BPF_MAP_TYPE_PERCPU_ARRAY, probe->sites.count, sizeof(uint64_t)));
	if (!err && sites_need_entries(&probe->sites))
		err = need_map(work, &probe->entries, &recipe->entries_map, "graft.entries",
			       entries);
	if (!err && addresses.max_entries)
		err = need_map(work, &probe->addresses, &recipe->addresses_map, "graft.sites",
			       addresses);
	return err;
}

static bool makes_tail_calls(const struct bpf_program *program)
{
	for (uint32_t i = 0; i < program->body_count; i++)
		if (insn_is_helper_call(&program->body[i]) &&
		    program->body[i].imm == BPF_FUNC_tail_call)
			return true;
	return false;
}

static int adapt_handler(struct preparation *work)
{
	struct load *load = work->load;
	uint32_t function = work->program->function - load->description->functions.items, count;
	struct bpf_insn *insns = load_patch_function(load, function, &count);

	if (!insns)
		return diag_no_memory(load->diag);
	/* With nowhere for samples to go, asking for one would only cost time. */
	if (work->probes->is_ready_made && !work->samples)
		insns[0] = insn_mov_imm(BPF_REG_0, 0);
	if (!prologue_has_epilogue(&work->recipe))
		return 0;
	if (work->recipe.in_process && makes_tail_calls(work->program))
		return diag_fail(load->diag, -EOPNOTSUPP,
				 "cannot give a user probe's handler strings, an array or samples: "
				 "its tail call would never give their memory back");
	work->recipe.spare_register = handler_spare_register(insns, count);
	handler_redirect_exits(insns, count);
	return 0;
}

static int make_prologues(struct preparation *work)
{
	struct prologue_recipe *recipe = &work->recipe;
	struct resolved_probe *probe = work->probe;

	recipe->address_mask = probe->plan.address_mask;
	for (size_t i = 0; i < probe->plan.groups.count; i++) {
		const struct site_group *group = &probe->plan.groups.items[i];
		struct variant *variant = &work->program->variants.items[i];

		recipe->site = &probe->sites.items[group->first_site];
		recipe->fixed_site = group->first_site;
		if (group->site_count == 1)
			recipe->identity = SITE_IS_FIXED;
		else
			recipe->identity = finds_site_by_address(work, group) ? SITE_BY_ADDRESS
									      : SITE_BY_COOKIE;
		if (group->delivery == DELIVERY_MULTI)
			variant->attach_type = probe->domain == DOMAIN_USER
						       ? BPF_TRACE_UPROBE_MULTI
						       : BPF_TRACE_KPROBE_MULTI;
		variant->prologue = prologue_make(recipe, &work->load->arena);
		if (!variant->prologue)
			return diag_no_memory(work->load->diag);
	}
	return 0;
}

/* Whether a plain program runs on behalf of some process, and has a result that steers nothing. */
static bool is_tracing(const struct bpf_program *program)
{
	enum bpf_attach_type hook = program->expected_attach_type;

	if (program->type == BPF_PROG_TYPE_TRACING)
		return hook == BPF_TRACE_FENTRY || hook == BPF_TRACE_FEXIT ||
		       hook == BPF_TRACE_RAW_TP;
	return program->type == BPF_PROG_TYPE_KPROBE || program->type == BPF_PROG_TYPE_TRACEPOINT ||
	       program->type == BPF_PROG_TYPE_RAW_TRACEPOINT ||
	       program->type == BPF_PROG_TYPE_PERF_EVENT;
}

static bool can_sample(const struct bpf_program *program)
{
	enum bpf_attach_type hook = program->expected_attach_type;

	return (program->type == BPF_PROG_TYPE_KPROBE ||
		program->type == BPF_PROG_TYPE_TRACEPOINT) &&
	       hook != BPF_TRACE_KPROBE_SESSION && hook != BPF_TRACE_UPROBE_SESSION &&
	       !makes_tail_calls(program);
}

/* A plain program whose section does not say where it goes may end up on a uprobe. */
static bool may_run_in_process(const struct bpf_program *program)
{
	enum attach_kind kind = program->kind ? program->kind->attach : ATTACH_NONE;

	return program->type == BPF_PROG_TYPE_KPROBE && kind != ATTACH_KPROBE_MULTI &&
	       kind != ATTACH_SYSCALL_PROBE &&
	       !(kind == ATTACH_KPROBE && section_target(program->kind, program->section_name));
}

static int describe_plain_program(struct preparation *work)
{
	struct graft_site site = { .name = work->program->section_name,
				   .binary = "",
				   .kind = GRAFT_SITE_SECTION };

	work->samples &= can_sample(work->program);
	work->recipe.in_process = may_run_in_process(work->program);
	return vector_push(&work->probe->sites, site) ? diag_no_memory(work->load->diag) : 0;
}

/*
 * The kernel itself keeps a uprobe to its process, but for a return in a process where anyone else
 * probes that function. The test here would lose a process in a namespace inside the loader's.
 */
static bool needs_pid_test(const struct preparation *work)
{
	return work->probe->domain != DOMAIN_USER ||
	       (work->probe->specification.point.kind == POINT_RETURN &&
		!work->recipe.filter.namespace.inode);
}

/* Such sites can be listed, but their registers are not the ones that this kernel saves. */
static int refuse_foreign_values(const struct preparation *work)
{
	vector_for_each(site, &work->probe->sites)
		if (site->is_foreign && site->value_count)
			return diag_fail(
				work->load->diag, -ENOEXEC,
				"cannot fetch values in '%s': it is for another architecture",
				site->binary);
	return 0;
}

static void describe_handler(struct preparation *work)
{
	struct resolved_probe *probe = work->probe;
	const struct specification *specification = &probe->specification;
	struct prologue_recipe *recipe = &work->recipe;

	work->program->type = probe->domain == DOMAIN_TRACEPOINT ? BPF_PROG_TYPE_TRACEPOINT
								 : BPF_PROG_TYPE_KPROBE;
	work->counts = specification->count || work->probes->options.count;
	recipe->in_process = probe->domain == DOMAIN_USER;
	recipe->filter.only = needs_pid_test(work) ? specification->pid : 0;
	if (!work->probes->is_ready_made)
		recipe->arguments =
			specification->array ? ARGUMENTS_IN_ARRAY : ARGUMENTS_IN_REGISTERS;
	probe->has_array = recipe->arguments == ARGUMENTS_IN_ARRAY;
}

static int prepare_program(struct load *load, struct object_probes *probes,
			   struct bpf_program *program)
{
	struct preparation work = {
		load,
		probes,
		program,
		probe_of(program, load->diag),
		.recipe = { .filter = probes->filter,
			    .frames_map = NO_INDEX,
			    .counts_map = NO_INDEX,
			    .addresses_map = NO_INDEX,
			    .samples_map = NO_INDEX,
			    .entries_map = NO_INDEX,
			    .tallies_map = NO_INDEX,
			    .program = program_index(program) },
		.samples = probes->options.samples,
	};

	if (!work.probe || refuse_foreign_values(&work))
		return load->diag->code;
	if (program->specification)
		describe_handler(&work);
	else if (describe_plain_program(&work))
		return load->diag->code;
	work.probe->is_filtered = work.recipe.filter.excluded || work.recipe.filter.only;
	work.recipe.kernel_chain =
		work.samples && probes->options.kernel_stack && work.probe->domain != DOMAIN_USER;
	work.recipe.user_chain = work.samples && probes->options.user_stack;
	return make_plan(&work) ?: add_maps(&work) ?: adapt_handler(&work) ?: make_prologues(&work);
}

static bool needs_prologue(const struct object_probes *probes, const struct bpf_program *program)
{
	if (!program->autoload || program_is_linked(program))
		return false;
	return program->specification || (probes->options.scope && is_tracing(program)) ||
	       (probes->options.samples && can_sample(program));
}

static int check_loadable(struct load *load, const struct object_probes *probes)
{
	const struct graft_probe_opts *options = &probes->options;

	if (options->offline)
		return diag_fail(load->diag, -EINVAL,
				 "cannot load object '%s': its sites were resolved offline",
				 load->object->name);
	if (load->backend->deferred && (options->scope || options->samples))
		return diag_fail(load->diag, -EOPNOTSUPP,
				 "a light skeleton cannot have a scope or samples");
	if (options->samples && load->object->programs.count > UINT16_MAX)
		return diag_fail(load->diag, -E2BIG,
				 "too many programs to tell their samples apart");
	return 0;
}

int resolve_probes(struct load *load)
{
	struct object_probes *probes;

	if (resolve_sites(load, false))
		return load->diag->code;
	probes = probes_if_any(load->object);
	if (!probes)
		return 0;
	if (check_loadable(load, probes) || make_process_filter(load, probes))
		return load->diag->code;
	/* A caller that asked for samples polls for them, whether or not a program can make any. */
	if (probes->options.samples &&
	    need_sample_maps(&(struct preparation){ .load = load, .probes = probes }))
		return load->diag->code;
	vector_for_each(program, &load->object->programs)
		if (needs_prologue(probes, program) &&
		    load_settle_program(load, program, prepare_program(load, probes, program)))
			return load->diag->code;
	return 0;
}

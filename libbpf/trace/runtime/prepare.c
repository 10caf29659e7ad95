/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The load stage of tracing; start with prepare_probes(). It resolves every specification. Then,
 * for each program that needs a prologue, it writes a recipe (codegen/prologue.h), plans the sites,
 * adds the hidden maps, and has a prologue generated for each variant of the program.
 */
#include "trace/runtime/state.h"

#include <fcntl.h>

#include "base/process.h"
#include "insn/insn.h"
#include "kernel/tracefs.h"
#include "kernel/version.h"
#include "trace/codegen/ir.h"

/* The state of preparing one program. */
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

/* Asks the kernel which ways of attaching it has, but only where the answer can matter. */
static int find_ways(struct preparation *work, struct plan_options *options)
{
	const struct site_list *sites = &work->probe->sites;
	const struct probe_kind *kind = work->probe->kind;
	int has_cookies = sites->count > 1 ? load_has(work->load, FEATURE_COOKIE) : 1;
	int has_multi = 0, has_tracefs = 0;

	if (has_cookies < 0)
		return has_cookies;
	if (options->api == GRAFT_PROBE_API_AUTO &&
	    (sites_probed(sites) >= MANY_SITES || options->prefers_multi)) {
		has_multi =
			kind->ways[DELIVERY_MULTI] ? load_has(work->load, kind->multi_feature) : 0;
		has_tracefs = has_multi < 0
				      ? has_multi
				      : can_use_tracefs(kind->is_in_process, work->load->diag);
	}
	options->has_cookies = has_cookies;
	options->has_multi = has_multi > 0;
	options->has_tracefs = has_tracefs > 0;
	return MIN(has_tracefs, 0);
}

static int make_plan(struct preparation *work)
{
	struct resolved_probe *probe = work->probe;
	struct plan_options options = {
		probe->kind->ways[DELIVERY_EVENT] ? work->probes->options.api : GRAFT_PROBE_API_PMU,
		/* A perf event for one process stops firing when its first thread exits. */
		.prefers_multi = probe->attach_pid > 0,
		.needs_site =
			work->counts || work->samples || any_site(&probe->sites, site_needs_facts),
	};

	if (find_ways(work, &options) || find_shortcuts(work->load, probe))
		return work->load->diag->code;
	if (plan_make(&probe->plan, &probe->sites, &options, &work->probes->arena) ||
	    program_set_variants(work->program, probe->plan.groups.count + probe->shortcuts.count))
		return diag_no_memory(work->load->diag);
	return 0;
}

static bool makes_tail_calls(const struct bpf_program *program)
{
	for (uint32_t i = 0; i < program->body_count; i++)
		if (insn_is_helper_call(&program->body[i]) &&
		    program->body[i].imm == BPF_FUNC_tail_call)
			return true;
	return false;
}

/* If generated code runs after the handler, turns the handler's exits into jumps back to it. */
static int adapt_handler(struct preparation *work)
{
	struct load *load = work->load;
	uint32_t function = work->program->function - load->description->functions.items, count;
	struct bpf_insn *insns = load_patch_function(load, function, &count);

	if (!insns)
		return diag_no_memory(load->diag);
	if (!prologue_has_epilogue(&work->recipe))
		return 0;
	if (work->recipe.is_preemptible && makes_tail_calls(work->program))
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
	const struct process_filter filter = recipe->filter;

	recipe->address_mask = probe->plan.address_mask;
	for (size_t i = 0; i < probe->plan.groups.count; i++) {
		const struct site_group *group = &probe->plan.groups.items[i];
		struct variant *variant = &work->program->variants.items[i];
		const struct probe_kind *kind;

		recipe->site = &probe->sites.items[group->first_site];
		recipe->fixed_site = group->first_site;
		recipe->fixed_batch = i;
		recipe->identity = group->identity;
		/*
		 * A span may end in an interrupt or in another process, so its end is not filtered.
		 */
		recipe->filter = recipe->site->serves_end
					 ? (struct process_filter){ .namespace = filter.namespace }
					 : filter;
		kind = recipe->site->probe_kind ?: probe->kind;
		recipe->idle_result = kind->idle_result;
		variant->type = kind->program_type;
		if (group->delivery == DELIVERY_MULTI)
			variant->attach_type = kind->multi_type;
		if (prologue_make(recipe, &work->load->arena, &variant->prologue, work->load->diag))
			return work->load->diag->code;
	}
	return 0;
}

static int make_shortcuts(struct preparation *work)
{
	struct variant *variant = work->program->variants.items + work->probe->plan.groups.count;
	struct prologue_recipe *recipe = &work->recipe;

	vector_for_each(shortcut, &work->probe->shortcuts) {
		recipe->site = &shortcut->view;
		recipe->identity = shortcut->sites.count > 1 ? SITE_BY_COOKIE : SITE_IS_FIXED;
		recipe->fixed_site = shortcut->sites.items[0];
		recipe->own_frame++;
		recipe->idle_result = shortcut->kind->idle_result;
		variant->type = shortcut->kind->program_type;
		variant->attach_type = shortcut->attach_type;
		variant->target = shortcut->target;
		variant->is_optional = true;
		if (prologue_make(recipe, &work->load->arena, &variant->prologue, work->load->diag))
			return work->load->diag->code;
		variant++;
	}
	return 0;
}

/*
 * Whether a scope can filter a plain program. It must run on behalf of some process, and the kernel
 * must not act on its result.
 */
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
		program->type == BPF_PROG_TYPE_TRACEPOINT ||
		program->type == BPF_PROG_TYPE_PERF_EVENT) &&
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
				   .point = work->program->section_name,
				   .binary = "",
				   .kind = GRAFT_SITE_SECTION,
				   .is_in_process = may_run_in_process(work->program) };

	work->samples &= can_sample(work->program);
	work->counts = work->probes->options.count;
	return vector_push(&work->probe->sites, site) ? diag_no_memory(work->load->diag) : 0;
}

/*
 * Implements pid=. It is cheapest to have the kernel bind a uprobe to the process, as others then
 * never hit the breakpoint. But the kernel identifies the process by its first thread. Only a multi
 * link, from Linux 6.12, keeps firing after that thread exits, and even it needs the thread to be
 * alive when attaching. In all other cases, the prologue filters by PID.
 */
static int keep_to_process(struct preparation *work, pid_t pid)
{
	bool may_bind = work->probe->kind->is_in_process && kernel_version() >= LINUX(6, 12) &&
			work->probes->options.api == GRAFT_PROBE_API_AUTO;
	int has_multi = may_bind ? load_has(work->load, FEATURE_UPROBE_MULTI) : 0;

	if (has_multi < 0)
		return has_multi;
	if (has_multi && process_live_thread(pid) == pid) {
		work->probe->attach_pid = pid;
		return 0;
	}
	work->recipe.filter.only = pid;
	return check_process(work->probes, pid, work->load->diag);
}

static bool depends_on_context(const struct expression *expression)
{
	for (size_t i = 0; i < ARRAY_SIZE(expression->operands) && expression->operands[i]; i++)
		if (depends_on_context(expression->operands[i]))
			return true;
	return expression->kind == EXPRESSION_FIELD;
}

static bool site_uses_context(const struct graft_site *site)
{
	site_for_each_value(value, site)
		if (depends_on_context(value->expression))
			return true;
	return site->frame;
}

/*
 * Checks that the program can run at each site. A site in a file for another architecture can be
 * listed, but this kernel does not save its registers.
 */
static int check_sites(const struct preparation *work)
{
	vector_for_each(site, &work->probe->sites) {
		if (site->is_foreign && site_uses_context(site))
			return diag_fail(
				work->load->diag, -ENOEXEC,
				"cannot fetch values in '%s': it is for another architecture",
				site->binary);
		if (!work->probes->is_ready_made &&
		    site->probe_kind->program_type != work->program->type)
			return diag_fail(
				work->load->diag, -EINVAL,
				"a handler has one kind of context, but '%s' has another; give it a handler of its own",
				site->point);
	}
	return 0;
}

static int describe_handler(struct preparation *work)
{
	struct resolved_probe *probe = work->probe;
	const struct specification *specification = &probe->specification;

	work->program->type = probe->kind->program_type;
	work->samples &= !specification->aggregate_count;
	work->recipe.shape = &probe->shape;
	work->recipe.has_generations =
		work->probes->options.reset_totals && specification->aggregate_count;
	work->recipe.has_exchange = kernel_version() >= HAS_EXCHANGE;
	work->counts = specification->count || work->probes->options.count;
	if (work->probes->is_ready_made)
		probe->arguments = ARGUMENTS_NO_HANDLER;
	else
		probe->arguments =
			specification->array ? ARGUMENTS_IN_ARRAY : ARGUMENTS_IN_REGISTERS;
	if (check_sites(work) || check_handler_parameters(work->load, work->program))
		return work->load->diag->code;
	return specification->pid ? keep_to_process(work, specification->pid) : 0;
}

/*
 * Whether the object's programs can be made sleepable. The verifier allows those only some types of
 * map, and has different rules for their kfuncs, so any extern but a Kconfig value rules it out.
 */
static bool object_may_sleep(const struct load *load)
{
	static const uint64_t allowed = 1 << BPF_MAP_TYPE_HASH | 1 << BPF_MAP_TYPE_LRU_HASH |
					1 << BPF_MAP_TYPE_ARRAY | 1 << BPF_MAP_TYPE_PERCPU_ARRAY |
					1 << BPF_MAP_TYPE_PERCPU_HASH | 1 << BPF_MAP_TYPE_RINGBUF;

	object_for_each_map(map, load->object)
		if (map->definition.type >= 64 || !(allowed >> map->definition.type & 1) ||
		    (map->definition.map_flags & BPF_F_NO_PREALLOC &&
		     kernel_version() < LINUX(6, 1)))
			return false;
	vector_for_each(symbol, &load->description->externs)
		if (symbol->kind != EXTERN_KCONFIG)
			return false;
	return true;
}

/*
 * From Linux 6.0, a uprobe's program can be preempted. It can also be made sleepable, so that it
 * can read pages that are not resident. We avoid that if totals are reset, because resetting must
 * wait for running programs to finish, and no system call waits for sleepable ones.
 */
static int describe_scheduling(struct preparation *work)
{
	struct resolved_probe *probe = work->probe;
	int sleepable = any_site(&probe->sites, site_is_in_process)
				? load_has(work->load, FEATURE_SLEEPABLE_UPROBES)
				: 0;

	probe->is_preemptible = work->recipe.is_preemptible = sleepable > 0;
	work->recipe.can_sleep = sleepable > 0 && any_site(&probe->sites, site_reads_memory) &&
				 !work->recipe.has_generations && object_may_sleep(work->load);
	if (work->recipe.can_sleep)
		work->program->flags |= BPF_F_SLEEPABLE;
	return MIN(sleepable, 0);
}

static uint32_t chain_depth(void)
{
	char text[16];

	if (file_read_text("/proc/sys/kernel/perf_event_max_stack", text, sizeof(text)) <= 0)
		return CHAIN_DEPTH;
	return MIN(strtoul(text, NULL, 10), CHAIN_DEPTH);
}

static int prepare_program(struct load *load, struct object_probes *probes,
			   struct bpf_program *program)
{
	struct resolved_probe *probe = probe_of(program, load->diag);
	struct preparation work = {
		load,
		probes,
		program,
		probe,
		.recipe = { .filter = probes->filter, .program = program_index(program) },
		.samples = probes->options.samples,
	};
	struct prologue_recipe *recipe = &work.recipe;

	if (!probe)
		return load->diag->code;
	probe->attach_pid = -1;
	if (program->claim ? describe_handler(&work) : describe_plain_program(&work))
		return load->diag->code;
	probe->is_filtered = recipe->filter.excluded || recipe->filter.only;
	recipe->arguments = probe->arguments;
	recipe->kernel_chain =
		work.samples && probes->options.kernel_stack && !probe->kind->is_in_process;
	recipe->user_chain = work.samples && probes->options.user_stack;
	if (describe_scheduling(&work) || make_plan(&work) ||
	    add_probe_maps(load, probe, recipe, work.counts, work.samples))
		return load->diag->code;
	if (!probes->chain_depth && (recipe->kernel_chain || probe->chains[0]))
		probes->chain_depth = chain_depth();
	return adapt_handler(&work) ?: make_prologues(&work) ?: make_shortcuts(&work);
}

static bool needs_prologue(const struct object_probes *probes, const struct bpf_program *program)
{
	if (!program->autoload || program_is_linked(program))
		return false;
	return program->claim || (probes->options.scope && is_tracing(program)) ||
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

int prepare_probes(struct load *load)
{
	struct object_probes *probes;

	if (resolve_sites(load))
		return load->diag->code;
	probes = probes_if_any(load->object);
	if (!probes)
		return 0;
	if (check_loadable(load, probes) || make_process_filter(load, probes))
		return load->diag->code;
	/*
	 * A caller that asked for samples will poll the ring buffer, even if no program writes to
	 * it.
	 */
	if (probes->options.samples && need_sample_maps(load, &(struct prologue_recipe){}))
		return load->diag->code;
	vector_for_each(program, &load->object->programs)
		if (needs_prologue(probes, program) &&
		    load_settle_program(load, program, prepare_program(load, probes, program)))
			return load->diag->code;
	return 0;
}

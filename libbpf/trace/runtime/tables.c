/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates the hidden maps of a query, whose layout is in codegen/query.h. It also implements the
 * public calls that read a query's call chains and its counts of hits that were left out.
 */
#include <bpf/bpf.h>
#include <sys/mman.h>

#include "base/options.h"
#include "trace/runtime/unwinder.h"

enum { CALLS_IN_PROGRESS = 16384 };

/* The size of the largest row that any site with this role writes. */
static uint32_t longest_row(const struct site_list *sites, enum site_role role)
{
	uint32_t size = sizeof(struct row);

	vector_for_each(site, sites)
		for (size_t i = 0; site->role == role && i < site->value_count; i++)
			size = MAX(size, site->values[i].slot + value_room(&site->values[i]));
	return size;
}

static bool site_enters_calls(const struct graft_site *site)
{
	return site->frame;
}

/*
 * A call that never returns leaves its row behind, so the map of calls is an LRU map. If a live
 * call's row is evicted, its return reports the saved values as unknown.
 */
static int need_call_tables(struct load *load, struct resolved_probe *probe,
			    struct prologue_recipe *recipe, size_t size)
{
	if (recipe->has_exchange &&
	    need_hidden_map(load, &probe->seats, &recipe->seats, "graft.seats",
			    array_of(BPF_MAP_TYPE_ARRAY, 1, SEATS_SIZE)))
		return load->diag->code;
	return need_hidden_map(load, &probe->calls, &recipe->calls, "graft.calls",
			       hash_of(BPF_MAP_TYPE_LRU_HASH, MAX(size, CALLS_IN_PROGRESS),
				       sizeof(struct call_key), recipe->call_size));
}

static int need_pair_tables(struct load *load, struct resolved_probe *probe,
			    struct prologue_recipe *recipe, size_t size)
{
	recipe->call_size = longest_row(&probe->sites, SITE_ENTERS_CALL);
	recipe->span_size = probe->shape.is_unfinished
				    ? probe->shape.row_size
				    : longest_row(&probe->sites, SITE_KEEPS_SPANS);
	if (any_site(&probe->sites, site_enters_calls) &&
	    need_call_tables(load, probe, recipe, size))
		return load->diag->code;
	if (!probe->specification.is_span)
		return 0;
	return need_hidden_map(
		load, &probe->spans, &recipe->spans, "graft.spans",
		hash_of(BPF_MAP_TYPE_HASH, 4 * size, sizeof(struct span_key), recipe->span_size));
}

/*
 * The entries that the totals need. Without keys, that is one, and one for each histogram bucket.
 */
static size_t totals_needed(const struct query_shape *shape, size_t size)
{
	enum { POWERS = 2 * 65 };
	size_t count = 1;

	for (size_t i = 0; i < shape->aggregate_count; i++)
		if (shape->aggregates[i].kind == GRAFT_AGGREGATE_HIST)
			count += shape->aggregates[i].step
					 ? linear_bucket_count(&shape->aggregates[i]) + 2
					 : POWERS;
	return shape->key_count ? size : count;
}

int add_query_tables(struct load *load, struct resolved_probe *probe,
		     struct prologue_recipe *recipe)
{
	size_t size = table_size_of(load->object);
	struct map_definition state = array_of(BPF_MAP_TYPE_ARRAY, 1, sizeof(struct query_state));
	const struct query_shape *shape = &probe->shape;

	state.map_flags = BPF_F_MMAPABLE;
	if (need_hidden_map(load, &probe->state, &recipe->state, "graft.query", state) ||
	    need_pair_tables(load, probe, recipe, size))
		return load->diag->code;
	for (int is_user = 0; is_user < (recipe->rules.exists ? 1 : 2); is_user++)
		if (sites_use(&probe->sites) & (is_user ? USES_USER_CHAIN : USES_KERNEL_CHAIN) &&
		    need_hidden_map(
			    load, &probe->chains[is_user], &recipe->chains[is_user], "graft.chains",
			    hash_of(BPF_MAP_TYPE_HASH, MAX(size / 4, 1), sizeof(uint64_t),
				    sizeof(struct stored_chain) +
					    (is_user ? USER_CHAIN_SIZE : KERNEL_CHAIN_SIZE))))
			return load->diag->code;
	if (!shape->aggregate_count || shape->is_unfinished)
		return 0;
	return need_hidden_map(load, &probe->totals, &recipe->totals, "graft.totals",
			       hash_of(BPF_MAP_TYPE_PERCPU_HASH,
				       totals_needed(shape, size) * (1 + recipe->has_generations),
				       shape->key_size, total_size(shape)));
}

struct query_state *query_state_map(const struct resolved_probe *probe, struct diag *diag)
{
	void *state = mmap(NULL, sizeof(struct query_state), PROT_READ | PROT_WRITE, MAP_SHARED,
			   probe->state->fd, 0);

	if (state != MAP_FAILED)
		return state;
	diag_system(diag, -errno, "cannot reach the state of a query");
	return NULL;
}

void query_state_unmap(struct query_state **state)
{
	if (*state)
		munmap(*state, sizeof(**state));
}

int graft_program__left_out(const struct bpf_program *prog, struct graft_left_out *left_out)
{
	const struct resolved_probe *probe = probe_if_any(prog);
	struct query_state state = {};
	uint32_t key = 0;
	int err = 0;
	DIAG(diag);

	if (!options_have(left_out, sites))
		return report_failure(
			-EINVAL, "cannot tell what was left out: declare it with LIBBPF_OPTS()");
	if (probe && probe->state && probe->state->fd >= 0)
		err = bpf_map_lookup_elem(probe->state->fd, &key, &state);
	if (err)
		return diag_result(&diag, diag_system(&diag, err, "cannot tell what was left out"));
	*left_out = (struct graft_left_out){
		left_out->sz, state.unfetched, state.keys + (probe ? probe->unkept : 0),
		state.spans,  state.stacks,    probe ? sites_missed(&probe->sites) : 0
	};
	return 0;
}

static int read_kernels_chain(const struct bpf_program *program, bool is_user, uint64_t number,
			      struct graft_stack *stack, struct diag *diag)
{
	uint64_t words[1 + CHAIN_DEPTH];
	int err = bpf_map_lookup_elem(probe_if_any(program)->chains[is_user]->fd, &number, words);
	struct stored_chain chain;

	if (err)
		return diag_system(diag, err, "cannot read a call chain");
	memcpy(&chain, words, sizeof(chain));
	chain.size = MIN(chain.size, is_user ? USER_CHAIN_SIZE : KERNEL_CHAIN_SIZE);
	memcpy(is_user ? (void *)stack->user : stack->kernel, words + 1, chain.size);
	stack->cnt = chain.size / (is_user ? sizeof(*stack->user) : sizeof(*stack->kernel));
	stack->pid = (pid_t)chain.process;
	stack->cut = stack->cnt >= (is_user ? 1 : probes_if_any(program->object)->chain_depth);
	return 0;
}

int graft_program__stack(const struct bpf_program *prog, const struct graft_value *value,
			 __u64 number, struct graft_stack *stack)
{
	const struct resolved_probe *probe = probe_if_any(prog);
	bool is_user = value->format == GRAFT_FORMAT_USER_STACK;
	struct unwinder *unwinder = probe && is_user ? probes_if_any(prog->object)->unwinder : NULL;
	DIAG(diag);

	if (!options_have(stack, user) || !probe || !(unwinder || probe->chains[is_user]) ||
	    (!is_user && value->format != GRAFT_FORMAT_KERNEL_STACK))
		return report_failure(
			-EINVAL,
			"cannot read a call chain: that takes a value that is one, and LIBBPF_OPTS()");
	return diag_result(&diag,
			   unwinder ? unwinder_read_chain(unwinder, number, stack, &diag)
				    : read_kernels_chain(prog, is_user, number, stack, &diag));
}

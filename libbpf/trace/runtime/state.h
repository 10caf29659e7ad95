/* SPDX-License-Identifier: BSD-2-Clause */
/* What an object and its programs keep about probe specifications, from open until close. */
#pragma once

#include "load/load.h"
#include "trace/codegen/prologue.h"
#include "trace/kinds/query.h"
#include "trace/runtime/tally.h"

/* Of one program. Hidden maps are NULL until it is prepared, and where it has no need of them. */
struct resolved_probe {
	const char *text; /* that `specification` was parsed from; NULL for a plain program */
	struct specification specification;
	const struct probe_kind *kind; /* the leading one */
	struct site_list sites; /* empty until it is resolved */
	/* The program has a variant for each group of the plan, and then one for each shortcut. */
	struct plan plan;
	VECTOR(struct shortcut) shortcuts;
	struct query_shape shape;
	const char *caveat;
	enum handler_arguments arguments;
	pid_t attach_pid; /* to which the kernel keeps its uprobes, or -1 */
	bool is_filtered; /* by process, in its prologue */
	bool tallies_misses, is_preemptible;
	bool was_attached;
	struct bpf_map *frames, *counts, *addresses, *entries, *marks, *facts;
	struct bpf_map *state, *totals, *seats, *calls, *spans, *chains[2];
	/*
	 * For each generation, the totals of the hits that it has handed over; and those left out.
	 */
	struct tally handed[2];
	uint64_t unkept;
};

/* EXTENSION_PLUGIN */
struct object_probes {
	struct graft_probe_opts options;
	bool is_ready_made; /* its handlers are the library's */
	bool is_resolved;
	struct arena arena;
	VECTOR(struct resolved_probe *) programs;

	struct process_filter filter;
	uint32_t chain_depth; /* the most frames that a sample gets */
	struct bpf_map *samples, *writers, *tallies, *followed, *held;
	struct unwinder *unwinder; /* or NULL */
	int fork_hook, exec_hook; /* what keeps each attached, or -1 */
};

static inline struct object_probes *probes_if_any(const struct bpf_object *object)
{
	return object->extensions[EXTENSION_PLUGIN].state;
}

/* NULL before the first probe_of(). */
static inline struct resolved_probe *probe_if_any(const struct bpf_program *program)
{
	return program->plugin_state;
}

static inline uint32_t program_index(const struct bpf_program *program)
{
	return program - program->object->programs.items;
}

/* Made on first need, when the specification is parsed. NULL after a failure. */
struct resolved_probe *probe_of(struct bpf_program *program, struct diag *diag);

/* A section is parsed on first need. NULL if it has none, or mistakes, which are for loading to
 * tell. */
const struct specification *specification_of(const struct bpf_program *program);

int probes_set_options(struct bpf_object *object, const struct graft_probe_opts *given,
		       struct diag *diag);
int program_set_specification(struct bpf_program *program, const char *text, struct diag *diag);

/* Finds the sites of the enabled programs that have none yet. */
int resolve_sites(struct load *load);

/* The stage that gives each enabled program that needs them its variants and hidden maps. */
int prepare_probes(struct load *load);

/* The stage that starts to track the children of followed processes, if the scope has such. */
int follow_forks(struct load *load);

/* Stores the number of sites from which a specification gets no shortcuts. */
int find_shortcut_limit(struct load *load, const struct resolved_probe *probe, size_t *limit);

/* Fills `probe->shortcuts`. */
int find_shortcuts(struct load *load, struct resolved_probe *probe);

/* Sets `probes->filter` from the options, for the process that is loading. */
int make_process_filter(struct load *load, struct object_probes *probes);

/* Fails for a process whose ID generated code has no way to recognise. */
int check_process(const struct object_probes *probes, pid_t pid, struct diag *diag);

/* Describes the PID namespace of the process that is loading. The result lies in `arena`. */
int pid_namespace_describe(struct load *load, struct arena *arena, struct pid_namespace *namespace);

/* Stores the offset of a member of one of the kernel's structs. Returns 1, 0 or a shortage. */
int kernel_member_offset(struct load *load, const char *type, const char *member, uint32_t *offset);

/* Has the kernel compute an expression, in this thread. Returns that, 0 if it cannot, or a
 * shortage. */
int kernel_evaluate(struct load *load, const struct expression *expression);

/* Loads generated code as a program of its own. Returns its descriptor. */
int load_generated(const struct bpf_object *object, enum bpf_prog_type type, const char *name,
		   const struct function *code, struct diag *diag);

/* Makes `*map` unless it is there, and tells generated code of it. */
int need_hidden_map(struct load *load, struct bpf_map **map, struct hidden_map *handle,
		    const char *name, struct map_definition definition);

static inline struct map_definition array_of(uint32_t type, size_t count, size_t size)
{
	return (struct map_definition){
		.type = type, .key_size = sizeof(uint32_t), .value_size = size, .max_entries = count
	};
}

static inline struct map_definition hash_of(uint32_t type, size_t count, size_t key, size_t value)
{
	return (struct map_definition){
		.type = type, .key_size = key, .value_size = value, .max_entries = count
	};
}

/* Gives a recipe that says all else the maps that it needs for a program's plan. */
int add_probe_maps(struct load *load, struct resolved_probe *probe, struct prologue_recipe *recipe,
		   bool counts, bool samples);
int need_writers(struct load *load, struct prologue_recipe *recipe);
int need_sample_maps(struct load *load, struct prologue_recipe *recipe);

/* How many keys a query's totals can have. */
static inline size_t table_size_of(const struct bpf_object *object)
{
	return probes_if_any(object)->options.table_size ?: 16384;
}

int add_query_tables(struct load *load, struct resolved_probe *probe,
		     struct prologue_recipe *recipe);

/* The state of a loaded query, as memory that it shares. NULL after a failure. */
struct query_state *query_state_map(const struct resolved_probe *probe, struct diag *diag);
void query_state_unmap(struct query_state **state);

/* Fails if a handler's BTF shows that it takes its first value where the error bits arrive. */
int check_handler_parameters(struct load *load, const struct bpf_program *program);

/* Whether this process may make probe events in tracefs. Returns 1, 0 or a shortage. */
int can_use_tracefs(bool user, struct diag *diag);

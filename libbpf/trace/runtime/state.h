/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What an object and its programs keep about tracing, from open until close, and the functions that
 * the files of this folder share. A "shortage" is the negative errno for a lack of memory or
 * descriptors (see is_shortage()).
 */
#pragma once

#include "kernel/version.h"
#include "load/load.h"
#include "trace/codegen/prologue.h"
#include "trace/kinds/query.h"
#include "trace/runtime/tally.h"

/*
 * arm64 has had BPF's compare-and-exchange only since this release. Before it, uprobe programs are
 * not preemptible, so frames need no claiming.
 */
#define HAS_EXCHANGE LINUX(5, 18)

/* The state of one program. Its hidden maps are NULL before it is prepared, or if it needs none. */
struct resolved_probe {
	const char *text; /* the source of `specification`; NULL for a plain program */
	struct specification specification;
	const struct probe_kind *kind; /* see leading_kind_of() */
	struct site_list sites; /* empty until it is resolved */
	/* The program has a variant for each group of the plan, and then one for each shortcut. */
	struct plan plan;
	VECTOR(struct shortcut) shortcuts;
	struct query_shape shape;
	const char *caveat;
	enum handler_arguments arguments;
	pid_t attach_pid; /* the process to which the kernel binds its uprobes, or -1 */
	bool is_filtered; /* its prologue filters by process */
	bool tallies_misses, is_preemptible;
	bool was_attached;
	struct bpf_map *frames, *counts, *addresses, *entries, *marks, *facts;
	struct bpf_map *state, *totals, *seats, *calls, *spans, *chains[2];
	/*
	 * For each generation, the totals of the hits that the program has handed to the library
	 * because their user chains were new. `unkept` counts such hits for which there was no
	 * room.
	 */
	struct tally handed[2];
	uint64_t unkept;
};

/* The state of one object, which it keeps as its EXTENSION_PLUGIN. */
struct object_probes {
	struct graft_probe_opts options;
	bool is_ready_made; /* it was made by graft_object__open_specs() */
	bool is_resolved;
	struct arena arena;
	VECTOR(struct resolved_probe *) programs;

	struct process_filter filter;
	uint32_t chain_depth; /* the most frames that a kernel chain gets */
	struct bpf_map *samples, *writers, *tallies, *followed, *held;
	struct unwinder *unwinder; /* or NULL */
	bool cannot_unwind;
	int fork_hook, exec_hook; /* the descriptor that keeps each attached, or -1 */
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

/* Returns the program's state. The first call parses its specification. NULL after a failure. */
struct resolved_probe *probe_of(struct bpf_program *program, struct diag *diag);

/*
 * Returns the parsed specification, or NULL if the program has none or it has a syntax error. The
 * error is not reported here, but when the object is loaded.
 */
const struct specification *specification_of(const struct bpf_program *program);

int probes_set_options(struct bpf_object *object, const struct graft_probe_opts *given,
		       struct diag *diag);
int program_set_specification(struct bpf_program *program, const char *text, struct diag *diag);

/* Finds the sites of the enabled programs that have none yet. */
int resolve_sites(struct load *load);

/* The load stage that gives enabled programs their variants, prologues and hidden maps. */
int prepare_probes(struct load *load);

/* The load stage that attaches the fork hook, if the scope is GRAFT_SCOPE_FOLLOWED. */
int follow_forks(struct load *load);

/*
 * Stores the number of sites at which a specification has too many for shortcuts; 0 if it can have
 * none.
 */
int find_shortcut_limit(struct load *load, const struct resolved_probe *probe, size_t *limit);

/* Whether shortcuts could make the specification's totals wrong on this version of Linux. */
bool shortcut_may_lose_update(const struct specification *specification, uint32_t version);

/* Fills `probe->shortcuts`. */
int find_shortcuts(struct load *load, struct resolved_probe *probe);

/* Sets `probes->filter` from the options, for the process that is loading. */
int make_process_filter(struct load *load, struct object_probes *probes);

/* Fails if the process does not exist, or if generated code could not recognise its PID. */
int check_process(const struct object_probes *probes, pid_t pid, struct diag *diag);

/* Describes the PID namespace of the process that is loading. The result lies in `arena`. */
int pid_namespace_describe(struct load *load, struct arena *arena, struct pid_namespace *namespace);

/* A member of one of the kernel's structs. */
struct kernel_member {
	const char *type, *name;
};

/* Stores each member's offset in bytes. Returns 1, 0 if BTF lacks any of them, or a shortage. */
int kernel_member_offsets(struct load *load, const struct kernel_member *members, size_t count,
			  uint32_t *offsets);

/*
 * Computes an expression in the kernel, by test-running a program in this thread. Returns the
 * value, 0 if that cannot be done, or a shortage.
 */
int kernel_evaluate(struct load *load, const struct expression *expression);

/* Loads generated code as a program of its own. Returns its descriptor. */
int load_generated(const struct bpf_object *object, enum bpf_prog_type type, const char *name,
		   const struct function *code, struct diag *diag);

/* Adds a hidden map to the object unless `*map` is set already, and points `*handle` at it. */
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

/* A ring buffer of at least `size` bytes. */
struct map_definition ring_of(size_t size);

/*
 * The default size of a ring buffer. The more CPUs write to it, and the longer their records are,
 * the sooner a reader falls behind. A small machine is counted as having `fewest_cpus`.
 */
size_t ring_size_for_cpus(int fewest_cpus, bool holds_stacks);

/* Adds the hidden maps that a program needs, once its plan and recipe are otherwise ready. */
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

/* Maps a loaded query's state into this process. Returns NULL after a failure. */
struct query_state *query_state_map(const struct resolved_probe *probe, struct diag *diag);
void query_state_unmap(struct query_state **state);

/* Fails if a handler's BTF shows that it takes its first value where the error bits arrive. */
int check_handler_parameters(struct load *load, const struct bpf_program *program);

/* Whether this process may make probe events in tracefs. Returns 1, 0 or a shortage. */
int can_use_tracefs(bool user, struct diag *diag);

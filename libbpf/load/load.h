/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The stages that take an object into the kernel, and what they hand on. Each reads what earlier
 * ones made, and returns 0 or a failure that it has recorded. load.c lists them in order.
 */
#pragma once

#include "load/backend.h"
#include "object/object.h"

/* For programs of the library's own. The helpers that read memory ask for one that fits the GPL. */
#define OWN_LICENSE "Dual BSD/GPL"

/* What a ksym or a kfunc turned out to be. A weak one that is missing stays zeroed. */
struct extern_value {
	bool found;
	uint64_t address; /* of one without a type */
	uint32_t btf_id;
	int btf_fd; /* its module's, or 0 */
	int16_t fd_index; /* a kfunc's module in `module_fds`, or 0 */
};

/*
 * Lets a load go on past failures, to find them all. Each is told of one that the load's diagnostic
 * holds, and returns 0 or a failure of its own.
 */
struct inspector {
	int (*program_failed)(struct load *load, const struct bpf_program *program);
	int (*map_failed)(struct load *load, const struct bpf_map *map);
	int (*extern_failed)(struct load *load, const struct extern_description *item);
	/* `log` holds the verifier's statistics. */
	int (*program_loaded)(struct load *load, const struct bpf_program *program,
			      const char *log);
};

/* It lasts from the first stage, or an earlier load_of(), until loading ends. */
struct load {
	struct bpf_object *object;
	const struct description *description;
	struct backend *backend;
	const struct inspector *inspector; /* or NULL */
	struct diag *diag; /* of the public call in progress */
	struct arena arena;

	struct extern_value *externs; /* by the description's index */
	VECTOR(int) module_fds; /* the programs' fd_array: empty, or unused at 0 */
	struct bpf_insn **patched; /* by function: see load_patch_function() */

	VECTOR(struct bpf_program *) linked; /* by the latest link_programs() */
	size_t maps_established; /* how many create_maps() has dealt with */
	bool btf_loaded;
	const struct bpf_program *only; /* the program that load_link_one() is about, or NULL */

	/* Private to one stage each. What they point to is in `arena`. */
	bool subprograms_relocated;
	struct operation *operations; /* of struct_ops maps */
	struct function_tags *tags;
	uint32_t *placed_at;

	struct kernel_backend kernel;
};

/* The object's load, made on first need, with `diag` as its diagnostic. NULL if memory ran out. */
struct load *load_of(struct bpf_object *object, struct diag *diag);

/* Before prepare: replaces the kernel by a backend that lasts until loading ends, or close. */
int load_use_backend(struct bpf_object *object, struct backend *backend, struct diag *diag);

/* bpf_object__prepare() and bpf_object__load() without the report. */
int object_prepare(struct bpf_object *object, struct diag *diag);
int object_load(struct bpf_object *object, struct diag *diag);

/* Leaves nothing in the kernel that was not there before. The object can then only be closed. */
void object_abandon(struct bpf_object *object);

/* Returns 1, 0 or a recorded failure. */
static inline int load_has(struct load *load, enum kernel_feature feature)
{
	return load->backend->operations->has_feature(load->backend, feature, load->diag);
}

/* Whether the stages that relocate and link are yet to take this program in hand. */
bool load_awaits_linking(const struct load *load, const struct bpf_program *program);

/* Links a program of a prepared object, enabled or not. A failure leaves the object usable. */
int load_link_one(struct load *load, struct bpf_program *program);

/* A function's instructions as they will be linked. */
const struct bpf_insn *load_code_of(const struct load *load, uint32_t function, uint32_t *count);

/*
 * A copy of a function's instructions for a stage to change, which linking then uses. It is made
 * once, and a program's is of its body. NULL if memory ran out.
 */
struct bpf_insn *load_patch_function(struct load *load, uint32_t function, uint32_t *count);

/*
 * Ends a program's step that gave `err`. A failure gets "prog 'NAME': " in front; if the program is
 * optional, it becomes a notice and the program is switched off. Returns 0, or the failure.
 */
int load_settle_program(struct load *load, struct bpf_program *program, int err);

/* Each names what has just failed. They return the failure, or 0 if an inspector takes it. */
int load_settle_map(struct load *load, struct bpf_map *map);
int load_settle_extern(struct load *load, const struct extern_description *item);

/*
 * Prepare.
 */

/* Switches off, or makes unmappable, the maps that this kernel cannot have as they are. */
int adapt_maps(struct load *load);

/* Announces to the kernel's BTF the names that each stage will ask for, so that one pass serves. */
int expect_externs(struct load *load);
int expect_struct_ops(struct load *load);
int expect_co_re(struct load *load);
int expect_targets(struct load *load);

/* Fills .kconfig and, unless the backend is deferred, `externs` and `module_fds`. */
int resolve_externs(struct load *load);

/* The same without .kconfig, for a load that takes up a loaded object again. */
int resolve_kernel_externs(struct load *load);

/* Settles which struct_ops programs load and for what, and each map's size and `struct_ops`. */
int match_struct_ops(struct load *load);

/*
 * Patches subprograms, and enabled programs that are not linked yet. Load calls it again for any
 * that were enabled after prepare. It does nothing for a deferred backend.
 */
int apply_co_re(struct load *load);

/* Lays out each enabled program that is not linked yet, and lists it in `linked`. */
int link_programs(struct load *load);

/* Completes their references, all but the maps' descriptors. */
int complete_references(struct load *load);

/* Does so again for kfuncs and typed ksyms, whose modules have new descriptors in this load. */
void renew_extern_references(const struct load *load, struct linked_code *code);

/* Where the kernel ignores the arg:ctx tag, gives such arguments the context's type instead. */
int retype_contexts(struct load *load);

/* The same once BTF is loaded, which it then is again if it has gained types. */
int retype_late_contexts(struct load *load);

int load_btf(struct load *load);

/* Creates, fills and pins the maps that have not been yet. */
int create_maps(struct load *load);

/* A stage of its own, as an inner map may be declared after the outer one. */
int fill_maps_of_maps(struct load *load);

/* Puts descriptors into the linked code. */
int bind_programs(struct load *load);

/*
 * Load.
 */

/* Called for each program just before it is loaded: completes its `target`, if it needs one. */
int resolve_target(struct load *load, struct bpf_program *program);

/* What a variant is loaded with, but for the log. Resolves the target if need be. */
int default_load_options(struct load *load, struct bpf_program *program, struct variant *variant,
			 struct bpf_prog_load_opts *options);

/* Lets the handler that the caller has registered for the section change those. */
int run_prepare_handler(struct load *load, struct bpf_program *program,
			struct bpf_prog_load_opts *options);

int load_programs(struct load *load);

/*
 * What the loader calls where the kernel lacks this helper, or the helper itself. Before Linux 5.5
 * one helper reads both the kernel's memory and a process's.
 */
int32_t older_helper(int32_t helper);
int fill_program_arrays(struct load *load);

/* Writes the programs' descriptors into each `struct_ops.bytes`. */
int fill_struct_ops(struct load *load);

/*
 * After a rejection, for a CO-RE record that was poisoned: the text that follows "failed to resolve
 * CO-RE relocation " in the log, and the cause and fix, appended to the diagnostic.
 */
void co_re_describe(struct load *load, const struct co_re_record *record, char *text, size_t size);
void co_re_explain(struct load *load, const struct co_re_record *record, struct diag *diag);

/* What the record is about, such as "task_struct.pid". Returns whether that is a field. */
bool co_re_name(struct load *load, const struct co_re_record *record, char *text, size_t size);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The stages that take an object into the kernel, and `struct load`, in which they leave their
 * results for later stages. Each stage returns 0, or a negative errno that it has recorded in the
 * load's diagnostic. load.c lists them in order.
 */
#pragma once

#include "load/backend.h"
#include "object/object.h"

/* The license of generated programs. The helpers that read memory need a GPL-compatible one. */
#define OWN_LICENSE "Dual BSD/GPL"

/* What a ksym or a kfunc was resolved to. For a weak one that is missing, this stays zeroed. */
struct extern_value {
	bool found;
	uint64_t address; /* only for an untyped ksym */
	uint32_t btf_id;
	int btf_fd; /* the BTF of its module, or 0 for vmlinux */
	int16_t fd_index; /* the index of a kfunc's module in `module_fds`, or 0 */
};

/*
 * Callbacks that let a load continue after failures, so that `graft check` can find them all. When
 * a *_failed() callback runs, the failure is in the load's diagnostic. Each returns 0 to continue,
 * or a failure of its own.
 */
struct inspector {
	int (*program_failed)(struct load *load, const struct bpf_program *program);
	int (*map_failed)(struct load *load, const struct bpf_map *map);
	int (*extern_failed)(struct load *load, const struct extern_description *item);
	/* `log` holds the verifier's statistics. */
	int (*program_loaded)(struct load *load, const struct bpf_program *program,
			      const char *log);
};

/* The state of an object's load. It lives from the first load_of() until loading ends. */
struct load {
	struct bpf_object *object;
	const struct description *description;
	struct backend *backend;
	const struct inspector *inspector; /* or NULL */
	struct diag *diag; /* of the public call in progress */
	struct arena arena;

	struct extern_value *externs; /* parallel to the description's `externs` */
	VECTOR(int) module_fds; /* the programs' fd_array; entry 0 is unused */
	struct bpf_insn **patched; /* indexed by function; see load_patch_function() */

	VECTOR(struct bpf_program *) linked; /* what the latest link_programs() has linked */
	size_t maps_established; /* how many create_maps() has dealt with */
	bool btf_loaded;
	const struct bpf_program *only; /* set while load_link_one() links this program */

	/* Each of these is private to one stage. What they point to is allocated from `arena`. */
	bool subprograms_relocated;
	struct operation *operations; /* of struct_ops maps */
	struct function_tags *tags;
	uint32_t *placed_at;

	struct kernel_backend kernel;
};

/*
 * Returns the object's load, which is created on first use, and makes `diag` its diagnostic.
 * Returns NULL if memory ran out.
 */
struct load *load_of(struct bpf_object *object, struct diag *diag);

/*
 * Makes the load use `backend` instead of the kernel. Call it before prepare. The backend must live
 * until loading ends or the object is closed.
 */
int load_use_backend(struct bpf_object *object, struct backend *backend, struct diag *diag);

/* Like bpf_object__prepare() and bpf_object__load(), but a failure is not logged. */
int object_prepare(struct bpf_object *object, struct diag *diag);
int object_load(struct bpf_object *object, struct diag *diag);

/*
 * Undoes a load: closes its programs and maps, and removes the pins that it made. The object can
 * then only be closed.
 */
void object_abandon(struct bpf_object *object);

/* Returns 1 if the kernel has the feature, 0 if not, or a recorded failure. */
static inline int load_has(struct load *load, enum kernel_feature feature)
{
	return load->backend->operations->has_feature(load->backend, feature, load->diag);
}

/* Whether the current pass should relocate and link this program. */
bool load_awaits_linking(const struct load *load, const struct bpf_program *program);

/* Links a program of a prepared object, enabled or not. A failure leaves the object usable. */
int load_link_one(struct load *load, struct bpf_program *program);

/* Returns a function's instructions as they will be linked, with any patches. */
const struct bpf_insn *load_code_of(const struct load *load, uint32_t function, uint32_t *count);

/*
 * Returns a copy of a function's instructions that a stage may change, and that linking then uses.
 * Later calls return the same copy. For a program, it is a copy of `body`, which the caller may
 * have replaced. Returns NULL if memory ran out.
 */
struct bpf_insn *load_patch_function(struct load *load, uint32_t function, uint32_t *count);

/*
 * Decides what the result `err` of a step for one program means for the load. A failure gets the
 * prefix "prog 'NAME': ". If the program is optional or the load has an inspector, the program is
 * switched off and the load continues. Returns 0 to continue, or the failure.
 */
int load_settle_program(struct load *load, struct bpf_program *program, int err);

/*
 * These add the name of the map or the extern to the failure that was just recorded. They return
 * that failure, or 0 if an inspector lets the load continue.
 */
int load_settle_map(struct load *load, struct bpf_map *map);
int load_settle_extern(struct load *load, const struct extern_description *item);

/*
 * The stages of bpf_object__prepare().
 */

/*
 * Adapts data maps and arenas to this kernel. A data map that it cannot create is switched off, and
 * one that it cannot mmap loses BPF_F_MMAPABLE.
 */
int adapt_maps(struct load *load);

/*
 * These announce the names that later stages will look up in the kernel's BTF, so that one pass
 * over it finds them all.
 */
int expect_externs(struct load *load);
int expect_struct_ops(struct load *load);
int expect_co_re(struct load *load);
int expect_targets(struct load *load);

/* Fills .kconfig and, unless the backend is deferred, `externs` and `module_fds`. */
int resolve_externs(struct load *load);

/* Resolves only ksyms and kfuncs. bpf_program__clone() needs that after the object is loaded. */
int resolve_kernel_externs(struct load *load);

/*
 * Matches each struct_ops map with the kernel's struct. That sets the map's value size and
 * `struct_ops`, and decides which programs are loaded and for which member.
 */
int match_struct_ops(struct load *load);

/*
 * Applies CO-RE relocations to the subprograms, and to enabled programs that are not linked yet. It
 * runs again for programs that were enabled after prepare. It does nothing for a deferred backend.
 */
int apply_co_re(struct load *load);

/* Lays out each enabled program that is not linked yet, and lists it in `linked`. */
int link_programs(struct load *load);

/* Patches the references in the `linked` programs, except for the descriptors of maps. */
int complete_references(struct load *load);

/* Patches kfuncs and typed ksyms again, after their modules' BTF has got new descriptors. */
void renew_extern_references(const struct load *load, struct linked_code *code);

/* Where the kernel ignores the arg:ctx tag, gives such arguments the context's type instead. */
int retype_contexts(struct load *load);

/* Does the same after the BTF was loaded, and loads the BTF again if that added types. */
int retype_late_contexts(struct load *load);

int load_btf(struct load *load);

/* Creates, fills and pins each map that an earlier call has not dealt with. */
int create_maps(struct load *load);

/* This is a separate stage, because an inner map may be declared after its outer map. */
int fill_maps_of_maps(struct load *load);

/* Writes the descriptors of maps into the linked code. */
int bind_programs(struct load *load);

/*
 * The stages of bpf_object__load(), and their helpers.
 */

/* Called for each program just before it is loaded: completes its `target`, if it needs one. */
int resolve_target(struct load *load, struct bpf_program *program);

/* Fills in the options for loading a variant, except for the log. Resolves its target first. */
int default_load_options(struct load *load, struct bpf_program *program, struct variant *variant,
			 struct bpf_prog_load_opts *options);

/* Lets the section's handler change those options, if the application has registered one. */
int run_prepare_handler(struct load *load, struct bpf_program *program,
			struct bpf_prog_load_opts *options);

int load_programs(struct load *load);

/*
 * Returns the helper to call instead of `helper` before Linux 5.5, where one helper reads both
 * kernel and user memory. Any other helper is returned unchanged.
 */
int32_t older_helper(int32_t helper);

/* Stores the loaded programs in the program arrays that are initialised with them. */
int fill_program_arrays(struct load *load);

/* Writes the programs' descriptors into each `struct_ops.bytes`. */
int fill_struct_ops(struct load *load);

/*
 * These explain a rejection that a poisoned CO-RE relocation caused. co_re_describe() writes the
 * text that follows "failed to resolve CO-RE relocation " in the log. co_re_explain() appends the
 * cause and a fix to the diagnostic.
 */
void co_re_describe(struct load *load, const struct co_re_record *record, char *text, size_t size);
void co_re_explain(struct load *load, const struct co_re_record *record, struct diag *diag);

/* Writes what the record refers to, such as "task_struct.pid". Returns true if it is a field. */
bool co_re_name(struct load *load, const struct co_re_record *record, char *text, size_t size);

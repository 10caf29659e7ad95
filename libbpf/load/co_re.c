/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The load stage that applies CO-RE relocations. It finds the candidates for each type in the
 * kernel's BTF, or in the file that `btf_custom_path` names, and has co_re/ compute and apply the
 * patch. The functions at the end explain a relocation that could not be resolved.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/log.h"
#include "base/text.h"
#include "btf/kinds.h"
#include "btf/open.h"
#include "co_re/compare.h"
#include "co_re/describe.h"
#include "kernel/explain_type.h"
#include "load/load.h"

/* The state of one pass over the object's relocations. */
struct relocator {
	struct load *load;
	struct diag *diag;
	struct kernel_types *types; /* the backend's, or `custom` */
	struct kernel_types custom;
	struct btf *custom_btf;
	struct arena arena;
	/* Indexed by the object's type ID. An entry's `items` is NULL until it is looked up. */
	struct co_re_candidates *candidates;
};

static int relocator_start(struct relocator *relocator, struct load *load, struct diag *diag)
{
	const char *path = load->object->btf_custom_path;

	relocator->load = load;
	relocator->diag = diag;
	relocator->types = path ? &relocator->custom : &load->backend->types;
	relocator->candidates = arena_new(&relocator->arena, struct co_re_candidates,
					  btf_count(load->description->btf));
	if (!relocator->candidates)
		return diag_no_memory(diag);
	if (!path)
		return 0;
	if (btf_from_path(path, NULL, &relocator->custom_btf, diag))
		return diag_within(diag, "btf_custom_path");
	kernel_types_use(&relocator->custom, relocator->custom_btf);
	return 0;
}

static void relocator_finish(struct relocator *relocator)
{
	kernel_types_release(&relocator->custom);
	btf__free(relocator->custom_btf);
	arena_free(&relocator->arena);
}

/* Whether this pass relocates the function. All subprograms are done in the first pass. */
static bool is_due(const struct load *load, uint32_t function)
{
	const struct bpf_program *program = object_program_of(load->object, function);

	if (program)
		return load_awaits_linking(load, program);
	return !load->subprograms_relocated;
}

/* Tells `types` every name that the relocations will look up, so that one search finds all. */
static int announce(struct load *load, struct kernel_types *types)
{
	const struct btf *btf = load->description->btf;
	uint32_t previous = 0;

	vector_for_each(record, &load->description->co_re) {
		const struct btf_type *type = btf_type_at(btf, record->type_id);

		if (record->type_id == previous || !type || !co_re_needs_target(record->kind) ||
		    !is_due(load, record->function))
			continue;
		previous = record->type_id;
		if (kernel_types_expect_candidates(types, btf_name(btf, type->name_off),
						   co_re_equivalent_kinds(type)))
			return diag_no_memory(load->diag);
	}
	return 0;
}

/* Explains a relocation whose type ID is 0. */
static cold_path int explain_omitted_type(struct diag *diag)
{
	diag_because(
		diag,
		"the object's BTF lacks the type, as GCC leaves out one that occurs only inside functions");
	return diag_hint(diag, "define it, or a typedef of it, outside the function");
}

static cold_path int refuse_omitted_type(struct diag *diag)
{
	diag_fail(diag, -EINVAL, "cannot identify a type");
	return explain_omitted_type(diag);
}

/* For a light skeleton the kernel relocates, and it would take the ID 0 for an answer. */
static int check_deferred(struct load *load)
{
	vector_for_each(record, &load->description->co_re) {
		if (record->type_id || !is_due(load, record->function))
			continue;
		refuse_omitted_type(load->diag);
		return diag_within(load->diag, "function '%s'",
				   load->description->functions.items[record->function].name);
	}
	return 0;
}

int expect_co_re(struct load *load)
{
	if (load->backend->deferred)
		return check_deferred(load);
	return load->object->btf_custom_path ? 0 : announce(load, &load->backend->types);
}

static int find_candidates(struct relocator *relocator, uint32_t type_id)
{
	const struct btf *btf = relocator->load->description->btf;
	struct co_re_candidates *candidates = &relocator->candidates[type_id];
	const char *name = btf_name_of(btf, type_id);
	auto_vector struct kernel_type_list found = {};
	struct diag *diag = relocator->diag;
	int err;

	if (candidates->items)
		return 0;
	if (!type_id)
		return refuse_omitted_type(diag);
	if (!*name) {
		diag_fail(diag, -EINVAL, "its type is anonymous: the kernel's is found by name");
		return diag_hint(diag, "give it the kernel's tag or typedef");
	}
	err = kernel_types_candidates(relocator->types, name,
				      co_re_equivalent_kinds(btf_type_at(btf, type_id)), &found,
				      diag);
	if (err)
		return err;
	candidates->items = arena_new(&relocator->arena, struct co_re_candidate, found.count);
	if (!candidates->items)
		return diag_no_memory(diag);
	vector_for_each(type, &found)
		candidates->items[candidates->count++] =
			(struct co_re_candidate){ type->btf, type->id };
	return 0;
}

static int read_access(const struct load *load, const struct co_re_record *record,
		       struct co_re_access *access, struct diag *diag)
{
	struct bpf_core_relo relocation = {
		.type_id = record->type_id,
		.access_str_off = record->access,
		.kind = record->kind,
	};

	return co_re_access_read(access, load->description->btf, &relocation, diag);
}

/*
 * Any callback of the application's gets this line for each relocation, so it names only the ends
 * of the path, which takes no formatting here.
 */
static void log_patch(const struct load *load, const struct co_re_record *record,
		      const struct co_re_access *access, const struct co_re_patch *change)
{
	const char *last = access->step_count ? access->steps[access->step_count - 1].name : NULL;

	log_debug("function '%s': instruction %u: CO-RE <%s> of %s%s%s resolved to %" PRIu64
		  " (compiled as %" PRIu64 ")",
		  load->description->functions.items[record->function].name, record->insn,
		  access->kind->name, last ?: "", last ? " in " : "",
		  btf_name_of(load->description->btf, record->type_id), change->target.number,
		  change->own.number);
}

/* Patches the record's instruction. Returns an `enum co_re_outcome`, or a failure. */
static int patch(struct relocator *relocator, const struct co_re_record *record,
		 const struct co_re_access *access)
{
	struct diag *diag = relocator->diag;
	struct co_re_patch change;
	uint32_t count;
	struct bpf_insn *insns = load_patch_function(relocator->load, record->function, &count);
	int err = 0, outcome;

	if (!insns)
		return diag_no_memory(diag);
	if (record->insn >= count)
		return diag_fail(diag, -EINVAL, "its instruction, %u, is past the program's end",
				 record->insn);
	if (co_re_needs_target(record->kind))
		err = find_candidates(relocator, record->type_id);
	if (!err)
		err = co_re_resolve(access, &relocator->candidates[record->type_id], &change, diag);
	if (err)
		return err;
	outcome = co_re_apply(&change, &insns[record->insn], count - record->insn, diag);
	if (outcome == CO_RE_PATCHED && log_enabled(LIBBPF_DEBUG))
		log_patch(relocator->load, record, access, &change);
	return outcome;
}

static int relocate(struct relocator *relocator, const struct co_re_record *record)
{
	const struct description *description = relocator->load->description;
	struct co_re_access access;
	char text[CO_RE_TEXT_SIZE];
	int outcome;

	if (read_access(relocator->load, record, &access, relocator->diag))
		return diag_within(relocator->diag, "CO-RE relocation of instruction %u",
				   record->insn);
	outcome = patch(relocator, record, &access);
	if (outcome == CO_RE_PATCHED || (outcome == CO_RE_POISONED && !log_enabled(LIBBPF_DEBUG)))
		return 0;
	co_re_access_describe(&access, text, sizeof(text));
	if (outcome < 0)
		return diag_within(relocator->diag, "CO-RE relocation %s", text);
	log_debug("function '%s': instruction %u must be dead code, as nothing resolves %s",
		  description->functions.items[record->function].name, record->insn, text);
	return 0;
}

static int relocate_all(struct relocator *relocator)
{
	struct load *load = relocator->load;

	vector_for_each(record, &load->description->co_re) {
		struct bpf_program *program;
		int err = is_due(load, record->function) ? relocate(relocator, record) : 0;

		if (!err)
			continue;
		program = object_program_of(load->object, record->function);
		if (!program)
			return diag_within(
				load->diag, "function '%s'",
				load->description->functions.items[record->function].name);
		err = load_settle_program(load, program, err);
		if (err)
			return err;
	}
	return 0;
}

static bool any_due(const struct load *load)
{
	vector_for_each(record, &load->description->co_re)
		if (is_due(load, record->function))
			return true;
	return false;
}

int apply_co_re(struct load *load)
{
	scoped(relocator_finish) struct relocator relocator = {};
	int err;

	if (load->backend->deferred || !any_due(load))
		return 0;
	err = relocator_start(&relocator, load, load->diag);
	if (!err && relocator.custom_btf)
		err = announce(load, relocator.types);
	err = err ?: relocate_all(&relocator);
	load->subprograms_relocated = true;
	return err;
}

void co_re_describe(struct load *load, const struct co_re_record *record, char *text, size_t size)
{
	struct co_re_access access;
	DIAG(ignored);

	if (read_access(load, record, &access, &ignored))
		snprintf(text, size, "of type %u", record->type_id);
	else
		co_re_access_describe(&access, text, size);
}

static void explain_missing_type(const struct relocator *relocator, uint32_t type_id,
				 struct diag *diag)
{
	const struct btf *btf = relocator->load->description->btf;
	const struct btf_type *type = btf_type_at(btf, type_id);
	const char *flavoured = btf_name(btf, type->name_off);
	char name[SUGGESTION_SIZE];
	struct sought_type sought = { .prefix = "",
				      .name = name,
				      .kinds = co_re_equivalent_kinds(type) };

	text_copy_n(name, sizeof(name), flavoured, btf_essential_length(flavoured));
	diag_because(diag, "the kernel has no %s %s", btf_kind_name(btf_kind(type)), name);
	if (!kernel_type_explain(diag, relocator->types, &sought))
		diag_hint(diag, "if only some kernels have it, test bpf_core_type_exists() first");
}

bool co_re_name(struct load *load, const struct co_re_record *record, char *text, size_t size)
{
	const char *root = btf_name_of(load->description->btf, record->type_id);
	struct text_writer writer = { text, size };
	struct co_re_access access;
	DIAG(ignored);

	text_put(&writer, "%.*s", (int)btf_essential_length(root), root);
	if (read_access(load, record, &access, &ignored))
		return false;
	for (const struct co_re_step *step = access.steps; step < access.steps + access.step_count;
	     step++)
		if (step->name && *step->name)
			text_put(&writer, ".%s", step->name);
	return access.kind->subject == CO_RE_FIELD;
}

void co_re_explain(struct load *load, const struct co_re_record *record, struct diag *diag)
{
	scoped(relocator_finish) struct relocator relocator = {};
	struct co_re_access access;
	DIAG(ignored);

	if (!record->type_id) {
		explain_omitted_type(diag);
		return;
	}
	if (relocator_start(&relocator, load, &ignored) ||
	    read_access(load, record, &access, &ignored) ||
	    find_candidates(&relocator, record->type_id))
		return;
	if (relocator.candidates[record->type_id].count)
		co_re_access_explain(diag, &access, &relocator.candidates[record->type_id]);
	else
		explain_missing_type(&relocator, record->type_id, diag);
}

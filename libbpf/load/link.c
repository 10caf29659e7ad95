/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The load stage that builds each program's final code: its prologue, its body, and then its own
 * copy of each subprogram that it reaches, depth first. Code is only ever appended, so an offset is
 * final as soon as it is known. References to maps and externs are left for references.c.
 */
#include "load/load.h"

#include "insn/insn.h"
#include "load/output.h"
#include "load/tags.h"

/* About sixteen times the kernel's limit, so that it is the kernel that refuses a large program. */
enum { LINKED_INSN_LIMIT = 1 << 24 };

/* A function that has been appended to the code, and whose calls are still being followed. */
struct visit {
	const struct function *function;
	uint32_t start, count;
	uint32_t next_insn, next_reference;
};

struct layout {
	struct load *load;
	struct linked_code *code;
	VECTOR(struct visit) visits;
	bool has_records[RECORD_KINDS];
};

static void layout_release(struct layout *layout)
{
	vector_for_each(placement, &layout->code->placements)
		layout->load->placed_at[placement->function] = NO_INDEX;
	vector_free(&layout->visits);
}

/* Appends the first `count` of a function's records, and adds `shift` to their offsets. */
static int append_records(struct layout *layout, int kind, const struct function *function,
			  uint32_t count, uint32_t shift)
{
	size_t size = layout->load->description->record_sizes[kind];
	char *copy = vector_add(&layout->code->records[kind], 1, function->records[kind].items,
				count * size);

	if (!copy)
		return diag_no_memory(layout->load->diag);
	for (uint32_t i = 0; i < count; i++)
		*(uint32_t *)(copy + i * size) += shift;
	return 0;
}

/* The kernel wants a record of each kind at the first instruction of every function. */
static int place_records(struct layout *layout, int kind, const struct function *function,
			 uint32_t start)
{
	uint32_t count = function->records[kind].count;
	bool is_body = layout->code->placements.count == 1;

	if (is_body)
		layout->has_records[kind] = count > 0;
	if (!layout->has_records[kind])
		return 0;
	if (!count)
		return diag_fail(
			layout->load->diag, -ENOENT,
			"subprogram '%s' has no %s records: compile all of the object with -g",
			function->name, kind == LINE_RECORDS ? "line" : "function");
	/* The kernel sees the prologue and the body as one function, which starts at 0. */
	if (is_body && start && kind == FUNCTION_RECORDS)
		return append_records(layout, kind, function, 1, 0);
	if (is_body && start && append_records(layout, kind, function, 1, 0))
		return layout->load->diag->code;
	return append_records(layout, kind, function, count, start);
}

static int append_code(struct layout *layout, const struct function *function,
		       const struct bpf_insn *insns, uint32_t count)
{
	struct visit visit = { function, .start = layout->code->insns.count, .count = count };

	if (count > LINKED_INSN_LIMIT - visit.start)
		return diag_fail(layout->load->diag, -E2BIG,
				 "too large: it has over %d instructions", LINKED_INSN_LIMIT);
	if (vector_append(&layout->code->insns, insns, count) ||
	    vector_push(&layout->visits, visit))
		return diag_no_memory(layout->load->diag);
	return 0;
}

/* Appends a function to the code, unless it is there already. */
static int place(struct layout *layout, uint32_t index)
{
	struct load *load = layout->load;
	const struct function *function = &load->description->functions.items[index];
	uint32_t start = layout->code->insns.count, count;
	const struct bpf_insn *insns = load_code_of(load, index, &count);

	if (load->placed_at[index] != NO_INDEX)
		return 0;
	if (vector_push(&layout->code->placements, (struct placement){ index, start }))
		return diag_no_memory(load->diag);
	load->placed_at[index] = start;
	return append_code(layout, function, insns, count)
		       ?: place_records(layout, FUNCTION_RECORDS, function, start)
		       ?: place_records(layout, LINE_RECORDS, function, start)
		       ?: add_output_detours(load, layout->code, start);
}

/* Places the callee and points the call at it. `reference.insn` is an index in the linked code. */
static int link_call(struct layout *layout, const struct function *caller,
		     struct reference reference)
{
	struct load *load = layout->load;
	struct bpf_insn *insn;

	if (reference.target == NO_INDEX ||
	    load->description->functions.items[reference.target].is_program)
		return diag_fail(
			load->diag, -LIBBPF_ERRNO__RELOC,
			"function '%s' refers to code that is no subprogram: assembly needs "
			".type and .size for each function",
			caller->name);
	if (place(layout, reference.target))
		return load->diag->code;
	insn = &layout->code->insns.items[reference.insn];
	insn->imm = (int32_t)(load->placed_at[reference.target] - reference.insn - 1);
	if (reference.kind == REFERENCE_CALLBACK)
		insn->src_reg = BPF_PSEUDO_FUNC;
	return 0;
}

/*
 * Whether the instruction is of the kind that the reference expects. It may not be, if the caller
 * has replaced the code with bpf_program__set_insns().
 */
static bool fits(const struct reference *reference, const struct bpf_insn *insn, uint32_t left)
{
	if (reference->kind == REFERENCE_CALL || reference->kind == REFERENCE_EXTERN_CALL)
		return insn_is_call(insn);
	return insn_is_wide_load(insn) && left > 1;
}

/*
 * Finds the next reference in the function being visited. The compiler emits no relocation for a
 * call within one section, so those calls are recognised by their instruction.
 */
static bool next_reference(const struct layout *layout, struct visit *visit,
			   struct reference *found)
{
	const struct function *function = visit->function;
	const struct reference *references = function->references.items;

	while (visit->next_insn < visit->count) {
		uint32_t at = visit->next_insn++;
		const struct bpf_insn *insn = &layout->code->insns.items[visit->start + at];
		int64_t callee = (int64_t)at + insn->imm + 1;

		while (visit->next_reference < function->references.count &&
		       references[visit->next_reference].insn < at)
			visit->next_reference++;
		if (visit->next_reference < function->references.count &&
		    references[visit->next_reference].insn == at &&
		    fits(&references[visit->next_reference], insn, visit->count - at)) {
			*found = references[visit->next_reference];
		} else if (insn_is_subprogram_call(insn) &&
			   (callee < 0 || callee >= visit->count)) {
			*found = (struct reference){
				.kind = REFERENCE_CALL,
				.target = description_function_at(layout->load->description,
								  function->section,
								  function->start + callee),
			};
		} else {
			continue;
		}
		found->insn = visit->start + at;
		return true;
	}
	return false;
}

static int follow_references(struct layout *layout)
{
	while (layout->visits.count) {
		struct visit *visit = &layout->visits.items[layout->visits.count - 1];
		struct reference reference;

		if (!next_reference(layout, visit, &reference)) {
			layout->visits.count--;
		} else if (reference.kind == REFERENCE_CALL ||
			   reference.kind == REFERENCE_CALLBACK) {
			if (link_call(layout, visit->function, reference))
				return layout->load->diag->code;
		} else if (vector_push(&layout->code->references, reference)) {
			return diag_no_memory(layout->load->diag);
		}
	}
	return 0;
}

static int link_variant(struct load *load, const struct bpf_program *program,
			struct variant *variant)
{
	scoped(layout_release) struct layout layout = { .load = load, .code = &variant->code };
	const struct function *prologue = variant->prologue;
	uint32_t callback;

	if (prologue && append_code(&layout, prologue, prologue->insns, prologue->insn_count))
		return load->diag->code;
	if (place(&layout, program->function - load->description->functions.items) ||
	    follow_references(&layout) ||
	    find_exception_callback(load, program->function, &callback))
		return load->diag->code;
	return callback == NO_INDEX ? 0 : place(&layout, callback) ?: follow_references(&layout);
}

static int link_program(struct load *load, struct bpf_program *program)
{
	vector_for_each(variant, &program->variants)
		if (link_variant(load, program, variant))
			return load->diag->code;
	return vector_push(&load->linked, program) ? diag_no_memory(load->diag) : 0;
}

int link_programs(struct load *load)
{
	size_t functions = load->description->functions.count;

	load->linked.count = 0;
	load->placed_at = arena_new(&load->arena, uint32_t, functions);
	if (!load->placed_at)
		return diag_no_memory(load->diag);
	for (size_t i = 0; i < functions; i++)
		load->placed_at[i] = NO_INDEX;
	if (tags_collect(load))
		return load->diag->code;
	vector_for_each(program, &load->object->programs)
		if (load_awaits_linking(load, program) &&
		    load_settle_program(load, program, link_program(load, program)))
			return load->diag->code;
	return 0;
}

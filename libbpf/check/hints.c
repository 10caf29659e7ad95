/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Prepares the input of reach.c: a hint for each instruction that a CO-RE relocation, an extern or
 * a constant global has affected.
 */
#include "check/check.h"
#include "co_re/resolve.h"
#include "insn/insn.h"
#include "object/map_memory.h"

/*
 * Whether a relocation can be used to ask if the kernel has something, rather than only where that
 * is.
 */
static bool is_question(enum bpf_core_relo_kind kind)
{
	return kind == BPF_CORE_FIELD_EXISTS || kind == BPF_CORE_TYPE_EXISTS ||
	       kind == BPF_CORE_TYPE_MATCHES || kind == BPF_CORE_ENUMVAL_EXISTS ||
	       kind == BPF_CORE_TYPE_SIZE || kind == BPF_CORE_TYPE_ID_TARGET;
}

static void hint_relocations(struct hint *hints, const struct function *function, uint32_t start,
			     const struct listing *listing, enum reach_scope scope)
{
	vector_for_each(record, &function->co_re) {
		uint32_t at = start + record->insn;
		const struct bpf_insn *insn = listing_insn(listing, at),
				      *original = &function->insns[record->insn];

		if (at >= listing->count || record->insn >= function->insn_count)
			continue;
		if (!insn_is_helper_call(insn) || insn->imm != CO_RE_POISON) {
			hints[at].kind = scope == ON_ANY_KERNEL && is_question(record->kind)
						 ? HINT_UNSETTLED
						 : HINT_CONFIGURED;
			continue;
		}
		hints[at] = (struct hint){ .kind = HINT_POISONED, original->dst_reg };
		if (insn_is_wide_load(original) && at + 1 < listing->count)
			hints[at + 1] = hints[at];
	}
}

static struct hint hint_of_extern(const struct load *load, uint32_t index, enum reach_scope scope)
{
	const struct extern_description *item = &load->description->externs.items[index];

	if (item->weak && (item->kind == EXTERN_ADDRESS || scope == ON_ANY_KERNEL))
		return (struct hint){ .kind = HINT_UNSETTLED };
	if (item->weak && !load->externs[index].found)
		return (struct hint){ .kind = HINT_CONFIGURED };
	return (struct hint){ .kind = item->kind == EXTERN_ADDRESS ? HINT_UNSETTLED
								   : HINT_PRESENT };
}

static struct hint hint_of_data(const struct bpf_map *map)
{
	if (map_origin(map) == MAP_KCONFIG)
		return (struct hint){ .kind = HINT_UNSETTLED };
	if (!map_holds_globals(map) || !map_is_constant(map))
		return (struct hint){};
	return (struct hint){ .kind = HINT_CONSTANTS,
			      map->definition.value_size,
			      map_initial_bytes(map) };
}

int reach_of_program(struct reach *reach, const struct load *load,
		     const struct bpf_program *program, const struct listing *listing,
		     enum reach_scope scope)
{
	const struct linked_code *code = &program->variants.items[0].code;
	auto_free struct hint *hints = calloc(listing->count + 1, sizeof(*hints));

	if (!hints)
		return -ENOMEM;
	vector_for_each(placement, &code->placements)
		hint_relocations(hints, &load->description->functions.items[placement->function],
				 placement->start, listing, scope);
	vector_for_each(reference, &code->references) {
		if (reference->kind == REFERENCE_EXTERN)
			hints[reference->insn] = hint_of_extern(load, reference->target, scope);
		else if (reference->kind == REFERENCE_DATA)
			hints[reference->insn] =
				hint_of_data(object_map_at(load->object, reference->target));
	}
	return reach_find(reach, listing, hints);
}

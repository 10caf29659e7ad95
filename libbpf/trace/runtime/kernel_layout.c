/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asks the running kernel what generated code must know in order to read its structs: the offsets
 * of members, from BTF, and values that only a BPF program can see.
 */
#include <bpf/bpf.h>

#include "symbols/types.h"
#include "trace/runtime/state.h"

static int find_offset(struct load *load, const struct kernel_member *member, uint32_t *offset)
{
	struct suggestion unused = suggestion_for("");
	struct kernel_type found;
	struct type_part part;
	int result = kernel_types_find(&load->backend->types, "vmlinux", member->type,
				       BTF_KIND_STRUCT, &found, load->diag);

	if (result <= 0)
		return is_shortage(result) ? result : 0;
	if (!type_find_member(type_from_btf(found.btf, found.id), member->name, &part, &unused))
		return 0;
	*offset = part.bit_offset / 8;
	return 1;
}

int kernel_member_offsets(struct load *load, const struct kernel_member *members, size_t count,
			  uint32_t *offsets)
{
	int found = 1;

	/* Announcing every name first lets one pass over the BTF find them all. */
	for (size_t i = 0; i < count; i++)
		if (kernel_types_expect(&load->backend->types, members[i].type, BTF_KIND_STRUCT))
			return diag_no_memory(load->diag);
	for (size_t i = 0; found > 0 && i < count; i++)
		found = find_offset(load, &members[i], &offsets[i]);
	return found;
}

int kernel_evaluate(struct load *load, const struct expression *expression)
{
	LIBBPF_OPTS(bpf_test_run_opts, run);
	const struct function *code;
	auto_close int program = -1;

	if (expression == &expression_out_of_memory)
		return diag_no_memory(load->diag);
	if (evaluator_make(expression, &load->arena, &code, load->diag))
		return load->diag->code;
	program = load_generated(load->object, BPF_PROG_TYPE_RAW_TRACEPOINT, "graft_evaluate", code,
				 load->diag);
	if (program < 0)
		return is_shortage(program) ? program : 0;
	return bpf_prog_test_run_opts(program, &run) ? 0 : (int)run.retval;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Some arguments cannot be read at a function's first instruction: floating-point ones, and those
 * that no known convention places. Code that is not optimised stores all of them in its frame, so
 * there the probe can wait for the end of the prologue.
 */
#include "trace/resolve/values.h"

static bool lacks(const struct value_source *source, const struct node *origin)
{
	struct variable variable;
	DIAG(ignored);

	if (draft_values.locate(source, origin, &variable, &ignored) || !variable.is_parameter)
		return false;
	for (size_t i = 0; i < variable.piece_count; i++)
		if (!expression_is_known(variable.pieces[i].expression))
			return true;
	return false;
}

static int lacks_parameter(const struct type_part *parameter, void *source)
{
	return *parameter->name &&
	       lacks(source, &(struct node){ NODE_VARIABLE, .name = parameter->name });
}

/* Whether an expression needs an argument that is not to be had where the draft is. */
static bool lacks_any(struct value_source *source, const struct node *node)
{
	DIAG(ignored);

	if (!node)
		return false;
	if (node->kind == NODE_PARAMETERS)
		return draft_values.for_each_parameter(source, lacks_parameter, source, &ignored) >
		       0;
	if (node->kind == NODE_VARIABLE || node->kind == NODE_ARGUMENT)
		return lacks(source, node);
	if (node->kind == NODE_START)
		return lacks_any(source, node->value->operand);
	return lacks_any(source, node->operands[0]) || lacks_any(source, node->operands[1]) ||
	       lacks_any(source, node->operands[2]);
}

/* It is not, if the body starts with a loop, or if the prologue can jump past it. */
static bool is_passed_once(const instruction_list *code, uint64_t body)
{
	vector_for_each(step, code) {
		bool jumps = flow_is_direct_jump(step->flow);

		if (jumps ? (step->address < body
				     ? step->target > body
				     : step->target > code->items->address && step->target <= body)
			  : step->address < body && step->flow > FLOW_CALL)
			return false;
	}
	return instruction_at(code, body);
}

int draft_pass_prologue(struct search *search, struct draft *draft)
{
	const struct specification *specification = search->resolution->specification;
	struct value_source source = { &draft_values, search->resolver, .draft = draft };
	const struct binary *binary = &draft->image->binary;
	struct code_range range = { draft->symbol->address, draft->symbol->size };
	struct dwarf_site body = draft->dwarf;
	auto_vector instruction_list code = {};
	int found = 0;

	if (draft->image->kind != IMAGE_USER || draft->kind != GRAFT_SITE_FUNCTION ||
	    !draft_has_scope(draft) || specification->names_registers ||
	    !code_can_be_decoded(binary))
		return 0;
	for (size_t i = 0; !found && i < specification->value_count; i++)
		found = lacks_any(&source, specification->values[i].operand) ||
			lacks_any(&source, specification->values[i].length);
	found = found ? debug_pass_prologue(draft->image->debug, &body) : 0;
	if (found <= 0)
		return found ? diag_no_memory(search->diag) : 0;
	found = code_decode(binary, range, &code, search->diag);
	if (found <= 0 || !is_passed_once(&code, body.address) ||
	    code_obstacle(binary, body.address))
		return is_shortage(found) ? found : 0;
	draft->dwarf = body;
	draft->address = body.address;
	return 0;
}

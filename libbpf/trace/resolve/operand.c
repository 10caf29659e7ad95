/* SPDX-License-Identifier: BSD-2-Clause */
/* Follows fields and indices from a variable, and reads what they lead to. Little-endian only. */
#include "btf/types.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

/* The piece that holds `size` bytes from `*offset`, which becomes an offset into it. */
static const struct piece *piece_of(const struct variable *variable, uint64_t *offset,
				    uint64_t size)
{
	const struct piece *piece = variable->pieces;

	if (piece->size == UINT64_MAX)
		return piece;
	for (; piece < variable->pieces + variable->piece_count; piece++) {
		if (*offset < piece->size)
			return size <= piece->size - *offset ? piece : NULL;
		*offset -= piece->size;
	}
	return NULL;
}

/* An index can be negative. */
static uint64_t byte_offset(const struct operand *operand)
{
	return (int64_t)operand->bit_offset >> 3;
}

const struct expression *operand_read(const struct operand *operand, uint64_t size, bool is_signed,
				      struct arena *arena)
{
	uint64_t offset = byte_offset(operand), first = operand->bit_offset % 8;
	uint64_t bits = operand->bit_size ?: 8 * size, span = round_up(first + bits, 8) / 8;
	const struct piece *piece = piece_of(&operand->variable, &offset, span);
	const struct expression *word;

	if (!piece)
		return expression_unknown(arena, "it was optimised out, or into several parts");
	if (!bits || span > 8 || (!piece->in_memory && offset > 8 - span))
		return expression_is_known(piece->expression)
			       ? expression_unknown(arena, "it does not lie within 64 bits")
			       : piece->expression;
	if (!piece->in_memory)
		return expression_bits(arena, piece->expression, 8 * offset + first, bits,
				       is_signed);
	word = expression_load(
		arena, expression_with(arena, EXPRESSION_ADD, piece->expression, offset), span);
	return expression_bits(arena, word, first, bits, is_signed);
}

const struct expression *operand_address(const struct operand *operand, struct arena *arena)
{
	uint64_t offset = byte_offset(operand);
	const struct piece *piece =
		piece_of(&operand->variable, &offset, type_size(operand->variable.type));

	if (piece && !expression_is_known(piece->expression))
		return piece->expression;
	if (!piece || !piece->in_memory)
		return expression_unknown(arena,
					  "it is not in memory, so only its fields can be read");
	return expression_with(arena, EXPRESSION_ADD, piece->expression, offset);
}

static void dereference(struct operand *operand, struct source_type target, struct arena *arena)
{
	variable_set(&operand->variable, true, operand_read(operand, 8, false, arena));
	operand->variable.type = target;
	operand->bit_offset = 0;
}

/* Two structures of one name cannot be told apart, and then it stays incomplete. */
static int complete_from_btf(struct resolver *resolver, struct source_type *type, struct diag *diag)
{
	auto_vector struct kernel_type_list found = {};
	struct type_facts facts = type_describe(type);
	int kind = facts.class == TYPE_UNION ? BTF_KIND_UNION : BTF_KIND_STRUCT;
	int err = kernel_types_candidates(resolver->catalog.types, facts.name, BTF_KINDS(kind),
					  &found, diag);

	if (!err && found.count == 1)
		*type = type_from_btf(found.items->btf, found.items->id);
	return is_shortage(err) ? err : 0;
}

/* A file that only passes a structure's address around has no need of its definition. */
static int complete(const struct value_source *source, struct source_type *type, struct diag *diag)
{
	const struct image *image = source->draft ? source->draft->image : NULL;

	if (image && image->debug &&
	    (image->kind == IMAGE_USER || source->resolver->catalog.offline))
		return debug_complete_type(image->debug, type, diag);
	return complete_from_btf(source->resolver, type, diag);
}

static int select_member(const struct value_source *source, struct operand *operand,
			 const char *field, struct diag *diag)
{
	struct suggestion suggestion = suggestion_for(field);
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	char name[TYPE_NAME_SIZE];
	struct type_part member;

	type_spell(operand->variable.type, name);
	if (!type_is_record(&facts))
		return diag_fail(diag, -EINVAL, "'%s' has no fields: its type is '%s'%s",
				 operand->name, name,
				 facts.class == TYPE_POINTER ? "; write '->' after a pointer" : "");
	if (facts.is_incomplete && complete(source, &type, diag))
		return diag->code;
	if (type_describe(&type).is_incomplete)
		return diag_fail(diag, -ENOENT,
				 "'%s' is only declared: no one definition was found", name);
	if (!type_find_member(type, field, &member, &suggestion)) {
		diag_fail(diag, -ENOENT, "'%s' has no field '%s'", name, field);
		return diag_suggest(diag, &suggestion);
	}
	operand->variable.type = member.type;
	operand->bit_offset += member.bit_offset;
	operand->bit_size = member.bit_size;
	operand->name = field;
	return 0;
}

/* Stores 0 where there is none. */
static int element_size(const struct value_source *source, struct type_facts *facts, uint64_t *size,
			struct diag *diag)
{
	struct source_type element = facts->target;

	*size = 0;
	if (facts->class != TYPE_POINTER && facts->class != TYPE_ARRAY)
		return 0;
	if (type_resolve(&element).is_incomplete) {
		if (complete(source, &element, diag))
			return diag->code;
		facts->target = element;
	}
	*size = type_size(element);
	return 0;
}

static int select_element(const struct value_source *source, struct operand *operand, int64_t index,
			  struct diag *diag)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	char name[TYPE_NAME_SIZE];
	uint64_t size;

	if (element_size(source, &facts, &size, diag))
		return diag->code;
	type_spell(operand->variable.type, name);
	if (!size)
		return diag_fail(diag, -EINVAL, "'%s' has no elements: its type is '%s'",
				 operand->name, name);
	/* An array of one is the old way to write an open one. */
	if (facts.class == TYPE_ARRAY &&
	    (index < 0 || (facts.length > 1 && (uint64_t)index >= facts.length)))
		return diag_fail(diag, -ERANGE, "'%s' has no element %lld: its type is '%s'",
				 operand->name, (long long)index, name);
	if (facts.class == TYPE_POINTER)
		dereference(operand, facts.target, source->resolver->results);
	operand->variable.type = facts.target;
	operand->bit_offset += 8 * size * (uint64_t)index;
	return 0;
}

static int follow_pointer(struct operand *operand, struct arena *arena, struct diag *diag)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	char name[TYPE_NAME_SIZE];

	if (facts.class == TYPE_ARRAY)
		operand->variable.type = facts.target;
	else if (facts.class == TYPE_POINTER)
		dereference(operand, facts.target, arena);
	else
		return diag_fail(diag, -EINVAL, "'%s' is no pointer: its type is '%s'%s",
				 operand->name, type_spell(operand->variable.type, name),
				 type_is_record(&facts) ? "; write '.' after a structure" : "");
	return 0;
}

int operand_find(const struct value_source *source, const struct node *node,
		 struct operand *operand, struct diag *diag)
{
	if (!node->operand) {
		*operand = (struct operand){ .name = node->name };
		return source->operations->locate(source, node, &operand->variable, diag);
	}
	if (operand_find(source, node->operand, operand, diag))
		return diag->code;
	if (node->kind == NODE_TARGET)
		return follow_pointer(operand, source->resolver->results, diag);
	return node->kind == NODE_MEMBER ? select_member(source, operand, node->name, diag)
					 : select_element(source, operand, node->index, diag);
}

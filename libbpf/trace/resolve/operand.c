/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Evaluates a syntax tree to an operand: a typed place in registers or memory. This file handles
 * names, fields, indices and pointers, and reads the result; operators.c handles arithmetic. The
 * code assumes a little-endian target.
 */
#include "base/text.h"
#include "btf/types.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

/*
 * Finds the piece of a variable that holds `size` bytes at `*offset`, and makes `*offset` relative
 * to that piece. Returns NULL if no single piece holds them all.
 */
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

/* The shift is signed, because a negative index gives a negative offset. */
static uint64_t byte_offset(const struct operand *operand)
{
	return (int64_t)operand->bit_offset >> 3;
}

/* A 32-bit program keeps a 64-bit number in two registers. */
static const struct expression *read_halves(const struct operand *operand, struct arena *arena)
{
	struct operand upper = *operand;

	upper.bit_offset += 32;
	return expression_binary(arena, EXPRESSION_OR, operand_read(operand, 4, false, arena),
				 expression_with(arena, EXPRESSION_SHIFT_LEFT,
						 operand_read(&upper, 4, false, arena), 32));
}

const struct expression *operand_read(const struct operand *operand, uint64_t size, bool is_signed,
				      struct arena *arena)
{
	uint64_t offset = byte_offset(operand), first = operand->bit_offset % 8;
	uint64_t bits = operand->bit_size ?: 8 * size, span = round_up(first + bits, 8) / 8;
	const struct piece *piece = piece_of(&operand->variable, &offset, span);
	const struct expression *word;

	if (!piece && size == 8 && !operand->bit_size)
		return read_halves(operand, arena);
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
	variable_set(&operand->variable, true,
		     operand_read(operand, type_size(operand->variable.type), false, arena));
	operand->variable.type = target;
	operand->bit_offset = 0;
}

/*
 * Finds a declared struct's definition in the kernel's BTF. If several have that name, we cannot
 * tell which is meant, and the type stays incomplete.
 */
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

/*
 * Finds the definition of a struct that is only declared, as it is in the DWARF of a source file
 * that merely passes pointers to it around.
 */
static int complete(const struct value_source *source, struct source_type *type, struct diag *diag)
{
	if (has_own_types(source) && !type_is_from_btf(*type))
		return debug_complete_type(source->draft->image->debug, type, diag);
	return complete_from_btf(source->resolver, type, diag);
}

int complete_size(const struct value_source *source, struct source_type *type, uint64_t *size,
		  struct diag *diag)
{
	struct source_type plain = *type;

	if (type_resolve(&plain).is_incomplete) {
		if (complete(source, &plain, diag))
			return diag->code;
		*type = plain;
	}
	*size = type_size(*type);
	return 0;
}

struct field_list {
	struct text_writer text;
	const char *wanted, *separator;
};

static int note_field(const struct type_part *part, void *context)
{
	struct field_list *list = context;

	if (*part->name && (strstr(part->name, list->wanted) || strstr(list->wanted, part->name))) {
		text_put(&list->text, "%s%s", list->separator, part->name);
		list->separator = ", ";
	}
	return 0;
}

/*
 * Hints at the field that was meant: a close spelling, or else those whose names contain the wanted
 * one or are contained in it.
 */
static cold_path int list_fields(struct source_type type, const struct suggestion *suggestion,
				 struct diag *diag)
{
	char names[200] = "";

	type_for_each_part(
		&type, note_field,
		&(struct field_list){ { names, sizeof(names) }, suggestion->wanted, "" });
	return *names && !*suggestion->best ? diag_hint(diag, "the nearest are %s", names)
					    : diag_suggest(diag, suggestion);
}

static int select_member(const struct value_source *source, struct operand *operand,
			 const char *field, struct diag *diag)
{
	struct suggestion suggestion = suggestion_for(field);
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	char name[TYPE_NAME_SIZE];
	struct type_part member;

	/* In Go and Rust, '.' follows a pointer too. */
	if (facts.class == TYPE_POINTER && facts.is_foreign) {
		dereference(operand, facts.target, source->resolver->results);
		type = facts.target;
		facts = type_resolve(&type);
	}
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
		return list_fields(type, &suggestion, diag);
	}
	operand->variable.type = member.type;
	operand->bit_offset += member.bit_offset;
	operand->bit_size = member.bit_size;
	operand->name = field;
	return 0;
}

/* Indexes a slice or a string. An element beyond its length cannot be fetched. */
static int select_in_sequence(const struct value_source *source, struct operand *operand,
			      const struct sequence *sequence, const struct node *position,
			      struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	const struct expression *offset, *is_inside;
	struct number index = {};

	if (number_find(source, position, &index, diag))
		return diag->code;
	offset = expression_with(arena, EXPRESSION_MULTIPLY, index.value,
				 type_size(sequence->element));
	is_inside = expression_binary(arena, EXPRESSION_BELOW, index.value, sequence->length);
	variable_set(&operand->variable, true,
		     expression_provided(
			     arena,
			     expression_binary(arena, EXPRESSION_ADD, sequence->address, offset),
			     is_inside));
	operand->variable.type = sequence->element;
	operand->bit_offset = 0;
	return 0;
}

static int select_element(const struct value_source *source, struct operand *operand,
			  const struct node *position, struct diag *diag)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	struct arena *arena = source->resolver->results;
	char name[TYPE_NAME_SIZE];
	struct number number = {};
	uint64_t size = 0;
	struct sequence sequence;
	int64_t index;

	if (sequence_find(operand, arena, &sequence))
		return select_in_sequence(source, operand, &sequence, position, diag);
	if (number_find(source, position, &number, diag) ||
	    ((facts.class == TYPE_POINTER || facts.class == TYPE_ARRAY) &&
	     complete_size(source, &facts.target, &size, diag)))
		return diag->code;
	type_spell(operand->variable.type, name);
	if (!size)
		return diag_fail(diag, -EINVAL, "'%s' has no elements: its type is '%s'",
				 operand->name, name);
	index = number.value->kind == EXPRESSION_CONSTANT ? (int64_t)number.value->number : 0;
	/* An array of length 1 is the old way to declare a flexible array, so it has no bound. */
	if (facts.class == TYPE_ARRAY &&
	    (index < 0 || (facts.length > 1 && (uint64_t)index >= facts.length)))
		return diag_fail(diag, -ERANGE, "'%s' has no element %lld: its type is '%s'",
				 operand->name, (long long)index, name);
	if (facts.class == TYPE_POINTER)
		dereference(operand, facts.target, arena);
	if (number.value->kind != EXPRESSION_CONSTANT) {
		const struct expression *start =
			expression_opaque(arena, operand_address(operand, arena));

		variable_set(&operand->variable, true,
			     expression_binary(arena, EXPRESSION_ADD, start,
					       expression_with(arena, EXPRESSION_MULTIPLY,
							       number.value, size)));
		operand->bit_offset = 0;
	}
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
	else if (!operand->is_referred_to)
		return diag_fail(diag, -EINVAL, "'%s' is no pointer: its type is '%s'%s",
				 operand->name, type_spell(operand->variable.type, name),
				 type_is_record(&facts) ? "; write '.' after a structure" : "");
	return 0;
}

int operand_from_value(const struct value_source *source, const struct graft_value *value,
		       struct source_type type, struct operand *operand, struct diag *diag)
{
	struct arena *arena = &source->resolver->catalog.arena;
	struct type_facts array = { .class = TYPE_ARRAY, .length = value->size };

	*operand = (struct operand){ .variable.type = type,
				     .name = value->name,
				     .model = arena_copy(arena, value, sizeof(*value)) };
	variable_set(&operand->variable, value_is_data(value), value->expression);
	if (!operand->model)
		return diag_no_memory(diag);
	if (type.reader && value->format != GRAFT_FORMAT_STRING)
		return 0;
	if (value_is_data(value))
		return type_from_text(source, "char", false, &array.target, diag)
			       ?: type_new(source, array, &operand->variable.type, diag);
	return integer_type(source, value->size,
			    value->format == GRAFT_FORMAT_SIGNED ||
				    value->format == GRAFT_FORMAT_ENUM ||
				    value->format == GRAFT_FORMAT_DURATION,
			    &operand->variable.type, diag);
}

static int find_named_value(const struct value_source *source, const struct value_request *request,
			    struct operand *operand, struct diag *diag)
{
	struct graft_value value = {};
	struct source_type type;

	if (!request->cast)
		return operand_find(source, request->operand, operand, diag);
	if (value_find(source, request, &value, &type, diag))
		return diag->code;
	value.name = request->name;
	return operand_from_value(source, &value, type, operand, diag);
}

/* In a C++ method, a member of the object can be named without "this->". */
static bool find_own_member(const struct value_source *source, const char *name,
			    struct operand *operand)
{
	static const struct node this = { NODE_VARIABLE, .name = "this" };
	DIAG(ignored);

	return source->draft && source->draft->image->kind == IMAGE_USER &&
	       !source->operations->locate(source, &this, &operand->variable, &ignored) &&
	       !select_member(source, operand, name, &ignored);
}

/*
 * A name is tried, in order, as a variable of the site, as the last field of an earlier value, as a
 * member of `this`, and as a constant.
 */
static int find_variable(const struct value_source *source, const struct node *node,
			 struct operand *operand, struct diag *diag)
{
	struct number number;
	struct diag other;
	int found;

	*operand = (struct operand){ .name = node->name };
	found = source->operations->locate(source, node, &operand->variable, diag);
	if (node->kind != NODE_VARIABLE || (found != -ENOENT && found != -ENODATA))
		return found;
	if (node->value)
		return find_named_value(source, node->value, operand, diag);
	if (find_own_member(source, node->name, operand))
		return 0;
	diag_clear(&other);
	found = node->may_be_constant ? constant_find(source, node->name, &number, &other) : 0;
	if (found < 0)
		*diag = other;
	return found > 0 ? operand_from_number(source, number, operand, diag) : diag->code;
}

static int find_part(const struct value_source *source, const struct node *node,
		     struct operand *operand, struct diag *diag)
{
	if (operand_find(source, node->operands[0], operand, diag))
		return diag->code;
	if (operand->text)
		return diag_fail(
			diag, -EINVAL,
			"a string that is known has no parts; compare it with ==, != or ~");
	if (operand->model && (operand->model->format == GRAFT_FORMAT_KERNEL_STACK ||
			       operand->model->format == GRAFT_FORMAT_USER_STACK))
		return diag_fail(diag, -EINVAL,
				 "a call chain has no parts; for its second frame, write $caller");
	operand->model = NULL;
	operand->doubt = NULL;
	if (node->kind == NODE_TARGET)
		return follow_pointer(operand, source->resolver->results, diag);
	return node->kind == NODE_MEMBER ? select_member(source, operand, node->name, diag)
					 : select_element(source, operand, node->operands[1], diag);
}

static int find(const struct value_source *source, const struct node *node, struct operand *operand,
		struct diag *diag)
{
	switch (node->kind) {
	case NODE_BUILTIN:
		return builtin_find(source, node->name, operand, diag);
	case NODE_NUMBER:
		return operand_from_number(
			source,
			(struct number){
				expression_constant(source->resolver->results, node->number),
				node->size, .is_signed = node->is_signed },
			operand, diag);
	case NODE_STRING:
		*operand = (struct operand){ .name = "the string", .text = node->name };
		variable_set(&operand->variable, false,
			     expression_constant(source->resolver->results, 0));
		return 0;
	case NODE_VALUE:
		return find_named_value(source, node->value, operand, diag);
	case NODE_START:
		return start_find(source, node, operand, diag);
	case NODE_GO_FACT:
		return go_fact_find(source, (enum go_fact)node->number, operand, diag);
	case NODE_MEMBER:
	case NODE_TARGET:
	case NODE_ELEMENT:
		return find_part(source, node, operand, diag);
	default:
		return (node->kind < NODE_BUILTIN ? find_variable : operator_apply)(source, node,
										    operand, diag);
	}
}

/* A reference stands for the object that it refers to. */
static void follow_reference(struct operand *operand, struct arena *arena)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);

	operand->is_referred_to = facts.is_reference;
	if (facts.is_reference)
		dereference(operand, facts.target, arena);
}

int operand_find(const struct value_source *source, const struct node *node,
		 struct operand *operand, struct diag *diag)
{
	int err = find(source, node, operand, diag);

	if (err && !diag->column && !is_shortage(err))
		diag->column = node->column;
	if (!err && node->kind != NODE_VALUE)
		follow_reference(operand, source->resolver->results);
	return err;
}

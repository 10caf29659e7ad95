/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Runs DWARF's stack machine symbolically: the values on its stack are expressions instead of
 * numbers.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/location.h"

#include "base/text.h"

enum { WEIGHT_LIMIT = 120, STACK_DEPTH = 16, FORK_LIMIT = 6 };

/* A value on the stack. A typed value is kept extended to 64 bits. */
struct operand {
	const struct expression *value;
	uint8_t size; /* 0 for the generic type, which is as wide as an address */
	bool is_signed;
};

struct machine {
	const struct location_context *context;
	struct arena *arena;
	struct operations operations;
	struct operand stack[STACK_DEPTH];
	size_t depth;
	unsigned int forks;
	bool is_value; /* the result is the value itself, not its address */
	const struct expression *failure;
};

static const uint8_t plain_operations[256] = {
	[DW_OP_plus] = EXPRESSION_ADD,	     [DW_OP_minus] = EXPRESSION_SUBTRACT,
	[DW_OP_mul] = EXPRESSION_MULTIPLY,   [DW_OP_and] = EXPRESSION_AND,
	[DW_OP_or] = EXPRESSION_OR,	     [DW_OP_xor] = EXPRESSION_XOR,
	[DW_OP_shl] = EXPRESSION_SHIFT_LEFT, [DW_OP_eq] = EXPRESSION_EQUAL,
};

static void fail(struct machine *machine, const char *reason)
{
	if (!machine->failure)
		machine->failure = expression_unknown(machine->arena, "%s", reason);
}

static void push_typed(struct machine *machine, const struct expression *value, struct operand type)
{
	type.value =
		type.size ? expression_bits(machine->arena, value, 0, 8 * type.size, type.is_signed)
			  : value;
	if (machine->depth == STACK_DEPTH || type.value->weight > WEIGHT_LIMIT)
		fail(machine, "its location is too complex");
	else
		machine->stack[machine->depth++] = type;
}

static void push(struct machine *machine, const struct expression *value)
{
	push_typed(machine, value, (struct operand){});
}

static struct operand peek(struct machine *machine, uint64_t below)
{
	if (below < machine->depth)
		return machine->stack[machine->depth - 1 - below];
	fail(machine, "its location is damaged");
	return (struct operand){ .value = machine->failure };
}

static struct operand pop(struct machine *machine)
{
	struct operand top = peek(machine, 0);

	machine->depth -= machine->depth > 0;
	return top;
}

const struct expression *location_address(const struct location_context *context, uint64_t address)
{
	const struct elf_section *per_cpu = elf_section_named(context->info->file, ".data..percpu");
	struct arena *arena = context->query->arena;

	if (per_cpu && address - per_cpu->address < per_cpu->size)
		return expression_unknown(arena, "each CPU has its own copy of it");
	return expression_with(arena, EXPRESSION_ADD, context->query->bias, address);
}

const struct expression *location_block(struct arena *arena, const Dwarf_Block *block)
{
	uint64_t number = 0;

	if (block->length > sizeof(number))
		return expression_unknown(arena, "it is a constant of more than 64 bits");
	for (size_t i = 0; i < block->length; i++)
		number |= (uint64_t)block->data[i] << 8 * i;
	return expression_constant(arena, number);
}

static const struct expression *register_plus(struct machine *machine, uint64_t number,
					      uint64_t offset)
{
	const struct architecture *architecture = machine->context->query->architecture;

	return expression_with(machine->arena, EXPRESSION_ADD,
			       expression_register(machine->arena, architecture, number), offset);
}

/* The type that a typed operation names. */
static struct operand type_of(struct machine *machine, Dwarf_Op *op)
{
	uint64_t encoding, size;
	Dwarf_Die type;

	if (dw.getlocation_die(machine->operations.attribute, op, &type)) {
		fail(machine, "its location is damaged");
		return (struct operand){};
	}
	encoding = die_number(&type, DW_AT_encoding, 0);
	size = die_number(&type, DW_AT_byte_size, 0);
	if (encoding == DW_ATE_float || !size || size > 8) {
		fail(machine, "it is computed from numbers that are not 64-bit integers");
		return (struct operand){};
	}
	return (struct operand){ .size = size,
				 .is_signed = encoding == DW_ATE_signed ||
					      encoding == DW_ATE_signed_char };
}

/* What an argument's register held when the function was entered. */
static const struct expression *entry_value(struct machine *machine, Dwarf_Op *op)
{
	const struct location_context *context = machine->context;
	const struct architecture *architecture = context->query->architecture;
	const struct expression *now;
	Dwarf_Addr base, start, end;
	Dwarf_Attribute attribute;
	Dwarf_Op *inner;
	size_t count;
	int argument;

	if (dw.getlocation_attr(machine->operations.attribute, op, &attribute) ||
	    dw.getlocations(&attribute, 0, &base, &start, &end, &inner, &count) <= 0 ||
	    count != 1 || inner->atom < DW_OP_reg0 || inner->atom > DW_OP_reg31)
		return expression_unknown(machine->arena, "it was optimised out");
	now = expression_register(machine->arena, architecture, inner->atom - DW_OP_reg0);
	if (context->at_frame_entry || !expression_is_known(now))
		return now;
	argument = register_argument_index(architecture, now->number);
	return argument < 0 ? expression_unknown(machine->arena, "its register has been used again")
			    : expression_at_entry(machine->arena, context->frame_address, argument);
}

static const struct expression *indexed_address(struct machine *machine, Dwarf_Op *op)
{
	Dwarf_Attribute attribute;
	Dwarf_Addr address;

	if (dw.getlocation_attr(machine->operations.attribute, op, &attribute) ||
	    dw.formaddr(&attribute, &address))
		return expression_unknown(machine->arena, "its location is damaged");
	return location_address(machine->context, address);
}

/* For an operation that pops nothing, returns the value that it pushes. Otherwise returns NULL. */
static const struct expression *source_of(struct machine *machine, Dwarf_Op *op)
{
	Dwarf_Block block;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return expression_constant(machine->arena, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return expression_constant(machine->arena, op->number);
	case DW_OP_addr:
		return location_address(machine->context, op->number);
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		return indexed_address(machine, op);
	case DW_OP_reg0 ... DW_OP_reg31:
	case DW_OP_regx:
		machine->is_value = true;
		return register_plus(
			machine,
			op->atom == DW_OP_regx ? op->number : (uint64_t)op->atom - DW_OP_reg0, 0);
	case DW_OP_breg0 ... DW_OP_breg31:
		return register_plus(machine, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return register_plus(machine, op->number, op->number2);
	case DW_OP_fbreg:
		return expression_with(machine->arena, EXPRESSION_ADD, machine->context->frame_base,
				       op->number);
	case DW_OP_call_frame_cfa:
		return machine->context->frame_address;
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return entry_value(machine, op);
	case DW_OP_implicit_value:
		machine->is_value = true;
		return dw.getlocation_implicit_value(machine->operations.attribute, op, &block)
			       ? expression_unknown(machine->arena, "its location is damaged")
			       : location_block(machine->arena, &block);
	default:
		return NULL;
	}
}

static const struct expression *sign_of(struct arena *arena, const struct expression *value)
{
	return expression_with(arena, EXPRESSION_SHIFT_SIGNED, value, 63);
}

/* Negates the value if `sign` is all ones, and not if it is zero. */
static const struct expression *with_sign(struct arena *arena, const struct expression *value,
					  const struct expression *sign)
{
	return expression_binary(arena, EXPRESSION_SUBTRACT,
				 expression_binary(arena, EXPRESSION_XOR, value, sign), sign);
}

static const struct expression *magnitude(struct arena *arena, const struct expression *value)
{
	return with_sign(arena, value, sign_of(arena, value));
}

/*
 * BPF has signed division only since Linux 6.6, so divide the magnitudes and then apply the sign.
 */
static const struct expression *divide(struct arena *arena, enum expression_kind kind,
				       const struct expression *left,
				       const struct expression *right, bool is_signed)
{
	const struct expression *sign;

	if (!is_signed)
		return expression_binary(arena, kind, left, right);
	sign = kind == EXPRESSION_DIVIDE ? expression_binary(arena, EXPRESSION_XOR, left, right)
					 : left;
	return with_sign(
		arena,
		expression_binary(arena, kind, magnitude(arena, left), magnitude(arena, right)),
		sign_of(arena, sign));
}

static const struct expression *compare(struct arena *arena, uint8_t atom, struct operand left,
					struct operand right)
{
	enum expression_kind kind =
		!left.size || left.is_signed ? EXPRESSION_LESS : EXPRESSION_BELOW;
	bool swaps = atom == DW_OP_gt || atom == DW_OP_le;
	const struct expression *result = expression_binary(
		arena, atom == DW_OP_ne ? EXPRESSION_EQUAL : kind, swaps ? right.value : left.value,
		swaps ? left.value : right.value);

	return atom == DW_OP_lt || atom == DW_OP_gt
		       ? result
		       : expression_with(arena, EXPRESSION_XOR, result, 1);
}

static void run_binary(struct machine *machine, uint8_t atom)
{
	struct operand right = pop(machine), left = pop(machine);
	struct arena *arena = machine->arena;
	const struct expression *result;

	if (plain_operations[atom]) {
		result = expression_binary(arena, plain_operations[atom], left.value, right.value);
	} else if (atom == DW_OP_shr || atom == DW_OP_shra) {
		result = expression_bits(arena, left.value, 0, 8 * (left.size ?: 8),
					 atom == DW_OP_shra);
		result = expression_binary(arena,
					   atom == DW_OP_shra ? EXPRESSION_SHIFT_SIGNED
							      : EXPRESSION_SHIFT_RIGHT,
					   result, right.value);
	} else if (atom == DW_OP_div) {
		result = divide(arena, EXPRESSION_DIVIDE, left.value, right.value,
				!left.size || left.is_signed);
	} else if (atom == DW_OP_mod) {
		result = divide(arena, EXPRESSION_REMAINDER, left.value, right.value,
				left.is_signed);
	} else {
		result = compare(arena, atom, left, right);
	}
	push_typed(machine, result, atom >= DW_OP_eq ? (struct operand){} : left);
}

static void run_unary(struct machine *machine, Dwarf_Op *op)
{
	struct operand top = pop(machine);
	struct arena *arena = machine->arena;

	switch (op->atom) {
	case DW_OP_abs:
		return push_typed(machine, magnitude(arena, top.value), top);
	case DW_OP_neg:
		return push_typed(machine,
				  expression_with(arena, EXPRESSION_MULTIPLY, top.value, -1), top);
	case DW_OP_not:
		return push_typed(machine, expression_with(arena, EXPRESSION_XOR, top.value, -1),
				  top);
	case DW_OP_plus_uconst:
		return push_typed(machine,
				  expression_with(arena, EXPRESSION_ADD, top.value, op->number),
				  top);
	case DW_OP_deref:
		return push(machine,
			    expression_load(arena, top.value,
					    machine->context->query->architecture->word_size));
	case DW_OP_deref_size:
	case DW_OP_deref_type:
	case DW_OP_GNU_deref_type:
		if (!op->number || op->number > 8)
			return fail(machine, "it is computed from more than 64 bits");
		return push_typed(machine, expression_load(arena, top.value, op->number),
				  op->atom == DW_OP_deref_size ? (struct operand){}
							       : type_of(machine, op));
	default: /* a conversion */
		return push_typed(machine, top.value,
				  op->number ? type_of(machine, op) : (struct operand){});
	}
}

/* Moves the top of the stack down by `count` - 1 positions. */
static void rotate(struct machine *machine, size_t count)
{
	struct operand top = peek(machine, 0), *bottom;

	peek(machine, count - 1);
	if (machine->failure)
		return;
	bottom = &machine->stack[machine->depth - count];
	memmove(bottom + 1, bottom, (count - 1) * sizeof(*bottom));
	*bottom = top;
}

static void run_operation(struct machine *machine, Dwarf_Op *op)
{
	const struct expression *source = source_of(machine, op);
	struct operand copy;

	if (source)
		return push(machine, source);
	switch (op->atom) {
	case DW_OP_dup:
	case DW_OP_over:
	case DW_OP_pick:
		copy = peek(machine, op->atom == DW_OP_pick ? op->number : op->atom == DW_OP_over);
		return push_typed(machine, copy.value, copy);
	case DW_OP_drop:
		return (void)pop(machine);
	case DW_OP_swap:
	case DW_OP_rot:
		return rotate(machine, op->atom == DW_OP_swap ? 2 : 3);
	case DW_OP_and ... DW_OP_mul:
	case DW_OP_or ... DW_OP_plus:
	case DW_OP_shl ... DW_OP_xor:
	case DW_OP_eq ... DW_OP_ne:
		return run_binary(machine, op->atom);
	case DW_OP_abs:
	case DW_OP_neg:
	case DW_OP_not:
	case DW_OP_plus_uconst:
	case DW_OP_deref:
	case DW_OP_deref_size:
	case DW_OP_deref_type:
	case DW_OP_GNU_deref_type:
	case DW_OP_convert:
	case DW_OP_GNU_convert:
		return run_unary(machine, op);
	case DW_OP_regval_type:
	case DW_OP_GNU_regval_type:
		return push_typed(machine, register_plus(machine, op->number, 0),
				  type_of(machine, op));
	case DW_OP_stack_value:
		machine->is_value = true;
		return;
	case DW_OP_nop:
		return;
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		return fail(machine, "each thread has its own copy of it");
	default:
		return fail(machine, "it was optimised out");
	}
}

/*
 * Returns the operations from a jump's target on. A backward jump is a failure, so loops are never
 * run.
 */
static struct operations after_jump(struct machine *machine, size_t at)
{
	enum { JUMP_SIZE = 3 };
	struct operations rest = machine->operations;
	int16_t distance = (int16_t)rest.items[at].number;
	uint64_t target = rest.items[at].offset + JUMP_SIZE + distance;

	if (distance < 0 || ++machine->forks > FORK_LIMIT)
		fail(machine, "its location is too complex");
	for (; rest.count && rest.items->offset < target; rest.count--)
		rest.items++;
	return rest;
}

/*
 * Returns the final top of the stack. At a conditional branch, both paths are run and their results
 * are joined by a select.
 */
static const struct expression *run(struct machine *machine)
{
	for (size_t i = 0; i < machine->operations.count && !machine->failure; i++) {
		Dwarf_Op *op = &machine->operations.items[i];
		const struct expression *condition, *if_taken, *if_not;
		struct operations target;
		struct machine taken;

		if (op->atom != DW_OP_bra && op->atom != DW_OP_skip) {
			run_operation(machine, op);
			continue;
		}
		target = after_jump(machine, i);
		if (op->atom == DW_OP_skip) {
			machine->operations = target;
			return run(machine);
		}
		condition = pop(machine).value;
		taken = *machine;
		taken.operations = target;
		machine->operations.items += i + 1;
		machine->operations.count -= i + 1;
		if_taken = run(&taken);
		if_not = run(machine);
		return expression_select(machine->arena, condition, if_taken, if_not);
	}
	if (!machine->operations.count && !machine->depth)
		fail(machine, "it was optimised out");
	return machine->failure ?: peek(machine, 0).value;
}

static struct piece compile_piece(const struct location_context *context,
				  struct operations operations, uint64_t size)
{
	struct machine machine = { context, context->query->arena, operations, .depth = 0 };
	const struct expression *result = run(&machine);

	return (struct piece){ .size = size, .in_memory = !machine.is_value, .expression = result };
}

const struct expression *location_compile_number(const struct location_context *context,
						 struct operations operations)
{
	return compile_piece(context, operations, UINT64_MAX).expression;
}

void location_compile(const struct location_context *context, struct operations operations,
		      struct variable *variable)
{
	struct operations part = { operations.attribute, operations.items, 0 };

	variable->piece_count = 0;
	for (size_t i = 0; i < operations.count && variable->piece_count < MAX_PIECES; i++) {
		Dwarf_Op *op = &operations.items[i];

		if (op->atom != DW_OP_piece) {
			part.count++;
			continue;
		}
		variable->pieces[variable->piece_count++] =
			compile_piece(context, part, op->number);
		part = (struct operations){ operations.attribute, op + 1, 0 };
	}
	if (!variable->piece_count)
		variable->pieces[variable->piece_count++] =
			compile_piece(context, part, UINT64_MAX);
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An expression is an immutable tree that says how to compute a 64-bit value from a program's
 * context and from memory. symbols/ and trace/resolve/ build them, and trace/codegen/ turns them
 * into instructions.
 *
 * Constructors never fail. A value that cannot be computed is an EXPRESSION_UNKNOWN that holds the
 * reason. Anything built on such a node is that same node, so only the final result needs checking.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "insn/registers.h"

enum expression_kind {
	EXPRESSION_UNKNOWN,
	EXPRESSION_CONSTANT,
	EXPRESSION_CONTEXT, /* the context's address */
	EXPRESSION_TASK, /* the address of the running task's struct task_struct */
	EXPRESSION_FIELD, /* `size` bytes at offset `number` of the context, such as a register */
	EXPRESSION_LOAD, /* `size` bytes of memory, from 1 to 8 */
	/*
	 * The value that argument register `number` had when the function was entered. The operand
	 * is the address of that call's frame.
	 */
	EXPRESSION_AT_ENTRY,
	EXPRESSION_SELECT, /* the second operand if the first is not zero, else the third */
	EXPRESSION_SWAP, /* the operand's low `size` bytes, in the other order */

	/* These occur only in queries. trace/codegen/emit_expression.c generates their code. */
	EXPRESSION_HELPER, /* the result of helper `number`, which takes no argument */
	EXPRESSION_IDS, /* tgid << 32 | pid of the running task, in the loader's PID namespace */
	/*
	 * The PID, in that namespace, of the task in the first operand. The second operand is its
	 * PID in the initial namespace.
	 */
	EXPRESSION_PROCESS_OF,
	EXPRESSION_FUNCTION, /* an index that stands for the name of the site's function */
	EXPRESSION_COMM, /* the address of a copy of the task's name */
	EXPRESSION_KERNEL_CHAIN, /* the ID under which the call chain is stored */
	EXPRESSION_USER_CHAIN,
	/*
	 * A value that was saved at the function's entry or the span's start, or its address if
	 * `size` is 0. `number` is the value's index << 32 | its offset in the saved row.
	 */
	EXPRESSION_FROM_CALL,
	EXPRESSION_FROM_SPAN,
	/* The operand, passed through map memory so that the verifier knows nothing about it. */
	EXPRESSION_OPAQUE,
	/* A string without a terminator. The operands are its address and its length. */
	EXPRESSION_COUNTED,
	/*
	 * The address of a copy of several words, such as a struct that lies in registers. The
	 * first operand is the word with index `number`. The second, if any, is another
	 * EXPRESSION_WORDS with the words before it.
	 */
	EXPRESSION_WORDS,
	/*
	 * String comparisons, which give 1 or 0. The low half of `number` is the extent (see below)
	 * of the first operand, and the high half that of the second.
	 */
	/* Compares the operand with `text`, which is a glob pattern if `size` is set. */
	EXPRESSION_MATCH,
	EXPRESSION_SAME_TEXT,

	EXPRESSION_ADD,
	EXPRESSION_SUBTRACT,
	EXPRESSION_MULTIPLY,
	EXPRESSION_DIVIDE, /* unsigned, as is the remainder */
	EXPRESSION_REMAINDER,
	EXPRESSION_DIVIDE_SIGNED, /* all four fail if the divisor is 0 */
	EXPRESSION_REMAINDER_SIGNED,
	EXPRESSION_AND,
	EXPRESSION_OR,
	EXPRESSION_XOR,
	EXPRESSION_SHIFT_LEFT,
	EXPRESSION_SHIFT_RIGHT,
	EXPRESSION_SHIFT_SIGNED,

	/* Comparisons give 1 or 0. */
	EXPRESSION_EQUAL,
	EXPRESSION_LESS, /* signed */
	EXPRESSION_BELOW, /* unsigned */
};

/*
 * A string's extent is the largest number of bytes to read of it. This flag is added if the string
 * may be longer than that.
 */
#define EXTENT_MAY_BE_LONGER (UINT32_C(1) << 31)

/*
 * What the code for an expression needs at run time: scratch memory, the number of the site's
 * function, or a place to keep call chains.
 */
enum { USES_SCRATCH = 1, USES_FUNCTION = 2, USES_KERNEL_CHAIN = 4, USES_USER_CHAIN = 8 };

struct expression {
	enum expression_kind kind;
	uint8_t size;
	bool needs_entry; /* an EXPRESSION_AT_ENTRY is somewhere in the tree */
	bool reads_memory; /* the tree has a load or a string comparison */
	/* As a pointer, the value may be a kernel address even in a user probe. */
	bool may_be_kernel;
	uint8_t uses;
	uint16_t weight; /* the number of nodes, which is limited */
	uint32_t hash;
	uint64_t number;
	const char *reason, *text;
	const struct expression *operands[3];
};

/* The unknown that stands for a failed allocation. */
extern const struct expression expression_out_of_memory;

static inline bool expression_is_known(const struct expression *expression)
{
	return expression->kind != EXPRESSION_UNKNOWN;
}

const struct expression *expression_unknown(struct arena *arena, const char *format, ...)
	printf_like(2, 3);
/*
 * Copies `node` into the arena. The caller sets its kind, size, number, text, operands and
 * `may_be_kernel`; the other fields are computed.
 */
const struct expression *expression_make(struct arena *arena, struct expression node);
const struct expression *expression_opaque(struct arena *arena, const struct expression *value);
const struct expression *expression_constant(struct arena *arena, uint64_t number);
const struct expression *expression_context(struct arena *arena);
const struct expression *expression_task(struct arena *arena);
const struct expression *expression_field(struct arena *arena, uint32_t offset, unsigned int size);
const struct expression *expression_load(struct arena *arena, const struct expression *address,
					 unsigned int size);
const struct expression *expression_at_entry(struct arena *arena, const struct expression *frame,
					     unsigned int argument);
const struct expression *expression_select(struct arena *arena, const struct expression *condition,
					   const struct expression *if_set,
					   const struct expression *if_zero);
const struct expression *expression_binary(struct arena *arena, enum expression_kind kind,
					   const struct expression *left,
					   const struct expression *right);
/* The value, except that fetching it fails if `truth`, which must be 1 or 0, is 0. */
const struct expression *expression_provided(struct arena *arena, const struct expression *value,
					     const struct expression *truth);
/* As expression_binary(), with a constant as the right operand. */
const struct expression *expression_with(struct arena *arena, enum expression_kind kind,
					 const struct expression *left, uint64_t right);

/* Reads the register with this DWARF number from a context that is a struct pt_regs. */
const struct expression *
expression_register(struct arena *arena, const struct architecture *architecture, uint64_t dwarf);

/* The return address of a function that has no frame, yet or any more. It needs `calls`. */
const struct expression *expression_return_address(struct arena *arena,
						   const struct architecture *architecture);

/*
 * Extracts `count` bits of `value`, starting at bit `first`, and extends them to 64 bits. `first +
 * count` must not exceed 64.
 */
const struct expression *expression_bits(struct arena *arena, const struct expression *value,
					 unsigned int first, unsigned int count, bool is_signed);

typedef const struct expression *(*field_replacer)(const struct expression *field, void *context);

/*
 * Returns a copy in which `replace` has replaced each EXPRESSION_FIELD. This adapts an expression
 * to another kind of context, such as that of fentry.
 */
const struct expression *expression_replace_fields(struct arena *arena,
						   const struct expression *expression,
						   field_replacer replace, void *context);

bool expression_equal(const struct expression *a, const struct expression *b);

/*
 * Prints the expression in a notation like C's. Fields of the context are printed as registers,
 * unless `architecture` is NULL.
 */
void expression_describe(const struct expression *expression,
			 const struct architecture *architecture, char *text, size_t size);

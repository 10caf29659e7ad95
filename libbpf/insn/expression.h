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
	/* What argument register `number` held on entry to the frame at the operand. */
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
	EXPRESSION_OPAQUE, /* the operand, as a number of which the verifier knows nothing */
	EXPRESSION_COUNTED, /* the address of a string that has no terminator; then its length */
	/*
	 * The address of a copy of some words. The first operand is the word with index `number`,
	 * and the second, of this kind too, has those before it.
	 */
	EXPRESSION_WORDS,
	/* String comparisons, giving 1 or 0. Each half of `number` is one operand's extent. */
	EXPRESSION_MATCH, /* with `text`, which is a glob pattern if `size` is set */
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
 * A string's extent is the most bytes to read of it. This flag says that it may go on after those.
 */
#define EXTENT_MAY_BE_LONGER (UINT32_C(1) << 31)

/* What the code for an expression needs. */
enum { USES_SCRATCH = 1, USES_FUNCTION = 2, USES_KERNEL_CHAIN = 4, USES_USER_CHAIN = 8 };

struct expression {
	enum expression_kind kind;
	uint8_t size;
	bool needs_entry; /* an EXPRESSION_AT_ENTRY is somewhere in the tree */
	bool reads_memory; /* the tree has a load or a string comparison */
	bool may_be_kernel; /* as a pointer, it may be the kernel's even in a user probe */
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
 * Copies `node` into the arena. Set its kind, size, number, text, operands and `may_be_kernel`; the
 * other fields are computed.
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
const struct expression *expression_with(struct arena *arena, enum expression_kind kind,
					 const struct expression *left, uint64_t right);

/* The register with this DWARF number, of a context that is a struct pt_regs. */
const struct expression *
expression_register(struct arena *arena, const struct architecture *architecture, uint64_t dwarf);

/* `count` bits from bit `first` on, widened to 64. They lie within the 64 of `value`. */
const struct expression *expression_bits(struct arena *arena, const struct expression *value,
					 unsigned int first, unsigned int count, bool is_signed);

typedef const struct expression *(*field_replacer)(const struct expression *field, void *context);

/* The same computation for another kind of context: each EXPRESSION_FIELD is replaced. */
const struct expression *expression_replace_fields(struct arena *arena,
						   const struct expression *expression,
						   field_replacer replace, void *context);

bool expression_equal(const struct expression *a, const struct expression *b);

/*
 * Prints it like C. Fields of the context are printed as registers, unless `architecture` is NULL.
 */
void expression_describe(const struct expression *expression,
			 const struct architecture *architecture, char *text, size_t size);

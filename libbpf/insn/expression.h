/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * How a 64-bit value is computed from a program's context and from memory: an immutable tree.
 *
 * Constructors never fail. What cannot be computed is an EXPRESSION_UNKNOWN with the reason, and
 * anything built on one is that same node, so only the final result needs to be looked at.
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

	EXPRESSION_ADD,
	EXPRESSION_SUBTRACT,
	EXPRESSION_MULTIPLY,
	EXPRESSION_DIVIDE, /* unsigned, as is the remainder */
	EXPRESSION_REMAINDER,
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

struct expression {
	enum expression_kind kind;
	uint8_t size;
	bool needs_entry; /* an EXPRESSION_AT_ENTRY is somewhere in the tree */
	bool reads_memory; /* and so is an EXPRESSION_LOAD */
	uint16_t weight; /* the number of nodes, which is limited */
	uint32_t hash;
	uint64_t number;
	const char *reason;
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

/* In the manner of C. Fields are named as registers unless `architecture` is NULL. */
void expression_describe(const struct expression *expression,
			 const struct architecture *architecture, char *text, size_t size);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Parses the argument text of a USDT note, which says where a site keeps each argument. */
#pragma once

#include "base/diag.h"
#include "insn/registers.h"

enum { USDT_ARGUMENT_LIMIT = 12 };

enum usdt_operand { USDT_CONSTANT, USDT_REGISTER, USDT_MEMORY, USDT_INDEXED };

/* How an operand depends on addresses in its file. usdt_globals.h resolves these references. */
enum usdt_reference {
	USDT_NO_REFERENCE,
	USDT_FROM_SITE, /* total(%rip), total@GOTOFF(%ebx) */
	USDT_ABSOLUTE, /* table(%rax), $total */
	USDT_WITHOUT_BASE, /* table(,%rax,8), total */
	USDT_IN_PAGE, /* [x0, :lo12:total] */
};

/* One argument. The registers `base` and `index` are given as offsets into struct pt_regs. */
struct usdt_argument {
	enum usdt_operand operand;
	uint64_t value; /* the constant, or a displacement */
	uint16_t base, index;
	uint8_t scale_shift;
	uint32_t size;
	bool is_signed, is_float;
	enum usdt_reference reference;
	/* Points into the text, or NULL; its address must be added to `value`. */
	const char *symbol;
	size_t symbol_length;
	const char *obstacle; /* why it cannot be read, or NULL */
};

/* Whether the argument has the size of an integer, which most structs do not. */
static inline bool usdt_is_scalar(const struct usdt_argument *argument)
{
	return argument->size == 1 || argument->size == 2 || argument->size == 4 ||
	       argument->size == 8;
}

static inline bool usdt_is_in_memory(const struct usdt_argument *argument)
{
	return argument->operand == USDT_MEMORY || argument->operand == USDT_INDEXED;
}

struct usdt_arguments {
	struct usdt_argument items[USDT_ARGUMENT_LIMIT];
	size_t count;
};

/*
 * `text` has SIZE@OPERAND for each argument, in the architecture's assembler syntax. An operand
 * that cannot be read is not an error, because the program may need only the others. Its `obstacle`
 * is set instead.
 */
int usdt_parse_arguments(const char *text, const struct architecture *architecture,
			 struct usdt_arguments *arguments, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads where a USDT site keeps its arguments. */
#pragma once

#include "base/diag.h"
#include "insn/registers.h"

enum { USDT_ARGUMENT_LIMIT = 12 };

enum usdt_operand { USDT_CONSTANT, USDT_REGISTER, USDT_MEMORY, USDT_INDEXED };

/* What an operand needs of the file that it is in. attach/usdt_globals.h sees to that. */
enum usdt_reference {
	USDT_NO_REFERENCE,
	USDT_FROM_SITE, /* total(%rip), total@GOTOFF(%ebx) */
	USDT_ABSOLUTE, /* table(%rax), $total */
	USDT_WITHOUT_BASE, /* table(,%rax,8), total */
	USDT_IN_PAGE, /* [x0, :lo12:total] */
};

/* Registers are offsets into struct pt_regs. */
struct usdt_argument {
	enum usdt_operand operand;
	uint64_t value; /* the constant, or a displacement */
	uint16_t base, index;
	uint8_t scale_shift;
	uint32_t size;
	bool is_signed, is_float;
	enum usdt_reference reference;
	const char *symbol; /* in the text, whose address is to be added to `value`; or NULL */
	size_t symbol_length;
	const char *obstacle; /* why it cannot be read, or NULL */
};

/* Whether it fits a register, unlike most structs. */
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
 * `text` is SIZE@OPERAND for each argument, in the architecture's assembler syntax. An operand that
 * cannot be followed only gets an `obstacle`, as a program may want just the others.
 */
int usdt_parse_arguments(const char *text, const struct architecture *architecture,
			 struct usdt_arguments *arguments, struct diag *diag);

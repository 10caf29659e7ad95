/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads where a USDT site keeps its arguments. */
#pragma once

#include "base/diag.h"
#include "insn/registers.h"

enum { USDT_ARGUMENT_LIMIT = 12 };

enum usdt_operand { USDT_CONSTANT, USDT_REGISTER, USDT_MEMORY, USDT_INDEXED };

/* Registers are offsets into struct pt_regs. */
struct usdt_argument {
	enum usdt_operand operand;
	uint64_t value; /* the constant, or a displacement */
	uint16_t base, index;
	uint8_t scale_shift;
	uint8_t size;
	bool is_signed;
};

struct usdt_arguments {
	struct usdt_argument items[USDT_ARGUMENT_LIMIT];
	size_t count;
};

/* `text` is SIZE@OPERAND for each argument, in the architecture's assembler syntax. */
int usdt_parse_arguments(const char *text, const struct architecture *architecture,
			 struct usdt_arguments *arguments, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads where a USDT site keeps its arguments, and lays that out for <bpf/usdt.bpf.h>. */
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

/* The value sizes of the map of specs, before and since headers knew indexed operands. */
enum { USDT_OLD_SPEC_SIZE = 208, USDT_SPEC_SIZE = 304 };

/* Fills `size` bytes of `spec`, where `size` is one of the two. */
int usdt_encode_spec(const struct usdt_arguments *arguments, uint64_t cookie, void *spec,
		     size_t size, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decodes x86 with Capstone, which is opened on first need. Only its headers are needed to build.
 */
#include "symbols/machine_x86.h"

#if __has_include(<capstone/capstone.h>)
#include <capstone/capstone.h>

#include "base/optional_library.h"

#define FUNCTIONS(X) X(open) X(option) X(malloc) X(disasm_iter) X(reg_name) X(free) X(close)
#define SPELT(number) #number
#define FILE_OF(version) "libcapstone.so." SPELT(version)
#define PACKAGE_OF(version) "Capstone (libcapstone" SPELT(version) " or capstone)"

static struct {
#define X(name) __typeof__(cs_##name) *(name);
	FUNCTIONS(X)
#undef X
} cs;

struct decoder {
	csh handle;
	cs_insn *decoded;
};

static bool decoder_open(struct decoder *decoder, bool is_64_bit)
{
	if (cs.open(CS_ARCH_X86, is_64_bit ? CS_MODE_64 : CS_MODE_32, &decoder->handle))
		return false;
	cs.option(decoder->handle, CS_OPT_DETAIL, CS_OPT_ON);
	decoder->decoded = cs.malloc(decoder->handle);
	return decoder->decoded;
}

static void decoder_close(struct decoder *decoder)
{
	if (decoder->decoded)
		cs.free(decoder->decoded, 1);
	if (decoder->handle)
		cs.close(&decoder->handle);
}

static bool decode_next(const struct decoder *decoder, struct cursor *code, uint64_t address)
{
	return cs.disasm_iter(decoder->handle, &code->at, &code->left, &address, decoder->decoded);
}

/* Capstone 4 sorts a table during its first instruction, with no lock. */
static void warm_up(void)
{
	scoped(decoder_close) struct decoder decoder = {};
	struct cursor code = cursor_over("\xc3", 1, false);

	if (decoder_open(&decoder, true))
		decode_next(&decoder, &code, 0);
}

#define X(name) "cs_" #name "\0"
static struct optional_library capstone = {
	FILE_OF(CS_API_MAJOR), "decode machine code", PACKAGE_OF(CS_API_MAJOR), FUNCTIONS(X), &cs,
	.start = warm_up,
};
#undef X

static const struct machine_register *register_of(const struct decoder *decoder, x86_reg number)
{
	const char *name = number == X86_REG_INVALID ? "" : cs.reg_name(decoder->handle, number);

	return register_named(architecture_of_elf(EM_X86_64, true), name, strlen(name));
}

static struct code_pointer pointer_of(const struct decoder *decoder, const cs_x86_op *operand)
{
	const x86_op_mem *memory = &operand->mem;

	if (operand->type == X86_OP_REG)
		return (struct code_pointer){ .base = register_of(decoder, operand->reg) };
	/* An instruction counts from its end, but a probe on it has its start in the register. */
	return (struct code_pointer){
		register_of(decoder, memory->base),
		register_of(decoder, memory->index),
		memory->scale,
		(int32_t)(memory->disp +
			  (memory->base == X86_REG_RIP ? decoder->decoded->size : 0)),
		.in_memory = true,
		.is_thread_local = memory->segment == X86_REG_FS || memory->segment == X86_REG_GS,
	};
}

static void describe_jump(const struct decoder *decoder, struct instruction *instruction)
{
	const cs_x86_op *operand = decoder->decoded->detail->x86.operands;

	if (operand->type == X86_OP_IMM) {
		instruction->flow = decoder->decoded->id == X86_INS_JMP ? FLOW_JUMP : FLOW_BRANCH;
		instruction->target = operand->imm;
		return;
	}
	instruction->pointer = pointer_of(decoder, operand);
	if (instruction->pointer.is_thread_local ||
	    (operand->type == X86_OP_MEM && operand->mem.base == X86_REG_RIP))
		instruction->flow = FLOW_IMPORTED;
	else if (decoder->decoded->bytes[0] == X86_PREFIX_DS) /* which here means "notrack" */
		instruction->flow = FLOW_SWITCH;
	else
		instruction->flow = FLOW_COMPUTED;
}

static void describe_call(const cs_insn *decoded, struct instruction *call)
{
	const cs_x86_op *operand = decoded->detail->x86.operands;

	call->flow = FLOW_CALL;
	call->target = operand->type == X86_OP_IMM ? operand->imm : 0;
}

static void describe(const struct decoder *decoder, struct instruction *instruction)
{
	const cs_insn *decoded = decoder->decoded;

	instruction->operation = decoded->id;
	instruction->is_trap = decoded->id == X86_INS_UD2;
	if (decoded->id == X86_INS_RET)
		instruction->flow = FLOW_RETURN;
	else if (decoded->id == X86_INS_CALL)
		describe_call(decoded, instruction);
	else if (memchr(decoded->detail->groups, X86_GRP_JUMP, decoded->detail->groups_count))
		describe_jump(decoder, instruction);
}

/*
 * Capstone 4 lacks much of AVX-512, which the C library's string functions use. A vector
 * instruction never jumps, and its length follows from its opcode map.
 */
static bool skip_vector_instruction(struct cursor *code)
{
	static const uint8_t with_immediate[] = { 0x70, 0x71, 0x72, 0x73, 0xc2, 0xc4, 0xc5, 0xc6 };
	enum { ZERO_UPPER = 0x77 };
	struct cursor rest = *code;
	uint8_t prefix = cursor_u8(&rest), map = cursor_u8(&rest) & 7, opcode;

	if (prefix != VEX_2 && prefix != VEX_3 && prefix != EVEX)
		return false;
	map = prefix == VEX_2 ? 1 : map;
	if (map == 0 || map == 4 || map == 7)
		return false;
	cursor_take(&rest, prefix == VEX_2 ? 0 : prefix == VEX_3 ? 1 : 2);
	opcode = cursor_u8(&rest);
	if (map != 1 || opcode != ZERO_UPPER || prefix == EVEX)
		x86_skip_operand(&rest);
	if (map == 3 || (map == 1 && memchr(with_immediate, opcode, sizeof(with_immediate))))
		cursor_u8(&rest);
	if (!rest.overrun)
		*code = rest;
	return !rest.overrun;
}

/* It also lacks those for shadow stacks and protection keys, none of which has an immediate. */
static bool skip_system_instruction(struct cursor *code)
{
	static const uint8_t opcodes[] = { 0x01, 0x1e, 0xae };
	struct cursor rest = *code;
	uint8_t byte;

	do
		byte = cursor_u8(&rest);
	while (byte == 0xf3 || is_rex_prefix(byte));
	if (byte != 0x0f || !memchr(opcodes, cursor_u8(&rest), sizeof(opcodes)))
		return false;
	x86_skip_operand(&rest);
	if (!rest.overrun)
		*code = rest;
	return !rest.overrun;
}

int x86_decode(struct cursor code, uint64_t address, bool is_64_bit, instruction_list *list,
	       struct diag *diag)
{
	scoped(decoder_close) struct decoder decoder = {};

	if (optional_library_open(&capstone, diag))
		return diag->code;
	if (!decoder_open(&decoder, is_64_bit))
		return diag_no_memory(diag);
	while (code.left) {
		struct instruction instruction = { .address = address };
		size_t available = code.left;

		if (!is_64_bit ||
		    !(skip_vector_instruction(&code) || skip_system_instruction(&code))) {
			if (!decode_next(&decoder, &code, address))
				return 0;
			describe(&decoder, &instruction);
		}
		instruction.size = available - code.left;
		address += instruction.size;
		if (vector_push(list, instruction))
			return diag_no_memory(diag);
	}
	return 1;
}
#else
int x86_decode(struct cursor code maybe_unused, uint64_t address maybe_unused,
	       bool is_64_bit maybe_unused, instruction_list *list maybe_unused, struct diag *diag)
{
	return diag_fail(diag, -EOPNOTSUPP,
			 "cannot decode machine code: this library was built without Capstone; "
			 "build it again with its headers (libcapstone-dev) installed");
}
#endif

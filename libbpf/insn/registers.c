/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The register tables and calling conventions of registers.h. A register's offset is that in the
 * architecture's struct pt_regs, and its DWARF number comes from the psABI.
 */
#include "insn/registers.h"

#include <string.h>

#include "base/compiler.h"

/* clang-format off */
static const struct machine_register x86_64_registers[] = {
	{ "rax eax ax al", 0, 80 },        { "rdx edx dx dl", 1, 96 },
	{ "rcx ecx cx cl", 2, 88 },        { "rbx ebx bx bl", 3, 40 },
	{ "rsi esi si sil", 4, 104 },      { "rdi edi di dil", 5, 112 },
	{ "rbp ebp bp bpl", 6, 32 },       { "rsp esp sp spl", 7, 152 },
	{ "r8 r8d r8w r8b", 8, 72 },       { "r9 r9d r9w r9b", 9, 64 },
	{ "r10 r10d r10w r10b", 10, 56 },  { "r11 r11d r11w r11b", 11, 48 },
	{ "r12 r12d r12w r12b", 12, 24 },  { "r13 r13d r13w r13b", 13, 16 },
	{ "r14 r14d r14w r14b", 14, 8 },   { "r15 r15d r15w r15b", 15, 0 },
	{ "rip eip ip", 16, 128 },         { "rflags eflags flags", 49, 144 },
};

static const struct machine_register i386_registers[] = {
	{ "eax ax al", 0, 24 }, { "ecx cx cl", 1, 4 }, { "edx dx dl", 2, 8 }, { "ebx bx bl", 3, 0 },
	{ "esp sp", 4, 60 },    { "ebp bp", 5, 20 },   { "esi si", 6, 12 },   { "edi di", 7, 16 },
	{ "eip ip", 8, 48 },
};

/* A 64-bit kernel saves a 32-bit program's registers in the lower halves of its own. */
static const struct machine_register i386_on_x86_64_registers[] = {
	{ "eax ax al", 0, 80 }, { "ecx cx cl", 1, 88 }, { "edx dx dl", 2, 96 },
	{ "ebx bx bl", 3, 40 }, { "esp sp", 4, 152 },   { "ebp bp", 5, 32 },
	{ "esi si", 6, 104 },   { "edi di", 7, 112 },   { "eip ip", 8, 128 },
};

#define X(n) { "x" #n " w" #n, n, 8 * (n) }
static const struct machine_register arm64_registers[] = {
	X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10), X(11), X(12), X(13),
	X(14), X(15), X(16), X(17), X(18), X(19), X(20), X(21), X(22), X(23), X(24), X(25), X(26),
	X(27), X(28),
	{ "x29 w29 fp", 29, 232 }, { "x30 w30 lr", 30, 240 }, { "sp wsp", 31, 248 },
	{ "pc", 32, 256 }, { "pstate", NO_DWARF_NUMBER, 264 },
};
#undef X

#define R(n, aliases) { "r" #n aliases, n, 4 * (n) }
static const struct machine_register arm_registers[] = {
	R(0, ""), R(1, ""), R(2, ""), R(3, ""), R(4, ""), R(5, ""), R(6, ""), R(7, ""), R(8, ""),
	R(9, " sb"), R(10, " sl"), R(11, " fp"), R(12, " ip"), R(13, " sp"), R(14, " lr"),
	R(15, " pc"),
};
#undef R

/* In struct pt_regs, the registers come after `args` and the two words of the PSW. */
#define R(n) { "r" #n, n, 24 + 8 * (n) }
static const struct machine_register s390x_registers[] = {
	R(0), R(1), R(2), R(3), R(4), R(5), R(6), R(7), R(8), R(9), R(10), R(11), R(12), R(13),
	R(14), R(15),
};
#undef R

/* The program counter takes the place of x0, which is always zero. */
#define X(n, names) { names " x" #n, n, 8 * (n) }
static const struct machine_register riscv64_registers[] = {
	{ "pc", NO_DWARF_NUMBER, 0 },
	X(1, "ra"), X(2, "sp"), X(3, "gp"), X(4, "tp"), X(5, "t0"), X(6, "t1"), X(7, "t2"),
	X(8, "s0 fp"), X(9, "s1"), X(10, "a0"), X(11, "a1"), X(12, "a2"), X(13, "a3"), X(14, "a4"),
	X(15, "a5"), X(16, "a6"), X(17, "a7"), X(18, "s2"), X(19, "s3"), X(20, "s4"), X(21, "s5"),
	X(22, "s6"), X(23, "s7"), X(24, "s8"), X(25, "s9"), X(26, "s10"), X(27, "s11"), X(28, "t3"),
	X(29, "t4"), X(30, "t5"), X(31, "t6"),
};
#undef X

/* By default the assembler writes a register as its bare number. */
#define R(n) { "r" #n " " #n, n, 8 * (n) }
static const struct machine_register powerpc64_registers[] = {
	R(0), R(1), R(2), R(3), R(4), R(5), R(6), R(7), R(8), R(9), R(10), R(11), R(12), R(13),
	R(14), R(15), R(16), R(17), R(18), R(19), R(20), R(21), R(22), R(23), R(24), R(25), R(26),
	R(27), R(28), R(29), R(30), R(31),
	{ "nip", NO_DWARF_NUMBER, 256 },
};
#undef R

#define R(n, aliases) { "r" #n aliases, n, 8 * (n) }
static const struct machine_register loongarch64_registers[] = {
	R(0, " zero"), R(1, " ra"), R(2, " tp"), R(3, " sp"), R(4, " a0"), R(5, " a1"), R(6, " a2"),
	R(7, " a3"), R(8, " a4"), R(9, " a5"), R(10, " a6"), R(11, " a7"), R(12, " t0"),
	R(13, " t1"), R(14, " t2"), R(15, " t3"), R(16, " t4"), R(17, " t5"), R(18, " t6"),
	R(19, " t7"), R(20, " t8"), R(21, ""), R(22, " fp s9"), R(23, " s0"), R(24, " s1"),
	R(25, " s2"), R(26, " s3"), R(27, " s4"), R(28, " s5"), R(29, " s6"), R(30, " s7"),
	R(31, " s8"),
};
#undef R
/* clang-format on */

static const struct calling_convention x86_64_calls = {
	.arguments = { 5, 4, 1, 2, 8, 9 },
	.argument_count = 6,
	.results = { 0, 1 },
	.stack_pointer = 7,
	.program_counter = 16,
	.entry_frame_size = 8,
	.result_address_is_argument = true,
	.go =
		&(const struct go_convention){
			{ 0, 3, 2, 5, 4, 8, 9, 10, 11 }, 9, 15, .goroutine = 14 },
};

static const struct calling_convention i386_calls = {
	.results = { 0, 2 },
	.stack_pointer = 4,
	.program_counter = 8,
	.entry_frame_size = 4,
	.result_address_is_argument = true,
};

static const struct calling_convention arm64_calls = {
	.arguments = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.argument_count = 8,
	.results = { 0, 1 },
	.stack_pointer = 31,
	.program_counter = 32,
	.never_returns_to_registers = true,
	.passes_large_by_address = true,
	.go = &(const struct go_convention){ { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
					       15 },
					     16,
					     16,
					     .goroutine = 28 },
};

#define REGISTERS(table) table, ARRAY_SIZE(table)

static const struct architecture architectures[] = {
	{ "x86-64", EM_X86_64, 8, REGISTERS(x86_64_registers), &x86_64_calls },
	{ "arm64", EM_AARCH64, 8, REGISTERS(arm64_registers), &arm64_calls },
	{ "i386", EM_386, 4, REGISTERS(i386_registers), NULL },
	{ "arm", EM_ARM, 4, REGISTERS(arm_registers), NULL },
	{ "s390x", EM_S390, 8, REGISTERS(s390x_registers), NULL },
	{ "riscv64", EM_RISCV, 8, REGISTERS(riscv64_registers), NULL },
	{ "powerpc64", EM_PPC64, 8, REGISTERS(powerpc64_registers), NULL },
	{ "loongarch64", EM_LOONGARCH, 8, REGISTERS(loongarch64_registers), NULL },
};

static const struct architecture i386_on_x86_64 = { "i386", EM_386, 4,
						    REGISTERS(i386_on_x86_64_registers),
						    &i386_calls };

#if defined(__x86_64__)
#define HOST_MACHINE EM_X86_64
#elif defined(__aarch64__)
#define HOST_MACHINE EM_AARCH64
#elif defined(__i386__)
#define HOST_MACHINE EM_386
#elif defined(__arm__)
#define HOST_MACHINE EM_ARM
#elif defined(__s390x__)
#define HOST_MACHINE EM_S390
#elif defined(__riscv)
#define HOST_MACHINE EM_RISCV
#elif defined(__powerpc64__)
#define HOST_MACHINE EM_PPC64
#elif defined(__loongarch__)
#define HOST_MACHINE EM_LOONGARCH
#else
#define HOST_MACHINE EM_NONE
#endif

const struct architecture *architecture_of_elf(uint16_t elf_machine, bool is_64_bit)
{
	for (size_t i = 0; i < ARRAY_SIZE(architectures); i++) {
		const struct architecture *architecture = &architectures[i];

		if (architecture->elf_machine == elf_machine &&
		    architecture->word_size == (is_64_bit ? 8 : 4))
			return architecture;
	}
	return NULL;
}

const struct architecture *architecture_of_host(void)
{
	return architecture_of_elf(HOST_MACHINE, sizeof(long) == 8);
}

const struct architecture *architecture_of_program(uint16_t elf_machine, bool is_64_bit)
{
	if (elf_machine == EM_386 && !is_64_bit && HOST_MACHINE != EM_386)
		return &i386_on_x86_64;
	return architecture_of_elf(elf_machine, is_64_bit);
}

bool architecture_runs_here(const struct architecture *architecture)
{
	return architecture == architecture_of_host() ||
	       (architecture == &i386_on_x86_64 && HOST_MACHINE == EM_X86_64);
}

static bool is_spelt(const struct machine_register *reg, const char *name, size_t length)
{
	for (const char *spelling = reg->names; *spelling;) {
		size_t size = strcspn(spelling, " ");

		if (size == length && memcmp(spelling, name, length) == 0)
			return true;
		spelling += size + (spelling[size] == ' ');
	}
	return false;
}

const struct machine_register *register_named(const struct architecture *architecture,
					      const char *name, size_t length)
{
	for (size_t i = 0; i < architecture->register_count; i++)
		if (is_spelt(&architecture->registers[i], name, length))
			return &architecture->registers[i];
	return NULL;
}

const struct machine_register *register_numbered(const struct architecture *architecture,
						 uint64_t dwarf)
{
	for (size_t i = 0; i < architecture->register_count; i++) {
		const struct machine_register *reg = &architecture->registers[i];

		if (reg->dwarf != NO_DWARF_NUMBER && (uint64_t)reg->dwarf == dwarf)
			return reg;
	}
	return NULL;
}

int register_argument_index(const struct architecture *architecture, uint64_t offset)
{
	for (int i = 0; i < architecture->calls->argument_count; i++)
		if (register_numbered(architecture, architecture->calls->arguments[i])->offset ==
		    offset)
			return i;
	return -1;
}

int register_name_length(const struct machine_register *reg)
{
	return (int)strcspn(reg->names, " ");
}

const struct machine_register *register_program_counter(const struct architecture *architecture)
{
	static const char *const names[] = { "pc", "ip", "nip" };
	const struct machine_register *found = NULL;

	for (size_t i = 0; architecture && !found && i < ARRAY_SIZE(names); i++)
		found = register_named(architecture, names[i], strlen(names[i]));
	return found;
}

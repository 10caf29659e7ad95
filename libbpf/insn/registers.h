/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The registers of each architecture, where a probe finds them, and how functions are called.
 * Every table is built on every host.
 */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef EM_LOONGARCH
#define EM_LOONGARCH 258
#endif

enum { NO_DWARF_NUMBER = -1, MAX_ARGUMENT_REGISTERS = 8 };

struct machine_register {
	/*
	 * The register's names, separated by spaces and without `%` or `$`. The first is the usual
	 * one. The others include the names of its low parts, such as "eax".
	 */
	const char *names;
	int16_t dwarf;
	uint16_t offset; /* in the kernel's struct pt_regs */
};

enum { ARM64_LINK_REGISTER = 30 };

/* Go's register ABI. Results are returned in the same registers that pass arguments. */
struct go_convention {
	uint8_t registers[16];
	uint8_t register_count, float_count;
	/* The register that points to the running goroutine. */
	uint8_t goroutine;
};

/* How functions are called. Registers are given by their DWARF numbers. */
struct calling_convention {
	uint8_t arguments[MAX_ARGUMENT_REGISTERS];
	uint8_t argument_count;
	uint8_t results[2];
	uint8_t stack_pointer;
	uint8_t program_counter;
	/*
	 * The distance from the stack pointer at a function's entry to the first argument on the
	 * stack: the size of the return address, if a call pushes one.
	 */
	uint8_t entry_frame_size;
	/* Once an argument has gone to the stack for lack of registers, all later ones do. */
	bool never_returns_to_registers;
	/* A struct that is too large for registers is passed by address, not on the stack. */
	bool passes_large_by_address;
	/* The caller passes the address for a large result as a hidden first argument. */
	bool result_address_is_argument;
	const struct go_convention *go; /* NULL where Go uses only the stack */
};

struct architecture {
	const char *name;
	uint16_t elf_machine;
	uint8_t word_size;
	const struct machine_register *registers;
	size_t register_count;
	const struct calling_convention *calls; /* NULL where only the registers are known */
};

/* Each gives NULL for an architecture that has no table. */
const struct architecture *architecture_of_host(void);
const struct architecture *architecture_of_elf(uint16_t elf_machine, bool is_64_bit);

/*
 * The same for a user program. A 32-bit x86 program gets a table with the offsets at which a 64-bit
 * kernel saves its registers.
 */
const struct architecture *architecture_of_program(uint16_t elf_machine, bool is_64_bit);

/* Whether this machine's probes save a program's registers where this table expects them. */
bool architecture_runs_here(const struct architecture *architecture);

/* `name` has `length` characters, without `%` or `$`. Both return NULL for no such register. */
const struct machine_register *register_named(const struct architecture *architecture,
					      const char *name, size_t length);
const struct machine_register *register_numbered(const struct architecture *architecture,
						 uint64_t dwarf);

/* Returns NULL if `architecture` is NULL, or if its table has no program counter. */
const struct machine_register *register_program_counter(const struct architecture *architecture);

/*
 * Returns the index of the argument that is passed in the register at this offset of struct
 * pt_regs, or -1. The architecture must have `calls`.
 */
int register_argument_index(const struct architecture *architecture, uint64_t offset);

/* The length of the register's usual name, for printing `names` with "%.*s". */
int register_name_length(const struct machine_register *reg);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The registers of each architecture, where a probe finds them, and how functions are called.
 * Every table is built on every host.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* Go's own convention, whose results come in the registers of its arguments. */
struct go_convention {
	uint8_t registers[16];
	uint8_t register_count, float_count;
	uint8_t goroutine;
};

/* Registers are given by their DWARF numbers. */
struct calling_convention {
	uint8_t arguments[MAX_ARGUMENT_REGISTERS];
	uint8_t argument_count;
	uint8_t results[2];
	uint8_t stack_pointer;
	uint8_t program_counter;
	/* From the stack pointer at a function's entry to the first argument on the stack. */
	uint8_t entry_frame_size;
	/* Once an argument has gone to the stack for lack of registers, all later ones do. */
	bool never_returns_to_registers;
	/* A larger structure is passed by its address, where others copy it to the stack. */
	bool passes_large_by_address;
	/* A large result's address is the first argument. */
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

/* The same for a program, whose registers may be found in those of a 64-bit host. */
const struct architecture *architecture_of_program(uint16_t elf_machine, bool is_64_bit);

/* Whether a probe on this machine saves the registers of such a program where its table says. */
bool architecture_runs_here(const struct architecture *architecture);

/* `name` has `length` characters and no sigil. Each gives NULL if there is no such register. */
const struct machine_register *register_named(const struct architecture *architecture,
					      const char *name, size_t length);
const struct machine_register *register_numbered(const struct architecture *architecture,
						 uint64_t dwarf);

/* NULL if the architecture is NULL, or its table lacks one. */
const struct machine_register *register_program_counter(const struct architecture *architecture);

/* Which argument the register at this offset of struct pt_regs carries, or -1. Needs `calls`. */
int register_argument_index(const struct architecture *architecture, uint64_t offset);

/* The length of the first spelling, for "%.*s". */
int register_name_length(const struct machine_register *reg);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A program as the kernel got it, with all that the object says about each instruction: its line,
 * its function, what it refers to, and the variables that live around it. load/listing.c makes one.
 */
#pragma once

#include <bpf/graft.h>
#include <linux/bpf.h>

#include "base/vector.h"
#include "btf/types.h"
#include "insn/insn.h"
#include "symbols/dwarf/bpf_locals.h"

struct listed_function {
	const char *name;
	uint32_t start, end;
	uint32_t type_id; /* of its FUNC, or 0 */
};

enum symbol_kind { SYMBOL_MAP, SYMBOL_DATA, SYMBOL_KERNEL };

/* What a wide load, or the call of a kfunc, refers to. */
struct listed_symbol {
	uint32_t insn;
	enum symbol_kind kind;
	const char *name; /* of the map, the data section or the extern */
	uint32_t map_type, value_size;
	uint32_t value_type_id; /* of a data section, its DATASEC; 0 if unknown */
	uint32_t offset; /* into a data section */
	bool is_weak; /* an extern that reads as 0 where the kernel lacks it */
};

/* The vectors are sorted by instruction, except those that come from DWARF. */
struct listing {
	const struct bpf_insn *insns;
	uint32_t count;
	enum bpf_prog_type type;
	enum bpf_attach_type attach_type;
	const char *section, *license;
	bool sleepable;
	const char *sleepable_section; /* the form of its section that may sleep, or NULL */

	const struct btf *btf; /* may be NULL */
	VECTOR(struct bpf_line_info) lines;
	VECTOR(struct listed_function) functions;
	VECTOR(struct listed_symbol) symbols;
	local_list locals; /* empty without DWARF */
	inlining_list inlinings; /* likewise */
};

void listing_release(struct listing *listing);

/* Returns the instruction, or a no-op for an index beyond the end. */
const struct bpf_insn *listing_insn(const struct listing *listing, uint32_t insn);

/*
 * The result's `file` is NULL if the object has no line for the instruction. The BTF owns the
 * strings.
 */
struct graft_line listing_line(const struct listing *listing, uint32_t insn);

/*
 * The same for an instruction that uses a name, such as "task_struct.pid". clang may give it no
 * line of its own, and then it seems to belong to the one before. So if only the next has the
 * name's last part, that is returned.
 */
struct graft_line listing_line_naming(const struct listing *listing, uint32_t insn,
				      const char *name);

bool listing_is_in_header(const struct listing *listing, uint32_t insn);

/* Each of these returns NULL if there is none. */
const struct listed_function *listing_function(const struct listing *listing, uint32_t insn);
const struct listed_symbol *listing_symbol(const struct listing *listing, uint32_t insn);
const struct btf_type *listing_prototype(const struct listing *listing, uint32_t insn);

/*
 * Returns the innermost call that the instruction was inlined from and that is in its function's
 * own file, or NULL.
 */
const struct inlining *listing_inlining(const struct listing *listing, uint32_t insn);

/* Returns the line of that call. It has no text unless some instruction is on that line too. */
struct graft_line listing_inlining_line(const struct listing *listing, uint32_t insn);

/* The name of the helper, kfunc or function that an instruction calls; "" if it calls none. */
const char *listing_callee(const struct listing *listing, uint32_t insn);

/* Returns the variable that occupies this byte of the frame at that instruction, or NULL. */
const struct local *listing_local_at(const struct listing *listing, uint32_t insn, int64_t offset);

/* A variable or member, or an array within one. */
struct extent {
	const char *name; /* NULL if nothing is known */
	int64_t start, size; /* in the type that was searched */
	uint32_t element_size; /* 0 unless it is an array */
};

/*
 * Returns the innermost part of a type that contains the byte at `offset` and whose name occurs in
 * the source's `expression`. If `expression` is "", it returns a data section's variable, or an
 * array that starts there. If `stride` is not 0, the part must be an array whose elements have that
 * size.
 */
struct extent listing_extent(const struct listing *listing, uint32_t type_id, int64_t offset,
			     uint64_t stride, const char *expression);

/* How many bytes below the frame pointer these instructions reach. */
uint32_t code_stack_depth(const struct bpf_insn *insns, uint32_t count);

/* Whether it is a jump that may or may not be taken. */
static inline bool insn_is_branch(const struct bpf_insn *insn)
{
	int operation = BPF_OP(insn->code);

	return (BPF_CLASS(insn->code) == BPF_JMP || BPF_CLASS(insn->code) == BPF_JMP32) &&
	       operation != BPF_JA && operation != BPF_CALL && operation != BPF_EXIT;
}

static inline bool insn_is_goto(const struct bpf_insn *insn)
{
	return insn->code == (BPF_JMP | BPF_JA) || insn->code == (BPF_JMP32 | BPF_JA);
}

static inline bool insn_is_arithmetic(const struct bpf_insn *insn)
{
	return BPF_CLASS(insn->code) == BPF_ALU || BPF_CLASS(insn->code) == BPF_ALU64;
}

static inline bool insn_adds_constant(const struct bpf_insn *insn)
{
	return insn->code == insn_alu_imm(BPF_ADD, 0, 0).code;
}

static inline bool insn_is_store(const struct bpf_insn *insn)
{
	return BPF_CLASS(insn->code) == BPF_ST || BPF_CLASS(insn->code) == BPF_STX;
}

/* Returns the index that the jump or function call at index `at` leads to. */
static inline int64_t insn_target(const struct bpf_insn *insn, uint32_t at)
{
	bool is_far = insn->code == (BPF_JMP32 | BPF_JA) || insn->code == (BPF_JMP | BPF_CALL) ||
		      BPF_CLASS(insn->code) == BPF_LD;

	return (int64_t)at + 1 + (is_far ? insn->imm : insn->off);
}

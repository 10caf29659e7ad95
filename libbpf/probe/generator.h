/* SPDX-License-Identifier: BSD-2-Clause */
/* What the parts of a prologue are written with, and the registers that they agree on. */
#pragma once

#include "insn/emit.h"
#include "probe/prologue.h"

enum {
	CONTEXT = BPF_REG_6,
	FRAME = BPF_REG_7,
	SITE = BPF_REG_8, /* until the frame or the values need the register */
	STACK = BPF_REG_10,
};

/* The stack slot for a helper's key or result. Those below it hold operands. */
enum { SLOT = -8 };

#define IN_FRAME(field) ((int16_t)offsetof(struct frame, field))

struct generator {
	struct emitter code;
	VECTOR(struct reference) references;
	const struct prologue_recipe *recipe;
	struct sample_layout layout;
};

static inline void put(struct generator *generator, struct bpf_insn insn)
{
	emit(&generator->code, insn);
}

/* dst = the map, or the address of a byte in its only value. */
void put_map(struct generator *generator, int dst, uint32_t map);
void put_map_value(struct generator *generator, int dst, uint32_t map, uint32_t offset);

/* r0 = the element whose key lies at `key` on the stack; without one, goes to `missing`. */
void put_lookup(struct generator *generator, uint32_t map, int16_t key, struct label missing);

/* Adds one to the number at the address in `address`, which is not r1. */
void put_increment(struct generator *generator, int address);

/* Frees the generator, and returns its code in `arena`. NULL if memory ran out. */
struct function *generator_finish(struct generator *generator, struct arena *arena);

/* Goes to `outside` unless the current process passes the filter. */
void put_filter(struct generator *generator, const struct process_filter *filter,
		struct label outside);

/* r0 = the current process's ID above its thread's, for a sample. */
void put_current_ids(struct generator *generator, const struct process_filter *filter);

/* Fetches the values: into the frame if there is one, and otherwise into r2 to r5. */
void put_values(struct generator *generator, bool has_frame);

/* At a function's entry: saves its argument registers for the sites inside it. */
void put_save_arguments(struct generator *generator);

/* Moves a handler's arguments from the frame to r2 to r5. */
void put_arguments(struct generator *generator);

/* Adds the call chains to the frame's sample. Needs CONTEXT, and uses r8. */
void put_chains(struct generator *generator);

/* Completes the frame's sample and writes it to the ring buffer. */
void put_sample(struct generator *generator);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A script is a loader that is being generated: a BPF program that calls bpf() step by step, and
 * the data that it works on. The data is the value of the loader's only map. It holds the
 * attributes of each command, which are complete except for the addresses and descriptors that the
 * steps fill in.
 *
 * When the loader runs, a step that fails ends it with that error. While it is generated, the first
 * failure is remembered and makes later calls harmless, so callers check only script_error().
 */
#pragma once

#include "base/compiler.h"
#include "insn/emit.h"

/* The loader's context is in this register throughout. */
enum { CONTEXT = BPF_REG_6 };

/* An offset into the data. */
typedef uint32_t place;

struct script {
	struct emitter steps;
	VECTOR(uint8_t) data;
	bool big_endian; /* of the machine that will run it */
	bool verbose; /* the loader prints each step's result to the trace pipe */
	const char *subject; /* the name of the current map or program, for that output */
	/* Where the steps keep the descriptors that they open only for their own use. */
	VECTOR(place) temporaries;
	int error;
};

/* The verifier refuses a larger constant offset into a map's value. */
enum { DATA_LIMIT = 1 << 29 };

/* Returns 0, -ENOMEM, or -E2BIG if there is more data than instructions can address. */
int script_error(const struct script *script);
void script_free(struct script *script);

static inline bool script_is_foreign(const struct script *script)
{
	return script->big_endian != HOST_IS_BIG_ENDIAN;
}

/*
 * Adding data. Everything that is added is aligned to 8 bytes.
 */

/* NULL stands for zeros. */
place data_add(struct script *script, const void *bytes, size_t size);
place data_add_string(struct script *script, const char *text, size_t length);

/* These convert to the loader's byte order. */
place data_add_words(struct script *script, const void *words, size_t size);
place data_add_insns(struct script *script, const struct bpf_insn *insns, size_t count);
void data_set_number(struct script *script, place at, size_t size, uint64_t number);

/* Room for `count` descriptors, each -1 until a step opens it. */
place data_add_descriptors(struct script *script, size_t count);

/* Has the descriptor at this place closed when the loader ends, and returns the place. */
place data_make_temporary(struct script *script, place descriptor);

/*
 * Attributes.
 */

/* Adds room for a union bpf_attr, up to and including the field `last`. */
#define data_add_attributes(script, last) data_add(script, NULL, ATTRIBUTES_SIZE(last))
#define ATTRIBUTES_SIZE(last) FIELD_END(union bpf_attr, last)
#define ATTRIBUTE(attributes, field) ((attributes) + (place)offsetof(union bpf_attr, field))

#define data_set_attribute(script, attributes, field, number)                                      \
	data_set_number(script, ATTRIBUTE(attributes, field),                                      \
			sizeof(((union bpf_attr *)0)->field), number)

/* Sets a map's or program's name, cut to what the kernel takes. */
void data_set_name(struct script *script, place at, const char *name);

/*
 * Steps. Each may change r0 to r5, and r9.
 */

/* reg = the address of a place. The emitter need not be the script's. */
void emit_place(struct emitter *emitter, int reg, place at);

/* `width` is BPF_W, BPF_DW and so on. A store clobbers only r5, and a load only `reg`. */
void emit_load_place(struct emitter *emitter, int width, int reg, place from);
void step_store(struct script *script, int width, place to, int reg);

void step_copy_word(struct script *script, place to, place from);
void step_store_address(struct script *script, place to, place of);

/* Passes the context's log settings on: its level, size and buffer go to these places. */
void step_pass_log(struct script *script, place level, place size, place buffer);

/* r0 = bpf(command, attributes, size) */
void step_try_bpf(struct script *script, enum bpf_cmd command, place attributes, size_t size);

/* Ends the loader if r0 is an error. */
void step_check(struct script *script);

/* step_try_bpf(), followed by step_check(). */
void step_bpf(struct script *script, enum bpf_cmd command, place attributes, size_t size);

/*
 * Looks a type up in the BTF of the kernel and its modules. Leaves an error in r0, or else the ID
 * in its low half and a new descriptor of the module's BTF, or 0, in its high half.
 */
void step_find_type(struct script *script, const char *name, size_t length, unsigned int kind);

/*
 * After a successful step_find_type(): r1 = the module's descriptor, or 0 for vmlinux. A descriptor
 * is also stored at `descriptor`, and closed when the loader ends.
 */
void step_keep_module(struct script *script, place descriptor);

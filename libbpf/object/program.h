/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * struct bpf_program. One of these can be several programs in the kernel, called its variants: a
 * probe specification needs one for each way of fetching its values. Other programs have just one.
 */
#pragma once

#include <bpf/libbpf.h>

#include "object/handlers.h"
#include "object/plugin.h"
#include "parse/description.h"
#include "parse/sections.h"

/* Where the verifier's log goes, and how much it says. */
struct log_settings {
	char *buffer; /* the caller's, or NULL */
	size_t size;
	uint32_t level;
};

int log_settings_set_buffer(struct log_settings *log, char *buffer, size_t size, struct diag *diag);

/* Where a function starts in linked code. `function` is its index in the description. */
struct placement {
	uint32_t function;
	uint32_t start;
};

/*
 * A program's code as the kernel gets it: prologue, body and subprograms. Instruction indices count
 * from the start of the prologue.
 */
struct linked_code {
	VECTOR(struct bpf_insn) insns;
	VECTOR(struct placement) placements; /* the body first */
	VECTOR(struct reference) references; /* to maps, data, externs and jump tables */
	VECTOR(char) records[RECORD_KINDS]; /* func_info and line_info, as bytes */
};

/* One program in the kernel. */
struct variant {
	/*
	 * Code that runs first and falls through into the body; only its instructions and
	 * references are used. It is borrowed until loading ends, and NULL for a plain program.
	 */
	const struct function *prologue;
	/* These override the program's unless they are 0. `target` is an ID in the kernel's BTF. */
	enum bpf_prog_type type;
	enum bpf_attach_type attach_type;
	uint32_t target;
	bool is_optional; /* if the kernel refuses it, it just stays unloaded */
	struct linked_code code; /* empty until the object is prepared */
	int fd; /* -1 unless loaded */
};

struct bpf_program {
	struct bpf_object *object;
	const struct function *function;
	const char *name, *section_name;
	const char *title; /* for a generated program, the name to use in messages; else NULL */

	/* At most one of these three is set. */
	const struct section_kind *kind;
	struct section_handler handler; /* registered by the caller, if its ID is not 0 */
	enum claim claim;

	enum bpf_prog_type type;
	enum bpf_attach_type expected_attach_type;
	uint32_t flags, ifindex;
	bool autoload, autoattach;
	bool optional; /* if it cannot be loaded or attached, the object goes on without it */
	struct log_settings log;
	const struct graft_problem *problem; /* why the verifier rejected it, or NULL */

	/* The attach target of a tracing, LSM, extension or struct_ops program. */
	struct {
		int program_fd; /* the target program, which the caller owns, or 0 */
		int btf_fd; /* a module's BTF, which this program owns, or 0 */
		uint32_t btf_id;
		const char *name; /* for a backend that looks it up later */
	} target;

	/* The function's own instructions, or the caller's replacement. */
	struct bpf_insn *body;
	uint32_t body_count;

	/* At least one. The first is what bpf_program__fd() and bpf_program__insns() show. */
	struct {
		struct variant *items;
		size_t count;
	} variants;
	void *plugin_state; /* belongs to EXTENSION_PLUGIN */
};

/* The first variant's descriptor, or -1. */
static inline int program_fd(const struct bpf_program *program)
{
	return program->variants.items[0].fd;
}

static inline bool program_is_linked(const struct bpf_program *program)
{
	return program->variants.items[0].code.placements.count > 0;
}

/* Whether the program has a built-in section name with any of these `enum section_flag` bits. */
static inline bool program_section_has(const struct bpf_program *program, unsigned int flags)
{
	return program->kind && (program->kind->flags & flags);
}

/* The flags for loading that its built-in section implies. */
static inline uint32_t program_section_flags(const struct bpf_program *program)
{
	return (program_section_has(program, SECTION_SLEEPABLE) ? BPF_F_SLEEPABLE : 0) |
	       (program_section_has(program, SECTION_XDP_FRAGS) ? BPF_F_XDP_HAS_FRAGS : 0);
}

/* Replaces the variants by `count` empty ones, before linking. Returns 0 or -ENOMEM. */
int program_set_variants(struct bpf_program *program, size_t count);

/* Returns the placement that contains an instruction. The prologue counts as part of the body. */
const struct placement *linked_placement_at(const struct linked_code *code, uint32_t insn);

/* `kind` is FUNCTION_RECORDS or LINE_RECORDS. */
uint32_t linked_record_count(const struct linked_code *code, const struct description *description,
			     int kind);

enum { SUBJECT_SIZE = 160 };

/* What a message about the program starts with, such as "prog 'NAME'". Returns `subject`. */
const char *program_subject(const struct bpf_program *program, char subject[SUBJECT_SIZE]);

/* Adds that as a failure's subject, unless this is a generated object's only program. */
int diag_within_program(struct diag *diag, const struct bpf_program *program);

/*
 * Logs that an optional program is left out after this failure. The notice has only the reason, as
 * nothing needs fixing; the whole message is at debug level.
 */
void program_note_omission(const struct bpf_program *program, const struct diag *diag);

/* Closes every variant's descriptor. */
void program_unload(struct bpf_program *program);

/* Frees every variant's linked code. */
void program_unlink(struct bpf_program *program);

/* Frees what the handle owns. */
void program_release(struct bpf_program *program);

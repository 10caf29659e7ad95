/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A backend (load/backend.h) that simulates a kernel of the test's choosing, and records what it
 * was asked to do.
 */
#pragma once

#include "load/backend.h"

/* A small object may ask for gibibytes of zeros, so only this much of a value is recorded. */
enum { RECORDED_VALUE_LIMIT = 1 << 20 };

struct recorded_element {
	uint32_t key;
	void *value; /* NULL for zeros; for a map of maps, the inner map's descriptor */
};

struct recorded_map {
	const char *name;
	struct map_definition definition;
	struct bpf_map_create_opts options;
	int fd;
	bool frozen;
	VECTOR(struct recorded_element) elements;
};

struct recorded_program {
	const char *name;
	enum bpf_prog_type type;
	struct bpf_insn *insns;
	size_t insn_count;
	struct bpf_prog_load_opts options; /* with copies of the records */
	int fd;
	VECTOR(const char *) bound_maps;
};

struct recording {
	struct backend backend; /* give it BTF with kernel_types_use(&backend.types, ...) */

	/*
	 * The kernel to simulate. By default it has every feature, and no symbols or configuration.
	 */
	bool lacks[FEATURE_COUNT];
	const char *kallsyms_path;
	const char *config;
	int btf_error, typed_map_error, map_error, program_error;
	const char *verifier_log; /* written to a program's log, if it asks for one */

	/* What happened. */
	bool asked[FEATURE_COUNT];
	struct btf *btf;
	VECTOR(struct recorded_map) maps;
	VECTOR(struct recorded_program) programs;
	int program_attempts;
	struct recorded_copy *copies; /* what the records point to */
};

/*
 * Makes the object load into a new recording, which lasts until the test ends. Returns NULL if
 * memory ran out.
 */
struct recording *record_loading(struct bpf_object *object);

/*
 * Does the same with the caller's recording, which must be zero except for the kernel to simulate.
 * Returns 0 or -ENOMEM. Close the object before releasing the recording.
 */
int recording_start(struct recording *recording, struct bpf_object *object);
void recording_release(struct recording *recording);

/* Each fails the test if there is no such thing. */
const struct recorded_map *recorded_map(const struct recording *recording, const char *name);
const struct recorded_program *recorded_program(const struct recording *recording,
						const char *name);

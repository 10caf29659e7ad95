/* SPDX-License-Identifier: BSD-2-Clause */
/* Says why the kernel refused a program. The analysis of the verifier's log is in verifier/. */
#pragma once

#include "load/poison.h"
#include "verifier/listing.h"

/* A program that the kernel has refused, with what was submitted and what came back. */
struct refusal {
	struct bpf_program *program;
	const struct linked_code *code;
	const struct bpf_prog_load_opts *options;
	const char *log; /* the verifier's, or NULL */
	struct poison poison;
	int err;
};

/*
 * Overwrites the load's diagnostic with the explanation, and sets the program's `problem` if the
 * cause is known. Returns `refusal->err`.
 */
int explain_refusal(struct load *load, const struct refusal *refusal) cold_path;

/*
 * Does the same for code that is given as a listing. If the verifier has given a reason, this fills
 * in `*problem`, with strings allocated from `arena`. Otherwise it leaves `*problem` alone.
 */
int explain_refused_program(struct diag *diag, int err, const struct listing *listing,
			    const struct bpf_prog_load_opts *opts, const char *log,
			    struct arena *arena, struct graft_problem *problem) cold_path;

/* What explain_silence() needs to know of a program. */
struct refused_program {
	struct diag *diag;
	enum bpf_prog_type type;
	size_t insn_count;
	struct bpf_prog_load_opts opts;
};

/* Appends the cause of a refusal about which the verifier said nothing. */
int explain_silence(const struct refused_program *program, int err) cold_path;

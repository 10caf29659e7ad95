/* SPDX-License-Identifier: BSD-2-Clause */
/* What is known of a program that the kernel refused. */
#pragma once

#include "load/explain.h"

struct refused_program {
	struct diag *diag;
	enum bpf_prog_type type;
	const char *license;
	size_t insn_count;
	struct bpf_prog_load_opts opts;
};

/* Appends the cause behind the verifier's reason, and the fix. Returns false if it knows none. */
bool program_advise(const struct refused_program *program, const char *reason);

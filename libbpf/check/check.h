/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The state of one graft_object__check(), which the files of this directory share. A check is a
 * load whose inspector records each failure and lets the load continue. The functions here return 0
 * or -ENOMEM, and keep what they find in the object's arena.
 */
#pragma once

#include "check/kernel.h"
#include "check/reach.h"
#include "load/load.h"
#include "verifier/finding.h"

/* A map or an extern that has failed. Every program that refers to it fails too. */
struct casualty {
	const char *name;
	struct graft_problem *problem;
};

/* A thing that a program is certain to miss, and that the report already tells of. */
struct lack {
	const struct bpf_program *program;
	const char *name;
};

struct check {
	struct inspector inspector;
	struct bpf_object *object;
	struct graft_kernel *kernel; /* NULL for the running one */
	struct btf_backend backend;

	struct graft_verdict *verdicts; /* by program */
	bool *is_wanted; /* by program: a plain load of the object would fail without it */
	VECTOR(const struct graft_problem *) problems;
	VECTOR(const char *) remarks;
	VECTOR(struct casualty) casualties;
	VECTOR(struct lack) lacks;

	uint32_t needs; /* a LINUX() value */
	struct graft_line needed_at;
	const char *needed_fix; /* set if the need is implicit, as in struct feature */
};

static inline struct graft_verdict *verdict_of(const struct check *check,
					       const struct bpf_program *program)
{
	return &check->verdicts[program - check->object->programs.items];
}

int check_remark(struct check *check, const char *format, ...) printf_like(2, 3);

bool check_knows_lack(const struct check *check, const struct bpf_program *program,
		      const char *name);

/*
 * Adds a copy of a program's problem, or a remark if the object can do without the program. Each
 * thing that a program misses is reported once.
 */
int check_add(struct check *check, const struct bpf_program *program,
	      const struct graft_problem *problem);
int check_add_finding(struct check *check, const struct bpf_program *program,
		      const struct listing *listing, const struct finding *finding);

/* Adds a copy of a problem of the whole object, which the map or extern `name` causes. */
int check_add_casualty(struct check *check, const char *name, const struct graft_problem *problem);

/*
 * Finds which of a linked program's instructions are reachable (reach.h), either on the kernel
 * being checked or on any kernel.
 */
enum reach_scope { ON_THIS_KERNEL, ON_ANY_KERNEL };
int reach_of_program(struct reach *reach, const struct load *load,
		     const struct bpf_program *program, const struct listing *listing,
		     enum reach_scope scope);

/* These raise `check->needs` to the Linux version that the maps, or one program, require. */
int weigh_maps(struct check *check);
int weigh_program(struct check *check, const struct load *load, const struct bpf_program *program,
		  const struct listing *listing);

/* These add a problem for each thing that `check->kernel` would refuse. */
int foresee_maps(struct check *check);
int foresee_program(struct check *check, struct load *load, struct bpf_program *program,
		    const struct listing *listing);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Collects a check's problems and remarks, and drops repeated ones. */
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "check/check.h"
#include "verifier/wording.h"

int check_remark(struct check *check, const char *format, ...)
{
	char text[DIAG_TEXT_SIZE];
	const char *kept;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	vector_for_each(earlier, &check->remarks)
		if (text_equal(*earlier, text))
			return 0;
	kept = arena_strdup(&check->object->arena, text);
	return kept ? vector_push(&check->remarks, kept) : -ENOMEM;
}

static struct graft_problem *add_copy(struct check *check, const struct graft_problem *problem,
				      const char *program)
{
	struct graft_problem *copy = arena_copy(&check->object->arena, problem, sizeof(*problem));

	if (!copy || vector_push(&check->problems, copy))
		return NULL;
	copy->program = program;
	copy->verifier = copy->verifier ?: "";
	return copy;
}

bool check_knows_lack(const struct check *check, const struct bpf_program *program,
		      const char *name)
{
	vector_for_each(lack, &check->lacks)
		if (lack->program == program && text_equal(lack->name, name))
			return true;
	return false;
}

/*
 * An object may carry an optional program just for the kernels that can load it, so what another
 * kernel lacks for it is only a remark. A mistake in it is still a problem.
 */
static bool is_excused(const struct check *check, const struct bpf_program *program,
		       const struct graft_problem *problem)
{
	return !check->is_wanted[program - check->object->programs.items] &&
	       (check->kernel || problem->kind == GRAFT_PROBLEM_KERNEL);
}

int check_add(struct check *check, const struct bpf_program *program,
	      const struct graft_problem *problem)
{
	struct lack lack = { program, problem->name };

	verdict_of(check, program)->ok = false;
	if (check_knows_lack(check, program, problem->name))
		return 0;
	if (*problem->name && vector_push(&check->lacks, lack))
		return -ENOMEM;
	if (is_excused(check, program, problem))
		return check_remark(check, "program '%s', which is optional, would not load: %s",
				    program->name, problem->message);
	return add_copy(check, problem, program->name) ? 0 : -ENOMEM;
}

int check_add_finding(struct check *check, const struct bpf_program *program,
		      const struct listing *listing, const struct finding *finding)
{
	struct graft_problem problem;

	return word_finding(finding, listing, &check->object->arena, &problem)
		       ?: check_add(check, program, &problem);
}

int check_add_casualty(struct check *check, const char *name, const struct graft_problem *problem)
{
	struct casualty casualty = { name, add_copy(check, problem, "") };

	return casualty.problem ? vector_push(&check->casualties, casualty) : -ENOMEM;
}

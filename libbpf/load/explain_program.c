/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Explains a refused program. It has verifier/ diagnose the log, and condenses the result into the
 * one line of a diagnostic. poison.c handles unresolved references, and explain_silence.c the
 * refusals that have no log.
 */
#include "load/explain_program.h"

#include "kernel/privileges.h"
#include "kernel/version.h"
#include "load/listing.h"
#include "verifier/catalogue.h"
#include "verifier/wording.h"

/* Without both of these, the verifier holds a program to stricter rules. */
enum { FULL_TRUST = NEEDS_BPF | NEEDS_PERFMON };

/* Limits on the parts of a message, which leave room at its end for the fix. */
enum { SOURCE_SHOWN = 80, REASON_SHOWN = 200, NOTES_SHOWN = 2 };

static bool may_call(enum bpf_prog_type type, uint32_t helper)
{
	return libbpf_probe_bpf_prog_type(type, NULL) == 1 &&
	       libbpf_probe_bpf_helper(type, helper, NULL) == 1;
}

static int find_problem(const struct verifier_log *log, const struct listing *listing,
			bool has_token, struct arena *arena, struct graft_problem *problem)
{
	struct host host = { kernel_version(), kernel_is_locked_down(), .may_call = may_call };
	auto_free struct finding *finding = malloc(sizeof(*finding));
	DIAG(lack);

	if (!has_token && privileges_lacking(FULL_TRUST)) {
		diag_lacking(&lack, FULL_TRUST);
		host.obstacle = lack.cause;
		host.remedy = lack.fix;
	}
	if (!finding || diagnose(log, listing, &host, finding) ||
	    word_finding(finding, listing, arena, problem))
		return -ENOMEM;
	problem->verifier = arena_strdup(arena, log->reason);
	return problem->verifier ? 0 : -ENOMEM;
}

static void tell_place(struct diag *diag, const struct graft_problem *problem)
{
	const struct graft_line *where = &problem->where;
	const char *text = where->text + strspn(where->text, " \t");

	if (where->file)
		diag_because(diag, "at %s:%u", basename(where->file), where->line);
	else if (problem->insn >= 0)
		diag_because(diag, "at instruction %d", problem->insn);
	if (*text)
		diag_append(diag, ", ", "in `%.*s%s`", SOURCE_SHOWN, text,
			    strlen(text) > SOURCE_SHOWN ? "..." : "");
}

static int tell_problem(struct diag *diag, const struct graft_problem *problem)
{
	int shown = problem->kind == GRAFT_PROBLEM_UNKNOWN ? REASON_SIZE : REASON_SHOWN;

	tell_place(diag, problem);
	if (problem->kind != GRAFT_PROBLEM_UNKNOWN)
		diag_because(diag, "%s", problem->message);
	for (size_t i = 0; i < MIN(problem->related_cnt, (size_t)NOTES_SHOWN); i++)
		diag_append(diag, " ", "(%s:%u: %s)", basename(problem->related[i].file),
			    problem->related[i].line, problem->related[i].note);
	if (*problem->verifier)
		diag_append(diag, ", ", "%sthe verifier says: %.*s",
			    problem->kind == GRAFT_PROBLEM_UNKNOWN ? "" : "and ", shown,
			    problem->verifier);
	/* Without a diagnosis we have no fix, and the kernel's own advice is in the log. */
	if (problem->kind == GRAFT_PROBLEM_UNKNOWN)
		return diag_negative(diag->code);
	return diag_hint(diag, "%s", problem->fix);
}

/* Programs written for libbpf search the log for these exact words. */
static int start_afresh(struct diag *diag, int err)
{
	return diag_fail(diag, err, "BPF program load failed");
}

int explain_refused_program(struct diag *diag, int err, const struct listing *listing,
			    const struct bpf_prog_load_opts *opts, const char *log,
			    struct arena *arena, struct graft_problem *problem)
{
	scoped(verifier_log_release) struct verifier_log parsed = {};
	struct graft_problem found;

	start_afresh(diag, err);
	if (is_shortage(err))
		return diag_because_system(diag);
	if (err == -ENOSPC && opts->log_size)
		return diag_because(diag,
				    "the verifier's log does not fit in %u bytes; give it a "
				    "larger buffer, or none",
				    opts->log_size);
	if (verifier_log_parse(&parsed, log ?: ""))
		return diag_because(diag, "there is no memory to find out why");
	if (!*parsed.reason)
		return diag_negative(explain_silence(
			&(struct refused_program){ diag, listing->type, listing->count, *opts },
			err));
	if (find_problem(&parsed, listing, opts->token_fd, arena, &found))
		return diag_because(diag, "the verifier says: %s", parsed.reason);
	*problem = found;
	return tell_problem(diag, problem);
}

int explain_refusal(struct load *load, const struct refusal *refusal)
{
	struct arena *arena = &load->object->arena;
	struct graft_problem *problem = arena_new(arena, struct graft_problem, 1);
	scoped(listing_release) struct listing listing = {};
	struct diag *diag = load->diag;

	if (!problem || list_program(&listing, refusal->program, refusal->code, refusal->options)) {
		start_afresh(diag, refusal->err);
		return diag_because(diag, "there is no memory to find out why");
	}
	if (is_poison(&refusal->poison) && !poison_explain(load, &refusal->poison, problem)) {
		problem->where = listing_line_naming(&listing, refusal->poison.insn, problem->name);
		start_afresh(diag, refusal->err);
		tell_problem(diag, problem);
	} else {
		problem->id = NULL;
		list_locals(&listing, refusal->program, refusal->code);
		explain_refused_program(diag, refusal->err, &listing, refusal->options,
					refusal->log, arena, problem);
	}
	problem->program = refusal->program->name;
	refusal->program->problem = problem->id ? problem : NULL;
	return diag_negative(refusal->err);
}

const struct graft_problem *graft_program__problem(const struct bpf_program *prog)
{
	return prog ? prog->problem : NULL;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * graft_object__check(). It prepares the object with an inspector that records failures. It then
 * loads the programs into the running kernel or, for a kernel that is known only by its BTF, has
 * foresee.c predict what that would refuse. needs.c finds the oldest suitable Linux, and report.c
 * collects the results.
 */
#include "check/check.h"

#include "base/options.h"
#include "base/text.h"
#include "kernel/privileges.h"
#include "kernel/version.h"
#include "load/listing.h"
#include "verifier/log.h"

/* Linux 3.18 is the first with the bpf() system call. */
#define OLDEST_LINUX LINUX(3, 18)

static struct check *check_of(const struct load *load)
{
	return CONTAINER_OF(load->inspector, struct check, inspector);
}

static int or_no_memory(struct diag *diag, int err)
{
	return err ? diag_no_memory(diag) : 0;
}

/*
 * Makes a problem from a failure that the loader has worded itself. Its message is NULL if memory
 * ran out.
 */
static struct graft_problem problem_from(struct check *check, const struct diag *diag,
					 const char *id, const char *name)
{
	struct arena *arena = &check->object->arena;
	struct graft_problem problem = {
		.id = id,
		.kind = text_starts_with(id, "missing-") ? GRAFT_PROBLEM_KERNEL
							 : GRAFT_PROBLEM_UNKNOWN,
		.insn = -1,
		.fix = arena_strdup(arena, diag->fix),
		.name = name,
		.where = { .text = "", .note = "" },
	};

	if (problem.fix)
		problem.message =
			arena_printf(arena, "%s%s%s%s%s", diag->subject, *diag->subject ? ": " : "",
				     diag->failure, *diag->cause ? ": " : "", diag->cause);
	return problem;
}

static int list_first_variant(struct listing *listing, const struct bpf_program *program)
{
	LIBBPF_OPTS(bpf_prog_load_opts, options,
		    .expected_attach_type = program->expected_attach_type,
		    .prog_flags = program->flags);

	return list_program(listing, program, &program->variants.items[0].code, &options);
}

/* This function and the next three are the inspector's callbacks, which the load stages call. */
static int program_failed(struct load *load, const struct bpf_program *program)
{
	scoped(listing_release) struct listing listing = {};
	struct check *check = check_of(load);
	struct graft_problem problem;

	if (program->problem)
		problem = *program->problem;
	else if (program->type == BPF_PROG_TYPE_UNSPEC)
		problem = problem_from(check, load->diag, "unknown-section", program->section_name);
	else if (load->diag->code == -ESRCH && program_section_has(program, SECTION_BTF_TARGET))
		problem = problem_from(check, load->diag, "missing-target",
				       section_target(program->kind, program->section_name) ?: "");
	else
		problem = problem_from(check, load->diag, "load-failed", "");
	if (!problem.message ||
	    (program_is_linked(program) && list_first_variant(&listing, program)))
		return diag_no_memory(load->diag);
	if (!problem.where.file)
		problem.where = listing_line(&listing, 0);
	return or_no_memory(load->diag, check_add(check, program, &problem));
}

static int map_failed(struct load *load, const struct bpf_map *map)
{
	struct check *check = check_of(load);
	struct graft_problem problem = problem_from(check, load->diag, "map-refused", "");

	return or_no_memory(load->diag,
			    !problem.message ||
				    check_add_casualty(check, map->description->name, &problem));
}

static int extern_failed(struct load *load, const struct extern_description *item)
{
	struct check *check = check_of(load);
	struct graft_problem problem;

	/*
	 * Another kernel's BTF does not tell its config or its untyped symbols. remark_on_externs()
	 * says so.
	 */
	if (check->kernel && (item->kind == EXTERN_KCONFIG || item->kind == EXTERN_ADDRESS))
		return 0;
	problem = problem_from(check, load->diag,
			       item->kind == EXTERN_FUNCTION ? "missing-kfunc" : "missing-symbol",
			       item->name);
	return or_no_memory(load->diag,
			    !problem.message || check_add_casualty(check, item->name, &problem));
}

/*
 * Records the verifier's statistics. A program with several variants gets the highest of each
 * figure.
 */
static int program_loaded(struct load *load, const struct bpf_program *program, const char *text)
{
	struct graft_verdict *verdict = verdict_of(check_of(load), program);
	scoped(verifier_log_release) struct verifier_log log = {};

	if (verifier_log_parse(&log, text))
		return diag_no_memory(load->diag);
	verdict->verified_insns = MAX(verdict->verified_insns, log.statistics.processed);
	verdict->stack_bytes = MAX(verdict->stack_bytes, log.statistics.stack);
	verdict->verification_us = MAX(verdict->verification_us, log.statistics.microseconds);
	return 0;
}

static bool awaits_target(const struct bpf_program *program)
{
	if (program->target.btf_id || program->target.program_fd)
		return false;
	return program->type == BPF_PROG_TYPE_EXT ||
	       (program_section_has(program, SECTION_BTF_TARGET) &&
		!section_target(program->kind, program->section_name));
}

/*
 * Turns a program's autoload on, so that it is checked even if a plain load would skip it. A
 * struct_ops program is left alone, because it loads only if a map refers to it.
 */
static int enlist_program(struct check *check, struct bpf_program *program)
{
	*verdict_of(check, program) = (struct graft_verdict){ program->name, true, -1, -1, -1 };
	check->is_wanted[program - check->object->programs.items] =
		(program->autoload || program->type == BPF_PROG_TYPE_STRUCT_OPS) &&
		!program->optional;
	program->autoload |= program->type != BPF_PROG_TYPE_STRUCT_OPS;
	if (awaits_target(program)) {
		program->autoload = false;
		return check_remark(check,
				    "not checked: program '%s', whose target is set at run time",
				    program->name);
	}
	if (!check->kernel || !program->claim)
		return 0;
	program->claim = UNCLAIMED;
	return check_remark(check, "not checked: the sites and values that program '%s' probes",
			    program->name);
}

static int remark_on_externs(struct check *check)
{
	vector_for_each(item, &check->object->description.externs)
		if ((item->kind == EXTERN_KCONFIG || item->kind == EXTERN_ADDRESS) &&
		    check_remark(check, "not checked: %s, %s", item->name,
				 item->kind == EXTERN_KCONFIG ? "a kconfig value"
							      : "a ksym without a type"))
			return -ENOMEM;
	return 0;
}

static int begin(struct check *check, struct diag *diag)
{
	struct bpf_object *object = check->object;
	struct load *load = load_of(object, diag);

	check->verdicts = arena_new(&object->arena, struct graft_verdict, object->programs.count);
	check->is_wanted = arena_new(&object->arena, bool, object->programs.count);
	if (!load || !check->verdicts || !check->is_wanted)
		return diag_no_memory(diag);
	load->inspector = &check->inspector;
	/* A check must neither reuse nor create pins. */
	object_for_each_map(map, object)
		free(take(map->pin_path));
	vector_for_each(program, &object->programs)
		if (enlist_program(check, program))
			return diag_no_memory(diag);
	if (weigh_maps(check))
		return diag_no_memory(diag);
	if (!check->kernel)
		return 0;
	object->btf_custom_path = NULL;
	load->backend = &check->backend.backend;
	return btf_backend_init(&check->backend, check->kernel, diag)
		       ?: or_no_memory(diag, remark_on_externs(check) || foresee_maps(check) ||
						     kernel_keep_types(check->kernel,
								       &object->description));
}

/*
 * Returns whether the program uses a map or extern that has failed. The problem of that map or
 * extern gets the line of its first use.
 */
static bool meets_casualty(const struct check *check, const struct listing *listing)
{
	bool meets = false;

	vector_for_each(casualty, &check->casualties) {
		vector_for_each(symbol, &listing->symbols) {
			struct graft_line *where = &casualty->problem->where;
			const char *note = where->note;

			if (symbol->name != casualty->name)
				continue;
			meets = true;
			if (!where->file)
				*where = listing_line(listing, symbol->insn);
			where->note = note;
		}
	}
	return meets;
}

static int examine_program(struct check *check, struct load *load, struct bpf_program *program)
{
	scoped(listing_release) struct listing listing = {};
	LIBBPF_OPTS(bpf_prog_load_opts, options);
	bool has_lost_map = program->type == BPF_PROG_TYPE_STRUCT_OPS && !program->target.btf_id &&
			    check->casualties.count;

	if (list_first_variant(&listing, program) ||
	    (check->is_wanted[program - check->object->programs.items] &&
	     weigh_program(check, load, program, &listing)))
		return diag_no_memory(load->diag);
	if (meets_casualty(check, &listing) || has_lost_map) {
		verdict_of(check, program)->ok = false;
		program->autoload = false;
	}
	if (!check->kernel || has_lost_map)
		return 0;
	if (load_settle_program(
		    load, program,
		    default_load_options(load, program, program->variants.items, &options)))
		return load->diag->code;
	return or_no_memory(load->diag, foresee_program(check, load, program, &listing));
}

static int examine_object(struct check *check, struct diag *diag)
{
	struct load *load;

	if (object_prepare(check->object, diag))
		return diag->code;
	load = load_of(check->object, diag);
	vector_for_each(program, &check->object->programs)
		if (program->autoload && examine_program(check, load, program))
			return diag->code;
	return check->kernel ? 0 : load_programs(load);
}

/*
 * A failure that ends the load becomes the last problem. If the fault lies with this process rather
 * than the object, as with a lack of memory or privileges, the check itself fails instead.
 */
static int run_check(struct check *check, struct diag *diag)
{
	int err = begin(check, diag) ?: examine_object(check, diag);
	struct graft_problem problem;

	if (is_shortage(err) || err == -ENOSYS || (is_denial(err) && !check->problems.count))
		return err;
	if (err) {
		problem = problem_from(check, diag, "load-failed", "");
		if (!problem.message || check_add_casualty(check, "", &problem))
			return diag_no_memory(diag);
	}
	/* If a map or extern has failed, only programs that were seen to load are ok. */
	for (size_t i = 0; check->casualties.count && i < check->object->programs.count; i++)
		check->verdicts[i].ok &= check->verdicts[i].verified_insns >= 0;
	return 0;
}

static struct graft_report *make_report(const struct check *check)
{
	struct arena *arena = &check->object->arena;
	size_t count = check->object->programs.count;
	const struct graft_verdict **verdicts =
		arena_new(arena, const struct graft_verdict *, count);
	const struct graft_problem **problems =
		arena_new(arena, const struct graft_problem *, check->problems.count);
	const char **remarks = arena_new(arena, const char *, check->remarks.count);
	struct graft_report report = {
		problems,
		check->problems.count,
		verdicts,
		count,
		remarks,
		check->remarks.count,
		arena_printf(arena, "%u.%u", check->needs >> 16, check->needs >> 8 & 0xff),
		check->needed_at,
		check->needed_fix,
	};

	if (!verdicts || !problems || !remarks || !report.needs)
		return NULL;
	for (size_t i = 0; i < count; i++)
		verdicts[i] = &check->verdicts[i];
	vector_for_each(problem, &check->problems)
		*problems++ = *problem;
	vector_for_each(remark, &check->remarks)
		*remarks++ = *remark;
	return arena_copy(arena, &report, sizeof(report));
}

static void check_release(struct check *check)
{
	object_abandon(check->object);
	if (check->object->description.btf)
		close_fd(&check->object->description.btf->fd);
	vector_free(&check->problems);
	vector_free(&check->remarks);
	vector_free(&check->casualties);
	vector_free(&check->lacks);
}

static int check_object(struct bpf_object *object, struct graft_kernel *kernel,
			const struct graft_report **report, struct diag *diag)
{
	scoped(check_release) struct check check = {
		.inspector = { program_failed, map_failed, extern_failed, program_loaded },
		.object = object,
		.kernel = kernel,
		.needs = OLDEST_LINUX,
		.needed_at = { .text = "", .note = "the bpf() system call" },
	};

	if (run_check(&check, diag))
		return diag->code;
	*report = make_report(&check);
	return or_no_memory(diag, !*report);
}

const struct graft_report *graft_object__check(struct bpf_object *obj,
					       const struct graft_check_opts *opts)
{
	const struct graft_report *report = NULL;
	struct graft_check_opts options;
	DIAG(diag);

	if (!obj)
		diag_fail(&diag, -EINVAL, "cannot check an object: it is NULL");
	else if (obj->state != OBJECT_OPEN || obj->extensions[EXTENSION_GENERATOR].state)
		diag_fail(&diag, -EINVAL,
			  "cannot check object '%s': loading it has begun; open it again",
			  obj->name);
	else if (!options_read(&options, opts, kernel, &diag))
		check_object(obj, options.kernel, &report, &diag);
	return report ?: diag_report_null(&diag);
}

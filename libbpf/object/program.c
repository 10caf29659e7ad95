/* SPDX-License-Identifier: BSD-2-Clause */
/* The getters and setters of bpf_program. Its attributes can change until the object is loaded. */
#include "object/program.h"

#include <bpf/graft.h>
#include <stdio.h>

#include "base/log.h"
#include "object/object.h"

int program_set_variants(struct bpf_program *program, size_t count)
{
	struct variant *variants = arena_new(&program->object->arena, struct variant, count);

	if (!variants)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		variants[i].fd = -1;
	program->variants.items = variants;
	program->variants.count = count;
	return 0;
}

const struct placement *linked_placement_at(const struct linked_code *code, uint32_t insn)
{
	const struct placement *placements = code->placements.items;
	size_t after = PARTITION_POINT(i, code->placements.count, placements[i].start <= insn);

	return &placements[after ? after - 1 : 0];
}

static void linked_code_free(struct linked_code *code)
{
	vector_free(&code->insns);
	vector_free(&code->placements);
	vector_free(&code->references);
	for (int kind = 0; kind < RECORD_KINDS; kind++)
		vector_free(&code->records[kind]);
}

const char *program_subject(const struct bpf_program *program, char subject[SUBJECT_SIZE])
{
	snprintf(subject, SUBJECT_SIZE, program->title ? "'%.150s'" : "prog '%.150s'",
		 program->title ?: program->name);
	return subject;
}

int diag_within_program(struct diag *diag, const struct bpf_program *program)
{
	if (!program->title)
		return diag_within(diag, "prog '%s'", program->name);
	if (program->object->programs.count > 1)
		diag_within(diag, "'%s'", program->title);
	return diag->code;
}

void program_note_omission(const struct bpf_program *program, const struct diag *diag)
{
	const struct graft_problem *problem = program->problem;
	struct diag brief = *diag;

	log_debug("%s", diag_message(diag).text);
	*brief.fix = '\0';
	if (problem) {
		*brief.cause = '\0';
		if (problem->where.file)
			diag_because(&brief, "at %s:%u", basename(problem->where.file),
				     problem->where.line);
		diag_because(&brief, "%s",
			     problem->kind == GRAFT_PROBLEM_UNKNOWN ? problem->verifier
								    : problem->message);
	}
	log_info("%s; it is optional, so going on without it", diag_reason(&brief).text);
}

void program_unload(struct bpf_program *program)
{
	vector_for_each(variant, &program->variants)
		close_fd(&variant->fd);
}

void program_unlink(struct bpf_program *program)
{
	vector_for_each(variant, &program->variants)
		linked_code_free(&variant->code);
}

void program_release(struct bpf_program *program)
{
	program_unload(program);
	program_unlink(program);
	if (program->target.btf_fd > 0)
		close_fd(&program->target.btf_fd);
}

void bpf_program__unload(struct bpf_program *prog)
{
	if (prog)
		program_unload(prog);
}

int bpf_program__fd(const struct bpf_program *prog)
{
	if (!prog)
		return with_errno(-EINVAL);
	return program_fd(prog) >= 0 ? program_fd(prog) : with_errno(-ENOENT);
}

/* Returns 0 while the program can change. After that, logs a failure and returns `code`. */
static int check_unloaded(const struct bpf_program *program, int code, const char *attribute)
{
	if (program->object->state != OBJECT_LOADED)
		return 0;
	return report_failure(
		code, "cannot set the %s of program '%s': do that before the object is loaded",
		attribute, program->name);
}

/* Assigns to one of the program's fields while it can change, and yields the function's result. */
#define SET_BEFORE_LOAD(program, field, value, attribute)                                          \
	(check_unloaded(program, -EBUSY, attribute) ?: ((program)->field = (value), 0))

const char *bpf_program__name(const struct bpf_program *prog)
{
	return prog->name;
}

const char *bpf_program__section_name(const struct bpf_program *prog)
{
	return prog->section_name;
}

bool bpf_program__autoload(const struct bpf_program *prog)
{
	return prog->autoload;
}

int bpf_program__set_autoload(struct bpf_program *prog, bool autoload)
{
	int err = check_unloaded(prog, -EINVAL, "autoload");

	if (!err)
		prog->autoload = autoload;
	return err;
}

bool bpf_program__autoattach(const struct bpf_program *prog)
{
	return prog->autoattach;
}

void bpf_program__set_autoattach(struct bpf_program *prog, bool autoattach)
{
	prog->autoattach = autoattach;
}

void bpf_program__set_ifindex(struct bpf_program *prog, __u32 ifindex)
{
	prog->ifindex = ifindex;
}

enum bpf_prog_type bpf_program__type(const struct bpf_program *prog)
{
	return prog->type;
}

enum bpf_prog_type bpf_program__get_type(const struct bpf_program *prog)
{
	return prog->type;
}

int bpf_program__set_type(struct bpf_program *prog, enum bpf_prog_type type)
{
	int err = check_unloaded(prog, -EBUSY, "type");

	if (err)
		return err;
	/*
	 * By setting the type, the caller says that the section name is not a probe specification,
	 * even if it looks like one.
	 */
	if (prog->claim == CLAIMED_BY_SECTION)
		prog->claim = UNCLAIMED;
	if (prog->type == type)
		return 0;
	prog->type = type;
	prog->kind = NULL;
	prog->claim = UNCLAIMED;
	if (!prog->handler.is_fallback)
		prog->handler = (struct section_handler){};
	return 0;
}

enum bpf_attach_type bpf_program__expected_attach_type(const struct bpf_program *prog)
{
	return prog->expected_attach_type;
}

enum bpf_attach_type bpf_program__get_expected_attach_type(const struct bpf_program *prog)
{
	return prog->expected_attach_type;
}

int bpf_program__set_expected_attach_type(struct bpf_program *prog, enum bpf_attach_type type)
{
	return SET_BEFORE_LOAD(prog, expected_attach_type, type, "attach type");
}

__u32 bpf_program__flags(const struct bpf_program *prog)
{
	return prog->flags;
}

int bpf_program__set_flags(struct bpf_program *prog, __u32 flags)
{
	return SET_BEFORE_LOAD(prog, flags, flags, "flags");
}

__u32 bpf_program__log_level(const struct bpf_program *prog)
{
	return prog->log.level;
}

int bpf_program__set_log_level(struct bpf_program *prog, __u32 log_level)
{
	return SET_BEFORE_LOAD(prog, log.level, log_level, "log level");
}

const char *bpf_program__log_buf(const struct bpf_program *prog, size_t *log_size)
{
	*log_size = prog->log.size;
	return prog->log.buffer;
}

int log_settings_set_buffer(struct log_settings *log, char *buffer, size_t size, struct diag *diag)
{
	if (size && !buffer)
		return diag_fail(diag, -EINVAL, "bad log buffer: it has a size but is NULL");
	if ((uint32_t)size != size)
		return diag_fail(diag, -EINVAL, "bad log buffer: it must be smaller than 4 GiB");
	log->buffer = buffer;
	log->size = size;
	return 0;
}

int bpf_program__set_log_buf(struct bpf_program *prog, char *log_buf, size_t log_size)
{
	DIAG(diag);

	return check_unloaded(prog, -EBUSY, "log buffer")
		       ?: diag_result(&diag, log_settings_set_buffer(&prog->log, log_buf, log_size,
								     &diag));
}

/* The public getters show the code of the first variant. */
static struct linked_code *shown_code(const struct bpf_program *program)
{
	return &program->variants.items[0].code;
}

const struct bpf_insn *bpf_program__insns(const struct bpf_program *prog)
{
	return program_is_linked(prog) ? shown_code(prog)->insns.items : prog->body;
}

size_t bpf_program__insn_cnt(const struct bpf_program *prog)
{
	return program_is_linked(prog) ? shown_code(prog)->insns.count : prog->body_count;
}

/* `insns` may point into the old instructions, so copy them before freeing those. */
static int replace_insns(struct bpf_program *program, const struct bpf_insn *insns, size_t count)
{
	struct linked_code *code = shown_code(program);
	__typeof__(code->insns) linked = {};
	struct bpf_insn *body;

	if (count > UINT32_MAX / sizeof(*insns))
		return -ENOMEM;
	if (program_is_linked(program)) {
		if (vector_append(&linked, insns, count))
			return -ENOMEM;
		vector_free(&code->insns);
		code->insns = linked;
		return 0;
	}
	body = arena_copy(&program->object->arena, insns, count * sizeof(*insns));
	if (!body)
		return -ENOMEM;
	program->body = body;
	program->body_count = count;
	return 0;
}

int bpf_program__set_insns(struct bpf_program *prog, struct bpf_insn *new_insns,
			   size_t new_insn_cnt)
{
	int err = check_unloaded(prog, -EBUSY, "instructions");

	if (!err && replace_insns(prog, new_insns, new_insn_cnt))
		return report_failure(-ENOMEM, "no memory for %zu instructions of program '%s'",
				      new_insn_cnt, prog->name);
	return err;
}

uint32_t linked_record_count(const struct linked_code *code, const struct description *description,
			     int kind)
{
	size_t bytes = code->records[kind].count;

	return bytes ? bytes / description->record_sizes[kind] : 0;
}

/* Records of another size than the caller's struct cannot be shown as an array. */
static void *shown_records(const struct bpf_program *program, int kind, size_t size)
{
	const struct linked_code *code = shown_code(program);

	if (!code->records[kind].count || program->object->description.record_sizes[kind] != size)
		return null_with_errno(-EOPNOTSUPP);
	return code->records[kind].items;
}

struct bpf_func_info *bpf_program__func_info(const struct bpf_program *prog)
{
	return shown_records(prog, FUNCTION_RECORDS, sizeof(struct bpf_func_info));
}

__u32 bpf_program__func_info_cnt(const struct bpf_program *prog)
{
	return linked_record_count(shown_code(prog), &prog->object->description, FUNCTION_RECORDS);
}

struct bpf_line_info *bpf_program__line_info(const struct bpf_program *prog)
{
	return shown_records(prog, LINE_RECORDS, sizeof(struct bpf_line_info));
}

__u32 bpf_program__line_info_cnt(const struct bpf_program *prog)
{
	return linked_record_count(shown_code(prog), &prog->object->description, LINE_RECORDS);
}

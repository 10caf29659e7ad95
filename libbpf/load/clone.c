/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * bpf_program__clone(), which loads one program of a prepared or loaded object with options from
 * the caller. The caller owns the new descriptor. The only effect on the object is that the program
 * gets linked, if it was not yet.
 */
#include "base/options.h"
#include "load/explain_program.h"
#include "load/load.h"
#include "lowlevel/kernel_log.h"

static bool given_in_part(const void *records, __u32 count, __u32 size)
{
	return (records || count || size) && !(records && count && size);
}

static int check_request(const struct bpf_program *program, const struct bpf_prog_load_opts *given,
			 struct diag *diag)
{
	const struct bpf_object *object = program->object;
	const char *fault = NULL;

	if (object->state == OBJECT_OPEN)
		fault = "call bpf_object__prepare() first";
	else if (object->abandoned)
		fault = "its object has failed to load";
	else if (object->extensions[EXTENSION_GENERATOR].state)
		fault = "its object is for a light skeleton, and has no maps in this kernel";
	else if (program->claim)
		fault = "a probe specification makes several programs of it";
	else if (given_in_part(given->func_info, given->func_info_cnt, given->func_info_rec_size))
		fault = "func_info, func_info_cnt and func_info_rec_size go together";
	else if (given_in_part(given->line_info, given->line_info_cnt, given->line_info_rec_size))
		fault = "line_info, line_info_cnt and line_info_rec_size go together";
	return fault ? diag_fail(diag, -EINVAL, "cannot clone it: %s", fault) : 0;
}

/* Applies the caller's options that the section's handler sees next, and may change. */
static void replace_defaults(struct bpf_prog_load_opts *options,
			     const struct bpf_prog_load_opts *given)
{
	options->token_fd = given->token_fd ?: options->token_fd;
	options->prog_flags = (given->prog_flags ?: options->prog_flags) |
			      (options->token_fd ? BPF_F_TOKEN_FD : 0);
	options->attach_prog_fd = given->attach_prog_fd ?: options->attach_prog_fd;
	options->prog_ifindex = given->prog_ifindex ?: options->prog_ifindex;
	options->kern_version = given->kern_version ?: options->kern_version;
	options->prog_btf_fd = given->prog_btf_fd ?: options->prog_btf_fd;
	options->fd_array = given->fd_array ?: options->fd_array;
	options->fd_array_cnt = given->fd_array_cnt;
	options->log_buf = given->log_buf;
	options->log_size = given->log_size;
	options->log_level = given->log_level;
	if (given->func_info) {
		options->func_info = given->func_info;
		options->func_info_cnt = given->func_info_cnt;
		options->func_info_rec_size = given->func_info_rec_size;
	}
	if (given->line_info) {
		options->line_info = given->line_info;
		options->line_info_cnt = given->line_info_cnt;
		options->line_info_rec_size = given->line_info_rec_size;
	}
}

/* Applies the caller's options that override even the section's handler. */
static void replace_target(struct bpf_prog_load_opts *options,
			   const struct bpf_prog_load_opts *given)
{
	options->expected_attach_type =
		given->expected_attach_type ?: options->expected_attach_type;
	options->attach_btf_id = given->attach_btf_id ?: options->attach_btf_id;
	options->attach_btf_obj_fd = given->attach_btf_obj_fd ?: options->attach_btf_obj_fd;
}

struct submission {
	struct bpf_program *program;
	struct bpf_prog_load_opts options;
};

static int submit_once(const struct kernel_log *log, void *context)
{
	struct submission *submission = context;
	const struct bpf_program *program = submission->program;

	submission->options.log_buf = log->buffer;
	submission->options.log_size = log->size;
	submission->options.log_level = log->level;
	return bpf_prog_load(program->type, program->name, program->object->description.license,
			     bpf_program__insns(program), bpf_program__insn_cnt(program),
			     &submission->options);
}

/* Without a log buffer from the caller, the library uses its own to explain a rejection. */
static int submit(struct load *load, struct submission *submission)
{
	struct bpf_program *program = submission->program;
	const struct bpf_prog_load_opts *options = &submission->options;
	scoped(kernel_log_release) struct kernel_log log = { options->log_buf, options->log_size,
							     .level = options->log_level };
	int fd;

	if (!log.buffer != !log.size)
		return diag_fail(load->diag, -EINVAL,
				 "cannot clone it: log_buf and log_size go together");
	fd = kernel_log_submit(&log, submit_once, submission);
	if (fd >= 0)
		return fd;
	return explain_refusal(load,
			       &(struct refusal){ program, &program->variants.items[0].code,
						  options, kernel_log_text(&log), .err = fd });
}

/*
 * Restores the state of a load that has finished. That load closed the descriptors of the modules'
 * BTF, so kfuncs and typed ksyms have to be resolved again.
 */
static int take_up_loaded(struct load *load, struct bpf_program *program)
{
	load->btf_loaded = object_btf_fd(load->object) >= 0;
	load->maps_established = load->object->maps.count;
	if (resolve_kernel_externs(load))
		return load->diag->code;
	renew_extern_references(load, &program->variants.items[0].code);
	return 0;
}

static int clone_within(struct load *load, struct bpf_program *program,
			const struct bpf_prog_load_opts *given)
{
	struct submission submission = { program, { .sz = sizeof(submission.options) } };
	struct diag *diag = load->diag;
	int fd;

	if ((load->object->state == OBJECT_LOADED && take_up_loaded(load, program)) ||
	    (!program_is_linked(program) && load_link_one(load, program)))
		return diag->code;
	if (default_load_options(load, program, &program->variants.items[0], &submission.options))
		return diag_within_program(diag, program);
	replace_defaults(&submission.options, given);
	if (run_prepare_handler(load, program, &submission.options))
		return diag_within_program(diag, program);
	replace_target(&submission.options, given);
	fd = submit(load, &submission);
	return fd < 0 ? diag_within_program(diag, program) : fd;
}

static int clone_program(struct bpf_program *program, const struct bpf_prog_load_opts *opts,
			 struct diag *diag)
{
	struct bpf_prog_load_opts given;
	struct load *load;
	int fd;

	if (!program)
		return diag_fail(diag, -EINVAL, "cannot clone a program: it is NULL");
	if (options_read(&given, opts, fd_array_cnt, diag) || check_request(program, &given, diag))
		return diag_within_program(diag, program);
	load = load_of(program->object, diag);
	if (!load)
		return diag_no_memory(diag);
	fd = clone_within(load, program, &given);
	if (program->object->state == OBJECT_LOADED)
		object_drop_extension(program->object, EXTENSION_LOAD);
	return fd;
}

int bpf_program__clone(struct bpf_program *prog, const struct bpf_prog_load_opts *opts)
{
	DIAG(diag);

	return diag_result(&diag, clone_program(prog, opts, &diag));
}

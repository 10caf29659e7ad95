/* SPDX-License-Identifier: BSD-2-Clause */
/* Submits each program, and says why if it is refused. */
#include "load/load.h"

#include "base/log.h"
#include "insn/insn.h"
#include "kernel/names.h"
#include "load/ahead.h"
#include "load/explain_program.h"
#include "lowlevel/kernel_log.h"

static int check_type(struct load *load, const struct bpf_program *program)
{
	if (program->type != BPF_PROG_TYPE_UNSPEC)
		return 0;
	diag_fail(load->diag, -EINVAL, "unknown section name '%s'", program->section_name);
	return diag_suggest_section(load->diag, program->section_name);
}

int32_t older_helper(int32_t helper)
{
	switch (helper) {
	case BPF_FUNC_probe_read_kernel:
	case BPF_FUNC_probe_read_user:
		return BPF_FUNC_probe_read;
	case BPF_FUNC_probe_read_kernel_str:
	case BPF_FUNC_probe_read_user_str:
		return BPF_FUNC_probe_read_str;
	default:
		return helper;
	}
}

static int adapt_helpers(struct load *load, struct linked_code *code)
{
	vector_for_each(insn, &code->insns) {
		int present;

		if (!insn_is_helper_call(insn) || older_helper(insn->imm) == insn->imm)
			continue;
		present = load_has(load, FEATURE_PROBE_READ_KERNEL);
		if (present)
			return MIN(present, 0);
		insn->imm = older_helper(insn->imm);
	}
	return 0;
}

static int set_attach_type(struct load *load, struct bpf_program *program,
			   struct bpf_prog_load_opts *options)
{
	int present = 1;

	if (program->kind && program->kind->attach == ATTACH_USDT) {
		int multi = load_has(load, FEATURE_UPROBE_MULTI);

		if (multi < 0)
			return multi;
		if (multi)
			program->expected_attach_type = BPF_TRACE_UPROBE_MULTI;
	}
	if (program_section_has(program, SECTION_TYPE_OPTIONAL))
		present = load_has(load, FEATURE_EXPECTED_ATTACH_TYPE);
	options->expected_attach_type = present > 0 ? program->expected_attach_type : 0;
	return MIN(present, 0);
}

static int set_records(struct load *load, const struct linked_code *code,
		       struct bpf_prog_load_opts *options)
{
	const struct description *description = load->description;
	int present = load->btf_loaded ? load_has(load, FEATURE_BTF_FUNC) : 0;

	if (present <= 0)
		return present;
	options->prog_btf_fd = MAX(object_btf_fd(load->object), 0);
	options->func_info = code->records[FUNCTION_RECORDS].items;
	options->func_info_cnt = linked_record_count(code, description, FUNCTION_RECORDS);
	options->func_info_rec_size = description->record_sizes[FUNCTION_RECORDS];
	options->line_info = code->records[LINE_RECORDS].items;
	options->line_info_cnt = linked_record_count(code, description, LINE_RECORDS);
	options->line_info_rec_size = description->record_sizes[LINE_RECORDS];
	return 0;
}

int default_load_options(struct load *load, struct bpf_program *program, struct variant *variant,
			 struct bpf_prog_load_opts *options)
{
	if (check_type(load, program) || resolve_target(load, program) ||
	    adapt_helpers(load, &variant->code))
		return load->diag->code;
	options->kern_version = bpf_object__kversion(load->object);
	options->prog_ifindex = program->ifindex;
	options->attach_prog_fd = program->target.program_fd;
	options->attach_btf_obj_fd = program->target.btf_fd;
	options->attach_btf_id = variant->target ?: program->target.btf_id;
	options->fd_array = load->module_fds.count ? load->module_fds.items : NULL;
	options->token_fd = object_token(load->object);
	options->prog_flags = program->flags | (options->token_fd ? BPF_F_TOKEN_FD : 0);
	if (set_attach_type(load, program, options) || set_records(load, &variant->code, options))
		return load->diag->code;
	options->expected_attach_type = variant->attach_type ?: options->expected_attach_type;
	return 0;
}

int run_prepare_handler(struct load *load, struct bpf_program *program,
			struct bpf_prog_load_opts *options)
{
	const struct section_handler *handler = &program->handler;
	int err = handler->prepare_load ? handler->prepare_load(program, options, handler->cookie)
					: 0;

	return err < 0 ? diag_system(load->diag, err, "its section's handler failed to prepare it")
		       : 0;
}

struct submission {
	struct load *load;
	struct bpf_program *program;
	struct variant *variant;
	struct bpf_prog_load_opts *options;
};

static int submit_once(const struct kernel_log *log, void *context)
{
	const struct submission *submission = context;
	struct backend *backend = submission->load->backend;

	submission->options->log_buf = log->buffer;
	submission->options->log_size = log->size;
	submission->options->log_level = log->level;
	return backend->operations->load_program(backend, submission->program, submission->variant,
						 submission->options);
}

/* Clients pick the log out by this format and its two arguments. */
static void show_log(enum libbpf_print_level level, const struct bpf_program *program,
		     const struct kernel_log *log)
{
	if (log->own && kernel_log_text(log))
		log_at(level, "prog '%s': -- BEGIN PROG LOAD LOG --\n%s-- END PROG LOAD LOG --",
		       program->name, log->buffer);
}

static int explain(const struct submission *submission, const struct kernel_log *log, int err)
{
	struct bpf_program *program = submission->program;
	const struct linked_code *code = &submission->variant->code;
	struct load *load = submission->load;
	struct poison poison = poison_mend_log(load, code, log);

	show_log(program->optional || load->inspector ? LIBBPF_DEBUG : LIBBPF_WARN, program, log);
	return explain_refusal(load, &(struct refusal){ program, code, submission->options,
							kernel_log_text(log), poison, err });
}

/*
 * The path is logged only for a program that fails, so that the figures are those of a plain load.
 */
static int submit_for_inspector(struct submission *submission)
{
	enum { LOG_PATH = 1, LOG_STATISTICS = 4 };
	scoped(kernel_log_release) struct kernel_log log = { .level = LOG_STATISTICS };
	struct load *load = submission->load;
	int err = kernel_log_submit(&log, submit_once, submission);

	if (err && !is_shortage(err)) {
		kernel_log_release(&log);
		log.level = LOG_PATH;
		err = kernel_log_submit(&log, submit_once, submission);
	}
	if (err)
		return explain(submission, &log, err);
	return load->inspector->program_loaded(load, submission->program,
					       kernel_log_text(&log) ?: "");
}

static int load_variant(struct load *load, struct bpf_program *program, struct variant *variant)
{
	const struct log_settings *settings =
		program->log.buffer ? &program->log : &load->object->log;
	scoped(kernel_log_release) struct kernel_log log = { .buffer = settings->buffer,
							     .size = settings->size,
							     .level = program->log.level };
	LIBBPF_OPTS(bpf_prog_load_opts, options, .log_level = program->log.level);
	struct submission submission = { load, program, variant, &options };
	int err;

	if (default_load_options(load, program, variant, &options) ||
	    run_prepare_handler(load, program, &options))
		return load->diag->code;
	if (variant->is_optional) {
		err = submit_once(&(struct kernel_log){}, &submission);
		return is_shortage(err) ? diag_system(load->diag, err, "cannot load it") : 0;
	}
	if (load->inspector)
		return submit_for_inspector(&submission);
	err = kernel_log_submit(&log, submit_once, &submission);
	if (err)
		return explain(&submission, &log, err);
	show_log(LIBBPF_DEBUG, program, &log);
	return 0;
}

static bool refers_to(const struct linked_code *code, const struct bpf_map *map)
{
	vector_for_each(reference, &code->references)
		if (reference->kind == REFERENCE_DATA && reference->target == map->index)
			return true;
	return false;
}

typedef VECTOR(const struct bpf_map *) map_list;

/* Tools read a program's metadata from its constants, whether the code uses them or not. */
static int bind_constants(struct load *load, const struct variant *variant,
			  const map_list *constants)
{
	struct backend *backend = load->backend;

	vector_for_each(map, constants) {
		int err = refers_to(&variant->code, *map)
				  ? 0
				  : backend->operations->bind_map(backend, variant->fd, *map);

		if (is_shortage(err))
			return diag_system(load->diag, err, "cannot bind map '%s'",
					   bpf_map__name(*map));
	}
	return 0;
}

static int load_program(struct load *load, struct bpf_program *program, const map_list *constants)
{
	vector_for_each(variant, &program->variants) {
		/* One that has a descriptor was loaded ahead of its turn. */
		if (variant->fd < 0 && load_variant(load, program, variant))
			return load->diag->code;
		if (variant->fd < 0)
			continue;
		if (!load->backend->deferred)
			log_debug("prog '%s': loaded; type %s, section '%s', %zu instructions",
				  program->name,
				  program_type_name(variant->type ?: program->type).name
					  ?: "unknown",
				  program->section_name, variant->code.insns.count);
		note_map_owners(load, &variant->code);
		if (bind_constants(load, variant, constants))
			return load->diag->code;
	}
	return 0;
}

int load_programs(struct load *load)
{
	auto_vector map_list constants = {};

	object_for_each_map(map, load->object)
		if (load->backend->operations->bind_map && map->fd >= 0 &&
		    map_origin(map) == MAP_DATA && map_is_constant(map) &&
		    vector_push(&constants, map))
			return diag_no_memory(load->diag);
	for (size_t index = 0, ahead = 0; index < load->object->programs.count; index++) {
		struct bpf_program *program = &load->object->programs.items[index];

		if (index >= ahead)
			ahead = load_programs_ahead(load, index);
		if (!program->autoload)
			log_debug("prog '%s': not loaded, as autoload is off", program->name);
		else if (load_settle_program(load, program,
					     load_program(load, program, &constants)))
			return load->diag->code;
	}
	return 0;
}

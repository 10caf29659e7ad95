/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves the attach target of a tracing, LSM or extension program. The name comes from the
 * section or from bpf_program__set_attach_target(). It is looked up in the BTF of the kernel, of a
 * module, or of another BPF program.
 */
#include "load/targets.h"

#include <stdio.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "btf/open.h"
#include "kernel/btf_object.h"
#include "kernel/explain_type.h"
#include "kernel/privileges.h"
#include "sys/bpf.h"

/* How the kernel's BTF names the targets of an attach type. */
struct target_class {
	const char *noun, *prefix;
	unsigned int kind;
};

/* A target of the form "[MODULE:]NAME", split into its parts. */
struct target {
	const struct target_class *class;
	const char *module; /* NULL, or `module_text` */
	const char *name;
	char module_text[MODULE_NAME_SIZE];
	char type_name[KERNEL_NAME_SIZE];
};

static const struct target_class *class_of(enum bpf_attach_type type)
{
	static const struct target_class tracepoint = { "tracepoint", "btf_trace_",
							BTF_KIND_TYPEDEF },
					 hook = { "LSM hook", "bpf_lsm_", BTF_KIND_FUNC },
					 iterator = { "iterator", "bpf_iter_", BTF_KIND_FUNC },
					 function = { "function", "", BTF_KIND_FUNC };

	switch (type) {
	case BPF_TRACE_RAW_TP:
		return &tracepoint;
	case BPF_LSM_MAC:
	case BPF_LSM_CGROUP:
		return &hook;
	case BPF_TRACE_ITER:
		return &iterator;
	default:
		return &function;
	}
}

static void target_read(struct target *target, const char *text, enum bpf_attach_type type)
{
	const char *colon = strchr(text, ':');

	target->class = class_of(type);
	target->name = colon ? colon + 1 : text;
	target->module = colon ? target->module_text : NULL;
	if (colon)
		text_copy_n(target->module_text, sizeof(target->module_text), text, colon - text);
	snprintf(target->type_name, sizeof(target->type_name), "%s%s", target->class->prefix,
		 target->name);
}

static bool kernel_has_target(struct load *load, const struct target_class *class, const char *name)
{
	char type_name[KERNEL_NAME_SIZE];
	struct kernel_type type;
	DIAG(ignored);

	snprintf(type_name, sizeof(type_name), "%s%s", class->prefix, name);
	return kernel_types_find(&load->backend->types, NULL, type_name, class->kind, &type,
				 &ignored) > 0;
}

/*
 * Suggests the right name if the user has followed another convention: a tracepoint with its
 * category, a prefix such as "security_", or a system call without its architecture's prefix.
 */
static bool explain_by_convention(struct load *load, const struct target *target)
{
	const char *name = target->name, *slash = strrchr(name, '/');
	const char *system_call = text_after(name, "sys_");
	char wrapper[KERNEL_NAME_SIZE];
	const char *readings[] = {
		slash ? slash + 1 : NULL,
		*target->class->prefix ? text_after(name, target->class->prefix) : NULL,
		text_after(name, target->class->kind == BTF_KIND_TYPEDEF ? "trace_" : "security_"),
		system_call && kernel_syscall_prefix() ? wrapper : NULL,
	};

	snprintf(wrapper, sizeof(wrapper), "%s%s", kernel_syscall_prefix() ?: "",
		 system_call ?: "");
	for (size_t i = 0; i < ARRAY_SIZE(readings); i++) {
		if (readings[i] && kernel_has_target(load, target->class, readings[i])) {
			diag_hint(load->diag, "did you mean '%s'?", readings[i]);
			return true;
		}
	}
	name = slash ? slash + 1 : name;
	if (target->class->kind != BTF_KIND_TYPEDEF ||
	    !(text_starts_with(name, "sys_enter_") || text_starts_with(name, "sys_exit_")))
		return false;
	diag_hint(load->diag,
		  "system calls share sys_enter and sys_exit; for one alone, use "
		  "SEC(\"tp/syscalls/%s\")",
		  name);
	return true;
}

static cold_path int explain_missing(struct load *load, const struct target *target,
				     const char *text)
{
	const struct target_class *class = target->class;
	struct sought_type sought = { target->module, class->prefix, target->name,
				      BTF_KINDS(class->kind) };

	diag_fail(load->diag, -ESRCH, "cannot attach to '%s': the kernel's BTF has no such %s",
		  text, class->noun);
	if (explain_by_convention(load, target) ||
	    kernel_type_explain(load->diag, &load->backend->types, &sought))
		return diag_negative(load->diag->code);
	/* Every kernel with BPF LSM hooks has file_open. */
	if (class == class_of(BPF_LSM_MAC) && !kernel_has_target(load, class, "file_open"))
		return diag_hint(load->diag, "hooks need Linux 5.7 and CONFIG_BPF_LSM");
	if (!*class->prefix)
		return diag_hint(load->diag,
				 "if the compiler inlined it, SEC(\"e=%s\") probes the copies",
				 target->name);
	return diag_negative(load->diag->code);
}

int program_aim_at(struct bpf_program *program, const struct kernel_type *type, struct diag *diag)
{
	int fd = kernel_type_btf_fd(type) > 0 ? fd_duplicate(kernel_type_btf_fd(type)) : 0;

	if (fd < 0)
		return diag_system(diag, fd, "cannot hold the BTF of module '%s'",
				   type->module->name);
	if (program->target.btf_fd > 0)
		close(program->target.btf_fd);
	program->target.program_fd = 0;
	program->target.btf_fd = fd;
	program->target.btf_id = type->id;
	return 0;
}

static int aim_at_kernel(struct load *load, struct bpf_program *program, const char *text)
{
	struct kernel_type type;
	struct target target;
	int found;

	target_read(&target, text, program->expected_attach_type);
	found = kernel_types_find(&load->backend->types, target.module, target.type_name,
				  target.class->kind, &type, load->diag);
	if (found <= 0)
		return found ?: explain_missing(load, &target, text);
	return program_aim_at(program, &type, load->diag);
}

/* A deferred backend looks the target up later, so only store its name in the kernel's BTF. */
static int aim_later(struct load *load, struct bpf_program *program, const char *text)
{
	struct target target;

	target_read(&target, text, program->expected_attach_type);
	if (target.module && !text_equal(target.module, "vmlinux"))
		return diag_fail(
			load->diag, -ENOTSUP,
			"a light skeleton cannot attach to '%s': it takes the first '%s' of any module; if that will do, leave the module out",
			text, target.name);
	program->target.name = arena_strdup(&load->object->arena, target.type_name);
	return program->target.name ? 0 : diag_no_memory(load->diag);
}

int pattern_scope(struct kernel_types *types, const char *pattern, struct kernel_type *scope,
		  struct diag *diag)
{
	struct target target;
	int found;

	target_read(&target, pattern, BPF_TRACE_FENTRY_MULTI);
	found = kernel_types_btf_of(types, target.module, scope, diag);
	if (found)
		return MIN(found, 0);
	diag_fail(diag, -EINVAL, "cannot attach to '%s'", pattern);
	if (text_equal(target.module_text, "vmlinux"))
		return diag_because(diag, "vmlinux is no module; write only '%s'", target.name);
	if (kernel_types_modules_hidden(types))
		return diag_because(diag, "reading the BTF of modules takes CAP_SYS_ADMIN");
	return diag_because(diag, "no module '%s' with BTF is loaded", target.module_text);
}

/*
 * A program that attaches to many functions is loaded without a target ID, but with the BTF of the
 * module that they are in.
 */
static int aim_at_module(struct load *load, struct bpf_program *program)
{
	const char *pattern = section_target(program->kind, program->section_name);
	struct kernel_type scope = {};

	if (!pattern || !strchr(pattern, ':'))
		return 0;
	if (load->backend->deferred)
		return diag_fail(
			load->diag, -ENOTSUP,
			"a light skeleton cannot attach to '%s': it cannot find a module's BTF by name",
			pattern);
	return pattern_scope(&load->backend->types, pattern, &scope, load->diag)
		       ?: program_aim_at(program, &scope, load->diag);
}

static int read_program_btf(int fd, int token_fd, struct btf **btf, struct diag *diag)
{
	struct bpf_prog_info info;
	auto_close int btf_fd = -1;
	int err;

	memset(&info, 0, sizeof(info));
	err = sys_bpf_describe(fd, &info);
	if (err)
		return diag_system(diag, err, "cannot examine the target program, descriptor %d",
				   fd);
	if (!info.btf_id) {
		diag_fail(diag, -EINVAL, "cannot attach to the target program: it has no BTF");
		return diag_hint(diag, "compile it with -g");
	}
	btf_fd = btf_object_open_with_token(info.btf_id, token_fd);
	if (btf_fd >= 0)
		return btf_object_read(btf_fd, NULL, btf, diag);
	diag_fail(diag, btf_fd, "cannot read the BTF of the target program");
	return diag_privileges(diag, NEEDS_SYS_ADMIN);
}

int target_in_program(const struct bpf_object *object, int fd, const char *name, struct diag *diag)
{
	struct suggestion suggestion = suggestion_for(name);
	auto_btf struct btf *btf = NULL;
	int id = read_program_btf(fd, object_token(object), &btf, diag);

	if (id < 0)
		return id;
	id = btf_find(btf, name, BTF_KINDS(BTF_KIND_FUNC));
	if (id > 0)
		return id;
	diag_fail(diag, -ENOENT,
		  "cannot attach to '%s': the target program has no such function, or has it only "
		  "inlined",
		  name);
	btf_suggest(btf, BTF_KINDS(BTF_KIND_FUNC), "", &suggestion);
	return diag_suggest(diag, &suggestion);
}

static int aim_at_program(struct bpf_program *program, int fd, const char *name, struct diag *diag)
{
	int id = target_in_program(program->object, fd, name, diag);

	if (id < 0)
		return id;
	program_aim_at(program, &(struct kernel_type){ .id = id }, diag);
	program->target.program_fd = fd;
	return 0;
}

static bool needs_target(const struct bpf_program *program)
{
	return program_section_has(program, SECTION_BTF_TARGET) && !program->target.btf_id;
}

static bool targets_program(const struct bpf_program *program)
{
	return program->type == BPF_PROG_TYPE_EXT || program->target.program_fd;
}

int expect_targets(struct load *load)
{
	if (load->backend->deferred)
		return 0;
	vector_for_each(program, &load->object->programs) {
		struct target target;
		const char *text;

		if (!program->autoload || !needs_target(program) || targets_program(program))
			continue;
		text = section_target(program->kind, program->section_name);
		if (!text)
			continue;
		target_read(&target, text, program->expected_attach_type);
		if (kernel_types_expect(&load->backend->types, target.type_name,
					target.class->kind))
			return diag_no_memory(load->diag);
	}
	return 0;
}

static cold_path int refuse_stray_operation(const struct bpf_program *program, struct diag *diag)
{
	/* Programs written for libbpf search the log for this text, and for "failed to load". */
	log_info("prog '%s': SEC(\"struct_ops\") program isn't referenced anywhere, did you forget "
		 "to use it?",
		 program->name);
	diag_fail(diag, -EINVAL, "failed to load: no struct_ops map has it as a member");
	return diag_hint(diag, "assign it to one, or name its section \"?struct_ops\"");
}

int resolve_target(struct load *load, struct bpf_program *program)
{
	struct diag *diag = load->diag;
	const char *text;

	if (program->type == BPF_PROG_TYPE_STRUCT_OPS && !program->target.btf_id)
		return refuse_stray_operation(program, diag);
	if (program->kind && program->kind->attach == ATTACH_TRACING_MULTI)
		return aim_at_module(load, program);
	if (!needs_target(program))
		return 0;
	text = section_target(program->kind, program->section_name);
	if (!text) {
		diag_fail(diag, -EINVAL, "it has no target");
		return diag_hint(diag,
				 "name one, as in SEC(\"%s/NAME\"), or call "
				 "bpf_program__set_attach_target()",
				 program->section_name);
	}
	if (program->target.program_fd)
		return aim_at_program(program, program->target.program_fd, text, diag);
	if (targets_program(program)) {
		diag_fail(diag, -EINVAL, "cannot replace '%s': the program that has it is unknown",
			  text);
		return diag_hint(diag, "pass its descriptor to bpf_program__set_attach_target()");
	}
	return load->backend->deferred ? aim_later(load, program, text)
				       : aim_at_kernel(load, program, text);
}

static int set_target(struct bpf_program *program, int fd, const char *name, struct diag *diag)
{
	struct load *load;

	if (program->object->state == OBJECT_LOADED)
		return diag_fail(diag, -EINVAL, "cannot change its target: the object is loaded");
	if (fd < 0 || (!fd && !name))
		return diag_fail(
			diag, -EINVAL,
			"cannot set its target: that takes a program's descriptor, or 0 and "
			"a name in the kernel");
	if (!name) {
		program->target.program_fd = fd;
		return 0;
	}
	if (fd)
		return aim_at_program(program, fd, name, diag);
	load = load_of(program->object, diag);
	return load ? aim_at_kernel(load, program, name) : diag_no_memory(diag);
}

int bpf_program__set_attach_target(struct bpf_program *prog, int attach_prog_fd,
				   const char *attach_func_name)
{
	DIAG(diag);

	if (!prog)
		return report_failure(-EINVAL, "cannot set a target: the program is NULL");
	return diag_result_within(&diag, set_target(prog, attach_prog_fd, attach_func_name, &diag),
				  "prog '%s'", prog->name);
}

static int find_in_vmlinux(const char *name, enum bpf_attach_type attach_type, struct diag *diag)
{
	scoped(kernel_types_release) struct kernel_types types = {};
	struct kernel_type type;
	struct target target;
	int found;

	if (!name)
		return diag_fail(diag, -EINVAL, "cannot find a target: the name is NULL");
	target_read(&target, name, attach_type);
	found = kernel_types_find(&types, "vmlinux", target.type_name, target.class->kind, &type,
				  diag);
	if (found < 0)
		return found;
	if (!found || target.module)
		return diag_fail(diag, -ENOENT, "cannot find '%s': vmlinux has no such %s", name,
				 target.class->noun);
	return (int)type.id;
}

int libbpf_find_vmlinux_btf_id(const char *name, enum bpf_attach_type attach_type)
{
	DIAG(diag);

	return diag_result_expecting(&diag, find_in_vmlinux(name, attach_type, &diag), -ENOENT);
}

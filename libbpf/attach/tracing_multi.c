/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches fentry, fexit and fsession programs to many kernel functions at once. The kernel takes a
 * list of BTF IDs, so a pattern is matched against the BTF of vmlinux or of one module.
 */
#include "attach/hooks.h"
#include "attach/kinds.h"
#include "attach/multi.h"
#include "base/options.h"
#include "base/text.h"
#include "kernel/explain_function.h"
#include "load/targets.h"

/* A BPF trampoline handles at most this many parameters, of at most this many bytes each. */
enum { MOST_PARAMETERS = 12, LARGEST_PARAMETER = 16 };

typedef VECTOR(__u32) id_list;

static bool is_passable(const struct btf_type *type)
{
	if (btf_is_ptr(type))
		return true;
	return (btf_is_int(type) || btf_is_any_enum(type) || btf_is_composite(type)) &&
	       type->size && type->size <= LARGEST_PARAMETER;
}

/* The "..." of a variadic function is a parameter of type void, and so is not passable. */
static bool fits_trampoline(const struct btf *btf, const struct btf_type *function)
{
	const struct btf_type *prototype = btf_skip(btf, function->type, NULL), *result;

	if (!btf_is_func_proto(prototype) || btf_vlen(prototype) > MOST_PARAMETERS)
		return false;
	for (uint32_t i = 0; i < btf_vlen(prototype); i++)
		if (!is_passable(btf_skip(btf, btf_params(prototype)[i].type, NULL)))
			return false;
	result = btf_skip(btf, prototype->type, NULL);
	return btf_is_void(result) || btf_is_ptr(result) || btf_is_int(result) ||
	       btf_is_any_enum(result);
}

static int match_functions(const struct btf *btf, const char *glob, id_list *ids, struct diag *diag)
{
	size_t unfit = 0;

	for (uint32_t id = 1; id < btf_count(btf); id++) {
		const struct btf_type *type = btf_type_at(btf, id);

		if (!btf_is_func(type) || !glob_matches(glob, btf_name(btf, type->name_off)))
			continue;
		if (!fits_trampoline(btf, type))
			unfit++;
		else if (vector_push(ids, id))
			return diag_no_memory(diag);
	}
	if (ids->count)
		return 0;
	return diag_fail(
		diag, -EINVAL, "cannot attach to '%s': %s", glob,
		unfit ? "a trampoline cannot hold the parameters or the result of any match"
		      : "no function in the kernel's BTF matches");
}

/* One bad function makes the kernel refuse the whole list, and it does not say which one. */
static cold_path void name_culprit(const struct btf *btf, const id_list *ids, struct diag *diag)
{
	auto_free const char **names = calloc(ids->count, sizeof(*names));
	const char *name;

	if (!names || !explanation_is_affordable())
		return;
	for (size_t i = 0; i < ids->count; i++)
		names[i] = btf_name_of(btf, ids->items[i]);
	name = kernel_function_at_fault(names, ids->count);
	if (name)
		diag_hint(diag, "leave '%s' out", name);
}

static int attach_matches(struct bpf_link *link, const struct bpf_program *prog,
			  const char *pattern, struct diag *diag)
{
	scoped(kernel_types_release) struct kernel_types types = {};
	struct multi_attachment how = { .prog_fd = program_fd(prog) };
	const char *colon = strchr(pattern, ':');
	auto_vector id_list ids = {};
	struct kernel_type scope;
	int err;

	if (!colon && prog->target.btf_fd)
		return diag_fail(
			diag, -EINVAL,
			"cannot attach to '%s': the program was loaded for a module; write 'MODULE:%s'",
			pattern, pattern);
	err = pattern_scope(&types, pattern, &scope, diag)
		      ?: match_functions(scope.btf, colon ? colon + 1 : pattern, &ids, diag);
	if (err)
		return err;
	how.count = ids.count;
	err = attach_tracing_multi(link, &how, prog->expected_attach_type, ids.items, diag);
	if (err == -ENOENT)
		name_culprit(scope.btf, &ids, diag);
	if (err == -EINVAL && colon && !prog->target.btf_fd)
		return diag_fail(
			diag, err,
			"cannot attach to '%s': the program was loaded for vmlinux; put the module in its section's name too",
			pattern);
	return err;
}

int attach_traced_functions(struct bpf_link *link, const struct bpf_program *prog,
			    const char *pattern, const struct bpf_tracing_multi_opts *opts,
			    struct diag *diag)
{
	struct multi_attachment how = { .prog_fd = program_fd(prog) };
	struct bpf_tracing_multi_opts options;
	int err;

	if (options_read(&options, opts, cnt, diag))
		return diag->code;
	if (pattern && (options.ids || options.cookies || options.cnt))
		return diag_fail(diag, -EINVAL,
				 "cannot attach: a pattern excludes ids, cookies and cnt");
	if (!pattern && (!options.ids || !options.cnt))
		return diag_fail(diag, -EINVAL, "cannot attach: give a pattern, or ids and cnt");
	how.count = options.cnt;
	how.cookies = options.cookies;
	err = pattern ? attach_matches(link, prog, pattern, diag)
		      : attach_tracing_multi(link, &how, prog->expected_attach_type, options.ids,
					     diag);
	return hook_blame_program(HOOK_TRACING_MULTI, prog, err, diag);
}

struct bpf_link *bpf_program__attach_tracing_multi(const struct bpf_program *prog,
						   const char *pattern,
						   const struct bpf_tracing_multi_opts *opts)
{
	return NEW_LINK(attach_traced_functions, prog, pattern, opts);
}

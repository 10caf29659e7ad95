/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates and frees the state of state.h, and implements the public calls that set and read
 * specifications and probe options.
 */
#include "base/options.h"
#include "trace/runtime/unwinder.h"

static void probes_destroy(void *state)
{
	struct object_probes *probes = state;

	vector_for_each(probe, &probes->programs) {
		vector_free(&(*probe)->sites);
		vector_for_each(shortcut, &(*probe)->shortcuts)
			vector_free(&shortcut->sites);
		vector_free(&(*probe)->shortcuts);
		plan_free(&(*probe)->plan);
		tally_clear(&(*probe)->handed[0]);
		tally_clear(&(*probe)->handed[1]);
	}
	unwinder_free(probes->unwinder);
	close_fd(&probes->fork_hook);
	close_fd(&probes->exec_hook);
	vector_free(&probes->programs);
	arena_free(&probes->arena);
	free(probes);
}

/* Returns the object's state, which is created on first use, or NULL after a failure. */
static struct object_probes *probes_of(struct bpf_object *object, struct diag *diag)
{
	struct object_probes *probes = probes_if_any(object);

	if (probes)
		return probes;
	probes = calloc(1, sizeof(*probes));
	if (!probes) {
		diag_no_memory(diag);
		return NULL;
	}
	probes->fork_hook = probes->exec_hook = -1;
	object->extensions[EXTENSION_PLUGIN] = (struct extension){ probes, probes_destroy };
	return probes;
}

static int make_probe(struct bpf_program *program, const char *text, struct diag *diag)
{
	struct object_probes *probes = probes_of(program->object, diag);
	struct resolved_probe *probe;

	if (!probes)
		return diag->code;
	probe = arena_new(&probes->arena, struct resolved_probe, 1);
	if (!probe || vector_push(&probes->programs, probe))
		return diag_no_memory(diag);
	if (text && specification_parse(&probe->specification, text, &probes->arena, diag))
		return diag_within(diag, "specification \"%.200s\"", text);
	probe->text = text;
	probe->kind = leading_kind_of(text ? &probe->specification : NULL);
	program->plugin_state = probe;
	return 0;
}

struct resolved_probe *probe_of(struct bpf_program *program, struct diag *diag)
{
	const char *text = graft_program__spec(program);

	if (probe_if_any(program) && probe_if_any(program)->text == text)
		return probe_if_any(program);
	return make_probe(program, text, diag) ? NULL : probe_if_any(program);
}

static int check_unresolved(const struct bpf_object *object, const char *what, struct diag *diag)
{
	const struct object_probes *probes = probes_if_any(object);

	if (object->state == OBJECT_OPEN && !(probes && probes->is_resolved))
		return 0;
	return diag_fail(diag, -EBUSY,
			 "cannot set %s: do that before the object is resolved, prepared or loaded",
			 what);
}

int probes_set_options(struct bpf_object *object, const struct graft_probe_opts *given,
		       struct diag *diag)
{
	struct graft_probe_opts options;
	struct object_probes *probes;

	if (options_read(&options, given, wake_pause_ms, diag) ||
	    check_unresolved(object, "probe options", diag))
		return diag->code;
	if ((unsigned int)options.api > GRAFT_PROBE_API_TRACEFS ||
	    (unsigned int)options.scope > GRAFT_SCOPE_FOLLOWED)
		return diag_fail(diag, -EINVAL, "bad probe options: no such `api` or `scope`");
	if ((options.kernel_stack || options.user_stack) && !options.samples)
		return diag_fail(diag, -EINVAL, "bad probe options: call chains need `samples`");
	if (options.buffer_size > UINT32_C(1) << 31)
		return diag_fail(diag, -EINVAL, "bad probe options: `buffer_size` is over 2 GiB");
	if (options.table_size > UINT32_C(1) << 24)
		return diag_fail(diag, -EINVAL,
				 "bad probe options: `table_size` is over 16,777,216");
	probes = probes_of(object, diag);
	if (!probes)
		return diag->code;
	probes->options = options;
	return 0;
}

int graft_object__set_probe_opts(struct bpf_object *obj, const struct graft_probe_opts *opts)
{
	DIAG(diag);

	return diag_result(&diag, probes_set_options(obj, opts, &diag));
}

const char *graft_object__license(const struct bpf_object *obj)
{
	return obj->description.license;
}

int program_set_specification(struct bpf_program *program, const char *text, struct diag *diag)
{
	if (!text)
		return diag_fail(diag, -EINVAL, "cannot set a specification: it is NULL");
	if (check_unresolved(program->object, "a specification", diag))
		return diag->code;
	text = arena_strdup(&program->object->arena, text);
	if (text ? make_probe(program, text, diag) : diag_no_memory(diag))
		return diag->code;
	program->claim = CLAIMED_BY_CALLER;
	program->flags &= ~program_section_flags(program);
	program->kind = NULL;
	program->handler = (struct section_handler){};
	program->expected_attach_type = 0;
	program->type = probe_if_any(program)->kind->program_type;
	return 0;
}

int graft_program__set_spec(struct bpf_program *prog, const char *spec)
{
	DIAG(diag);

	return diag_result_within(&diag, program_set_specification(prog, spec, &diag), "prog '%s'",
				  prog->name);
}

const char *graft_program__spec(const struct bpf_program *prog)
{
	if (prog->claim == CLAIMED_BY_CALLER)
		return probe_if_any(prog)->text;
	return prog->claim ? prog->section_name : NULL;
}

const struct specification *specification_of(const struct bpf_program *prog)
{
	const struct resolved_probe *probe;
	DIAG(ignored);

	probe = prog->claim ? probe_of((struct bpf_program *)prog, &ignored) : NULL;
	return probe ? &probe->specification : NULL;
}

const char *graft_program__event(const struct bpf_program *prog)
{
	return specification_of(prog) ? specification_of(prog)->event : prog->name;
}

const char *graft_program__point(const struct bpf_program *prog)
{
	return specification_of(prog) ? specification_of(prog)->point_text : NULL;
}

const char *graft_program__caveat(const struct bpf_program *prog)
{
	return prog->claim && probe_if_any(prog) ? probe_if_any(prog)->caveat : NULL;
}

int graft_program__set_optional(struct bpf_program *prog, bool optional)
{
	if (prog->object->state != OBJECT_OPEN)
		return report_failure(
			-EBUSY,
			"cannot make program '%s' optional: do that before the object is prepared",
			prog->name);
	prog->optional = optional;
	return 0;
}

bool graft_program__optional(const struct bpf_program *prog)
{
	return prog->optional;
}

size_t graft_program__site_cnt(const struct bpf_program *prog)
{
	return prog->claim && probe_if_any(prog) ? sites_shown(&probe_if_any(prog)->sites) : 0;
}

const struct graft_site *graft_program__site(const struct bpf_program *prog, size_t idx)
{
	return idx < graft_program__site_cnt(prog) ? &probe_if_any(prog)->sites.items[idx]
						   : null_with_errno(-ERANGE);
}

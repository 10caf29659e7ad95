/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Makes a "ready-made" object, for graft_object__open_specs(): one that has no ELF file, only a
 * program for each specification. Generated code does all of its work. `graft trace` uses these.
 */
#include <ctype.h>

#include "base/text.h"
#include "insn/insn.h"
#include "trace/runtime/state.h"

/* The prologue does all the work, so the program's own code is just "return 0". */
static int add_handler(struct description *description, uint32_t index)
{
	const struct bpf_insn code[] = { insn_mov_imm(BPF_REG_0, 0), insn_exit() };
	struct function handler = {
		.name = arena_printf(&description->arena, "handler_%u", index),
		.section_name = "",
		.section = index + 1,
		.insns = arena_copy(&description->arena, code, sizeof(code)),
		.insn_count = ARRAY_SIZE(code),
		.is_program = true,
		.is_global = true,
	};

	return handler.name && handler.insns ? vector_push(&description->functions, handler)
					     : -ENOMEM;
}

/* The kernel allows only letters, digits, '_' and '.' in a program's name. */
static const char *program_name(struct arena *arena, const char *event)
{
	char *name = arena_strdup(arena, event);

	for (char *at = name; at && *at; at++)
		if (!isascii(*at) || !(isalnum(*at) || *at == '.'))
			*at = '_';
	return name;
}

static int specify(struct bpf_object *object, const char *const *specs, struct diag *diag)
{
	/* The index of programs has the old names, so drop it. Lookups then scan the list. */
	name_table_free(&object->program_names);
	vector_for_each(program, &object->programs) {
		if (program_set_specification(program, specs[program_index(program)], diag))
			return diag->code;
		program->section_name = graft_program__spec(program);
		program->title = probe_if_any(program)->specification.point_text;
		program->name =
			program_name(&object->arena, probe_if_any(program)->specification.event);
		if (!program->name)
			return diag_no_memory(diag);
	}
	return 0;
}

static int open_specs(const char *const *specs, size_t count,
		      const struct graft_probe_opts *options, struct bpf_object **result,
		      struct diag *diag)
{
	LIBBPF_OPTS(bpf_object_open_opts, open_options);
	auto_object struct bpf_object *object = NULL;

	if (!specs || !count || count > UINT16_MAX)
		return diag_fail(diag, -EINVAL,
				 "cannot make an object: it takes 1 to %d specifications",
				 UINT16_MAX);
	object = object_new("graft");
	if (!object)
		return diag_no_memory(diag);
	object->description.big_endian = HOST_IS_BIG_ENDIAN;
	text_copy(object->description.license, LICENSE_SIZE, OWN_LICENSE);
	for (uint32_t i = 0; i < count; i++)
		if (add_handler(&object->description, i))
			return diag_no_memory(diag);
	if (object_make_handles(object, &open_options, diag) ||
	    probes_set_options(object, options, diag) || specify(object, specs, diag))
		return diag->code;
	probes_if_any(object)->is_ready_made = true;
	*result = take(object);
	return 0;
}

struct bpf_object *graft_object__open_specs(const char *const *specs, size_t cnt,
					    const struct graft_probe_opts *opts)
{
	struct bpf_object *object = NULL;
	DIAG(diag);

	return open_specs(specs, cnt, opts, &object, &diag) ? diag_report_null(&diag) : object;
}

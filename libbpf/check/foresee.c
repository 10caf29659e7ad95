/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Predicts what a kernel that is known only by its BTF would refuse: map types and flags, program
 * types, helpers and instructions. Preparing the object has already looked up types and symbols.
 * Only what is certain becomes a problem, and the rest becomes a remark.
 */
#include <stdio.h>

#include "base/text.h"
#include "check/check.h"
#include "insn/insn.h"
#include "kernel/names.h"
#include "kernel/version.h"
#include "load/poison.h"
#include "verifier/features.h"
#include "verifier/wording.h"

#define KERNEL "the kernel"

static bool find_map_lack(const struct graft_kernel *kernel,
			  const struct map_definition *definition, struct finding *finding)
{
	struct kernel_name lacking = map_type_name(definition->type);

	finding->cause = CAUSE_MAP_TYPE_MISSING;
	if (kernel_lists(kernel, LIST_MAP_TYPES, definition->type))
		lacking.name = NULL;
	for (uint32_t flag = 1; flag && !lacking.name; flag <<= 1) {
		if (definition->map_flags & flag &&
		    kernel_predates(kernel, map_flag_name(flag).since)) {
			lacking = map_flag_name(flag);
			finding->cause = CAUSE_MAP_FLAG_MISSING;
		}
	}
	if (lacking.name)
		set_lack(finding, KERNEL, lacking.name, lacking.since);
	return lacking.name;
}

int foresee_maps(struct check *check)
{
	object_for_each_map(map, check->object) {
		struct finding finding = { .insn = NO_INSN };
		struct graft_problem problem;

		if (!map->autocreate || map_holds_globals(map))
			continue;
		if (!find_map_lack(check->kernel, &map->definition, &finding) &&
		    !(map->inner &&
		      find_map_lack(check->kernel, &map->inner->definition, &finding)))
			continue;
		finding_set_name(&finding, "map", bpf_map__name(map));
		if (word_finding(&finding, &(struct listing){}, &check->object->arena, &problem) ||
		    check_add_casualty(check, map->description->name, &problem))
			return -ENOMEM;
	}
	return 0;
}

/* For other types of program, the kernel ignores the attach type until the program is attached. */
static bool attach_type_is_checked(enum bpf_prog_type type)
{
	return type == BPF_PROG_TYPE_TRACING || type == BPF_PROG_TYPE_CGROUP_SOCK ||
	       type == BPF_PROG_TYPE_CGROUP_SOCK_ADDR;
}

static int foresee_section(struct check *check, const struct bpf_program *program,
			   const struct listing *listing)
{
	const struct graft_kernel *kernel = check->kernel;
	struct finding finding = { .cause = CAUSE_PROGRAM_TYPE_MISSING };
	struct name name;
	struct feature feature = feature_of_section(listing, &name);
	bool lacks_attach_type = listing->type != BPF_PROG_TYPE_STRUCT_OPS &&
				 listing->attach_type &&
				 !kernel_lists(kernel, LIST_ATTACH_TYPES, listing->attach_type);

	set_lack(&finding, KERNEL, feature.name, feature.since);
	if (!kernel_lists(kernel, LIST_PROGRAM_TYPES, listing->type) ||
	    (lacks_attach_type && attach_type_is_checked(listing->type)) ||
	    (listing->sleepable && kernel_predates(kernel, sleepable_since(listing))))
		return check_add_finding(check, program, listing, &finding);
	if (!lacks_attach_type)
		return 0;
	return check_remark(check,
			    "program '%s' would load, but the kernel lacks the attach type %s",
			    program->name, attach_type_name(listing->attach_type).name);
}

/*
 * A missing kprobe or tracepoint target is only a remark, because it is not looked up until
 * attaching, and BTF leaves some functions out.
 */
static int remark_on_target(struct check *check, struct load *load,
			    const struct bpf_program *program)
{
	const char *target =
		program->kind ? section_target(program->kind, program->section_name) : NULL;
	int attach = target ? program->kind->attach : ATTACH_NONE;
	bool is_event = attach == ATTACH_TRACEPOINT || attach == ATTACH_RAW_TRACEPOINT;
	char name[KERNEL_NAME_SIZE];
	struct kernel_type type;
	int found;

	if ((attach != ATTACH_KPROBE && !is_event) || text_starts_with(target, "syscalls/"))
		return 0;
	snprintf(name, sizeof(name), "%s%.*s", is_event ? "btf_trace_" : "",
		 (int)strcspn(basename(target), "+"), basename(target));
	found = kernel_types_find(&load->backend->types, NULL, name,
				  is_event ? BTF_KIND_TYPEDEF : BTF_KIND_FUNC, &type, load->diag);
	if (found)
		return MIN(found, 0);
	return check_remark(check, "program '%s' may not attach: the kernel's BTF has no %s '%s'",
			    program->name, is_event ? "tracepoint" : "function", target);
}

static bool lacks_feature(const struct graft_kernel *kernel, const struct listing *listing,
			  uint32_t at, struct feature feature)
{
	if (insn_is_helper_call(&listing->insns[at]))
		return feature.name && !kernel_lists(kernel, LIST_HELPERS, feature.helper);
	/*
	 * The loader has found this kfunc in the BTF, so the kernel needs only the kfunc calls of
	 * Linux 5.13.
	 */
	if (insn_is_call(&listing->insns[at]))
		feature.since = MIN(feature.since, LINUX(5, 13));
	return feature.name && kernel_predates(kernel, feature.since);
}

/* A map or extern whose absence is already a problem needs no second one where it is used. */
static bool is_reported(const struct check *check, const struct poison *poison)
{
	const char *name = poison->kfunc ? poison->kfunc->name
			   : poison->map ? poison->map->description->name
					 : NULL;

	vector_for_each(casualty, &check->casualties)
		if (casualty->name == name)
			return true;
	return false;
}

static int foresee_insn(struct check *check, struct load *load, const struct bpf_program *program,
			struct reach *reach, uint32_t at)
{
	const struct listing *listing = reach->listing;
	struct poison poison = poison_at(load, &program->variants.items[0].code, at);
	struct feature feature = feature_at(listing, at);
	bool always = feature.counts_when_dead;
	struct graft_problem problem;

	if (!(always || may_reach(reach, at)) || is_reported(check, &poison))
		return 0;
	if (is_poison(&poison)) {
		if (poison_explain(load, &poison, &problem))
			return -ENOMEM;
		problem.where = listing_line_naming(listing, at, problem.name);
	} else if (lacks_feature(check->kernel, listing, at, feature)) {
		struct finding finding = {};

		blame_feature(&finding, listing, at, KERNEL);
		if (word_finding(&finding, listing, &check->object->arena, &problem))
			return -ENOMEM;
	} else {
		return 0;
	}
	if (always || must_reach(reach, at))
		return check_add(check, program, &problem);
	if (check_knows_lack(check, program, problem.name))
		return 0;
	return check_remark(
		check,
		"not checked: whether program '%s' reaches its use of %s, which the kernel lacks; that depends on values that BTF does not tell",
		program->name, problem.name);
}

int foresee_program(struct check *check, struct load *load, struct bpf_program *program,
		    const struct listing *listing)
{
	scoped(reach_release) struct reach reach = {};

	if (foresee_section(check, program, listing) || remark_on_target(check, load, program) ||
	    reach_of_program(&reach, load, program, listing, ON_THIS_KERNEL))
		return -ENOMEM;
	for (uint32_t at = 0; at < listing->count; at++)
		if (foresee_insn(check, load, program, &reach, at))
			return -ENOMEM;
	return 0;
}

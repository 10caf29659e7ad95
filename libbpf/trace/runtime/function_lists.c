/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches one plain kprobe program to a list of kernel functions, for
 * graft_program__attach_functions(). It uses the fastest way that the program and the kernel allow:
 * a multi link, one tracefs event for all, or a perf event for each.
 */
#include "attach/hooks.h"
#include "attach/multi.h"
#include "attach/perf.h"
#include "trace/runtime/link.h"
#include "base/options.h"
#include "kernel/explain_function.h"
#include "kernel/traceable.h"
#include "trace/runtime/state.h"

struct function_list {
	struct bpf_link *link;
	struct probe_link *state;
	struct perf_attachment how;
	struct probe_site *points;
	size_t count;
	struct diag *diag;
};

struct address_search {
	struct name_table wanted; /* maps a name to the index of the first point that has it */
	uint64_t *addresses;
};

#define AMBIGUOUS UINT64_MAX

static int note_symbol(const struct kernel_symbol *symbol, void *context)
{
	struct address_search *search = context;
	const uint32_t *index =
		name_table_find_n(&search->wanted, symbol->name, symbol->name_length);

	if (index && kernel_symbol_is_code(symbol->type))
		search->addresses[*index] = search->addresses[*index] ? AMBIGUOUS : symbol->address;
	return 0;
}

/*
 * Replaces names by addresses. An older kernel searches all of its symbols for each name, so one
 * pass over kallsyms here is much faster. A name with no address or several is left for the kernel
 * to judge.
 */
static int replace_names(struct function_list *list)
{
	auto_free uint64_t *addresses = calloc(list->count, sizeof(*addresses));
	struct address_search search = { .addresses = addresses };
	int err = addresses ? 0 : -ENOMEM;

	for (size_t i = 0; !err && i < list->count; i++)
		err = name_table_add(&search.wanted, list->points[i].name, i);
	err = err ? diag_no_memory(list->diag)
		  : kallsyms_for_each(KALLSYMS_PATH, note_symbol, &search, list->diag);
	for (size_t i = 0; !err && i < list->count; i++) {
		uint64_t address =
			addresses[*name_table_find(&search.wanted, list->points[i].name)];

		if (address && address != AMBIGUOUS) {
			list->points[i].name = NULL;
			list->points[i].offset = address;
		}
	}
	name_table_free(&search.wanted);
	return is_shortage(err) ? err : 0;
}

static cold_path int explain_refusal(const struct probe_site *point, const char *name, int code,
				     struct diag *diag)
{
	if (name)
		diag_fail(diag, code, "cannot probe '%s'", name);
	else
		diag_fail(diag, code, "cannot probe the address %#llx",
			  (unsigned long long)point->offset);
	if (code == -EEXIST)
		return diag_because(diag, "it is in the list twice, perhaps under another name");
	if (name ? kernel_function_explain(diag, name)
		 : kernel_address_explain(diag, point->offset))
		return code;
	return hook_explain(diag, HOOK_KPROBE);
}

static int attach_as_event(struct function_list *list, const char *const *names)
{
	auto_free int *refusals = calloc(list->count, sizeof(*refusals));
	int err;

	if (!refusals)
		return diag_no_memory(list->diag);
	err = attach_points_as_event(list->link, &list->how, list->points, list->count, refusals,
				     list->diag);
	for (size_t i = 0; i < list->count; i++) {
		if (refusals[i])
			return explain_refusal(&list->points[i], names ? names[i] : NULL,
					       refusals[i], list->diag);
		probe_link_note(list->state, list->link, i);
	}
	return err;
}

static int attach_one_by_one(struct function_list *list, const char *const *names)
{
	for (size_t i = 0; i < list->count; i++) {
		if (attach_point(list->link, &list->how, &list->points[i], list->diag))
			return names && !list->points[i].name
				       ? diag_within(list->diag, "function '%s'", names[i])
				       : list->diag->code;
		probe_link_note(list->state, list->link, i);
	}
	return 0;
}

static int attach_points(struct function_list *list, const char *const *names,
			 const struct graft_functions_opts *options)
{
	auto_free struct probe_site *points = calloc(list->count, sizeof(*points));
	int as_event = options->api == GRAFT_PROBE_API_TRACEFS;

	if (!points)
		return diag_no_memory(list->diag);
	for (size_t i = 0; i < list->count; i++)
		points[i] = (struct probe_site){ .name = names ? names[i] : NULL,
						 .offset = names ? 0 : options->addrs[i],
						 .on_return = options->retprobe };
	list->points = points;
	if (names && list->count >= MANY_SITES && replace_names(list))
		return list->diag->code;
	if (options->api == GRAFT_PROBE_API_AUTO && list->count >= MANY_SITES)
		as_event = can_use_tracefs(false, list->diag);
	if (as_event)
		return as_event < 0 ? as_event : attach_as_event(list, names);
	if (options->api == GRAFT_PROBE_API_PMU && choose_pmu_mode(&list->how, list->diag))
		return list->diag->code;
	return attach_one_by_one(list, names);
}

static int attach_as_multi(struct function_list *list, const char *const *names,
			   const struct graft_functions_opts *options)
{
	struct multi_attachment how = { .prog_fd = list->how.prog_fd,
					.count = list->count,
					.on_return = options->retprobe };

	if (options->api != GRAFT_PROBE_API_AUTO)
		return diag_fail(
			list->diag, -EINVAL,
			"cannot force an interface: the program was loaded for a multi link; "
			"put it in SEC(\"kprobe\")");
	if (attach_kprobe_multi(list->link, &how, names, names ? NULL : options->addrs, list->diag))
		return list->diag->code;
	for (size_t i = 0; i < list->count; i++)
		probe_link_note(list->state, list->link, i);
	return 0;
}

static int check_request(const struct bpf_program *prog, const char *const *names, size_t count,
			 const struct graft_functions_opts *options, struct diag *diag)
{
	if (prog->claim)
		return diag_fail(diag, -EINVAL,
				 "cannot attach to other functions: its values are fetched as its "
				 "specification's sites need; use bpf_program__attach()");
	if (!count || count > UINT32_MAX || !names == !options->addrs)
		return diag_fail(diag, -EINVAL, "cannot attach: give either names or addresses");
	if ((unsigned int)options->api > GRAFT_PROBE_API_TRACEFS)
		return diag_fail(diag, -EINVAL, "cannot attach: there is no such `api`");
	for (size_t i = 0; names && i < count; i++)
		if (!names[i])
			return diag_fail(diag, -EINVAL, "cannot attach: name %zu is NULL", i);
	return 0;
}

static int attach_functions(struct bpf_link *link, const struct bpf_program *prog,
			    const char *const *names, size_t count,
			    const struct graft_functions_opts *given, struct diag *diag)
{
	struct function_list list = { link, .how = perf_attachment_for(prog, 0), .count = count,
				      .diag = diag };
	struct graft_functions_opts options;
	int has_multi;

	if (options_read(&options, given, retprobe, diag) ||
	    check_request(prog, names, count, &options, diag))
		return diag->code;
	list.state = probe_link_new(link, count, diag);
	if (!list.state || probe_link_start_counting(list.state, prog, diag))
		return diag->code;
	if (prog->expected_attach_type == BPF_TRACE_KPROBE_MULTI) {
		has_multi = kernel_check(list.how.features, FEATURE_KPROBE_MULTI, diag);
		if (has_multi)
			return has_multi < 0 ? has_multi : attach_as_multi(&list, names, &options);
		/*
		 * The kernel refuses a perf link for a program that was loaded for a multi link,
		 * but accepts it through the ioctl.
		 */
		list.how.mode = PROBE_ATTACH_MODE_PERF;
	}
	return hook_blame_program(HOOK_KPROBE, prog, attach_points(&list, names, &options), diag);
}

struct bpf_link *graft_program__attach_functions(const struct bpf_program *prog,
						 const char *const *names, size_t cnt,
						 const struct graft_functions_opts *opts)
{
	return NEW_LINK(attach_functions, prog, names, cnt, opts);
}

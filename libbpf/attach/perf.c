/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches programs through perf events: tracepoints, kprobes, uprobes and events that the caller
 * has opened. There are two choices to make. A probe is created through its PMU or through tracefs,
 * and the program is attached to the event by a kernel link or by an ioctl.
 */
#include "attach/perf.h"

#include <bpf/bpf.h>
#include <inttypes.h>

#include "attach/hooks.h"
#include "attach/kinds.h"
#include "base/options.h"
#include "elf/process_view.h"
#include "kernel/explain_function.h"
#include "kernel/features.h"
#include "kernel/privileges.h"
#include "kernel/tracepoints.h"
#include "kernel/version.h"
#include "object/object.h"
#include "sys/perf.h"

/* Returns 1 to attach by a kernel link, 0 to attach by ioctl, or a failure. */
static int choose_link(const struct perf_attachment *how, struct diag *diag)
{
	bool wanted = how->mode == PROBE_ATTACH_MODE_DEFAULT || how->mode == PROBE_ATTACH_MODE_LINK;
	int by_link;

	if ((unsigned int)how->mode > PROBE_ATTACH_MODE_LINK)
		return diag_fail(diag, -EINVAL, "cannot attach: there is no attach mode %d",
				 how->mode);
	by_link = wanted ? kernel_check(how->features, FEATURE_PERF_LINK, diag) : 0;
	/* The test loads a program, and a process may have given up that right and still attach. */
	if (is_denial(by_link))
		by_link = kernel_version() >= LINUX(5, 15);
	if (by_link || (!how->cookie && how->mode != PROBE_ATTACH_MODE_LINK))
		return by_link;
	diag_fail(diag, -EOPNOTSUPP, "cannot attach %s",
		  how->cookie ? "with a cookie" : "by a link");
	if (wanted)
		return diag_negative(diag_missing_feature(diag, FEATURE_PERF_LINK));
	return diag_because(diag, "the options force an ioctl, and only a link carries a cookie");
}

/*
 * Attaches the program to the event and enables it. Returns the kernel's error code and records no
 * message.
 */
static int set_program(struct link_part *part, int perf_fd, const struct perf_attachment *how,
		       bool by_link)
{
	LIBBPF_OPTS(bpf_link_create_opts, options, .perf_event.bpf_cookie = how->cookie);
	int result;

	if (by_link)
		result = part->link_fd =
			bpf_link_create(how->prog_fd, perf_fd, BPF_PERF_EVENT, &options);
	else
		result = sys_perf_event_set_program(perf_fd, how->prog_fd);
	if (result < 0)
		return result;
	return how->stay_disabled ? 0 : sys_perf_event_enable(perf_fd);
}

int attach_open_event(struct bpf_link *link, const struct perf_attachment *how, int perf_fd,
		      struct diag *diag)
{
	scoped(link_part_release) struct link_part part = { .link_fd = -1, .perf_fd = perf_fd };
	int by_link = choose_link(how, diag),
	    err = by_link < 0 ? 0 : set_program(&part, perf_fd, how, by_link);

	if (by_link < 0)
		return by_link;
	return err ? diag_system(diag, err, "cannot attach to a perf event")
		   : link_add(link, &part, diag);
}

static int record_refusal(struct diag *diag, int code, const struct probe_site *point)
{
	char name[PATH_MAX];

	if (point->user)
		return diag_fail(diag, code, "cannot probe '%s' at offset %#" PRIx64,
				 path_known_name(point->name, name), point->offset);
	if (!point->name)
		return diag_fail(diag, code, "cannot probe the address %#" PRIx64, point->offset);
	if (point->offset)
		return diag_fail(diag, code, "cannot probe '%s+%" PRIu64 "'", point->name,
				 point->offset);
	return diag_fail(diag, code, "cannot probe '%s'", point->name);
}

static cold_path int explain_kernel_point(struct diag *diag, const struct probe_site *point)
{
	int code = diag->code;
	bool about_place = code == -ENOENT || code == -EINVAL || code == -EADDRNOTAVAIL;

	if (about_place && explanation_is_affordable() &&
	    (point->name ? kernel_function_explain(diag, point->name)
			 : kernel_address_explain(diag, point->offset)))
		return code;
	if (code == -EINVAL && point->on_return && (point->offset || !point->name))
		return diag_because(diag, "a return probe must be at the function's entry");
	return hook_explain(diag, HOOK_KPROBE);
}

/* Returns 1 with `*pmu` filled in, 0 to use tracefs, or a failure. */
static int choose_pmu(const struct perf_attachment *how, bool user, struct probe_pmu *pmu,
		      struct diag *diag)
{
	int err;

	if (how->mode == PROBE_ATTACH_MODE_LEGACY)
		return 0;
	err = probe_pmu_find(pmu, user, diag);
	if (!err)
		return 1;
	if (err != -ENOENT && !is_denial(err))
		return err;
	if (how->mode == PROBE_ATTACH_MODE_DEFAULT)
		return 0;
	diag_fail(diag, -ENOTSUP, "cannot attach in this mode");
	return diag_negative(
		diag_kernel_lacks(diag, LINUX(4, 17), "the %s PMU", user ? "uprobe" : "kprobe"));
}

/*
 * If the kernel was built without kprobe or uprobe events, says so, because advice to mount tracefs
 * would not help.
 */
static cold_path int explain_tracefs(struct diag *diag, const struct perf_attachment *how,
				     bool user)
{
	if (diag->code == -ENOENT && how->mode == PROBE_ATTACH_MODE_DEFAULT &&
	    probe_pmu_is_expected())
		probe_events_missing(diag, user);
	return diag_negative(diag->code);
}

/*
 * Sets `*refused` if the kernel refused to create a kprobe. The caller then adds the cause to
 * `diag`.
 */
static int add_point(struct bpf_link *link, const struct perf_attachment *how,
		     const struct probe_site *point, bool *refused, struct diag *diag)
{
	scoped(link_part_release) struct link_part part = LINK_PART_EMPTY;
	int by_link = choose_link(how, diag), by_pmu, err = 0;
	pid_t pid = point->user ? how->pid : -1;
	struct probe_pmu pmu;

	by_pmu = by_link < 0 ? by_link : choose_pmu(how, point->user, &pmu, diag);
	if (by_pmu < 0)
		return by_pmu;
	if (!by_pmu && how->needs_pmu)
		return diag_fail(
			diag, -EOPNOTSUPP,
			"cannot probe an address through tracefs: that takes the kprobe PMU; name the function");
	if (by_pmu)
		part.perf_fd = probe_pmu_open(&pmu, point, pid);
	else if (probe_event_create(&part.event, point, 1, &err, diag) == 0)
		part.perf_fd = trace_event_open(part.event.id, pid);
	else if (!err)
		return explain_tracefs(diag, how, point->user);
	err = err ?: MIN(part.perf_fd, 0);
	*refused = err && !point->user;
	err = err ?: set_program(&part, part.perf_fd, how, by_link);
	if (!err)
		return link_add(link, &part, diag);
	record_refusal(diag, err, point);
	return *refused ? err : hook_explain(diag, point->user ? HOOK_UPROBE : HOOK_KPROBE);
}

int attach_point(struct bpf_link *link, const struct perf_attachment *how,
		 const struct probe_site *point, struct diag *diag)
{
	bool refused = false;
	int err = add_point(link, how, point, &refused, diag);

	return refused ? explain_kernel_point(diag, point) : err;
}

int attach_point_tersely(struct bpf_link *link, const struct perf_attachment *how,
			 const struct probe_site *point, struct diag *diag)
{
	bool refused = false;
	int err = add_point(link, how, point, &refused, diag);

	if (refused && (is_denial(err) || is_shortage(err)))
		return hook_explain(diag, HOOK_KPROBE);
	return err;
}

int attach_points_as_event(struct bpf_link *link, const struct perf_attachment *how,
			   const struct probe_site *points, size_t count, int *refusals,
			   struct diag *diag)
{
	scoped(link_part_release) struct link_part part = LINK_PART_EMPTY;
	int by_link = choose_link(how, diag), err;

	if (by_link < 0 || probe_event_create(&part.event, points, count, refusals, diag))
		return diag->code;
	part.perf_fd = trace_event_open(part.event.id, points->user ? how->pid : -1);
	err = part.perf_fd < 0 ? part.perf_fd : set_program(&part, part.perf_fd, how, by_link);
	if (!err)
		return link_add(link, &part, diag);
	diag_fail(diag, err, "cannot attach to the event '%s'", part.event.name);
	return hook_explain(diag, points->user ? HOOK_UPROBE : HOOK_KPROBE);
}

int attach_tracepoint(struct bpf_link *link, const struct perf_attachment *how, const char *group,
		      const char *name, struct diag *diag)
{
	scoped(link_part_release) struct link_part part = LINK_PART_EMPTY;
	int id = tracepoint_id(group, name, diag), by_link, err;

	by_link = id < 0 ? id : choose_link(how, diag);
	if (by_link < 0)
		return by_link;
	part.perf_fd = trace_event_open(id, -1);
	err = part.perf_fd < 0 ? part.perf_fd : set_program(&part, part.perf_fd, how, by_link);
	if (!err)
		return link_add(link, &part, diag);
	diag_fail(diag, err, "cannot attach to tracepoint '%s/%s'", group, name);
	if (err == -EACCES && part.perf_fd >= 0)
		return diag_because(
			diag,
			"the program reads beyond the record; events/%s/%s/format in tracefs has its layout",
			group, name);
	return hook_explain(diag, HOOK_TRACEPOINT);
}

struct perf_attachment perf_attachment_for(const struct bpf_program *prog, uint64_t cookie)
{
	return (struct perf_attachment){
		.prog_fd = program_fd(prog),
		.cookie = cookie,
		.pid = -1,
		.features = &prog->object->features,
	};
}

int attach_named_tracepoint(struct bpf_link *link, const struct bpf_program *prog,
			    const char *group, const char *name,
			    const struct bpf_tracepoint_opts *opts, struct diag *diag)
{
	struct bpf_tracepoint_opts options;
	struct perf_attachment how;

	if (options_read(&options, opts, bpf_cookie, diag))
		return diag->code;
	if (!group || !name)
		return diag_fail(diag, -EINVAL,
				 "cannot attach: a tracepoint has a category and a name");
	how = perf_attachment_for(prog, options.bpf_cookie);
	return hook_blame_program(HOOK_TRACEPOINT, prog,
				  attach_tracepoint(link, &how, group, name, diag), diag);
}

struct bpf_link *bpf_program__attach_tracepoint_opts(const struct bpf_program *prog,
						     const char *tp_category, const char *tp_name,
						     const struct bpf_tracepoint_opts *opts)
{
	return NEW_LINK(attach_named_tracepoint, prog, tp_category, tp_name, opts);
}

struct bpf_link *bpf_program__attach_tracepoint(const struct bpf_program *prog,
						const char *tp_category, const char *tp_name)
{
	return bpf_program__attach_tracepoint_opts(prog, tp_category, tp_name, NULL);
}

/* The link takes ownership of `perf_fd` only on success. */
static int attach_event(struct bpf_link *link, const struct bpf_program *prog, int perf_fd,
			const struct bpf_perf_event_opts *opts, struct diag *diag)
{
	scoped(link_part_release) struct link_part part = LINK_PART_EMPTY;
	struct bpf_perf_event_opts options;
	struct perf_attachment how;
	int by_link, err;

	if (options_read(&options, opts, dont_enable, diag))
		return diag->code;
	if (perf_fd < 0)
		return diag_fail(diag, -EINVAL, "cannot attach: %d is not a perf event", perf_fd);
	how = perf_attachment_for(prog, options.bpf_cookie);
	how.mode = options.force_ioctl_attach ? PROBE_ATTACH_MODE_PERF : PROBE_ATTACH_MODE_DEFAULT;
	how.stay_disabled = options.dont_enable;
	by_link = choose_link(&how, diag);
	if (by_link < 0)
		return by_link;
	err = set_program(&part, perf_fd, &how, by_link);
	if (err) {
		diag_fail(diag, err, "cannot attach to the perf event %d", perf_fd);
		return hook_blame_program(HOOK_PERF_EVENT, prog,
					  hook_explain(diag, HOOK_PERF_EVENT), diag);
	}
	if (link_add(link, &part, diag))
		return diag->code;
	link->parts.items[0].perf_fd = perf_fd;
	return 0;
}

struct bpf_link *bpf_program__attach_perf_event_opts(const struct bpf_program *prog, int pfd,
						     const struct bpf_perf_event_opts *opts)
{
	return NEW_LINK(attach_event, prog, pfd, opts);
}

struct bpf_link *bpf_program__attach_perf_event(const struct bpf_program *prog, int pfd)
{
	return bpf_program__attach_perf_event_opts(prog, pfd, NULL);
}

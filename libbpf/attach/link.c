/* SPDX-License-Identifier: BSD-2-Clause */
/* Builds a link from parts and takes it down again, and implements the bpf_link__*() functions. */
#include "attach/link.h"

#include <bpf/bpf.h>

#include "base/log.h"
#include "base/process.h"
#include "kernel/names.h"
#include "kernel/privileges.h"
#include "object/pin.h"
#include "object/program.h"
#include "sys/bpf.h"
#include "sys/perf.h"

struct bpf_link *link_new(struct diag *diag)
{
	struct bpf_link *link = calloc(1, sizeof(*link));

	/*
	 * Most links have one part. With room for it reserved now, nothing can fail after the
	 * kernel has attached the program.
	 */
	if (link)
		link->parts.items = malloc(sizeof(struct link_part));
	if (!link || !link->parts.items) {
		free(link);
		diag_no_memory(diag);
		return NULL;
	}
	link->parts.capacity = 1;
	link->owner = process_id();
	return link;
}

int link_complete(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag)
{
	if (plugin.adopt(link, prog, diag))
		return diag->code;
	log_debug("prog '%s': attached; section '%s', kernel links or perf events %zu", prog->name,
		  prog->section_name, link->parts.count);
	return 0;
}

struct bpf_link *link_result(struct bpf_link *link, const struct bpf_program *prog, int result,
			     struct diag *diag)
{
	if (result >= 0 && (!prog || !link_complete(link, prog, diag)))
		return link;
	link_free(link);
	if (prog)
		diag_within_program(diag, prog);
	return diag_report_null(diag);
}

int require_loaded(const struct bpf_program *prog, struct diag *diag)
{
	if (!prog)
		return diag_fail(diag, -EINVAL, "cannot attach: the program is NULL");
	if (program_fd(prog) >= 0)
		return 0;
	return diag_fail(diag, -EINVAL, "cannot attach: the program is not loaded; %s",
			 prog->autoload ? "load its object first"
					: "call bpf_program__set_autoload() before loading");
}

int link_add(struct bpf_link *link, struct link_part *part, struct diag *diag)
{
	if (vector_push(&link->parts, *part))
		return diag_no_memory(diag);
	*part = LINK_PART_EMPTY;
	return 0;
}

int link_add_fd(struct bpf_link *link, int fd, struct diag *diag)
{
	scoped(link_part_release) struct link_part part = { .link_fd = fd, .perf_fd = -1 };

	return link_add(link, &part, diag);
}

struct bpf_link *link_helpers(struct bpf_link *link, const char *job, struct diag *diag)
{
	link->helpers_job = job;
	if (!link->helpers)
		link->helpers = link_new(diag);
	return link->helpers;
}

/*
 * The order matters: the kernel's link holds the perf event, and a tracefs event cannot be removed
 * while a perf event uses it.
 */
static int close_part(struct link_part *part, struct diag *diag)
{
	close_fd(&part->link_fd);
	close_fd(&part->perf_fd);
	return probe_event_remove(&part->event, diag);
}

void link_part_release(struct link_part *part)
{
	DIAG(ignored);

	close_part(part, &ignored);
}

static int detach_parts(struct bpf_link *link, struct diag *diag)
{
	/*
	 * Deleting a struct_ops value or disabling an event affects every process that shares the
	 * descriptors. A forked child must not do that to its parent.
	 */
	bool ours = link->owner == process_id() || process_is_gone(link->owner);
	int err = 0, key = 0;

	if (ours && link->map_fd && bpf_map_delete_elem(link->parts.items[0].link_fd, &key))
		err = diag_system(diag, -errno, "cannot unregister the struct_ops map");
	/* Release the newest part first, because a part may rely on earlier ones. */
	for (size_t i = link->parts.count; i--;) {
		struct link_part *part = &link->parts.items[i];

		if (ours && part->perf_fd >= 0)
			sys_perf_event_disable(part->perf_fd);
		err = close_part(part, diag) ?: err;
	}
	return err;
}

/* For a disconnected link: leaves the descriptors open, so that the program stays attached. */
static void abandon_parts(struct bpf_link *link)
{
	vector_for_each(part, &link->parts) {
		if (link->map_fd)
			close_fd(&part->link_fd);
		part->event.lock_fd = -1; /* stays open with the others */
		probe_event_abandon(&part->event);
	}
}

static int destroy(struct bpf_link *link, struct diag *diag)
{
	int err = 0;

	if (link->disconnected)
		abandon_parts(link);
	else
		err = detach_parts(link, diag);
	if (link->helpers) {
		link->helpers->disconnected = link->disconnected;
		err = destroy(link->helpers, diag) ?: err;
	}
	for (size_t i = 0; i < ARRAY_SIZE(link->extensions); i++)
		if (link->extensions[i])
			link->extensions[i]->release(link->extensions[i],
						     !link->disconnected && !link->pin_path);
	vector_free(&link->parts);
	free(link->pin_path);
	free(link);
	return err;
}

void link_free(struct bpf_link *link)
{
	DIAG(ignored);

	if (link)
		destroy(link, &ignored);
}

int bpf_link__destroy(struct bpf_link *link)
{
	DIAG(diag);

	return is_null_or_error(link) ? 0 : diag_result(&diag, destroy(link, &diag));
}

void bpf_link__disconnect(struct bpf_link *link)
{
	link->disconnected = true;
}

static int descriptor_of(const struct link_part *part)
{
	return part->link_fd >= 0 ? part->link_fd : part->perf_fd;
}

int bpf_link__fd(const struct bpf_link *link)
{
	if (!link->parts.count)
		return with_errno(-ENOENT);
	return link->map_fd ?: descriptor_of(link->parts.items);
}

const char *bpf_link__pin_path(const struct bpf_link *link)
{
	return link->pin_path;
}

static int open_pin(struct bpf_link *link, const char *path, struct diag *diag)
{
	int fd;

	if (!path)
		return diag_fail(diag, -EINVAL, "cannot open a link: the path is NULL");
	link->pin_path = strdup(path);
	if (!link->pin_path)
		return diag_no_memory(diag);
	fd = bpf_obj_get(path);
	if (fd < 0)
		return diag_system(diag, fd, "cannot open the link at '%s'", path);
	return link_add_fd(link, fd, diag);
}

struct bpf_link *bpf_link__open(const char *path)
{
	DIAG(diag);
	struct bpf_link *link = link_new(&diag);

	return link_result(link, NULL, link ? open_pin(link, path, &diag) : diag.code, &diag);
}

static int pin(struct bpf_link *link, const char *path, struct diag *diag)
{
	const struct link_part *part = link->parts.items;

	if (link->pin_path)
		return diag_fail(diag, -EBUSY, "cannot pin the link: it is pinned at '%s' already",
				 link->pin_path);
	if (!path)
		return diag_fail(diag, -EINVAL, "cannot pin the link: the path is NULL");
	if (link->helpers)
		return diag_fail(
			diag, -EINVAL,
			"cannot pin the link: a pin would not keep the second probe that %s; keep this process running instead",
			link->helpers_job);
	if (link->parts.count != 1 || part->event.probe_count > 1)
		return diag_fail(diag, -EINVAL,
				 "cannot pin the link: its probes are not one link in the kernel");
	if (part->link_fd < 0)
		return diag_fail(
			diag, -EINVAL,
			"cannot pin the link: it was attached by ioctl; use PROBE_ATTACH_MODE_LINK, which takes Linux 5.15");
	link->pin_path = strdup(path);
	if (!link->pin_path)
		return diag_no_memory(diag);
	if (pin_create(part->link_fd, path, diag) == 0) {
		log_debug("link: pinned at '%s'", path);
		return 0;
	}
	free(take(link->pin_path));
	return diag_within(diag, "link");
}

int bpf_link__pin(struct bpf_link *link, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, pin(link, path, &diag));
}

int bpf_link__unpin(struct bpf_link *link)
{
	DIAG(diag);

	if (!link->pin_path)
		return report_failure(-EINVAL, "cannot unpin the link: it is not pinned");
	if (pin_remove(link->pin_path, &diag))
		return diag_result_within(&diag, diag.code, "link");
	free(take(link->pin_path));
	return 0;
}

static const char *type_of(const struct link_part *part)
{
	struct bpf_link_info info = {};

	if (part->link_fd < 0 || sys_bpf_describe(part->link_fd, &info))
		return "perf_event";
	return link_type_name(info.type).name ?: "unknown";
}

static cold_path int explain_update(struct diag *diag, int code, const struct link_part *part)
{
	diag_fail(diag, code, "cannot replace the program of a link of type %s", type_of(part));
	if (code == -EINVAL)
		return diag_because(
			diag,
			"only network, cgroup and iterator links allow it, and only for a program of the same type");
	if (code == -ENOLINK)
		return diag_because(diag,
				    "the link is detached, or what it was attached to is gone");
	return diag_privileges(diag, NEEDS_BPF_CALL);
}

static int update_program(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag)
{
	if (require_loaded(prog, diag))
		return diag->code;
	vector_for_each(part, &link->parts) {
		int err = bpf_link_update(descriptor_of(part), program_fd(prog), NULL);

		if (err)
			return explain_update(diag, err, part);
	}
	return 0;
}

int bpf_link__update_program(struct bpf_link *link, struct bpf_program *prog)
{
	DIAG(diag);
	int err = update_program(link, prog, &diag);

	if (err && prog)
		diag_within(&diag, "prog '%s'", prog->name);
	return diag_result(&diag, err);
}

int bpf_link__detach(struct bpf_link *link)
{
	vector_for_each(part, &link->parts) {
		int err = bpf_link_detach(descriptor_of(part));

		if (err == -EOPNOTSUPP)
			return report_failure(
				err,
				"cannot detach a link of type %s: it lasts until it is destroyed and unpinned",
				type_of(part));
		if (err)
			return report_failure(err, "cannot detach the link");
	}
	return 0;
}

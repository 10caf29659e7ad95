/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Registers struct_ops maps with the kernel. Writing the map's value registers it, unless the map
 * has BPF_F_LINK, in which case creating a link does.
 */
#include <bpf/bpf.h>

#include "attach/automatic.h"
#include "attach/hooks.h"
#include "base/file.h"
#include "base/log.h"
#include "base/options.h"
#include "kernel/privileges.h"
#include "kernel/version.h"
#include "object/object.h"

static bool takes_link(const struct bpf_map *map)
{
	return map->definition.map_flags & BPF_F_LINK;
}

static int require_struct_ops(const struct bpf_map *map, struct diag *diag)
{
	if (map->definition.type != BPF_MAP_TYPE_STRUCT_OPS)
		return diag_fail(diag, -EINVAL, "it is not a struct_ops map");
	if (map->fd < 0)
		return diag_fail(diag, -EINVAL, "it is not created: %s",
				 map->autocreate ? "load its object first"
						 : "its autocreate is off");
	return 0;
}

static int write_value(const struct bpf_map *map, struct diag *diag)
{
	int key = 0, err;

	if (!map->struct_ops.bytes || map->object->state != OBJECT_LOADED)
		return diag_fail(diag, -EINVAL, "it has no value yet: load its object first");
	err = bpf_map_update_elem(map->fd, &key, map->struct_ops.bytes, BPF_ANY);
	/*
	 * A map with BPF_F_LINK accepts its value only once, but can be attached again later, so
	 * -EBUSY is not an error.
	 */
	if (!err || (err == -EBUSY && takes_link(map)))
		return 0;
	diag_fail(diag, err, "the kernel refused its value");
	return hook_explain(diag, HOOK_STRUCT_OPS);
}

static int attach_by_link(struct bpf_link *link, const struct bpf_map *map, struct diag *diag)
{
	int fd;

	if (write_value(map, diag))
		return diag->code;
	fd = bpf_link_create(map->fd, 0, BPF_STRUCT_OPS, NULL);
	if (fd >= 0)
		return link_add_fd(link, fd, diag);
	diag_fail(diag, fd, "cannot register it");
	return hook_explain(diag, HOOK_STRUCT_OPS);
}

/* The link may outlive the object, so it keeps a descriptor of its own. */
static int attach_by_value(struct bpf_link *link, const struct bpf_map *map, struct diag *diag)
{
	int fd = fd_duplicate(map->fd);

	if (fd < 0)
		return diag_system(diag, fd, "cannot duplicate its descriptor");
	if (link_add_fd(link, fd, diag) || write_value(map, diag))
		return diag->code;
	link->map_fd = map->fd;
	return 0;
}

int map_attach(const struct bpf_map *map, struct bpf_link **result, struct diag *diag)
{
	struct bpf_link *link = require_struct_ops(map, diag) ? NULL : link_new(diag);

	if (!link || (takes_link(map) ? attach_by_link : attach_by_value)(link, map, diag)) {
		link_free(link);
		return diag_within(diag, "map '%s'", map->name);
	}
	log_debug("map '%s': attached as struct_ops", map->name);
	*result = link;
	return 0;
}

struct bpf_link *bpf_map__attach_struct_ops(const struct bpf_map *map)
{
	struct bpf_link *link;
	DIAG(diag);

	if (!map)
		return link_result(NULL, NULL, diag_fail(&diag, -EINVAL, "the map is NULL"), &diag);
	return map_attach(map, &link, &diag) ? diag_report_null(&diag) : link;
}

static int update_map(struct bpf_link *link, const struct bpf_map *map, struct diag *diag)
{
	int err;

	if (require_struct_ops(map, diag))
		return diag->code;
	if (link->map_fd || !takes_link(map))
		return diag_fail(
			diag, -EINVAL,
			"cannot update the link: both maps must be in SEC(\".struct_ops.link\")");
	if (write_value(map, diag))
		return diag->code;
	err = bpf_link_update(bpf_link__fd(link), map->fd, NULL);
	if (err == -EINVAL)
		return diag_fail(
			diag, err,
			"cannot update the link: the maps must be of one type and, for congestion control, one name");
	return err ? diag_system(diag, err, "cannot update the link") : 0;
}

int bpf_link__update_map(struct bpf_link *link, const struct bpf_map *map)
{
	DIAG(diag);

	return diag_result_within(&diag, update_map(link, map, &diag), "map '%s'", map->name);
}

static int associate(const struct bpf_program *prog, const struct bpf_map *map,
		     struct bpf_prog_assoc_struct_ops_opts *opts, struct diag *diag)
{
	struct bpf_prog_assoc_struct_ops_opts options;
	int err;

	if (options_read(&options, opts, flags, diag) || require_loaded(prog, diag))
		return diag->code;
	if (prog->type == BPF_PROG_TYPE_STRUCT_OPS)
		return diag_fail(diag, -EINVAL,
				 "a struct_ops program belongs to its own map already");
	if (require_struct_ops(map, diag))
		return diag_within(diag, "map '%s'", map->name);
	err = bpf_prog_assoc_struct_ops(program_fd(prog), map->fd, opts);
	if (!err)
		return 0;
	diag_fail(diag, err, "cannot associate it with map '%s'", map->name);
	if (err == -EINVAL && kernel_version() < LINUX(7, 0))
		return diag_kernel_lacks(diag, LINUX(7, 0), "BPF_PROG_ASSOC_STRUCT_OPS");
	if (err == -EBUSY)
		return diag_because(diag, "it is associated with another map");
	return diag_privileges(diag, NEEDS_BPF_CALL | NEEDS_BPF);
}

int bpf_program__assoc_struct_ops(struct bpf_program *prog, struct bpf_map *map,
				  struct bpf_prog_assoc_struct_ops_opts *opts)
{
	DIAG(diag);

	return diag_result_within(&diag, associate(prog, map, opts, &diag), "prog '%s'",
				  prog->name);
}

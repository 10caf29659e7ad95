/* SPDX-License-Identifier: BSD-2-Clause */
/* Making and removing pins, and reusing a map that is pinned already. */
#include "object/pin.h"

#include <libgen.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <bpf/bpf.h>

#include "base/log.h"
#include "base/text.h"
#include "kernel/privileges.h"
#include "sys/bpf.h"

#define DEFAULT_PIN_ROOT "/sys/fs/bpf"

int pin_path_join(char path[PATH_MAX], const char *folder, const char *name, struct diag *diag)
{
	if (!*name || strchr(name, '/') || text_equal(name, ".") || text_equal(name, ".."))
		return diag_fail(diag, -EINVAL,
				 "cannot pin by the name '%s': it is no plain file name", name);
	if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
		return diag_fail(diag, -ENAMETOOLONG,
				 "cannot pin by the name '%s': the path is too long", name);
	return 0;
}

static int check_file_system(const char *folder, const char *path, struct diag *diag)
{
	struct statfs status;

	if (statfs(folder, &status))
		return diag_system(diag, -errno, "cannot reach the folder of pin '%s'", path);
	if ((uint32_t)status.f_type != BPF_FS_MAGIC)
		return diag_fail(
			diag, -EINVAL,
			"'%s' is no place for a pin: it is not in a BPF file system; mount one "
			"with 'mount -t bpf bpf " DEFAULT_PIN_ROOT "'",
			path);
	return 0;
}

static int check_folder(const char *path, bool create, struct diag *diag)
{
	char buffer[PATH_MAX], above[PATH_MAX];
	const char *folder;
	int err;

	if (!path)
		return diag_fail(diag, -EINVAL, "no path for the pin");
	if (strlen(path) >= sizeof(buffer))
		return diag_fail(diag, -ENAMETOOLONG, "the pin's path is too long");
	text_copy(buffer, sizeof(buffer), path);
	folder = dirname(buffer);
	err = check_file_system(folder, path, diag);
	if (err != -ENOENT || !create)
		return err;
	text_copy(above, sizeof(above), folder);
	if (check_file_system(dirname(above), path, diag))
		return diag->code;
	if (mkdir(folder, 0700) && errno != EEXIST)
		return diag_system(diag, -errno, "cannot create the folder of pin '%s'", path);
	return 0;
}

int pin_create(int fd, const char *path, struct diag *diag)
{
	int err = check_folder(path, true, diag);

	if (err)
		return err;
	err = bpf_obj_pin(fd, path);
	if (!err)
		return 0;
	if (err == -EPERM && strchr(strrchr(path, '/') ?: path, '.'))
		return diag_fail(diag, err,
				 "cannot pin at '%s': a BPF file system allows no dot in a name",
				 path);
	if (err == -EEXIST)
		return diag_fail(diag, err,
				 "cannot pin at '%s': something is pinned there; remove it, "
				 "or choose another path",
				 path);
	return diag_system(diag, err, "cannot pin at '%s'", path);
}

int pin_remove(const char *path, struct diag *diag)
{
	if (check_folder(path, false, diag))
		return diag->code;
	return unlink(path) ? diag_system(diag, -errno, "cannot remove pin '%s'", path) : 0;
}

static int check_own_path(const struct bpf_map *map, const char *path, struct diag *diag)
{
	if (path && map->pin_path && !text_equal(path, map->pin_path))
		return diag_fail(diag, -EINVAL,
				 "'%s' is not its pin path: that is '%s'; change it with "
				 "bpf_map__set_pin_path()",
				 path, map->pin_path);
	return 0;
}

int map_pin(struct bpf_map *map, const char *path, struct diag *diag)
{
	auto_free char *copy = NULL;

	if (map->fd < 0)
		return diag_fail(diag, -EINVAL, "cannot pin it: it has not been created");
	if (check_own_path(map, path, diag))
		return diag->code;
	if (map->pinned && map->pin_path)
		return 0;
	if (map->pinned && path)
		return diag_fail(diag, -EEXIST, "cannot pin it: it is pinned already");
	if (path && !map->pin_path) {
		copy = strdup(path);
		if (!copy)
			return diag_no_memory(diag);
	}
	if (pin_create(map->fd, path ?: map->pin_path, diag))
		return diag->code;
	if (copy)
		map->pin_path = take(copy);
	map->pinned = true;
	log_debug("map '%s': pinned at '%s'", bpf_map__name(map), map->pin_path);
	return 0;
}

int map_unpin(struct bpf_map *map, const char *path, struct diag *diag)
{
	if (check_own_path(map, path, diag) || pin_remove(path ?: map->pin_path, diag))
		return diag->code;
	map->pinned = false;
	return 0;
}

static int set_pin_path(struct bpf_map *map, const char *path, struct diag *diag)
{
	char *copy = path ? strdup(path) : NULL;

	if (path && !copy)
		return diag_no_memory(diag);
	free(map->pin_path);
	map->pin_path = copy;
	return 0;
}

int map_pin_by_name(struct bpf_map *map, const char *root, struct diag *diag)
{
	char path[PATH_MAX];

	return pin_path_join(path, root ?: DEFAULT_PIN_ROOT, map->name, diag)
		       ?: set_pin_path(map, path, diag);
}

/* The kernel keeps these with a descriptor, not with the map. */
#define ACCESS_FLAGS (BPF_F_RDONLY | BPF_F_WRONLY)

/*
 * The flags that the pinned map was created with. The kernel adds BPF_F_RDONLY_PROG to every device
 * map, so that one is ignored.
 */
static uint32_t requested_flags(const struct bpf_map_info *info, uint32_t wanted)
{
	bool is_device_map =
		info->type == BPF_MAP_TYPE_DEVMAP || info->type == BPF_MAP_TYPE_DEVMAP_HASH;
	uint32_t flags = info->map_flags | (wanted & ACCESS_FLAGS);

	return is_device_map && !(wanted & BPF_F_RDONLY_PROG) ? flags & ~BPF_F_RDONLY_PROG : flags;
}

static int check_same(const struct bpf_map *map, const struct bpf_map_info *info, struct diag *diag)
{
	const struct map_definition *wanted = &map->definition;
	const struct {
		const char *name;
		unsigned long long pinned, wanted;
	} fields[] = {
		{ "key_size", info->key_size, wanted->key_size },
		{ "value_size", info->value_size, wanted->value_size },
		{ "max_entries", info->max_entries, wanted->max_entries },
		{ "map_flags", requested_flags(info, wanted->map_flags), wanted->map_flags },
		{ "map_extra", info->map_extra, wanted->map_extra },
	};
	bool differs = info->type != wanted->type;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		differs |= fields[i].pinned != fields[i].wanted;
	if (!differs)
		return 0;
	diag_fail(diag, -EINVAL, "cannot reuse the map pinned at '%s': it differs", map->pin_path);
	if (info->type != wanted->type)
		diag_append(diag, ", ", "type is %s there and %s here",
			    libbpf_bpf_map_type_str(info->type) ?: "unknown",
			    libbpf_bpf_map_type_str(wanted->type) ?: "unknown");
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (fields[i].pinned != fields[i].wanted)
			diag_append(diag, ", ", "%s is %llu there and %llu here", fields[i].name,
				    fields[i].pinned, fields[i].wanted);
	return diag_hint(diag, "remove the pin to start afresh, or make the definition match");
}

/* BPF_OBJ_GET_INFO_BY_FD does not say which kind of object it described, but /proc does. */
static bool is_program_or_link(int fd)
{
	char link[32], target[32] = "";

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	return readlink(link, target, sizeof(target) - 1) > 0 && !strstr(target, "bpf-map");
}

int map_reuse_pinned(struct bpf_map *map, struct diag *diag)
{
	LIBBPF_OPTS(bpf_obj_get_opts, access,
		    .file_flags = map->definition.map_flags & ACCESS_FLAGS);
	auto_close int fd = bpf_obj_get_opts(map->pin_path, &access);
	struct bpf_map_info info = {};
	int err = fd < 0 ? fd : sys_bpf_describe(fd, &info);

	if (err == -ENOENT)
		return 0;
	if (err) {
		diag_system(diag, err, "cannot open pin '%s'", map->pin_path);
		return privileges_lacking(NEEDS_BPF) ? diag_privileges(diag, NEEDS_BPF) : err;
	}
	err = check_same(map, &info, diag);
	if (err && is_program_or_link(fd))
		return diag_fail(diag, err,
				 "cannot reuse pin '%s': it is a program or a link, not a map",
				 map->pin_path);
	if (err || map_reuse(map, fd, diag))
		return diag->code;
	map->definition.map_flags |= access.file_flags;
	map->pinned = true;
	return 0;
}

int bpf_map__pin(struct bpf_map *map, const char *path)
{
	DIAG(diag);

	if (!map)
		return report_failure(-EINVAL, "cannot pin a map: it is NULL");
	return map_result(map, &diag, map_pin(map, path, &diag));
}

int bpf_map__unpin(struct bpf_map *map, const char *path)
{
	DIAG(diag);

	if (!map)
		return report_failure(-EINVAL, "cannot unpin a map: it is NULL");
	return map_result(map, &diag, map_unpin(map, path, &diag));
}

int bpf_map__set_pin_path(struct bpf_map *map, const char *path)
{
	DIAG(diag);

	return map_result(map, &diag, set_pin_path(map, path, &diag));
}

const char *bpf_map__pin_path(const struct bpf_map *map)
{
	return map->pin_path;
}

const char *bpf_map__get_pin_path(const struct bpf_map *map)
{
	return map->pin_path;
}

bool bpf_map__is_pinned(const struct bpf_map *map)
{
	return map->pinned;
}

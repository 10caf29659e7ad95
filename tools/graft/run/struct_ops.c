/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Registers struct_ops maps, and unregisters those that a killed run left behind.
 *
 * A struct_ops map without a link stays registered when its descriptor is closed. So each such map
 * gets a "tag", which is a small map that holds its ID. The tag is bound to the struct_ops
 * programs, so it lives as long as they do. The run claims the ID (run/claims.h) through the tag's
 * descriptor. That works because all BPF maps share one inode, so every run sees the lock.
 */
#include "run/struct_ops.h"

#include <bpf/bpf.h>

#include "run/claims.h"
#include "support/messages.h"

#define TAG_NAME "graft.owner"

static const __u32 only_key;

static int describe(int map_fd, struct bpf_map_info *info)
{
	*info = (struct bpf_map_info){};
	return bpf_map_get_info_by_fd(map_fd, info, &(__u32){ sizeof(*info) });
}

static int bind_to_programs(const struct bpf_object *object, int tag)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object)
		if (bpf_program__type(program) == BPF_PROG_TYPE_STRUCT_OPS &&
		    bpf_program__autoload(program) &&
		    bpf_prog_bind_map(bpf_program__fd(program), tag, NULL))
			return -1;
	return 0;
}

static int add_tag(struct run *run, const struct bpf_map *map)
{
	int tag =
		bpf_map_create(BPF_MAP_TYPE_ARRAY, TAG_NAME, sizeof(__u32), sizeof(__u32), 1, NULL);
	struct bpf_map_info info;

	if (tag >= 0)
		append(&run->tags, tag);
	if (tag < 0 || describe(bpf_map__fd(map), &info) || claim(tag, info.id) ||
	    bpf_map_update_elem(tag, &only_key, &info.id, BPF_ANY) ||
	    bind_to_programs(run->session.object, tag))
		return fail("cannot mark map '%s' as this run's: %m", bpf_map__name(map));
	return 0;
}

int struct_ops_attach(struct run *run)
{
	int attached = 0;

	vector_for_each(declared, &run->maps) {
		const struct bpf_map *map = declared->map;
		struct bpf_link *link;

		if (bpf_map__type(map) != BPF_MAP_TYPE_STRUCT_OPS || !bpf_map__autocreate(map))
			continue;
		if (!(bpf_map__map_flags(map) & BPF_F_LINK) && add_tag(run, map))
			return -1;
		link = bpf_map__attach_struct_ops(map);
		if (!link)
			return -1;
		append(&run->session.attachments, (struct attachment){ NULL, link });
		attached++;
	}
	return attached;
}

/*
 * If the map is the tag of a run that has ended, returns the ID that it holds. Otherwise returns 0.
 */
static __u32 abandoned_behind(__u32 map_id)
{
	auto_close int tag = bpf_map_get_fd_by_id(map_id);
	struct bpf_map_info info;
	__u32 id;

	if (tag < 0 || describe(tag, &info) || !text_equal(info.name, TAG_NAME) ||
	    info.type != BPF_MAP_TYPE_ARRAY || info.value_size != sizeof(id) ||
	    bpf_map_lookup_elem(tag, &only_key, &id))
		return 0;
	return is_claimed(tag, id) ? 0 : id;
}

void struct_ops_remove_abandoned(void)
{
	for (__u32 id = 0; bpf_map_get_next_id(id, &id) == 0;) {
		__u32 abandoned = abandoned_behind(id);
		auto_close int fd = abandoned ? bpf_map_get_fd_by_id(abandoned) : -1;
		struct bpf_map_info info;

		if (fd >= 0 && describe(fd, &info) == 0 && info.type == BPF_MAP_TYPE_STRUCT_OPS)
			bpf_map_delete_elem(fd, &only_key);
	}
}

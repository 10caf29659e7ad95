/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The public functions that the code from 'bpftool gen skeleton' calls to open, load, attach and
 * destroy its object.
 */
#include "attach/automatic.h"
#include "base/log.h"
#include "base/options.h"
#include "load/load.h"
#include "object/map_memory.h"
#include "skeleton/handles.h"

static int open_skeleton(struct bpf_object_skeleton *skeleton,
			 const struct bpf_object_open_opts *opts, struct diag *diag)
{
	struct bpf_object_open_opts options;

	if (options_read(&options, opts, bpf_token_path, diag))
		return diag->code;
	options.object_name = options.object_name ?: skeleton->name;
	if (object_open_memory(skeleton->data, skeleton->data_sz, &options, skeleton->obj, diag))
		return diag->code;
	skeleton_for_each(entry, skeleton, map)
		if (skeleton_find_map(*skeleton->obj, entry, diag))
			return diag->code;
	skeleton_for_each(entry, skeleton, prog)
		if (skeleton_find_program(*skeleton->obj, entry, diag))
			return diag->code;
	return 0;
}

int bpf_object__open_skeleton(struct bpf_object_skeleton *s,
			      const struct bpf_object_open_opts *opts)
{
	DIAG(diag);

	return diag_result(&diag, open_skeleton(s, opts, &diag));
}

static int load_skeleton(struct bpf_object_skeleton *skeleton, struct diag *diag)
{
	if (object_load(*skeleton->obj, diag))
		return diag->code;
	skeleton_for_each(entry, skeleton, map)
		if (entry->mmaped && map_variables(*entry->map, entry->mmaped, diag))
			return diag->code;
	return 0;
}

int bpf_object__load_skeleton(struct bpf_object_skeleton *s)
{
	DIAG(diag);

	return diag_result(&diag, load_skeleton(s, &diag));
}

/* Skeletons from before bpftool 7.5 have no place for a map's link. */
static struct bpf_link **link_of_map(const struct bpf_object_skeleton *skeleton,
				     const struct bpf_map_skeleton *entry)
{
	return skeleton->map_skel_sz >= (int)FIELD_END(struct bpf_map_skeleton, link) ? entry->link
										      : NULL;
}

static int attach_program(const struct bpf_prog_skeleton *entry, struct diag *diag)
{
	const struct bpf_program *prog = *entry->prog;
	int err;

	if (!prog->autoload || !prog->autoattach || *entry->link)
		return 0;
	err = program_attach(prog, entry->link, diag);
	if (!err || !prog->optional || is_shortage(err))
		return err;
	program_note_omission(prog, diag);
	return 0;
}

static int attach_map(const struct bpf_map *map, struct bpf_link **link, struct diag *diag)
{
	if (map->definition.type != BPF_MAP_TYPE_STRUCT_OPS || !map->autocreate || !map->autoattach)
		return 0;
	if (link)
		return *link ? 0 : map_attach(map, link, diag);
	log_info(
		"map '%s': the skeleton has no link for it; call bpf_map__attach_struct_ops(), or generate it with a newer bpftool",
		map->name);
	return 0;
}

int bpf_object__attach_skeleton(struct bpf_object_skeleton *s)
{
	DIAG(diag);

	skeleton_for_each(entry, s, prog)
		if (attach_program(entry, &diag))
			return diag_report(&diag);
	skeleton_for_each(entry, s, map)
		if (attach_map(*entry->map, link_of_map(s, entry), &diag))
			return diag_report(&diag);
	return 0;
}

static void destroy_link_at(struct bpf_link **link)
{
	if (link)
		bpf_link__destroy(take(*link));
}

void bpf_object__detach_skeleton(struct bpf_object_skeleton *s)
{
	skeleton_for_each(entry, s, prog)
		destroy_link_at(entry->link);
	skeleton_for_each(entry, s, map)
		destroy_link_at(link_of_map(s, entry));
}

/* Generated code calls this on its way out of a failure, and then reads errno. */
void bpf_object__destroy_skeleton(struct bpf_object_skeleton *s)
{
	int saved = errno;

	if (!s)
		return;
	bpf_object__detach_skeleton(s);
	if (s->obj)
		bpf_object__close(*s->obj);
	free(s->maps);
	free(s->progs);
	free(s);
	errno = saved;
}

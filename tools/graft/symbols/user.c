/* SPDX-License-Identifier: BSD-2-Clause */
/* User frames, by build ID where the kernel could read one, and by address where it could not. */
#include "symbols/symbols.h"

#include <search.h>

#include "symbols/binary.h"
#include "symbols/mappings.h"

/* A file's path leads to the file, and a frame's entry to its name. */
static void *binaries_by_path, *frames_by_entry;

static int compare_paths(const void *left, const void *right)
{
	return strcmp(((const struct binary *)left)->path, ((const struct binary *)right)->path);
}

static struct binary *binary_at(const char *path)
{
	struct binary **known =
		tfind(&(struct binary){ .path = path }, &binaries_by_path, compare_paths);

	if (!known)
		known = checked(tsearch(binary_identify(path), &binaries_by_path, compare_paths));
	return *known;
}

static bool has_build_id(const struct mapping *mapping, const void *build_id)
{
	return memcmp(binary_at(mapping->path)->build_id, build_id, BPF_BUILD_ID_SIZE) == 0;
}

static bool holds_address(const struct mapping *mapping, const void *address)
{
	return *(const __u64 *)address - mapping->start < mapping->end - mapping->start &&
	       binary_at(mapping->path)->readable;
}

struct known_frame {
	struct bpf_stack_build_id entry;
	struct frame frame;
};

static int compare_entries(const void *left, const void *right)
{
	return memcmp(left, right, sizeof(struct bpf_stack_build_id));
}

static struct frame frame_by_build_id(pid_t pid, const struct bpf_stack_build_id *entry)
{
	struct known_frame **known = tfind(entry, &frames_by_entry, compare_entries), *added;
	const struct mapping *mapping;

	if (known)
		return (*known)->frame;
	/* A forked process has no mappings of its own on record, but its parent's will do. */
	mapping = mappings_find(pid, has_build_id, entry->build_id)
			  ?: mappings_find(0, has_build_id, entry->build_id);
	if (!mapping)
		return (struct frame){ .offset = entry->offset };
	added = checked(malloc(sizeof(*added)));
	*added = (struct known_frame){ *entry,
				       binary_frame(binary_at(mapping->path), entry->offset) };
	checked(tsearch(added, &frames_by_entry, compare_entries));
	return added->frame;
}

struct frame user_frame(pid_t pid, const struct bpf_stack_build_id *entry)
{
	const struct mapping *mapping;

	if (entry->status == BPF_STACK_BUILD_ID_VALID)
		return frame_by_build_id(pid, entry);
	mapping = pid ? mappings_find(pid, holds_address, &entry->ip) : NULL;
	if (!mapping)
		return (struct frame){ .offset = entry->ip };
	return binary_frame(binary_at(mapping->path), entry->ip - mapping->start + mapping->offset);
}

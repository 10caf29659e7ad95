/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Describes the loader's PID namespace, so that generated code can report tasks by the IDs that
 * they have in it.
 *
 * A task has one ID for each level from the initial namespace down to its own, in an array at the
 * end of its struct pid. The kernel's helper gives only the last of them. For a task in a namespace
 * nested inside ours, generated code must read that array, which needs BTF.
 */
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "trace/runtime/state.h"

#define OWN_NAMESPACE "/proc/self/ns/pid"

/* The inode number of the initial PID namespace, which is fixed by the kernel's ABI. */
#define INITIAL_PID_NAMESPACE 0xeffffffcU

enum known_member {
	THREAD_PID,
	GROUP_LEADER,
	LEVEL,
	NUMBERS,
	NUMBER,
	NAMESPACE,
	COMMON,
	INODE,
	MEMBERS
};

static const struct kernel_member members[MEMBERS] = {
	[THREAD_PID] = { "task_struct", "thread_pid" },
	[GROUP_LEADER] = { "task_struct", "group_leader" },
	[LEVEL] = { "pid", "level" },
	[NUMBERS] = { "pid", "numbers" },
	[NUMBER] = { "upid", "nr" },
	[NAMESPACE] = { "upid", "ns" },
	[COMMON] = { "pid_namespace", "ns" },
	[INODE] = { "ns_common", "inum" },
};

/* A struct upid holds a number and a pointer. */
enum { UPID_SIZE = 2 * sizeof(void *) };

struct reader {
	struct arena *arena;
	uint32_t offsets[MEMBERS];
};

static const struct expression *read_at(const struct reader *reader, const struct expression *base,
					uint32_t offset, unsigned int size)
{
	return expression_load(reader->arena,
			       expression_with(reader->arena, EXPRESSION_ADD, base, offset), size);
}

static const struct expression *pointer_at(const struct reader *reader,
					   const struct expression *base, uint32_t offset)
{
	return read_at(reader, base, offset, sizeof(void *));
}

/*
 * tgid << 32 | pid of the current task at `level`, or 0 if its namespace at that level is not the
 * one with this inode. The task must be at least `level` deep.
 */
static const struct expression *ids_at_level(const struct reader *reader, uint32_t level,
					     uint64_t inode)
{
	const uint32_t *at = reader->offsets, upid = at[NUMBERS] + level * UPID_SIZE;
	struct arena *arena = reader->arena;
	const struct expression *task = expression_task(arena);
	const struct expression *thread = pointer_at(reader, task, at[THREAD_PID]);
	const struct expression *process =
		pointer_at(reader, pointer_at(reader, task, at[GROUP_LEADER]), at[THREAD_PID]);
	const struct expression *namespace =
		read_at(reader, pointer_at(reader, thread, upid + at[NAMESPACE]),
			at[COMMON] + at[INODE], sizeof(int));
	const struct expression *ids = expression_binary(
		arena, EXPRESSION_OR,
		expression_with(arena, EXPRESSION_SHIFT_LEFT,
				read_at(reader, process, upid + at[NUMBER], sizeof(int)), 32),
		read_at(reader, thread, upid + at[NUMBER], sizeof(int)));

	return expression_select(arena, expression_with(arena, EXPRESSION_EQUAL, namespace, inode),
				 ids, expression_constant(arena, 0));
}

static int find_nested_ids(struct load *load, struct arena *arena, struct pid_namespace *namespace)
{
	struct reader reader = { .arena = arena };
	int found = kernel_member_offsets(load, members, MEMBERS, reader.offsets);
	const struct expression *depth;
	int level;

	if (found <= 0)
		return found;
	depth = read_at(&reader,
			pointer_at(&reader, expression_task(arena), reader.offsets[THREAD_PID]),
			reader.offsets[LEVEL], sizeof(int));
	/* No file reliably tells how deep our namespace is, so run a BPF program to read that. */
	level = kernel_evaluate(load, depth);
	if (level <= 0)
		return level;
	namespace->nested_ids = expression_select(
		arena, expression_with(arena, EXPRESSION_BELOW, depth, level),
		expression_constant(arena, 0), ids_at_level(&reader, level, namespace->inode));
	return expression_is_known(namespace->nested_ids) ? 0 : diag_no_memory(load->diag);
}

int pid_namespace_describe(struct load *load, struct arena *arena, struct pid_namespace *namespace)
{
	struct stat file;
	int err = stat(OWN_NAMESPACE, &file) ? -errno : 0;

	*namespace = (struct pid_namespace){};
	if (is_shortage(err))
		return diag_system(load->diag, err, "cannot read " OWN_NAMESPACE);
	if (err || file.st_ino == INITIAL_PID_NAMESPACE)
		return 0;
	/* The helper expects the kernel's own encoding of a device, with 20 bits for the minor. */
	namespace->device = major(file.st_dev) << 20 | minor(file.st_dev);
	namespace->inode = file.st_ino;
	return load->backend->deferred ? 0 : find_nested_ids(load, arena, namespace);
}

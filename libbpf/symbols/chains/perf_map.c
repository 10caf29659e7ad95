/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads perf maps as they grow. Anyone can write to /tmp, so their owner and size are checked. */
#include "symbols/chains/perf_map.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "elf/process_view.h"
#include "symbols/chains/processes.h"

enum {
	PROCESS_LIMIT = 1024,
	FILE_LIMIT = 128 << 20,
	SPENDING_LIMIT = 512 << 20,
	NAME_LIMIT = 1024,
	CHUNK_SIZE = 64 << 10,
	UNSORTED_LIMIT = 4096,
	OVERLAP_LIMIT = 256,
	READING_PAUSE_NS = 100 * 1000 * 1000,
};

/*
 * Reads the Uid and NSpid lines of /proc/PID/status. In both, the last number is the one that we
 * need.
 */
static int read_status(char *line, size_t length maybe_unused, void *context)
{
	struct perf_map *map = context;
	const char *last = strrchr(line, '\t');

	if (last && text_starts_with(line, "Uid:"))
		map->owner = strtoul(last, NULL, 10);
	if (last && text_starts_with(line, "NSpid:"))
		map->own_pid = (pid_t)strtol(last, NULL, 10);
	return 0;
}

/* Fails only if memory or descriptors run out. */
static int locate(struct perf_map *map)
{
	char path[PROC_PATH_SIZE];
	int err;

	snprintf(path, sizeof(path), "/proc/%d/status", map->pid);
	err = proc_is_ours() ? file_for_each_line(path, read_status, map) : -ESRCH;
	snprintf(path, sizeof(path), "/proc/%d/root/tmp", process_live_thread(map->pid));
	map->folder = err ?: file_open(path, O_PATH | O_DIRECTORY);
	if (map->folder < 0 && !is_shortage(map->folder) && map->own_pid == map->pid)
		map->folder = file_open("/tmp", O_PATH | O_DIRECTORY);
	return is_shortage(map->folder) ? map->folder : 0;
}

static struct perf_map *map_of(const struct perf_maps *maps, pid_t pid)
{
	vector_for_each(map, &maps->all)
		if (map->pid == pid)
			return map;
	return NULL;
}

int perf_maps_expect(struct perf_maps *maps, pid_t pid, uid_t user, struct diag *diag)
{
	struct perf_map map = { pid, .own_pid = pid, .owner = user };
	int err;

	if (pid <= 0 || map_of(maps, pid) || maps->all.count == PROCESS_LIMIT)
		return 0;
	err = vector_reserve(&maps->all, 1) ?: locate(&map);
	if (err)
		return diag_system(diag, err, "cannot look for the perf map of process %d", pid);
	maps->all.items[maps->all.count++] = map;
	return 0;
}

/* A line that is malformed is skipped. Returns 0 or -ENOMEM. */
static int add_line(struct perf_maps *maps, struct perf_map *map, char *line)
{
	struct generated_function function = { .line = map->functions.count };
	uint64_t size;

	if (!isxdigit((unsigned char)*line))
		return 0;
	function.start = strtoull(line, &line, 16);
	size = *line == ' ' ? strtoull(line, &line, 16) : 0;
	if (!size || size > UINT32_MAX || *line++ != ' ' || !*line)
		return 0;
	function.size = size;
	function.name = arena_copy(&maps->names, line, strnlen(line, NAME_LIMIT));
	maps->spent += 2 * sizeof(function);
	return function.name ? vector_push(&map->functions, function) : -ENOMEM;
}

/* A last line that is still being written is left for the next time. Returns 0 or -ENOMEM. */
static int read_lines(struct perf_maps *maps, struct perf_map *map, int fd, uint64_t file_size)
{
	auto_free char *chunk = malloc(CHUNK_SIZE);

	while (chunk && map->read_size < file_size && maps->spent < SPENDING_LIMIT) {
		size_t size = MIN(file_size - map->read_size, (uint64_t)CHUNK_SIZE);
		char *line = chunk, *end;

		if (file_read_at(fd, map->read_size, chunk, size))
			break;
		for (; (end = memchr(line, '\n', chunk + size - line)); line = end + 1) {
			*end = '\0';
			if (add_line(maps, map, line))
				return -ENOMEM;
		}
		if (line == chunk && size < CHUNK_SIZE)
			break;
		size = line == chunk ? size : (size_t)(line - chunk);
		map->read_size += size;
		maps->spent += size;
	}
	return chunk ? 0 : -ENOMEM;
}

static int compare_functions(const void *a, const void *b)
{
	const struct generated_function *left = a, *right = b;

	return COMPARE(left->start, right->start) ?: COMPARE(left->line, right->line);
}

/*
 * A symbolic or hard link could lead to a file of root's that the process itself may not read, so
 * links are refused.
 */
static bool is_believed(const struct perf_map *map, const struct stat *status)
{
	return S_ISREG(status->st_mode) && status->st_nlink == 1 &&
	       (status->st_uid == map->owner || !status->st_uid);
}

/*
 * Reads the lines that were added since the last call. Fails only if memory or descriptors run out.
 */
static int read_news(struct perf_maps *maps, struct perf_map *map)
{
	char name[sizeof("perf--2147483648.map")];
	auto_close int fd = -1;
	struct stat status;

	snprintf(name, sizeof(name), "perf-%d.map", map->own_pid);
	map->read_at = now_ns();
	if (fstatat(map->folder, name, &status, AT_SYMLINK_NOFOLLOW) || !is_believed(map, &status))
		return 0;
	fd = openat(map->folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (fd < 0 || fstat(fd, &status))
		return is_shortage(-errno) ? -errno : 0;
	if (!is_believed(map, &status))
		return 0;
	/* Some runtimes rewrite the whole file each time they are asked for it. */
	if (status.st_ino != map->inode || (uint64_t)status.st_size < map->read_size)
		map->read_size = map->functions.count = map->sorted = 0;
	map->inode = status.st_ino;
	if (read_lines(maps, map, fd, MIN(status.st_size, (off_t)FILE_LIMIT)))
		return -ENOMEM;
	if (map->functions.count - map->sorted > UNSORTED_LIMIT) {
		vector_sort(&map->functions, compare_functions);
		map->sorted = map->functions.count;
	}
	return 0;
}

static const struct generated_function *function_at(const struct perf_map *map, uint64_t address)
{
	const struct generated_function *all = map->functions.items, *latest = NULL;
	size_t after = PARTITION_POINT(i, map->sorted, all[i].start <= address);

	for (size_t i = map->functions.count; i-- > map->sorted;)
		if (address - all[i].start < all[i].size)
			return &all[i];
	for (size_t i = after - MIN(after, (size_t)OVERLAP_LIMIT); i < after; i++)
		if (address - all[i].start < all[i].size && (!latest || all[i].line > latest->line))
			latest = &all[i];
	return latest;
}

int perf_maps_find(struct perf_maps *maps, pid_t pid, uint64_t address,
		   struct generated_function *function, struct diag *diag)
{
	const struct generated_function *found;
	struct perf_map *map;
	int err;

	if (perf_maps_expect(maps, pid, geteuid(), diag))
		return diag->code;
	map = map_of(maps, pid);
	if (!map || map->folder < 0)
		return 0;
	found = function_at(map, address);
	if (!found || now_ns() - map->read_at > READING_PAUSE_NS) {
		err = read_news(maps, map);
		if (err)
			return diag_system(diag, err, "cannot read the perf map of process %d",
					   pid);
		found = function_at(map, address);
	}
	if (found)
		*function = *found;
	return 0;
}

void perf_maps_free(struct perf_maps *maps)
{
	vector_for_each(map, &maps->all) {
		close_fd(&map->folder);
		vector_free(&map->functions);
	}
	vector_free(&maps->all);
	arena_free(&maps->names);
}

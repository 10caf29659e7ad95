/* SPDX-License-Identifier: BSD-2-Clause */
/* Follows executable mappings through perf's reports and /proc. */
#include "symbols/mappings.h"

#include <inttypes.h>
#include <linux/perf_event.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "support/file.h"
#include "support/perf_rings.h"
#include "support/text.h"

enum { KEPT_MAPPINGS = 16384, REPORT_PAGES = 32 };

/* The latest ones, in a ring. */
static struct mapping kept[KEPT_MAPPINGS];
static size_t kept_count;
static struct perf_rings *reports;
static int report_map = -1;

static void keep(struct mapping mapping, const char *path)
{
	struct mapping *slot = &kept[kept_count % KEPT_MAPPINGS];

	if (path[0] != '/' || path[1] == '/')
		return;
	free(slot->path);
	*slot = mapping;
	slot->path = checked(strdup(path));
	kept_count++;
}

static enum bpf_perf_event_ret take_report(void *context maybe_unused, int cpu maybe_unused,
					   struct perf_event_header *header)
{
	const struct {
		struct perf_event_header header;
		__u32 pid, tid;
		__u64 start, size, offset;
		char path[];
	} *report = (void *)header;

	if (header->type == PERF_RECORD_MMAP)
		keep((struct mapping){ (pid_t)report->pid, report->start,
				       report->start + report->size, report->offset, NULL },
		     report->path);
	return LIBBPF_PERF_EVENT_CONT;
}

void mappings_watch(void)
{
	struct perf_recipe recipe = { .slots = libbpf_num_possible_cpus(),
				      .pages = REPORT_PAGES,
				      .attr = { .type = PERF_TYPE_SOFTWARE,
						.size = sizeof(recipe.attr),
						.config = PERF_COUNT_SW_BPF_OUTPUT,
						.mmap = 1 },
				      .receive = take_report,
				      .is_quiet = true };

	report_map = bpf_map_create(BPF_MAP_TYPE_PERF_EVENT_ARRAY, "graft_mappings", sizeof(int),
				    sizeof(int), recipe.slots, NULL);
	recipe.map_fd = report_map;
	reports = perf_rings_open(recipe);
}

void mappings_stop(void)
{
	perf_rings_free(reports);
	close_fd(&report_map);
	reports = NULL;
	report_map = -1;
}

void mappings_update(void)
{
	if (reports)
		perf_rings_consume(reports);
}

/* A container's files are reached through its process's root, while that lasts. */
static void keep_line(pid_t pid, const char *line)
{
	struct mapping mapping = { .pid = pid };
	auto_free char *rooted = NULL;
	const char *path = strchr(line, '/');
	char modes[5];

	if (!path ||
	    sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64, &mapping.start, &mapping.end,
		   modes, &mapping.offset) != 4 ||
	    !strchr(modes, 'x'))
		return;
	rooted = format_text("/proc/%d/root%s", pid, path);
	keep(mapping, rooted);
	keep(mapping, path);
}

static const struct mapping *
search(pid_t pid, bool (*matches)(const struct mapping *, const void *), const void *context)
{
	for (size_t age = 1; age <= MIN(kept_count, KEPT_MAPPINGS); age++) {
		const struct mapping *mapping = &kept[(kept_count - age) % KEPT_MAPPINGS];

		if ((!pid || mapping->pid == pid) && matches(mapping, context))
			return mapping;
	}
	return NULL;
}

const struct mapping *
mappings_find(pid_t pid, bool (*matches)(const struct mapping *, const void *), const void *context)
{
	static pid_t last_read;
	const struct mapping *found;
	auto_free char *path = NULL, *maps = NULL;

	mappings_update();
	found = search(pid, matches, context);
	if (found || !pid || pid == last_read)
		return found;
	last_read = pid;
	path = format_text("/proc/%d/maps", pid);
	maps = read_file(path, NULL);
	for (char *rest = maps, *line; (line = strsep(&rest, "\n"));)
		keep_line(pid, line);
	return search(pid, matches, context);
}

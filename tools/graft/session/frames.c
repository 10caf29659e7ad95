/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeps the run's symbolizer, and feeds it what perf reports. */
#include "session/frames.h"

#include <linux/perf_event.h>

#include <bpf/bpf.h>

#include "support/common.h"
#include "support/perf_rings.h"

enum { REPORT_PAGES = 32 };

static struct graft_symbolizer *names;
static struct perf_rings *reports;
static int report_map = -1;

static struct graft_symbolizer *symbolizer(void)
{
	return names = names ?: checked(graft_symbolizer__new());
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
		graft_symbolizer__add_mapping(symbolizer(), (pid_t)report->pid, report->start,
					      report->size, report->offset, report->path);
	return LIBBPF_PERF_EVENT_CONT;
}

void frames_watch_mappings(void)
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

void frames_update(void)
{
	if (reports)
		perf_rings_consume(reports);
}

void frames_stop(void)
{
	perf_rings_free(take(reports));
	graft_symbolizer__free(take(names));
	close_fd(&report_map);
}

/*
 * All but the first frame of each chain are return addresses, which lie in the next function if the
 * call was its caller's last instruction.
 */
struct graft_frame frame_at(const struct call_chain *chain, size_t index)
{
	bool is_return = index != 0;
	LIBBPF_OPTS(graft_frame, frame);
	struct bpf_stack_build_id entry;

	if (chain->kernel) {
		frame.offset = chain->kernel[index] - is_return;
		graft_symbolizer__kernel_frame(symbolizer(), frame.offset, &frame);
	} else {
		entry = chain->user[index];
		frame.offset = entry.offset -= is_return;
		/* A chain is named from either end, and its files may have been mapped just now. */
		if (index == 0 || index + 1 == chain->count)
			frames_update();
		graft_symbolizer__user_frame(symbolizer(), chain->pid, &entry, &frame);
	}
	frame.offset += is_return;
	return frame;
}

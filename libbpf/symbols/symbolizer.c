/* SPDX-License-Identifier: BSD-2-Clause */
/* The graft_symbolizer__*() functions. kernel_frames.c and user_frames.c do the naming. */
#include "symbols/symbolizer.h"

#include "base/clock.h"
#include "base/options.h"

struct graft_symbolizer *symbolizer_new(void)
{
	struct graft_symbolizer *symbolizer = calloc(1, sizeof(*symbolizer));

	if (symbolizer)
		symbolizer->catalog.progress.cannot_wait = true;
	return symbolizer;
}

struct graft_symbolizer *graft_symbolizer__new(void)
{
	struct graft_symbolizer *symbolizer = symbolizer_new();
	DIAG(diag);

	if (symbolizer)
		return symbolizer;
	diag_no_memory(&diag);
	return diag_report_null(&diag);
}

void graft_symbolizer__free(struct graft_symbolizer *sym)
{
	if (!sym)
		return;
	vector_free(&sym->kernel.symbols);
	vector_free(&sym->kernel.known);
	hash_table_free(&sym->kernel.known_index);
	vector_free(&sym->sources);
	hash_table_free(&sym->source_index);
	places_free(&sym->places);
	perf_maps_free(&sym->perf_maps);
	code_files_free(&sym->files);
	processes_free(&sym->processes);
	catalog_release(&sym->catalog);
	free(sym);
}

int graft_symbolizer__add_mapping(struct graft_symbolizer *sym, pid_t pid, __u64 start, __u64 size,
				  __u64 offset, const char *path)
{
	struct process_event event = { PROCESS_MAPS, now_ns(),
				       .mapping = { start, start + size, offset, .path = path } };
	DIAG(diag);

	if (!path)
		return report_failure(-EINVAL, "cannot add a mapping: its path is NULL");
	return diag_result(&diag, processes_note(&sym->processes, pid, event, &diag));
}

int graft_symbolizer__update(struct graft_symbolizer *sym)
{
	DIAG(diag);

	return diag_result(&diag, processes_update(&sym->processes, LATEST, &diag));
}

static int begin(struct graft_symbolizer *symbolizer, struct graft_frame *frame, struct diag *diag)
{
	symbolizer->catalog.diag = diag;
	if (options_have(frame, binary))
		return 0;
	return diag_fail(diag, -EINVAL, "cannot name a frame: declare it with LIBBPF_OPTS()");
}

static int finish(struct graft_frame *frame, const struct graft_frame *found)
{
	frame->function = found->function;
	frame->offset = found->offset;
	frame->binary = found->binary;
	return 0;
}

int graft_symbolizer__kernel_frame(struct graft_symbolizer *sym, __u64 address,
				   struct graft_frame *frame)
{
	struct graft_frame found = {};
	DIAG(diag);

	if (begin(sym, frame, &diag) || kernel_frame_find(sym, address, &found))
		return diag_report(&diag);
	return finish(frame, &found);
}

int graft_symbolizer__user_frame(struct graft_symbolizer *sym, pid_t pid,
				 const struct bpf_stack_build_id *entry, struct graft_frame *frame)
{
	struct graft_frame found = {};
	DIAG(diag);

	if (begin(sym, frame, &diag) || user_frame_find(sym, pid, entry, &found))
		return diag_report(&diag);
	return finish(frame, &found);
}

int graft_symbolizer__user_sources(struct graft_symbolizer *sym, pid_t pid,
				   const struct bpf_stack_build_id *entry, bool with_lines,
				   const struct graft_source **sources)
{
	DIAG(diag);

	sym->catalog.diag = &diag;
	return diag_result(&diag, user_sources_find(sym, pid, entry, with_lines, sources));
}

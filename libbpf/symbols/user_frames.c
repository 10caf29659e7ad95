/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Names the frames of user call chains, and finds their inlined calls and source lines. A frame's
 * file is found by its build ID if it has one, and otherwise from its process's mappings.
 */
#include "base/clock.h"
#include "base/log.h"
#include "symbols/chains/main_function.h"
#include "symbols/symbolizer.h"

#define DEBUG_TIME_LIMIT (UINT64_C(60) * 1000 * 1000 * 1000)

/* Where a frame lies. */
struct whereabouts {
	struct code_file *file; /* or NULL */
	const char *binary;
	uint64_t offset; /* in the file, or else the address */
	bool is_generated;
};

/*
 * A chain that the kernel unwound can have the build ID of a file that we have not opened yet. Then
 * open the files that the process has mapped.
 */
static int find_by_id(struct graft_symbolizer *symbolizer, pid_t pid, const unsigned char *id,
		      struct code_file **file)
{
	struct processes *processes = &symbolizer->processes;
	struct code_files *files = &symbolizer->files;
	struct diag *diag = symbolizer->catalog.diag;

	*file = code_file_with_id(files, id);
	if (!*file &&
	    (processes_update(processes, LATEST, diag) || processes_list(processes, pid, diag) ||
	     code_files_find_all(files, processes, pid, diag)))
		return diag->code;
	/*
	 * A forked process has no mappings of its own on record, so try the files of the other
	 * processes.
	 */
	for (size_t i = processes->histories.count; !(*file = code_file_with_id(files, id)) && i--;)
		if (code_files_find_all(files, processes, processes->histories.items[i].pid, diag))
			return diag->code;
	return 0;
}

static int locate(struct graft_symbolizer *symbolizer, pid_t pid,
		  const struct bpf_stack_build_id *entry, struct whereabouts *found)
{
	struct processes *processes = &symbolizer->processes;
	struct diag *diag = symbolizer->catalog.diag;
	struct code_mapping *mapping = NULL;

	*found = (struct whereabouts){ .offset = entry->offset };
	if (entry->status == BPF_STACK_BUILD_ID_VALID) {
		if (find_by_id(symbolizer, pid, entry->build_id, &found->file))
			return diag->code;
		found->binary = found->file ? found->file->name : NULL;
		return 0;
	}
	if (processes_update(processes, LATEST, diag) ||
	    processes_find(processes, pid, LATEST, entry->ip, &mapping, diag) ||
	    (mapping && code_file_find(&symbolizer->files, processes, pid, mapping, diag)))
		return diag->code;
	found->file = mapping ? mapping->file : NULL;
	found->binary = mapping ? mapping->path : NULL;
	found->is_generated = !found->file;
	if (found->file)
		found->offset += mapping->offset - mapping->start;
	return 0;
}

/* Sets `*address` to the frame's link-time address, or to 0 if its file cannot be read. */
static int open_file(const struct whereabouts *place, uint64_t *address, struct diag *diag)
{
	struct code_file *file = place->file;

	if (file && code_file_open_image(file, diag))
		return diag->code;
	*address = file && file->image ? binary_address_at(&file->image->binary, place->offset) : 0;
	return 0;
}

int user_frame_find(struct graft_symbolizer *symbolizer, pid_t pid,
		    const struct bpf_stack_build_id *entry, struct graft_frame *frame)
{
	struct diag *diag = symbolizer->catalog.diag;
	struct generated_function generated = {};
	const struct code_symbol *symbol;
	struct whereabouts place;
	uint64_t address = 0, start = 0;

	if (locate(symbolizer, pid, entry, &place) || open_file(&place, &address, diag) ||
	    (place.is_generated &&
	     perf_maps_find(&symbolizer->perf_maps, pid, entry->ip, &generated, diag)))
		return diag->code;
	frame->binary = generated.name ? "[jit]" : place.binary;
	frame->function = generated.name;
	frame->offset = place.offset - generated.start;
	if (!address)
		return 0;
	symbol = image_symbol_at(place.file->image, address);
	if (symbol)
		start = symbol->address;
	frame->function =
		symbol ? image_source_name(&place.file->catalog, place.file->image, symbol)
		       : startup_function_at(&place.file->binary, address, &start);
	if (frame->function)
		frame->offset = address - start;
	return symbol && !frame->function ? diag_no_memory(diag) : 0;
}

struct source_query {
	struct debug_info *info;
	struct known_sources *known;
	struct graft_source found[SOURCE_LIMIT];
	struct diag *diag;
};

static int read_sources(void *context)
{
	struct source_query *query = context;
	struct known_sources *known = query->known;

	known->count =
		debug_source_at(query->info, known->address, known->with_lines, query->found);
	return known->count < 0 ? diag_no_memory(query->diag) : 0;
}

/*
 * Copies a name, because the pages of a large file's DWARF are dropped after use. Returns 0 or
 * -ENOMEM.
 */
static int keep_name(struct arena *arena, const char **name)
{
	*name = arena_copy(arena, *name, strnlen(*name, SOURCE_NAME_SIZE));
	return *name ? 0 : -ENOMEM;
}

static int add_sources(struct graft_symbolizer *symbolizer, struct known_sources *known,
		       uint32_t hash)
{
	struct arena *arena = &symbolizer->catalog.arena;
	struct diag *diag = symbolizer->catalog.diag;
	struct source_query query = { known->file->image->debug, known, .diag = diag };
	uint64_t start = now_ns();
	int err = debug_guard(read_sources, &query, diag);

	if (is_shortage(err))
		return err;
	known->file->debug_time += err ? DEBUG_TIME_LIMIT : now_ns() - start;
	if (known->file->debug_time >= DEBUG_TIME_LIMIT)
		log_info(
			"further frames in '%s' lack inlined functions and lines: its DWARF takes too long to read",
			known->file->name);
	for (struct graft_source *source = query.found; source < query.found + known->count;
	     source++)
		if (source->function && keep_name(arena, &source->function))
			return diag_no_memory(diag);
	known->sources = arena_copy(arena, query.found, known->count * sizeof(*query.found));
	if (!known->sources || vector_push(&symbolizer->sources, *known) ||
	    hash_table_add(&symbolizer->source_index, hash, symbolizer->sources.count - 1))
		return diag_no_memory(diag);
	return 0;
}

int user_sources_find(struct graft_symbolizer *symbolizer, pid_t pid,
		      const struct bpf_stack_build_id *entry, bool with_lines,
		      const struct graft_source **sources)
{
	struct known_sources wanted = { .with_lines = with_lines };
	struct diag *diag = symbolizer->catalog.diag;
	struct whereabouts place;
	uint32_t hash;

	if (locate(symbolizer, pid, entry, &place) || open_file(&place, &wanted.address, diag))
		return diag->code;
	if (!wanted.address || !place.file->image->debug)
		return 0;
	wanted.file = place.file;
	hash = hash_combine(hash_number(wanted.address), place.file->index);
	hash_table_for_each(match, &symbolizer->source_index, hash) {
		const struct known_sources *known = &symbolizer->sources.items[match.value];

		*sources = known->sources;
		if (known->file == wanted.file && known->address == wanted.address &&
		    known->with_lines == with_lines)
			return known->count;
	}
	if (place.file->debug_time >= DEBUG_TIME_LIMIT)
		return 0;
	if (add_sources(symbolizer, &wanted, hash))
		return diag->code;
	*sources = wanted.sources;
	return wanted.count;
}

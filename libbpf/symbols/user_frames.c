/* SPDX-License-Identifier: BSD-2-Clause */
/* Names user frames: by build ID where the kernel could read one, and else by address. */
#include "base/text.h"
#include "elf/process_view.h"
#include "symbols/symbolizer.h"

enum { KEPT_MAPPINGS = 16384 };

/* Returns its index, or -ENOMEM. */
static int file_at(struct graft_symbolizer *symbolizer, const char *path, const char *name)
{
	struct user_names *names = &symbolizer->user;
	const uint32_t *known = name_table_find(&names->file_paths, path);
	struct mapped_file file = {};

	if (known)
		return (int)*known;
	file.path = arena_strdup(&symbolizer->catalog.arena, path);
	file.name = name == path ? file.path : arena_strdup(&symbolizer->catalog.arena, name);
	if (!file.path || !file.name || vector_push(&names->files, file) ||
	    name_table_add(&names->file_paths, file.path, names->files.count - 1))
		return -ENOMEM;
	return (int)names->files.count - 1;
}

int user_mapping_add(struct graft_symbolizer *symbolizer, struct code_mapping mapping,
		     const char *path, const char *name)
{
	struct user_names *names = &symbolizer->user;
	int file;

	/* The kernel calls anonymous memory "//anon". */
	if (path[0] != '/' || path[1] == '/')
		return 0;
	file = file_at(symbolizer, path, name);
	if (file < 0 ||
	    (names->mappings_seen < KEPT_MAPPINGS && !vector_extend(&names->mappings, 1)))
		return diag_no_memory(symbolizer->catalog.diag);
	mapping.file = file;
	names->mappings.items[names->mappings_seen++ % KEPT_MAPPINGS] = mapping;
	return 0;
}

/* A file in a container, or one that was deleted, is reached through /proc while its process lasts.
 */
static int add_mappings_of(struct graft_symbolizer *symbolizer, pid_t pid)
{
	scoped(process_view_close) struct process_view view = {};
	int err = process_view_open(&view, pid, symbolizer->catalog.diag);

	symbolizer->user.last_read = is_shortage(err) ? 0 : pid;
	if (err)
		return is_shortage(err) ? err : 0;
	vector_for_each(found, &view.mappings) {
		struct code_mapping mapping = { pid, 0, found->start, found->end, found->offset };
		char path[PATH_MAX];

		if (!found->executable)
			continue;
		err = user_mapping_add(symbolizer, mapping, found->path, found->path);
		if (!err && (view.has_own_root || found->deleted)) {
			mapping_locate(&view, found, path);
			err = user_mapping_add(symbolizer, mapping, path, found->path);
		}
		if (err)
			return err;
	}
	return 0;
}

/* Fails only for a shortage. */
static int identify(struct mapped_file *file, struct diag *diag)
{
	scoped(elf_file_close) struct elf_file elf = {};
	int err = file->is_identified ? 0 : elf_file_open(&elf, file->path, diag);
	struct build_id id;

	if (file->is_identified || is_shortage(err))
		return err;
	file->is_identified = true;
	file->is_readable = !err;
	if (!err) {
		id = elf_build_id(&elf);
		memcpy(file->build_id, id.bytes, MIN(id.size, sizeof(file->build_id)));
	}
	return 0;
}

static bool has_build_id(const struct bpf_stack_build_id *entry)
{
	return entry->status == BPF_STACK_BUILD_ID_VALID;
}

/* Finds the latest mapping that holds a frame; `pid` 0 is any process. Returns 1, 0 or a shortage.
 */
static int search_mappings(struct graft_symbolizer *symbolizer, pid_t pid,
			   const struct bpf_stack_build_id *entry, struct code_mapping *found)
{
	struct user_names *names = &symbolizer->user;

	for (size_t age = 1; age <= names->mappings.count; age++) {
		struct mapped_file *file;

		*found = names->mappings.items[(names->mappings_seen - age) % KEPT_MAPPINGS];
		file = &names->files.items[found->file];
		if ((pid && found->pid != pid) ||
		    (!has_build_id(entry) && entry->ip - found->start >= found->end - found->start))
			continue;
		if (identify(file, symbolizer->catalog.diag))
			return symbolizer->catalog.diag->code;
		if (file->is_readable &&
		    (!has_build_id(entry) ||
		     !memcmp(file->build_id, entry->build_id, BPF_BUILD_ID_SIZE)))
			return 1;
	}
	return 0;
}

/* Returns 1, 0 or a shortage. */
static int find_mapping(struct graft_symbolizer *symbolizer, pid_t pid,
			const struct bpf_stack_build_id *entry, struct code_mapping *mapping)
{
	struct user_names *names = &symbolizer->user;
	int found = 0;

	hash_table_for_each(match, &names->opened_ids,
			    hash_bytes(entry->build_id, BPF_BUILD_ID_SIZE)) {
		mapping->file = match.value;
		if (has_build_id(entry) && !memcmp(names->files.items[match.value].build_id,
						   entry->build_id, BPF_BUILD_ID_SIZE))
			return 1;
	}
	if (pid > 0)
		found = search_mappings(symbolizer, pid, entry, mapping);
	if (!found && pid > 0 && pid != names->last_read)
		found = add_mappings_of(symbolizer, pid)
				?: search_mappings(symbolizer, pid, entry, mapping);
	/* A forked process has no mappings of its own on record, but its parent's will do. */
	return found || !has_build_id(entry) ? found
					     : search_mappings(symbolizer, 0, entry, mapping);
}

/* Leaves `image` NULL if the file is no longer the one that was identified. */
static int open_image(struct graft_symbolizer *symbolizer, uint32_t index)
{
	struct mapped_file *file = &symbolizer->user.files.items[index];
	struct image key = { IMAGE_USER, .name = file->path }, *image;
	int err = image_get(&symbolizer->catalog, &key, &image);
	struct build_id id;

	if (is_shortage(err))
		return err;
	id = err ? (struct build_id){} : elf_build_id(&image->binary.elf);
	file->is_readable =
		!err && !memcmp(file->build_id, id.bytes, MIN(id.size, BPF_BUILD_ID_SIZE));
	if (!file->is_readable)
		return 0;
	if (hash_table_add(&symbolizer->user.opened_ids,
			   hash_bytes(file->build_id, BPF_BUILD_ID_SIZE), index))
		return diag_no_memory(symbolizer->catalog.diag);
	file->image = image;
	return 0;
}

int user_frame_find(struct graft_symbolizer *symbolizer, pid_t pid,
		    const struct bpf_stack_build_id *entry, struct graft_frame *frame)
{
	struct code_mapping mapping = {};
	int found = find_mapping(symbolizer, pid, entry, &mapping);
	const struct code_symbol *symbol;
	struct mapped_file *file;
	uint64_t address;

	frame->offset = entry->offset;
	if (found <= 0)
		return found;
	file = &symbolizer->user.files.items[mapping.file];
	if (!file->image && open_image(symbolizer, mapping.file))
		return symbolizer->catalog.diag->code;
	if (!has_build_id(entry))
		frame->offset = entry->ip - mapping.start + mapping.offset;
	frame->binary = file->name;
	address = file->image ? binary_address_at(&file->image->binary, frame->offset) : 0;
	symbol = address ? image_symbol_at(file->image, address) : NULL;
	if (symbol) {
		frame->function = image_source_name(&symbolizer->catalog, file->image, symbol);
		frame->offset = address - symbol->address;
	}
	return symbol && !frame->function ? diag_no_memory(symbolizer->catalog.diag) : 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Builds the listing of a program: its source lines, its functions, the maps and externs that it
 * refers to, and the local variables from the object's DWARF.
 */
#include "load/listing.h"

#include "elf/reader.h"
#include "insn/insn.h"
#include "load/tags.h"

static int list_lines(struct listing *listing, const struct description *description,
		      const struct linked_code *code)
{
	uint32_t count = linked_record_count(code, description, LINE_RECORDS);
	size_t size = description->record_sizes[LINE_RECORDS];

	if (size < sizeof(struct bpf_line_info))
		return 0;
	if (vector_reserve(&listing->lines, count))
		return -ENOMEM;
	for (uint32_t i = 0; i < count; i++)
		memcpy(&listing->lines.items[listing->lines.count++],
		       code->records[LINE_RECORDS].items + i * size, sizeof(struct bpf_line_info));
	return 0;
}

/* A prologue counts as part of the body. */
static int list_functions(struct listing *listing, const struct description *description,
			  const struct linked_code *code)
{
	const struct placement *last = code->placements.items + code->placements.count - 1;

	vector_for_each(placement, &code->placements) {
		const struct function *function =
			&description->functions.items[placement->function];
		struct listed_function listed = {
			.name = function->name,
			.start = placement == code->placements.items ? 0 : placement->start,
			.end = placement == last ? listing->count : placement[1].start,
			.type_id = function_type_id(function),
		};

		if (vector_push(&listing->functions, listed))
			return -ENOMEM;
	}
	return 0;
}

static struct listed_symbol symbol_of(const struct bpf_object *object,
				      const struct reference *reference)
{
	struct listed_symbol symbol = { .insn = reference->insn, SYMBOL_KERNEL, "" };
	const struct bpf_map *map;

	if (reference->kind == REFERENCE_EXTERN || reference->kind == REFERENCE_EXTERN_CALL) {
		symbol.name = object->description.externs.items[reference->target].name;
		symbol.is_weak = object->description.externs.items[reference->target].weak;
	}
	if (reference->kind != REFERENCE_MAP && reference->kind != REFERENCE_DATA)
		return symbol;
	map = object_map_at(object, reference->target);
	return (struct listed_symbol){
		.insn = reference->insn,
		.kind = reference->kind == REFERENCE_MAP ? SYMBOL_MAP : SYMBOL_DATA,
		.name = map->description->name ?: map->name,
		.map_type = map->definition.type,
		.value_size = map->definition.value_size,
		.value_type_id = map->definition.value_type_id,
		.offset = reference->kind == REFERENCE_DATA ? reference->offset : 0,
	};
}

static int compare_symbols(const void *a, const void *b)
{
	return COMPARE(((const struct listed_symbol *)a)->insn,
		       ((const struct listed_symbol *)b)->insn);
}

/* Finds the sleepable form of the program's section name, such as "fentry.s/NAME", if it exists. */
static int find_sleepable_section(struct listing *listing, struct arena *arena)
{
	const char *target = strchrnul(listing->section, '/');
	const char *name = arena_printf(arena, "%.*s.s%s", (int)(target - listing->section),
					listing->section, target);
	const struct section_kind *kind = name ? section_kind_of(name) : NULL;

	listing->sleepable_section = kind && kind->flags & SECTION_SLEEPABLE ? name : NULL;
	return name ? 0 : -ENOMEM;
}

int list_program(struct listing *listing, const struct bpf_program *program,
		 const struct linked_code *code, const struct bpf_prog_load_opts *options)
{
	struct bpf_object *object = program->object;

	listing->insns = code->insns.items;
	listing->count = code->insns.count;
	listing->type = program->type;
	/* Older kernels load and attach such programs without knowing the type. */
	if (options->expected_attach_type != BPF_XDP &&
	    options->expected_attach_type != BPF_SK_REUSEPORT_SELECT)
		listing->attach_type = options->expected_attach_type;
	listing->section = program->section_name;
	listing->license = object->description.license;
	listing->sleepable = options->prog_flags & BPF_F_SLEEPABLE;
	listing->btf = object->description.btf;
	vector_for_each(reference, &code->references)
		if (vector_push(&listing->symbols, symbol_of(object, reference)))
			return -ENOMEM;
	vector_sort(&listing->symbols, compare_symbols);
	return list_lines(listing, &object->description, code)
		       ?: list_functions(listing, &object->description, code)
		       ?: find_sleepable_section(listing, &object->arena);
}

/* Whether the file still has this function's code. It may have been rebuilt since it was opened. */
static bool has_same_code(const struct elf_file *file, const struct function *function)
{
	const struct elf_section *section =
		function->section < file->section_count ? &file->sections[function->section] : NULL;
	size_t start = (size_t)function->start * INSN_SIZE,
	       size = (size_t)function->insn_count * INSN_SIZE;

	return section && section->data && elf_section_fetch(file, section) &&
	       section->size >= start + size &&
	       memcmp((const char *)section->data + start, function->insns, size) == 0;
}

/* Turns a range of instruction indices in the ELF section into a range in the linked code. */
static void place_run(uint32_t *first, uint32_t *end, const struct function *function,
		      uint32_t start)
{
	*first = start + MIN(MAX(*first, function->start) - function->start, function->insn_count);
	*end = start + MIN(MAX(*end, function->start) - function->start, function->insn_count);
}

static void place_local(struct local *local, const struct function *function, uint32_t start,
			uint32_t depth)
{
	place_run(&local->start, &local->end, function, start);
	if (local->on_stack && local->offset >= 0)
		local->offset -= depth;
	/*
	 * `depth` is only inferred from the code. If it puts a variable outside the stack frame, it
	 * is wrong, so the variable is given no size.
	 */
	if (local->on_stack && (local->offset > -(int64_t)local->size || local->offset < INT16_MIN))
		local->size = 0;
}

void list_locals(struct listing *listing, const struct bpf_program *program,
		 const struct linked_code *code)
{
	struct bpf_object *object = program->object;
	scoped(elf_file_close) struct elf_file file = {};
	DIAG(ignored);

	if (!object->path || program->body != program->function->insns ||
	    elf_file_open(&file, object->path, &ignored))
		return;
	vector_for_each(placement, &code->placements) {
		const struct function *function =
			&object->description.functions.items[placement->function];
		uint32_t depth = code_stack_depth(function->insns, function->insn_count);
		size_t first = listing->locals.count, first_call = listing->inlinings.count;

		if (!has_same_code(&file, function) ||
		    bpf_locals_read(&file, function->name, &object->arena, &listing->locals,
				    &listing->inlinings, &ignored)) {
			listing->locals.count = first;
			listing->inlinings.count = first_call;
			return;
		}
		for (size_t i = first; i < listing->locals.count; i++)
			place_local(&listing->locals.items[i], function, placement->start, depth);
		for (size_t i = first_call; i < listing->inlinings.count; i++)
			place_run(&listing->inlinings.items[i].start,
				  &listing->inlinings.items[i].end, function, placement->start);
	}
}
